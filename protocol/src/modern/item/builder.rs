//! Building a stack for one protocol.

use alloc::{string::String, vec::Vec};

use super::{ItemStack, Key, tag};
use crate::modern::bound::ensure_whole;
use crate::modern::layouts::stacks::COMPONENT;
use crate::modern::{Component, Feature, Sizing};
use crate::wire::nbt::{self, Nbt, OrEnd, Root, TagError, ToTag, compound, list};
use crate::wire::{IdentifierRules, Length, Sink, VarInt, Verdict};
use crate::{Decode, Error, ErrorKind, Layout};

const NO_PLACE: &str = "an empty stack has no place here";

/// Builds an [`ItemStack`]. [`build`](Self::build) reports the first thing that was wrong.
///
/// What is a component from protocol 766 goes into the stack's tag before it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder<'s> {
    sizing: Sizing<'s>,
    item: i32,
    count: i32,
    added: Run,
    removed: Run,
    enchantments: Run,
    named_enchantments: Vec<(String, i16)>,
    tag: Option<Nbt<'static>>,
    error: Option<Error>,
}

/// The elements of a list, already written.
#[derive(Clone, Debug, Default)]
struct Run {
    count: usize,
    bytes: Vec<u8>,
}

impl Run {
    fn push(&mut self) -> &mut Vec<u8> {
        self.count += 1;
        &mut self.bytes
    }

    fn write(&self, out: &mut Vec<u8>) -> Verdict {
        VarInt.write_length(self.count, out, "elements")?;
        out.put(&self.bytes);
        Ok(())
    }
}

impl<'s> Builder<'s> {
    pub(super) fn new(sizing: Sizing<'s>, item: i32, count: i32) -> Self {
        Self {
            sizing,
            item,
            count,
            added: Run::default(),
            removed: Run::default(),
            enchantments: Run::default(),
            named_enchantments: Vec::new(),
            tag: None,
            error: None,
        }
    }

    /// Sets how much of its durability is used up.
    pub fn damage(self, damage: i32) -> Self {
        if !self.has_components() {
            return self.attempt("damage", |builder| {
                builder.merge(tag::DAMAGE.holding(damage))
            });
        }
        self.add("damage", |out, _| damage.write(out, VarInt))
    }

    /// Sets the name that a player or a command would give it.
    pub fn custom_name(self, name: &Component<'_>) -> Self {
        if !self.has_components() {
            return self.attempt("custom_name", |builder| {
                builder.merge(tag::NAME.holding(tag::json(name)?))
            });
        }
        self.add("custom_name", |out, sizing| {
            name.write(out, sizing.protocol)
        })
    }

    /// Sets the name that stands in for the item's own. There is none before protocol 766.
    pub fn item_name(self, name: &Component<'_>) -> Self {
        self.add("item_name", |out, sizing| name.write(out, sizing.protocol))
    }

    /// Sets the lines below its name.
    pub fn lore(self, lines: &[Component<'_>]) -> Self {
        if !self.has_components() {
            return self.attempt("lore", |builder| {
                let lines = lines.iter().map(tag::json).collect::<Result<Vec<_>, _>>()?;
                builder.merge(tag::LORE.holding(list(&lines)))
            });
        }
        self.add("lore", |out, sizing| {
            VarInt.write_length(lines.len(), out, "elements")?;
            lines
                .iter()
                .try_for_each(|line| line.write(out, sizing.protocol))
        })
    }

    /// Adds an enchantment: by name up to protocol 765, and then by id.
    pub fn enchant<'k>(self, enchantment: impl Into<Key<'k>>, level: i32) -> Self {
        self.attempt("enchantments", |builder| match (enchantment.into(), builder.has_components()) {
            (Key::Id(id), true) => {
                let out = builder.enchantments.push();
                id.write(out, VarInt).and(level.write(out, VarInt))
            }
            (Key::Name(name), false) => {
                IdentifierRules::Game.check(name.as_bytes())?;
                ErrorKind::ensure_within(level, 0, tag::MAX_LEVEL)?;
                builder.named_enchantments.push((name.into(), level as i16));
                Ok(())
            }
            _ => Err(ErrorKind::Invalid {
                reason: "an enchantment is given by its name up to protocol 765, and then by its id",
            }),
        })
    }

    /// Sets what mods and commands keep on it: a [`compound`], a view of one, or an [`Nbt`] with a
    /// nameless root. Up to protocol 765 its entries join the others in the stack's tag.
    pub fn custom_data(self, data: impl ToTag) -> Self {
        if !self.has_components() {
            return self.attempt("custom_data", |builder| builder.merge(data));
        }
        self.add("custom_data", |out, _| {
            nbt::write(data, Root::NAMELESS, out).map_err(TagError::into_kind)
        })
    }

