//! From plain bytes to packets, and the guesses of an observer who has missed part of the login.

use crate::modern::frame::{Decoder, Frame, Strictness};
use crate::modern::sizing::SharedSizer;
use crate::modern::{CustomPayload, Follower, Kind, Packet, State};
use crate::wire::{Direction, VarInt};
use crate::{Decode, Error, ErrorKind};

/// The unframed ping of versions before 1.7. A handshake of 254 bytes starts `fe 01 00`.
const LEGACY_PING: &[u8] = &[0xfe, 0x01, 0xfa];

/// Whether a client's first bytes are the server list ping of versions before 1.7, which a
/// [`Connection`](super::Connection) refuses. The oldest send only one or two, so it matters whether they are `all`.
pub fn is_legacy_ping(bytes: &[u8], is_all: bool) -> bool {
    bytes.starts_with(LEGACY_PING) || is_all && !bytes.is_empty() && LEGACY_PING.starts_with(bytes)
}

#[derive(Debug, Default)]
pub(super) struct Reader {
    pub(super) follower: Follower,
    pub(super) decoder: Decoder,
    /// Whether what the server has said must still be inferred.
    pub(super) infers: bool,
    pub(super) sizer: Option<SharedSizer>,
    pub(super) has_unmodded_caps: bool,
}

impl Reader {
    #[inline(always)]
    pub(super) fn decode<'i: 'a, 'a>(
        &'a mut self,
        direction: Direction,
        input: &mut &'i [u8],
    ) -> Result<Option<(Packet<'a>, Frame<'a>)>, Error> {
        if input.is_empty() {
            return Ok(None);
        }
        self.follower.ensure_readable(direction)?;
        self.decoder.strictness = Strictness::of(direction, self.follower.protocol());
        let next = (self.decoder).next_frame(input, self.follower.threshold.is_some())?;
        // Only now, or the verdict would depend on whether empty frames came in the same piece.
        self.refuse_legacy_ping(input, false)?;
        let Some((sent, content)) = next else {
            return Ok(None);
        };
        if self.infers {
            self.infer(direction, sent, content)?;
        }
        let frame = self.decoder.open(sent, content, self.follower.threshold)?;
        if self.has_unmodded_caps {
            check_caps(&self.follower, direction, frame.id, frame.body)?;
        }
        let packet = self.follower.follow(direction, frame.id, frame.body)?;
        *input = &input[sent.len()..];
        let sizer = self.sizer.as_ref().map(SharedSizer::get);
        Ok(Some((Packet { sizer, ..packet }, frame)))
    }

    #[inline]
    pub(super) fn refuse_legacy_ping(&self, bytes: &[u8], is_all: bool) -> Result<(), Error> {
        if self.follower.state(Direction::Serverbound) == State::Handshake
            && is_legacy_ping(bytes, is_all)
        {
            let reason = "a legacy server list ping, which has no frame";
            return Err(Error::new(ErrorKind::Invalid { reason }, 0, ""));
        }
        Ok(())
    }

    /// Guesses from a frame what the server has said. It is tried first, so that an error leaves no
    /// guess behind.
    #[cold]
    fn infer(&mut self, direction: Direction, sent: &[u8], content: &[u8]) -> Result<(), Error> {
        let mut guess = self.follower;
        if guess.threshold.is_none() && self.looks_compressed(direction, sent, content) {
            guess.threshold = Some(0);
        }
        let frame = self.decoder.open(sent, content, guess.threshold)?;
        infer_play(&mut guess, direction, &frame)?;
        if self.has_unmodded_caps {
            check_caps(&guess, direction, frame.id, frame.body)?;
        }
        let mut after = guess;
        after.follow(direction, frame.id, frame.body)?;
        // Compression starts only in login, and a frame that starts with zero settles nothing.
        self.infers =
            after.state(direction) <= State::Login || content[0] == 0 && after.threshold.is_none();
        self.follower = guess;
        Ok(())
    }

    /// Whether a frame is one of compressed framing, as far as its own bytes show.
    #[cold]
    fn looks_compressed(&mut self, direction: Direction, sent: &[u8], content: &[u8]) -> bool {
        let state = self.follower.state(direction);
        let [0, after_zero @ ..] = content else {
            return self.decoder.open(sent, content, Some(0)).is_ok();
        };
        // The zero marks a stored packet, unless it is the id of a plain one.
        let is_plain = match (direction, state) {
            (_, State::Handshake | State::Status) => true,
            (Direction::Clientbound, State::Play) => after_zero.is_empty(),
            (Direction::Clientbound, _) => true,
            (Direction::Serverbound, _) => {
                let may_be_in_play =
                    state == State::Play || self.follower.acknowledges_login() == Ok(false);
                let confirms_teleport =
                    may_be_in_play && i32::decode_with(after_zero, VarInt).is_ok();
                confirms_teleport || !self.follower.has_started_login
            }
        };
        !is_plain
    }
}

#[cold]
pub(super) fn check_caps(
    follower: &Follower,
    direction: Direction,
    id: i32,
    body: &[u8],
) -> Result<(), Error> {
    match follower.kind_of(direction, id) {
        Some(Kind::CustomPayload) => CustomPayload::decode_with(body, direction).map(drop),
        _ => Ok(()),
    }
}

/// In protocol 763 the client enters play without a word.
#[cold]
fn infer_play(
    follower: &mut Follower,
    direction: Direction,
    frame: &Frame<'_>,
) -> Result<(), Error> {
    if direction == Direction::Serverbound
        && follower.state(direction) == State::Login
        && follower.has_started_login
        && !(1..=2).contains(&frame.id)
    {
        let acknowledges = follower.acknowledges_login();
        if !acknowledges.map_err(|kind| Error::new(kind, 0, ""))? {
            follower.enter_play();
        }
    }
    Ok(())
}
