//! The adapter protocol: its requests, and a registry answering them.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read, Write};

use mobwire::wire::Blob;
use mobwire::wire::json::present;
use mobwire_vectors::Kind;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::input::{MAX_TEXT, without_bom};
use crate::registry::{Context, Json, Refusal, Registry, Row};

/// One request. Which keys it needs depends on `op`.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Request<'a> {
    pub op: Op,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    pub codec: Option<Text<'a>>,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    pub function: Option<Text<'a>>,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    pub machine: Option<Text<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<Cow<'a, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hex: Option<Blob<'a>>,
    #[serde(
        borrow,
        default,
        deserialize_with = "present",
        skip_serializing_if = "Option::is_none"
    )]
    pub value: Option<&'a RawValue>,
    #[serde(
        borrow,
        default,
        deserialize_with = "present",
        skip_serializing_if = "Option::is_none"
    )]
    pub input: Option<&'a RawValue>,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    pub steps: Option<&'a RawValue>,
}

/// A string that is borrowed from the line unless it holds escapes.
#[derive(Serialize, Deserialize)]
pub(crate) struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Op {
    #[default]
    Decode,
    Encode,
    Compute,
    Replay,
}

/// One reply.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reply {
    Value(Json),
    Hex(Blob<'static>),
    Steps(Json),
    Skip(String),
    Error(String),
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        Self::Error(refusal.to_string())
    }
}

/// Answers each line of `input` with a line of `output`, until `input` ends.
pub fn serve(registry: &Registry, input: impl Read, mut output: impl Write) -> io::Result<()> {
    let mut input = BufReader::with_capacity(64 * 1024, input);
    let mut line = Vec::new();
    loop {
        // Requests that arrive together are answered in one write, but no reply waits for input.
        if !input.buffer().contains(&b'\n') {
            output.flush()?;
        }
        let reply = match read_line(&mut input, &mut line)? {
            Line::End => return Ok(()),
            Line::Whole => answer(registry, &line),
            Line::TooLong => {
                input.skip_until(b'\n')?;
                malformed(format_args!("the line is longer than {MAX_TEXT} bytes"))
            }
        };
        serde_json::to_writer(&mut output, &reply)?;
        output.write_all(b"\n")?;
    }
}

pub(crate) enum Line {
    Whole,
    /// The rest of the line is still unread.
    TooLong,
    End,
}

/// Replaces `line` with the next line of `input`, of at most [`MAX_TEXT`] bytes.
pub(crate) fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<Line> {
    line.clear();
    Ok(
        match input.take(MAX_TEXT as u64 + 1).read_until(b'\n', line)? {
            0 => Line::End,
            length if length > MAX_TEXT && !line.ends_with(b"\n") => Line::TooLong,
            _ => Line::Whole,
        },
    )
}

/// Reads a line that must hold one JSON object.
pub(crate) fn parse_line<'a, T: Deserialize<'a>>(line: &'a [u8]) -> Result<T, String> {
    let line = without_bom(line).trim_ascii();
    // serde would also fill a struct from an array.
    if !line.starts_with(b"{") {
        return Err("the line is not a JSON object".into());
    }
    let line = str::from_utf8(line).map_err(|error| error.to_string())?;
    serde_json::from_str(line).map_err(|error| error.to_string())
}

/// The reply to one line.
pub(crate) fn answer(registry: &Registry, line: &[u8]) -> Reply {
    parse_line(line)
        .map_err(malformed)
        .and_then(|request| carry_out(registry, &request))
        .unwrap_or_else(|reply| reply)
}

fn carry_out(registry: &Registry, request: &Request<'_>) -> Result<Reply, Reply> {
    let context = request.context.as_deref();
    if context.is_some_and(|context| !context.is_object()) {
        return Err(malformed("`context` is not an object"));
    }
    let context = Context::new(context);
    Ok(match request.op {
        Op::Decode => {
            let bytes = needed("hex", request.hex.as_ref())?;
            Reply::Value(
                row(registry, Kind::Codec, &request.codec)?
                    .bind(context)?
                    .decode(bytes)?,
            )
        }
        Op::Encode => {
            let value = needed("value", request.value)?;
            Reply::Hex(Blob::from(
                row(registry, Kind::Codec, &request.codec)?
                    .bind(context)?
                    .encode(value.get())?,
            ))
        }
        Op::Compute => {
            let input = needed("input", request.input)?;
            Reply::Value(row(registry, Kind::Function, &request.function)?.compute(input.get())?)
        }
        Op::Replay => {
            let steps = needed("steps", request.steps)?;
            Reply::Steps(
                row(registry, Kind::Machine, &request.machine)?.replay(context, steps.get())?,
            )
        }
    })
}

fn row<'r>(registry: &'r Registry, kind: Kind, name: &Option<Text<'_>>) -> Result<&'r Row, Reply> {
    let Text(name) = needed(kind, name.as_ref())?;
    registry
        .find(kind, name)
        .ok_or_else(|| Reply::Skip(format!("mobwire has no {kind} {name}")))
}

fn needed<T>(key: impl std::fmt::Display, value: Option<T>) -> Result<T, Reply> {
    value.ok_or_else(|| malformed(format_args!("`{key}` is missing")))
}

fn malformed(why: impl std::fmt::Display) -> Reply {
    Reply::Error(format!("malformed request: {why}"))
}
