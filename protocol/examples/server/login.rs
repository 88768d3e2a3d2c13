//! What the game sends to a player who joins, in the game's order.

use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};
use mobwire::beta::ToServer;
use mobwire::beta::packet::{
    Chat, ChunkData, Components, LoginResponse, PreChunk, SetPlayerPositionLook, SetSlot,
    SpawnPosition, TimeUpdate, UpdateHealth, WindowItems,
};
use mobwire::wire::{EntityId, List, Text, Tick};

use crate::common::{EYES, Link, Result};

/// The height at which the flat world's players stand.
pub(crate) const GROUND: f64 = 64.0;
pub(crate) const SPAWN: [f64; 3] = [0.5, GROUND, 0.5];

const INVENTORY_SLOTS: usize = 45;

/// From the login's answer down to the inventory.
pub(crate) fn send_burst(
    link: &mut Link<ToServer>,
    id: EntityId,
    name: &Text,
    time: Tick,
) -> Result {
    link.send(LoginResponse {
        entity_id: id,
        username: Text::default(),
        seed: 0,
        dimension: 0,
    })?;
    let [x, y, z] = SPAWN.map(|blocks| blocks as i32);
    link.send(SpawnPosition { x, y, z })?;
    link.send(TimeUpdate { time })?;
    let message = format!("§e{name} joined the game.").into();
    link.send(Chat { message })?;
    for (chunk_x, chunk_z) in columns() {
        link.send(PreChunk {
            chunk_x,
            chunk_z,
            load: true,
        })?;
    }
    let [x, y, z] = SPAWN;
    link.send(SetPlayerPositionLook {
        x: x.into(),
        stance: (y + EYES).into(),
        y: y.into(),
        z: z.into(),
        yaw: 0.0.into(),
        pitch: 0.0.into(),
        on_ground: false,
    })?;
    link.send(TimeUpdate { time })?;

    let has_components = link.dialect.is_retroapi();
    link.send(WindowItems {
        window_id: 0,
        items: vec![None; INVENTORY_SLOTS].into(),
        components: has_components.then(|| vec![Components(None); INVENTORY_SLOTS].into()),
    })?;
    link.send(SetSlot {
        window_id: -1,
        slot: -1,
        item: None,
        components: has_components.then_some(Components(None)),
    })
}

/// What follows the burst: health, and stone to stand on.
pub(crate) fn send_terrain(link: &mut Link<ToServer>) -> Result {
    link.send(UpdateHealth { health: 20 })?;
    let (data, has_tables) = (flat_column()?, link.dialect.is_retroapi());
    columns().try_for_each(|(chunk_x, chunk_z)| {
        link.send(ChunkData {
            x: chunk_x * 16,
            y: 0,
            z: chunk_z * 16,
            size_x_minus_one: 15,
            size_y_minus_one: 127,
            size_z_minus_one: 15,
            data: (&data).into(),
            extended_blocks: has_tables.then(List::default),
            extended_metadata: has_tables.then(List::default),
            block_data: has_tables.then(List::default),
        })
    })
}

fn columns() -> impl Iterator<Item = (i32, i32)> {
    (-1..=1).flat_map(|x| (-1..=1).map(move |z| (x, z)))
}

/// Block ids with y fastest, then a nibble a block of metadata, block light and sky light.
fn flat_column() -> Result<Vec<u8>> {
    const BLOCKS: usize = 16 * 16 * 128;
    let is_stone = |index| u8::from(index % 128 < GROUND as usize);
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
    zlib.write_all(&(0..BLOCKS).map(is_stone).collect::<Vec<_>>())?;
    zlib.write_all(&[0; BLOCKS])?;
    zlib.write_all(&[0xff; BLOCKS / 2])?;
    Ok(zlib.finish()?)
}
