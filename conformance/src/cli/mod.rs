//! The command line. Each subcommand is a module with an `Args` that has a `run`.

mod adapter;
mod address;
mod check;
mod completions;
mod conformance;
mod decode;
mod encode;
mod inspect;
mod message;
mod mods;
mod proxy;
mod reports;
mod traffic;
mod values;

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Parser, Subcommand};

use mobwire_suite::error::{Error, Result};
use mobwire_suite::terminal;

/// Tests, decodes and inspects the entity and visual sync of Minecraft mods.
#[derive(Parser)]
#[command(name = "mobwire", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  mobwire conformance                       Run the suite on the built-in codecs
  mobwire conformance -- java Adapter.java  Run it on your own code
  mobwire decode beta/tracker '00 01 7f'    Show one message, field by field
  mobwire inspect session.pcapng            Show a capture's packets and faults

Exit status: 0 all is well; 1 a case failed or the input does not decode;
2 wrong usage or a file that can't be read.";

#[derive(Subcommand)]
enum Command {
    Conformance(Box<conformance::Args>),
    Adapter(adapter::Args),
    Decode(decode::Args),
    Encode(encode::Args),
    Inspect(inspect::Args),
    Proxy(proxy::Args),
    Check(Box<check::Args>),
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> Result {
        match self {
            Self::Conformance(args) => args.run(),
            Self::Adapter(args) => args.run(),
            Self::Decode(args) => args.run(),
            Self::Encode(args) => args.run(),
            Self::Inspect(args) => args.run(),
            Self::Proxy(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Completions(args) => args.run(),
        }
    }
}

/// clap repeats an argument that it has no place for, and that may be a piece of a secret.
fn parse() -> Cli {
    Cli::try_parse().unwrap_or_else(|mut error| {
        let is_secret = |argument: OsString| argument.as_encoded_bytes().starts_with(b"--secret");
        if error.kind() == ErrorKind::UnknownArgument && env::args_os().any(is_secret) {
            let message = "an argument is unexpected; it is not shown, since it may be a part of \
                           the secret. A secret with spaces needs quotes, and only `inspect` takes one\n";
            error = clap::Error::raw(ErrorKind::UnknownArgument, message);
        }
        error.exit()
    })
}

/// Runs the command that the process's arguments name.
pub(crate) fn main() -> ExitCode {
    let Err(error) = parse().command.run() else {
        return ExitCode::SUCCESS;
    };
    if let Some(message) = error.message() {
        terminal::diagnose_error(message);
    }
    ExitCode::from(error.status())
}
