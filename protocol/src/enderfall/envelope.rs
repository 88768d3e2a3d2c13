//! How the arrays and the tank records begin.

use crate::wire::{Parsed, Sink, Trace, Verdict};
use crate::{ErrorKind, Layout};

/// The version byte. Only 1 exists.
#[derive(Clone, Copy, Layout)]
pub(super) struct Version(#[wire(check = ErrorKind::ensure_equal(*_0, Self::CURRENT.0))] u8);

impl Version {
    pub(super) const CURRENT: Self = Self(1);
}

/// Four letters that say what follows, and what to say if they are others.
#[derive(Clone, Copy)]
pub(super) struct Magic(&'static [u8; 4], &'static str);

impl Magic {
    pub(super) const ITEMS: Self = Self(b"EFRI", "expected the letters EFRI");
    pub(super) const TANKS: Self = Self(b"EFRT", "expected the letters EFRT");
    pub(super) const TANK_RECORD: Self = Self(b"EFTK", "expected the letters EFTK");
}

impl<'a> Layout<'a, Magic> for () {
    #[inline]
    fn parse(
        input: &'a [u8],
        Magic(letters, reason): Magic,
        trace: &mut impl Trace,
    ) -> Parsed<'a, ()> {
        let (rest, found) = u32::parse(input, (), trace)?;
        ErrorKind::ensure(found == u32::from_be_bytes(*letters), reason)?;
        Ok((rest, ()))
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, Magic(letters, _): Magic) -> Verdict {
        out.put(letters);
        Ok(())
    }
}

/// The start of the items and of the tanks. Every declared one is always sent, so the count is known.
#[derive(Layout)]
#[wire(form(expected: (Magic, usize)))]
pub(super) struct Header {
    #[wire(form = expected.0)]
    magic: (),
    version: Version,
    #[wire(check = ErrorKind::ensure_equal(i64::from(*count), expected.1 as i64))]
    count: u8,
}

impl Header {
    pub(super) const SIZE: usize = 6;

    /// Writes the header of `count` elements, where the spec declares `expected.1`.
    pub(super) fn write_for(
        count: usize,
        out: &mut impl Sink,
        expected: (Magic, usize),
    ) -> Verdict {
        let count = u8::try_from(count).unwrap_or(u8::MAX);
        Self {
            magic: (),
            version: Version::CURRENT,
            count,
        }
        .write(out, expected)
    }
}
