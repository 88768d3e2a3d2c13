//! What the inspector prints.

mod cut;
mod filter;
mod finding;
mod json;
mod summary;
mod text;

use std::fmt::Display;
use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use flate2::Decompress;
use mobwire::beta::Dialect;
use mobwire::enderfall::Spec;
use mobwire::modern::{Protocol, State};
use mobwire::wire::Direction;
use serde::Serialize;

pub(crate) use cut::Cut;
pub(crate) use filter::Filter;
pub(super) use finding::{Finding, Severity};
pub(super) use summary::{Counts, Phase};

use super::message::Message;
use super::modern::SNAPSHOT_CODEC;
use crate::printer::Printer;
use summary::Summary;

#[derive(Clone, Copy)]
pub(crate) enum View {
    Text {
        hex: bool,
        time: bool,
        timeline: bool,
    },
    Json {
        time: bool,
    },
    Summary {
        json: bool,
    },
    Cut(Cut),
}

/// What a codec must know beyond the bytes, as a vector case holds it.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Context {
    pub(super) direction: Direction,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) dialect: Option<Dialect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) protocol: Option<Protocol>,
}

pub(super) struct Packet<'a> {
    pub(super) context: Context,
    pub(super) offset: u64,
    pub(super) length: usize,
    pub(super) id: i32,
    pub(super) name: Option<&'static str>,
    /// Of a modern connection.
    pub(super) state: Option<State>,
    /// `None` if it is passed over.
    pub(super) message: Option<&'a dyn Message>,
    /// Where the message starts in the stream, unless it was compressed.
    pub(super) message_offset: Option<u64>,
    pub(super) channel: Option<&'a str>,
    /// Each lies within the message's bytes.
    pub(super) payloads: &'a [&'a dyn Message],
    /// That of the first payload, if it is a snapshot.
    pub(super) spec: Option<&'a Spec>,
    /// What the packet means in the light of earlier ones, for the readable line.
    pub(super) remark: &'a str,
}

/// Where and when the bytes that are being read were seen.
#[derive(Clone, Copy, Default)]
struct Origin {
    /// Connections count from 1.
    connection: u32,
    /// Since the first bytes that were followed.
    time: Option<Duration>,
}

/// How many problems were reported.
#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) errors: u64,
    pub(crate) warnings: u64,
    pub(crate) first_error: Option<String>,
    /// The packet of `--cut`, or the connection of `--connection`, never came.
    pub(crate) missed_target: bool,
}

pub(crate) struct Report<'a> {
    view: View,
    filter: Filter,
    out: Printer<'a>,
    diagnose: Box<dyn FnMut(&str) + 'a>,
    origin: Origin,
    epoch: Option<Duration>,
    connections: u32,
    open_connections: u32,
    passed_over: u64,
    is_raw: bool,
    has_cut: bool,
    summary: Summary,
    outcome: Outcome,
}

impl<'a> Report<'a> {
    /// Results go to `out`, and `diagnose` takes each line for standard error.
    pub(crate) fn new(
        view: View,
        filter: Filter,
        out: Printer<'a>,
        diagnose: Box<dyn FnMut(&str) + 'a>,
    ) -> Self {
        Self {
            view,
            filter,
            out,
            diagnose,
            origin: Origin::default(),
            epoch: None,
            connections: 0,
            open_connections: 0,
            passed_over: 0,
            is_raw: false,
            has_cut: false,
            summary: Summary::default(),
            outcome: Outcome::default(),
        }
    }

    /// Numbers a connection between a client and a server, unless it is filtered out.
    pub(super) fn open_connection(
        &mut self,
        addresses: Option<[SocketAddr; 2]>,
        description: &str,
    ) -> Option<u32> {
        self.connections += 1;
        let number = self.connections;
        if self
            .filter
            .connection
            .is_some_and(|wanted| wanted != number)
        {
            return None;
        }
        self.open_connections += 1;
        self.enter(number, None);
        self.is_raw = addresses.is_none();
        match addresses {
            Some([client, server]) => self.note(format_args!("{client} → {server}, {description}")),
            None => self.note(format_args!("raw stream, {description}")),
        }
        Some(number)
    }

    pub(super) fn pass_over_connection(&mut self) {
        self.passed_over += 1;
    }

    /// Makes it an error that a whole capture had nothing to follow.
    pub(super) fn require_connection(&mut self, unknown_link: Option<i32>) {
        self.origin = Origin::default();
        let link = unknown_link.map(|link| format!("frames of link type {link} cannot be read"));
        if self.connections > 0 {
            return link.into_iter().for_each(|link| self.note(link));
        }
        let cause = link.unwrap_or_else(|| match self.passed_over {
            0 => "it holds no TCP data".into(),
            count => format!(
                "{count} with other TCP traffic, which is also how an encrypted one looks if its \
                 start is missing"
            ),
        });
        self.file_finding(
            Severity::Error,
            format!("no Minecraft connection in the capture: {cause}"),
        );
    }

    /// Says to which connection, and to which moment, what is reported next belongs.
    #[inline]
    pub(super) fn enter(&mut self, connection: u32, time: Option<Duration>) {
        self.epoch = self.epoch.or(time);
        self.origin = Origin {
            connection,
            time: time
                .zip(self.epoch)
                .map(|(time, epoch)| time.saturating_sub(epoch)),
        };
    }

