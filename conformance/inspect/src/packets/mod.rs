//! From the bytes of an identified connection to its packets, or only to their counts.

pub(crate) mod beta;
mod counts;
mod history;
pub(crate) mod modern;
pub(crate) mod replay;
mod search;
mod stream;

pub(crate) use counts::Commons;
pub use counts::packet_names;
pub(crate) use stream::{Pending, Stop, Unread};
