//! The game's own packets, which every client has to read.

use std::io::{self, Read};

use flate2::{Compression, read::ZlibEncoder};
use mobwire::beta::packet::{
    BlockChange, Chat, ChunkData, Components, DestroyEntity, EntityMetadata, EntityMove, SetSlot,
    SpawnMob, WindowItems,
};
use mobwire::beta::tracker::{Entry, Position, Tracker, Value};
use mobwire::beta::{Angle, Delta, Dialect, Fixed, Item};
use mobwire::wire::{EntityId, List, Slot};

use super::{Client, HOME};
use crate::check::Outcome;

const WOLF: EntityId = EntityId(2);
const WOLF_KIND: i8 = 95;
const NEVER_SPAWNED: EntityId = EntityId(999);
const INVENTORY_SLOTS: usize = 45;
const STONE: u8 = 1;

impl Client {
    /// Sends an inventory and ground to stand on.
    pub(super) fn furnish(&mut self) -> Outcome {
        let stage = |client: &mut Self| {
            client.playing()?;
            client.link.dialect = client.dialect()?;
            client.probe(queue_world)
        };
        self.once(|client| &mut client.furnished, stage)
    }
}

fn queue_world(Client { link, .. }: &mut Client) {
    let is_retroapi = link.dialect.is_retroapi();
    let no_components = is_retroapi.then_some(Components(None));
    link.queue(WindowItems {
        window_id: 0,
        items: vec![None; INVENTORY_SLOTS].into(),
        components: (no_components.clone()).map(|none| vec![none; INVENTORY_SLOTS].into()),
    });
    link.queue(SetSlot {
        window_id: -1,
        slot: -1,
        item: None,
        components: no_components,
    });
    // Two layers of a column: 512 blocks, then three nibbles for each.
    let layers = io::repeat(STONE).take(512).chain(io::repeat(0).take(768));
    let mut data = Vec::new();
    let packed = ZlibEncoder::new(layers, Compression::fast()).read_to_end(&mut data);
    packed.expect("it reads from memory");
    link.queue(ChunkData {
        x: 0,
        y: HOME[1] as i16 - 2,
        z: 0,
        size_x_minus_one: 15,
        size_y_minus_one: 1,
        size_z_minus_one: 15,
        data: (&data).into(),
        extended_blocks: is_retroapi.then(List::default),
        extended_metadata: is_retroapi.then(List::default),
        block_data: (link.dialect == Dialect::RetroApi).then(List::default),
    });
    // Wool of colour 14: a reader in the wrong dialect cannot take that byte for a keep-alive.
    link.queue(BlockChange {
        x: 0,
        y: 64,
        z: 0,
        block_id: 35,
        block_metadata: 14,
    });
}

pub(super) fn dialect(client: &mut Client) -> Outcome {
    client.furnish()
}

pub(super) fn split(client: &mut Client) -> Outcome {
    let outcome = client.probe(|Client { link, .. }| {
        link.splits_writes = true;
        let message = "§7mobwire sends this line a byte at a time".into();
        link.queue(Chat { message });
    });
    client.link.splits_writes = false;
    outcome
}

pub(super) fn trackers(client: &mut Client) -> Outcome {
    // A wolf's own slots, and then slots that it lacks and that the game passes over.
    let values = [
        (0, Value::Byte(0)),
        (16, Value::Byte(0)),
        (17, Value::String("\u{7f}".into())),
        (18, Value::Int(0x7f)),
        (20, Value::Short(0x7f7f)),
        (21, Value::Float(f32::MAX.into())),
        (
            22,
            Value::Item(Item {
                id: 1,
                count: 1,
                damage: 0x7f,
            }),
        ),
        (
            31,
            Value::Position(Position {
                x: 0x7f,
                y: 0x7f,
                z: 0x7f,
            }),
        ),
    ];
    let entries = values.map(|(slot, value)| Entry {
        slot: Slot(slot),
        value,
    });
    let [x, y, z] = [4, 64, 4].map(|blocks| Fixed(blocks * 32));
    client.probe(|Client { link, .. }| {
        let (entity_id, metadata) = (WOLF, Tracker::new(&entries));
        link.queue(SpawnMob {
            entity_id,
            kind: WOLF_KIND,
            x,
            y,
            z,
            yaw: Angle(0),
            pitch: Angle(0),
            metadata: metadata.clone(),
        });
        link.queue(EntityMetadata {
            entity_id,
            metadata,
        });
    })
}

pub(super) fn unknown_entity(client: &mut Client) -> Outcome {
    client.probe(|Client { link, .. }| {
        let (entity_id, [dx, dy, dz]) = (NEVER_SPAWNED, [Delta(1); 3]);
        link.queue(EntityMove {
            entity_id,
            dx,
            dy,
            dz,
        });
        let metadata = Tracker::from_iter([Entry {
            slot: Slot(0),
            value: Value::Byte(0),
        }]);
        link.queue(EntityMetadata {
            entity_id,
            metadata,
        });
        link.queue(DestroyEntity { entity_id });
    })
}
