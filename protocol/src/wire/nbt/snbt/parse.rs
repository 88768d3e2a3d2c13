//! SNBT into a tag's bytes, with no tree in between.

use alloc::vec::Vec;

use nom::Parser;
use nom::bytes::complete::take_while1;
use nom::character::complete::{char, multispace0, one_of};
use nom::sequence::terminated;

use super::{Fault, is_bare, number, quoted};
use crate::wire::nbt::writer::Writer;
use crate::wire::nbt::{IntArray, Root, Tag, TagError, ToTag, kind, walk};
use crate::wire::{ErrorKind, Quiet, Text};

type Result<T> = core::result::Result<T, Fault>;

pub(super) fn whole(text: &str, root: Root) -> Result<Vec<u8>> {
    let mut source = Source(text.trim_start_matches('\u{feff}').trim_start());
    let mut ahead = source;
    let name = match ahead.key() {
        Ok(name) if root.has_name() => {
            source = ahead;
            name
        }
        _ => Text::new(""),
    };
    let (start, mut bytes) = (source.0, Vec::new());
    Writer::whole(&mut bytes, root, &name, |writer| {
        let payload = writer.out.len();
        let kind = source.value(writer)?;
        // Wrapping sinks what was already written by a level, perhaps past the limit.
        walk::check(&writer.out[payload..], kind, root, 0, &mut Quiet).map_err(ErrorKind::from)?;
        match source.0 {
            "" => Ok(kind),
            rest => Err(Fault::new(rest, "text is left over after the tag")),
        }
    })
    .map_err(|fault| fault.or_at(start))?;
    Ok(bytes)
}

/// The text that is left. It never starts with white space.
#[derive(Clone, Copy)]
struct Source<'t>(&'t str);

impl<'t> Source<'t> {
    fn take<T>(&mut self, mut parser: impl Parser<&'t str, Output = T, Error = ()>) -> Option<T> {
        let (rest, output) = parser.parse_complete(self.0).ok()?;
        self.0 = rest.trim_start();
        Some(output)
    }

    fn eat(&mut self, mark: char) -> bool {
        self.take(char(mark)).is_some()
    }

    fn fault(&self, reason: &'static str) -> Fault {
        if self.0.is_empty() {
            return Fault::new(self.0, "the text ends before the tag does");
        }
        if self.0.starts_with("<...>") {
            return Fault::new(self.0, "the game left part of the tag out here");
        }
        Fault::new(self.0, reason)
    }

