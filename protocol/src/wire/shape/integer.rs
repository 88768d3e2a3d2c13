//! Integers whose width is data, and the fields that depend on them.

use super::Field;
use crate::wire::{ErrorKind, Layout, Parsed, Quiet, Sink, VarInt, Verdict};

macro_rules! widths {
    ($($(#[$doc:meta])* $name:ident: $int:ty = $form:expr,)*) => {
        /// How an integer stands on the wire.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Width {
            $($(#[$doc])* $name,)*
        }

        impl Width {
            /// Its least and its greatest value.
            pub const fn bounds(self) -> (i64, i64) {
                match self {
                    $(Self::$name => (<$int>::MIN as i64, <$int>::MAX as i64),)*
                }
            }

            /// How many bits its values have.
            pub const fn bits(self) -> u32 {
                match self {
                    $(Self::$name => <$int>::BITS,)*
                }
            }

            /// Reads one.
            #[inline]
            pub fn parse(self, input: &[u8]) -> Parsed<'_, i64> {
                match self {
                    $(Self::$name => <$int>::parse(input, $form, &mut Quiet)
                        .map(|(rest, number)| (rest, number as i64)),)*
                }
            }

            /// Writes one, if it fits.
            pub fn write(self, number: i64, out: &mut impl Sink) -> Verdict {
                let (min, max) = self.bounds();
                ErrorKind::ensure_within(number, min, max)?;
                match self {
                    $(Self::$name => (number as $int).write(out, $form),)*
                }
            }
        }
    };
}

widths! {
    /// A signed byte.
    I8: i8 = (),
    /// An unsigned byte.
    U8: u8 = (),
    /// A big-endian short.
    I16: i16 = (),
    /// An unsigned one.
    U16: u16 = (),
    /// A big-endian int.
    I32: i32 = (),
    /// A big-endian long.
    I64: i64 = (),
    /// Up to 5 bytes.
    VarInt: i32 = VarInt,
    /// Up to 10 bytes.
    VarLong: i64 = VarInt,
}

/// A field of a [`Linked`](super::Shape::Linked) struct.
#[derive(Clone, Copy, Debug)]
pub struct Link<'s> {
    /// Its name, and its layout if it is sent.
    pub field: Field<'s>,
    /// When it is sent, if not always.
    pub condition: Option<Condition>,
}

/// A test of an earlier field. It fails if that field was not sent.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    /// That field's place in the struct.
    pub on: usize,
    /// How to read it. A boolean is a [`Width::U8`].
    pub width: Width,
    /// The bits that count.
    pub mask: i64,
    /// Their least and their greatest value.
    pub bounds: (i64, i64),
    /// Whether they must lie outside those bounds instead.
    pub is_negated: bool,
}

impl Condition {
    /// How many fields a struct with conditions may have. Any later one that has a condition is
    /// never sent.
    pub const MAX_FIELDS: usize = u64::BITS as usize;

    /// Whether it holds for the field at the front of `input`.
    #[inline]
    pub fn holds(&self, input: &[u8]) -> bool {
        let is_within = |number| (self.bounds.0..=self.bounds.1).contains(&(number & self.mask));
        (self.width.parse(input)).is_ok_and(|(_, number)| is_within(number) != self.is_negated)
    }
}

/// How far a linked struct has been read.
#[derive(Clone, Debug)]
pub(super) struct Links<'s> {
    links: &'s [Link<'s>],
    next: usize,
    /// A bit for each field whose condition has held.
    met: u64,
}

impl<'s> Links<'s> {
    pub(super) fn new(links: &'s [Link<'s>]) -> Self {
        let (next, met) = (0, 0);
        Self { links, next, met }
    }

    /// The next field, and whether it is sent. If it is, its bytes must go to [`decide`](Self::decide).
    pub(super) fn next(&mut self) -> Option<(&'s Field<'s>, bool)> {
        let link = self.links.get(self.next)?;
        let is_met = self.next < Condition::MAX_FIELDS && self.met >> self.next & 1 != 0;
        self.next += 1;
        Some((&link.field, is_met || link.condition.is_none()))
    }

    pub(super) fn decide(&mut self, input: &[u8]) {
        let links = self.links.iter().enumerate().take(Condition::MAX_FIELDS);
        for (place, link) in links.skip(self.next) {
            let holds = |test: Condition| test.on + 1 == self.next && test.holds(input);
            self.met |= u64::from(link.condition.is_some_and(holds)) << place;
        }
    }
}
