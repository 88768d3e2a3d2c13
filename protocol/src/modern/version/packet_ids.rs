//! The ids of the packets that this crate knows, picked from the game's lists at compile time.

use super::Protocol;
use super::generated::packets;
use super::registry::{Row, VERSIONS};
use crate::modern::{Kind, State};
use crate::wire::Direction::{self, Clientbound, Serverbound};

/// The game's names, by state and then by direction.
pub(super) const LISTS: [[&[Row<&str>]; 2]; State::COUNT] = [
    [&[], packets::HANDSHAKE_SERVERBOUND],
    [packets::STATUS_CLIENTBOUND, packets::STATUS_SERVERBOUND],
    [packets::LOGIN_CLIENTBOUND, packets::LOGIN_SERVERBOUND],
    [
        packets::CONFIGURATION_CLIENTBOUND,
        packets::CONFIGURATION_SERVERBOUND,
    ],
    [packets::PLAY_CLIENTBOUND, packets::PLAY_SERVERBOUND],
    [&[], &[]],
];

static IDS: [[[PacketIds; VERSIONS]; 2]; State::COUNT] = {
    let mut ids = [[[PacketIds::NONE; VERSIONS]; 2]; State::COUNT];
    let mut state = 0;
    while state < State::COUNT {
        ids[state] = [
            PacketIds::pick(LISTS[state][Clientbound as usize], Clientbound),
            PacketIds::pick(LISTS[state][Serverbound as usize], Serverbound),
        ];
        state += 1;
    }
    ids
};

/// One state and direction of one protocol, to look up either way in one step. Every id fits a byte.
#[derive(Clone, Copy)]
pub(in crate::modern) struct PacketIds {
    kinds: [Option<Kind>; 256],
    ids: [Option<u8>; Kind::COUNT],
}

impl PacketIds {
    const NONE: Self = Self {
        kinds: [None; 256],
        ids: [None; Kind::COUNT],
    };

    #[inline]
    pub(in crate::modern) fn of(
        protocol: Protocol,
        state: State,
        direction: Direction,
    ) -> &'static Self {
        &IDS[state as usize][direction as usize][protocol.index()]
    }

    const fn pick(mut rows: &[Row<&str>], direction: Direction) -> [Self; VERSIONS] {
        let (mut tables, mut next_ids) = ([Self::NONE; VERSIONS], [0_u8; VERSIONS]);
        while let [row, rest @ ..] = rows {
            let kind = Kind::from_game_name(row.value, direction);
            let mut version = 0;
            while version < VERSIONS {
                if row.is_in(Protocol::ALL[version]) {
                    let id = next_ids[version];
                    next_ids[version] += 1;
                    if let Some(known) = kind {
                        tables[version].kinds[id as usize] = kind;
                        tables[version].ids[known as usize] = Some(id);
                    }
                }
                version += 1;
            }
            rows = rest;
        }
        tables
    }

    #[inline]
    pub(in crate::modern) fn kind_of(&self, id: i32) -> Option<Kind> {
        self.kinds[usize::from(u8::try_from(id).ok()?)]
    }

    #[inline]
    pub(in crate::modern) fn id_of(&self, kind: Kind) -> Option<i32> {
        self.ids[kind as usize].map(i32::from)
    }
}
