//! Variable-length integers.

use super::{ErrorKind, Layout, Parsed, Quiet, Sink, Trace, Verdict};

/// Seven bits a byte, low group first, two's complement: at most 5 bytes for an `i32` and 10 for an
/// `i64`.
///
/// Padding is read and never written. Bits past the type's width, which Java drops, are refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VarInt;

const MORE: u8 = 0x80;

#[inline(always)]
fn parse<const BITS: u32>(input: &[u8]) -> Parsed<'_, u64> {
    let last = BITS as usize / 7;
    let (mut value, mut rest) = (0, input);
    for index in 0..last {
        let byte;
        (rest, byte) = u8::parse(rest, (), &mut Quiet)?;
        value |= u64::from(byte & !MORE) << (7 * index);
        if byte & MORE == 0 {
            return Ok((rest, value));
        }
    }
    let (rest, byte) = u8::parse(rest, (), &mut Quiet)?;
    if byte & MORE != 0 {
        ErrorKind::ensure_at_most(last + 2, last + 1, "VarInt bytes or more")?;
    }
    if byte >> (BITS % 7) != 0 {
        let reason = "a VarInt has bits past its width";
        return Err(ErrorKind::Lossy { reason }.into());
    }
    Ok((rest, value | u64::from(byte) << (7 * last)))
}

#[inline(always)]
fn write(mut value: u64, out: &mut impl Sink) -> Verdict {
    while value >= u64::from(MORE) {
        out.put(&[value as u8 | MORE]);
        value >>= 7;
    }
    out.put(&[value as u8]);
    Ok(())
}

macro_rules! varints {
    ($($int:ty as $unsigned:ty),*) => {$(
        impl<'a> Layout<'a, VarInt> for $int {
            #[inline(always)]
            fn parse(input: &'a [u8], _: VarInt, _: &mut impl Trace) -> Parsed<'a, Self> {
                let (rest, value) = parse::<{ <$int>::BITS }>(input)?;
                Ok((rest, value as $int))
            }

            #[inline(always)]
            fn write(&self, out: &mut impl Sink, _: VarInt) -> Verdict {
                write((*self as $unsigned).into(), out)
            }
        }
    )*};
}

varints!(i32 as u32, u32 as u32, i64 as u64, u64 as u64);
