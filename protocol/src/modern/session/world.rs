//! The packets by which a player enters a world.

use crate::modern::forms::{Implied, reordered};
use crate::modern::key::KeyedBy;
use crate::modern::{BlockPos, Feature, Protocol, RegistryKey};
use crate::wire::nbt::{Nbt, Root};
use crate::wire::{
    Counted, EntityId, Flagged, Identifier, IdentifierRules, List, Parsed, Sink, Trace, VarInt,
    Verdict, When,
};
use crate::{ErrorKind, Layout, model};

const NAME: IdentifierRules = IdentifierRules::Game;
const OVERWORLD: Identifier<'static> = Identifier::new("minecraft:overworld");
const SEA_LEVEL: i32 = 63;

/// The player enters play, which the game calls Login. The client forgets every entity.
#[model]
pub struct Join<'a> {
    /// The player's own entity.
    pub entity_id: EntityId,
    /// Whether a death is final.
    pub is_hardcore: bool,
    /// Every dimension of the server.
    pub dimensions: List<'a, Identifier<'a>, IdentifierRules>,
    /// In protocol 763, what later comes as [`RegistryData`](super::RegistryData).
    pub registries: Option<Nbt<'a>>,
    /// A client ignores it.
    pub max_players: i32,
    /// In chunks.
    pub view_distance: i32,
    /// In chunks.
    pub simulation_distance: i32,
    /// Whether the debug screen hides the player's position.
    pub reduces_debug_info: bool,
    /// Whether the client waits after a death.
    pub shows_death_screen: bool,
    /// Whether only unlocked recipes work. From protocol 764.
    pub limits_crafting: bool,
    /// Where the player is.
    pub dimension: Dimension<'a>,
    /// Whether the server authenticates its players. From protocol 776.
    pub is_online: bool,
    /// Whether chat must be signed. From protocol 766.
    pub enforces_secure_chat: bool,
}

impl Join<'_> {
    /// A survival game in the overworld. In protocol 763 it still needs its
    /// [`registries`](Self::registries).
    pub fn new(entity_id: EntityId, protocol: Protocol) -> Self {
        Self {
            entity_id,
            is_hardcore: false,
            dimensions: List::from_iter([OVERWORLD]),
            registries: None,
            max_players: 20,
            view_distance: 10,
            simulation_distance: 10,
            reduces_debug_info: false,
            shows_death_screen: true,
            limits_crafting: false,
            dimension: Dimension::overworld(protocol),
            is_online: false,
            enforces_secure_chat: false,
        }
    }
}

reordered! {
    "join" Join<'a>, {
        entity_id, is_hardcore, dimensions, registries, max_players, view_distance,
        simulation_distance, reduces_debug_info, shows_death_screen, limits_crafting, is_online,
        enforces_secure_chat,
        dimension: Dimension {
            dimension_type, name, seed, game_mode, previous_game_mode, is_debug, is_flat,
            last_death, portal_cooldown, sea_level,
        },
    };
    if protocol.has(Feature::CONFIGURATION) {
        entity_id: (), is_hardcore: (), dimensions: Counted(VarInt, NAME),
        registries: When(false, Root::from(protocol)),
        max_players: VarInt, view_distance: VarInt, simulation_distance: VarInt,
        reduces_debug_info: (), shows_death_screen: (), limits_crafting: (),
        dimension_type: type_form(protocol), name: NAME, seed: (),
        game_mode: Mode, previous_game_mode: PreviousMode(protocol), is_debug: (), is_flat: (),
        last_death: Flagged(()), portal_cooldown: VarInt, sea_level: sea_level_form(protocol),
        is_online: Implied::unless(protocol.has(Feature::ONLINE_FLAG), false),
        enforces_secure_chat: Implied::unless(protocol.has(Feature::SECURE_CHAT_FLAG), false),
    } else {
        entity_id: (), is_hardcore: (), game_mode: Mode, previous_game_mode: PreviousMode(protocol),
        dimensions: Counted(VarInt, NAME), registries: When(true, Root::from(protocol)),
        dimension_type: type_form(protocol), name: NAME, seed: (),
        max_players: VarInt, view_distance: VarInt, simulation_distance: VarInt,
        reduces_debug_info: (), shows_death_screen: (), is_debug: (), is_flat: (),
        last_death: Flagged(()), portal_cooldown: VarInt, sea_level: sea_level_form(protocol),
        limits_crafting: Implied::unless(false, false), is_online: Implied::unless(false, false),
        enforces_secure_chat: Implied::unless(false, false),
    }
}

/// The player is reborn, or changes dimension. In a dimension of another name the client forgets
/// every entity.
#[model]
pub struct Respawn<'a> {
    /// Where the player is.
    pub dimension: Dimension<'a>,
    /// Bit 0 keeps the player's attributes, and bit 1 its entity data.
    pub kept: u8,
}

