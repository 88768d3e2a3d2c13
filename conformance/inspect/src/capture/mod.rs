//! From a file's bytes to TCP segments. Nothing here knows Minecraft.

mod input;
mod link;
mod records;
mod replay;
mod segment;

pub(crate) use input::{Format, Input};
pub(crate) use records::{Ending, Records};
pub(crate) use replay::{HEADER as REPLAY_HEADER, Replay};
pub(crate) use segment::Segment;
