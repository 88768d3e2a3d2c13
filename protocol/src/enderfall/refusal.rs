//! Why a snapshot was not taken, or not sent.

use core::fmt;

use crate::Error;
use crate::wire::Slot;

/// Why a replica kept its old snapshot, or a publisher sent an empty one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal<E> {
    /// The tag is malformed, over budget or at odds with the spec.
    Snapshot(Error),
    /// The caller's own code failed on a stack.
    Stack {
        /// The stack's slot.
        slot: Slot,
        /// What that code said.
        error: E,
    },
}

impl<E: fmt::Display> fmt::Display for Refusal<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Snapshot(error) => write!(f, "{error}"),
            Self::Stack { slot, error } => write!(f, "the stack in slot {slot}: {error}"),
        }
    }
}

impl<E: fmt::Debug + fmt::Display> core::error::Error for Refusal<E> {}
