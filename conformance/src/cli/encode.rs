//! `mobwire encode`.

use std::io::{self, Write};

use mobwire_suite::snbt::{self, Mistake};

use super::message::{CodecArgs, argument_or_stdin};
use super::{Error, Result};

/// Encode one message from its JSON value, and print it as hex
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  mobwire encode aerbunny/jump '{"jumping":true}'
  mobwire decode beta/tracker 00017f --json | mobwire encode beta/tracker
  mobwire encode nbt/nameless '{Count: 1b, id: "minecraft:egg"}'"#)]
pub(super) struct Args {
    #[command(flatten)]
    codec: CodecArgs,

    /// The value. A string of SNBT may stand for the hex of a tag [default: standard input]
    #[arg(allow_negative_numbers = true)]
    json: Option<String>,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let codec = self.codec.bind()?;
        let json = argument_or_stdin(self.json)?;
        let bytes = snbt::encode(&codec, &json).map_err(|mistake| match mistake {
            Mistake::Syntax(message) => Error::usage(message),
            Mistake::Refused(refusal) => refusal.into(),
        })?;
        Ok(writeln!(io::stdout(), "{}", hex::encode(bytes))?)
    }
}
