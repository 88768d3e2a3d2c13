//! `mobwire adapter`.

use std::io::{self, BufWriter};

use super::Result;
use super::mods::ModArgs;

/// Serve the built-in codecs over the adapter protocol
///
/// Reads one JSON request a line on standard input, and writes one reply a line.
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  echo '{"op":"decode","codec":"aerbunny/jump","hex":"01"}' | mobwire adapter
  mobwire conformance -- mobwire adapter"#)]
pub(super) struct Args {
    #[command(flatten)]
    mods: ModArgs,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let output = BufWriter::with_capacity(64 * 1024, io::stdout().lock());
        Ok(mobwire_suite::adapter::serve(
            self.mods.registry()?,
            io::stdin().lock(),
            output,
        )?)
    }
}
