//! Putting one case to an implementation, and judging its replies.

use std::borrow::Cow;
use std::collections::HashMap;

use mobwire::wire::Blob;
use mobwire_vectors::{Case, Kind, Step, Test};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::compare::{self, Blobs};
use super::verdict::{Cause, Failure, Verdict, excerpt};
use crate::adapter::{Op, Request, Text, parse_line};
use crate::registry::{Context, Json, Registry, Row};
use crate::terminal::escape;

/// A case, with what its file says of it.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    /// What sort of thing its subject is.
    pub kind: Kind,
    /// The name of that codec, function or machine.
    pub subject: &'a str,
    /// Nothing is to be encoded.
    pub decode_only: bool,
    /// The case.
    pub case: &'a Case,
}

/// Sends one request line and returns the reply line.
pub(super) type Exchange<'e> = dyn FnMut(&str) -> Result<Vec<u8>, Failure> + 'e;

/// The value that an implementation gave, or its reason for refusing.
type Answer = Result<Json, String>;

impl Trial<'_> {
    /// The name that filters, reports and known-failure lists use.
    pub fn name(&self) -> String {
        format!("{}/{}", self.subject, self.case.id)
    }

    /// What an implementation must do, and why.
    pub fn rule(&self) -> String {
        let duty = match &self.case.test {
            Test::Valid { .. } if self.decode_only => "Must decode to the value.",
            Test::Valid { value: Some(_), .. } => "Must decode to the value, and encode back.",
            Test::Valid { value: None, .. } => "Must be accepted, and encode back.",
            Test::Invalid { .. } => "Must be refused.",
            Test::Either { .. } | Test::Compute { value: None, .. } => {
                "Must be accepted or refused, with no crash."
            }
            Test::Unencodable { .. } => "Must not be encoded.",
            Test::Compute { .. } => "Must give the value.",
            Test::Replay { .. } => "Each step must have its outcome.",
        };
        self.case
            .about
            .as_ref()
            .map_or(duty.into(), |about| format!("{about} {duty}"))
    }

    pub(super) fn judge(self, registry: &Registry, exchange: &mut Exchange<'_>) -> Verdict {
        Judge {
            trial: self,
            row: registry.find(self.kind, self.subject),
            exchange,
        }
        .check()
        .err()
        .unwrap_or(Verdict::Pass)
    }

    fn context(&self) -> Context<'_> {
        Context::new(self.case.context.as_ref())
    }
}

/// Its methods return early with any verdict but a pass.
struct Judge<'a, 'e> {
    trial: Trial<'a>,
    row: Option<&'a Row>,
    exchange: &'a mut Exchange<'e>,
}

impl Judge<'_, '_> {
    fn check(&mut self) -> Result<(), Verdict> {
        match &self.trial.case.test {
            Test::Valid {
                bytes,
                value,
                canonical,
            } => self.valid(bytes, value.as_ref(), canonical.as_deref()),
            Test::Invalid { bytes } => refused("decoded", self.decode(bytes)?),
            Test::Either { bytes } => self.decode(bytes).map(drop),
            Test::Unencodable { value } => refused("encoded", self.encode(&raw(value))?),
            Test::Compute { input, value } => {
                let answer = self.ask(Request {
                    op: Op::Compute,
                    input: Some(&raw(input)),
                    ..Request::default()
                })?;
                let Some(expected) = value else { return Ok(()) };
                self.same_value("value", expected, &accepted("compute", answer)?)
            }
            Test::Replay { steps } => self.replay(steps),
        }
    }

    fn valid(
        &mut self,
        bytes: &[u8],
        value: Option<&Value>,
        canonical: Option<&[u8]>,
    ) -> Result<(), Verdict> {
        let decoded = self
            .decode(bytes)
            .and_then(|answer| accepted("decode", answer));
        if let (Ok(decoded), Some(expected)) = (&decoded, value) {
            self.same_value("value", expected, decoded)?;
        }
        if self.trial.decode_only {
            return decoded.map(drop);
        }
        match (decoded, value) {
            (Ok(decoded), _) => {
                match self.encodes_to(&value.map_or(decoded, raw), bytes, canonical) {
                    Err(Verdict::Skip(why)) => Err(Verdict::Skip(format!(
                        "decodes, but does not encode: {why}"
                    ))),
                    outcome => outcome,
                }
            }
            // An implementation that only writes this message is still held to writing it right.
            (Err(skip @ Verdict::Skip(_)), Some(value)) => self
                .encodes_to(&raw(value), bytes, canonical)
                .and(Err(skip)),
            (Err(verdict), _) => Err(verdict),
        }
    }

