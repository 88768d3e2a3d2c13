//! The EnderFall SDK's visual snapshot: the items, tanks and animation that a block shows, in at
//! most 32,000 bytes inside its block entity's update tag.
//!
//! Both ends hold the block's [`Spec`]. The server's [`Publisher`] writes an [`UpdateTag`], and the
//! client's [`Replica`] takes it whole or keeps what it had.
//!
//! The three arrays were checked by running the SDK's own classes. The tag around them was read
//! from its source; no game has carried it.

mod animation;
mod controller;
mod envelope;
mod infer;
mod items;
mod publisher;
mod refusal;
mod replica;
mod sampling;
mod snapshot;
mod spec;
mod stack;
mod tanks;

pub use animation::{Animation, Playing};
pub use controller::Controller;
pub use items::{Items, ShownStack};
pub use publisher::{Published, Publisher, Storage};
pub use refusal::Refusal;
pub use replica::{Received, Replica};
pub use sampling::{Clip, Easing, Playback};
pub use snapshot::{Snapshot, UpdateTag};
pub use spec::{Spec, SpecError};
pub use stack::{read_stack, write_stack};
pub use tanks::{Contents, Tank, Tanks, UNITS_PER_BUCKET};

/// The most bytes that the three arrays may take together. NBT framing is not counted.
pub const BUDGET: usize = 32_000;
