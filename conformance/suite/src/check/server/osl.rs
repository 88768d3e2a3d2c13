//! What a server may put in packet 250, and when.

use mobwire::osl::Handshake;
use mobwire::retroapi::channels::{Clientbound, IdSync};

use super::visit::{POSITION, Step, Visit};
use super::{NO_LOGIN, Server, entities};
use crate::check::payloads::is_on;
use crate::check::{Outcome, given, skip};

const NO_OSL: &str = "the server sent no handshake, so it has no OSL";

impl Server {
    /// The RetroAPI client's visit and the offset of its handshake, if both sides became ready.
    pub(super) fn ready(&mut self) -> Outcome<(&Visit, usize)> {
        let visit = self.modded()?;
        match (visit.answered, visit.link.first_on(&Handshake::CHANNEL)) {
            (Some(answered), _) => Ok((visit, answered)),
            (None, None) if visit.stop.is_none() => Err(skip(NO_OSL)),
            (None, _) => Err(skip("the handshakes were not exchanged")),
        }
    }
}

pub(super) fn vanilla_client(server: &mut Server) -> Outcome {
    let ordinary = server.ordinary()?;
    let (visit, link) = (&ordinary.vanilla, &ordinary.vanilla.link);
    let problem = "a vanilla client ends the connection here";
    link.forbid(link.payloads(), problem, "no packet 250")?;
    ordinary.admits(visit)?;
    given(visit.took(Step::Position), NO_LOGIN)
}

pub(super) fn handshake(server: &mut Server) -> Outcome {
    let link = &server.modded()?.link;
    if link.first_on(&Handshake::CHANNEL).is_some() {
        return link.has_sound_handshakes();
    }
    let expected = "a message on osl|handshake";
    link.forbid(
        link.payloads(),
        "packet 250 came, but no handshake",
        expected,
    )?;
    server.ready().map(drop)
}

pub(super) fn after_login(server: &mut Server) -> Outcome {
    let link = &server.ready()?.0.link;
    let mut login = link
        .arrivals
        .iter()
        .take_while(|it| it.frame.id() != POSITION);
    match login.find(|arrival| is_on(arrival, &Handshake::CHANNEL)) {
        None => Ok(()),
        Some(early) => Err(link.wrong(
            early,
            "the handshake is early",
            "login_response and player_position_look first",
            "the handshake first",
        )),
    }
}

pub(super) fn waits(server: &mut Server) -> Outcome {
    let (Visit { link, .. }, answered) = server.ready()?;
    let early = link.messages().filter(|(it, _)| it.offset < answered);
    let expected = "no message before the client's handshake";
    link.forbid(early, "the client is not ready", expected)
}

pub(super) fn announced(server: &mut Server) -> Outcome {
    let channels = server.channels();
    // What came before the answer breaks another rule.
    let (visit, answered) = server.ready()?;
    (visit.link).keeps_to(&channels, answered..usize::MAX)?;
    server.sound_with_osl()?;
    let label = "the connection that announces no channel";
    server.probe(label, true, |visit| {
        visit.get_ready()?;
        let listened = visit.listen();
        let answered = visit.answered.unwrap_or_default();
        visit.link.keeps_to(&[], answered..usize::MAX)?;
        // The server is free to insist on its mods.
        if visit.is_kicked() { Ok(()) } else { listened }
    })
}

pub(super) fn messages(server: &mut Server) -> Outcome {
    server.ready()?.0.link.has_sound_messages(|payload| {
        Ok(!entities::is_spawn_frame(payload) && Clientbound::open(payload)?.channel().is_some())
    })
}

pub(super) fn dialect(server: &mut Server) -> Outcome {
    let link = &server.ready()?.0.link;
    let id_sync = link.first_on(&IdSync::CHANNEL);
    let id_sync = id_sync.ok_or_else(|| skip("no id_sync came"))?;
    if !link.splitter.knows_dialect() {
        return Err(skip("no packet came that tells the dialects apart"));
    }
    match link.splitter.dialect() {
        dialect if dialect.is_retroapi() => Ok(()),
        dialect => Err(link.wrong(
            id_sync,
            "a client that takes id_sync reads RetroAPI's layouts",
            "the dialect retroapi",
            format_args!("the dialect {dialect}"),
        )),
    }
}
