//! Every codec, function and machine, each behind JSON.
//!
//! The runner, the adapter, `decode`, `encode`, the inspector and the fuzz targets all find them in
//! a [`Registry`]. A new built-in one is a line in its family's module under `rows/`. A copy of the
//! registry takes further rows at run time:
//!
//! ```
//! use mobwire::wire::{Direction::Clientbound, Identifier};
//! use mobwire_suite::codec;
//! use mobwire_suite::registry::{Context, Era, Registry, Route, Row};
//!
//! let channel = Identifier::new("my_mod:mood");
//! let mut registry = Registry::built_in().clone();
//! let route = Route::Channel(Era::Modern, Clientbound, channel.clone());
//! registry.add(Row::codec("my_mod/mood", |_| Ok(codec!(i16))).on(route))?;
//!
//! let row = registry.on_channel(Era::Modern, Clientbound, &channel).unwrap();
//! assert_eq!(row.bind(Context::default())?.decode(&[1, 2])?.get(), "258");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod codec;
mod context;
mod json;
mod machine;
mod refusal;
mod row;
mod rows;
mod watch;

use std::sync::LazyLock;

use mobwire::modern;
use mobwire::wire::{Direction, Identifier};
use mobwire_vectors::Kind;

pub(crate) use crate::codec;
pub use codec::{Call, Codec, Field};
pub(crate) use codec::{Source, Target};
pub use context::Context;
pub use json::Json;
pub(crate) use json::{from_json, to_json};
pub use machine::Machine;
pub(crate) use machine::replay;
pub use refusal::Refusal;
pub use row::{Route, Row};
pub use watch::{Era, Warn, Watch};

use crate::error::{self, Error};
use crate::mods::Mods;

/// Rows, each with a name and routes of its own.
#[derive(Clone, Default)]
pub struct Registry {
    /// Sorted by name.
    rows: Vec<Row>,
    mods: Option<Mods>,
}

impl Registry {
    /// The library's own codecs, functions and machines.
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Registry> = LazyLock::new(|| {
            let mut registry = Registry::default();
            let added = rows::all()
                .into_iter()
                .try_for_each(|row| registry.add(row));
            added.expect("the built-in rows do not clash");
            registry
        });
        &BUILT_IN
    }

    /// The built-in rows, and those of mod files. A file takes over any built-in channel that it declares.
    pub fn with_mods(mods: Mods) -> error::Result<Self> {
        let (mut registry, added) = (Self::built_in().clone(), mods.rows());
        for row in &mut registry.rows {
            (row.routes).retain(|route| !added.iter().any(|(_, new)| new.routes.contains(route)));
        }
        for (place, row) in added {
            (registry.add(row)).map_err(|clash| Error::usage(format_args!("{place}: {clash}")))?;
        }
        (registry.rows.iter_mut()).for_each(|row| row.mods = Some(mods.clone()));
        registry.mods = Some(mods);
        Ok(registry)
    }

    /// Those of [`with_mods`](Self::with_mods).
    pub fn mods(&self) -> Option<&Mods> {
        self.mods.as_ref()
    }

    /// Adds a row, unless another has its name or one of its routes.
    pub fn add(&mut self, row: Row) -> error::Result {
        let name = row.name();
        let Err(place) = self.place(name) else {
            return Err(Error::usage(format_args!("{name} is defined twice")));
        };
        if let Some(other) = self.routed(|route| row.routes().contains(route)) {
            let other = other.name();
            return Err(Error::usage(format_args!(
                "{name} travels where {other} does"
            )));
        }
        self.rows.insert(place, row);
        Ok(())
    }

    /// Every row, sorted by name.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The row of this kind and name.
    pub fn find(&self, kind: Kind, name: &str) -> Option<&Row> {
        Some(&self.rows[self.place(name).ok()?]).filter(|row| row.kind() == kind)
    }

    /// The codec of a custom payload's data. Bind it to a context that has this `direction`.
    pub fn on_channel(
        &self,
        era: Era,
        direction: Direction,
        channel: &Identifier<'_>,
    ) -> Option<&Row> {
        let (way, path) = ((era, direction), channel.parts().1);
        self.routed(|route| matches!(route, Route::Channel(e, d, known) if (*e, *d) == way && known == channel))
            .or_else(|| self.routed(|route| matches!(*route, Route::Path(e, d, known) if (e, d) == way && known == path)))
    }

    /// The codec of a modern packet's body.
    pub fn in_packet(&self, kind: modern::Kind) -> Option<&Row> {
        self.routed(|route| *route == Route::Packet(kind))
    }

    fn place(&self, name: &str) -> Result<usize, usize> {
        self.rows.binary_search_by(|row| row.name().cmp(name))
    }

    fn routed(&self, is_sought: impl Fn(&Route) -> bool) -> Option<&Row> {
        self.rows
            .iter()
            .find(|row| row.routes().iter().any(&is_sought))
    }
}
