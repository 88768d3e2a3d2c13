//! The values of entity data whose bytes differ between protocols.

use crate::modern::bound::Bound;
use crate::modern::layouts::packets;
use crate::modern::{Protocol, Sizing};
use crate::wire::nbt::{self, Compound, Nbt, Root, TagError, ToTag};
use crate::wire::shape::Data;
use crate::wire::{Parsed, Sink, Trace, Verdict};
use crate::{Decode, Layout};

macro_rules! encoded {
    ($($(#[$doc:meta])* $name:ident $label:literal = $shape:expr, zero_is_shared: $shared:literal;)*) => {$(
        $(#[$doc])*
        ///
        /// Its form is a [`Protocol`] or a [`Sizing`]. Once decoded it remembers that
        /// protocol, and is refused by any other. In JSON it is hex, which whoever encodes it checks.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct $name<'a>(Bound<'a>);

        impl $name<'_> {
            /// The protocol that it was decoded in.
            pub fn protocol(&self) -> Option<Protocol> {
                self.0.first().protocol
            }

            /// Its fields, if it has a [`protocol`](Self::protocol).
            pub fn data(&self) -> Option<Data<'_, Sizing<'_>>> {
                self.0.first().data(&$shape)
            }

            /// One that can also be sent on the protocols of `other`.
            pub fn or(self, other: $name<'_>) -> $name<'static> {
                $name(self.0.or(other.0, &$shape))
            }

            /// Copies the bytes if they are borrowed.
            pub fn into_owned(self) -> $name<'static> {
                $name(self.0.into_owned(&$shape))
            }

            /// Becomes a copy of `other`, in the allocation that it already has.
            pub fn assign(&mut self, other: &$name<'_>) {
                self.0.assign(&other.0, &$shape);
            }

            /// The same value, borrowed from this one if it is for one protocol.
            pub fn reborrow(&self) -> $name<'_> {
                $name(self.0.reborrow())
            }
        }

        impl crate::IntoOwned for $name<'_> {
            type Owned = $name<'static>;

            fn into_owned(self) -> Self::Owned {
                self.into_owned()
            }
        }

        impl core::ops::Deref for $name<'_> {
            type Target = [u8];

            fn deref(&self) -> &[u8] {
                self.0.first().bytes
            }
        }

        #[diagnostic::do_not_recommend]
        impl<'a, F: Into<Sizing<'a>> + Copy> Layout<'a, F> for $name<'a> {
            const NAME: &'static str = $label;

            fn parse(input: &'a [u8], form: F, trace: &mut impl Trace) -> Parsed<'a, Self> {
                let (rest, view) = Bound::parse(input, &$shape, form.into(), trace)?;
                let is_shared = $shared && view.bytes == [0];
                Ok((rest, Self(if is_shared { Bound::ZERO } else { Bound::Borrowed(view) })))
            }

            fn write(&self, out: &mut impl Sink, form: F) -> Verdict {
                out.put(self.0.sendable(&$shape, form.into())?.bytes);
                Ok(())
            }
        }

        #[cfg(feature = "serde")]
        impl serde::Serialize for $name<'_> {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                crate::wire::Blob::new(self).serialize(serializer)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for $name<'_> {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Bound::deserialize(deserializer).map(Self)
            }
        }

        #[cfg(feature = "arbitrary")]
        impl<'u> arbitrary::Arbitrary<'u> for $name<'_> {
            fn arbitrary(source: &mut arbitrary::Unstructured<'u>) -> arbitrary::Result<Self> {
                Bound::generate(&$shape, source).map(Self)
            }
        }
    )*};
}

encoded! {
    /// A particle's type and its data.
    Particle "particle" = packets::PARTICLE, zero_is_shared: false;
    /// A count of particles and them, from protocol 766.
    ParticleList "particle_list" = packets::PARTICLE_LIST, zero_is_shared: true;
    /// A compound, up to protocol 772. Up to 765 a lone zero byte may stand for none.
    CompoundTag "compound_tag" = packets::COMPOUND_TAG, zero_is_shared: false;
    /// A wolf's variant: a registry id or, from protocol 767 to 769, a holder.
    WolfVariant "wolf_variant" = packets::WOLF_VARIANT, zero_is_shared: false;
    /// A painting: a registry id or, from protocol 767, a holder.
    PaintingVariant "painting_variant" = packets::PAINTING_VARIANT, zero_is_shared: false;
}

/// No particles, on any protocol.
impl Default for ParticleList<'_> {
    fn default() -> Self {
        Self(Bound::ZERO)
    }
}

impl CompoundTag<'_> {
    /// A compound for every protocol that has the type. It must fit the game's
    /// [memory budget](nbt::MEMORY_BUDGET).
    pub fn build(compound: impl ToTag) -> Result<CompoundTag<'static>, TagError> {
        let named = Nbt::build(compound, Protocol::V763.into())?;
        // Later protocols leave out the root's empty name, which follows its type.
        let nameless = CompoundTag(Bound::unchecked([&named[..1], &named[3..]].concat()));
        let named = CompoundTag::decode_with(&named, Protocol::V763);
        Ok(nameless.or(named.map_err(|error| error.kind())?))
    }

    /// Its entries, unless a lone zero byte stands for them.
    pub fn read(&self) -> Option<Compound<'_>> {
        let root = self.protocol().map_or(Root::NAMELESS, Root::from);
        nbt::read(self, root).ok()?.into_compound()
    }
}

/// No entries, on any protocol that has the type.
impl Default for CompoundTag<'_> {
    fn default() -> Self {
        CompoundTag::build(nbt::compound(|_| {})).expect("it is within every limit")
    }
}
