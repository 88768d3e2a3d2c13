//! From [events](crate::events) to text and JSON. Nothing here knows a version of the game.

mod cut;
mod filter;
mod json;
mod report;
mod summary;
mod text;

pub use cut::Cut;
pub use filter::Filter;
pub use report::{Outcome, Report, View};
pub use text::Style;
