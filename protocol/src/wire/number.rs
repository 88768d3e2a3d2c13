//! Big-endian numbers and booleans.

use core::fmt;

use super::{Layout, Parsed, Sink, Trace, Verdict, layout::incomplete};

/// `nom::number` takes twice the time of `split_first_chunk` without link-time optimisation.
macro_rules! fixed_width {
    ($($ty:ty, $size:literal, $from_bytes:expr, $to_bytes:expr;)*) => {$(
        impl<'a> Layout<'a> for $ty {
            #[inline]
            fn parse(input: &'a [u8], (): (), _: &mut impl Trace) -> Parsed<'a, Self> {
                match input.split_first_chunk::<$size>() {
                    Some((bytes, rest)) => Ok((rest, $from_bytes(*bytes))),
                    None => Err(incomplete($size - input.len())),
                }
            }

            #[inline]
            fn write(&self, out: &mut impl Sink, (): ()) -> Verdict {
                out.put(&$to_bytes(*self));
                Ok(())
            }

            #[inline]
            fn fixed_size((): ()) -> Option<usize> {
                Some($size)
            }
        }
    )*};
}

fixed_width! {
    u8, 1, u8::from_be_bytes, u8::to_be_bytes;
    i8, 1, i8::from_be_bytes, i8::to_be_bytes;
    u16, 2, u16::from_be_bytes, u16::to_be_bytes;
    i16, 2, i16::from_be_bytes, i16::to_be_bytes;
    u32, 4, u32::from_be_bytes, u32::to_be_bytes;
    i32, 4, i32::from_be_bytes, i32::to_be_bytes;
    u64, 8, u64::from_be_bytes, u64::to_be_bytes;
    i64, 8, i64::from_be_bytes, i64::to_be_bytes;
    u128, 16, u128::from_be_bytes, u128::to_be_bytes;
    bool, 1, |[byte]: [u8; 1]| byte != 0, |value| [u8::from(value)];
    f32, 4, f32::from_be_bytes, f32::to_be_bytes;
    f64, 8, f64::from_be_bytes, f64::to_be_bytes;
}

macro_rules! floats {
    ($($name:ident($float:ident);)*) => {$(
        #[doc = concat!("An `", stringify!($float), "` that is its bits: a NaN equals itself and keeps")]
        /// its payload, through JSON too, and -0 differs from 0.
        #[derive(Clone, Copy, Default, crate::IntoOwned, crate::Layout)]
        #[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
        pub struct $name(pub $float);

        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.0.to_bits() == other.0.to_bits()
            }
        }

        impl Eq for $name {}

        impl From<$float> for $name {
            #[inline]
            fn from(value: $float) -> Self {
                Self(value)
            }
        }

        impl From<$name> for $float {
            #[inline]
            fn from(value: $name) -> Self {
                value.0
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(&self.0, f)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)
            }
        }
    )*};
}

floats! {
    Float(f32);
    Double(f64);
}
