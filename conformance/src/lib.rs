//! The library behind the `mobwire` command.
