//! What must hold for every input. The fuzz targets and the seeded tests run these same checks.
//!
//! A check takes any bytes, and panics with the message at fault if the library breaks its promise.

mod block;
mod codecs;
mod items;
mod machines;
mod mods;
mod own;
mod replicas;
mod streams;
mod tags;
mod views;
mod world;

use std::fmt::Display;
use std::ops::AddAssign;

use mobwire_vectors::Test;

pub use own::{Scratch, check_replica, layout, value};

/// One promise of the library.
#[derive(Clone, Copy, Debug)]
pub struct Invariant {
    /// The name of its fuzz target.
    pub name: &'static str,
    /// Tries one input.
    pub check: fn(&[u8]) -> Tally,
    /// Inputs to start from, made of the vectors and the captures.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

macro_rules! invariants {
    ($($(#[doc = $doc:literal])* $constant:ident $name:literal: $check:path, $seeds:path;)*) => {
        $($(#[doc = $doc])*
        pub const $constant: Invariant = Invariant { name: $name, check: $check, seeds: $seeds };)*

        /// Every invariant.
        pub const ALL: &[Invariant] = &[$($constant),*];
    };
}

invariants! {
    /// What any codec decodes can be read to its end and encoded, and then decodes to the same value.
    DECODE "decode": codecs::decode, codecs::decode_seeds;
    /// A value is refused with nothing written, or takes its predicted size and decodes to itself.
    ENCODE "encode": codecs::encode, codecs::encode_seeds;
    /// A Beta stream gives the same packets and the same error however it is split.
    BETA_STREAM "beta_stream": streams::beta::check, streams::beta::seeds;
    /// So does a modern connection, and what one end encodes the other decodes.
    MODERN_STREAM "modern_stream": streams::modern::check, streams::modern::seeds;
    /// Each replica agrees with a plain model over good, damaged and stale updates.
    REPLICAS "replicas": replicas::check, noise;
    /// The mirrors of viewers on mixed protocols converge on what a modern publisher is told.
    MODERN_WORLD "modern_world": world::check, noise;
    /// An action that any machine refuses leaves no trace in it.
    MACHINES "machines": machines::check, machines::seeds;
    /// A mod file is refused with its line, or passes the cases that are made of it.
    MOD_FILE "mod_file": mods::file, mods::file_seeds;
    /// What a mod file's layout decodes can be encoded, and then decodes to the same value.
    MOD_LAYOUTS "mod_layouts": mods::layouts, mods::layout_seeds;
    /// An EnderFall publisher's bytes do not depend on undeclared slots and tanks.
    DISCLOSURE "disclosure": block::disclosure, noise;
    /// A tag keeps its value through the writer and through SNBT, and so does a name through a component.
    TAGS "tags": tags::check, tags::seeds;
}

/// How the messages of an input fared. It shows whether a check gets past the first bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Those that passed.
    pub accepted: usize,
    /// Those that did not.
    pub refused: usize,
}

impl From<bool> for Tally {
    fn from(is_accepted: bool) -> Self {
        Self {
            accepted: is_accepted.into(),
            refused: (!is_accepted).into(),
        }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.accepted += other.accepted;
        self.refused += other.refused;
    }
}

/// Whether `outcome` is an acceptance. A refusal must have words, and be safe to print.
fn is_accepted<T, E: Display>(outcome: &Result<T, E>) -> bool {
    if let Err(refusal) = outcome {
        let words = refusal.to_string();
        assert!(
            !words.is_empty() && !words.contains(char::is_control),
            "{words:?}"
        );
    }
    outcome.is_ok()
}

/// The messages that the vectors of a codec hold to be valid, with their contexts.
fn valid_messages(
    codec: &str,
) -> impl Iterator<Item = (crate::registry::Context<'static>, &'static [u8])> {
    mobwire_vectors::cases(codec).filter_map(|case| match &case.test {
        Test::Valid { bytes, .. } => Some((
            crate::registry::Context::new(case.context.as_ref()),
            &bytes[..],
        )),
        _ => None,
    })
}

/// Seeds for a check that only rolls dice: any bytes will do, and compressed ones are the most varied.
fn noise() -> Vec<Vec<u8>> {
    let capture = mobwire_vectors::captures::BETA_VANILLA.clientbound;
    capture.chunks(1024).take(200).map(Vec::from).collect()
}
