//! A tag as SNBT.

use core::fmt::{self, Formatter, Write};

use super::{is_bare, quoted};
use crate::wire::Text;
use crate::wire::nbt::{Elements, Tag, kind};

/// Below this many levels `{:#}` keeps to one line, so that indents cannot outgrow the tag.
const INDENTED_LEVELS: usize = 16;

impl fmt::Display for Tag<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        print(self, 0, f)
    }
}

fn print(tag: &Tag<'_>, depth: usize, f: &mut Formatter<'_>) -> fmt::Result {
    match tag {
        Tag::Compound(entries) => {
            let mut parts = Parts::open("{", Some(depth), f)?;
            for (name, value) in entries.clone() {
                parts.next(f)?;
                key(&name, f)?;
                print(&value, depth + 1, f)?;
            }
            parts.close('}', f)
        }
        Tag::List(elements) => {
            let is_flat = kind::number_size(elements.kind).is_some();
            let is_mixed = is_mixed(elements);
            let mut parts = Parts::open("[", (!is_flat).then_some(depth), f)?;
            for element in elements.clone() {
                parts.next(f)?;
                let inner = is_mixed.then(|| unwrapped(&element)).flatten();
                print(inner.as_ref().unwrap_or(&element), depth + 1, f)?;
            }
            parts.close(']', f)
        }
        _ => leaf(tag, f),
    }
}

fn leaf(tag: &Tag<'_>, f: &mut Formatter<'_>) -> fmt::Result {
    match tag {
        Tag::Byte(value) => write!(f, "{value}b"),
        Tag::Short(value) => write!(f, "{value}s"),
        Tag::Int(value) => write!(f, "{value}"),
        Tag::Long(value) => write!(f, "{value}L"),
        Tag::Float(value) => float(value.0, 'f', f),
        Tag::Double(value) => float(value.0, 'd', f),
        Tag::String(text) => string(text, f),
        Tag::ByteArray(bytes) => array("[B;", bytes.iter().map(|&byte| Tag::Byte(byte as i8)), f),
        Tag::IntArray(ints) => array("[I;", ints.iter().map(Tag::Int), f),
        Tag::LongArray(longs) => array("[L;", longs.iter().map(Tag::Long), f),
        Tag::List(_) | Tag::Compound(_) => print(tag, 0, f),
    }
}

/// `Debug` gives the fewest digits that read back as the same value, and `NaN` as Java spells it.
fn float(
    value: impl Into<f64> + fmt::Debug + Copy,
    suffix: char,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    match value.into() {
        f64::INFINITY => write!(f, "Infinity{suffix}"),
        f64::NEG_INFINITY => write!(f, "-Infinity{suffix}"),
        _ => write!(f, "{value:?}{suffix}"),
    }
}

fn array<'a>(
    opening: &str,
    numbers: impl Iterator<Item = Tag<'a>>,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    let mut parts = Parts::open(opening, None, f)?;
    for number in numbers {
        parts.next(f)?;
        leaf(&number, f)?;
    }
    parts.close(']', f)
}

/// JSON inside a string reads best in single quotes.
fn string(text: &Text<'_>, f: &mut Formatter<'_>) -> fmt::Result {
    let first_quote = text.chars().find(|letter| matches!(letter, '"' | '\''));
    quoted::print(text, if first_quote == Some('"') { '\'' } else { '"' }, f)
}

pub(super) fn key(text: &Text<'_>, f: &mut Formatter<'_>) -> fmt::Result {
    let is_bare = text.chars().all(is_bare);
    fmt::Display::fmt(&Key { text, is_bare }, f)?;
    f.write_str(if f.alternate() { ": " } else { ":" })
}

/// A key, in quotes if it needs them.
pub(in crate::wire::nbt) struct Key<'t> {
    text: &'t Text<'t>,
    is_bare: bool,
}

impl<'t> Key<'t> {
    /// In a path, a dot would start the next key.
    pub(in crate::wire::nbt) fn in_path(text: &'t Text<'_>) -> Self {
        let is_bare = text.chars().all(|letter| is_bare(letter) && letter != '.');
        Self { text, is_bare }
    }
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.is_bare && !self.text.is_empty() {
            return fmt::Display::fmt(self.text, f);
        }
        string(self.text, f)
    }
}

/// What `{"": value}` holds, unless that is a compound, which a mixed list leaves as it is.
fn unwrapped<'a>(element: &Tag<'a>) -> Option<Tag<'a>> {
    let mut entries = element.clone().into_compound()?;
    let (key, value) = entries.next()?;
    let is_wrapper = key.is_empty() && entries.next().is_none();
    (is_wrapper && !matches!(value, Tag::Compound(_))).then_some(value)
}

/// Whether the list is the wire's form of one with several types, so that it will parse back.
fn is_mixed(elements: &Elements<'_>) -> bool {
    let inner_type = |element| unwrapped(&element).as_ref().map(core::mem::discriminant);
    let mut types = elements.clone().map(inner_type);
    elements.kind == kind::COMPOUND
        && types
            .next()
            .is_some_and(|first| types.any(|other| other != first))
}

/// The commas, spaces and line breaks of one container.
struct Parts {
    /// The container's own, if its parts each take a line.
    indent: Option<usize>,
    is_array: bool,
    is_empty: bool,
}

impl Parts {
    fn open(
        opening: &str,
        depth: Option<usize>,
        f: &mut Formatter<'_>,
    ) -> Result<Self, fmt::Error> {
        f.write_str(opening)?;
        Ok(Self {
            indent: depth.filter(|depth| f.alternate() && *depth < INDENTED_LEVELS),
            is_array: opening.ends_with(';'),
            is_empty: true,
        })
    }

    fn next(&mut self, f: &mut Formatter<'_>) -> fmt::Result {
        let is_first = core::mem::take(&mut self.is_empty);
        if !is_first {
            f.write_char(',')?;
        }
        match self.indent {
            Some(depth) => new_line(depth + 1, f),
            None if f.alternate() && (self.is_array || !is_first) => f.write_char(' '),
            None => Ok(()),
        }
    }

    fn close(self, closing: char, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(depth) = self.indent.filter(|_| !self.is_empty) {
            new_line(depth, f)?;
        }
        f.write_char(closing)
    }
}

fn new_line(depth: usize, f: &mut Formatter<'_>) -> fmt::Result {
    write!(f, "\n{:1$}", "", 2 * depth)
}
