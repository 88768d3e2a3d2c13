//! Visits that do something unusual, on a server that has served an ordinary one.

use mobwire::aerbunny::Jump;
use mobwire::beta::PROTOCOL;
use mobwire::beta::packet::CustomPayload;
use mobwire::osl::{Channel, Handshake};
use mobwire::retroapi::channels::BlockEntityRequest;

use super::Server;
use super::visit::{Step, Visit};
use crate::check::payloads::{CUT_HANDSHAKE, message, unheard};
use crate::check::{Outcome, all, given};
use crate::runner::verdict::Verdict;

const UNSOUND: &str = "the server does not keep an ordinary client";
const DOWN: &str = "the server no longer lets a client in";
const UNKNOWN_PACKET: u8 = 0xee;

/// Each is too short for its channel, so that no server can take it for a command.
const CUT_MESSAGES: [(&str, Channel<'static>, &[u8]); 3] = [
    (
        "the connection with a cut handshake",
        Handshake::CHANNEL,
        CUT_HANDSHAKE,
    ),
    (
        "the connection with a cut block_entity_sync",
        BlockEntityRequest::CHANNEL,
        &[0; 3],
    ),
    (
        "the connection with an empty aerbunny_jump",
        Jump::CHANNEL,
        &[],
    ),
];

impl Server {
    /// Whether the client that the server has served to the end had the marker.
    fn sound(&mut self) -> Outcome<bool> {
        let ordinary = self.ordinary()?;
        if ordinary.vanilla.stop.is_none() {
            return Ok(false);
        }
        given(ordinary.modded.took(Step::Play), UNSOUND).map(|()| true)
    }

    pub(super) fn sound_with_osl(&mut self) -> Outcome {
        given(self.ready()?.0.took(Step::Play), UNSOUND)
    }

    /// Fails if the server has not outlived what the last visit sent.
    fn admits_next(&mut self) -> Outcome {
        let has_marker = self.sound()?;
        self.probe("the next client's connection", has_marker, Visit::log_in)
    }

    /// Skips a rule if an earlier one has brought the server down.
    fn is_up(&mut self) -> Outcome {
        given(self.admits_next(), DOWN)
    }
}

pub(super) fn version(server: &mut Server) -> Outcome {
    let has_marker = server.sound()?;
    server.probe("the connection with protocol 13", has_marker, |visit| {
        visit.queue_greeting();
        visit.await_greeting()?;
        visit.queue_login(PROTOCOL - 1);
        let link = &mut visit.link;
        link.flush();
        let answer = link.wait_for(0, "disconnect", |it| it.name() == "login_response");
        match answer.map(|index| &visit.link.arrivals[index]) {
            Ok(login) => Err(visit
                .link
                .wrong(login, "it was let in", "disconnect", login.name())),
            Err(_) if visit.is_kicked() => Ok(()),
            Err(failure) => Err(failure),
        }
    })
}

pub(super) fn split(server: &mut Server) -> Outcome {
    let has_osl = server.sound_with_osl().is_ok();
    let has_marker = server.sound()? || has_osl;
    let channels = super::retroapi_channels();
    let channels = has_marker.then_some(&channels[..]);
    let visit = server.visit("the connection with split packets", channels, |visit| {
        visit.link.splits_writes = true;
        if has_osl {
            visit.get_ready()
        } else {
            visit.log_in()
        }?;
        visit.listen()
    })?;
    visit.stop.map_or(Ok(()), Err)
}

pub(super) fn merged(server: &mut Server) -> Outcome {
    let has_marker = server.sound()?;
    server.probe("the connection with merged packets", has_marker, |visit| {
        visit.queue_greeting();
        visit.queue_login(PROTOCOL);
        visit.await_greeting()?;
        visit.await_login()
    })
}

/// A RetroAPI client's visit that sends `message` once it is ready.
fn send(server: &mut Server, label: &'static str, message: CustomPayload<'_>) -> Outcome<Visit> {
    server.visit(label, Some(&super::retroapi_channels()), |visit| {
        given(visit.get_ready(), DOWN)?;
        visit.link.queue(message);
        visit.listen()
    })
}

pub(super) fn unknown_channel(server: &mut Server) -> Outcome {
    server.sound_with_osl()?;
    let visit = send(server, "the connection with an unknown channel", unheard())?;
    visit.stop.map_or(Ok(()), Err)
}

pub(super) fn malformed_payload(server: &mut Server) -> Outcome {
    server.sound_with_osl()?;
    let osl = server.ready()?.0.osl.clone();
    let is_heard =
        |channel: &Channel| *channel == Handshake::CHANNEL || osl.peer_listens_on(channel);
    let heard = CUT_MESSAGES
        .into_iter()
        .filter(|(_, channel, _)| is_heard(channel));
    all(heard.map(|(label, channel, data)| {
        let visit = send(server, label, message(&channel, data))?;
        match visit.stop {
            Some(Verdict::Fail(_)) if visit.link.has_left() => server.admits_next(),
            Some(verdict) => Err(verdict),
            None => server.admits_next(),
        }
    }))
}

pub(super) fn malformed_packet(server: &mut Server) -> Outcome {
    let has_marker = server.sound()?;
    server.is_up()?;
    server.probe(
        "the connection with an unknown packet",
        has_marker,
        |visit| {
            visit.log_in()?;
            visit.link.out.push(UNKNOWN_PACKET);
            visit.link.flush();
            visit.link.wait_for_end("the end of the connection")
        },
    )?;
    server.admits_next()
}
