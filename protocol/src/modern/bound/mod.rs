//! Checked bytes that remember their protocol, since they would mean something else in another.

mod checked;
mod recorded;

use alloc::{borrow::ToOwned, vec, vec::Vec};
use core::fmt;

pub(super) use checked::Checked;

use super::sizing::SharedSizer;
use super::{Protocol, Sizer, Sizing};
use crate::ErrorKind;
use crate::wire::shape::{Data, Shape};
use crate::wire::{Blob, Parsed, Quiet, Sink, Trace, Verdict};

/// One value, in the bytes of one protocol or of several.
#[derive(Clone)]
pub(super) enum Bound<'a> {
    Borrowed(View<'a>),
    /// Never empty.
    Owned(Vec<Encoding>),
}

#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) sizer: Option<&'a Sizer<'a>>,
    /// `None` for bytes that nobody has checked, which every protocol then checks for itself.
    pub(super) protocol: Option<Protocol>,
    /// Whether an item stack has its item before its count, as inside another.
    pub(super) is_template: bool,
}

#[derive(Clone)]
pub(super) struct Encoding {
    bytes: Vec<u8>,
    /// What the caller's sizer said of the mods' data in it.
    sizer: Option<SharedSizer>,
    protocol: Option<Protocol>,
}

impl<'a> View<'a> {
    pub(super) fn sizing(self) -> Option<Sizing<'a>> {
        Some(Sizing {
            sizer: self.sizer,
            ..Sizing::new(self.protocol?)
        })
    }

    pub(super) fn data(self, shape: &Shape<'a>) -> Option<Data<'a, Sizing<'a>>> {
        Some(Data::from_checked(*shape, self.bytes, self.sizing()?))
    }
}

impl Encoding {
    fn view(&self) -> View<'_> {
        View {
            bytes: &self.bytes,
            sizer: self.sizer.as_ref().map(SharedSizer::get),
            protocol: self.protocol,
            is_template: false,
        }
    }
}

impl<'a> Bound<'a> {
    /// The lone zero byte that stands for nothing in every protocol.
    pub(super) const ZERO: Self = Self::Borrowed(View {
        bytes: &[0],
        sizer: None,
        protocol: None,
        is_template: false,
    });

    pub(super) fn unchecked(bytes: Vec<u8>) -> Self {
        Self::Owned(vec![Encoding {
            bytes,
            sizer: None,
            protocol: None,
        }])
    }

    #[inline]
    pub(super) fn parse(
        input: &'a [u8],
        shape: &Shape<'a>,
        sizing: Sizing<'a>,
        trace: &mut impl Trace,
    ) -> Parsed<'a, View<'a>> {
        let rest = match sizing.checked.after(input) {
            Some(rest) => rest,
            None => shape.parse(input, sizing, trace)?.0,
        };
        let view = View {
            bytes: &input[..input.len() - rest.len()],
            sizer: sizing.sizer,
            protocol: Some(sizing.protocol),
            is_template: false,
        };
        Ok((rest, view))
    }

