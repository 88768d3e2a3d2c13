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
    /// A text component is NBT, not JSON.
    NBT_TEXT = 765;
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
    /// That flag is gone again.
    ALWAYS_STRICT = 768;
    /// One component says what tooltips hide, and the others no longer end with a flag.
    TOOLTIP_DISPLAY = 770;
    /// A velocity is packed, not three shorts.
    PACKED_VELOCITY = 773;
    /// A frame of length zero is refused. It may have come as early as 770.
    NO_EMPTY_FRAMES = 774;
    /// A stack inside a component or a particle has its item before its count.
    ITEM_TEMPLATES = 775;
    /// Login Success ends with the UUID of the session.
    SESSION_ID = 776;
}
