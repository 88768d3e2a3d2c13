//! `mobwire decode`.

use std::io::{self, BufWriter, Write};

use super::message::{CodecArgs, argument_or_stdin};
use super::{Error, Result};
use crate::hexview::HexView;
use crate::input::parse_hex;
use crate::terminal::{self, escape};

/// Decode one message, and show its value and each field's bytes
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  mobwire decode beta/tracker 00017f
  mobwire decode beta/tracker '0x00, 0x01, 0x7F' --json
  xxd -p packet.bin | mobwire decode modern/entity-data --context '{"protocol":767}'"#)]
pub(super) struct Args {
    #[command(flatten)]
    codec: CodecArgs,

    /// The message; spaces, commas, colons and 0x are fine [default: standard input]
    hex: Vec<String>,

    /// Print only the value, as one line of JSON
    #[arg(long)]
    json: bool,

    /// Show long fields whole
    #[arg(long, conflicts_with = "json")]
    full: bool,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let codec = self.codec.bind()?;
        let text = argument_or_stdin((!self.hex.is_empty()).then(|| self.hex.join(" ")))?;
        let bytes = parse_hex(&text).map_err(|why| Error::usage(format_args!("bad hex: {why}")))?;
        let decoded = codec.decode(&bytes);
        if self.json {
            let mut out = BufWriter::new(io::stdout().lock());
            writeln!(out, "{}", escape(decoded?))?;
            return Ok(out.flush()?);
        }

        let fields = codec.fields(&bytes);
        let view = HexView::new(&bytes, &fields);
        let view = if self.full { view.in_full() } else { view };
        let value = decoded.inspect_err(|refusal| {
            let view = refusal
                .offset()
                .map_or(view, |offset| view.failing_at(offset));
            // The refusal is what matters, and it is reported next.
            let _ = view.write(&mut BufWriter::new(anstream::stderr().lock()));
        })?;
        let value: serde_json::Value = serde_json::from_str(value.get()).map_err(Error::failed)?;
        let mut out = terminal::stdout();
        for line in format!("{value:#}").lines() {
            writeln!(out, "{}", escape(line))?;
        }
        writeln!(out)?;
        view.write(&mut out)?;
        Ok(out.flush()?)
    }
}
