//! RetroAPI's mirror. The model has each entity's position, vehicle and tracked values.

use std::collections::BTreeMap;
use std::fmt::Display;

use mobwire::aerbunny::Aerbunny;
use mobwire::beta::tracker::{Beta, Tracker, Value};
use mobwire::beta::{Clientbound, Delta, Dialect, Fixed, packet};
use mobwire::osl::{Message, Packet250};
use mobwire::retroapi::{EntityType, Kind, Mirror, Registry, SpawnEntity, SpawnMob, channels};
use mobwire::wire::{EntityId, Slot};
use mobwire::{Decode, Encode};

use super::tracked::{Slots, set_each, slots_of, tracker};
use super::{Pair, transact};
use crate::invariants::is_accepted;
use crate::mutate::Dice;

const LIMIT: usize = 3;
const DART: &str = "m:dart";
const HANDLERS: [&str; 3] = [Aerbunny::HANDLER, DART, "m:unregistered"];

pub(super) struct Entities {
    mirror: Mirror,
    model: World,
}

#[derive(Clone, Default)]
struct World {
    player: Option<(EntityId, i8)>,
    entities: BTreeMap<EntityId, Entity>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Entity {
    position: [Fixed; 3],
    vehicle: Option<EntityId>,
    values: Slots<Beta>,
}

impl World {
    fn apply(&mut self, packet: &Clientbound<'_>) -> Option<()> {
        use Clientbound as P;
        let none = Tracker::default();
        match packet {
            P::SpawnPlayer(p) => {
                self.spawn(p.entity_id, [p.x, p.y, p.z], Slots::<Beta>::new(), &none)?
            }
            P::SpawnItem(p) => {
                self.spawn(p.entity_id, [p.x, p.y, p.z], Slots::<Beta>::new(), &none)?
            }
            P::SpawnObject(p) => {
                self.spawn(p.entity_id, [p.x, p.y, p.z], Slots::<Beta>::new(), &none)?
            }
            P::SpawnMob(p) => self.spawn(
                p.entity_id,
                [p.x, p.y, p.z],
                Slots::<Beta>::new(),
                &p.metadata,
            )?,
            P::SpawnPainting(p) => {
                let [x, y, z] = [p.x, p.y, p.z].map(|block| block.checked_mul(32).map(Fixed));
                self.spawn(p.entity_id, [x?, y?, z?], Slots::<Beta>::new(), &none)?;
            }
            P::CustomPayload(payload) => self.spawn_modded(payload)?,
            P::EntityMove(p) => self.step(p.entity_id, [p.dx, p.dy, p.dz])?,
            P::EntityMoveLook(p) => self.step(p.entity_id, [p.dx, p.dy, p.dz])?,
            P::EntityTeleport(p) => self.entities.get_mut(&p.entity_id)?.position = [p.x, p.y, p.z],
            P::EntityMetadata(p) => set_each(&mut self.entities.get_mut(&p.entity_id)?.values, p)?,
            P::AttachEntity(p) => {
                let is_repeat = self.entities.get(&p.entity_id)?.vehicle == Some(p.vehicle_id);
                self.unseat(p.vehicle_id);
                self.entities.get_mut(&p.entity_id)?.vehicle =
                    Some(p.vehicle_id).filter(|id| id.0 >= 0 && !is_repeat);
            }
            P::DestroyEntity(p) => {
                self.entities.remove(&p.entity_id)?;
                self.unseat(p.entity_id);
            }
            P::EntityLook(packet::EntityLook { entity_id, .. })
            | P::EntityVelocity(packet::EntityVelocity { entity_id, .. })
            | P::EntityIdle(packet::EntityIdle { entity_id })
            | P::EntityStatus(packet::EntityStatus { entity_id, .. })
            | P::EntityEquipment(packet::EntityEquipment { entity_id, .. })
            | P::Animation(packet::Animation { entity_id, .. })
            | P::UseBed(packet::UseBed { entity_id, .. }) => _ = self.entities.get(entity_id)?,
            P::LoginResponse(p) => self.enter(p.entity_id, p.dimension),
            P::Respawn(p) => {
                if let Some((id, _)) = self
                    .player
                    .filter(|&(_, dimension)| dimension != p.dimension)
                {
                    self.enter(id, p.dimension);
                }
            }
            _ => {}
        }
        Some(())
    }

    fn unseat(&mut self, vehicle: EntityId) {
        for entity in self.entities.values_mut() {
            entity.vehicle.take_if(|ridden| *ridden == vehicle);
        }
    }

    fn enter(&mut self, id: EntityId, dimension: i8) {
        self.player = Some((id, dimension));
        self.entities = [(id, Entity::default())].into();
    }

