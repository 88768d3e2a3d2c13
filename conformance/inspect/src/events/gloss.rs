//! Words for the fields that say nothing as numbers or hex.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

use mobwire::wire::nbt::{self, Root, Tag};
use mobwire_suite::terminal::escape;

/// Longer words are abridged.
const MAX_WORDS: usize = 2000;

/// What a line says of the next field that has this name.
#[derive(Debug)]
pub struct Gloss {
    pub(super) field: &'static str,
    /// Safe for a terminal. Empty if there is nothing to say.
    pub(super) words: Cow<'static, str>,
    /// Whether they stand for the value, rather than behind it.
    pub(super) replaces: bool,
}

impl Gloss {
    /// As in `kind=90(pig)`.
    pub(crate) fn name(field: &'static str, name: Option<&'static str>) -> Self {
        Self {
            field,
            words: name.unwrap_or_default().into(),
            replaces: false,
        }
    }

    /// The same for a name from the wire.
    pub(crate) fn sent_name(field: &'static str, name: Option<&str>) -> Self {
        Self {
            replaces: false,
            ..Self::instead(field, name)
        }
    }

    pub(crate) fn instead(field: &'static str, words: Option<impl Display>) -> Self {
        Self {
            field,
            replaces: words.is_some(),
            words: words.map(abridged).unwrap_or_default().into(),
        }
    }
}

/// Safe for a terminal, and ended with `…` if long. What is left out is never worked out.
pub(crate) fn abridged(words: impl Display) -> String {
    struct Short(String);

    impl Write for Short {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            let fitting = &piece[..piece.floor_char_boundary(MAX_WORDS - self.0.len())];
            self.0 += fitting;
            (fitting == piece).then_some(()).ok_or(fmt::Error)
        }
    }

    let mut short = Short(String::new());
    let end = write!(short, "{}", escape(words)).map_or("…", |()| "");
    short.0 + end
}

/// Bytes fit one kind of root at most, as they must all be used.
pub(super) fn tag(bytes: &[u8]) -> Option<Tag<'_>> {
    let roots = [Root::NAMELESS_ANY, Root::NAMED, Root::BETA];
    roots.iter().find_map(|&root| nbt::read(bytes, root).ok())
}
