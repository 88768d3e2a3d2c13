//! Checks a server of 1.20 or later, by joining it once and watching its entities.

mod audit;
mod entities;
mod link;
mod mods;
mod rules;
mod status;
mod values;
mod visit;

use std::time::Duration;

use mobwire::modern::Protocol;

pub use rules::RULES;
pub use status::ask_protocol;

use super::{Door, Outcome, Peer, Settings};
use audit::Topic;
use visit::Visit;

/// The server under test.
pub struct Server {
    door: Door,
    protocol: Protocol,
    settings: Settings,
    visit: Option<Visit>,
}

impl Server {
    /// A server sends entities only after their chunks, so it is watched for longer than on Beta.
    pub const DEFAULT_WATCH: Duration = Duration::from_secs(3);

    /// It is joined when the first rule is checked.
    pub fn new(door: Door, protocol: Protocol, settings: Settings) -> Self {
        Self {
            door,
            protocol,
            settings,
            visit: None,
        }
    }

    fn visit(&mut self) -> &Visit {
        (self.visit)
            .get_or_insert_with(|| Visit::make(&mut self.door, self.protocol, self.settings))
    }

    /// What the visit has shown of one topic. It is skipped as `idle` if nothing bore on it.
    fn finding(&mut self, topic: Topic, idle: &str) -> Outcome {
        let visit = self.visit();
        visit.findings.get(topic).unwrap_or_else(|| {
            visit.has_joined()?;
            Err(super::skip(idle))
        })
    }
}

impl Peer for Server {
    fn obstacle(&self) -> Option<&'static str> {
        self.visit
            .as_ref()?
            .needs_an_account
            .then_some(super::ONLINE)
    }
}
