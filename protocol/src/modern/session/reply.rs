//! The answer that a packet calls for.

use super::*;
use crate::Error;
use crate::modern::{Feature, Kind, Message, Packet, Protocol};
use crate::wire::Direction::{Clientbound, Serverbound};
use crate::wire::Float;

const DECLINED: i32 = 1;

/// The most that a server grants.
const CHUNKS_PER_TICK: f32 = 64.0;

impl<'a> Packet<'a> {
    /// What a peer that has no mods, cookies or packs answers. A client that sends each of these
    /// gets into play and stays there.
    ///
    /// These are left to the caller: an [`EncryptionRequest`]; a [`CodeOfConduct`], which is the
    /// player's to accept; and in protocol 777 a relative [`PlayerPosition`], whose answer says
    /// where the player now is.
    pub fn reply(&self) -> Result<Option<Message<'a>>, Error> {
        use Kind as K;
        let calls_for_one = match self.direction {
            Serverbound => self.kind == Some(K::PingRequest),
            Clientbound => matches!(
                self.kind,
                Some(
                    K::KeepAlive
                        | K::Ping
                        | K::LoginQuery
                        | K::CookieRequest
                        | K::LoginSuccess
                        | K::KnownPacks
                        | K::ResourcePack
                        | K::FinishConfiguration
                        | K::StartConfiguration
                        | K::ChunkBatchFinished
                        | K::PlayerPosition
                )
            ),
        };
        if !calls_for_one {
            return Ok(None);
        }
        let protocol = self.protocol.unwrap_or(Protocol::LATEST);
        Ok(self
            .message()?
            .and_then(|message| answer(message, protocol)))
    }
}

fn answer(message: Message<'_>, protocol: Protocol) -> Option<Message<'_>> {
    Some(match message {
        Message::KeepAlive(_) | Message::FinishConfiguration(_) => message,
        Message::Ping(Ping { id }) => Pong { id }.into(),
        Message::PingRequest(PingRequest { time }) => PingResponse { time }.into(),
        Message::LoginQuery(LoginQuery { transaction, .. }) => LoginAnswer {
            transaction,
            data: None,
        }
        .into(),
        Message::CookieRequest(CookieRequest { key }) => CookieResponse { key, data: None }.into(),
        Message::LoginSuccess(_) if protocol.has(Feature::CONFIGURATION) => {
            LoginAcknowledged.into()
        }
        Message::KnownPacks(_) => KnownPacks::default().into(),
        Message::ResourcePack(ResourcePack { uuid, .. }) => ResourcePackResponse {
            uuid,
            outcome: DECLINED,
        }
        .into(),
        Message::StartConfiguration(_) => AcknowledgeConfiguration.into(),
        Message::ChunkBatchFinished(_) => ChunkBatchReceived {
            chunks_per_tick: Float(CHUNKS_PER_TICK),
        }
        .into(),
        Message::PlayerPosition(teleport) => accept(&teleport, protocol)?.into(),
        _ => return None,
    })
}

fn accept(teleport: &PlayerPosition, protocol: Protocol) -> Option<AcceptTeleport> {
    let says_where = protocol.has(Feature::ACCEPTED_POSITION);
    (!says_where || teleport.relative.is_empty()).then(|| AcceptTeleport {
        teleport_id: teleport.teleport_id,
        position: says_where.then_some(teleport.position),
        rotation: says_where.then_some([teleport.yaw, teleport.pitch]),
    })
}