    fn encodes_to(
        &mut self,
        value: &RawValue,
        bytes: &[u8],
        canonical: Option<&[u8]>,
    ) -> Result<(), Verdict> {
        let reply = accepted("encode", self.encode(value)?)?;
        let actual: Blob<'_> = serde_json::from_str(reply.get()).map_err(|_| {
            Failure::new(
                Cause::WrongBytes,
                format_args!("`hex` is no string of hex digits: {}", excerpt(reply.get())),
            )
        })?;
        if [bytes]
            .into_iter()
            .chain(canonical)
            .any(|it| self.blobs().are_same(it, &actual))
        {
            return Ok(());
        }
        let closer = |other: &&[u8]| {
            compare::shared_prefix(other, &actual) >= compare::shared_prefix(bytes, &actual)
        };
        let expected = canonical.filter(closer).unwrap_or(bytes);
        let codec = self.row.and_then(|row| row.bind(self.trial.context()).ok());
        let difference = compare::bytes(expected, &actual, codec.as_ref());
        Err(Failure::new(Cause::WrongBytes, "encoded to other bytes")
            .with(Some(difference))
            .into())
    }

    fn replay(&mut self, steps: &[Step]) -> Result<(), Verdict> {
        let actions = raw(&steps.iter().map(|step| step.action.clone()).collect());
        let answer = self.ask(Request {
            op: Op::Replay,
            steps: Some(&actions),
            ..Request::default()
        })?;
        let reply = accepted("replay", answer)?;
        let outcomes: Vec<StepReply<'_>> = serde_json::from_str(reply.get()).map_err(|error| {
            Failure::new(
                Cause::WrongValue,
                format_args!("`steps` has the wrong shape: {error}"),
            )
        })?;
        let same = |at: &str, message: &str, expected: Value, actual: Value| match compare::values(
            at,
            &expected,
            &actual,
            Blobs::Exact,
        ) {
            None => Ok(()),
            difference => Err(Verdict::from(
                Failure::new(Cause::WrongValue, message).with(difference),
            )),
        };
        for (index, (step, outcome)) in steps.iter().zip(&outcomes).enumerate() {
            let at = format!("steps[{index}].accepted");
            let checked = same(
                &at,
                "gave another outcome",
                step.outcome.accepted.into(),
                outcome.accepted.into(),
            )
            .and_then(|()| {
                self.same_value(
                    &format!("steps[{index}].state"),
                    &step.outcome.state,
                    outcome.state,
                )
            });
            if let Err(Verdict::Fail(mut failure)) = checked {
                failure.message = format!(
                    "{} after {}",
                    failure.message,
                    excerpt(&step.action.to_string())
                );
                return Err(Verdict::Fail(failure));
            }
        }
        same(
            "the length of steps",
            "gave another number of outcomes",
            steps.len().into(),
            outcomes.len().into(),
        )
    }

    /// Compares through the row's own types. Without a row, or if the expectation itself does
    /// not fit them, the two are compared as plain JSON.
    fn same_value(&self, at: &str, expected: &Value, actual: &RawValue) -> Result<(), Verdict> {
        let expected = raw(expected);
        if expected.get() == actual.get() {
            return Ok(());
        }
        let differ = |expected: &RawValue, actual: &RawValue| {
            Ok::<_, serde_json::Error>(compare::values(
                at,
                &expected.get().parse()?,
                &actual.get().parse()?,
                self.blobs(),
            ))
        };
        let typed = |json: &RawValue| Some(self.row?.normalize(self.trial.context(), json.get()));
        let difference = match (typed(&expected), typed(actual)) {
            (Some(Ok(expected)), Some(Ok(actual))) if expected.get() == actual.get() => {
                return Ok(());
            }
            (Some(Ok(expected)), Some(Ok(actual))) => differ(&expected, &actual),
            (Some(Ok(_)), Some(Err(refusal))) => {
                let message = format_args!(
                    "gave a value of the wrong shape: {}",
                    excerpt(&refusal.to_string())
                );
                return Err(Failure::new(Cause::WrongValue, message)
                    .with(differ(&expected, actual).ok().flatten())
                    .into());
            }
            _ => differ(&expected, actual),
        };
        match difference {
            Ok(None) => Ok(()),
            Ok(difference) => Err(Failure::new(Cause::WrongValue, "gave another value")
                .with(difference)
                .into()),
            Err(error) => Err(Failure::new(
                Cause::WrongValue,
                format_args!("gave an unreadable value: {error}"),
            )
            .into()),
        }
    }

    fn blobs(&self) -> Blobs {
        match self.row {
            Some(row) if !row.is_opaque() => Blobs::MayHoldNbt,
            _ => Blobs::Exact,
        }
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<Answer, Verdict> {
        self.ask(Request {
            op: Op::Decode,
            hex: Some(bytes.into()),
            ..Request::default()
        })
    }

    fn encode(&mut self, value: &RawValue) -> Result<Answer, Verdict> {
        self.ask(Request {
            op: Op::Encode,
            value: Some(value),
            ..Request::default()
        })
    }

    /// Completes `request` with the trial's subject and context, and sends it.
    fn ask(&mut self, request: Request<'_>) -> Result<Answer, Verdict> {
        let mut request = request;
        let (subject, key) = match request.op {
            Op::Decode => (&mut request.codec, "value"),
            Op::Encode => (&mut request.codec, "hex"),
            Op::Compute => (&mut request.function, "value"),
            Op::Replay => (&mut request.machine, "steps"),
        };
        *subject = Some(Text(self.trial.subject.into()));
        let empty = (self.trial.kind != Kind::Function).then(|| Cow::Owned(json!({})));
        request.context = self
            .trial
            .case
            .context
            .as_ref()
            .map(Cow::Borrowed)
            .or(empty);
        let request = serde_json::to_string(&request).expect("a request is made of JSON");
        // Some languages' line readers also split at U+0085 and U+2028.
        let line = (self.exchange)(&format!("{}\n", escape(request)))?;
        read_reply(&line, key)
    }
}

