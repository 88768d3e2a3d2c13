//! Works out what a connection speaks, and which end is the client. Ports play no part.

mod backoff;
pub(crate) mod beta;
mod candidates;
mod identity;
pub(crate) mod modern;
mod overrides;
mod protocols;
mod runs;
mod sample;
mod secret;
mod signs;

pub(crate) use backoff::Backoff;
pub(crate) use candidates::Candidates;
pub(crate) use identity::{Identity, Speech, Start};
pub use overrides::{Overrides, Version};
pub(crate) use protocols::Protocols;
pub(crate) use runs::{Stretch, WINDOW};
pub(crate) use sample::Sample;
pub(crate) use secret::Decryptor;
pub use secret::Secret;