    fn spawn(
        &mut self,
        id: EntityId,
        position: [Fixed; 3],
        values: Slots<Beta>,
        list: &Tracker<'_>,
    ) -> Option<()> {
        let mut entity = Entity {
            position,
            vehicle: None,
            values,
        };
        set_each(&mut entity.values, list)?;
        self.unseat(id);
        self.entities.insert(id, entity);
        (self.entities.len() <= LIMIT).then_some(())
    }

    fn spawn_modded(&mut self, payload: &packet::CustomPayload<'_>) -> Option<()> {
        if let Some(p) = SpawnMob::from_packet(payload).ok()? {
            let bunny =
                (p.handler == Aerbunny::HANDLER).then(|| Aerbunny::entity_type(&p.handler))?;
            self.spawn(
                p.entity_id,
                [p.x, p.y, p.z],
                slots_of(bunny.defaults.values()),
                &p.tracker,
            )?;
        }
        if let Some(p) = SpawnEntity::from_packet(payload).ok()? {
            let flags = (p.handler == DART).then(|| [(Slot(0), Value::Byte(0))].into())?;
            self.spawn(
                p.entity_id,
                [p.x, p.y, p.z],
                flags,
                &p.tracker.unwrap_or_default(),
            )?;
        }
        Some(())
    }

    fn step(&mut self, id: EntityId, deltas: [Delta; 3]) -> Option<()> {
        for (axis, delta) in self.entities.get_mut(&id)?.position.iter_mut().zip(deltas) {
            axis.0 = axis.0.checked_add(delta.0.into())?;
        }
        Some(())
    }
}

impl Pair for Entities {
    fn new(_: &mut Dice<'_>) -> Self {
        let mut registry = Registry::new();
        for of in [
            Aerbunny::entity_type(Aerbunny::HANDLER),
            EntityType::new(DART, Kind::NonLiving),
        ] {
            registry.register(of).expect("the two types are sound");
        }
        Self {
            mirror: Mirror::new(registry).with_limit(LIMIT),
            model: World::default(),
        }
    }

    fn update(&mut self, dice: &mut Dice<'_>) -> Option<Vec<u8>> {
        let entity_id = EntityId(dice.below(LIMIT + 1) as i32);
        let (handler, tracker) = ((*dice.pick(&HANDLERS)).into(), tracker(dice));
        let frame: channels::Clientbound<'_> = match dice.below(8) {
            0 => SpawnMob {
                handler,
                entity_id,
                tracker,
                ..dice.maybe()?
            }
            .into(),
            1 => SpawnEntity {
                handler,
                entity_id,
                tracker: Some(tracker),
                ..dice.maybe()?
            }
            .into(),
            choice => {
                let packet: Clientbound<'_> = match choice {
                    2 => packet::EntityMetadata {
                        entity_id,
                        metadata: tracker,
                    }
                    .into(),
                    _ => dice.maybe()?,
                };
                // Every packet about an entity starts with its id.
                let mut bytes = packet.to_vec_with(Dialect::Vanilla).ok()?;
                if let Some(id) = bytes.get_mut(1..5) {
                    id.copy_from_slice(&entity_id.0.to_be_bytes());
                }
                return Some(bytes);
            }
        };
        frame.to_vec_with(Packet250).ok()
    }

    fn receive(&mut self, bytes: &[u8]) -> (bool, bool) {
        let Ok(packet) = Clientbound::decode_with(bytes, Dialect::Vanilla) else {
            return (false, false);
        };
        let before = self.mirror.clone();
        let applied = self.mirror.apply(&packet);
        // The model lacks angles, velocities and species: those change only where the mirror says.
        let named = applied
            .as_ref()
            .ok()
            .copied()
            .flatten()
            .map(|change| change.entity());
        for (id, entity) in before.entities() {
            let may_differ = named.is_some_and(|named| named.is_none_or(|named| named == id));
            assert!(
                may_differ || self.mirror.get(id) == Some(entity),
                "{packet:?} changed {id}"
            );
        }
        (
            is_accepted(&applied),
            transact(&mut self.model, |world| world.apply(&packet)),
        )
    }

    fn assert_agree(&self, case: &dyn Display) {
        let shown = self.mirror.entities().map(|(id, entity)| {
            let position = [entity.pose.x, entity.pose.y, entity.pose.z];
            (
                id,
                Entity {
                    position,
                    vehicle: entity.vehicle,
                    values: slots_of(&entity.values),
                },
            )
        });
        assert_eq!(BTreeMap::from_iter(shown), self.model.entities, "{case}");
        assert_eq!(
            self.mirror.player(),
            self.model.player.map(|(id, _)| id),
            "{case}"
        );
    }
}