    fn word(&mut self) -> Option<&'t str> {
        self.take(take_while1(is_bare))
    }

    /// A string, in quotes or not.
    fn string(&mut self, expected: &'static str) -> Result<Text<'t>> {
        let Some((rest, text)) = quoted::parse(self.0)? else {
            return self
                .word()
                .map(Text::new)
                .ok_or_else(|| self.fault(expected));
        };
        self.0 = rest.trim_start();
        Ok(text)
    }

    fn key(&mut self) -> Result<Text<'t>> {
        let key = self.string("expected a key")?;
        if !self.eat(':') {
            return Err(self.fault("expected `:`"));
        }
        Ok(key)
    }

    /// Before each part of a container: whether there is one. The last may have a comma after it.
    fn has_next(&mut self, is_first: bool, close: char) -> Result<bool> {
        let is_separated = is_first || self.eat(',');
        if self.eat(close) {
            return Ok(false);
        }
        if is_separated {
            return Ok(true);
        }
        Err(self.fault(match close {
            _ if self.0.starts_with(':') => "a key or a string that holds `:` needs quotes",
            '}' => "expected `,` or `}`",
            _ => "expected `,` or `]`",
        }))
    }

    /// Writes one payload, and gives its type. The writer's limit on depth bounds the recursion.
    fn value(&mut self, writer: &mut Writer<'_>) -> Result<u8> {
        let start = self.0;
        let written = if self.eat('{') {
            self.compound(writer)
        } else if !self.eat('[') {
            self.leaf(writer)
        } else if let Some(kind) = self.array_prefix() {
            self.array(writer, kind)
        } else {
            self.list(writer)
        };
        written.map_err(|fault| fault.or_at(start))
    }

    fn compound(&mut self, writer: &mut Writer<'_>) -> Result<u8> {
        writer.open_compound()?;
        let mut is_first = true;
        while self.has_next(core::mem::take(&mut is_first), '}')? {
            let entry = self.open_entry(writer)?;
            let kind = self.value(writer)?;
            writer.close_entry(entry, kind);
        }
        Ok(writer.close_compound())
    }

    fn open_entry(&mut self, writer: &mut Writer<'_>) -> Result<usize> {
        let (start, entry) = (self.0, writer.open_entry());
        let written = writer.text(&self.key()?);
        written.map_err(|kind| Fault::from(kind).or_at(start))?;
        Ok(entry)
    }

    fn list(&mut self, writer: &mut Writer<'_>) -> Result<u8> {
        let mut list = writer.open_sequence(kind::LIST)?;
        let mut elements = Vec::new();
        while self.has_next(elements.is_empty(), ']')? {
            let start = writer.out.len();
            elements.push((start, self.value(writer)?));
        }
        let is_mixed = elements.iter().any(|element| element.1 != elements[0].1);
        if is_mixed {
            wrap(writer, &elements)?;
        }
        for (_, kind) in elements {
            list.count(if is_mixed { kind::COMPOUND } else { kind })?;
        }
        Ok(writer.close_sequence(&list)?)
    }

    fn array_prefix(&mut self) -> Option<u8> {
        let letter = self.take(terminated(one_of("BILbil"), (multispace0, char(';'))))?;
        Some(match letter.to_ascii_uppercase() {
            'B' => kind::BYTE_ARRAY,
            'I' => kind::INT_ARRAY,
            _ => kind::LONG_ARRAY,
        })
    }

    fn array(&mut self, writer: &mut Writer<'_>, kind: u8) -> Result<u8> {
        let mut array = writer.open_sequence(kind)?;
        let element = kind::element_of_array(kind).unwrap_or(kind::END);
        let mut is_first = true;
        while self.has_next(core::mem::take(&mut is_first), ']')? {
            let start = *self;
            let number = self.number(element)?;
            // A narrower integer is widened.
            match (element, number.integer(), number) {
                (kind::BYTE, _, Tag::Byte(byte)) => writer.number(element, byte),
                (kind::INT, Some(int), Tag::Byte(_) | Tag::Short(_) | Tag::Int(_)) => {
                    writer.number(element, int as i32)
                }
                (kind::LONG, Some(long), _) => writer.number(element, long),
                _ => return Err(start.fault("this type of number does not fit the array")),
            }?;
            array.count(element)?;
        }
        Ok(writer.close_sequence(&array)?)
    }

    fn number(&mut self, default: u8) -> Result<Tag<'static>> {
        let start = *self;
        let number = self.word().and_then(|word| number::parse(word, default));
        let number = number.ok_or_else(|| start.fault("expected a number"))?;
        number.map_err(|kind| Fault::from(kind).or_at(start.0))
    }

    fn leaf(&mut self, writer: &mut Writer<'_>) -> Result<u8> {
        let written = match self.word() {
            None => self.string("expected a value")?.write_tag(writer),
            Some(operation) if self.eat('(') => return self.operation(operation, writer),
            Some(word) => match number::parse(word, kind::INT) {
                Some(number) => number?.write_tag(writer),
                None => word.write_tag(writer),
            },
        };
        Ok(written.map_err(TagError::into_kind)?)
    }

    fn operation(&mut self, name: &str, writer: &mut Writer<'_>) -> Result<u8> {
        let start = *self;
        let written = match name {
            "bool" => match self.number(kind::INT)? {
                Tag::Float(value) => value.0 != 0.0,
                Tag::Double(value) => value.0 != 0.0,
                integer => integer.integer() != Some(0),
            }
            .write_tag(writer),
            "uuid" => {
                let text = self.string("expected a UUID")?.to_unicode();
                let ints = text.as_deref().and_then(uuid);
                IntArray(ints.ok_or_else(|| start.fault("expected a UUID"))?).write_tag(writer)
            }
            _ => {
                let reason = "the only operations are bool and uuid";
                return Err(ErrorKind::Invalid { reason }.into());
            }
        };
        self.eat(',');
        if !self.eat(')') {
            return Err(self.fault("expected `)`"));
        }
        Ok(written.map_err(TagError::into_kind)?)
    }
}

/// A list on the wire has one type, so the game puts each element of a mixed one that is no compound
/// in `{"": element}`. `elements` are the starts and types of the payloads that were written last.
fn wrap(writer: &mut Writer<'_>, elements: &[(usize, u8)]) -> Result<()> {
    let payloads = writer.out.split_off(elements[0].0);
    let ends = elements[1..].iter().map(|(start, _)| start - elements[0].0);
    let mut start = 0;
    for (&(_, kind), end) in elements.iter().zip(ends.chain([payloads.len()])) {
        let payload = &payloads[start..end];
        start = end;
        if kind == kind::COMPOUND {
            writer.out.extend_from_slice(payload);
            continue;
        }
        writer.open_compound()?;
        let entry = writer.open_entry();
        writer.text(&Text::new(""))?;
        writer.out.extend_from_slice(payload);
        writer.close_entry(entry, kind);
        writer.close_compound();
    }
    Ok(())
}

/// Five groups of hex digits, as four ints.
fn uuid(text: &str) -> Option<[i32; 4]> {
    let (mut groups, mut bits) = (text.split('-'), 0_u128);
    for width in [8, 4, 4, 4, 12] {
        let group = groups
            .next()
            .filter(|group| group.len() <= width && !group.contains('+'))?;
        bits = bits << (4 * width) | u128::from_str_radix(group, 16).ok()?;
    }
    let ints = [96, 64, 32, 0].map(|shift| (bits >> shift) as i32);
    groups.next().is_none().then_some(ints)
}
