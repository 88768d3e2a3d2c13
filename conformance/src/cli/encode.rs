//! `mobwire encode`.

use std::io::{self, Write};

use serde::de::IgnoredAny;

use super::message::{CodecArgs, argument_or_stdin};
use super::{Error, Result};

/// Encode one message from its JSON value, and print it as hex
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  mobwire encode aerbunny/jump '{"jumping":true}'
  mobwire decode beta/tracker 00017f --json | mobwire encode beta/tracker"#)]
pub(super) struct Args {
    #[command(flatten)]
    codec: CodecArgs,

    /// The value [default: standard input]
    #[arg(allow_negative_numbers = true)]
    json: Option<String>,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let codec = self.codec.bind()?;
        let json = argument_or_stdin(self.json)?;
        serde_json::from_str::<IgnoredAny>(&json)
            .map_err(|error| Error::usage(format_args!("bad JSON: {error}")))?;
        Ok(writeln!(
            io::stdout(),
            "{}",
            hex::encode(codec.encode(&json)?)
        )?)
    }
}
