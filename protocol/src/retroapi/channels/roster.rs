//! The two lists of names that travel as one string.

use alloc::{borrow::Cow, string::String};

use crate::wire::Utf8;
use crate::{ErrorKind, Layout, model};

/// Who is on the server. A player who joins misses it until someone else does.
#[model]
#[derive(Layout)]
pub struct Players<'a> {
    /// The players.
    pub names: CommaJoined<'a>,
}

channel!(Players<'_>, "players", ToClient);

/// The commands that are switched off. RetroAPI sends it before the handshake, so OSL drops it.
#[model]
#[derive(Layout)]
pub struct Disabled<'a> {
    /// The commands.
    pub commands: CommaJoined<'a>,
}

channel!(Disabled<'_>, "disabled", ToClient);

/// Names with commas between them, kept as they came.
#[model]
#[derive(Default, Layout)]
pub struct CommaJoined<'a>(#[wire(form = Utf8::OSL)] pub Cow<'a, str>);

impl CommaJoined<'_> {
    /// Joins `names`, and refuses one that would not come apart again.
    pub fn join(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, ErrorKind> {
        let mut joined = String::new();
        for name in names {
            let name = name.as_ref();
            ErrorKind::ensure(
                !name.is_empty() && !name.contains(','),
                "a name in a comma-joined list is empty or holds a comma",
            )?;
            if !joined.is_empty() {
                joined.push(',');
            }
            joined.push_str(name);
        }
        Ok(Self(joined.into()))
    }

    /// The names that are not empty.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split(',').filter(|name| !name.is_empty())
    }
}
