//! What `decode` and `encode` share: the codec, its context, and where the input comes from.

use std::ffi::OsStr;
use std::io::{self, IsTerminal};

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use mobwire_suite::error::nearest;
use mobwire_suite::input::read_text;
use mobwire_suite::registry::{Codec, Context, Registry, Row};
use mobwire_suite::terminal;
use mobwire_vectors::Kind;
use serde_json::Value;

use super::mods::ModArgs;
use super::{Error, Result};

#[derive(clap::Args)]
pub(super) struct CodecArgs {
    /// The codec: one of a mod file's, or a built-in one
    #[arg(value_parser = CodecName)]
    codec: String,

    /// What the codec must know beyond the bytes: direction, dialect, protocol, spec
    #[arg(long, value_name = "JSON", value_parser = parse_context)]
    context: Option<Value>,

    #[command(flatten)]
    mods: ModArgs,
}

impl CodecArgs {
    pub(super) fn bind(&self) -> Result<Codec> {
        let registry = self.mods.registry()?;
        let unknown = || Error::usage(nearest("codec", &self.codec, codec_names(registry)));
        let row = registry
            .find(Kind::Codec, &self.codec)
            .ok_or_else(unknown)?;
        row.bind(Context::new(self.context.as_ref()))
            .map_err(|refusal| {
                match mobwire_vectors::cases(&self.codec).find_map(|case| case.context.as_ref()) {
                    Some(example) => Error::usage(format_args!(
                        "{refusal}; for example, --context '{example}'"
                    )),
                    None => Error::usage(format_args!(
                        "{refusal}; for example, --context '{{\"protocol\":767}}'"
                    )),
                }
            })
    }
}

/// Offers the built-in names, and takes any: a mod file's are not known yet.
#[derive(Clone)]
struct CodecName;

impl TypedValueParser for CodecName {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        text: &OsStr,
    ) -> std::result::Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, argument, text)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(
            codec_names(Registry::built_in()).map(PossibleValue::new),
        ))
    }
}

fn codec_names(registry: &Registry) -> impl Iterator<Item = &str> {
    registry
        .rows()
        .iter()
        .filter(|row| row.kind() == Kind::Codec)
        .map(Row::name)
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