    /// Sets the whole tag of a stack before protocol 766, from its bytes under `Root::from(protocol)`.
    pub fn nbt(self, tag: &Nbt<'_>) -> Self {
        self.attempt("nbt", |builder| {
            let reason = "from protocol 766 a stack has components in place of `nbt`";
            ErrorKind::ensure(!builder.has_components(), reason)?;
            nbt::read(tag, builder.sizing.protocol.into()).map_err(|error| error.kind())?;
            builder.tag = Some(tag.clone().into_owned());
            Ok(())
        })
    }

    /// Sets the stacks in a container, such as a shulker box, by slot. Some may be empty.
    pub fn container(self, slots: &[ItemStack<'_>]) -> Self {
        if !self.has_components() {
            return self.attempt("container", |builder| {
                ErrorKind::ensure_at_most(slots.len(), 256, "slots")?;
                let filled = (0..=u8::MAX)
                    .map(Some)
                    .zip(slots)
                    .filter(|(_, stack)| !stack.is_empty());
                builder.merge_stacks(tag::CONTAINER, filled)
            });
        }
        self.add("container", |out, sizing| {
            VarInt.write_length(slots.len(), out, "elements")?;
            slots.iter().try_for_each(|stack| {
                if sizing.protocol.has(Feature::ITEM_TEMPLATES) || stack.is_empty() {
                    (!stack.is_empty()).write(out, ())?;
                }
                match stack.is_empty() {
                    true => Ok(()),
                    false => write_inner(stack, out, sizing),
                }
            })
        })
    }

    /// Sets the stacks in a bundle. None may be empty.
    pub fn bundle_contents(self, stacks: &[ItemStack<'_>]) -> Self {
        self.stacks("bundle_contents", tag::BUNDLE, stacks)
    }

    /// Sets the stacks that a crossbow is loaded with. None may be empty.
    pub fn charged_projectiles(mut self, stacks: &[ItemStack<'_>]) -> Self {
        const NAME: &str = "charged_projectiles";
        if !self.has_components() {
            self = self.attempt(NAME, |builder| {
                builder.merge(tag::IS_CHARGED.holding(!stacks.is_empty()))
            });
        }
        self.stacks(NAME, tag::PROJECTILES, stacks)
    }

    /// Adds any component, by name or by id, from its bytes. A mod's needs a sizer that knows it.
    pub fn component<'k>(self, component: impl Into<Key<'k>>, data: &[u8]) -> Self {
        self.attempt("added", |builder| {
            builder.write_component(&component.into(), |out, _| {
                out.put(data);
                Ok(())
            })
        })
    }

    /// Takes a component from the item's defaults.
    pub fn remove<'k>(self, component: impl Into<Key<'k>>) -> Self {
        self.attempt("removed", |builder| {
            let id = builder.component_id(&component.into())?;
            id.write(builder.removed.push(), VarInt)
        })
    }

    /// The stack, checked as a reader would check it.
    pub fn build(mut self) -> Result<ItemStack<'static>, Error> {
        if self.enchantments.count > 0 {
            let levels = core::mem::take(&mut self.enchantments);
            self = self.add("enchantments", |out, sizing| {
                levels.write(out)?;
                match sizing.protocol.has(Feature::TOOLTIP_DISPLAY) {
                    true => Ok(()),
                    false => true.write(out, ()),
                }
            });
        }
        if !self.named_enchantments.is_empty() {
            let levels = core::mem::take(&mut self.named_enchantments);
            let levels = list(levels.iter().map(|(id, level)| {
                compound(move |entry| {
                    entry.put("id", id).put("lvl", level);
                })
            }));
            self = self.attempt("enchantments", |builder| {
                builder.merge(tag::ENCHANTMENTS.holding(levels))
            });
        }
        let mut bytes = Vec::new();
        let built = self.attempt("item_stack", |builder| builder.write(&mut bytes));
        built.error.map_or(Ok(()), Err)?;
        ItemStack::decode_with(&bytes, built.sizing).map(ItemStack::into_owned)
    }

