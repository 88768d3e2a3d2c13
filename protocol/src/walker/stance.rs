//! The three stances, and the ways between them.

use crate::IntoOwned;

/// How a walker holds itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Stance {
    /// Upright.
    #[default]
    Standing,
    /// Stooped.
    Sneaking,
    /// On all fours.
    Crawling,
}

impl Stance {
    /// From the tallest, as their flags are ordered.
    pub const ALL: [Self; 3] = [Self::Standing, Self::Sneaking, Self::Crawling];

    /// The height of its hitbox, in blocks.
    pub const fn height(self) -> f32 {
        match self {
            Self::Standing => 2.7,
            Self::Sneaking => 1.7,
            Self::Crawling => 0.7,
        }
    }

    pub(super) fn flags(self) -> [bool; 3] {
        Self::ALL.map(|stance| stance == self)
    }

    pub(super) fn from_flags(flags: [bool; 3]) -> Option<Self> {
        Self::ALL.into_iter().find(|stance| stance.flags() == flags)
    }
}

/// A switch from one stance to another. The codes are ours; 0 stands for no switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Change {
    /// Code 1.
    StandToSneak = 1,
    /// Code 2.
    SneakToStand,
    /// Code 3.
    SneakToCrawl,
    /// Code 4.
    CrawlToSneak,
    /// Code 5, a skip.
    StandToCrawl,
    /// Code 6, a skip.
    CrawlToStand,
}

impl Change {
    const ALL: [Self; 6] = [
        Self::StandToSneak,
        Self::SneakToStand,
        Self::SneakToCrawl,
        Self::CrawlToSneak,
        Self::StandToCrawl,
        Self::CrawlToStand,
    ];

    /// The switch between two stances, if they differ.
    pub fn between(from: Stance, to: Stance) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|change| change.ends() == (from, to))
    }

    /// The switch with this code, if there is one.
    pub fn from_code(code: i32) -> Option<Self> {
        Self::ALL.into_iter().find(|change| change.code() == code)
    }

    /// Its code, from 1 to 6.
    pub const fn code(self) -> i32 {
        self as i32
    }

    /// The stance before, and the stance after.
    pub const fn ends(self) -> (Stance, Stance) {
        use Stance::{Crawling, Sneaking, Standing};
        match self {
            Self::StandToSneak => (Standing, Sneaking),
            Self::SneakToStand => (Sneaking, Standing),
            Self::SneakToCrawl => (Sneaking, Crawling),
            Self::CrawlToSneak => (Crawling, Sneaking),
            Self::StandToCrawl => (Standing, Crawling),
            Self::CrawlToStand => (Crawling, Standing),
        }
    }

    /// The clip that shows it and, for a skip, the one that follows.
    pub const fn clips(self) -> (Clip, Option<Clip>) {
        match self {
            Self::StandToSneak => (Clip::StandToSneak, None),
            Self::SneakToStand => (Clip::SneakToStand, None),
            Self::SneakToCrawl => (Clip::SneakToCrawl, None),
            Self::CrawlToSneak => (Clip::CrawlToSneak, None),
            Self::StandToCrawl => (Clip::StandToSneak, Some(Clip::SneakToCrawl)),
            Self::CrawlToStand => (Clip::CrawlToSneak, Some(Clip::SneakToStand)),
        }
    }
}

/// An animation between neighbouring stances. There are no others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Clip {
    /// It stoops.
    StandToSneak,
    /// It straightens.
    SneakToStand,
    /// It drops to all fours.
    SneakToCrawl,
    /// It rises from them.
    CrawlToSneak,
}

impl Clip {
    /// How long each one plays.
    pub const TICKS: u8 = 8;
}
