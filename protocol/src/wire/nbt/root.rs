//! How a whole tag begins, and the limits below it.

use super::kind;
use crate::wire::{ErrorKind, Layout, Length, Parsed, Quiet, Sink, U16, Verdict, mutf8};

/// The deepest that a compound or a list may lie, with the root at 0.
pub const MAX_DEPTH: usize = 512;

/// The most memory that the game lets a [budgeted](Root::budgeted) tag take, by its own estimate.
pub const MEMORY_BUDGET: usize = 2_097_152;

/// The form of a whole tag: how its root begins, and what the reader takes below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, crate::IntoOwned)]
pub struct Root {
    flavour: Flavour,
    budget: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flavour {
    Beta,
    Named,
    Nameless,
    NamelessAny,
}

impl Root {
    /// Beta 1.7.3: a named compound, with no int or long arrays in it.
    pub const BETA: Self = Self::of(Flavour::Beta);
    /// Up to 1.20.1, and in files: a compound whose name is skipped unread.
    pub const NAMED: Self = Self::of(Flavour::Named);
    /// From 1.20.2: a compound with no name.
    pub const NAMELESS: Self = Self::of(Flavour::Nameless);
    /// A tag of any type with no name, as text components are from 1.20.3.
    pub const NAMELESS_ANY: Self = Self::of(Flavour::NamelessAny);

    const fn of(flavour: Flavour) -> Self {
        Self {
            flavour,
            budget: None,
        }
    }

    /// The same root, where the game also applies its [`MEMORY_BUDGET`].
    pub const fn budgeted(self) -> Self {
        self.with_budget(MEMORY_BUDGET as u32)
    }

    /// The same root, for a mod that gives the game's reader a budget of its own.
    pub const fn with_budget(self, bytes: u32) -> Self {
        Self {
            budget: Some(bytes),
            ..self
        }
    }

    /// The budget, if there is one that a tag of `size` bytes could exceed.
    #[inline]
    pub(super) fn budget_for(self, size: usize) -> Option<usize> {
        /// No byte adds more than this to the game's estimate.
        const MOST_MEMORY_PER_BYTE: usize = 64;
        let budget = self.budget? as usize;
        (size > budget / MOST_MEMORY_PER_BYTE).then_some(budget)
    }

    #[inline]
    pub(super) fn has_name(self) -> bool {
        matches!(self.flavour, Flavour::Beta | Flavour::Named)
    }

    /// Passes the types that a root may have.
    #[inline]
    pub(super) fn check_kind(self, found: u8) -> Verdict {
        ErrorKind::ensure(
            found == kind::COMPOUND || self.flavour == Flavour::NamelessAny,
            "the NBT root is not a compound",
        )
    }

    /// Passes the types of array that the version has.
    #[inline]
    pub(super) fn check_array(self, array: u8) -> Verdict {
        if self.flavour == Flavour::Beta && array != kind::BYTE_ARRAY {
            return Err(ErrorKind::unknown("NBT tag type", array));
        }
        Ok(())
    }

    /// Reads up to the root's payload, and gives its type.
    #[inline]
    pub(super) fn parse_header(self, input: &[u8]) -> Parsed<'_, u8> {
        let (input, kind) = u8::parse(input, (), &mut Quiet)?;
        self.check_kind(kind)?;
        let payload = match self.flavour {
            Flavour::Beta => mutf8::parse(input)?.0,
            Flavour::Named => U16.parse_bytes(input)?.0,
            Flavour::Nameless | Flavour::NamelessAny => input,
        };
        Ok((payload, kind))
    }

    /// For a layout that writes its own entries: the start of a compound root, with an empty name if it takes one.
    #[inline]
    pub fn write_header(self, out: &mut impl Sink) {
        out.put(&[kind::COMPOUND]);
        if self.has_name() {
            out.put(&[0, 0]);
        }
    }
}

/// Passes a compound or a list that lies inside `depth` others.
#[inline]
pub(super) fn check_depth(depth: usize) -> Verdict {
    ErrorKind::ensure_at_most(depth, MAX_DEPTH, "levels of NBT")
}
