//! From [events](crate::events) to text, JSON and a page. Nothing here knows a version of the game.

mod cut;
mod filter;
mod json;
mod page;
mod report;
mod summary;
mod text;

pub use cut::Cut;
pub use filter::Filter;
pub use page::Page;
pub use report::{Outcome, Report, View};
pub use text::Style;
