//! The mods' own source, built as a user's crate. It compiles only while they keep to the public API.

extern crate alloc;

// What `crate::` means to them here.
use mobwire::*;

#[path = "../src/aerbunny/mod.rs"]
pub mod aerbunny;
#[path = "../src/dragons/mod.rs"]
pub mod dragons;
#[path = "../src/enderfall/mod.rs"]
pub mod enderfall;
#[path = "../src/walker/mod.rs"]
pub mod walker;