    /// Tells the user what was chosen or skipped.
    pub(super) fn note(&mut self, text: impl Display) {
        let connection = Some(self.origin.connection).filter(|&number| number > 0 && !self.is_raw);
        self.say(&text::note(connection, text));
    }

    /// Where to count packets, if counts are all that is wanted.
    #[inline]
    pub(super) fn beta_counts(&mut self, direction: Direction) -> Option<&mut Counts> {
        self.wants_only_counts()
            .then(|| self.summary.beta(direction))
    }

    /// The same for a modern connection, with the inflater that all of them share.
    #[inline]
    pub(super) fn modern_counts(
        &mut self,
        phase: Phase,
    ) -> Option<(&mut Counts, &mut Option<Decompress>)> {
        self.wants_only_counts().then(|| self.summary.modern(phase))
    }

    #[inline]
    pub(super) fn wants_only_counts(&self) -> bool {
        matches!(self.view, View::Summary { .. })
    }

    /// Whether so many connections are open that each should give back its buffers.
    pub(super) fn is_crowded(&self) -> bool {
        self.open_connections > 32
    }

    pub(super) fn open_connections(&self) -> u32 {
        self.open_connections
    }

    pub(super) fn close_connection(&mut self) {
        self.open_connections -= 1;
    }

    pub(super) fn wants_timeline(&self) -> bool {
        matches!(self.view, View::Text { timeline: true, .. })
    }

    /// Shows a packet, and then each fault in it.
    pub(super) fn packet(&mut self, packet: &Packet) {
        self.packet_line(packet);
        let Some(outer) = packet.message else {
            return;
        };
        for &message in [outer].iter().chain(packet.payloads) {
            let Some(error) = message.error() else {
                continue;
            };
            let start = position_in(outer.bytes(), message.bytes()) as u64;
            let start = packet.message_offset.map(|offset| offset + start);
            let mut finding = Finding::fault(packet.context.direction, packet.offset, start, error);
            finding.undecoded = Some((message, packet.context));
            // The game keeps the last good snapshot, and goes on.
            if message.codec() == Some(SNAPSHOT_CODEC) {
                finding.severity = Severity::Warning;
                finding.message.insert_str(0, "refused snapshot: ");
            }
            self.finding(&finding);
        }
    }

    fn packet_line(&mut self, packet: &Packet) {
        if !self.filter.passes(packet) {
            return;
        }
        let written = match self.view {
            View::Text {
                hex,
                time,
                timeline,
            } => {
                let style = text::Style {
                    hex,
                    time: time || timeline,
                    connection: self.connections > 1,
                };
                return text::packet(&mut self.out, style, self.origin, packet);
            }
            View::Json { time } => json::packet(&mut self.out, self.origin, time, packet),
            View::Cut(cut) if !self.has_cut => cut
                .packet(&mut self.out, packet)
                .map(|found| self.has_cut = found),
            View::Cut(_) | View::Summary { .. } => Ok(()),
        };
        self.out.check(written);
    }

    pub(super) fn finding(&mut self, finding: &Finding) {
        if finding
            .place
            .is_some_and(|(direction, _)| !self.filter.shows(direction))
        {
            return;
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
        let connection = (self.connections > 1)
            .then_some(self.origin.connection)
            .filter(|&number| number > 0);
        let written = match self.view {
            View::Text { .. } => return text::finding(&mut self.out, connection, finding),
            View::Json { .. } | View::Summary { json: true } => {
                json::finding(&mut self.out, self.origin, finding)
            }
            View::Summary { json: false } => {
                let mut lines = Vec::new();
                let mut out = Printer::with_styles(&mut lines);
                text::finding(&mut out, connection, finding);
                out.finish()
                    .map(|()| self.say(String::from_utf8_lossy(&lines).trim_end()))
            }
            View::Cut(cut) if !self.has_cut => cut
                .finding(&mut self.out, finding)
                .map(|found| self.has_cut = found),
            View::Cut(_) => Ok(()),
        };
        self.out.check(written);
    }

    /// A problem with the file, rather than with a stream in it.
    pub(super) fn file_finding(&mut self, severity: Severity, message: String) {
        self.origin = Origin::default();
        self.finding(&Finding::new(severity, None, message));
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    pub(super) fn finish(mut self) -> io::Result<Outcome> {
        if let View::Summary { json } = self.view {
            let written = self.summary.write(&mut self.out, json, &self.filter);
            self.out.check(written);
        }
        self.outcome.missed_target = matches!(self.view, View::Cut(_)) && !self.has_cut
            || self
                .filter
                .connection
                .is_some_and(|wanted| wanted > self.connections);
        self.out.finish().map(|()| self.outcome)
    }

    /// Results are flushed first, so that a terminal shows both in order.
    fn say(&mut self, line: &str) {
        if self.flush().is_ok() {
            (self.diagnose)(line);
        }
    }
}

/// Where `inner`, a part of `outer`, starts in it.
pub(super) fn position_in(outer: &[u8], inner: &[u8]) -> usize {
    inner
        .as_ptr()
        .addr()
        .saturating_sub(outer.as_ptr().addr())
        .min(outer.len())
}
