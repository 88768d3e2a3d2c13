//! The sink that prints.

use std::io;

use mobwire_suite::printer::Printer;
use mobwire_suite::registry::Registry;

use super::cut::Cut;
use super::filter::Filter;
use super::page::Page;
use super::text::{self, Style};
use super::{json, summary};
use crate::events::{Detail, Event, Finding, Origin, Packet, Severity, Sink, abridged};

/// What a [`Report`] prints.
#[derive(Clone, Copy)]
pub enum View<'a> {
    /// A line for people for each packet.
    Text(Style),
    /// A line of JSON for each packet.
    Json {
        /// Whether a line has its time.
        time: bool,
        /// Whether it has the position at which it leaves its entity.
        timeline: bool,
    },
    /// The findings, and the entities that each connection ends with.
    Entities {
        /// Whether they are JSON.
        json: bool,
    },
    /// Only the findings, for people.
    Findings,
    /// Only counts.
    Summary {
        /// Whether they are JSON.
        json: bool,
    },
    /// One message as a vector file, with the verdict of this registry's codec.
    Cut(Cut, &'a Registry),
}

/// How many problems were reported.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// Findings that are errors.
    pub errors: u64,
    /// The others.
    pub warnings: u64,
    /// The words of the first error.
    pub first_error: Option<String>,
    /// The message to cut, or the filter's connection, never came.
    pub missed_target: bool,
}

/// Prints the events that pass a filter, in one view.
pub struct Report<'a> {
    view: View<'a>,
    filter: Filter,
    out: Printer<'a>,
    page: Option<&'a mut Page>,
    diagnose: Box<dyn FnMut(&str) + 'a>,
    connections: u32,
    is_raw: bool,
    has_cut: bool,
    outcome: Outcome,
}

impl<'a> Report<'a> {
    /// Results go to `out`, and `diagnose` takes each line for standard error.
    pub fn new(
        view: View<'a>,
        filter: Filter,
        out: Printer<'a>,
        diagnose: impl FnMut(&str) + 'a,
    ) -> Self {
        Self {
            view,
            filter,
            out,
            page: None,
            diagnose: Box::new(diagnose),
            connections: 0,
            is_raw: false,
            has_cut: false,
            outcome: Outcome::default(),
        }
    }

    /// Also puts the packets that pass the filter, the findings and the notes on a page.
    #[must_use]
    pub fn filling(self, page: Option<&'a mut Page>) -> Self {
        Self { page, ..self }
    }

    /// What was found, which holds also if the output has failed, and whether it has.
    pub fn finish(mut self) -> (Outcome, io::Result<()>) {
        self.outcome.missed_target = matches!(self.view, View::Cut(..)) && !self.has_cut
            || self.filter.connection > Some(self.connections);
        (self.outcome, self.out.finish())
    }

    /// The connection's number, if there are several to tell apart.
    fn label(&self, origin: Origin) -> Option<u32> {
        origin.connection.filter(|_| self.connections > 1)
    }

    fn packet(&mut self, origin: Origin, packet: &Packet) -> io::Result<()> {
        if let Some(page) = &mut self.page {
            page.packet(origin, packet);
        }
        let connection = self.label(origin);
        match self.view {
            View::Text(style) => text::packet(
                &mut self.out,
                style,
                Origin {
                    connection,
                    ..origin
                },
                packet,
            ),
            View::Json { time, timeline } => {
                json::packet(&mut self.out, origin, [time, timeline], packet)?
            }
            View::Cut(cut, registry) if !self.has_cut => {
                self.has_cut = cut.packet(&mut self.out, registry, packet)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn finding(&mut self, origin: Origin, finding: &Finding) -> io::Result<()> {
        if let Some(page) = &mut self.page {
            page.finding(origin, finding);
        }
        match finding.severity {
            Severity::Warning => self.outcome.warnings += 1,
            Severity::Error => {
                self.outcome.errors += 1;
                self.outcome
                    .first_error
                    .get_or_insert_with(|| finding.to_string());
            }
        }
        let connection = self.label(origin);
        match self.view {
            View::Text(_) | View::Findings | View::Entities { json: false } => {
                text::finding(&mut self.out, connection, finding)
            }
            View::Json { .. } | View::Summary { json: true } | View::Entities { json: true } => {
                json::finding(&mut self.out, origin, finding)?
            }
            View::Summary { json: false } => {
                let mut lines = Vec::new();
                let mut out = Printer::with_styles(&mut lines);
                text::finding(&mut out, connection, finding);
                out.finish()?;
                self.say(String::from_utf8_lossy(&lines).trim_end());
            }
            View::Cut(cut, registry) if !self.has_cut => {
                self.has_cut = cut.finding(&mut self.out, registry, finding)?;
            }
            View::Cut(..) => {}
        }
        Ok(())
    }

    fn note(&mut self, origin: Origin, note: &str) {
        if let Some(page) = &mut self.page {
            let prefix = origin
                .connection
                .map(|number| format!("connection {number}: "));
            page.note(prefix.unwrap_or_default() + &abridged(note));
        }
        self.say(&text::note(
            origin.connection.filter(|_| !self.is_raw),
            note,
        ));
    }

    /// Results are flushed first, so that a terminal shows both in order.
    fn say(&mut self, line: &str) {
        if self.flush().is_ok() {
            (self.diagnose)(line);
        }
    }
}

impl Sink for Report<'_> {
    fn detail(&self, connection: u32) -> Detail {
        match self.view {
            _ if self
                .filter
                .connection
                .is_some_and(|wanted| wanted != connection) =>
            {
                Detail::Nothing
            }
            _ if self.page.is_some() => Detail::Page,
            View::Summary { .. } => Detail::Counts,
            View::Entities { .. } => Detail::Entities,
            View::Text(Style { timeline: true, .. }) | View::Json { timeline: true, .. } => {
                Detail::Timeline
            }
            View::Text(_) => Detail::Words,
            _ => Detail::Packets,
        }
    }

    fn take(&mut self, origin: Origin, event: Event<'_>) {
        let mut written = Ok(());
        match (event, self.view) {
            (
                Event::Opened {
                    addresses,
                    description,
                },
                _,
            ) => {
                (self.connections, self.is_raw) = (self.connections + 1, addresses.is_none());
                let ends = addresses.map(|[client, server]| format!("{client} → {server}, "));
                let ends = ends.unwrap_or_default();
                if self.detail(self.connections) > Detail::Nothing {
                    self.note(origin, &format!("{ends}{description}"));
                }
            }
            (Event::Note(note), _) => self.note(origin, note),
            (Event::Packet(packet), _) if self.filter.passes(packet) => {
                written = self.packet(origin, packet)
            }
            (Event::Finding(finding), _)
                if finding.place.is_none_or(|(way, _)| self.filter.shows(way)) =>
            {
                written = self.finding(origin, finding);
            }
            (Event::Entity(entity), View::Entities { json })
                if self.filter.shows_entity(entity.entity) =>
            {
                let connection = self.label(origin);
                match json {
                    true => written = json::entity(&mut self.out, origin, entity),
                    false => text::entity(&mut self.out, connection, entity),
                }
            }
            (Event::Counts(counts), View::Summary { json }) => {
                written = summary::write(&mut self.out, counts, json, &self.filter);
            }
            _ => {}
        }
        self.out.check(written);
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
