//! The part of a list that could not be read.

use core::fmt;

use super::{END, Entry, check_index};
use crate::modern::Protocol;
use crate::wire::{Blob, Parsed, Quiet, Sink, Slot, Trace, VarInt, Verdict};
use crate::{ErrorKind, Layout, model};

/// Everything from the first entry that could not be sized: one with a mod's serializer,
/// particle or item component. It encodes back unchanged.
///
/// It may hide any number of entries, so no [replica or schema](crate::sync) applies a list that
/// has one.
#[model]
pub struct Tail<'a> {
    /// The index of that entry.
    pub index: Slot,
    /// Its serializer id.
    pub serializer: i32,
    /// The protocol whose ids the bytes hold. No other will encode them.
    pub protocol: Protocol,
    /// The rest of the packet, from that entry's index to the terminator.
    pub bytes: Blob<'a>,
}

impl<'a> Layout<'a, Protocol> for Tail<'a> {
    /// Rare, but a call would put every packet's tail in memory, to be copied from there.
    #[inline(always)]
    fn parse(bytes: &'a [u8], protocol: Protocol, trace: &mut impl Trace) -> Parsed<'a, Self> {
        core::hint::cold_path();
        let (input, index) = trace.checked_field("index", bytes, (), check_index)?;
        let (input, serializer) = trace.field("serializer", input, VarInt)?;
        // Whatever the entries are, no reader takes a packet that ends otherwise.
        let [.., END] = input else {
            let reason = "the packet does not end with the terminator";
            return trace.refuse(&input[input.len()..], ErrorKind::Invalid { reason });
        };
        let tail = Self {
            index,
            serializer,
            protocol,
            bytes: Blob::new(bytes),
        };
        Ok((&input[input.len()..], tail))
    }

    fn write(&self, out: &mut impl Sink, protocol: Protocol) -> Verdict {
        ErrorKind::ensure(
            *self == Quiet.whole::<Tail<'_>, _>(&self.bytes, protocol)?,
            "a tail's bytes belong to another index, serializer or protocol",
        )?;
        // An entry that can be sized would be read, and what follows it has not been checked.
        let first = Entry::parse(&self.bytes, protocol.into(), &mut Quiet);
        ErrorKind::ensure(
            matches!(first, Err(nom::Err::Error(ErrorKind::Unsized { .. }))),
            "a tail starts with an entry that cannot be sized",
        )?;
        out.put(&self.bytes);
        Ok(())
    }
}

impl fmt::Display for Tail<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the value at index {}, of serializer {}",
            self.index, self.serializer
        )?;
        if let Some(value_type) = self.protocol.value_type(self.serializer) {
            write!(f, " ({value_type})")?;
        }
        write!(
            f,
            ", cannot be sized: {} bytes are unread",
            self.bytes.len()
        )
    }
}
