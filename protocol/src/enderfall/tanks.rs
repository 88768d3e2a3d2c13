//! The array of shown tanks.

use alloc::borrow::Cow;

use super::envelope::{Header, Magic, Version};
use super::spec::{MAX_NAME, Spec};
use crate::wire::{
    AtMost, Blob, Identifier, IdentifierRules, Length, List, Parsed, Sink, Trace, U8, U16, Verdict,
};
use crate::{ErrorKind, IntoOwned, Layout};

/// Amounts count this many to the bucket on every loader.
pub const UNITS_PER_BUCKET: i64 = 81_000;

const MAX_FLUID_ID: usize = 1024;

/// Every declared tank, in byte order of name.
///
/// The SDK also caps the array at 18,000 bytes. Sixteen of the largest tanks take 17,702.
#[derive(Clone, Debug, PartialEq, Eq, Default, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tanks<'a>(pub List<'a, Tank<'a>>);

/// One tank of [`Tanks`].
#[derive(Clone, Debug, PartialEq, Eq, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Tank<'a> {
    /// As the spec declares it.
    pub name: Cow<'a, str>,
    /// `None` if it is empty.
    pub contents: Option<Contents<'a>>,
}

/// What a [`Tank`] holds.
#[derive(Clone, Debug, PartialEq, Eq, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Contents<'a> {
    /// Up to 1,024 bytes, under [`IdentifierRules::Strict`]. It is not looked up.
    pub fluid: Identifier<'a>,
    /// From 1 to the tank's capacity, in [`UNITS_PER_BUCKET`].
    #[cfg_attr(feature = "serde", serde(with = "crate::wire::json::long"))]
    pub amount: i64,
}

/// What the spec declares for the tank at hand. A list that has been checked needs no spec.
#[derive(Clone, Copy)]
struct Declared<'s>(Option<(&'s str, i64)>);

/// A tank as it lies on the wire. Its text stays bytes, so that a check converts nothing.
#[derive(Layout)]
#[wire(form(declared: Declared<'_>))]
struct WireTank<'a> {
    #[wire(form = AtMost(MAX_NAME, U8), check = check_name(name, declared))]
    name: Blob<'a>,
    #[wire(form = (U16, declared))]
    contents: Record<'a>,
}

#[derive(Layout)]
#[wire(form(declared: Declared<'_>))]
struct Record<'a> {
    #[wire(form = Magic::TANK_RECORD)]
    magic: (),
    version: Version,
    #[wire(check = ErrorKind::ensure_within(*amount, 0, declared.0.map_or(i64::MAX, |tank| tank.1)))]
    amount: i64,
    #[wire(form = AtMost(MAX_FLUID_ID, U16), check = check_fluid(fluid, *amount))]
    fluid: Blob<'a>,
}

impl<'a> Layout<'a, (U16, Declared<'_>)> for Record<'a> {
    #[inline]
    fn parse(
        input: &'a [u8],
        (size, declared): (U16, Declared<'_>),
        trace: &mut impl Trace,
    ) -> Parsed<'a, Self> {
        size.parse_within(input, declared, trace)
    }

    fn write(&self, out: &mut impl Sink, (size, declared): (U16, Declared<'_>)) -> Verdict {
        size.write_within(self, out, declared)
    }
}

#[inline]
fn check_name(name: &[u8], Declared(declared): Declared<'_>) -> Verdict {
    let is_next = declared.is_none_or(|(expected, _)| name == expected.as_bytes());
    ErrorKind::ensure(
        is_next,
        "not the next tank that the spec declares, in byte order of name",
    )
}

#[inline]
fn check_fluid(fluid: &[u8], amount: i64) -> Verdict {
    if amount == 0 {
        return ErrorKind::ensure(fluid.is_empty(), "an amount of zero comes with a fluid");
    }
    IdentifierRules::Strict.check(fluid)
}

/// The text of a field that has just been parsed.
#[inline]
pub(super) fn text<'a>(field: &Blob<'a>) -> Result<&'a str, ErrorKind> {
    let text = field
        .as_borrowed()
        .and_then(|bytes| str::from_utf8(bytes).ok());
    text.ok_or(ErrorKind::Invalid {
        reason: "a name is not ASCII",
    })
}

impl<'a> WireTank<'a> {
    #[inline]
    fn to_tank(&self) -> Result<Tank<'a>, ErrorKind> {
        let (fluid, amount) = (text(&self.contents.fluid)?.into(), self.contents.amount);
        Ok(Tank {
            name: text(&self.name)?.into(),
            contents: (amount != 0).then_some(Contents { fluid, amount }),
        })
    }
}

impl Tank<'_> {
    fn write_as(&self, out: &mut impl Sink, declared: Declared<'_>) -> Verdict {
        let (fluid, amount) = match &self.contents {
            Some(Contents { fluid, amount }) => {
                ErrorKind::ensure(*amount != 0, "contents with an amount of zero")?;
                (fluid.as_str(), *amount)
            }
            None => ("", 0),
        };
        let contents = Record {
            magic: (),
            version: Version::CURRENT,
            amount,
            fluid: fluid.into(),
        };
        WireTank {
            name: (&*self.name).into(),
            contents,
        }
        .write(out, declared)
    }
}

impl<'a> Layout<'a> for Tank<'a> {
    const NAME: &'static str = "tank";

    #[inline]
    fn parse(input: &'a [u8], (): (), trace: &mut impl Trace) -> Parsed<'a, Self> {
        let (rest, tank) = WireTank::parse(input, Declared(None), trace)?;
        Ok((rest, tank.to_tank()?))
    }

    fn write(&self, out: &mut impl Sink, (): ()) -> Verdict {
        self.write_as(out, Declared(None))
    }
}

impl<'a> Layout<'a, &Spec> for Tanks<'a> {
    const NAME: &'static str = "tanks";

    #[inline]
    fn parse(input: &'a [u8], spec: &Spec, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let count = spec.tanks().len();
        let (body, _) = Header::parse(input, (Magic::TANKS, count), trace)?;
        let mut rest = body;
        for (index, declared) in spec.tanks().enumerate() {
            (rest, _) = trace.element(index, rest, |trace| {
                WireTank::parse(rest, Declared(Some(declared)), trace)
            })?;
        }
        let checked = &body[..body.len() - rest.len()];
        Ok((rest, Self(List::from_checked(checked, count, ())?)))
    }

    fn write(&self, out: &mut impl Sink, spec: &Spec) -> Verdict {
        let mut declared = spec.tanks();
        Header::write_for(self.0.len(), out, (Magic::TANKS, declared.len()))?;
        self.0.try_each(|index, tank| {
            out.element(index, |out| tank.write_as(out, Declared(declared.next())))
        })
    }
}
