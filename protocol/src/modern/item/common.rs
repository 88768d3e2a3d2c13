//! Typed values of the components that most programs want.

use alloc::borrow::Cow;

use super::{Data, ItemStack};
use crate::Decode;
use crate::modern::Component;
use crate::wire::nbt::Nbt;
use crate::wire::shape::Value;

/// An entry of a registry, by its id or by its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key<'a> {
    /// Its id.
    Id(i32),
    /// Its name, such as `"minecraft:sharpness"`.
    Name(Cow<'a, str>),
}

impl From<i32> for Key<'_> {
    fn from(id: i32) -> Self {
        Self::Id(id)
    }
}

impl<'a> From<&'a str> for Key<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name.into())
    }
}

/// An enchantment on a stack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enchantment<'a> {
    /// A name up to protocol 765, and then an id. From 767 the server's registry gives the ids.
    pub key: Key<'a>,
    /// Its level.
    pub level: i32,
}

impl ItemStack<'_> {
    /// How much of its durability is used up.
    pub fn damage(&self) -> Option<i32> {
        self.component("damage")?.int()
    }

    /// The name that a player or a command gave it.
    pub fn custom_name(&self) -> Option<Component<'_>> {
        text(self.component("custom_name")?)
    }

    /// The name that stands in for the item's own.
    pub fn item_name(&self) -> Option<Component<'_>> {
        text(self.component("item_name")?)
    }

    /// The lines below its name.
    pub fn lore(&self) -> impl Iterator<Item = Component<'_>> {
        parts(self.component("lore")).filter_map(text)
    }

    /// Its enchantments, but not those that a book stores.
    pub fn enchantments(&self) -> impl Iterator<Item = Enchantment<'_>> {
        let levels = self
            .component("enchantments")
            .and_then(|all| all.get("levels"));
        parts(levels).filter_map(|entry| {
            let mut numbers = entry.parts().filter_map(|part| part.int());
            let (key, level) = (numbers.next()?.into(), numbers.next()?);
            Some(Enchantment { key, level })
        })
    }

    /// What mods and commands keep on it, under `Root::from(protocol)`. Up to protocol 765 that is
    /// the stack's whole tag.
    pub fn custom_data(&self) -> Option<Nbt<'_>> {
        self.nbt().or_else(|| tag(self.component("custom_data")?))
    }

    /// The stacks in a container, by slot and empty ones included; or else in a bundle or a crossbow.
    pub fn contents(&self) -> impl Iterator<Item = ItemStack<'_>> {
        let mut holders = ["container", "bundle_contents", "charged_projectiles"].into_iter();
        parts(holders.find_map(|name| self.component(name))).filter_map(ItemStack::from_data)
    }
}

fn parts(data: Option<Data<'_>>) -> impl Iterator<Item = Data<'_>> {
    data.into_iter().flat_map(|data| data.parts())
}

pub(super) fn tag(data: Data<'_>) -> Option<Nbt<'_>> {
    match data.value() {
        Value::Nbt(bytes, _) => Some(Nbt::new(bytes)),
        _ => None,
    }
}

fn text(data: Data<'_>) -> Option<Component<'_>> {
    Component::decode_with(data.bytes(), data.scope().protocol()).ok()
}
