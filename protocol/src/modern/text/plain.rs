//! The words of a component, without their style.

use alloc::{borrow::Cow, string::String, vec::Vec};

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1};
use nom::character::complete::{char, usize as place};
use nom::combinator::{iterator, opt};
use nom::sequence::{delimited, terminated};
use nom::{IResult, Parser};

use super::tree::Tree;
use super::{Component, json};
use crate::ErrorKind;
use crate::wire::Verdict;
use crate::wire::nbt::{self, Root};

/// A translation can repeat an argument that is such a translation, so a few bytes could spell
/// gigabytes. The work is held to this much for each byte, and this much more.
const WORK: (usize, usize) = (16, 1 << 16);

const NO_COMPONENT: ErrorKind = ErrorKind::Invalid {
    reason: "the value is not a text component",
};

impl Component<'_> {
    /// What it says, with no style. A translation shows as its fallback, or else as its key; a
    /// keybind or a selector as it is written; and what only a server can resolve, as nothing.
    ///
    /// The result is the sender's: escape it before it reaches a terminal.
    pub fn plain_text(&self) -> Result<String, ErrorKind> {
        self.plain_text_with(|_| None)
    }

    /// The same, with a `language` that gives templates by key, such as `"%s fell out of %2$s"`.
    pub fn plain_text_with<'l>(
        &self,
        language: impl Fn(&str) -> Option<&'l str>,
    ) -> Result<String, ErrorKind> {
        let (tree, size) = match (self.json(), self.nbt_bytes()) {
            (_, Some(bytes)) => {
                let tag = nbt::read(bytes, Root::NAMELESS_ANY).map_err(|error| error.kind())?;
                (Tree::of(tag), bytes.len())
            }
            (Some(json), _) => (json::parse(json)?, json.len()),
            _ => return Err(NO_COMPONENT),
        };
        let mut page = Page {
            text: String::new(),
            work: 0,
            limit: size.saturating_mul(WORK.0).saturating_add(WORK.1),
            language: &language,
        };
        page.component(&tree).map(|()| page.text)
    }
}

struct Page<'f, 'l> {
    text: String,
    work: usize,
    limit: usize,
    language: &'f dyn Fn(&str) -> Option<&'l str>,
}

/// The entries of a component that is a map.
#[derive(Clone, Copy)]
struct Fields<'t>(&'t [(Cow<'t, str>, Tree<'t>)]);

impl<'t> Fields<'t> {
    fn get(self, name: &str) -> Option<&'t Tree<'t>> {
        let (_, value) = self.0.iter().rfind(|(key, _)| key == name)?;
        Some(value)
    }

    fn text(self, name: &str) -> Option<&'t str> {
        match self.get(name)? {
            Tree::Leaf(text) => Some(text),
            _ => None,
        }
    }

    fn list(self, name: &str) -> Result<&'t [Tree<'t>], ErrorKind> {
        match self.get(name) {
            None => Ok(&[]),
            Some(Tree::List(elements)) => Ok(elements),
            Some(_) => Err(NO_COMPONENT),
        }
    }

    /// The key of its content: that of its `type`, or the first that the game would try.
    fn content(self) -> Option<&'t str> {
        const KEYS: [&str; 9] = [
            "text",
            "translate",
            "keybind",
            "score",
            "selector",
            "nbt",
            "object",
            "sprite",
            "player",
        ];
        match self.text("type") {
            Some("translatable") => Some("translate"),
            Some(kind) if KEYS.contains(&kind) => Some(kind),
            _ => KEYS.into_iter().find(|key| self.get(key).is_some()),
        }
    }
}

impl Page<'_, '_> {
    fn component(&mut self, tree: &Tree<'_>) -> Verdict {
        let children = match tree {
            Tree::Leaf(text) => return self.push(text),
            Tree::List(elements) if elements.is_empty() => return Err(NO_COMPONENT),
            Tree::List(elements) => elements,
            Tree::Map(entries) => {
                self.spend(entries.len())?;
                self.content(Fields(entries))?;
                Fields(entries).list("extra")?
            }
        };
        self.spend(1)?;
        children.iter().try_for_each(|child| self.component(child))
    }

    fn content(&mut self, fields: Fields<'_>) -> Verdict {
        let text = |key| fields.text(key).ok_or(NO_COMPONENT);
        match fields.content().ok_or(NO_COMPONENT)? {
            "translate" => {
                let key = text("translate")?;
                self.spend(key.len())?;
                let template = (self.language)(key).or(fields.text("fallback"));
                self.fill(template.unwrap_or(key), fields.list("with")?)
            }
            key @ ("text" | "keybind" | "selector") => self.push(text(key)?),
            "score" | "nbt" => Ok(()),
            _ => fields
                .get("fallback")
                .map_or(Ok(()), |words| self.component(words)),
        }
    }

    /// The game shows a template as it is if it cannot fill it.
    fn fill(&mut self, template: &str, arguments: &[Tree<'_>]) -> Verdict {
        self.spend(template.len())?;
        let Some(pieces) = pieces(template, arguments) else {
            return self.push(template);
        };
        pieces.into_iter().try_for_each(|piece| match piece {
            Piece::Text(text) => self.push(text),
            Piece::Argument(argument) => self.component(argument),
        })
    }

    fn push(&mut self, text: &str) -> Verdict {
        self.spend(text.len() + 1)?;
        self.text.push_str(text);
        Ok(())
    }

    fn spend(&mut self, work: usize) -> Verdict {
        self.work += work;
        ErrorKind::ensure_at_most(self.work, self.limit, "bytes of expanded text")
    }
}

enum Piece<'t, A> {
    Text(&'t str),
    Argument(A),
}

fn pieces<'t, A>(template: &'t str, arguments: &'t [A]) -> Option<Vec<Piece<'t, &'t A>>> {
    let (mut pieces, mut in_turn) = (iterator(template, piece), arguments.iter());
    let filled = pieces.by_ref().map(|piece| match piece {
        Piece::Text(text) => Some(Piece::Text(text)),
        Piece::Argument(None) => in_turn.next().map(Piece::Argument),
        Piece::Argument(Some(place)) => arguments.get(place.checked_sub(1)?).map(Piece::Argument),
    });
    let filled = filled.collect::<Option<_>>()?;
    matches!(pieces.finish(), Ok(("", ()))).then_some(filled)
}

/// Plain text, `%%`, `%s` or `%2$s`.
fn piece(input: &str) -> IResult<&str, Piece<'_, Option<usize>>, ()> {
    alt((
        take_till1(|letter| letter == '%').map(Piece::Text),
        tag("%%").map(|_| Piece::Text("%")),
        delimited(char('%'), opt(terminated(place, char('$'))), char('s')).map(Piece::Argument),
    ))
    .parse(input)
}
