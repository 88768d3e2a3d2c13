//! Tracked values: the replica of each family, a derived schema, and the walker's observer.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::sync::LazyLock;

use mobwire::IntoOwned;
use mobwire::beta::tracker::{self, Beta, EntityFlags, FloatBits, Tracker};
use mobwire::modern::entity_data::{self, Custom, FIRST_MOB_INDEX, Value};
use mobwire::modern::{Component, EntityData, Modern, Opaque, Protocol, Sizing};
use mobwire::sync::{Family, Replica, Schema, Store, Update};
use mobwire::walker::{Observer, Walker};
use mobwire::wire::{EntityId, Slot, Text};
use mobwire::{Decode, Encode};

use super::{Pair, transact};
use crate::invariants::{is_accepted, valid_messages};
use crate::mutate::Dice;

/// The model of one entity's values.
pub(super) type Slots<F> = BTreeMap<Slot, <F as Family>::Value<'static>>;

/// Sets the entries one by one, and stops at one that changes its slot's type.
pub(super) fn set_each<F: Family>(slots: &mut Slots<F>, update: &impl Update<F>) -> Option<()> {
    let set = update.try_each(
        |slot, value| match slots.insert(slot, value.clone().into_owned()) {
            Some(old) if F::type_of(&old) != F::type_of(value) => Err(()),
            _ => Ok(()),
        },
    );
    set.ok().filter(|()| update.unreadable_from().is_none())
}

pub(super) fn slots_of<F: Family>(replica: &Replica<F>) -> Slots<F> {
    let entries = replica.entries().iter().map(F::parts);
    entries.map(|(slot, value)| (slot, value.clone())).collect()
}

fn fields_of<S: Schema>(first: Slot, schema: &S) -> Slots<S::Family> {
    let mut store = Store::new();
    store
        .declare_schema_at(first, schema)
        .expect("what was decoded can be sent");
    slots_of(store.values())
}

/// [`set_each`], where the slots that are not there already are passed over.
fn set_fields<F: Family>(fields: &mut Slots<F>, update: &impl Update<F>) -> Option<()> {
    let set = update.try_each(|slot, value| match fields.get_mut(&slot) {
        Some(field) if F::type_of(field) != F::type_of(value) => Err(()),
        field => {
            field
                .into_iter()
                .for_each(|field| *field = value.clone().into_owned());
            Ok(())
        }
    });
    set.ok().filter(|()| update.unreadable_from().is_none())
}

/// How a family's lists stand on the wire. Beta ignores the protocol.
pub(super) trait Wire: Family {
    /// A schema with fields in some of the first slots.
    type Fields: Schema<Family = Self> + Default + Debug;

    fn generate(protocol: Protocol, dice: &mut Dice<'_>) -> Option<Vec<u8>>;

    fn decode(protocol: Protocol, bytes: &[u8]) -> Option<impl Update<Self>>;
}

#[derive(Debug, Default, Schema)]
#[schema(Beta)]
pub(super) struct BetaFields {
    #[slot(0)]
    flags: EntityFlags,
    #[slot(1)]
    name: Text<'static>,
    #[slot(2)]
    bits: FloatBits,
    #[slot(3)]
    size: f32,
}

/// A few entries, mostly in the first slots, so that they meet.
pub(super) fn tracker(dice: &mut Dice<'_>) -> Tracker<'static> {
    let entries = (0..dice.below(4)).filter_map(|_| {
        let entry: tracker::Entry<'static> = dice.maybe()?;
        let slot = if dice.one_in(4) {
            entry.slot
        } else {
            Slot(entry.slot.0 % 4)
        };
        Some(tracker::Entry { slot, ..entry })
    });
    entries.collect()
}

impl Wire for Beta {
    type Fields = BetaFields;

    fn generate(_: Protocol, dice: &mut Dice<'_>) -> Option<Vec<u8>> {
        tracker(dice).to_vec().ok()
    }

    fn decode(_: Protocol, bytes: &[u8]) -> Option<impl Update<Self>> {
        Tracker::decode(bytes).ok()
    }
}

#[derive(Debug, Default, Schema)]
#[schema(Modern)]
pub(super) struct ModernFields {
    #[slot(0)]
    flags: u8,
    #[slot(3)]
    size: f32,
    #[slot(4)]
    owner: String,
    #[slot(6)]
    name: Option<Component<'static>>,
}

/// The values in the vectors, since chance makes no item stack or particle.
static MODERN_VALUES: LazyLock<Vec<Value<'static>>> = LazyLock::new(|| {
    let lists = valid_messages("modern/entity-data").filter_map(|(context, bytes)| {
        EntityData::decode_with(bytes, context.required::<Protocol>("protocol").ok()?).ok()
    });
    let values =
        lists.flat_map(|data| Vec::from_iter(data.entries.iter().map(|entry| entry.value)));
    values
        .filter(|value| format!("{value:?}").len() < 1000)
        .collect()
});

const MOD_SERIALIZER: i32 = 256;

/// One mod's values take a byte. Any other's end the list in a tail.
fn sizing(protocol: Protocol) -> Sizing<'static> {
    Sizing::new(protocol)
        .with_sizer(&|opaque, _| (opaque == Opaque::Serializer(MOD_SERIALIZER)).then_some(1))
}

impl Wire for Modern {
    type Fields = ModernFields;

