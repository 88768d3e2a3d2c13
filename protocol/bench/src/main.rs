//! Prints the table of docs/speed.md. An argument keeps only the rows whose name holds it, or
//! any of its parts between `|`.

mod bare;
mod beta;
mod chests;
#[cfg(feature = "peers")]
mod cipher;
mod commands;
mod entity_data;
mod frames;
mod machines;
mod messages;
mod mirror;
mod modern_publisher;
#[cfg(feature = "mods")]
mod mods;
mod nbt;
mod race;
mod sockets;

fn main() {
    let table = race::Table::new(std::env::args().nth(1).unwrap_or_default());
    for run in [
        beta::run,
        entity_data::run,
        frames::run,
        #[cfg(feature = "peers")]
        cipher::run,
        mirror::run,
        modern_publisher::run,
        nbt::run,
        messages::run,
        #[cfg(feature = "mods")]
        mods::run,
        machines::run,
        sockets::run,
        commands::run,
    ] {
        run(&table);
    }
}
