//! The warnings about one connection.

use std::collections::HashSet;
use std::fmt::Display;
use std::hash::BuildHasher;

use mobwire::wire::Direction;

use super::message::Message;
use super::readable::Readable;
use super::report::{Finding, Report};

/// When this many are remembered, all are forgotten.
const REMEMBERED: usize = 1024;

/// Holds a packet's warnings until its line is out, and gives each text once: a fault in a tracked
/// value or a jump key would otherwise be reported twenty times a second.
#[derive(Default)]
pub(super) struct Warnings {
    pending: Vec<String>,
    given: HashSet<u64>,
}

impl Warnings {
    pub(super) fn add(&mut self, message: impl Display) {
        let message = message.to_string();
        if self.given.len() == REMEMBERED {
            self.given.clear();
        }
        if self.given.insert(self.given.hasher().hash_one(&message)) {
            self.pending.push(message);
        }
    }

    /// Warns of a NaN or an infinity anywhere in `message`.
    pub(super) fn check_floats(&mut self, name: &str, message: &dyn Message) {
        let mut readable = Readable::default();
        message.write_readable(&mut readable);
        if let Some((field, float)) = readable.non_finite {
            let entity = readable.first_entity.map(|id| format!(" of entity {id}"));
            self.add(format_args!(
                "non-finite float in {name}{}: {field}={float}",
                entity.unwrap_or_default()
            ));
        }
    }

    #[inline]
    pub(super) fn report(&mut self, direction: Direction, offset: u64, report: &mut Report) {
        for message in self.pending.drain(..) {
            report.finding(&Finding::warning(direction, offset, message));
        }
    }
}
