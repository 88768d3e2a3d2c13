//! The one world, which ticks twenty times a second.

use std::collections::BTreeMap;
use std::time::Duration;

use bytes::Bytes;
use mobwire::modern::entity_data::{FIRST_MOB_INDEX, Value};
use mobwire::modern::*;
use mobwire::sync::Store;
use mobwire::walker::{self, Stance};
use mobwire::wire::{EntityId, Slot, Tick};
use tokio::sync::mpsc;

use crate::common::{Result, WALKER_TYPE};
use crate::props;

pub(crate) const SPAWN: [f64; 3] = [8.0, 64.0, 8.0];

const WALKER: EntityId = EntityId(1);
const DROPPED_SWORD: EntityId = EntityId(2);
pub(crate) const FIRST_PLAYER: i32 = 3;

/// Where a dropped item keeps its stack.
const STACK: Slot = Slot(8);
/// In chunks.
const VIEW_DISTANCE: u8 = 10;

/// A player who has got into play.
pub(crate) struct Viewer {
    pub id: EntityId,
    pub connection: Follower,
    pub frames: mpsc::Sender<Bytes>,
}

pub(crate) async fn run(mut arrivals: mpsc::UnboundedReceiver<Viewer>) -> Result {
    let mut walker = walker::Publisher::new(FIRST_MOB_INDEX, Store::new())?;
    let mut world = populate(&walker)?;
    let mut viewers = BTreeMap::new();
    let mut ticks = tokio::time::interval(Duration::from_millis(50));

    for now in (0..).map(Tick) {
        ticks.tick().await;
        while let Ok(viewer) = arrivals.try_recv() {
            world.add_viewer(viewer.id, &viewer.connection, SPAWN, VIEW_DISTANCE)?;
            viewers.insert(viewer.id, viewer.frames);
        }
        walk(&mut walker, &mut world.entity(WALKER)?, now)?;

        // A viewer that misses frames is out of step for good, so one whose queue is full must go.
        let mut gone = Vec::new();
        world.tick(|id, mut frames| {
            if frames.any(|run| viewers[&id].try_send(run).is_err()) {
                gone.push(id);
            }
        });
        for id in gone {
            viewers.remove(&id);
            world.remove_viewer(id)?;
        }
    }
    Ok(())
}

fn populate(walker: &walker::Publisher) -> Result<Publisher> {
    let mut world = Publisher::new(Protocol::ALL);
    let sword = ItemStack::for_protocols(Protocol::ALL, props::sword)?;

    let walkers = EntityType::new(|_| Some(WALKER_TYPE)).with_values(walker.defaults());
    let mut mob = world.spawn(WALKER, Uuid([1; 16]), &walkers, SPAWN)?;
    mob.set_on_ground(true);
    mob.equip(EquipmentSlot::MAIN_HAND, &sword)?;

    let mut values = Store::new();
    values.declare(STACK, &Value::ItemStack(ItemStack::EMPTY))?;
    let items = EntityType::vanilla("item", Protocol::V767).ok_or("no such type")?;
    let mut dropped = world.spawn(
        DROPPED_SWORD,
        Uuid([2; 16]),
        &items.with_values(values),
        [6.5, 64.0, 8.5],
    )?;
    dropped.set(STACK, &Value::ItemStack(sword))?;
    Ok(world)
}

/// A circle of four blocks around the spawn, with another stance each second.
fn walk(walker: &mut walker::Publisher, entity: &mut EntityMut<'_>, now: Tick) -> Result {
    let degrees = (now.0 * 3 % 360) as f64;
    let (sin, cos) = degrees.to_radians().sin_cos();
    let [x, y, z] = SPAWN;
    entity.set_position([x + 4.0 * cos, y, z + 4.0 * sin])?;
    entity.set_rotation(degrees as f32, 0.0)?;
    entity.set_head_yaw(degrees as f32)?;

    walker.request(now, Stance::ALL[(now.0 / 20 % 3) as usize]);
    Ok(walker.publish(entity)?)
}
