//! `mobwire decode`.

use std::io;

use mobwire_suite::hexview::{Fields, HexView};
use mobwire_suite::input::parse_hex;
use mobwire_suite::printer::Printer;
use mobwire_suite::terminal;

use super::message::{CodecArgs, argument_or_stdin};
use super::{Error, Result};

/// Decode one message, and show its value, each field's bytes, and its NBT as text
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  mobwire decode beta/tracker 00017f
  mobwire decode beta/tracker '0x00, 0x01, 0x7F' --json
  xxd -p packet.bin | mobwire decode modern/entity-data --context '{"protocol":767}'"#)]
pub(super) struct Args {
    #[command(flatten)]
    codec: CodecArgs,

    /// The message: hex, a hex dump, or a list such as [16, -2, 127] [default: standard input]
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
        let fields: &Fields = &|visit| codec.trace(&bytes, visit);
        let view = HexView::new(&bytes, fields);
        let view = if self.full { view.in_full() } else { view };
        let printed = codec.lend(&bytes, |value| terminal::print_json(value, !self.json));
        printed.inspect_err(|refusal| {
            if !self.json {
                let mut out = Printer::on(io::stderr().lock());
                refusal
                    .offset()
                    .map_or(view, |offset| view.failing_at(offset))
                    .write(&mut out);
                // The refusal is what matters, and it is reported next.
                let _ = out.finish();
            }
        })??;
        let mut out = Printer::on(io::stdout().lock());
        if !self.json {
            out.end_line();
            view.write(&mut out);
            mobwire_suite::snbt::write_tags(&codec, &bytes, &mut out);
        }
        Ok(out.finish()?)
    }
}
