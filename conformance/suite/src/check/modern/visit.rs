//! The one connection, from the handshake to the end of the watch.

use std::time::Instant;

use mobwire::modern::{
    AcceptCodeOfConduct, ClientInformation, Feature, Handshake, Intent, Kind, LoginStart, Message,
    Protocol, Uuid,
};
use mobwire::wire::Direction::Clientbound;

use super::audit::{Audit, Findings, Topic};
use super::link::Link;
use crate::check::link::End;
use crate::check::{Door, NO_LOGIN, Outcome, Settings, failure, given, skip};
use crate::runner::verdict::{Cause, Verdict};

const NAME: &str = "mobwire";

/// In chunks. Entities are seen from no further, and more chunks would only delay them.
const VIEW_DISTANCE: i8 = 8;

/// What the connection has shown.
pub(super) struct Visit {
    pub login: Outcome,
    pub frames: Outcome,
    pub stay: Outcome,
    pub findings: Findings,
    pub needs_an_account: bool,
}

impl Visit {
    pub(super) fn make(door: &mut Door, protocol: Protocol, settings: Settings) -> Self {
        let mut visit = Self {
            login: Ok(()),
            frames: Err(skip(NO_LOGIN)),
            stay: Err(skip(NO_LOGIN)),
            findings: Findings::default(),
            needs_an_account: false,
        };
        let link = door
            .open()
            .and_then(|socket| Link::new(socket, settings.timeout));
        let mut client = match link {
            Ok(link) => Client::new(link, protocol, settings),
            Err(error) => {
                let (problem, at) = ("the server is gone", "the start of the connection");
                visit.login = Err(failure(Cause::Crash, problem, at, "a connection", error));
                return visit;
            }
        };
        visit.login = client.log_in(door);
        if visit.login.is_ok() {
            visit.frames = client.watch();
            visit.stay = match client.link.end {
                Some(End::Closed | End::Kicked(_)) => {
                    Err(client.missing("that it keeps the client"))
                }
                _ => given(visit.frames.clone(), "the stream cannot be read"),
            };
        }
        visit.needs_an_account = client.last == Some(Kind::EncryptionRequest);
        visit.findings = client.audit.findings;
        visit
    }

    pub(super) fn has_joined(&self) -> Outcome {
        given(self.login.clone(), NO_LOGIN)
    }
}

struct Client {
    link: Link,
    audit: Audit,
    protocol: Protocol,
    settings: Settings,
    /// The kind of the last packet.
    last: Option<Kind>,
}

impl Client {
    fn new(mut link: Link, protocol: Protocol, settings: Settings) -> Self {
        if let Some(mods) = settings.registry.mods() {
            link.connection = link.connection.with_sizer(mods.sizer(protocol));
        }
        let audit = Audit::new(protocol, settings.registry);
        Self {
            link,
            audit,
            protocol,
            settings,
            last: None,
        }
    }

    fn log_in(&mut self, door: &Door) -> Outcome {
        self.link.queue(Handshake {
            protocol: self.protocol.number(),
            host: door.host.as_str().into(),
            port: door.address.port(),
            intent: Intent::LOGIN,
        });
        let uuid = Some(Uuid::default());
        self.link.queue(LoginStart {
            name: NAME.into(),
            uuid,
        });
        let deadline = Instant::now() + self.settings.timeout;
        while self.last != Some(Kind::Join) {
            if !self.step(deadline) || self.last == Some(Kind::EncryptionRequest) {
                return Err(self.missing("the packets up to play's login"));
            }
        }
        Ok(())
    }

    /// Fails if the frames do.
    fn watch(&mut self) -> Outcome {
        let deadline = Instant::now() + self.settings.watch;
        while self.step(deadline) && Instant::now() < deadline {}

        // What had begun by then has the time limit in which to end.
        let (received, deadline) = (self.link.received(), Instant::now() + self.settings.timeout);
        let mut is_waiting = true;
        while is_waiting && (self.link.offset < received || self.audit.is_in_bundle()) {
            is_waiting = self.step(deadline) && Instant::now() < deadline;
        }
        match self.link.end {
            Some(End::Garbled(_)) => return Err(self.missing("a whole frame")),
            None if self.link.offset < received => return Err(self.missing("the rest of a frame")),
            None if self.audit.is_in_bundle() => {
                let open = self.missing("the delimiter that closes a bundle");
                self.audit.findings.record(Topic::Bundles, Err(open));
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes and answers one packet, if one comes in time.
    fn step(&mut self, deadline: Instant) -> bool {
        let taken = self.link.next(deadline, |packet, offset| {
            self.audit.take(packet, offset);
            (
                packet.kind,
                packet.reply().ok().flatten().map(Message::into_owned),
            )
        });
        let Some((kind, reply)) = taken else {
            return false;
        };
        reply.into_iter().for_each(|reply| self.link.queue(reply));
        let asks_for_options = match self.protocol.has(Feature::CONFIGURATION) {
            true => Kind::LoginSuccess,
            false => Kind::Join,
        };
        if kind == Some(asks_for_options) {
            self.link.queue(ClientInformation {
                view_distance: VIEW_DISTANCE,
                ..Default::default()
            });
            if let Some(channels) = self
                .settings
                .registry
                .mods()
                .and_then(super::mods::registration)
            {
                self.link.queue(channels);
            }
        } else if kind == Some(Kind::CodeOfConduct) {
            self.link.queue(AcceptCodeOfConduct);
        }
        self.last = kind;
        true
    }

    fn missing(&self, expected: &str) -> Verdict {
        let mut at = format!("byte {}", self.link.offset);
        match self.last {
            Some(kind) => at += &format!(", after {kind}"),
            None => {
                at += &format!(
                    ", in {}",
                    self.link.connection.follower().state(Clientbound)
                )
            }
        }
        End::in_place_of(self.link.end.as_ref(), self.settings.timeout, at, expected)
    }
}
