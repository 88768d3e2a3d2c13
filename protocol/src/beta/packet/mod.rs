//! The 57 packets of protocol 14, and OSL's packet 250.
//!
//! A packet is an id byte and a body, with no length. [`Clientbound`] and [`Serverbound`] hold the
//! id; each body is a struct of its own, which converts into them with `into()`.

mod chunk;
mod entity;
mod extension;
mod player;
mod session;
mod spawn;
mod window;
mod world;

pub use self::{
    chunk::*, entity::*, extension::*, player::*, session::*, spawn::*, window::*, world::*,
};
use super::Dialect;
use crate::{Layout, model};

/// Packets that can own memory come first in each list, so that dropping any other is one comparison
/// instead of a second unpredictable jump.
macro_rules! packets {
    ($(#[$attribute:meta])* $name:ident { $($(#[$hint:meta])? $id:literal $variant:ident($(#[$form:meta])? $body:ty),)* }) => {
        #[model]
        #[derive(Layout)]
        #[cfg_attr(feature = "serde", serde(tag = "packet"))]
        #[repr(u8)]
        $(#[$attribute])*
        pub enum $name<'a> {$(
            #[doc = concat!("Id ", stringify!($id), ".")]
            #[wire(id = $id)]
            $(#[$hint])?
            $variant($(#[$form])? $body),
        )*}

        $(impl<'a> From<$body> for $name<'a> {
            #[inline]
            fn from(body: $body) -> Self {
                Self::$variant(body)
            }
        })*
    };
}

packets! {
    /// A packet from the server to the client.
    #[wire(form(dialect: Dialect), what = "clientbound packet id")]
    Clientbound {
        0x01 LoginResponse(LoginResponse<'a>),
        0x02 HandshakeResponse(#[wire(form = dialect)] HandshakeResponse<'a>),
        0x03 Chat(Chat<'a>),
        0x14 SpawnPlayer(SpawnPlayer<'a>),
        0x15 SpawnItem(#[wire(form = dialect)] SpawnItem<'a>),
        0x18 SpawnMob(SpawnMob<'a>),
        0x19 SpawnPainting(SpawnPainting<'a>),
        #[wire(inline)]
        0x28 EntityMetadata(EntityMetadata<'a>),
        0x33 ChunkData(#[wire(form = dialect)] ChunkData<'a>),
        0x34 MultiBlockChange(#[wire(form = dialect)] MultiBlockChange<'a>),
        0x3c Explosion(Explosion<'a>),
        0x64 OpenWindow(OpenWindow<'a>),
        0x67 SetSlot(#[wire(form = dialect)] SetSlot<'a>),
        0x68 WindowItems(#[wire(form = dialect)] WindowItems<'a>),
        0x82 UpdateSign(UpdateSign<'a>),
        0x83 ItemData(ItemData<'a>),
        0xfa CustomPayload(CustomPayload<'a>),
        0xff Disconnect(Disconnect<'a>),

        0x00 KeepAlive(KeepAlive),
        0x04 TimeUpdate(TimeUpdate),
        0x05 EntityEquipment(EntityEquipment),
        0x06 SpawnPosition(SpawnPosition),
        0x08 UpdateHealth(UpdateHealth),
        0x09 Respawn(Respawn),
        0x0a PlayerOnGround(PlayerOnGround),
        0x0b PlayerPosition(SetPlayerPosition),
        0x0c PlayerLook(PlayerLook),
        0x0d PlayerPositionLook(SetPlayerPositionLook),
        0x11 UseBed(UseBed),
        0x12 Animation(Animation),
        0x16 CollectItem(CollectItem),
        0x17 SpawnObject(SpawnObject),
        0x1c EntityVelocity(EntityVelocity),
        0x1d DestroyEntity(DestroyEntity),
        0x1e EntityIdle(EntityIdle),
        #[wire(frequent)]
        0x1f EntityMove(EntityMove),
        #[wire(frequent)]
        0x20 EntityLook(EntityLook),
        #[wire(frequent)]
        0x21 EntityMoveLook(EntityMoveLook),
        0x22 EntityTeleport(EntityTeleport),
        0x26 EntityStatus(EntityStatus),
        0x27 AttachEntity(AttachEntity),
        0x32 PreChunk(PreChunk),
        0x35 BlockChange(#[wire(form = dialect)] BlockChange),
        0x36 BlockAction(BlockAction),
        0x3d WorldEvent(WorldEvent),
        0x46 GameEvent(GameEvent),
        0x47 SpawnLightning(SpawnLightning),
        0x65 CloseWindow(CloseWindow),
        0x69 WindowProperty(WindowProperty),
        0x6a Transaction(Transaction),
        0xc8 Statistic(Statistic),
    }
}

packets! {
    /// A packet from the client to the server. Dialects differ only in the handshake's limit.
    #[wire(form(dialect: Dialect), what = "serverbound packet id")]
    Serverbound {
        0x01 LoginRequest(LoginRequest<'a>),
        0x02 HandshakeRequest(#[wire(form = dialect)] HandshakeRequest<'a>),
        0x03 Chat(Chat<'a>),
        0x82 UpdateSign(UpdateSign<'a>),
        0xfa CustomPayload(CustomPayload<'a>),
        0xff Disconnect(Disconnect<'a>),

        0x00 KeepAlive(KeepAlive),
        0x07 UseEntity(UseEntity),
        0x09 Respawn(Respawn),
        #[wire(frequent)]
        0x0a PlayerOnGround(PlayerOnGround),
        #[wire(frequent)]
        0x0b PlayerPosition(PlayerPosition),
        0x0c PlayerLook(PlayerLook),
        #[wire(frequent)]
        0x0d PlayerPositionLook(PlayerPositionLook),
        0x0e DigBlock(DigBlock),
        0x0f PlaceBlock(PlaceBlock),
        0x10 SelectSlot(SelectSlot),
        0x12 Animation(Animation),
        0x13 EntityAction(EntityAction),
        0x1b PlayerInput(PlayerInput),
        0x65 CloseWindow(CloseWindow),
        0x66 ClickWindow(ClickWindow),
        0x6a Transaction(Transaction),
    }
}
