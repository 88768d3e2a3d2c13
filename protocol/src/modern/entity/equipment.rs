//! What an entity holds and wears.

use crate::modern::bound::Checked;
use crate::modern::{Feature, ItemStack, Protocol, Sizing};
use crate::wire::{EntityId, List, Parsed, Sink, Trace, VarInt, Verdict};
use crate::{ErrorKind, Layout, model};

/// Set in a slot's byte if another entry follows.
const MORE: u8 = 0x80;

/// Some of an entity's equipment changes. Its form is a [`Protocol`] or a [`Sizing`].
#[model]
pub struct SetEquipment<'a> {
    /// The entity.
    pub entity_id: EntityId,
    /// One or more. An empty stack clears its slot.
    pub equipment: List<'a, Equipped<'a>, Sizing<'a>>,
}

/// A stack and its slot.
#[model]
pub struct Equipped<'a> {
    /// Where it is held or worn.
    pub slot: EquipmentSlot,
    /// The stack.
    pub stack: ItemStack<'a>,
}

/// A place for equipment. In JSON it is its number.
#[model]
#[derive(Copy, Hash, PartialOrd, Ord)]
pub struct EquipmentSlot(pub u8);

impl EquipmentSlot {
    /// The main hand.
    pub const MAIN_HAND: Self = Self(0);
    /// The other hand.
    pub const OFF_HAND: Self = Self(1);
    /// The feet.
    pub const FEET: Self = Self(2);
    /// The legs.
    pub const LEGS: Self = Self(3);
    /// The chest.
    pub const CHEST: Self = Self(4);
    /// The head.
    pub const HEAD: Self = Self(5);
    /// An animal's armour, from protocol 766.
    pub const BODY: Self = Self(6);
    /// A saddle, from protocol 770.
    pub const SADDLE: Self = Self(7);

    /// Its constant's name, in lower case.
    pub fn name(self) -> Option<&'static str> {
        let names = [
            "main_hand",
            "off_hand",
            "feet",
            "legs",
            "chest",
            "head",
            "body",
            "saddle",
        ];
        names.get(usize::from(self.0)).copied()
    }

    /// Whether that protocol has it.
    #[inline]
    pub fn is_in(self, protocol: Protocol) -> bool {
        self <= Self::HEAD
            || self == Self::BODY && protocol.has(Feature::BODY_SLOT)
            || self == Self::SADDLE && protocol.has(Feature::SADDLE_SLOT)
    }

    #[inline]
    pub(in crate::modern) fn check(self, protocol: Protocol) -> Verdict {
        match self.is_in(protocol) {
            true => Ok(()),
            false => Err(ErrorKind::unknown("equipment slot", self.0)),
        }
    }
}

impl<'a> Equipped<'a> {
    fn write_marked(&self, out: &mut impl Sink, sizing: Sizing<'a>, mark: u8) -> Verdict {
        let is_known = |_: &u8| self.slot.check(sizing.protocol);
        out.checked_field("slot", &(self.slot.0 | mark), (), is_known)?;
        out.field("stack", &self.stack, sizing)
    }
}

/// As the last of its list.
impl<'a> Layout<'a, Sizing<'a>> for Equipped<'a> {
    #[inline]
    fn parse(input: &'a [u8], sizing: Sizing<'a>, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let unmarked = |byte: u8| EquipmentSlot(byte & !MORE);
        let is_known = |&byte: &u8| unmarked(byte).check(sizing.protocol);
        let (input, byte) = trace.checked_field("slot", input, (), is_known)?;
        let (rest, stack) = trace.field("stack", input, sizing)?;
        let slot = unmarked(byte);
        Ok((rest, Self { slot, stack }))
    }

    fn write(&self, out: &mut impl Sink, sizing: Sizing<'a>) -> Verdict {
        self.write_marked(out, sizing, 0)
    }
}

impl<'a, F: Into<Sizing<'a>> + Copy> Layout<'a, F> for SetEquipment<'a> {
    const NAME: &'static str = "set_equipment";

    fn parse(input: &'a [u8], form: F, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let sizing = form.into();
        let (list, entity_id) = trace.field("entity_id", input, VarInt)?;
        let (rest, equipment) = trace.nest("equipment", list, |trace| {
            let (mut rest, mut count, mut has_more) = (list, 0, true);
            let mut last = list;
            while has_more {
                last = rest;
                has_more = rest.first().is_some_and(|byte| byte & MORE != 0);
                let parse = |trace: &mut _| Equipped::parse(rest, sizing, trace);
                rest = trace.element(count, rest, parse)?.0;
                count += 1;
            }
            let checked = &list[..list.len() - rest.len()];
            let sizing = Sizing {
                checked: Checked::new(last.len() - rest.len() - size_of::<EquipmentSlot>(), 0),
                ..sizing
            };
            Ok((rest, List::from_checked(checked, count, sizing)?))
        })?;
        Ok((
            rest,
            Self {
                entity_id,
                equipment,
            },
        ))
    }

    fn write(&self, out: &mut impl Sink, form: F) -> Verdict {
        out.field("entity_id", &self.entity_id, VarInt)?;
        out.nest("equipment", |out| {
            let count = self.equipment.len();
            ErrorKind::ensure(count > 0, "the packet cannot hold an empty list")?;
            self.equipment.try_each(|index, equipped| {
                let mark = if index + 1 < count { MORE } else { 0 };
                out.element(index, |out| equipped.write_marked(out, form.into(), mark))
            })
        })
    }
}
