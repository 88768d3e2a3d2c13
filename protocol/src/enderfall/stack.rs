//! What is inside a shown stack: the game's own NBT for it.

use alloc::vec::Vec;

use crate::modern::{Protocol, item::SavedStack};
use crate::wire::nbt::{self, Root, TagError};
use crate::{Error, ErrorKind};

/// The root has a name on every version, and the SDK sets its own memory budget.
const ROOT: Root = Root::NAMED.with_budget(65_536);

/// Reads the bytes of a [`ShownStack`](super::ShownStack) that is not empty.
///
/// It makes the SDK's checks, but for those that need the game's registry: that the item exists,
/// that its components are sound, and that so many of it fit in a stack.
pub fn read_stack(bytes: &[u8], protocol: Protocol) -> Result<SavedStack<'_>, Error> {
    let reason = "a stack is not a compound";
    let stack = nbt::read(bytes, ROOT)?.into_compound();
    (stack.ok_or(ErrorKind::Invalid { reason }))
        .and_then(|stack| SavedStack::from_compound(&stack, protocol))
        .map_err(|kind| Error::new(kind, 0, "stack"))
}

/// Appends the bytes of a stack, for [`Storage::write_stack`](super::Storage::write_stack).
pub fn write_stack(
    stack: &SavedStack<'_>,
    protocol: Protocol,
    out: &mut Vec<u8>,
) -> Result<(), TagError> {
    nbt::write(stack.to_tag(protocol)?, ROOT, out)
}
