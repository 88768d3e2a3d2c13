//! The DataTracker (DataWatcher): up to 32 typed values that an entity shows to its viewers.
//!
//! Entries follow one another until a header of `0x7f`. A header holds the type in its top three
//! bits and the slot in its low five.

mod family;
mod value;

use core::ops::Deref;

pub use family::{Beta, EntityFlags, FloatBits};
pub use value::{Position, Value, ValueType};

use crate::wire::{Iter, List, Parsed, Sink, Slot, Trace, Until, Verdict, take_value};
use crate::{ErrorKind, Layout, model};

/// The highest slot. It cannot hold a float, whose header there would be the terminator.
pub const LAST_SLOT: Slot = Slot(31);

const END: u8 = 0x7f;
const TYPE_SHIFT: u32 = 5;

/// A list of entries in wire order. It may be empty and may name a slot twice, as the game allows.
#[model]
#[derive(Default, Layout)]
pub struct Tracker<'a>(#[wire(form = Until(END, ()))] pub List<'a, Entry<'a>>);

impl<'a> Tracker<'a> {
    /// Borrows `entries`.
    #[inline]
    pub const fn new(entries: &'a [Entry<'a>]) -> Self {
        Self(List::new(entries))
    }
}

impl<'a> Deref for Tracker<'a> {
    type Target = List<'a, Entry<'a>>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'a> FromIterator<Entry<'a>> for Tracker<'a> {
    fn from_iter<I: IntoIterator<Item = Entry<'a>>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl<'l, 'a> IntoIterator for &'l Tracker<'a> {
    type Item = Entry<'a>;
    type IntoIter = Iter<'l, 'a, Entry<'a>>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

/// A value and its slot.
#[derive(Clone, Debug, PartialEq, Eq, crate::IntoOwned)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Entry<'a> {
    /// 0 to [`LAST_SLOT`].
    pub slot: Slot,
    /// The value, which also gives the type.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub value: Value<'a>,
}

impl<'a> Layout<'a> for Entry<'a> {
    #[inline(always)]
    fn parse(input: &'a [u8], (): (), trace: &mut impl Trace) -> Parsed<'a, Self> {
        Self::parse_then(input, (), trace, |rest, entry| Ok((rest, entry)), Err)
    }

    #[inline(always)]
    fn parse_then<R>(
        input: &'a [u8],
        (): (),
        trace: &mut impl Trace,
        done: impl FnOnce(&'a [u8], Self) -> R,
        fail: impl FnOnce(nom::Err<ErrorKind>) -> R,
    ) -> R {
        let (rest, header) = match trace.field::<u8, _>("header", input, ()) {
            Ok(parsed) => parsed,
            Err(error) => return fail(error),
        };
        let slot = Slot(header & LAST_SLOT.0);
        // Stable Rust takes an attribute on a closure only in a call.
        let done = core::convert::identity(
            #[inline(always)]
            |rest, value| done(rest, Self { slot, value }),
        );
        // Most entries are one of these, and two comparisons cost less than a jump.
        if is_of(header, ValueType::Byte) {
            return Value::parse_then(rest, ValueType::Byte, trace, done, fail);
        }
        if is_of(header, ValueType::Int) {
            return Value::parse_then(rest, ValueType::Int, trace, done, fail);
        }
        let Some(value_type) = ValueType::from_id(header >> TYPE_SHIFT) else {
            let reason = "tracker type 7, which the game reads as a null entry and fails on later";
            return fail(trace.blame(input, ErrorKind::Lossy { reason }));
        };
        Value::parse_then(rest, value_type, trace, done, fail)
    }

    /// Only numbers.
    #[inline(always)]
    fn parse_inline(input: &mut &'a [u8], (): ()) -> Option<Self> {
        if *input.first()? >> TYPE_SHIFT > ValueType::Float as u8 {
            return None;
        }
        take_value(input, ())
    }

    #[inline(always)]
    fn write(&self, out: &mut impl Sink, (): ()) -> Verdict {
        let value_type = self.value.value_type();
        let slot = out.enter("slot");
        let header = header(self.slot, value_type)?;
        out.leave(slot);
        self.value.write_after(header, out)
    }
}

/// Written as a range, so that the compiler does not fold it into the jump by type.
#[inline(always)]
fn is_of(header: u8, value_type: ValueType) -> bool {
    header.wrapping_sub((value_type as u8) << TYPE_SHIFT) <= LAST_SLOT.0
}

#[inline]
fn header(slot: Slot, value_type: ValueType) -> Result<u8, ErrorKind> {
    ErrorKind::ensure_within(slot.0, 0, LAST_SLOT.0)?;
    let header = (value_type as u8) << TYPE_SHIFT | slot.0;
    ErrorKind::ensure(
        header != END,
        "a float in slot 31 would be read as the end of the list",
    )?;
    Ok(header)
}

#[cfg(feature = "arbitrary")]
impl<'u> arbitrary::Arbitrary<'u> for Entry<'_> {
    /// Mostly with a slot that exists, or few lists would ever encode.
    fn arbitrary(source: &mut arbitrary::Unstructured<'u>) -> arbitrary::Result<Self> {
        let slot = Slot(source.int_in_range(0..=LAST_SLOT.0 + 1)?);
        Ok(Self {
            slot,
            value: source.arbitrary::<Value<'u>>()?.into_owned(),
        })
    }
}
