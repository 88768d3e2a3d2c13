//! A stack with another count.

use alloc::vec::Vec;

use super::super::bound::{Bound, View};
use super::ItemStack;
use crate::Encode;
use crate::modern::Feature;
use crate::wire::VarInt;

impl ItemStack<'_> {
    /// The same items in another number, unless its protocol has no such stack.
    pub(in crate::modern) fn with_count(&self, count: i32) -> Option<ItemStack<'static>> {
        let own = self.reborrow().into_owned();
        let (view, old) = (own.0.first(), own.field("count").filter(|_| count > 0)?);
        let start = view.bytes.len() - old.input().len();
        let mut bytes = Vec::from(&view.bytes[..start]);
        match view.protocol?.has(Feature::ITEM_COMPONENTS) {
            true => count.encode_with(&mut bytes, VarInt).ok()?,
            false => i8::try_from(count).ok()?.encode(&mut bytes).ok()?,
        }
        bytes.extend_from_slice(&view.bytes[start + old.bytes().len()..]);
        Some(
            ItemStack(Bound::Borrowed(View {
                bytes: &bytes,
                ..view
            }))
            .into_owned(),
        )
    }
}
