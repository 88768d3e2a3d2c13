//! The variants of protocol 14.

use core::fmt;

use crate::{model, wire::Utf16};

/// Which layout six of the clientbound packets have, and how long a handshake may be.
///
/// RetroAPI changes them from the first byte and announces nothing. Its extra zero bytes read as
/// keep-alives in vanilla, so a stream can parse for a while in the wrong dialect. There is
/// therefore no default.
#[model]
#[derive(Copy, Hash)]
pub enum Dialect {
    /// The game's own, with or without OSL. StationAPI is [another protocol](super::foreign).
    Vanilla,
    /// RetroAPI from 0.3.6.
    #[cfg_attr(feature = "serde", serde(rename = "retroapi"))]
    RetroApi,
    /// RetroAPI up to 0.3.5, whose chunks lack the third table.
    #[cfg_attr(feature = "serde", serde(rename = "retroapi-0.3.5"))]
    RetroApi035,
}

impl Dialect {
    /// Every dialect.
    pub const ALL: [Self; 3] = [Self::Vanilla, Self::RetroApi, Self::RetroApi035];

    /// Whether this is either of RetroAPI's.
    #[inline(always)]
    pub const fn is_retroapi(self) -> bool {
        !matches!(self, Self::Vanilla)
    }

    /// The form of the handshake's text. RetroAPI 0.4.0 widened it, for mods that authenticate there.
    #[inline(always)]
    pub(super) const fn handshake_form(self) -> Utf16 {
        match self {
            Self::RetroApi => Utf16(512),
            Self::Vanilla | Self::RetroApi035 => Utf16(32),
        }
    }

    /// The name in vector files and on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Vanilla => "vanilla",
            Self::RetroApi => "retroapi",
            Self::RetroApi035 => "retroapi-0.3.5",
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