    fn generate(protocol: Protocol, dice: &mut Dice<'_>) -> Option<Vec<u8>> {
        let entries = (0..dice.below(4)).filter_map(|_| {
            let value = match dice.below(8) {
                0..4 => dice.pick(&MODERN_VALUES).clone(),
                4 => Value::Custom(Custom {
                    serializer: MOD_SERIALIZER,
                    bytes: vec![dice.any()].into(),
                }),
                _ => dice.maybe()?,
            };
            // Mostly the serializer's id, so that a slot meets its own type again.
            let usual = protocol.serializer(value.value_type())? as u8;
            let index = Slot(if dice.one_in(4) {
                dice.below(8) as u8
            } else {
                usual
            });
            Some(entity_data::Entry { index, value })
        });
        EntityData::new(EntityId(1), Vec::from_iter(entries))
            .to_vec_with(sizing(protocol))
            .ok()
    }

    fn decode(protocol: Protocol, bytes: &[u8]) -> Option<impl Update<Self>> {
        let data = EntityData::decode_with(bytes, sizing(protocol)).ok()?;
        assert_eq!(data.entries.iter().count(), data.entries.len());
        Some(data)
    }
}

pub(super) struct Lists<F: Wire> {
    protocol: Protocol,
    holder: Holder<F>,
    model: Slots<F>,
}

enum Holder<F: Wire> {
    Replica(Replica<F>),
    Schema(F::Fields),
}

impl<F: Wire> Holder<F> {
    fn slots(&self) -> Slots<F> {
        match self {
            Self::Replica(replica) => slots_of(replica),
            Self::Schema(fields) => fields_of(Slot(0), fields),
        }
    }
}

impl<F: Wire> Pair for Lists<F> {
    fn new(dice: &mut Dice<'_>) -> Self {
        let holder = if dice.any() {
            Holder::Schema(F::Fields::default())
        } else {
            Holder::Replica(Replica::default())
        };
        Self {
            protocol: *dice.pick(Protocol::ALL),
            model: holder.slots(),
            holder,
        }
    }

    fn update(&mut self, dice: &mut Dice<'_>) -> Option<Vec<u8>> {
        F::generate(self.protocol, dice)
    }

    fn receive(&mut self, bytes: &[u8]) -> (bool, bool) {
        let Some(list) = F::decode(self.protocol, bytes) else {
            return (false, false);
        };
        let (applied, modelled) = match &mut self.holder {
            Holder::Replica(replica) => (
                replica.apply(&list),
                transact(&mut self.model, |slots| set_each(slots, &list)),
            ),
            Holder::Schema(fields) => (
                fields.apply(&list),
                transact(&mut self.model, |slots| set_fields(slots, &list)),
            ),
        };
        (is_accepted(&applied), modelled)
    }

    fn assert_agree(&self, case: &dyn Display) {
        assert_eq!(
            self.holder.slots(),
            self.model,
            "{case} in {}",
            self.protocol
        );
    }
}

pub(super) struct Walkers {
    observer: Observer,
    model: Slots<Modern>,
}

impl Pair for Walkers {
    fn new(_: &mut Dice<'_>) -> Self {
        Self {
            observer: Observer::new(FIRST_MOB_INDEX),
            model: fields_of(FIRST_MOB_INDEX, &Walker::default()),
        }
    }

    fn update(&mut self, dice: &mut Dice<'_>) -> Option<Vec<u8>> {
        self.observer.tick();
        let mut walker = Walker {
            change_code: dice.below(8) as i32,
            ..dice.any()
        };
        let flags = |stance| [0, 1, 2].map(|flag| flag == stance);
        [walker.standing, walker.sneaking, walker.crawling] = flags(dice.below(3));
        [
            walker.was_standing,
            walker.was_sneaking,
            walker.was_crawling,
        ] = flags(dice.below(3));
        let entries = (fields_of(FIRST_MOB_INDEX, &walker).into_iter())
            .filter(|_| !dice.one_in(16))
            .map(|(index, value)| entity_data::Entry { index, value });
        EntityData::new(EntityId(1), Vec::from_iter(entries))
            .to_vec_with(Protocol::V763)
            .ok()
    }

    fn receive(&mut self, bytes: &[u8]) -> (bool, bool) {
        let Some(list) = Modern::decode(Protocol::V763, bytes) else {
            return (false, false);
        };
        let before = self.observer;
        let applied = is_accepted(&self.observer.apply(&list));
        assert!(
            applied || self.observer == before,
            "a refusal changed the transition"
        );
        let modelled = transact(&mut self.model, |slots| {
            set_fields(slots, &list)?;
            let values = Vec::from_iter(slots.values());
            let has_one = |flags: &[&Value<'_>]| {
                flags
                    .iter()
                    .filter(|flag| ***flag == Value::Boolean(true))
                    .count()
                    == 1
            };
            (has_one(&values[..3])
                && has_one(&values[3..6])
                && matches!(values[6], Value::Int(0..=6)))
            .then_some(())
        });
        (applied, modelled)
    }

    fn assert_agree(&self, case: &dyn Display) {
        let walker = self.observer.walker();
        assert_eq!(fields_of(FIRST_MOB_INDEX, walker), self.model, "{case}");
        assert_eq!(walker.stance(), Some(self.observer.stance()), "{case}");
    }
}
