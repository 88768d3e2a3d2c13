//! Typed values of what most programs want: components from protocol 766, and before it the tag.

use alloc::borrow::Cow;

use super::{Data, ItemStack, SavedStack, tag};
use crate::Decode;
use crate::modern::Component;
use crate::wire::nbt::{self, Compound, Root, Tag};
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
        let component = self.component("damage").and_then(|damage| damage.int());
        component.or_else(|| tag::int(self.tagged(tag::DAMAGE)?))
    }

    /// The name that a player or a command gave it.
    pub fn custom_name(&self) -> Option<Component<'_>> {
        let component = self.component("custom_name").and_then(text);
        component.or_else(|| tag::text(self.tagged(tag::NAME)?))
    }

    /// The name that stands in for the item's own. There is none before protocol 766.
    pub fn item_name(&self) -> Option<Component<'_>> {
        text(self.component("item_name")?)
    }

    /// The lines below its name.
    pub fn lore(&self) -> impl Iterator<Item = Component<'_>> {
        let lines = parts(self.component("lore")).filter_map(text);
        lines.chain(self.listed(tag::LORE).filter_map(tag::text))
    }

    /// Its enchantments, but not those that a book stores.
    pub fn enchantments(&self) -> impl Iterator<Item = Enchantment<'_>> {
        let levels = self
            .component("enchantments")
            .and_then(|all| all.get("levels"));
        let by_id = parts(levels).filter_map(|entry| {
            let mut numbers = entry.parts().filter_map(|part| part.int());
            let (key, level) = (numbers.next()?.into(), numbers.next()?);
            Some(Enchantment { key, level })
        });
        by_id.chain(self.listed(tag::ENCHANTMENTS).filter_map(tag::enchantment))
    }

    /// What mods and commands keep on it. Up to protocol 765 that is the stack's whole tag.
    pub fn custom_data(&self) -> Option<Compound<'_>> {
        self.tag()
            .or_else(|| compound(self.component("custom_data")?))
    }

    /// The stacks in a container, by slot and empty ones included; or else in a bundle or a crossbow.
    ///
    /// Up to protocol 765 they are kept by name, and are copied out. One whose name has no id here
    /// comes as `Err`: a mod's item, or any without the feature `names`.
    pub fn contents(&self) -> impl Iterator<Item = Result<ItemStack<'_>, SavedStack<'_>>> {
        let mut holders = ["container", "bundle_contents", "charged_projectiles"].into_iter();
        let by_id = parts(holders.find_map(|name| self.component(name)));
        let by_name =
            (self.tag().zip(self.protocol())).map(|(tag, protocol)| tag::contents(&tag, protocol));
        (by_id.filter_map(ItemStack::from_data).map(Ok)).chain(by_name.into_iter().flatten())
    }

    pub(super) fn tag(&self) -> Option<Compound<'_>> {
        compound(self.field("nbt")?)
    }

    fn tagged(&self, path: tag::Path) -> Option<Tag<'_>> {
        path.find(&self.tag()?)
    }

    fn listed(&self, path: tag::Path) -> impl Iterator<Item = Tag<'_>> {
        self.tagged(path)
            .and_then(Tag::into_list)
            .into_iter()
            .flatten()
    }
}

fn parts(data: Option<Data<'_>>) -> impl Iterator<Item = Data<'_>> {
    data.into_iter().flat_map(|data| data.parts())
}

pub(super) fn tag_bytes(data: Data<'_>) -> Option<(&[u8], Root)> {
    match data.value() {
        Value::Nbt(bytes, root) => Some((bytes, root)),
        _ => None,
    }
}

fn compound(data: Data<'_>) -> Option<Compound<'_>> {
    let (bytes, root) = tag_bytes(data)?;
    nbt::read(bytes, root).ok()?.into_compound()
}

fn text(data: Data<'_>) -> Option<Component<'_>> {
    Component::decode_with(data.bytes(), data.scope().protocol()).ok()
}