    /// The bytes for that protocol.
    pub(super) fn sendable<'v>(
        &'v self,
        shape: &Shape<'v>,
        sizing: Sizing<'v>,
    ) -> Result<View<'v>, ErrorKind> {
        let made_for = |protocol| self.views().find(|view| view.protocol == protocol);
        let view = made_for(Some(sizing.protocol)).or_else(|| made_for(None));
        let view = view.unwrap_or(self.first());
        match view.protocol {
            Some(protocol) => protocol.ensure_same(sizing.protocol)?,
            None => ensure_whole(view.bytes, shape, sizing)?,
        }
        Ok(view)
    }

    #[inline]
    pub(super) fn first(&self) -> View<'_> {
        match self {
            Self::Borrowed(view) => *view,
            Self::Owned(encodings) => encodings[0].view(),
        }
    }

    pub(super) fn reborrow(&self) -> Bound<'_> {
        match self {
            Self::Owned(encodings) if encodings.len() > 1 => self.clone(),
            _ => Bound::Borrowed(self.first()),
        }
    }

    fn views(&self) -> impl Iterator<Item = View<'_>> {
        let (borrowed, owned) = match self {
            Self::Borrowed(view) => (Some(*view), &[][..]),
            Self::Owned(encodings) => (None, &encodings[..]),
        };
        borrowed.into_iter().chain(owned.iter().map(Encoding::view))
    }

    pub(super) fn into_owned(self, shape: &'static Shape<'static>) -> Bound<'static> {
        match self == Self::ZERO {
            true => Bound::ZERO,
            false => Bound::Owned(self.into_encodings(shape)),
        }
    }

    fn into_encodings(self, shape: &'static Shape<'static>) -> Vec<Encoding> {
        match self {
            Self::Borrowed(view) => vec![Encoding {
                bytes: view.bytes.into(),
                sizer: recorded::sizer(view, shape),
                protocol: view.protocol,
            }],
            Self::Owned(encodings) => encodings,
        }
    }

    pub(super) fn or(self, other: Bound<'_>, shape: &'static Shape<'static>) -> Bound<'static> {
        let mut encodings = self.into_encodings(shape);
        for encoding in other.into_encodings(shape) {
            if encodings
                .iter()
                .all(|own| own.protocol != encoding.protocol)
            {
                encodings.push(encoding);
            }
        }
        Bound::Owned(encodings)
    }

    /// Becomes a copy of `other`, in the allocations that it already has.
    pub(super) fn assign(&mut self, other: &Bound<'_>, shape: &'static Shape<'static>) {
        let Self::Owned(encodings) = self else {
            *self = other.clone().into_owned(shape);
            return;
        };
        encodings.resize_with(other.views().count(), || Encoding {
            bytes: Vec::new(),
            sizer: None,
            protocol: None,
        });
        for (own, view) in encodings.iter_mut().zip(other.views()) {
            if (own.protocol, &own.bytes[..]) != (view.protocol, view.bytes) {
                view.bytes.clone_into(&mut own.bytes);
                (own.protocol, own.sizer) = (view.protocol, recorded::sizer(view, shape));
            }
        }
    }
}

impl PartialEq for Bound<'_> {
    fn eq(&self, other: &Self) -> bool {
        let parts = |view: View<'_>| (view.protocol, view.is_template);
        self.views().map(parts).eq(other.views().map(parts))
            && (self.views().zip(other.views())).all(|(one, other)| one.bytes == other.bytes)
    }
}

impl Eq for Bound<'_> {}

impl fmt::Debug for Bound<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self
            .views()
            .map(|view| (view.protocol, Blob::new(view.bytes)));
        f.debug_map().entries(entries).finish()
    }
}

/// Passes if `bytes` are exactly one value.
pub(super) fn ensure_whole<'a>(bytes: &'a [u8], shape: &Shape<'a>, sizing: Sizing<'a>) -> Verdict {
    match shape.parse(bytes, sizing, &mut Quiet)?.0.len() {
        0 => Ok(()),
        count => Err(ErrorKind::TrailingBytes { count }),
    }
}

/// The form of a [`Blob`] that holds exactly one value of a shape.
#[derive(Clone, Copy)]
pub(super) struct Span(pub(super) &'static Shape<'static>, pub(super) Protocol);

impl<'a> crate::Layout<'a, Span> for Blob<'a> {
    fn parse(input: &'a [u8], span: Span, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let (rest, view) = Bound::parse(input, span.0, span.1.into(), trace)?;
        Ok((rest, Self::new(view.bytes)))
    }

    fn write(&self, out: &mut impl Sink, span: Span) -> Verdict {
        ensure_whole(self, span.0, span.1.into())?;
        out.put(self);
        Ok(())
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Bound<'_> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Blob::deserialize(deserializer).map(|bytes| Self::unchecked(bytes.to_vec()))
    }
}

#[cfg(feature = "arbitrary")]
impl Bound<'_> {
    /// Well-formed in some protocol, but not bound to it, so that it can be tried on any.
    pub(super) fn generate(
        shape: &'static Shape<'static>,
        source: &mut arbitrary::Unstructured<'_>,
    ) -> arbitrary::Result<Self> {
        let sizing = Sizing::new(source.arbitrary()?);
        shape.generate(sizing, source).map(Self::unchecked)
    }
}
