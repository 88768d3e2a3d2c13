//! The test vectors and recorded connections of `mobwire`, embedded and typed.
//!
//! The vectors are plain JSON files, described by [`SCHEMA`], that an implementation in any
//! language can read. This crate embeds them for Rust code: [`cases`] gives those of one codec,
//! function or machine, and [`files`] gives them all.
//!
//! ```
//! use mobwire_vectors::Test;
//!
//! let case = mobwire_vectors::cases("aerbunny/jump").find(|case| case.id == "empty").unwrap();
//! assert_eq!(case.test, Test::Invalid { bytes: vec![] });
//! ```

pub mod captures;
mod json;
mod model;

use std::sync::LazyLock;

pub use json::ParseError;
pub use model::{Case, Expected, Kind, Outcome, Step, Test, VectorFile};

/// The JSON Schema of a vector file.
pub const SCHEMA: &str = include_str!("../schema.json");

/// The embedded files as text, sorted by path.
pub static SOURCES: &[Source] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// An embedded vector file, unparsed.
#[derive(Clone, Copy, Debug)]
pub struct Source {
    /// Where the file lies in the suite, such as `beta/tracker.json`.
    pub path: &'static str,
    /// Its JSON.
    pub text: &'static str,
}

/// Every embedded file, in the order of [`SOURCES`]. They are parsed on the first call.
pub fn files() -> &'static [VectorFile] {
    static FILES: LazyLock<Vec<VectorFile>> = LazyLock::new(|| SOURCES.iter().map(parse).collect());
    &FILES
}

/// The embedded cases of one codec, function or machine, from every file that names it.
pub fn cases(subject: &str) -> impl Iterator<Item = &'static Case> {
    files()
        .iter()
        .filter(move |file| file.subject == subject)
        .flat_map(|file| &file.cases)
}

fn parse(source: &Source) -> VectorFile {
    source
        .text
        .parse()
        .unwrap_or_else(|error| panic!("embedded file {}: {error}", source.path))
}
