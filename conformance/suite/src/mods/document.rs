//! TOML whose every value knows its place, so that a mistake can name its line.

use std::fmt::Display;

use toml::Spanned;
use toml::de::DeValue;

use crate::error::nearest;

/// A mistake, and the offset at which it stands.
pub(super) struct Mistake(pub(super) usize, pub(super) String);

pub(super) type Result<T> = std::result::Result<T, Mistake>;

/// A value, and the key under which it stands.
#[derive(Clone, Copy)]
pub(super) struct Node<'d> {
    pub(super) key: &'d str,
    pub(super) at: usize,
    value: &'d DeValue<'d>,
}

impl<'d> Node<'d> {
    pub(super) fn new(key: &'d str, value: &'d Spanned<DeValue<'d>>) -> Self {
        let (at, value) = (value.span().start, value.get_ref());
        Self { key, at, value }
    }

    pub(super) fn mistake(self, cause: impl Display) -> Mistake {
        Mistake(self.at, cause.to_string())
    }

    pub(super) fn ensure(self, holds: bool, cause: impl Display) -> Result<()> {
        holds.then_some(()).ok_or_else(|| self.mistake(cause))
    }

    fn expect<T>(self, value: Option<T>, kind: &str) -> Result<T> {
        let (key, found) = (self.key, self.value.type_str());
        value.ok_or_else(|| self.mistake(format_args!("`{key}` takes {kind}, not this {found}")))
    }

    pub(super) fn text(self) -> Result<&'d str> {
        self.expect(self.value.as_str(), "text in quotes")
    }

    pub(super) fn boolean(self) -> Result<bool> {
        self.expect(self.value.as_bool(), "true or false")
    }

    /// An id, or another number that is not negative.
    pub(super) fn number(self) -> Result<i32> {
        let digits = self.value.as_integer();
        let number = digits.and_then(|it| i32::from_str_radix(it.as_str(), it.radix()).ok());
        self.expect(
            number.filter(|number| *number >= 0),
            "a number from 0 to 2147483647",
        )
    }

    pub(super) fn items(self) -> Result<impl Iterator<Item = Self>> {
        let items = self.expect(self.value.as_array(), "an array in [ ]")?;
        Ok(items.iter().map(move |item| Self::new(self.key, item)))
    }

    pub(super) fn entries(self) -> Result<impl Iterator<Item = Self>> {
        let entries = self.expect(self.value.as_table(), "a table")?.iter();
        Ok(entries.map(|(key, value)| Self {
            at: key.span().start,
            ..Self::new(key.get_ref(), value)
        }))
    }

    /// The values of a table that has no other keys than these.
    pub(super) fn keys<const N: usize>(self, keys: [&str; N]) -> Result<[Option<Self>; N]> {
        let mut found = [None; N];
        for entry in self.entries()? {
            let place = keys.iter().position(|key| *key == entry.key);
            let unknown = || entry.mistake(nearest("key", entry.key, keys));
            found[place.ok_or_else(unknown)?] = Some(entry);
        }
        Ok(found)
    }

    pub(super) fn needs(self, value: Option<Self>, key: &str) -> Result<Self> {
        value.ok_or_else(|| self.mistake(format_args!("`{}` needs `{key}`", self.key)))
    }
}