#[derive(Deserialize)]
struct StepReply<'a> {
    accepted: bool,
    #[serde(borrow)]
    state: &'a RawValue,
}

fn read_reply(line: &[u8], key: &str) -> Result<Answer, Verdict> {
    let stray = |why: &str| {
        Failure::new(
            Cause::StrayOutput,
            format_args!("stray output ({why}): {}", quote(line)),
        )
    };
    let mut reply: HashMap<String, Json> = parse_line(line).map_err(|why| stray(&why))?;
    let reason = |key: &str| {
        let json = reply
            .get(key)
            .map(|json| json.get())
            .filter(|&json| json != "null")?;
        Some(excerpt(
            &serde_json::from_str(json).unwrap_or_else(|_| json.to_owned()),
        ))
    };
    if let Some(why) = reason("error") {
        return Ok(Err(why));
    }
    if let Some(why) = reason("skip") {
        return Err(Verdict::Skip(why));
    }
    Ok(Ok(reply.remove(key).ok_or_else(|| {
        stray(&format!("it has no `{key}`, `error` or `skip`"))
    })?))
}

pub(super) fn is_refusal(line: &[u8]) -> bool {
    matches!(read_reply(line, "error"), Ok(Err(_)))
}

/// A line of the adapter's, fit for a message.
pub(super) fn quote(line: &[u8]) -> String {
    match line.trim_ascii() {
        [] => "an empty line".into(),
        line => excerpt(&String::from_utf8_lossy(line)),
    }
}

fn accepted(verb: &str, answer: Answer) -> Result<Json, Verdict> {
    answer.map_err(|why| {
        Failure::new(Cause::Refused, format_args!("refused to {verb}: {why}")).into()
    })
}

fn refused(verb: &str, answer: Answer) -> Result<(), Verdict> {
    let Ok(json) = answer else { return Ok(()) };
    Err(Failure::new(
        Cause::Accepted,
        format_args!(
            "expected a refusal, but {verb} it to {}",
            excerpt(json.get())
        ),
    )
    .into())
}

fn raw(value: &Value) -> Json {
    serde_json::value::to_raw_value(value).expect("a value is JSON")
}
