//! The packet ids of one state and direction.

use super::{Kind, Protocol, State};
use crate::wire::Direction::{self, Clientbound, Serverbound};

/// Looks up either way in one step. Every id that this crate knows fits a byte.
pub(super) struct Ids {
    kinds: [Option<Kind>; 256],
    ids: [Option<u8>; Kind::COUNT],
}

impl Ids {
    pub(super) const fn new(mut pairs: &[(u8, Kind)]) -> Self {
        let (mut kinds, mut ids) = ([None; 256], [None; Kind::COUNT]);
        while let [(id, kind), rest @ ..] = pairs {
            kinds[*id as usize] = Some(*kind);
            ids[*kind as usize] = Some(*id);
            pairs = rest;
        }
        Self { kinds, ids }
    }

    #[inline]
    pub(super) fn kind_of(&self, id: i32) -> Option<Kind> {
        self.kinds[usize::from(u8::try_from(id).ok()?)]
    }

    #[inline]
    pub(super) fn id_of(&self, kind: Kind) -> Option<i32> {
        self.ids[kind as usize].map(i32::from)
    }
}

/// The ids outside play, which hardly differ between versions.
pub(super) fn before_play(
    state: State,
    direction: Direction,
    protocol: Option<Protocol>,
) -> &'static Ids {
    const CLIENT_LOGIN: &[(u8, Kind)] = &[
        (0, Kind::LoginStart),
        (1, Kind::EncryptionResponse),
        (2, Kind::LoginAnswer),
        (3, Kind::LoginAcknowledged),
    ];
    let lacks_configuration = protocol.is_some_and(|protocol| !protocol.0.has_configuration);
    match (state, direction) {
        (State::Handshake, Serverbound) => &const { Ids::new(&[(0, Kind::Handshake)]) },
        (State::Login, Clientbound) => {
            &const {
                Ids::new(&[
                    (0, Kind::Disconnect),
                    (1, Kind::EncryptionRequest),
                    (2, Kind::LoginSuccess),
                    (3, Kind::SetCompression),
                    (4, Kind::LoginQuery),
                ])
            }
        }
        (State::Login, Serverbound) if lacks_configuration => {
            &const { Ids::new(CLIENT_LOGIN.split_at(3).0) }
        }
        (State::Login, Serverbound) => &const { Ids::new(CLIENT_LOGIN) },
        (State::Configuration, Clientbound) => {
            &const {
                Ids::new(&[
                    (1, Kind::CustomPayload),
                    (2, Kind::Disconnect),
                    (3, Kind::FinishConfiguration),
                ])
            }
        }
        (State::Configuration, Serverbound) => {
            &const { Ids::new(&[(2, Kind::CustomPayload), (3, Kind::FinishConfiguration)]) }
        }
        _ => &const { Ids::new(&[]) },
    }
}
