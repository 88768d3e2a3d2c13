//! What `decode` and `encode` share: the codec, its context, and where the input comes from.

use std::io::{self, IsTerminal};

use clap::builder::PossibleValuesParser;
use mobwire_suite::input::read_text;
use mobwire_suite::registry::{Codec, Context, Registry, Row};
use mobwire_suite::terminal;
use mobwire_vectors::Kind;
use serde_json::Value;

use super::{Error, Result};

#[derive(clap::Args)]
pub(super) struct CodecArgs {
    /// The codec
    #[arg(value_parser = codec_names())]
    codec: String,

    /// What the codec must know beyond the bytes: direction, dialect, protocol, spec
    #[arg(long, value_name = "JSON", value_parser = parse_context)]
    context: Option<Value>,
}

impl CodecArgs {
    pub(super) fn bind(&self) -> Result<Codec> {
        let row = Registry::built_in()
            .find(Kind::Codec, &self.codec)
            .ok_or_else(|| Error::usage("no such codec"))?;
        row.bind(Context::new(self.context.as_ref()))
            .map_err(|refusal| {
                match mobwire_vectors::cases(&self.codec).find_map(|case| case.context.as_ref()) {
                    Some(example) => Error::usage(format_args!(
                        "{refusal}; for example, --context '{example}'"
                    )),
                    None => Error::usage(refusal),
                }
            })
    }
}

fn codec_names() -> PossibleValuesParser {
    Registry::built_in()
        .rows()
        .iter()
        .filter(|row| row.kind() == Kind::Codec)
        .map(Row::name)
        .into()
}

/// Refuses a key that no codec reads: a misspelt `dialect` would silently mean vanilla.
fn parse_context(json: &str) -> std::result::Result<Value, String> {
    let keys: serde_json::Map<String, Value> =
        serde_json::from_str(json).map_err(|error| error.to_string())?;
    let is_read = |key: &str| {
        let cases = || mobwire_vectors::files().iter().flat_map(|file| &file.cases);
        ["direction", "dialect", "protocol", "spec"].contains(&key)
            || cases().any(|case| {
                case.context
                    .as_ref()
                    .is_some_and(|context| context.get(key).is_some())
            })
    };
    match keys.keys().find(|key| !is_read(key)) {
        Some(key) => Err(format!("no codec reads the key {key:?}")),
        None => Ok(keys.into()),
    }
}

/// The argument, or standard input if there is none or it is `-`.
pub(super) fn argument_or_stdin(argument: Option<String>) -> Result<String> {
    if let Some(text) = argument.filter(|text| text != "-") {
        return Ok(text);
    }
    if io::stdin().is_terminal() {
        terminal::diagnose("Reading standard input; end it with Ctrl-D (Ctrl-Z on Windows).");
    }
    read_text(io::stdin().lock())
        .map_err(|error| Error::usage(format_args!("standard input: {error}")))
}
