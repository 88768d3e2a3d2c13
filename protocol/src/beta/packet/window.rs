//! Packets about inventories and other windows.

use super::Components;
use crate::beta::{Dialect, Item, ItemSlot};
use crate::wire::{Counted, Exactly, I16, List, ModifiedUtf8, Text, When};
use crate::{Layout, model};

/// Opens a window.
#[model]
#[derive(Layout)]
pub struct OpenWindow<'a> {
    /// The number that later packets use for it.
    pub window_id: i8,
    /// 0 chest, 1 workbench, 2 furnace, 3 dispenser.
    pub kind: i8,
    /// The one string of the protocol that is not UTF-16.
    #[wire(form = ModifiedUtf8)]
    pub title: Text<'a>,
    /// Without the player's own slots.
    pub slot_count: i8,
}

/// Closes a window.
#[model]
#[derive(Copy, Layout)]
pub struct CloseWindow {
    /// The window; 0 is the player's inventory.
    pub window_id: i8,
}

/// A click in a window.
#[model]
#[derive(Copy, Layout)]
pub struct ClickWindow {
    /// The window; 0 is the player's inventory.
    pub window_id: i8,
    /// -999 is outside the window.
    pub slot: i16,
    /// 0 left, 1 right.
    pub button: i8,
    /// What the [`Transaction`] will answer.
    pub action_id: i16,
    /// Whether shift was held.
    pub shift: bool,
    /// What the client believes was in the slot.
    #[wire(form = ItemSlot)]
    pub item: Option<Item>,
}

/// The contents of one slot. Window -1 with slot -1 is the cursor.
#[model]
#[derive(Layout)]
#[wire(form(dialect: Dialect))]
pub struct SetSlot<'a> {
    /// The window; 0 is the player's inventory.
    pub window_id: i8,
    /// The slot.
    pub slot: i16,
    /// What is in it.
    #[wire(form = ItemSlot)]
    pub item: Option<Item>,
    /// In RetroAPI's dialects, and only there.
    #[wire(form = When(dialect.is_retroapi(), ()))]
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    #[cfg_attr(
        feature = "serde",
        serde(default, deserialize_with = "crate::wire::json::present")
    )]
    pub components: Option<Components<'a>>,
}

/// The contents of every slot.
#[model]
#[derive(Layout)]
#[wire(form(dialect: Dialect))]
pub struct WindowItems<'a> {
    /// The window; 0 is the player's inventory.
    pub window_id: i8,
    /// In slot order.
    #[wire(form = Counted(I16, ItemSlot))]
    pub items: List<'a, Option<Item>, ItemSlot>,
    /// One for each slot, in RetroAPI's dialects and only there.
    #[wire(form = When(dialect.is_retroapi(), Exactly(items.len())))]
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub components: Option<List<'a, Components<'a>>>,
}

/// A progress bar, as of a furnace.
#[model]
#[derive(Copy, Layout)]
pub struct WindowProperty {
    /// The window; 0 is the player's inventory.
    pub window_id: i8,
    /// Which bar.
    pub property: i16,
    /// How far.
    pub value: i16,
}

/// The verdict on a [`ClickWindow`], or the client's echo of a refusal.
#[model]
#[derive(Copy, Layout)]
pub struct Transaction {
    /// The window; 0 is the player's inventory.
    pub window_id: i8,
    /// The click.
    pub action_id: i16,
    /// Whether it stands.
    pub accepted: bool,
}
