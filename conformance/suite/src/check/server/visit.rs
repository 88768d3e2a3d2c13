//! One connection to the server, from the greeting to the goodbye.

use std::time::Duration;

use mobwire::beta::packet::{HandshakeRequest, LoginRequest, PlayerPositionLook};
use mobwire::beta::{Clientbound, PROTOCOL, ToClient};
use mobwire::osl::{Channel, ClientConnection, Connection, Handshake, MARKER};

use crate::check::link::{End, Link};
use crate::check::payloads::{is_on, listeners};
use crate::check::{NO_LOGIN, ONLINE, OUT_OF_ORDER, Outcome, skip};
use crate::runner::verdict::Verdict;

const LOGIN: u8 = 0x01;
const GREETING: u8 = 0x02;
pub(super) const POSITION: u8 = 0x0d;
/// `player_on_ground`. The game's server sends chunks only to a player who reports.
const STANDING: &[u8] = &[0x0a, 1];

/// The parts of a visit, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Step {
    Greeting,
    Login,
    Position,
    Play,
}

pub(super) struct Visit {
    pub link: Link<ToClient>,
    pub osl: ClientConnection,
    pub has_marker: bool,
    name: String,
    watch: Duration,
    /// The index of the first packet that the login has not looked at.
    next: usize,
    /// The step that it has come to.
    pub step: Step,
    /// What ended it at that step.
    pub stop: Option<Verdict>,
    /// The offset in the server's stream at which its handshake was answered.
    pub answered: Option<usize>,
}

impl Visit {
    /// `channels` is what an OSL client listens on, and `None` for a vanilla client.
    pub(super) fn new(
        link: Link<ToClient>,
        name: String,
        channels: Option<&[Channel<'static>]>,
        watch: Duration,
    ) -> Self {
        Self {
            link,
            osl: Connection::client(&listeners(channels.unwrap_or_default())),
            has_marker: channels.is_some(),
            name,
            watch,
            next: 0,
            step: Step::Greeting,
            stop: None,
            answered: None,
        }
    }

    pub(super) fn queue_greeting(&mut self) {
        self.link.queue(match self.has_marker {
            true => MARKER,
            false => HandshakeRequest {
                username: self.name.as_str().into(),
            },
        });
    }

    pub(super) fn queue_login(&mut self, protocol_version: i32) {
        self.link.queue(LoginRequest {
            protocol_version,
            username: self.name.as_str().into(),
            seed: 0,
            dimension: 0,
        });
    }

    pub(super) fn log_in(&mut self) -> Outcome {
        self.queue_greeting();
        self.await_greeting()?;
        self.queue_login(PROTOCOL);
        self.await_login()
    }

    pub(super) fn await_greeting(&mut self) -> Outcome {
        let index = self.exchange(GREETING, "handshake_response")?;
        self.step = Step::Login;
        match self.link.arrivals[index].frame.packet() {
            Clientbound::HandshakeResponse(answer) if answer.server_id != "-" => Err(skip(ONLINE)),
            _ => Ok(()),
        }
    }

    /// From the login's answer until the player stands in the world.
    pub(super) fn await_login(&mut self) -> Outcome {
        self.exchange(LOGIN, "login_response")?;
        self.step = Step::Position;
        let link = &mut self.link;
        let index = link.wait_for(self.next, "player_position_look", |arrival| {
            arrival.frame.id() == POSITION
        })?;
        let frame = link.arrivals[index].frame.clone();
        if let Clientbound::PlayerPositionLook(given) = frame.packet() {
            // A server that has the two heights the wrong way round still wants the feet first.
            let (y, stance) = match given.y.0 <= given.stance.0 {
                true => (given.y, given.stance),
                false => (given.stance, given.y),
            };
            link.queue(PlayerPositionLook {
                x: given.x,
                y,
                stance,
                z: given.z,
                yaw: given.yaw,
                pitch: given.pitch,
                on_ground: true,
            });
        }
        link.flush();
        link.heartbeat = STANDING;
        self.step = Step::Play;
        Ok(())
    }

    /// Sends what is queued, and takes the next packet of the login.
    fn exchange(&mut self, id: u8, name: &str) -> Outcome<usize> {
        let link = &mut self.link;
        link.flush();
        let index = link.next_of_login(self.next, name)?;
        let arrival = &link.arrivals[index];
        if arrival.frame.id() != id {
            return Err(link.wrong(arrival, OUT_OF_ORDER, name, arrival.name()));
        }
        self.next = index + 1;
        Ok(index)
    }

    /// Logs in, and answers the server's handshake as soon as it comes.
    pub(super) fn get_ready(&mut self) -> Outcome {
        self.log_in()?;
        self.link.wait_for(0, "the server's handshake", |arrival| {
            is_on(arrival, &Handshake::CHANNEL)
        })?;
        self.answer_handshake();
        Ok(())
    }

    /// Does nothing unless a handshake has come that can be read.
    pub(super) fn answer_handshake(&mut self) {
        let handshake = self.link.first_on(&Handshake::CHANNEL);
        let mut answer = Vec::new();
        if let Some(payload) = handshake.and_then(|arrival| arrival.payload())
            && self.osl.receive(&payload, &mut answer).is_ok()
        {
            self.link.out.append(&mut answer);
            self.answered = Some(self.link.flush());
        }
    }

    /// Sends what is queued and listens. Beta has no ping, so the sign that the server has dealt
    /// with it is that packets keep coming: two, since one may have been on its way.
    pub(super) fn listen(&mut self) -> Outcome {
        let link = &mut self.link;
        link.flush();
        link.watch(self.watch);
        let second = link.arrivals.len() + 1;
        let expected = "more packets, such as the time_update of every second";
        let first = link.wait_for(second - 1, expected, |_| true);
        let outcome = first.and_then(|_| link.wait_for(second, expected, |_| true));
        link.finish_packet();
        match link.end {
            Some(End::Full) => Ok(()),
            Some(_) => Err(link.missing("the connection goes on")),
            None => outcome.map(drop),
        }
    }

    /// The verdict on `step`. A stream that cannot be read is left to the rule for that.
    pub(super) fn took(&self, step: Step) -> Outcome {
        match &self.stop {
            None => Ok(()),
            Some(_) if self.step > step => Ok(()),
            Some(why @ Verdict::Skip(_)) => Err(why.clone()),
            Some(_) if self.link.is_in_step().is_err() => Err(skip("the stream cannot be read")),
            Some(failure) if self.step == step => Err(failure.clone()),
            Some(_) => Err(skip(NO_LOGIN)),
        }
    }

    pub(super) fn needed_an_account(&self) -> bool {
        matches!(&self.stop, Some(Verdict::Skip(why)) if why == ONLINE)
    }

    pub(super) fn is_kicked(&self) -> bool {
        matches!(self.link.end, Some(End::Kicked(_)))
    }
}
