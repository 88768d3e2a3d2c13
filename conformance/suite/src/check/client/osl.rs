//! The handshake, and what a client may put in packet 250.

use mobwire::aerbunny::Jump;
use mobwire::beta::Dialect;
use mobwire::osl::{Channel, Connection, Handshake, MARKER, Phase};
use mobwire::retroapi::SpawnMob;
use mobwire::retroapi::channels::{BlockData, DimSync, IdSync, Serverbound, StateSync};
use mobwire::wire::Direction;

use super::{Client, LOST, NO_LOGIN};
use crate::check::Settings;
use crate::check::payloads::{CUT_HANDSHAKE, is_on, listeners, message, unheard};
use crate::check::{Outcome, all, given, skip};

/// It promises a handler of 20 bytes, and stops within it.
const CUT_SPAWN: &[u8] = b"\x14example_mod:";

impl Client {
    /// Announces no channel, as servers before RetroAPI 0.4.0 do, and takes the client's answer.
    pub(super) fn exchange_handshakes(&mut self) -> Outcome {
        let stage = |client: &mut Self| {
            given(client.place(), NO_LOGIN)?;
            if client.osl.phase() == Phase::Vanilla {
                return Err(skip("the client sent no marker, so it has no OSL"));
            }
            let link = &mut client.link;
            client.osl.announce(&mut link.out);
            client.handshakes[0] = Some(link.flush());
            let answer = link.wait_for(0, "the client's handshake", |arrival| {
                is_on(arrival, &Handshake::CHANNEL)
            });
            client.is_lost |= link.end.is_some();
            let arrival = &link.arrivals[answer?];
            if let Some(payload) = arrival.payload() {
                let taken = client.osl.receive(&payload, &mut Vec::new());
                let (problem, expected) = ("the handshake is refused", "a list of channels");
                let _ready =
                    taken.map_err(|error| link.wrong(arrival, problem, expected, error))?;
            }
            Ok(())
        };
        self.once(|client| &mut client.greeted, stage)
    }

    /// Skips a rule unless both sides are ready.
    pub(super) fn ready(&mut self) -> Outcome {
        given(
            self.exchange_handshakes(),
            "the handshakes were not exchanged",
        )
    }

    /// The dialect from `--dialect`, or else the one that the client's channels imply.
    pub(super) fn dialect(&mut self) -> Outcome<Dialect> {
        if let Some(dialect) = self.settings.dialect {
            return Ok(dialect);
        }
        if self.osl.phase() != Phase::Vanilla {
            self.ready()?;
        }
        let lists = |channel| self.osl.peer_listens_on(&channel);
        // RetroAPI itself lists all that it has. A client that picks its channels is taken as new.
        let is_old =
            lists(DimSync::CHANNEL) && lists(StateSync::CHANNEL) && !lists(BlockData::CHANNEL);
        Ok(match lists(IdSync::CHANNEL) {
            false => Dialect::Vanilla,
            true if is_old => Dialect::RetroApi035,
            true => Dialect::RetroApi,
        })
    }

    /// Leaves the client a while in a world with no channel open. Then sends a second handshake,
    /// which replaces the first, with every channel that is known.
    pub(super) fn open_channels(&mut self) -> Outcome {
        let stage = |client: &mut Self| {
            client.ready()?;
            given(client.furnish(), LOST)?;
            client.listen()?;
            let channels = known_channels(client.settings);
            let mut osl = Connection::server(&listeners(&channels), Some(&MARKER));
            osl.announce(&mut client.link.out);
            client.handshakes[1] = Some(client.link.flush());
            client.listen()
        };
        self.once(|client| &mut client.reopened, stage)
    }
}

fn known_channels(settings: Settings) -> Vec<Channel<'static>> {
    let built_in = Serverbound::announced().chain([Jump::CHANNEL]);
    settings.channels(built_in.collect(), Direction::Serverbound)
}

pub(super) fn waits(client: &mut Client) -> Outcome {
    let _ = client.exchange_handshakes();
    if client.osl.phase() == Phase::Vanilla {
        client.link.watch(client.settings.watch);
    }
    let (link, announced) = (&client.link, client.handshakes[0].unwrap_or(usize::MAX));
    let early = link.payloads().filter(|(it, _)| it.offset < announced);
    let problem = "a server without OSL ends the connection here";
    link.forbid(early, problem, "no packet 250 before the server's")?;
    given(client.place(), NO_LOGIN).map(drop)
}

pub(super) fn handshake(client: &mut Client) -> Outcome {
    let exchanged = client.exchange_handshakes();
    client.link.has_sound_handshakes().and(exchanged)
}

pub(super) fn unknown_channel(client: &mut Client) -> Outcome {
    client.ready()?;
    client.probe(|client| client.link.queue(unheard()))
}

pub(super) fn announced(client: &mut Client) -> Outcome {
    let channels = known_channels(client.settings);
    client.ready()?;
    let Client {
        link, handshakes, ..
    } = client.watched()?;
    let [first, second] = handshakes.map(|offset| offset.unwrap_or(usize::MAX));
    link.keeps_to(&[], first..second)?;
    link.keeps_to(&channels, second..usize::MAX)?;
    given(client.open_channels(), LOST)
}

pub(super) fn malformed_payload(client: &mut Client) -> Outcome {
    client.ready()?;
    let spawn = client.osl.peer_listens_on(&SpawnMob::CHANNEL);
    let spawn = spawn.then(|| message(&SpawnMob::CHANNEL, CUT_SPAWN));
    let messages = spawn
        .into_iter()
        .chain([message(&Handshake::CHANNEL, CUT_HANDSHAKE)]);
    all(messages.map(|message| {
        // A client that has gone already must not pass for having closed the connection.
        given(client.probe(|_| {}), LOST)?;
        client.link.queue(message);
        match client.echo() {
            Err(_) if client.link.has_left() => Ok(()),
            echo => echo.map(drop),
        }
    }))
}
