//! `mobwire decode`.

use std::io;

use super::message::{CodecArgs, argument_or_stdin};
use super::{Error, Result};
use crate::hexview::{Fields, HexView};
use crate::printer::Printer;
use mobwire_suite::input::parse_hex;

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
        let mut out = Printer::on(io::stdout().lock());
        if self.json {
            out.untrusted(decoded?.get()).end_line();
            return Ok(out.finish()?);
        }

        let fields: &Fields = &|visit| codec.trace(&bytes, visit);
        let view = HexView::new(&bytes, fields);
        let view = if self.full { view.in_full() } else { view };
        let value = decoded.inspect_err(|refusal| {
            let view = refusal
                .offset()
                .map_or(view, |offset| view.failing_at(offset));
            let mut out = Printer::on(io::stderr().lock());
            view.write(&mut out);
            // The refusal is what matters, and it is reported next.
            let _ = out.finish();
        })?;
        let value: serde_json::Value = serde_json::from_str(value.get()).map_err(Error::failed)?;
        for line in format!("{value:#}").lines() {
            out.untrusted(line).end_line();
        }
        out.end_line();
        view.write(&mut out);
        Ok(out.finish()?)
    }
}
