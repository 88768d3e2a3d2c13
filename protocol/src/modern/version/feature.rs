//! The changes between versions that are not a matter of ids.

/// Something that came with one protocol and has stayed: ask [`Protocol::has`](super::Protocol::has).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feature(pub(in crate::modern) u16);

macro_rules! features {
    ($($(#[$doc:meta])* $name:ident = $number:literal;)*) => {
        impl Feature {$(
            $(#[$doc])*
            #[doc = concat!("From protocol ", $number, ".")]
            pub const $name: Self = Self($number);
        )*}
    };
}

features! {
    /// The configuration state lies between login and play.
    CONFIGURATION = 764;
    /// A tag's root has no name.
    NAMELESS_NBT = 764;
    /// Login Start always has a UUID.
    LOGIN_UUID = 764;
    /// The caps on a payload's size bind only channels that the receiver has not registered.
    REGISTERED_PAYLOADS = 764;
    /// Forge's discriminator is a VarInt.
    FORGE_VAR_INT = 764;
    /// Forget Chunk gives z before x.
    PACKED_CHUNK_POS = 764;
    /// A player spawns like any other entity.
    PLAYERS_AS_ENTITIES = 764;
    /// A text component is NBT, not JSON.
    NBT_TEXT = 765;
    /// A resource pack has a UUID.
    PACK_UUIDS = 765;
    /// An item stack has components, not a tag.
    ITEM_COMPONENTS = 766;
    /// The tags of block entities and entity data must be there, and have no memory budget.
    TRUSTED_TAGS = 766;
    /// A handshake may be a transfer.
    TRANSFERS = 766;
    /// Encryption Request says whether to authenticate.
    OPTIONAL_AUTHENTICATION = 766;
    /// Login Success says whether a faulty packet ends the connection.
    STRICT_ERRORS_FLAG = 766;
    /// Registries come one by one, and attributes and types of dimension go by id.
    REGISTRY_IDS = 766;
    /// Join says whether chat must be signed.
    SECURE_CHAT_FLAG = 766;
    /// Animals wear armour in a slot of its own.
    BODY_SLOT = 766;
    /// An attribute's modifier has a name, not a UUID.
    NAMED_MODIFIERS = 767;
    /// That flag is gone again.
    ALWAYS_STRICT = 768;
    /// Position Sync corrects a position. A teleport may be relative, and leaves the base alone.
    POSITION_SYNC = 768;
    /// A dimension gives its sea level.
    SEA_LEVEL = 768;
    /// The client says how many particles it wants.
    PARTICLE_OPTION = 768;
    /// A player has a place in the list.
    LIST_ORDER = 768;
    /// The list may show a player's hat.
    LIST_HAT = 769;
    /// One component says what tooltips hide, and the others no longer end with a flag.
    TOOLTIP_DISPLAY = 770;
    /// A chunk's heightmaps are a list, not a compound.
    HEIGHTMAP_LIST = 770;
    /// A saddle is equipment.
    SADDLE_SLOT = 770;
    /// A teleport's pitch is held to ±90 degrees. It may have come as early as 770.
    CLAMPED_PITCH = 772;
    /// Every entity takes its velocity from its spawn. It may have come as early as 770.
    SPAWN_VELOCITY = 772;
    /// A velocity is packed, not three shorts.
    PACKED_VELOCITY = 773;
    /// A frame of length zero is refused. It may have come as early as 770.
    NO_EMPTY_FRAMES = 774;
    /// A stack inside a component or a particle has its item before its count.
    ITEM_TEMPLATES = 775;
    /// Login Success ends with the UUID of the session.
    SESSION_ID = 776;
    /// Join says whether the server authenticates.
    ONLINE_FLAG = 776;
    /// An entity may move along a path of steps.
    PATHS = 777;
    /// A swing has a packet of its own.
    SWING_PACKET = 777;
    /// The previous game mode is 0 for none.
    OPTIONAL_GAME_MODE = 777;
    /// A client that accepts a teleport says where it is.
    ACCEPTED_POSITION = 777;
}
