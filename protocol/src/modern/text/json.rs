//! As much JSON as text components need, since the library has no JSON crate by default.

use alloc::{
    borrow::Cow,
    string::{String, ToString},
    vec::Vec,
};
use core::fmt::{self, Write};

use nom::Parser;
use nom::bytes::complete::take_while1;

use super::tree::Tree;
use crate::ErrorKind;
use crate::wire::nbt::{MAX_DEPTH, Tag, snbt::quoted};

/// The JSON of a built component's tag, whose only numbers are booleans.
pub(super) fn print(tag: &Tag<'_>) -> String {
    fmt::from_fn(|f| write(tag, f)).to_string()
}

fn write(tag: &Tag<'_>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let comma = |index| if index == 0 { "" } else { "," };
    match tag {
        Tag::String(text) => quoted::print(text, '"', f),
        Tag::List(elements) => {
            f.write_char('[')?;
            for (index, element) in elements.clone().enumerate() {
                f.write_str(comma(index))?;
                write(&element, f)?;
            }
            f.write_char(']')
        }
        Tag::Compound(entries) => {
            f.write_char('{')?;
            for (index, (key, value)) in entries.clone().enumerate() {
                write!(f, "{}\"{key}\":", comma(index))?;
                write(&value, f)?;
            }
            f.write_char('}')
        }
        flag => write!(f, "{}", flag.integer() != Some(0)),
    }
}

const NOT_JSON: ErrorKind = ErrorKind::Invalid {
    reason: "the text component is not JSON",
};

/// It also takes single quotes and bare words, as the game's lenient reader does.
pub(super) fn parse(json: &str) -> Result<Tree<'_>, ErrorKind> {
    let mut source = Source(json.trim_start());
    let tree = source.value(0)?;
    source.0.is_empty().then_some(tree).ok_or(NOT_JSON)
}

/// The text that is left. It never starts with white space.
struct Source<'t>(&'t str);

impl<'t> Source<'t> {
    fn value(&mut self, depth: usize) -> Result<Tree<'t>, ErrorKind> {
        ErrorKind::ensure_at_most(depth, MAX_DEPTH + 1, "levels of JSON")?;
        if self.eat('[') {
            return self
                .parts(']', |source| source.value(depth + 1))
                .map(Tree::List);
        }
        if !self.eat('{') {
            return self.leaf().map(Tree::Leaf);
        }
        let entry = |source: &mut Self| {
            let key = source.leaf()?;
            source.eat(':').then_some(()).ok_or(NOT_JSON)?;
            Ok((key, source.value(depth + 1)?))
        };
        self.parts('}', entry).map(Tree::Map)
    }

    fn parts<T>(
        &mut self,
        close: char,
        part: impl Fn(&mut Self) -> Result<T, ErrorKind>,
    ) -> Result<Vec<T>, ErrorKind> {
        let mut parts = Vec::new();
        while !self.eat(close) {
            if !parts.is_empty() && !self.eat(',') {
                return Err(NOT_JSON);
            }
            parts.push(part(self)?);
        }
        Ok(parts)
    }

    fn leaf(&mut self) -> Result<Cow<'t, str>, ErrorKind> {
        let is_bare = |letter: char| !letter.is_whitespace() && !"[]{}:,\"'".contains(letter);
        let (rest, text) = match quoted::parse(self.0).map_err(|_| NOT_JSON)? {
            Some((rest, text)) => (rest, text.into_str()),
            None => (take_while1::<_, _, ()>(is_bare)
                .map(Cow::from)
                .parse(self.0))
            .map_err(|_| NOT_JSON)?,
        };
        self.0 = rest.trim_start();
        Ok(text)
    }

    fn eat(&mut self, mark: char) -> bool {
        let rest = self.0.strip_prefix(mark);
        rest.inspect(|rest| self.0 = rest.trim_start()).is_some()
    }
}
