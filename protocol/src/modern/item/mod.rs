//! Item stacks: checked against the layout of every one of the game's components, and read in place.
//!
//! ```
//! use mobwire::modern::{ItemStack, Protocol};
//! use mobwire::{Decode, Encode};
//!
//! let protocol = Protocol::V769;
//! let sword = ItemStack::builder(protocol, 869, 1).damage(3).enchant(32, 5).build()?;
//! let bytes = sword.to_vec_with(protocol)?;
//!
//! let seen = ItemStack::decode_with(&bytes, protocol)?;
//! assert_eq!((seen.item(), seen.count(), seen.damage()), (869, 1, Some(3)));
//! assert_eq!(seen.enchantments().next().map(|found| found.level), Some(5));
//! assert!(seen.component("lore").is_none());
//!
//! // Item and component ids move between versions.
//! assert!(seen.to_vec_with(Protocol::V770).is_err());
//! # Ok::<(), mobwire::Error>(())
//! ```

mod builder;
mod common;
mod count;
mod saved;
mod tag;

use alloc::vec::Vec;

pub use builder::Builder;
pub use common::{Enchantment, Key};
pub use saved::SavedStack;

use super::bound::{Bound, View};
use super::layouts::stacks::{INNER, STACK};
use super::version::without_namespace;
use super::{Feature, Protocol, Sizing};
use crate::Layout;
use crate::wire::nbt::Nbt;
use crate::wire::shape::{self, Shape, Value};
use crate::wire::{Parsed, Quiet, Sink, Trace, Verdict};

/// A component's value, or a part of one.
pub type Data<'a> = shape::Data<'a, Sizing<'a>>;

/// A stack of items, or an empty one, as entity data, equipment and inventories hold it.
///
/// Its form is a [`Protocol`] or a [`Sizing`]. It remembers the protocol that it was decoded or
/// built for, and any other refuses it; [`or`](Self::or) joins the stacks of several. Stacks nest up
/// to [`MAX_DEPTH`](shape::MAX_DEPTH) deep.
///
/// It holds only what differs from the item's defaults, which are not on the wire. In JSON it is
/// hex; a stack read from there is checked when it is encoded, and cannot be read until decoded.
#[derive(Clone, Debug, Eq)]
pub struct ItemStack<'a>(Bound<'a>);

impl<'a> ItemStack<'a> {
    /// No items, on any protocol.
    pub const EMPTY: Self = Self(Bound::ZERO);

    /// Starts a stack of `count` of the item with this id.
    pub fn builder(form: impl Into<Sizing<'a>>, item: i32, count: i32) -> Builder<'a> {
        Builder::new(form.into(), item, count)
    }

    /// The stack that a component or a particle holds, as in `use_remainder`, if `data` is one.
    pub fn from_data(data: Data<'a>) -> Option<Self> {
        let Some(first) = data.parts().next() else {
            return (data.value() == Value::Absent).then_some(Self::EMPTY);
        };
        let sizing = data.scope();
        data.get("count").and(data.get("item"))?;
        let is_template = sizing.protocol.has(Feature::ITEM_TEMPLATES) && first.name() == "item";
        let shape = if is_template { &INNER } else { &STACK };
        // The boolean of the old form is a part of the stack. Later it is an optional's.
        let has_components = sizing.protocol.has(Feature::ITEM_COMPONENTS);
        let input = if has_components { first } else { data }.input();
        let (_, view) = Bound::parse(input, shape, sizing, &mut Quiet).ok()?;
        Some(Self(Bound::Borrowed(View {
            is_template,
            ..view
        })))
    }

    /// The protocol that it was decoded or built for, and whose ids it gives. [`EMPTY`](Self::EMPTY)
    /// has none.
    pub fn protocol(&self) -> Option<Protocol> {
        self.0.first().protocol
    }

    /// Whether the game takes it for no items.
    pub fn is_empty(&self) -> bool {
        match self.protocol() {
            Some(_) => self.item() == 0,
            None => self.0.first().bytes == [0],
        }
    }

    /// The item's registry id. That of an empty stack is 0, air.
    pub fn item(&self) -> i32 {
        self.field("item").and_then(|item| item.int()).unwrap_or(0)
    }

    /// How many there are.
    pub fn count(&self) -> i32 {
        self.field("count")
            .and_then(|count| count.int())
            .unwrap_or(0)
    }

    /// The value of one of the game's components, such as `"food"`, unless the stack lacks or
    /// removes it. Of a repeated one the last counts. There are none before protocol 766.
    pub fn component(&self, name: &str) -> Option<Data<'_>> {
        let name = without_namespace(name);
        let mut lists = self.field("components")?.parts();
        let added = lists.next()?.parts().filter_map(component);
        let (id, data) = added.filter(|(_, data)| data.name() == name).last()?;
        let is_removed = lists
            .next()?
            .parts()
            .any(|removed| removed.int() == Some(id));
        (!is_removed).then_some(data)
    }

    /// Each added component's type and value, in wire order. A mod's value is its bytes.
    pub fn added(&self) -> impl Iterator<Item = (i32, Data<'_>)> {
        self.patch("added").filter_map(component)
    }

    /// The types of the components that are taken from the item's defaults.
    pub fn removed(&self) -> impl Iterator<Item = i32> {
        self.patch("removed").filter_map(|id| id.int())
    }

