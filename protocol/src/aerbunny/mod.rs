//! The Aerbunny of RetroAPI's guide: a mob that a player carries, and glides with.
//!
//! Its layouts are exact. The module uses only the public API, so it is also the worked example of
//! a Beta mod.

mod jump;
mod schema;

pub use jump::Jump;
pub use schema::{Aerbunny, State};
