//! The cases of an entity's machine.

use mobwire::Layout;
use mobwire::beta::tracker;
use mobwire::modern::entity_data::{self, ValueType};
use mobwire::modern::{Protocol, Sizing};
use mobwire::wire::Quiet;
use mobwire::wire::shape::Width;
use mobwire_vectors::{Case, Test};

use super::variants::{Maker, Result, Verdict};
use super::{MAX_STEP, case, step};
use crate::mods::Mods;
use crate::mods::entity::{Entity, Meaning, Slot};
use crate::mods::write::number;

const ENTITY_ID: u8 = 7;

/// Each case starts by setting every slot, so that none depends on an entity's defaults.
pub(super) fn cases(
    mods: &Mods,
    entity: &Entity,
    maker: Maker,
    protocol: Option<Protocol>,
) -> Result<Vec<Case>> {
    let lists = Lists { maker, protocol };
    let entries = |seed| {
        Result::<Vec<_>>::from_iter(
            (seed..)
                .zip(&entity.slots)
                .map(|(seed, slot)| lists.entry(slot, seed)),
        )
    };
    let (old, new) = (entries(0)?, entries(1)?);
    let (start, end) = if protocol.is_some() {
        (&[ENTITY_ID][..], 0xff)
    } else {
        (&[][..], 0x7f)
    };
    let open = |entries: &[&[u8]]| [start, &entries.concat()].concat();
    let list = |entries: &[&[u8]]| [open(entries), vec![end]].concat();
    let (first, all) = (list(&[&old.concat()]), new.concat());

    let mut cases = Vec::new();
    let mut add = |id: &str, about: &str, is_accepted: bool, bytes: Vec<u8>| {
        let (mut state, mut steps) = (entity.blank(), Vec::new());
        // From two states, since one may hold the default to which a faulty reader falls back.
        let (own, second) = ((&bytes, is_accepted), list(&[&all]));
        for (bytes, is_accepted) in [(&first, true), own, (&second, true), own] {
            if is_accepted {
                state.extend(
                    mods.receive(entity, protocol, bytes)
                        .ok_or_else(|| format!("the case {id} cannot be made"))?,
                );
            }
            steps.push(step(bytes, is_accepted, state.clone().into()));
            maker.spend(&steps[0].outcome.state, 1)?;
        }
        let about = if is_accepted {
            about.into()
        } else {
            format!("{about} No slot changes.")
        };
        cases.push(case(protocol, id, &about, Test::Replay { steps }));
        Ok::<_, String>(())
    };
    add("empty", "A list may have no entries.", true, list(&[]))?;
    add("no-end", "The list has no end.", false, open(&[&all]))?;
    add(
        "byte-left-over",
        "A byte follows the end of the list.",
        false,
        [list(&[&all]), vec![0]].concat(),
    )?;
    // No tracker type is 7, and no serializer has a negative id.
    let unknown = protocol.map_or(vec![0xe0], |_| {
        [vec![0], number(Width::VarInt, -1)].concat()
    });
    add(
        "unknown-type",
        "The last entry has a type that does not exist.",
        false,
        list(&[&all, &unknown, &[0]]),
    )?;
    if entity.slots[0].index > 0 {
        add(
            "unnamed-slot",
            "The game's own slots may come between the mod's.",
            true,
            list(&[&lists.header(0, 0), &[1], &all]),
        )?;
    }
    for (place, slot) in entity.slots.iter().enumerate() {
        let (name, own) = (slot.name, &new[place]);
        // The other slots come first, so that a reader that applies as it goes has changed them.
        let others = [new[..place].concat(), new[place + 1..].concat()].concat();
        add(
            &format!("{name}.alone"),
            &format!("A list with only `{name}` leaves the other slots."),
            true,
            list(&[own]),
        )?;
        add(
            &format!("{name}.repeated"),
            &format!("`{name}` comes twice, and the last counts."),
            true,
            list(&[&old[place], own]),
        )?;
        let is_byte = lists.type_number(slot) == 0;
        let wrong = if is_byte {
            [lists.header(slot.index, lists.int()), lists.int_bytes(1)]
        } else {
            [lists.header(slot.index, 0), vec![1]]
        };
        add(
            &format!("{name}.wrong-type"),
            &format!("`{name}` has another type."),
            false,
            list(&[&others, &wrong.concat()]),
        )?;

        let header = lists.header(slot.index, lists.type_number(slot));
        let alike = slot.alike[usize::from(protocol.is_some())]
            .filter(|_| slot.meaning != Meaning::FloatBits);
        let Some(alike) = alike else {
            add(
                &format!("{name}.cut"),
                &format!("`{name}` is cut short."),
                false,
                open(&[&others, &own[..own.len() - 1]]),
            )?;
            let floats = [
                ("negative", -1.15),
                ("negative-zero", -0.0),
                ("nan", f32::NAN),
            ];
            for (change, float) in floats
                .into_iter()
                .filter(|_| slot.meaning == Meaning::FloatBits)
            {
                let bytes = lists.int_bytes(float.to_bits() as i32);
                add(
                    &format!("{name}.{change}"),
                    &format!("`{name}` holds the bits of {float:?}."),
                    true,
                    list(&[&header, &bytes]),
                )?;
            }
            continue;
        };
        for variant in maker
            .variants(&alike, place + 1)?
            .into_iter()
            .filter(|it| it.bytes.len() <= MAX_STEP)
        {
            let variant = variant
                .named(name)
                .between(&open(&[&others, &header]), &[end]);
            if !matches!(variant.verdict, Verdict::Either | Verdict::Unencodable) {
                add(
                    &variant.id(),
                    &variant.about(),
                    variant.verdict == Verdict::Valid,
                    variant.bytes,
                )?;
            }
        }
    }
    Ok(cases)
}

