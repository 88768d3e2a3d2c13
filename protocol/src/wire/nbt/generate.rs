//! Well-formed NBT from a fuzzer's bytes, which would almost never make any by chance.

use alloc::vec::Vec;

use arbitrary::{Arbitrary, Result, Unstructured};

use super::{Nbt, Root, kind};
use crate::wire::{Encode, ModifiedUtf8, Text};

const DEPTH: u8 = 6;

impl Nbt<'static> {
    /// A generated compound that is well formed under `root`.
    pub fn arbitrary_with(source: &mut Unstructured<'_>, root: Root) -> Result<Self> {
        let last_kind = if root == Root::BETA {
            kind::COMPOUND
        } else {
            kind::LONG_ARRAY
        };
        let mut generator = Generator {
            source,
            last_kind,
            out: Vec::new(),
        };
        root.write_header(&mut generator.out);
        generator.payload(kind::COMPOUND, 0)?;
        Ok(Self(generator.out.into()))
    }
}

/// A compound under any one of the roots, so it does not suit every field.
impl<'u> Arbitrary<'u> for Nbt<'_> {
    fn arbitrary(source: &mut Unstructured<'u>) -> Result<Self> {
        let root = *source.choose(&[Root::BETA, Root::NAMELESS, Root::NAMED])?;
        Nbt::arbitrary_with(source, root)
    }
}

struct Generator<'s, 'u> {
    source: &'s mut Unstructured<'u>,
    last_kind: u8,
    out: Vec<u8>,
}

impl Generator<'_, '_> {
    fn payload(&mut self, kind: u8, depth: u8) -> Result<()> {
        match kind {
            kind::BYTE => self.fill(1),
            kind::SHORT => self.fill(2),
            kind::INT | kind::FLOAT => self.fill(4),
            kind::LONG | kind::DOUBLE => self.fill(8),
            kind::BYTE_ARRAY => self.array(1),
            kind::INT_ARRAY => self.array(4),
            kind::LONG_ARRAY => self.array(8),
            kind::STRING => self.text(),
            kind::LIST => {
                let element = self.kind(depth)?;
                (0..self.count()?).try_for_each(|_| self.payload(element, depth + 1))
            }
            _ => {
                for _ in 0..self.source.int_in_range(0..=4)? {
                    let entry = self.kind(depth)?;
                    self.text()?;
                    self.payload(entry, depth + 1)?;
                }
                self.out.push(kind::END);
                Ok(())
            }
        }
    }

    fn kind(&mut self, depth: u8) -> Result<u8> {
        let last = if depth < DEPTH {
            self.last_kind
        } else {
            kind::STRING
        };
        let kind = self.source.int_in_range(kind::BYTE..=last)?;
        self.out.push(kind);
        Ok(kind)
    }

    fn count(&mut self) -> Result<usize> {
        let count: u8 = self.source.int_in_range(0..=3)?;
        self.out.extend([0, 0, 0, count]);
        Ok(count.into())
    }

    fn array(&mut self, width: usize) -> Result<()> {
        let count = self.count()?;
        self.fill(count * width)
    }

    fn fill(&mut self, size: usize) -> Result<()> {
        let start = self.out.len();
        self.out.resize(start + size, 0);
        self.source.fill_buffer(&mut self.out[start..])
    }

    fn text(&mut self) -> Result<()> {
        let text = Text::arbitrary(self.source)?;
        text.encode_with(&mut self.out, ModifiedUtf8)
            .map_err(|_| arbitrary::Error::IncorrectFormat)
    }
}
