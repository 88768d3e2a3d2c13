//! Stacks as the game saves them: in NBT, and by name.

use alloc::{borrow::Cow, vec::Vec};

use crate::modern::{Feature, Protocol};
use crate::wire::nbt::{Compound, Nbt, Root, Tag, TagError, ToTag, compound};
use crate::wire::{Blob, Identifier, IdentifierRules, Verdict};
use crate::{ErrorKind, IntoOwned};

/// A stack inside a tag, such as a block entity's. It is never empty.
///
/// It is `{id, Count, tag}` up to protocol 765, and then `{id, count, components}`. One that has a
/// tag or components is written only where they are read; one that has both, anywhere.
///
/// ```
/// use mobwire::modern::{Protocol, item::SavedStack};
/// use mobwire::wire::nbt::{Nbt, Root, compound};
///
/// let worn = compound(|components| {
///     components.put("minecraft:damage", 3);
/// });
/// let sword = SavedStack::new("minecraft:iron_sword", 1).with_components(worn)?;
/// assert_eq!(sword.damage(), Some(3));
///
/// let tag = Nbt::build(sword.to_tag(Protocol::V767)?, Root::NAMELESS)?;
/// let snbt = r#"{id:"minecraft:iron_sword",count:1,components:{"minecraft:damage":3}}"#;
/// assert_eq!(tag.snbt(Root::NAMELESS)?.to_string(), snbt);
/// assert!(sword.to_tag(Protocol::V763).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, IntoOwned)]
pub struct SavedStack<'a> {
    /// The item. It is not looked up.
    pub id: Identifier<'a>,
    /// From 1 to 127 up to protocol 765, and then to 99.
    pub count: i32,
    /// Each is the checked payload of a compound.
    tag: Option<Blob<'a>>,
    components: Option<Blob<'a>>,
}

impl<'a> SavedStack<'a> {
    /// `count` of an item, such as `"minecraft:egg"`, with nothing changed from its defaults.
    pub fn new(id: impl Into<Identifier<'a>>, count: i32) -> Self {
        Self {
            id: id.into(),
            count,
            tag: None,
            components: None,
        }
    }

    /// Reads the stack that `protocol`'s game would, or refuses one that it would drop or alter.
    pub fn from_compound(stack: &Compound<'a>, protocol: Protocol) -> Result<Self, ErrorKind> {
        let invalid = |reason| ErrorKind::Invalid { reason };
        let has_components = protocol.has(Feature::ITEM_COMPONENTS);
        let (count, data) = match has_components {
            true => (
                stack.get("count").or(Some(Tag::Int(1))),
                stack.get("components"),
            ),
            false => (stack.get("Count"), stack.get("tag")),
        };
        let id = stack.get("id").and_then(Tag::into_text);
        let count = count.and_then(|count| i32::try_from(count.integer()?).ok());
        let data = data.map(|data| {
            let reason = "a stack's tag or components are not a compound";
            let data = data.into_compound().ok_or(ErrorKind::Lossy { reason })?;
            Ok::<_, ErrorKind>(Blob::new(data.payload()))
        });
        let data = data.transpose()?;
        let (tag, components) = if has_components {
            (None, data)
        } else {
            (data, None)
        };
        let stack = Self {
            id: match id.ok_or(invalid("a stack has no id"))?.into_str() {
                Cow::Borrowed(id) => id.into(),
                Cow::Owned(id) => id.into(),
            },
            count: count.ok_or(invalid("a stack has no count"))?,
            tag,
            components,
        };
        stack.check(protocol).map(|()| stack)
    }

    /// Sets its components, for protocol 766 on: a compound with keys such as `"minecraft:damage"`.
    pub fn with_components(self, components: impl ToTag) -> Result<Self, TagError> {
        let components = Some(payload(components)?);
        Ok(Self { components, ..self })
    }

    /// Sets its tag, for protocols up to 765: a compound with keys such as `"Damage"`.
    pub fn with_tag(self, tag: impl ToTag) -> Result<Self, TagError> {
        let tag = Some(payload(tag)?);
        Ok(Self { tag, ..self })
    }

    /// What differs from the item's defaults, from protocol 766. A key that starts with `!` is a
    /// removal.
    pub fn components(&self) -> Option<Compound<'_>> {
        self.components.as_deref().map(Compound::from_checked)
    }

    /// One of its [`components`](Self::components), by a name such as `"custom_name"`.
    pub fn component(&self, name: &str) -> Option<Tag<'_>> {
        let name = Identifier::new(name);
        let is_meant = |key: &str| Identifier::new(key) == name;
        let found = self
            .components()?
            .filter(|(key, _)| is_meant(&key.reborrow().into_str()));
        Some(found.last()?.1)
    }

    /// Its tag, up to protocol 765.
    pub fn tag(&self) -> Option<Compound<'_>> {
        self.tag.as_deref().map(Compound::from_checked)
    }

    /// How much of its durability is used up.
    pub fn damage(&self) -> Option<i32> {
        super::tag::int(
            self.component("damage")
                .or_else(|| self.tag()?.get("Damage"))?,
        )
    }

    /// The compound that `protocol`'s game saves for it.
    pub fn to_tag(&self, protocol: Protocol) -> Result<impl ToTag, ErrorKind> {
        self.in_slot(None, protocol)
    }

    pub(super) fn in_slot(
        &self,
        slot: Option<u8>,
        protocol: Protocol,
    ) -> Result<impl ToTag, ErrorKind> {
        self.check(protocol)?;
        Ok(compound(move |stack| {
            stack.put("Slot", slot).put("id", self.id.as_str());
            match protocol.has(Feature::ITEM_COMPONENTS) {
                true => stack
                    .put("count", self.count)
                    .put("components", self.components()),
                false => stack.put("Count", self.count as i8).put("tag", self.tag()),
            };
        }))
    }

    fn check(&self, protocol: Protocol) -> Verdict {
        IdentifierRules::Game.check(self.id.as_str().as_bytes())?;
        ErrorKind::ensure(self.id != "minecraft:air", "a stack of air is empty")?;
        let (most, read, unread) = match protocol.has(Feature::ITEM_COMPONENTS) {
            true => (99, &self.components, &self.tag),
            false => (127, &self.tag, &self.components),
        };
        let reason = "a stack's count is from 1 to 99, or to 127 before protocol 766";
        ErrorKind::ensure((1..=most).contains(&self.count), reason)?;
        let reason = "a stack has a tag up to protocol 765, and components later";
        ErrorKind::ensure(read.is_some() || unread.is_none(), reason)
    }
}

fn payload(compound: impl ToTag) -> Result<Blob<'static>, TagError> {
    Ok(Vec::from(&Nbt::build(compound, Root::NAMELESS)?[1..]).into())
}
