//! Layouts held as data, for values that are checked and then carried as their bytes.

use super::units::{CompoundTag, STRING};
use super::{Component, Opaque, Sizing};
use crate::wire::nbt::{Nbt, OrEnd, Root};
use crate::wire::{
    Blob, Identifier, IdentifierRules, Length, Parsed, Quiet, Sink, Trace, VarInt, Verdict, take,
};
use crate::{ErrorKind, Layout};

/// Parts in a row.
pub(super) type Shape = &'static [Part];

#[derive(Clone, Copy)]
pub(super) enum Part {
    Bytes(usize),
    VarInt,
    String,
    Identifier,
    Text,
    Nbt(Root),
    NbtOrEnd(Root),
    CompoundTag,
    /// A VarInt count of elements of this many bytes.
    Array(usize),
    /// A VarInt count of the shape, which takes a byte at least.
    List(Shape),
    /// A boolean, and the shape if it is true.
    Optional(Shape),
    /// A VarInt, and the shape if it is above zero.
    IfPositive(Shape),
    /// A registry id plus one, or zero and the shape.
    Holder(Shape),
    /// A count plus one and that many registry ids, or zero and the name of a tag.
    HolderSet,
    /// A VarInt that picks a shape.
    Choice(&'static [Shape]),
    /// An identifier that picks a shape.
    NamedChoice(&'static [(&'static str, Shape)]),
    /// The counts of an item's added and removed components, and then both.
    Components,
    ItemStack,
    Particle,
}

/// The form of a [`Blob`] that holds exactly one value of this shape.
#[derive(Clone, Copy)]
pub(super) struct Span<'s>(pub(super) Shape, pub(super) Sizing<'s>);

impl<'a> Layout<'a, Span<'_>> for Blob<'a> {
    fn parse(
        input: &'a [u8],
        Span(shape, sizing): Span<'_>,
        trace: &mut impl Trace,
    ) -> Parsed<'a, Self> {
        let mut cursor = Cursor {
            rest: input,
            sizing,
        };
        if let Err(error) = cursor.skip(shape) {
            trace.seek(cursor.rest);
            return Err(error);
        }
        let rest = cursor.rest;
        Ok((rest, Self::new(&input[..input.len() - rest.len()])))
    }

    fn write(&self, out: &mut impl Sink, span: Span<'_>) -> Verdict {
        Quiet.whole::<Blob<'_>, _>(self, span)?;
        out.put(self);
        Ok(())
    }
}

type Step<T = ()> = Result<T, nom::Err<ErrorKind>>;

/// After an error, `rest` starts at the part that was refused.
struct Cursor<'a, 's> {
    rest: &'a [u8],
    sizing: Sizing<'s>,
}

impl<'a> Cursor<'a, '_> {
    /// It recurses only as deep as the tables nest, whatever the input.
    fn skip(&mut self, shape: Shape) -> Step {
        shape.iter().try_for_each(|&part| self.skip_part(part))
    }

    fn skip_part(&mut self, part: Part) -> Step {
        let protocol = self.sizing.protocol;
        match part {
            Part::Bytes(size) => self.advance(take(self.rest, size)).map(drop),
            Part::VarInt => self.int().map(drop),
            Part::String => self.advance(STRING.parse_str(self.rest)).map(drop),
            Part::Identifier => self.identifier().map(drop),
            Part::Text => self.read::<Component<'_>, _>(protocol).map(drop),
            Part::Nbt(root) => self.read::<Nbt<'_>, _>(root).map(drop),
            Part::NbtOrEnd(root) => self.read::<Option<Nbt<'_>>, _>(OrEnd(root)).map(drop),
            Part::CompoundTag => self
                .read::<Option<Nbt<'_>>, _>(CompoundTag(protocol))
                .map(drop),
            Part::Array(width) => {
                let count = self.count()?;
                self.skip_part(Part::Bytes(count.saturating_mul(width)))
            }
            Part::List(shape) => {
                let count = self.count()?;
                self.repeat(count, shape)
            }
            Part::Optional(shape) => {
                let is_present: bool = self.read(())?;
                self.repeat(is_present.into(), shape)
            }
            Part::IfPositive(shape) => {
                let is_positive = self.int()? > 0;
                self.repeat(is_positive.into(), shape)
            }
            Part::Holder(shape) => {
                let is_inline = self.int()? == 0;
                self.repeat(is_inline.into(), shape)
            }
            Part::HolderSet => match self.count()?.checked_sub(1) {
                Some(count) => self.repeat(count, &[Part::VarInt]),
                None => self.skip_part(Part::Identifier),
            },
            Part::Choice(shapes) => {
                let choice = self.int()?;
                ErrorKind::ensure_within(choice, 0, shapes.len() as i32 - 1)?;
                self.skip(shapes[choice as usize])
            }
            Part::NamedChoice(shapes) => {
                let name = self.identifier()?;
                let reason = "the identifier names no known layout";
                let found = shapes.iter().find(|(known, _)| name == *known);
                self.skip(found.ok_or(ErrorKind::Invalid { reason })?.1)
            }
            Part::Components => {
                let (added, removed) = (self.count()?, self.count()?);
                for _ in 0..added {
                    let component = self.int()?;
                    self.opaque(Opaque::Component(component))?;
                }
                self.repeat(removed, &[Part::VarInt])
            }
            Part::ItemStack => self.skip(protocol.0.item_stack),
            Part::Particle => {
                let id = self.int()?;
                if !(0..protocol.0.particle_types).contains(&id) {
                    return self.opaque(Opaque::Particle(id));
                }
                let mut rows = protocol.0.particle_data.iter();
                let row = rows.find(|(ids, _)| ids.contains(&id));
                row.map_or(Ok(()), |(_, shape)| self.skip(shape))
            }
        }
    }

    fn repeat(&mut self, count: usize, shape: Shape) -> Step {
        (0..count).try_for_each(|_| self.skip(shape))
    }

    fn opaque(&mut self, opaque: Opaque) -> Step {
        self.advance(self.sizing.take(opaque, self.rest)).map(drop)
    }

    fn int(&mut self) -> Step<i32> {
        self.read(VarInt)
    }

    fn count(&mut self) -> Step<usize> {
        self.advance(VarInt.parse_length(self.rest, "elements"))
    }

    fn identifier(&mut self) -> Step<Identifier<'a>> {
        self.read(IdentifierRules::Game)
    }

    fn read<T: Layout<'a, F>, F: Copy>(&mut self, form: F) -> Step<T> {
        self.advance(T::parse(self.rest, form, &mut Quiet))
    }

    fn advance<T>(&mut self, parsed: Parsed<'a, T>) -> Step<T> {
        let value;
        (self.rest, value) = parsed?;
        Ok(value)
    }
}