    /// The tag of a stack before protocol 766, under `Root::from(protocol)`.
    pub fn nbt(&self) -> Option<Nbt<'_>> {
        Some(Nbt::new(common::tag_bytes(self.field("nbt")?)?.0))
    }

    /// One that can also be sent on the protocols of `other`, for viewers of several versions.
    pub fn or(self, other: ItemStack<'_>) -> ItemStack<'static> {
        ItemStack(self.into_owned().0.or(other.into_owned().0, &STACK))
    }

    /// One stack that can be sent on each of `protocols`, as a [`Publisher`](super::Publisher) needs:
    /// what `build` gives for each, joined by [`or`](Self::or).
    pub fn for_protocols<E>(
        protocols: &[Protocol],
        mut build: impl FnMut(Protocol) -> Result<ItemStack<'static>, E>,
    ) -> Result<ItemStack<'static>, E> {
        let mut stacks = protocols.iter().map(|&protocol| build(protocol));
        let first = stacks.next().unwrap_or(Ok(ItemStack::EMPTY))?;
        stacks.try_fold(first, |all, next| Ok(all.or(next?)))
    }

    /// Copies the stack if it is borrowed. What a sizer said of it is kept.
    pub fn into_owned(self) -> ItemStack<'static> {
        let mut reordered = Vec::new();
        match self.0 {
            Bound::Borrowed(view) => {
                ItemStack(count_first(view, &mut reordered).into_owned(&STACK))
            }
            Bound::Owned(encodings) => ItemStack(Bound::Owned(encodings)),
        }
    }

    /// Becomes a copy of `other`, in the allocation that it already has.
    pub fn assign(&mut self, other: &ItemStack<'_>) {
        match other.0.first() {
            view if view.is_template => self.0.assign(&count_first(view, &mut Vec::new()), &STACK),
            _ => self.0.assign(&other.0, &STACK),
        }
    }

    /// The same stack, borrowed from this one if it is for one protocol.
    pub fn reborrow(&self) -> ItemStack<'_> {
        ItemStack(self.0.reborrow())
    }

    #[inline(always)]
    fn field(&self, name: &str) -> Option<Data<'_>> {
        let view = self.0.first();
        shape(view).field(view.bytes, &view.sizing()?, name)
    }

    fn patch(&self, list: &str) -> impl Iterator<Item = Data<'_>> + use<'_> {
        let list = self.field("components").and_then(|patch| patch.get(list));
        list.into_iter().flat_map(|list| list.parts())
    }
}

fn shape(view: View<'_>) -> &'static Shape<'static> {
    if view.is_template { &INNER } else { &STACK }
}

fn component(entry: Data<'_>) -> Option<(i32, Data<'_>)> {
    match entry.value() {
        Value::Variant(id) => Some((id, entry.parts().next()?)),
        _ => None,
    }
}

/// The pieces of a stack, in the order in which it is sent on its own.
fn pieces(view: View<'_>) -> [&[u8]; 3] {
    let mut parts = view
        .data(shape(view))
        .filter(|_| view.is_template)
        .into_iter()
        .flat_map(|data| data.parts());
    match (parts.next(), parts.next(), parts.next()) {
        (Some(item), Some(count), Some(patch)) => [count.bytes(), item.bytes(), patch.input()],
        _ => [view.bytes, &[], &[]],
    }
}

fn count_first<'v>(view: View<'v>, reordered: &'v mut Vec<u8>) -> Bound<'v> {
    if !view.is_template {
        return Bound::Borrowed(view);
    }
    *reordered = pieces(view).concat();
    Bound::Borrowed(View {
        bytes: reordered,
        is_template: false,
        ..view
    })
}

impl crate::IntoOwned for ItemStack<'_> {
    type Owned = ItemStack<'static>;

    fn into_owned(self) -> Self::Owned {
        self.into_owned()
    }
}

impl Default for ItemStack<'_> {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// By protocol and bytes.
impl PartialEq for ItemStack<'_> {
    fn eq(&self, other: &Self) -> bool {
        let (own, theirs) = (self.0.first(), other.0.first());
        if own.is_template == theirs.is_template {
            return self.0 == other.0;
        }
        self.reborrow().into_owned().0 == other.reborrow().into_owned().0
    }
}

#[diagnostic::do_not_recommend]
impl<'a, F: Into<Sizing<'a>> + Copy> Layout<'a, F> for ItemStack<'a> {
    const NAME: &'static str = "item_stack";

    #[inline]
    fn parse(input: &'a [u8], form: F, trace: &mut impl Trace) -> Parsed<'a, Self> {
        if let [0, rest @ ..] = input {
            return Ok((rest, Self::EMPTY));
        }
        let (rest, view) = Bound::parse(input, &STACK, form.into(), trace)?;
        Ok((rest, Self(Bound::Borrowed(view))))
    }

    fn write(&self, out: &mut impl Sink, form: F) -> Verdict {
        for piece in pieces(self.0.sendable(&STACK, form.into())?) {
            out.put(piece);
        }
        Ok(())
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for ItemStack<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut reordered = Vec::new();
        let stack = count_first(self.0.first(), &mut reordered);
        crate::wire::Blob::new(stack.first().bytes).serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for ItemStack<'_> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Bound::deserialize(deserializer).map(Self)
    }
}

#[cfg(feature = "arbitrary")]
impl<'u> arbitrary::Arbitrary<'u> for ItemStack<'_> {
    fn arbitrary(source: &mut arbitrary::Unstructured<'u>) -> arbitrary::Result<Self> {
        Bound::generate(&STACK, source).map(Self)
    }
}
