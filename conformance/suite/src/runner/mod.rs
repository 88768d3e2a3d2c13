//! Choosing cases, running them on an implementation, and reporting.
//!
//! ```
//! use mobwire_suite::registry::Registry;
//! use mobwire_suite::runner::{Filter, Implementation, KnownFailures, Plan, Report, Suite};
//!
//! let registry = Registry::built_in();
//! let filter = Filter { include: vec!["aerbunny/jump".parse()?], ..Filter::default() };
//! let plan = Plan { registry, suite: &Suite::embedded(), filter: &filter, differential: None };
//! let results = plan.run(Implementation::in_process(registry))?;
//! assert!(Report::new(results, &KnownFailures::default(), |case| case.name.clone()).is_success());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compare;
mod differential;
mod driver;
mod filter;
mod harness;
mod judge;
mod known;
mod nbt;
mod plan;
mod process;
mod record;
mod report;
mod run;
mod suite;
pub(crate) mod verdict;

pub use differential::Differential;
pub use driver::Implementation;
pub use filter::{Filter, Pattern};
pub use harness::Conformance;
pub use judge::Trial;
pub use known::KnownFailures;
pub use plan::Plan;
pub use process::end_adapters;
pub use record::{Mode, Record, Results, Status};
pub use report::Report;
pub(crate) use run::progress_bar;
pub use suite::Suite;
pub use verdict::{Cause, Difference, Failure, Verdict};
