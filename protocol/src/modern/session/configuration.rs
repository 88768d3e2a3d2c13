//! The packets of configuration, the state between login and play from protocol 764.

use alloc::borrow::Cow;

use crate::modern::forms::Implied;
use crate::modern::units::STRING;
use crate::modern::{Component, Feature, Protocol, Uuid};
use crate::wire::nbt::{Nbt, Root};
use crate::wire::{Flagged, Identifier, IdentifierRules, List, Utf8, VarInt, When};
use crate::{Layout, model};

/// The client's options. It may come in play too, and in protocol 763 only there.
#[model]
#[derive(Layout)]
#[wire(form(protocol: Protocol))]
pub struct ClientInformation<'a> {
    /// Such as `en_us`.
    #[wire(form = Utf8::at_most(16))]
    pub language: Cow<'a, str>,
    /// In chunks.
    pub view_distance: i8,
    /// 0 for all chat, 1 for commands only, 2 for none.
    #[wire(form = VarInt)]
    pub chat_mode: i32,
    /// Whether chat has colours.
    pub chat_colors: bool,
    /// A bit for each layer of the skin that is shown.
    pub skin_parts: u8,
    /// 0 for the left, 1 for the right.
    #[wire(form = VarInt)]
    pub main_hand: i32,
    /// Whether text is filtered.
    pub filters_text: bool,
    /// Whether the server's status may name the player.
    pub allows_listing: bool,
    /// 0 for all particles, 1 for fewer, 2 for the fewest. From protocol 768, and 0 before.
    #[wire(form = Implied::unless(protocol.has(Feature::PARTICLE_OPTION), 0).sent_as(VarInt))]
    pub particles: i32,
}

/// The game's own defaults.
impl Default for ClientInformation<'_> {
    fn default() -> Self {
        Self {
            language: "en_us".into(),
            view_distance: 12,
            chat_mode: 0,
            chat_colors: true,
            skin_parts: 0x7f,
            main_hand: 1,
            filters_text: false,
            allows_listing: true,
            particles: 0,
        }
    }
}

/// The data packs that the server has, or those of them that the client has too. The server leaves
/// their contents out of [`RegistryData`]. From protocol 766.
#[model]
#[derive(Default, Layout)]
pub struct KnownPacks<'a> {
    /// A server takes up to 64.
    #[wire(form = VarInt)]
    pub packs: List<'a, KnownPack<'a>>,
}

/// A data pack.
#[model]
#[derive(Layout)]
pub struct KnownPack<'a> {
    /// Such as `minecraft`.
    #[wire(form = STRING)]
    pub namespace: Cow<'a, str>,
    /// Such as `core`.
    #[wire(form = STRING)]
    pub name: Cow<'a, str>,
    /// Such as `1.21.1`.
    #[wire(form = STRING)]
    pub version: Cow<'a, str>,
}

/// The entries of the registries that data packs fill. An entry's place in its list is its id.
#[model]
#[derive(Layout)]
#[wire(form(protocol: Protocol))]
pub struct RegistryData<'a> {
    /// In protocols 764 and 765: all the registries, as one compound.
    #[wire(form = When(!protocol.has(Feature::REGISTRY_IDS), Root::NAMELESS))]
    pub all: Option<Nbt<'a>>,
    /// Later: one registry's name.
    #[wire(form = When(protocol.has(Feature::REGISTRY_IDS), IdentifierRules::Game))]
    pub registry: Option<Identifier<'a>>,
    /// And its entries.
    #[wire(form = When(protocol.has(Feature::REGISTRY_IDS), VarInt))]
    pub entries: Option<List<'a, RegistryEntry<'a>>>,
}

/// An entry of [`RegistryData`].
#[model]
#[derive(Layout)]
pub struct RegistryEntry<'a> {
    /// Its name.
    #[wire(form = IdentifierRules::Game)]
    pub name: Identifier<'a>,
    /// Its contents, unless a known pack has them.
    #[wire(form = Flagged(Root::NAMELESS_ANY))]
    pub data: Option<Nbt<'a>>,
}

/// The server offers a resource pack, and in configuration waits for the answer.
#[model]
#[derive(Layout)]
#[wire(form(protocol: Protocol))]
pub struct ResourcePack<'a> {
    /// From protocol 765, and zero before.
    #[wire(form = Implied::unless(protocol.has(Feature::PACK_UUIDS), Uuid::default()))]
    pub uuid: Uuid,
    /// Where it is.
    #[wire(form = STRING)]
    pub url: Cow<'a, str>,
    /// Its SHA-1, in hex.
    #[wire(form = Utf8::at_most(40))]
    pub hash: Cow<'a, str>,
    /// Whether a client that declines it is turned away.
    pub is_required: bool,
    /// What the player is asked.
    #[wire(form = Flagged(protocol))]
    pub prompt: Option<Component<'a>>,
}

/// What has become of a [`ResourcePack`].
#[model]
#[derive(Copy, Layout)]
#[wire(form(protocol: Protocol))]
pub struct ResourcePackResponse {
    /// That of the pack.
    #[wire(form = Implied::unless(protocol.has(Feature::PACK_UUIDS), Uuid::default()))]
    pub uuid: Uuid,
    /// 0 for loaded, 1 for declined, 2 for failed, 3 for accepted; later versions have more.
    #[wire(form = VarInt)]
    pub outcome: i32,
}

/// The server's rules, which the player must accept to go on. From protocol 773.
#[model]
#[derive(Layout)]
pub struct CodeOfConduct<'a> {
    /// The rules.
    #[wire(form = STRING)]
    pub text: Cow<'a, str>,
}

/// The player accepts the [`CodeOfConduct`].
#[model]
#[derive(Copy, Layout)]
pub struct AcceptCodeOfConduct;

/// Its sender leaves configuration for play.
#[model]
#[derive(Copy, Layout)]
pub struct FinishConfiguration;

/// The server leaves play for configuration, and the client forgets its world.
#[model]
#[derive(Copy, Layout)]
pub struct StartConfiguration;

/// The client follows the server back to configuration.
#[model]
#[derive(Copy, Layout)]
pub struct AcknowledgeConfiguration;
