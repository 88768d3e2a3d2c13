//! Where a stack keeps its common values up to protocol 765: in its tag.

use alloc::{format, vec::Vec};

use super::{Enchantment, ItemStack, Key, SavedStack};
use crate::modern::{Component, Protocol};
use crate::wire::nbt::{Compound, Tag, TagError, ToTag, compound};
use crate::{Decode, Encode, ErrorKind};

/// A key of the tag, and perhaps one below it.
#[derive(Clone, Copy)]
pub(super) struct Path(Option<&'static str>, &'static str);

pub(super) const DAMAGE: Path = Path(None, "Damage");
pub(super) const NAME: Path = Path(Some("display"), "Name");
pub(super) const LORE: Path = Path(Some("display"), "Lore");
pub(super) const ENCHANTMENTS: Path = Path(None, "Enchantments");
pub(super) const CONTAINER: Path = Path(Some("BlockEntityTag"), "Items");
pub(super) const BUNDLE: Path = Path(None, "Items");
pub(super) const PROJECTILES: Path = Path(None, "ChargedProjectiles");
pub(super) const IS_CHARGED: Path = Path(None, "Charged");

/// The game clamps an enchantment's level to this.
pub(super) const MAX_LEVEL: i32 = 255;

impl Path {
    pub(super) fn find<'a>(self, tag: &Compound<'a>) -> Option<Tag<'a>> {
        match self.0 {
            Some(outer) => tag.get(outer)?.into_compound()?.get(self.1),
            None => tag.get(self.1),
        }
    }

    /// A tag that holds only `value`, here.
    pub(super) fn holding(self, value: impl ToTag) -> impl ToTag {
        compound(move |tag| {
            let inner = compound(|inner| {
                inner.put(self.1, &value);
            });
            match self.0 {
                Some(outer) => tag.put(outer, inner),
                None => tag.put(self.1, &value),
            };
        })
    }
}

/// The entries of both. Where they share a key the later wins, but two compounds are merged.
pub(super) fn merged<'t>(earlier: Compound<'t>, later: Compound<'t>) -> impl ToTag {
    compound(move |both| {
        for (key, value) in earlier.clone() {
            if later.get(&key.reborrow().into_str()).is_none() {
                both.put(key, value);
            }
        }
        for (key, value) in later.clone() {
            match (earlier.get(&key.reborrow().into_str()), value) {
                (Some(Tag::Compound(earlier)), Tag::Compound(later)) => {
                    both.put(key, merged(earlier, later))
                }
                (_, value) => both.put(key, value),
            };
        }
    })
}

/// The game takes any number for an int.
pub(super) fn int(tag: Tag<'_>) -> Option<i32> {
    match tag {
        Tag::Float(value) => Some(value.0 as i32),
        Tag::Double(value) => Some(value.0 as i32),
        other => Some(other.integer()? as i32),
    }
}

/// Text in a tag is JSON, in 765 too.
pub(super) fn text(tag: Tag<'_>) -> Option<Component<'_>> {
    Some(Component::from_json(tag.into_text()?.into_str()))
}

pub(super) fn json<'c>(text: &'c Component<'_>) -> Result<&'c str, ErrorKind> {
    let reason = "a stack's text is JSON up to protocol 765";
    text.json().ok_or(ErrorKind::Invalid { reason })
}

pub(super) fn enchantment(tag: Tag<'_>) -> Option<Enchantment<'_>> {
    let entry = tag.into_compound()?;
    Some(Enchantment {
        key: Key::Name(entry.get("id")?.into_text()?.into_str()),
        level: entry
            .get("lvl")
            .and_then(int)
            .unwrap_or(0)
            .clamp(0, MAX_LEVEL),
    })
}

type Held<'a> = Result<ItemStack<'a>, SavedStack<'a>>;

pub(super) fn contents<'a>(tag: &Compound<'a>, protocol: Protocol) -> Vec<Held<'a>> {
    let stacks = |path: Path| Some(path.find(tag)?.into_list()?.filter_map(Tag::into_compound));
    let read = |stack: &Compound<'a>| match SavedStack::from_compound(stack, protocol) {
        Ok(saved) => by_id(&saved, protocol).ok_or(saved),
        Err(_) => Ok(ItemStack::EMPTY),
    };
    let Some(placed) = stacks(CONTAINER) else {
        let loose = stacks(BUNDLE).or_else(|| stacks(PROJECTILES));
        return loose
            .into_iter()
            .flatten()
            .map(|stack| read(&stack))
            .collect();
    };
    let mut slots = Vec::new();
    for stack in placed {
        let slot = usize::from(stack.get("Slot").and_then(int).unwrap_or(0) as u8);
        slots.resize(slots.len().max(slot + 1), Ok(ItemStack::EMPTY));
        slots[slot] = read(&stack);
    }
    slots
}

fn by_id(saved: &SavedStack<'_>, protocol: Protocol) -> Option<ItemStack<'static>> {
    let ("minecraft", name) = saved.id.parts() else {
        return None;
    };
    let stack = ItemStack::builder(protocol, item_id(protocol, name)?, saved.count);
    match saved.tag() {
        Some(tag) => stack.custom_data(tag).build().ok(),
        None => stack.build().ok(),
    }
}

/// `stack` as it stands in another's tag.
pub(super) fn by_name(
    stack: &ItemStack<'_>,
    protocol: Protocol,
) -> Result<SavedStack<'static>, ErrorKind> {
    // Encoding picks this protocol's stack from one that was joined with `or`.
    let bytes = stack.to_vec_with(protocol).map_err(|error| error.kind())?;
    let stack = ItemStack::decode_with(&bytes, protocol).map_err(|error| error.kind())?;
    let reason =
        "up to protocol 765 a stack inside another needs its name, and so the feature `names`";
    let name = item_name(protocol, stack.item()).ok_or(ErrorKind::Invalid { reason })?;
    let saved = SavedStack::new(format!("minecraft:{name}"), stack.count());
    match stack.tag() {
        Some(tag) => saved.with_tag(tag).map_err(TagError::into_kind),
        None => Ok(saved),
    }
}

core::cfg_select! {
    feature = "names" => {
        fn item_id(protocol: Protocol, name: &str) -> Option<i32> {
            protocol.item_id(name)
        }

        fn item_name(protocol: Protocol, id: i32) -> Option<&'static str> {
            protocol.item_name(id)
        }
    }
    _ => {
        fn item_id(_: Protocol, _: &str) -> Option<i32> {
            None
        }

        fn item_name(_: Protocol, _: i32) -> Option<&'static str> {
            None
        }
    }
}
