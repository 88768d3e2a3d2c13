//! Raw bytes.

use alloc::{
    borrow::{Cow, ToOwned},
    vec::Vec,
};
use core::{fmt, ops::Deref};

use super::{Layout, Length, Parsed, Sink, Trace, VarInt, Verdict};
use crate::IntoOwned;

/// Bytes that are borrowed when decoded and may be owned when built. In JSON they are hex.
#[derive(Clone, Default, PartialEq, Eq, Hash, IntoOwned)]
pub struct Blob<'a>(Cow<'a, [u8]>);

impl<'a> Blob<'a> {
    /// Borrows `bytes`.
    #[inline]
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self(Cow::Borrowed(bytes))
    }

    /// The bytes with the input's lifetime, if they are borrowed, as they are after decoding.
    #[inline]
    pub fn as_borrowed(&self) -> Option<&'a [u8]> {
        match self.0 {
            Cow::Borrowed(bytes) => Some(bytes),
            Cow::Owned(_) => None,
        }
    }

    /// A copy of the bytes, as a slice gives it. [`Encode::to_vec`](super::Encode::to_vec) would put
    /// their length first.
    pub fn to_vec(&self) -> Vec<u8> {
        self.0[..].into()
    }

    /// Becomes a copy of `bytes`, in the allocation that it already has.
    #[inline]
    pub fn assign(&mut self, bytes: &[u8]) {
        match &mut self.0 {
            Cow::Owned(owned) => bytes.clone_into(owned),
            borrowed => *borrowed = Cow::Owned(bytes.into()),
        }
    }
}

impl Deref for Blob<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for Blob<'_> {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl<'a, T: AsRef<[u8]> + ?Sized> From<&'a T> for Blob<'a> {
    #[inline]
    fn from(bytes: &'a T) -> Self {
        Self::new(bytes.as_ref())
    }
}

impl From<Vec<u8>> for Blob<'_> {
    #[inline]
    fn from(bytes: Vec<u8>) -> Self {
        Self(Cow::Owned(bytes))
    }
}

impl fmt::Debug for Blob<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self:x}\"")
    }
}

impl fmt::LowerHex for Blob<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

macro_rules! bytes {
    ($($ty:ty),*) => {$(
        impl<'a, L: Length> Layout<'a, L> for $ty {
            #[inline]
            fn parse(input: &'a [u8], length: L, _: &mut impl Trace) -> Parsed<'a, Self> {
                let (rest, bytes) = length.parse_bytes(input)?;
                Ok((rest, bytes.into()))
            }

            #[inline]
            fn write(&self, out: &mut impl Sink, length: L) -> Verdict {
                length.write_bytes(self, out)
            }
        }

        forms!([] $ty, |_: ()| VarInt;);
    )*};
}

bytes!(Blob<'a>, &'a [u8]);

#[cfg(feature = "arbitrary")]
impl<'u> arbitrary::Arbitrary<'u> for Blob<'_> {
    fn arbitrary(source: &mut arbitrary::Unstructured<'u>) -> arbitrary::Result<Self> {
        source.arbitrary::<Vec<u8>>().map(Self::from)
    }
}