    fn write(&self, out: &mut Vec<u8>) -> Verdict {
        let most = if self.has_components() {
            i32::MAX
        } else {
            i8::MAX.into()
        };
        let reason = "the count is below 1, or above 127 before protocol 766";
        ErrorKind::ensure((1..=most).contains(&self.count), reason)?;
        if !self.has_components() {
            true.write(out, ())?;
            self.item.write(out, VarInt)?;
            (self.count as i8).write(out, ())?;
            return self.tag.write(out, OrEnd(self.sizing.protocol.into()));
        }
        self.count.write(out, VarInt)?;
        self.item.write(out, VarInt)?;
        VarInt.write_length(self.added.count, out, "elements")?;
        VarInt.write_length(self.removed.count, out, "elements")?;
        out.put(&self.added.bytes);
        out.put(&self.removed.bytes);
        Ok(())
    }

    fn stacks(self, name: &'static str, path: tag::Path, stacks: &[ItemStack<'_>]) -> Self {
        if !self.has_components() {
            let unplaced = stacks.iter().map(|stack| (None, stack));
            return self.attempt(name, |builder| builder.merge_stacks(path, unplaced));
        }
        self.add(name, |out, sizing| {
            VarInt.write_length(stacks.len(), out, "elements")?;
            stacks
                .iter()
                .try_for_each(|stack| write_inner(stack, out, sizing))
        })
    }

    fn merge_stacks<'i>(
        &mut self,
        path: tag::Path,
        stacks: impl Iterator<Item = (Option<u8>, &'i ItemStack<'i>)>,
    ) -> Verdict {
        let protocol = self.sizing.protocol;
        let saved = stacks.map(|(slot, stack)| {
            ErrorKind::ensure(!stack.is_empty(), NO_PLACE)?;
            let saved = tag::by_name(stack, protocol)?;
            Nbt::build(saved.in_slot(slot, protocol)?, Root::NAMELESS).map_err(TagError::into_kind)
        });
        let saved = saved.collect::<Result<Vec<_>, _>>()?;
        self.merge(path.holding(list(&saved)))
    }

    /// Adds the entries of a compound to the tag.
    fn merge(&mut self, entries: impl ToTag) -> Verdict {
        let root = Root::from(self.sizing.protocol);
        let mut tag = Nbt::build(entries, root).map_err(TagError::into_kind)?;
        if let Some(earlier) = &self.tag
            && let [Some(earlier), Some(later)] =
                [earlier, &tag].map(|tag| nbt::read(tag, root).ok()?.into_compound())
        {
            let both = Nbt::build(tag::merged(earlier, later), root);
            tag = both.map_err(TagError::into_kind)?;
        }
        self.tag = Some(tag);
        Ok(())
    }

    fn add(
        self,
        name: &'static str,
        write: impl FnOnce(&mut Vec<u8>, Sizing<'s>) -> Verdict,
    ) -> Self {
        self.attempt(name, |builder| builder.write_component(&name.into(), write))
    }

    /// Each is checked alone, or bytes left over from one could pass for the next.
    fn write_component(
        &mut self,
        key: &Key<'_>,
        write: impl FnOnce(&mut Vec<u8>, Sizing<'s>) -> Verdict,
    ) -> Verdict {
        let (id, start) = (self.component_id(key)?, self.added.bytes.len());
        let out = self.added.push();
        id.write(out, VarInt)?;
        write(out, self.sizing)?;
        ensure_whole(&out[start..], &COMPONENT, self.sizing)
    }

    fn component_id(&self, key: &Key<'_>) -> Result<i32, ErrorKind> {
        let reason = "a stack has no components before protocol 766";
        ErrorKind::ensure(self.has_components(), reason)?;
        let reason = "this protocol has no component of that name";
        match key {
            Key::Id(id) => Ok(*id),
            Key::Name(name) => {
                (self.sizing.protocol.component_id(name)).ok_or(ErrorKind::Invalid { reason })
            }
        }
    }

    fn has_components(&self) -> bool {
        self.sizing.protocol.has(Feature::ITEM_COMPONENTS)
    }

    fn attempt(mut self, field: &'static str, step: impl FnOnce(&mut Self) -> Verdict) -> Self {
        if self.error.is_none() {
            self.error = step(&mut self).err().map(|kind| Error::new(kind, 0, field));
        }
        self
    }
}

/// Writes a stack as it stands inside a component.
fn write_inner(stack: &ItemStack<'_>, out: &mut Vec<u8>, sizing: Sizing<'_>) -> Verdict {
    ErrorKind::ensure(!stack.is_empty(), NO_PLACE)?;
    let start = out.len();
    stack.write(out, sizing)?;
    if sizing.protocol.has(Feature::ITEM_TEMPLATES) {
        let width = |bytes: &[u8]| bytes.iter().take_while(|byte| **byte >= 0x80).count() + 1;
        let count = width(&out[start..]);
        let item = width(&out[start + count..]);
        out[start..][..count + item].rotate_left(count);
    }
    Ok(())
}
