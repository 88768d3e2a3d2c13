//! What the two modern examples share: the mod's ids, and what its block shows.

use mobwire::enderfall::{Spec, UNITS_PER_BUCKET};

pub(crate) type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub(crate) const DEFAULT_ADDRESS: &str = "127.0.0.1:25565";

// A mod loader tells the client these ids. Here both ends know them, and they lie past the game's
// own on every protocol.
pub(crate) const WALKER_TYPE: i32 = 200;
pub(crate) const WORKBENCH_TYPE: i32 = 100;

/// One slot, one tank and a lid.
pub(crate) fn workbench_spec() -> Result<Spec> {
    Ok(Spec::new(
        [0],
        [("reservoir", UNITS_PER_BUCKET)],
        ["open", "close"],
    )?)
}
