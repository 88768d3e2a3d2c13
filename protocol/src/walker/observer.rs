//! A client's end.

use core::fmt;

use super::{Change, Clip, Stance, Walker};
use crate::IntoOwned;
use crate::modern::entity_data::Modern;
use crate::sync::{self, Schema, Update};
use crate::wire::Slot;

/// What a client shows of one walker. A refused update changes nothing.
///
/// The flags alone decide the stance, and a change code only starts clips. So an observer that comes
/// late, or misses a code, still ends in the right stance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Observer {
    first: Slot,
    walker: Walker,
    stance: Stance,
    transition: Option<Transition>,
}

/// A switch of stance that is being shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Transition {
    /// What is playing.
    pub clip: Clip,
    /// From [`Clip::TICKS`] down to 1.
    pub ticks_left: u8,
    /// The second clip of a skip, which starts on the tick when this one runs out.
    pub then: Option<Clip>,
}

impl Transition {
    fn start((clip, then): (Clip, Option<Clip>)) -> Self {
        Self {
            clip,
            ticks_left: Clip::TICKS,
            then,
        }
    }

    fn advanced(self) -> Option<Self> {
        match self.ticks_left {
            ..=1 => self.then.map(|clip| Self::start((clip, None))),
            ticks => Some(Self {
                ticks_left: ticks - 1,
                ..self
            }),
        }
    }
}

/// Values that make a walker.
struct Checked {
    walker: Walker,
    stance: Stance,
    change: Option<Change>,
}

impl Checked {
    fn new(walker: Walker) -> Result<Self, Refusal> {
        let stance = walker.stance().ok_or(Refusal::Stance)?;
        walker.previous_stance().ok_or(Refusal::PreviousStance)?;
        let change = match walker.change_code {
            0 => None,
            code => Some(Change::from_code(code).ok_or(Refusal::ChangeCode(code))?),
        };
        Ok(Self {
            walker,
            stance,
            change,
        })
    }
}

impl Observer {
    /// One for a walker that has just spawned, whose slots count from `first`.
    pub fn new(first: Slot) -> Self {
        Self {
            first,
            walker: Walker::default(),
            stance: Stance::default(),
            transition: None,
        }
    }

    /// Applies this entity's data, whole or not at all. Slots that are not the walker's are passed
    /// over.
    pub fn apply(&mut self, update: &impl Update<Modern>) -> Result<(), Refusal> {
        let mut walker = self.walker;
        walker
            .apply_at(self.first, update)
            .map_err(Refusal::Entry)?;
        self.replace(Checked::new(walker)?);
        Ok(())
    }

    /// The only step through which an update changes anything.
    fn replace(&mut self, new: Checked) {
        // A new observer can get one code twice: in its first list, and in the next update.
        let is_new_code = new.change.is_some() && new.walker.change_code != self.walker.change_code;
        if is_new_code || new.stance != self.stance {
            let change = new.change.filter(|change| change.ends().1 == new.stance);
            self.transition = change.map(|change| Transition::start(change.clips()));
        }
        (self.walker, self.stance) = (new.walker, new.stance);
    }

    /// Call it each tick, to advance the transition.
    pub fn tick(&mut self) {
        self.transition = self.transition.and_then(Transition::advanced);
    }

    /// The stance that it is in, or on its way to.
    pub fn stance(&self) -> Stance {
        self.stance
    }

    /// What to play in place of the stance's own animation, if anything.
    pub fn transition(&self) -> Option<Transition> {
        self.transition
    }

    /// Its ten values, as the server last sent them.
    pub fn walker(&self) -> &Walker {
        &self.walker
    }
}

/// Why an [`Observer`] refused an update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// An entry has the wrong type, or cannot be read.
    Entry(sync::Refusal<Modern>),
    /// It would leave no stance, or several.
    Stance,
    /// It would leave no previous stance, or several.
    PreviousStance,
    /// It holds this unknown change code.
    ChangeCode(i32),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entry(refusal) => refusal.fmt(f),
            Self::Stance => f.write_str("not exactly one stance flag is set"),
            Self::PreviousStance => f.write_str("not exactly one previous-stance flag is set"),
            Self::ChangeCode(code) => write!(f, "change code {code}, expected 0 to 6"),
        }
    }
}

impl core::error::Error for Refusal {}
