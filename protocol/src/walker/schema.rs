//! The walker's own entity data.

use super::{Change, Stance};
use crate::IntoOwned;
use crate::modern::entity_data::Modern;
use crate::sync::Schema;

/// The walker's ten accessors, as they travel. Reconstructed; see the [module](super).
///
/// The slots count from a first one, which depends on the class that the entity extends: under
/// `Monster` it is [`FIRST_MOB_INDEX`](crate::modern::entity_data::FIRST_MOB_INDEX). By default it
/// stands, and has always stood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[schema(Modern)]
pub struct Walker {
    /// Exactly one of this and the next two is true.
    #[slot(0)]
    pub standing: bool,
    /// Whether it sneaks.
    #[slot(1)]
    pub sneaking: bool,
    /// Whether it crawls.
    #[slot(2)]
    pub crawling: bool,
    /// Exactly one of this and the next two is true, for the stance before the last switch.
    #[slot(3)]
    pub was_standing: bool,
    /// Whether it sneaked.
    #[slot(4)]
    pub was_sneaking: bool,
    /// Whether it crawled.
    #[slot(5)]
    pub was_crawling: bool,
    /// The [code](Change::code) of a switch that has just happened, or 0.
    #[slot(6)]
    pub change_code: i32,
    /// Whether it is swinging at something.
    #[slot(7)]
    pub attacking: bool,
    /// Whether it is climbing out of the ground.
    #[slot(8)]
    pub emerging: bool,
    /// Whether it is a corpse.
    #[slot(9)]
    pub dying: bool,
}

impl Walker {
    /// How long the game keeps it [`emerging`](Self::emerging).
    pub const EMERGING_TICKS: u32 = 108;
    /// How long the game keeps it [`dying`](Self::dying).
    pub const CORPSE_TICKS: u32 = 60;
    /// How long the game waits between its attacks.
    pub const ATTACK_COOLDOWN_TICKS: u32 = 12;

    /// Its stance, if exactly one flag is set.
    pub fn stance(&self) -> Option<Stance> {
        Stance::from_flags([self.standing, self.sneaking, self.crawling])
    }

    /// The stance before the last switch, if exactly one flag is set.
    pub fn previous_stance(&self) -> Option<Stance> {
        Stance::from_flags([self.was_standing, self.was_sneaking, self.was_crawling])
    }

    pub(super) fn record(&mut self, change: Change) {
        let (from, to) = change.ends();
        [self.standing, self.sneaking, self.crawling] = to.flags();
        [self.was_standing, self.was_sneaking, self.was_crawling] = from.flags();
        self.change_code = change.code();
    }
}

impl Default for Walker {
    fn default() -> Self {
        Self {
            standing: true,
            sneaking: false,
            crawling: false,
            was_standing: true,
            was_sneaking: false,
            was_crawling: false,
            change_code: 0,
            attacking: false,
            emerging: false,
            dying: false,
        }
    }
}
