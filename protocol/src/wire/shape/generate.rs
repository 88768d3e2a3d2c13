//! Well-formed bytes of any shape, for fuzzing.

use alloc::vec::Vec;

use arbitrary::{Error, Result, Unstructured};

use super::integer::Links;
use super::{Field, Range, Scope, Shape, Width};
use crate::Encode;
use crate::wire::nbt::Nbt;
use crate::wire::{Layout, ModifiedUtf8, Text, VarInt};

/// Shapes that hold themselves are cut short from here on.
const DEPTH: usize = 24;

impl<'s> Shape<'s> {
    /// The bytes of one value, made from `source`. Its lists and strings are short.
    pub fn generate(
        &self,
        scope: impl Scope<'s>,
        source: &mut Unstructured<'_>,
    ) -> Result<Vec<u8>> {
        let mut generator = Generator {
            scope,
            source,
            out: Vec::new(),
        };
        generator.value(self, 0).map(|()| generator.out)
    }
}

struct Generator<'g, 'u, S> {
    scope: S,
    source: &'g mut Unstructured<'u>,
    out: Vec<u8>,
}

impl<'s, S: Scope<'s>> Generator<'_, '_, S> {
    fn value(&mut self, shape: &Shape<'s>, depth: usize) -> Result<()> {
        let (version, depth) = (self.scope.version(), depth + 1);
        let most = |limit: usize| if depth < DEPTH { limit.min(3) } else { 0 };
        match *shape {
            Shape::Bool => self.choice(1).map(drop),
            Shape::I8(range) => {
                let number = self.number(range)?.clamp(-128, 127) as i8;
                self.put(number, ())
            }
            Shape::VarInt(range) => {
                let number = self.number(range)?;
                self.put(number, VarInt)
            }
            Shape::Integer(width, min, max) => {
                let number = self.source.int_in_range(min..=max.max(min))?;
                self.integer(width, number)
            }
            Shape::I32 | Shape::Float => self.bytes(4),
            Shape::I64 | Shape::Double => self.bytes(8),
            Shape::Bytes(size) => self.bytes(size),
            Shape::Units(width) => self.choice(3).and_then(|count| self.bytes(count * width)),
            Shape::Blob(width, limit) => self
                .count(width, limit.min(8))
                .and_then(|size| self.bytes(size)),
            Shape::Rest => self
                .source
                .int_in_range(0..=8)
                .and_then(|size| self.bytes(size)),
            Shape::Utf16(limit) => self
                .count(Width::I16, limit.min(4))
                .and_then(|units| self.bytes(2 * units)),
            Shape::ModifiedUtf8 => {
                let text = Text::new(self.source.choose(&["", "a", "é\0", "😀"])?);
                self.put(text, ModifiedUtf8)
            }
            Shape::String(_) => self.name(&["", "a", "é", "oak"]),
            Shape::Identifier => self.name(&["stone", "minecraft:oak", "a_mod:b/c"]),
            Shape::NbtOrEnd(_) if self.source.arbitrary()? => self.choice(0).map(drop),
            Shape::Nbt(root) | Shape::NbtOrEnd(root) => {
                let tag: Nbt<'_> = self.source.arbitrary()?;
                if tag.encode_with(&mut self.out, root).is_err() {
                    root.write_header(&mut self.out);
                    self.out.push(0);
                }
                Ok(())
            }
            Shape::Struct(fields) => (fields.iter())
                .filter(|field| field.is_in(version))
                .try_for_each(|field| self.value(&field.shape, depth)),
            Shape::Linked(links) => {
                let mut links = Links::new(links);
                while let Some((field, is_sent)) = links.next() {
                    if is_sent {
                        let start = self.out.len();
                        self.value(&field.shape, depth)?;
                        links.decide(&self.out[start..]);
                    }
                }
                Ok(())
            }
            Shape::Absent => Ok(()),
            Shape::Counted(width, limit, element) => {
                let count = self.count(width, most(limit))?;
                self.value(&Shape::Array(count, element), depth)
            }
            Shape::List(limit, element) => {
                let count = self.choice(most(limit))?;
                self.value(&Shape::Array(count, element), depth)
            }
            Shape::Array(count, element) => (0..count).try_for_each(|_| self.value(element, depth)),
            Shape::TwoLists([first, second]) => {
                let counts = [self.choice(most(3))?, self.choice(1)?];
                self.value(&Shape::Array(counts[0], &first.shape), depth)?;
                self.value(&Shape::Array(counts[1], &second.shape), depth)
            }
            Shape::Optional(inner) => {
                let count = self.choice(most(1))?;
                self.value(&Shape::Array(count, inner), depth)
            }
            Shape::IfPositive(inner) if self.source.ratio(7, 8)? => self.value(inner, depth),
            Shape::IfPositive(_) => self.choice(0).map(drop),
            Shape::Either(cases) => {
                let case = &cases[1 - self.choice(1)?];
                self.value(&case.shape, depth)
            }
            Shape::Switch(cases) | Shape::SwitchOrFirst(cases) => {
                let case = cases.get(self.choice(cases.len().saturating_sub(1))?);
                self.value(&case.ok_or(Error::EmptyChoose)?.shape, depth)
            }
            Shape::Tagged(width, cases) => {
                let (id, case) = self.source.choose(cases)?;
                self.integer(width, (*id).into())?;
                self.value(&case.shape, depth)
            }
            Shape::NamedSwitch(cases) => {
                let Field { name, shape, .. } = self.source.choose(cases)?;
                self.name(&[name])?;
                self.value(shape, depth)
            }
            Shape::Registered(catalog) => {
                let highest = self.source.int_in_range(0..=127)?;
                let known = |id| match self.scope.entry(catalog, id, &[]) {
                    Ok(super::Entry::Known(field)) => Some((id, field)),
                    _ => None,
                };
                let (id, field) =
                    ((0..=highest).rev().find_map(known)).ok_or(Error::EmptyChoose)?;
                self.put(id, VarInt)?;
                self.value(&field.shape, depth)
            }
            Shape::Holder(inline) => match self.choice(2)? {
                0 => self.value(inline, depth),
                _ => Ok(()),
            },
            Shape::HolderSet => match self.choice(3)? {
                0 => self.value(&Shape::Identifier, depth),
                count => self.value(&Shape::Array(count - 1, &Shape::REGISTRY_ID), depth),
            },
            Shape::Since(first, new, old) => {
                self.value(if version >= first { new } else { old }, depth)
            }
            Shape::Recursive(inner) => self.value(inner, depth),
        }
    }

