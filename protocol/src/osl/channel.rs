//! Channel names, and the packet that carries a message on one.

use alloc::string::String;
use core::fmt;

use crate::beta::packet::CustomPayload;
use crate::wire::{Identifier, IdentifierRules, Parsed, Sink, Text, Trace, Verdict};
use crate::{ErrorKind, Layout};

/// The name of a channel: `namespace:path` in a handshake, and `namespace|path` in packet 250.
///
/// With no namespace it is in `minecraft`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Layout, crate::IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Deserialize))]
pub struct Channel<'a>(#[wire(form = IdentifierRules::Osl)] pub Identifier<'a>);

impl<'a> Channel<'a> {
    /// Borrows `name`, spelt with a colon.
    pub const fn new(name: &'a str) -> Self {
        Self(Identifier::new(name))
    }

    /// Whether `spelling`, from a packet 250, names this channel.
    #[inline]
    pub fn is_spelt(&self, spelling: &Text<'_>) -> bool {
        spelling.units().eq(self.spelling_units())
    }

    /// The name as packet 250 spells it.
    pub fn spelling(&self) -> Text<'static> {
        Text::from_units(self.spelling_units())
    }

    fn spelling_units(&self) -> impl Iterator<Item = u16> + Clone {
        let (namespace, path) = self.0.parts();
        namespace
            .encode_utf16()
            .chain([b'|'.into()])
            .chain(path.encode_utf16())
    }
}

impl From<String> for Channel<'_> {
    fn from(name: String) -> Self {
        Self(name.into())
    }
}

impl fmt::Display for Channel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Channel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

/// With the default namespace filled in, as OSL holds it.
#[cfg(feature = "serde")]
impl serde::Serialize for Channel<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // An empty namespace is a fault, which filling it in would hide.
        if self.0.as_str().contains(':') {
            return self.0.serialize(serializer);
        }
        serializer.collect_str(self)
    }
}

/// The form of a [`CustomPayload`] on its own, with its id byte: the same in both directions and in
/// every dialect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packet250;

impl Packet250 {
    /// The packet's id.
    pub const ID: u8 = 250;

    #[inline]
    fn parse_id<'a>(input: &'a [u8], trace: &mut impl Trace) -> Parsed<'a, u8> {
        trace.checked_field("id", input, (), |id| ErrorKind::ensure_equal(*id, Self::ID))
    }

    /// Reads the id and the channel, which the data's size follows.
    #[inline]
    pub(crate) fn parse_head<'a>(
        self,
        input: &'a [u8],
        trace: &mut impl Trace,
    ) -> Parsed<'a, Text<'a>> {
        let (input, _) = Self::parse_id(input, trace)?;
        trace.field("channel", input, CustomPayload::CHANNEL_FORM)
    }

    /// Writes the id and the channel, without allocating its spelling.
    pub(crate) fn write_head(self, channel: &Channel<'_>, out: &mut impl Sink) -> Verdict {
        Self::ID.write(out, ())?;
        out.nest("channel", |out| {
            CustomPayload::CHANNEL_FORM.write_units(channel.spelling_units(), out)
        })
    }
}

impl<'a> Layout<'a, Packet250> for CustomPayload<'a> {
    const NAME: &'static str = <Self as Layout<'a>>::NAME;

    #[inline]
    fn parse(input: &'a [u8], _: Packet250, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let (input, _) = Packet250::parse_id(input, trace)?;
        Self::parse(input, (), trace)
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, _: Packet250) -> Verdict {
        Packet250::ID.write(out, ())?;
        self.write(out, ())
    }
}
