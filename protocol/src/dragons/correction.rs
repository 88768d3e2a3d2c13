//! Ending an ability that a client runs and the server does not.

use alloc::{borrow::ToOwned, string::String};

use crate::IntoOwned;

/// The most ticks that a stray ability may have left and still play out.
const MOST_TICKS_LEFT: u32 = 40;
/// The ticks that it gets beyond those.
const GRACE: u32 = 10;

/// One of the two abilities that a dragon can run at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoOwned)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Layer {
    /// The main one.
    Active,
    /// One on top of it.
    Overlay,
}

impl Layer {
    /// Both of them.
    pub const ALL: [Self; 2] = [Self::Active, Self::Overlay];
}

/// The abilities that the game runs on a client's dragon. A [`Replica`](super::Replica) can look at
/// them and end them, but has no way to start one.
pub trait Abilities {
    /// What runs on `layer`.
    fn running(&self, layer: Layer) -> Option<Running<'_>>;

    /// Ends what runs on `layer`. It is called only if something does.
    fn end(&mut self, layer: Layer);
}

/// An ability that is running on a client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Running<'a> {
    /// Its name, as the server would spell it.
    pub name: &'a str,
    /// Whether it is in the registry of abilities. The server cannot name one that is not.
    pub is_registered: bool,
    /// The ticks until it ends by itself, if it ever does.
    pub ticks_left: Option<u32>,
}

/// The [`Abilities`] of a client that runs none, such as a bot or a recorder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NoAbilities;

impl Abilities for NoAbilities {
    fn running(&self, _: Layer) -> Option<Running<'_>> {
        None
    }

    fn end(&mut self, _: Layer) {}
}

/// The wait for a stray ability on one layer to play out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Correction {
    layer: Layer,
    wait: Option<u32>,
    /// The ability waited for. It outlives the wait, for its allocation.
    name: String,
}

impl Correction {
    pub(super) const fn new(layer: Layer) -> Self {
        Self {
            layer,
            wait: None,
            name: String::new(),
        }
    }

    pub(super) fn wait(&self) -> Option<u32> {
        self.wait
    }

    /// The server runs `expected` on this layer. That overrules any earlier wait.
    pub(super) fn compare(&mut self, expected: Option<&str>, abilities: &mut impl Abilities) {
        self.wait = None;
        let is_stray = |local: &Running<'_>| local.is_registered && Some(local.name) != expected;
        let Some(stray) = abilities.running(self.layer).filter(is_stray) else {
            return;
        };
        match stray.ticks_left {
            Some(ticks @ ..=MOST_TICKS_LEFT) => {
                self.wait = Some(ticks + GRACE);
                stray.name.clone_into(&mut self.name);
            }
            _ => abilities.end(self.layer),
        }
    }

    pub(super) fn tick(&mut self, abilities: &mut impl Abilities) {
        let Some(wait) = self.wait.take() else {
            return;
        };
        if abilities.running(self.layer).map(|local| local.name) != Some(&self.name) {
            return;
        }
        if wait > 1 {
            self.wait = Some(wait - 1);
        } else {
            abilities.end(self.layer);
        }
    }

    pub(super) fn end_now(&mut self, abilities: &mut impl Abilities) {
        self.wait = None;
        if abilities.running(self.layer).is_some() {
            abilities.end(self.layer);
        }
    }
}