    /// Writes a count, a boolean or a place, and gives it.
    fn choice(&mut self, most: usize) -> Result<usize> {
        self.count(Width::VarInt, most)
    }

    fn count(&mut self, width: Width, most: usize) -> Result<usize> {
        let count = self.source.int_in_range(0..=most)?;
        self.integer(width, count as i64).map(|()| count)
    }

    fn integer(&mut self, width: Width, number: i64) -> Result<()> {
        (width.write(number, &mut self.out)).map_err(|_| Error::IncorrectFormat)
    }

    /// Mostly small, as real ids and counts are.
    fn number(&mut self, range: Range) -> Result<i32> {
        let number = match self.source.ratio(7, 8)? {
            true => self.source.arbitrary::<u8>()?.into(),
            false => self.source.arbitrary::<i32>()?,
        };
        Ok(number.clamp(range.min, range.max))
    }

    fn bytes(&mut self, size: usize) -> Result<()> {
        let start = self.out.len();
        self.out.resize(start + size, 0);
        self.source.fill_buffer(&mut self.out[start..])
    }

    fn name(&mut self, names: &[&str]) -> Result<()> {
        let name = self.source.choose(names)?;
        self.put(crate::wire::Blob::from(*name), VarInt)
    }

    fn put<'a, F: Copy>(&mut self, value: impl Layout<'a, F>, form: F) -> Result<()> {
        (value.write(&mut self.out, form)).map_err(|_| Error::IncorrectFormat)
    }
}
