//! Game rules, game modes and mod configuration.

use alloc::borrow::Cow;

use crate::wire::{List, Utf8, VarInt};
use crate::{Layout, model};

/// One game rule that has changed, or all of them.
#[model]
#[derive(Layout)]
pub struct Gamerules<'a> {
    /// The rules.
    #[wire(form = VarInt)]
    pub rules: List<'a, Setting<'a>>,
}

channel!(Gamerules<'_>, "gamerules", ToClient);

impl Gamerules<'_> {
    /// Whether a client drops the rules that are not listed. It takes exactly one record for a
    /// change, even if the server has no other.
    pub fn is_full_set(&self) -> bool {
        self.rules.len() != 1
    }
}

/// One player's new game mode, or everyone's.
#[model]
#[derive(Layout)]
pub struct Gamemode<'a> {
    /// The players.
    #[wire(form = VarInt)]
    pub players: List<'a, PlayerMode<'a>>,
}

channel!(Gamemode<'_>, "gamemode", ToClient);

impl Gamemode<'_> {
    /// Whether a client drops the players that are not listed; see [`Gamerules::is_full_set`].
    pub fn is_full_set(&self) -> bool {
        self.players.len() != 1
    }
}

/// A player's game mode.
#[model]
#[derive(Layout)]
pub struct PlayerMode<'a> {
    /// The player's name.
    #[wire(form = Utf8::OSL)]
    pub player: Cow<'a, str>,
    /// The mode.
    pub mode: Mode,
}

/// A game mode. Unknown ones are kept; RetroAPI's client takes them for survival.
#[model]
#[derive(Copy, Default, Hash, Layout)]
pub struct Mode(#[wire(form = VarInt)] pub i32);

impl Mode {
    /// Survival.
    pub const SURVIVAL: Self = Self(0);
    /// Creative.
    pub const CREATIVE: Self = Self(1);
    /// Adventure.
    pub const ADVENTURE: Self = Self(2);
    /// Spectator.
    pub const SPECTATOR: Self = Self(3);
}

/// The mod options that belong to the server's world.
#[model]
#[derive(Layout)]
pub struct Config<'a> {
    /// Whether to offer this player a way to change them.
    pub may_edit: bool,
    /// All of them.
    #[wire(form = VarInt)]
    pub settings: List<'a, Setting<'a>>,
}

channel!(Config<'_>, "config", ToClient);

/// Asks to change one option. The server must check that the sender may.
#[model]
#[derive(Layout)]
pub struct ConfigEdit<'a>(pub Setting<'a>);

channel!(ConfigEdit<'_>, "config", ToServer);

/// A game rule or an option.
#[model]
#[derive(Layout)]
pub struct Setting<'a> {
    /// Its name.
    #[wire(form = Utf8::OSL)]
    pub key: Cow<'a, str>,
    /// Its value, as text.
    #[wire(form = Utf8::OSL)]
    pub value: Cow<'a, str>,
}
