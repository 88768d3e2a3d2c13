//! The sword and the workbench, in each protocol's form.

use mobwire::enderfall::{self, Contents, Published, Storage, UNITS_PER_BUCKET};
use mobwire::modern::item::{Key, SavedStack};
use mobwire::modern::*;
use mobwire::wire::nbt::{Nbt, TagError};
use mobwire::wire::{Slot, Tick};

use crate::common::{Result, WORKBENCH_TYPE, workbench_spec};

const SHARPNESS: &str = "minecraft:sharpness";

pub(crate) fn sword(protocol: Protocol) -> Result<ItemStack<'static>> {
    let sharpness = match protocol.number() {
        ..766 => Key::from(SHARPNESS),
        766 => Key::Id(13),
        // Its place in `enchantments`.
        _ => Key::Id(0),
    };
    let item = protocol.item_id("diamond_sword").ok_or("no such item")?;
    let name = Component::text("Nightfall").build()?;
    Ok(ItemStack::builder(protocol, item, 1)
        .custom_name(&name)
        .enchant(sharpness, 5)
        .build()?)
}

/// From protocol 767 a server numbers the enchantments itself.
pub(crate) fn enchantments(protocol: Protocol) -> Option<RegistryData<'static>> {
    let sharpness = RegistryEntry {
        name: SHARPNESS.into(),
        data: None,
    };
    (protocol >= Protocol::V767).then(|| RegistryData {
        all: None,
        registry: Some("minecraft:enchantment".into()),
        entries: Some(vec![sharpness].into()),
    })
}

/// The chunk at the origin, with an open workbench at 10, 64, 3.
pub(crate) fn chunk(protocol: Protocol) -> Result<ChunkData<'static>> {
    let (mut publisher, mut tag) = (enderfall::Publisher::new(workbench_spec()?), Vec::new());
    publisher.controller_mut().play("open", Tick(0))?;
    if let Published::Blanked(why) = publisher.publish(&Workbench(protocol), protocol, &mut tag) {
        println!("the workbench shows nothing: {why}");
    }
    let workbench = ChunkBlockEntity {
        xz: 10 << 4 | 3,
        y: 64,
        block_entity_type: WORKBENCH_TYPE,
        nbt: Some(Nbt(tag.into())),
    };
    Ok(ChunkData {
        block_entities: vec![workbench].into(),
        ..ChunkData::new(0, 0, protocol)
    })
}

/// It holds three ingots, and half a bucket of water.
struct Workbench(Protocol);

impl Storage for Workbench {
    type Error = TagError;

    fn write_stack(&self, _: Slot, out: &mut Vec<u8>) -> std::result::Result<(), TagError> {
        enderfall::write_stack(&SavedStack::new("minecraft:iron_ingot", 3), self.0, out)
    }

    fn tank(&self, _: &str) -> Option<Contents<'_>> {
        Some(Contents {
            fluid: "minecraft:water".into(),
            amount: UNITS_PER_BUCKET / 2,
        })
    }
}
