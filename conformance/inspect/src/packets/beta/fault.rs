//! Bytes that are no packet, and their likely cause.

use mobwire::beta::tracker::Tracker;
use mobwire::beta::{Clientbound, Dialect, Serverbound, foreign};
use mobwire::wire::{Direction, Quiet};
use mobwire::{Error, Layout};

use super::packet::{Cut, Decoded};
use crate::events::{Earlier, Finding, Message, Outlet};

/// How much of the stream is shown behind the place where it fails.
const SHOWN_PAST_FAULT: usize = 32;

/// `rest` is the stream from the faulty packet on, and `better` a dialect in which it parses.
#[cold]
pub(super) fn report(
    rest: Cut,
    error: &Error,
    before: &[Earlier],
    better: Option<Dialect>,
    out: &mut Outlet,
) {
    let Cut {
        direction,
        offset,
        bytes,
        ..
    } = rest;
    let shown = Cut {
        bytes: &bytes[..bytes.len().min(error.offset() + SHOWN_PAST_FAULT)],
        ..rest
    };
    let message: &dyn Message = match direction {
        Direction::Clientbound => &Decoded::<Clientbound>::new(shown),
        Direction::Serverbound => &Decoded::<Serverbound>::new(shown),
    };
    let mut finding = Finding {
        before,
        undecoded: Some(message),
        ..Finding::fault((direction, offset), Some(offset), error)
    };
    if let Some(better) = better {
        finding.hint = Some(format!(
            "the stream parses as {better}: try --dialect {better}"
        ));
    } else if direction == Direction::Clientbound
        && foreign::is_station_api_login(bytes) == Some(true)
    {
        finding.message =
            "the server logs in as StationAPI does, which mobwire does not read".into();
    } else if bytes[0] == foreign::STATION_API_PACKET {
        finding.message += ": StationAPI sends it, which mobwire does not read";
        finding.hint =
            Some("if the sender has no StationAPI, the stream has lost step before this".into());
    } else {
        finding.hint = slot_31_hint(bytes, before);
    }
    out.finding(&finding);
}

/// A float in slot 31 has the header that ends a tracker. It leaves its four bytes and the rest
/// of the list where the next packet should be.
fn slot_31_hint(bytes: &[u8], before: &[Earlier]) -> Option<String> {
    let previous = before.last()?.packet?;
    let (float, rest) = bytes.split_first_chunk()?;
    let (_, entries) = Tracker::parse(rest, (), &mut Quiet).ok()?;
    let float = f32::from_be_bytes(*float);
    let is_likely = entries.len() < 32 && (1e-6..1e6).contains(&float.abs());
    (is_likely && matches!(previous, "entity_metadata" | "spawn_mob")).then(|| {
        format!(
            "these bytes read as the float {float} and the rest of a tracker, so the {previous} \
             before them seems to have a float in slot 31, whose header 0x7f ends the list"
        )
    })
}
