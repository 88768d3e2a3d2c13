//! Mod files: a mod's own payloads and entities, declared in TOML. docs/mod-files.md has the format.
//!
//! ```
//! use mobwire_suite::mods::Mods;
//! use mobwire_suite::registry::{Context, Registry};
//!
//! let text = r#"
//!     format = 1
//!     [payload."mymod:roar"]
//!     direction = "clientbound"
//!     fields = ["entity: entity_id", "pitch: optional<f32>"]
//! "#;
//! let registry = Registry::with_mods(Mods::parse([("mymod.toml", text)])?)?;
//! let roar = registry.find(mobwire_vectors::Kind::Codec, "mymod/roar").unwrap();
//! assert_eq!(roar.bind(Context::default())?.decode(&[7, 0])?.get(), r#"{"entity":7,"pitch":null}"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cases;
mod declare;
mod document;
mod entity;
mod resolve;
mod rows;
mod scope;
mod syntax;
mod traffic;
mod types;
mod view;
mod write;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use bumpalo::Bump;
use mobwire::modern::{Opaque, Protocol};
use mobwire::wire::shape::Shape;
use self_cell::{MutBorrow, self_cell};

use self::declare::Declarations;
pub use self::entity::Entity;
use self::scope::Scope;
use crate::error::{Error, Result};
use crate::input::read_file;

/// The most bytes in a mod file.
const MAX_SIZE: usize = 1 << 20;

self_cell!(
    /// A shape borrows its parts, so they live in an arena beside it.
    struct Loaded {
        owner: (Vec<String>, MutBorrow<Bump>),
        #[covariant]
        dependent: Declarations,
    }
);

/// What some mod files declare. A clone shares it.
#[derive(Clone)]
pub struct Mods(Arc<Loaded>);

impl Mods {
    /// Reads these files. An error names the file, the line and the cause.
    pub fn load(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let read = |path: &Path| {
            Ok((
                path.display().to_string(),
                read_file(path).map_err(|error| Error::file(path, error))?,
            ))
        };
        let files = paths
            .iter()
            .map(|path| read(path.as_ref()))
            .collect::<Result<Vec<_>>>()?;
        Self::parse(
            files
                .iter()
                .map(|(name, text)| (name.as_str(), text.as_str())),
        )
    }

    /// The same, from the name and the text of each file.
    pub fn parse<'f>(files: impl IntoIterator<Item = (&'f str, &'f str)>) -> Result<Self> {
        let files = Vec::from_iter(files);
        let names = files.iter().map(|(name, _)| name.to_string()).collect();
        let loaded = Loaded::try_new((names, MutBorrow::new(Bump::new())), |(_, arena)| {
            let (arena, mut declared) = (&*arena.borrow_mut(), Declarations::default());
            for (name, text) in files {
                if text.len() > MAX_SIZE {
                    return Err(format!("{name}: a mod file has at most {MAX_SIZE} bytes"));
                }
                declared.read(name, text, arena)?;
            }
            Ok(declared)
        });
        Ok(Self(Arc::new(loaded.map_err(Error::usage)?)))
    }

    /// The [`Sizer`](mobwire::modern::Sizer) for the files' serializers, item components and particles.
    pub fn sizer(
        &self,
        protocol: Protocol,
    ) -> impl Fn(Opaque, &[u8]) -> Option<usize> + Send + Sync + use<> {
        let mods = self.clone();
        move |opaque, input| mods.scope(Some(protocol)).size(opaque, input)
    }

    /// The layout of one of the files' codecs, such as `mymod/roar`, for the library's interpreter.
    pub fn shape(&self, codec: &str) -> Option<Shape<'_>> {
        let mut messages = self.declared().messages.iter();
        Some(messages.find(|it| it.heading.subject == codec)?.of.shape)
    }

    fn declared(&self) -> &Declarations<'_> {
        self.0.borrow_dependent()
    }

    fn scope(&self, protocol: Option<Protocol>) -> Scope<'_> {
        Scope::new(protocol, self.declared())
    }
}

/// The names of the files.
impl fmt::Display for Mods {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.borrow_owner().0.join(", "))
    }
}

impl fmt::Debug for Mods {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mods({self})")
    }
}
