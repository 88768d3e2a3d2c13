//! The `mobwire` command.

fn main() {}
