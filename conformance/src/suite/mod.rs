//! The conformance suite: choosing cases, running them on an implementation, and reporting.

mod compare;
mod differential;
mod driver;
mod files;
mod judge;
mod known;
mod pattern;
mod process;
pub(crate) mod report;
mod run;
pub(crate) mod verdict;

pub(crate) use differential::Differential;
pub(crate) use driver::{Driver, Implementation};
pub(crate) use files::Suite;
pub(crate) use known::KnownFailures;
pub(crate) use pattern::{Filter, Pattern};
pub(crate) use process::end_adapter;
pub(crate) use run::{Record, Run, progress_bar};
