//! Checks a Beta server, by visiting it as clients of several kinds.

mod entities;
mod login;
mod osl;
mod probes;
mod rules;
mod visit;

use mobwire::beta::Dialect;
use mobwire::osl::Channel;
use mobwire::retroapi::channels;

use mobwire::wire::Direction;
pub use rules::RULES;

use super::link::Link;
use super::{Door, NO_LOGIN, ONLINE, Outcome, Peer, Settings, failure, given};
use crate::runner::verdict::Cause;
use visit::{Step, Visit};

/// The server under test.
pub struct Server {
    door: Door,
    settings: Settings,
    visits: u32,
    ordinary: Option<Outcome<Ordinary>>,
}

/// The two visits that keep to the protocol. Most rules only read their record.
struct Ordinary {
    vanilla: Visit,
    /// With the marker and every channel of RetroAPI, and a handshake that is answered late.
    modded: Visit,
}

impl Server {
    /// It is visited as the rules call for that.
    pub fn new(door: Door, settings: Settings) -> Self {
        Self {
            door,
            settings,
            visits: 0,
            ordinary: None,
        }
    }

    /// Connects, runs `script` and leaves. `channels` is `None` for a vanilla client.
    fn visit(
        &mut self,
        label: &'static str,
        channels: Option<&[Channel<'static>]>,
        script: impl FnOnce(&mut Visit) -> Outcome,
    ) -> Outcome<Visit> {
        let Settings { timeout, watch, .. } = self.settings;
        // A server may keep RetroAPI's layouts for the clients that have OSL.
        let is_for_client = |&dialect: &Dialect| channels.is_some() || !dialect.is_retroapi();
        let dialect = self.settings.dialect.filter(is_for_client);
        let link = (self.door.open()).and_then(|socket| Link::new(socket, label, dialect, timeout));
        let link = link.map_err(|error| {
            let (problem, at) = ("the server is gone", format_args!("the start of {label}"));
            failure(Cause::Crash, problem, at, "a connection", error)
        })?;
        // A name of its own, or the server would end the last visit for logging in twice.
        self.visits += 1;
        let mut visit = Visit::new(link, format!("mobwire{}", self.visits), channels, watch);
        visit.stop = script(&mut visit).err();
        visit.link.leave("Quitting");
        Ok(visit)
    }

    /// A visit that matters only for how it ends.
    fn probe(
        &mut self,
        label: &'static str,
        has_marker: bool,
        script: impl FnOnce(&mut Visit) -> Outcome,
    ) -> Outcome {
        let visit = self.visit(label, has_marker.then_some(&[]), script)?;
        visit.stop.map_or(Ok(()), Err)
    }

    fn ordinary(&mut self) -> Outcome<&Ordinary> {
        let ordinary = match self.ordinary.take() {
            // A server that is gone fails the rule that found it so, and no other.
            Some(ordinary) => given(ordinary, "the server is gone"),
            None => self.make_ordinary_visits(),
        };
        self.ordinary
            .insert(ordinary)
            .as_ref()
            .map_err(Clone::clone)
    }

    fn make_ordinary_visits(&mut self) -> Outcome<Ordinary> {
        let vanilla = self.visit("the vanilla client's connection", None, |visit| {
            visit.log_in()?;
            visit.listen()
        })?;
        let timeout = self.settings.timeout;
        let channels = self.channels();
        let modded = self.visit(
            "the RetroAPI client's connection",
            Some(&channels),
            |visit| {
                visit.log_in()?;
                visit.listen()?;
                visit.answer_handshake();
                if visit.answered.is_some() {
                    visit.listen()?;
                    entities::await_held_spawns(visit, timeout);
                }
                Ok(())
            },
        )?;
        Ok(Ordinary { vanilla, modded })
    }

    /// What the RetroAPI client announces.
    fn channels(&self) -> Vec<Channel<'static>> {
        (self.settings).channels(retroapi_channels(), Direction::Clientbound)
    }

    /// The RetroAPI client's visit, if it got into the world.
    fn modded(&mut self) -> Outcome<&Visit> {
        let ordinary = self.ordinary()?;
        ordinary.admits(&ordinary.modded)?;
        given(ordinary.modded.took(Step::Position), NO_LOGIN)?;
        Ok(&ordinary.modded)
    }

    /// Runs `check` on each ordinary visit that the server had to admit.
    fn each(&mut self, check: impl Fn(&Visit) -> Outcome) -> Outcome {
        let ordinary = self.ordinary()?;
        let visits = [&ordinary.vanilla, &ordinary.modded];
        super::all(visits.map(|visit| ordinary.admits(visit).and_then(|()| check(visit))))
    }
}

impl Peer for Server {
    fn obstacle(&self) -> Option<&'static str> {
        let Ordinary { vanilla, modded } = self.ordinary.as_ref()?.as_ref().ok()?;
        (vanilla.needed_an_account() || modded.needed_an_account()).then_some(ONLINE)
    }
}

impl Ordinary {
    /// A server may turn one kind of client away, if it says so and serves the other.
    fn admits(&self, visit: &Visit) -> Outcome {
        let (kind, is_early, other) = match visit.has_marker {
            true => ("OSL", visit.step <= Step::Login, &self.vanilla),
            false => ("vanilla", true, &self.modded),
        };
        match &visit.link.end {
            Some(end) if visit.is_kicked() && is_early && other.stop.is_none() => Err(super::skip(
                format_args!("the server turns {kind} clients away: {end}"),
            )),
            _ => Ok(()),
        }
    }
}

fn retroapi_channels() -> Vec<Channel<'static>> {
    channels::Clientbound::announced().collect()
}
