//! The packets of a replay, which come cut apart and inflated.

use mobwire::modern::frame::Frame;
use mobwire::modern::{Follower, Protocol, State};
use mobwire::wire::{Direction::Clientbound, Quiet, VarInt};
use mobwire::{Error, ErrorKind, Layout};

use super::counts::Commons;
use super::modern::{Taker, hand_on};
use crate::capture::REPLAY_HEADER;
use crate::events::{Finding, Outlet};

pub(crate) struct Cutter {
    protocol: Option<Protocol>,
    /// Made at the first packet.
    follower: Option<Follower>,
}

impl Cutter {
    pub(crate) fn new(protocol: Option<Protocol>) -> Self {
        let follower = None;
        Self { protocol, follower }
    }

    pub(crate) fn read(
        &mut self,
        record: &[u8],
        offset: u64,
        commons: &mut Commons,
        mut taker: impl Taker,
        out: &mut Outlet,
    ) {
        let split = i32::parse(&record[REPLAY_HEADER..], VarInt, &mut Quiet);
        let split = split.map_err(|error| Error::new(ErrorKind::from(error), 0, "id"));
        let read = split.and_then(|(body, id)| {
            let follower = (self.follower).get_or_insert_with(|| start(self.protocol, id, body));
            let packet = follower.follow(Clientbound, id, body)?;
            let frame = Frame {
                id,
                body,
                sent: record,
                is_compressed: false,
            };
            let protocols = self.protocol.into_iter().collect();
            hand_on(
                packet,
                frame,
                offset,
                protocols,
                &mut commons.counts,
                &mut taker,
                out,
            );
            Ok(())
        });
        if let Err(error) = read {
            out.finding(&Finding::fault((Clientbound, offset), Some(offset), &error));
        }
    }
}

/// ReplayMod starts in login. Some other recorders start later.
fn start(protocol: Option<Protocol>, id: i32, body: &[u8]) -> Follower {
    let followers = [State::Login, State::Configuration, State::Play]
        .map(|state| Follower::observing(protocol, state, None));
    let reads = |mut follower: Follower| {
        let packet = follower.follow(Clientbound, id, body);
        packet.is_ok_and(|packet| matches!(packet.message(), Ok(Some(_))))
    };
    let mut follower = (followers.into_iter().find(|it| reads(*it))).unwrap_or(followers[0]);
    follower.assume_decrypted();
    follower
}