reordered! {
    "respawn" Respawn<'a>, {
        kept,
        dimension: Dimension {
            dimension_type, name, seed, game_mode, previous_game_mode, is_debug, is_flat,
            last_death, portal_cooldown, sea_level,
        },
    };
    if protocol.has(Feature::CONFIGURATION) {
        dimension_type: type_form(protocol), name: NAME, seed: (),
        game_mode: Mode, previous_game_mode: PreviousMode(protocol), is_debug: (), is_flat: (),
        last_death: Flagged(()), portal_cooldown: VarInt, sea_level: sea_level_form(protocol),
        kept: (),
    } else {
        dimension_type: type_form(protocol), name: NAME, seed: (),
        game_mode: Mode, previous_game_mode: PreviousMode(protocol), is_debug: (), is_flat: (),
        kept: (),
        last_death: Flagged(()), portal_cooldown: VarInt, sea_level: sea_level_form(protocol),
    }
}

/// A dimension, and how the player stands in it.
#[model]
pub struct Dimension<'a> {
    /// Its type's name up to protocol 765, and then its id in the server's registry.
    pub dimension_type: RegistryKey<'a>,
    /// Its own name.
    pub name: Identifier<'a>,
    /// A hash of the world's seed.
    #[cfg_attr(feature = "serde", serde(with = "crate::wire::json::long"))]
    pub seed: i64,
    /// 0 for survival, 1 for creative, 2 for adventure, 3 for spectator.
    pub game_mode: u8,
    /// The one before it.
    pub previous_game_mode: Option<u8>,
    /// Whether it is the world that shows every block.
    pub is_debug: bool,
    /// Whether its horizon is that of a flat world.
    pub is_flat: bool,
    /// Where the player last died.
    pub last_death: Option<GlobalPos<'a>>,
    /// In ticks.
    pub portal_cooldown: i32,
    /// From protocol 768, and 63 before.
    pub sea_level: i32,
}

impl Dimension<'_> {
    /// Survival in the overworld, whose type is taken to be the first in the server's registry.
    pub fn overworld(protocol: Protocol) -> Self {
        Self {
            dimension_type: match type_form(protocol) {
                KeyedBy::Id => RegistryKey::Id(0),
                _ => RegistryKey::Name(OVERWORLD),
            },
            name: OVERWORLD,
            seed: 0,
            game_mode: 0,
            previous_game_mode: None,
            is_debug: false,
            is_flat: false,
            last_death: None,
            portal_cooldown: 0,
            sea_level: SEA_LEVEL,
        }
    }
}

fn type_form(protocol: Protocol) -> KeyedBy {
    match protocol.has(Feature::REGISTRY_IDS) {
        true => KeyedBy::Id,
        false => KeyedBy::Name,
    }
}

fn sea_level_form(protocol: Protocol) -> Implied<i32, VarInt> {
    Implied::unless(protocol.has(Feature::SEA_LEVEL), SEA_LEVEL).sent_as(VarInt)
}

/// A byte, and from protocol 777 a VarInt. The two are alike for every mode that there is.
#[derive(Clone, Copy)]
struct Mode;

impl<'a> Layout<'a, Mode> for u8 {
    fn parse(input: &'a [u8], _: Mode, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let (rest, mode) = Self::parse(input, (), trace)?;
        ErrorKind::ensure_within(mode, 0, 127)?;
        Ok((rest, mode))
    }

    fn write(&self, out: &mut impl Sink, _: Mode) -> Verdict {
        ErrorKind::ensure_within(*self, 0, 127)?;
        self.write(out, ())
    }
}

/// A mode, or -1 for none. From protocol 777 each is one higher.
#[derive(Clone, Copy)]
struct PreviousMode(Protocol);

impl<'a> Layout<'a, PreviousMode> for Option<u8> {
    fn parse(input: &'a [u8], form: PreviousMode, trace: &mut impl Trace) -> Parsed<'a, Self> {
        let offset = form.0.has(Feature::OPTIONAL_GAME_MODE).into();
        let (rest, byte) = u8::parse(input, (), trace)?;
        let mode = Some(byte.wrapping_sub(offset)).filter(|&mode| mode != u8::MAX);
        ErrorKind::ensure_within(mode.unwrap_or(0), 0, 126)?;
        Ok((rest, mode))
    }

    fn write(&self, out: &mut impl Sink, form: PreviousMode) -> Verdict {
        let offset = form.0.has(Feature::OPTIONAL_GAME_MODE).into();
        ErrorKind::ensure_within(self.unwrap_or(0), 0, 126)?;
        self.unwrap_or(u8::MAX).wrapping_add(offset).write(out, ())
    }
}

/// A block of some dimension.
#[model]
#[derive(Layout)]
pub struct GlobalPos<'a> {
    /// The dimension's name.
    #[wire(form = NAME)]
    pub dimension: Identifier<'a>,
    /// The block.
    pub position: BlockPos,
}

/// Opens or closes a *bundle*: up to 4,096 packets that the client applies together.
#[model]
#[derive(Copy, Layout)]
pub struct BundleDelimiter;
