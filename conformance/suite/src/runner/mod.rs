//! The conformance suite: choosing cases, running them on an implementation, and reporting.

mod compare;
mod differential;
mod driver;
mod files;
mod judge;
mod known;
mod pattern;
mod process;
pub mod report;
mod run;
pub mod verdict;

pub use differential::Differential;
pub use driver::{Driver, Implementation};
pub use files::Suite;
pub use known::KnownFailures;
pub use pattern::{Filter, Pattern};
pub use process::end_adapter;
pub use run::{Record, Run, progress_bar};
