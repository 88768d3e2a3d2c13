//! What one player may do, and asks for.

use alloc::borrow::Cow;

use crate::wire::{Utf8, VarInt, When};
use crate::{Layout, model};

/// Opens a mod's container screen. The game's own window packets fill it.
#[model]
#[derive(Layout)]
pub struct OpenGui<'a> {
    /// The name under which the client registered the screen.
    #[wire(form = Utf8::OSL)]
    pub handler: Cow<'a, str>,
    /// The id that those packets use.
    #[wire(form = VarInt)]
    pub window_id: i32,
}

channel!(OpenGui<'_>, "open_gui", ToClient);

/// The player's flight, as the server has it.
#[model]
#[derive(Copy, Layout)]
pub struct Flight {
    /// Whether the player may fly.
    pub may_fly: bool,
    /// Whether the player is flying.
    pub flying: bool,
}

channel!(Flight, "flight", ToClient);

/// Asks to start or stop flying. The server answers with a [`Flight`].
#[model]
#[derive(Copy, Layout)]
pub struct FlightToggle {
    /// Always true from RetroAPI, whose server toggles whatever it is.
    pub toggle: bool,
}

channel!(FlightToggle, "flight", ToServer);

impl Default for FlightToggle {
    fn default() -> Self {
        Self { toggle: true }
    }
}

/// Whether the player is an operator.
#[model]
#[derive(Copy, Layout)]
pub struct Op {
    /// True for an operator.
    pub is_op: bool,
}

channel!(Op, "op", ToClient);

/// Asks for a stack from the creative screen. The server must check the sender's game mode.
#[model]
#[derive(Copy, Layout)]
pub struct CreativeGive {
    /// Where the stack goes.
    pub kind: GiveKind,
    /// There exactly if `kind` is [`GiveKind::SET_SLOT`].
    #[wire(form = When(*kind == GiveKind::SET_SLOT, VarInt))]
    pub slot: Option<i32>,
    /// The item. A slot is emptied if this or `count` is not above 0.
    #[wire(form = VarInt)]
    pub item_id: i32,
    /// Its wear or variant.
    #[wire(form = VarInt)]
    pub damage: i32,
    /// How many.
    #[wire(form = VarInt)]
    pub count: i32,
}

channel!(CreativeGive, "creative_give", ToServer);

/// Where a [`CreativeGive`] puts its stack. Unknown kinds are kept, and act as [`GIVE`](Self::GIVE).
#[model]
#[derive(Copy, Default, Hash, Layout)]
pub struct GiveKind(#[wire(form = VarInt)] pub i32);

impl GiveKind {
    /// Wherever it fits.
    pub const GIVE: Self = Self(0);
    /// In place of what one slot holds.
    pub const SET_SLOT: Self = Self(1);
}
