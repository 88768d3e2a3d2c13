//! Writing a packet 250 that every OSL version reads.

use super::{Channel, Packet250};
use crate::wire::{Buffer, I16, IdentifierRules, Length, Verdict};
use crate::{Encode, Error, ErrorKind, Layout};

/// The most data that is sent in one packet. Older OSL versions fail on 32,767 bytes, and on none.
pub const MAX_PAYLOAD: usize = 32_766;

const MAX_NAME_PART: usize = 127;

pub(crate) fn check_name_length(name: &str) -> Verdict {
    name.split(':').try_for_each(|part| {
        ErrorKind::ensure_at_most(part.len(), MAX_NAME_PART, "characters in a part of a name")
    })
}

/// Holds a channel to the rules under which every OSL lets a mod create one. Readers take more.
pub(super) fn check_channel(channel: &Channel<'_>) -> Result<(), Error> {
    let name = channel.0.as_str();
    (IdentifierRules::Strict.check(name.as_bytes()))
        .and_then(|()| check_name_length(name))
        .map_err(|kind| Error::new(kind, 0, "channel"))
}

pub(super) fn check_payload(size: usize) -> Result<(), Error> {
    ErrorKind::ensure(size > 0, "older OSL versions fail on an empty payload")
        .and(ErrorKind::ensure_at_most(size, MAX_PAYLOAD, "bytes"))
        .map_err(|kind| Error::new(kind, 0, "data"))
}

/// Appends the packet to `out`, or nothing.
pub(crate) fn pack<'a, F: Copy>(
    channel: &Channel<'_>,
    message: &impl Layout<'a, F>,
    form: F,
    out: &mut impl Buffer,
) -> Result<(), Error> {
    check_channel(channel)?;
    check_payload(message.encoded_len_with(form)?)?;
    let start = out.position();
    let written = Packet250
        .write_head(channel, out)
        .and_then(|()| I16.write_within(message, out, form));
    written.map_err(|kind| {
        out.rewind(start);
        Error::new(kind, 0, "data")
    })
}
