//! A relay between real clients and a server, whose traffic an [`Inspector`](crate::Inspector)
//! watches.

mod recorder;
mod relay;
mod run;
mod tap;

pub use recorder::Recorder;
pub use run::{Failure, Proxy, Stopper};
