//! The list of players. A client shows a player's entity only if the player is in it.

use alloc::borrow::Cow;

use super::Property;
use super::login::PLAYER_NAME;
use crate::modern::forms::Maybe;
use crate::modern::{Component, Feature, Protocol, Uuid};
use crate::wire::{AtMost, Blob, Counted, List, VarInt, When};
use crate::{Layout, model};

/// Players join the list, or parts of their entries change.
#[model]
#[derive(Layout)]
#[wire(form(protocol: Protocol))]
pub struct PlayerInfo<'a> {
    /// The parts that every entry has.
    pub parts: PlayerParts,
    /// The entries.
    #[wire(form = Counted(VarInt, (parts.known_to(protocol), protocol)))]
    pub players: List<'a, PlayerEntry<'a>, (PlayerParts, Protocol)>,
}

/// The parts of a [`PlayerEntry`].
#[model]
#[derive(Copy, Default, Hash, Layout)]
pub struct PlayerParts(pub u8);

bitflags::bitflags! {
    impl PlayerParts: u8 {
        /// The profile, which adds the player.
        const PROFILE = 1;
        /// The key that signs its chat.
        const CHAT_SESSION = 1 << 1;
        /// Its game mode.
        const GAME_MODE = 1 << 2;
        /// Whether it is shown in the list.
        const LISTED = 1 << 3;
        /// Its delay.
        const LATENCY = 1 << 4;
        /// The name that the list shows.
        const DISPLAY_NAME = 1 << 5;
        /// Its place in the list, from protocol 768.
        const ORDER = 1 << 6;
        /// Whether the list shows its hat, from protocol 769.
        const HAT = 1 << 7;
    }
}

impl PlayerParts {
    /// The game passes over the bits that it lacks.
    fn known_to(mut self, protocol: Protocol) -> Self {
        for (part, feature) in [
            (Self::ORDER, Feature::LIST_ORDER),
            (Self::HAT, Feature::LIST_HAT),
        ] {
            self.set(part, self.contains(part) && protocol.has(feature));
        }
        self
    }
}

/// One player in [`PlayerInfo`]. It has exactly the parts that the packet names.
#[model]
#[derive(Default, Layout)]
#[wire(form(sent: (PlayerParts, Protocol)))]
pub struct PlayerEntry<'a> {
    /// The player.
    pub uuid: Uuid,
    /// See [`PlayerParts::PROFILE`].
    #[wire(form = When(sent.0.contains(PlayerParts::PROFILE), ()))]
    pub profile: Option<Profile<'a>>,
    /// None leaves its chat unsigned. It is sent only under [`PlayerParts::CHAT_SESSION`].
    #[wire(form = Maybe::flagged_or_absent(sent.0.contains(PlayerParts::CHAT_SESSION), ()))]
    pub chat_session: Option<ChatSession<'a>>,
    /// See [`PlayerParts::GAME_MODE`].
    #[wire(form = When(sent.0.contains(PlayerParts::GAME_MODE), VarInt))]
    pub game_mode: Option<i32>,
    /// See [`PlayerParts::LISTED`].
    #[wire(form = When(sent.0.contains(PlayerParts::LISTED), ()))]
    pub is_listed: Option<bool>,
    /// In milliseconds.
    #[wire(form = When(sent.0.contains(PlayerParts::LATENCY), VarInt))]
    pub latency: Option<i32>,
    /// None leaves the profile's name. It is sent only under [`PlayerParts::DISPLAY_NAME`].
    #[wire(form = Maybe::flagged_or_absent(sent.0.contains(PlayerParts::DISPLAY_NAME), sent.1))]
    pub display_name: Option<Component<'a>>,
    /// See [`PlayerParts::ORDER`].
    #[wire(form = When(sent.0.contains(PlayerParts::ORDER), VarInt))]
    pub order: Option<i32>,
    /// See [`PlayerParts::HAT`].
    #[wire(form = When(sent.0.contains(PlayerParts::HAT), ()))]
    pub shows_hat: Option<bool>,
}

/// A player's name and skin.
#[model]
#[derive(Layout)]
pub struct Profile<'a> {
    /// Up to 16 UTF-16 units.
    #[wire(form = PLAYER_NAME)]
    pub name: Cow<'a, str>,
    /// Its skin and the like.
    #[wire(form = VarInt)]
    pub properties: List<'a, Property<'a>>,
}

/// The key that signs a player's chat.
#[model]
#[derive(Layout)]
pub struct ChatSession<'a> {
    /// The session.
    pub uuid: Uuid,
    /// When the key expires, in milliseconds since 1970.
    #[cfg_attr(feature = "serde", serde(with = "crate::wire::json::long"))]
    pub expiry: i64,
    /// An RSA key, as X.509 DER.
    #[wire(form = AtMost(512, VarInt))]
    pub key: Blob<'a>,
    /// Mojang's, of the key.
    #[wire(form = AtMost(4096, VarInt))]
    pub signature: Blob<'a>,
}

/// Players leave the list. Their entities stay.
#[model]
#[derive(Default, Layout)]
pub struct RemovePlayers<'a> {
    /// The players.
    #[wire(form = VarInt)]
    pub uuids: List<'a, Uuid>,
}