/// Spells entries of a tracker, or of entity data if there is a protocol.
struct Lists<'m> {
    maker: Maker<'m>,
    protocol: Option<Protocol>,
}

impl Lists<'_> {
    fn type_number(&self, slot: &Slot) -> i32 {
        let number = self.protocol.map_or(slot.beta.map(i32::from), |protocol| {
            protocol.serializer(slot.modern?)
        });
        number.expect("cases are made only for versions that have every slot's type")
    }

    fn int(&self) -> i32 {
        self.protocol
            .and_then(|it| it.serializer(ValueType::Int))
            .unwrap_or(tracker::ValueType::Int as i32)
    }

    fn int_bytes(&self, value: i32) -> Vec<u8> {
        number(
            self.protocol.map_or(Width::I32, |_| Width::VarInt),
            value.into(),
        )
    }

    fn header(&self, index: u8, type_number: i32) -> Vec<u8> {
        match self.protocol {
            Some(_) => [vec![index], number(Width::VarInt, type_number.into())].concat(),
            None => vec![(type_number as u8) << 5 | index],
        }
    }

    fn entry(&self, slot: &Slot, seed: usize) -> Result<Vec<u8>> {
        let value = match slot.alike[usize::from(self.protocol.is_some())] {
            _ if slot.meaning == Meaning::FloatBits => {
                self.int_bytes((seed as f32 + 0.5).to_bits() as i32)
            }
            Some(alike) => self.maker.bytes(&alike, &self.maker.sample(&alike, seed))?,
            None => [seed as u8 % 2, 0]
                .into_iter()
                .find_map(|byte| self.run_of(slot, byte))
                .unwrap_or_default(),
        };
        Ok([self.header(slot.index, self.type_number(slot)), value].concat())
    }

    /// The value that is all this byte, for a type that no field has. Zeros are one of every such type.
    fn run_of(&self, slot: &Slot, byte: u8) -> Option<Vec<u8>> {
        let run = [byte; 32];
        let rest = match self.protocol {
            Some(protocol) => {
                entity_data::Value::parse(&run, (slot.modern?, Sizing::new(protocol)), &mut Quiet)
                    .ok()?
                    .0
            }
            None if slot.beta == Some(tracker::ValueType::Item as u8) => {
                tracker::Value::parse(&run, tracker::ValueType::Item, &mut Quiet)
                    .ok()?
                    .0
            }
            None => tracker::Position::parse(&run, (), &mut Quiet).ok()?.0,
        };
        Some(run[rest.len()..].into())
    }
}
