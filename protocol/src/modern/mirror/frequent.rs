//! The packets that nearly all of a connection is made of.

use super::Event;
use super::scene::Scene;
use crate::modern::{
    EntityData, Modern, MoveEntity, MoveRotateEntity, Protocol, RotateEntity, RotateHead,
    SetVelocity, SyncPosition, TeleportEntity,
};
use crate::sync::Refusal;

/// A packet that changes one entity and can pass no limit.
pub(super) trait Frequent {
    /// After a refusal nothing has changed.
    fn apply(&self, scene: &mut Scene, protocol: Protocol) -> Result<(), Refusal<Modern>>;
}

macro_rules! frequent {
    ($($ty:ty, |$packet:ident, $scene:ident, $protocol:pat_param| $apply:expr;)*) => {$(
        impl Frequent for $ty {
            #[inline]
            fn apply(&self, $scene: &mut Scene, $protocol: Protocol) -> Result<(), Refusal<Modern>> {
                let $packet = self;
                $apply;
                Ok(())
            }
        }
    )*};
}

frequent! {
    MoveEntity<'_>, |packet, scene, _| scene.change(packet.entity_id, |entity, own| {
        own.base = packet.path.apply_to(own.base);
        (own.position, own.on_ground) = (own.base, packet.on_ground);
        Event::Moved { entity, to: own.base }
    });
    MoveRotateEntity<'_>, |packet, scene, _| scene.change(packet.entity_id, |entity, own| {
        own.base = packet.path.apply_to(own.base);
        (own.position, own.on_ground) = (own.base, packet.on_ground);
        own.turn(packet.yaw, packet.pitch);
        Event::Moved { entity, to: own.base }
    });
    RotateEntity, |packet, scene, _| scene.change(packet.entity_id, |entity, own| {
        own.turn(packet.yaw, packet.pitch);
        own.on_ground = packet.on_ground;
        Event::Turned(entity)
    });
    RotateHead, |packet, scene, _| scene.change(packet.entity_id, |entity, own| {
        own.head_yaw = packet.head_yaw.to_degrees();
        Event::Turned(entity)
    });
    SetVelocity, |packet, scene, _| scene.change(packet.entity_id, |entity, own| {
        own.velocity = packet.velocity.to_blocks_per_tick();
        Event::Velocity(entity)
    });
    SyncPosition<'_>, |packet, scene, _| scene.place(packet.entity_id, |own| {
        own.base = packet.route.end().map_or(own.base, Into::into);
        (own.position, own.on_ground) = (own.base, packet.on_ground);
        (own.yaw, own.pitch) = (packet.yaw.0, packet.pitch.0);
    });
    TeleportEntity, |packet, scene, protocol| scene.place(packet.entity_id, |own| {
        own.teleport(packet, protocol);
        own.on_ground = packet.on_ground;
    });
    EntityData<'_>, |packet, scene, _| scene.set_values(packet)?;
}
