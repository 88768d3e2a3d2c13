//! Names of the form `namespace:path`.

use alloc::{borrow::Cow, string::String};
use core::{cmp::Ordering, fmt, hash};

use super::{ErrorKind, Layout, Parsed, Sink, Trace, Utf8, Verdict};
use crate::IntoOwned;

/// A name such as `example_mod:aerbunny`, spelt as it came.
///
/// With no namespace it is in `minecraft`, and equal to the spelling that says so. Which spellings
/// are allowed depends on the reader, so it is checked when decoded or encoded, under that format's
/// [`IdentifierRules`].
#[derive(Clone, IntoOwned)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Identifier<'a>(Cow<'a, str>);

impl<'a> Identifier<'a> {
    /// Borrows `name`.
    #[inline]
    pub const fn new(name: &'a str) -> Self {
        Self(Cow::Borrowed(name))
    }

    /// The name as it is spelt.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The namespace and the path.
    #[inline]
    pub fn parts(&self) -> (&str, &str) {
        match self.0.split_once(':').unwrap_or(("", &self.0)) {
            ("", path) => ("minecraft", path),
            parts => parts,
        }
    }

    /// The same name, borrowed from this one.
    #[inline]
    pub fn reborrow(&self) -> Identifier<'_> {
        Identifier::new(&self.0)
    }
}

/// Which spellings a reader takes. All allow `a-z 0-9 _ . -`, and `/` in the path. As a form, the
/// name is a UTF-8 string of up to 32,767 units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdentifierRules {
    /// The game's: the colon may be missing, and either part empty.
    Game,
    /// OSL's most lenient: the colon may be missing, no part is empty, and upper case passes.
    Osl,
    /// One colon between two parts that are not empty. Every reader takes these.
    Strict,
}

const IN_PATH: u8 = 1;
const IN_NAMESPACE: u8 = 2;
const NOT_UPPER_CASE: u8 = 4;

const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' | b'0'..=b'9' | b'_' | b'.' | b'-' => {
                IN_PATH | IN_NAMESPACE | NOT_UPPER_CASE
            }
            b'A'..=b'Z' => IN_PATH | IN_NAMESPACE,
            b'/' => IN_PATH | NOT_UPPER_CASE,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

impl IdentifierRules {
    /// Whether `name` keeps these rules.
    #[inline]
    pub fn check(self, name: &[u8]) -> Verdict {
        let case = if self == Self::Osl { 0 } else { NOT_UPPER_CASE };
        let (in_namespace, in_path) = (IN_NAMESPACE | case, IN_PATH | case);
        let class = |byte: &u8| CLASSES[usize::from(*byte)];
        // Without a colon the first run is of the path, which allows all that a namespace does.
        let first_run = name
            .iter()
            .take_while(|byte| class(byte) & in_namespace == in_namespace)
            .count();
        let (has_colon, rest) = match &name[first_run..] {
            [b':', path @ ..] => (true, path),
            rest => (false, rest),
        };
        ErrorKind::ensure(
            rest.iter()
                .fold(in_path, |shared, byte| shared & class(byte))
                == in_path,
            "an identifier holds only a-z 0-9 _ . - and one colon, and / after it",
        )?;
        ErrorKind::ensure(
            self != Self::Strict || has_colon,
            "an identifier has no namespace",
        )?;
        let has_empty_part = if has_colon {
            first_run == 0 || rest.is_empty()
        } else {
            name.is_empty()
        };
        ErrorKind::ensure(
            self == Self::Game || !has_empty_part,
            "a part of an identifier is empty",
        )
    }

    /// Reads an identifier as a plain `&str`.
    #[inline]
    pub fn parse_str(self, input: &[u8]) -> Parsed<'_, &str> {
        let (rest, name) = self.string().parse_str(input).map_err(|error| {
            // Java reads U+FFFD, which no identifier may hold, so this is no mere loss.
            error.map(|kind| match kind {
                ErrorKind::Lossy { reason } if reason == super::string::NOT_UTF8 => {
                    ErrorKind::Invalid { reason }
                }
                other => other,
            })
        })?;
        self.check(name.as_bytes())?;
        Ok((rest, name))
    }

    fn string(self) -> Utf8 {
        if self == Self::Osl {
            Utf8::OSL
        } else {
            Utf8::at_most(32_767)
        }
    }
}

impl<'a> Layout<'a, IdentifierRules> for Identifier<'a> {
    #[inline]
    fn parse(input: &'a [u8], rules: IdentifierRules, _: &mut impl Trace) -> Parsed<'a, Self> {
        let (rest, name) = rules.parse_str(input)?;
        Ok((rest, Self::new(name)))
    }

    #[inline]
    fn write(&self, out: &mut impl Sink, rules: IdentifierRules) -> Verdict {
        rules.check(self.0.as_bytes())?;
        rules.string().write_str(&self.0, out)
    }
}

forms!([] Identifier<'a>, |_: ()| IdentifierRules::Game;);

impl<'a> From<&'a str> for Identifier<'a> {
    fn from(name: &'a str) -> Self {
        Self::new(name)
    }
}

impl From<String> for Identifier<'_> {
    fn from(name: String) -> Self {
        Self(Cow::Owned(name))
    }
}

impl<'b> PartialEq<Identifier<'b>> for Identifier<'_> {
    #[inline]
    fn eq(&self, other: &Identifier<'b>) -> bool {
        self.0 == other.0 || self.parts() == other.parts()
    }
}

impl PartialEq<&str> for Identifier<'_> {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        *self == Identifier::new(other)
    }
}

impl Eq for Identifier<'_> {}

impl Ord for Identifier<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.parts().cmp(&other.parts())
    }
}

impl PartialOrd for Identifier<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl hash::Hash for Identifier<'_> {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.parts().hash(state);
    }
}

/// Always with the namespace.
impl fmt::Display for Identifier<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (namespace, path) = self.parts();
        write!(f, "{namespace}:{path}")
    }
}

impl fmt::Debug for Identifier<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(feature = "arbitrary")]
impl<'u> arbitrary::Arbitrary<'u> for Identifier<'_> {
    /// Mostly well formed, or little that holds one would ever encode.
    fn arbitrary(source: &mut arbitrary::Unstructured<'u>) -> arbitrary::Result<Self> {
        if source.int_in_range(0..=15)? == 15 {
            return source.arbitrary::<String>().map(Self::from);
        }
        let mut name = String::new();
        for (alphabet, end) in [(&b"az09_.-"[..], ":"), (b"az09_.-/", "")] {
            for _ in 0..source.int_in_range(1..=8)? {
                name.push(char::from(*source.choose(alphabet)?));
            }
            name.push_str(end);
        }
        Ok(name.into())
    }
}
