//! The dragon morph bridge of Isekai Expansion (Fabric 1.20.1).
//!
//! **A reconstruction.** The bridge's source is not public. Its author lists each message's fields;
//! that the listed order is the wire order is assumed, and the integer widths are ours. No original
//! program has read or written these bytes.

mod effect;

pub use effect::{BreathMode, EffectState};
