//! A vector file as JSON: reading it with every check, and writing it one case a line.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::str::FromStr;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::{Case, Expected, Kind, Step, Test, VectorFile};

/// Why a text is not a vector file. The message names the line or the case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError(String);

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ParseError {}

#[derive(Deserialize)]
#[serde(expecting = "a vector file: an object with `origin` and `cases`")]
struct FileJson {
    codec: Option<String>,
    function: Option<String>,
    machine: Option<String>,
    origin: String,
    context: Option<Value>,
    #[serde(default)]
    decode_only: bool,
    cases: Vec<CaseJson>,
    #[serde(flatten)]
    others: Others,
}

/// Keys that other tools have added.
type Others = BTreeMap<String, IgnoredAny>;

/// Other keys are ignored, but a misspelt `value` or `context` would silently weaken a case.
fn refuse_misspelt(others: &Others, known: &[&str]) -> Result<(), String> {
    for key in others.keys() {
        let resembles = |name: &&&str| strsim::osa_distance(&key.to_lowercase(), name) <= 1;
        if let Some(name) = known.iter().find(resembles) {
            return Err(format!("unknown key {key:?}; is `{name}` meant?"));
        }
    }
    Ok(())
}

#[derive(Default, Serialize, Deserialize)]
#[serde(expecting = "a case: an object with an `id`")]
struct CaseJson {
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    about: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    context: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hex: Option<Hex>,
    #[serde(
        default,
        deserialize_with = "present",
        skip_serializing_if = "Option::is_none"
    )]
    input: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Expected>,
    #[serde(
        default,
        deserialize_with = "present",
        skip_serializing_if = "Option::is_none"
    )]
    value: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    canonical: Option<Hex>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<Step>>,
    #[serde(flatten, skip_serializing)]
    others: Others,
}

#[derive(Serialize, Deserialize)]
struct Hex(#[serde(with = "hex")] Vec<u8>);

/// `null` is a value (an idle animation), so it must not read as a missing key.
fn present<'de, D: Deserializer<'de>>(json: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(json).map(Some)
}

impl FromStr for VectorFile {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let file: FileJson =
            serde_json::from_str(text).map_err(|error| ParseError(error.to_string()))?;
        let (kind, subject) = match (file.codec, file.function, file.machine) {
            (Some(name), None, None) => (Kind::Codec, name),
            (None, Some(name), None) => (Kind::Function, name),
            (None, None, Some(name)) => (Kind::Machine, name),
            _ => {
                return Err(ParseError(
                    "a file names exactly one `codec`, `function` or `machine`".into(),
                ));
            }
        };
        refuse_misspelt(&file.others, &["context", "decode_only"]).map_err(ParseError)?;
        let mut ids = HashSet::new();
        let mut cases = Vec::with_capacity(file.cases.len());
        for mut case in file.cases {
            let fault = |id: &str, why: &str| ParseError(format!("case {id:?}: {why}"));
            if !ids.insert(case.id.clone()) {
                return Err(fault(&case.id, "an earlier case has the same id"));
            }
            refuse_misspelt(&case.others, &["context", "value", "canonical"])
                .map_err(|why| fault(&case.id, &why))?;
            let test = case.take_test(kind).map_err(|why| fault(&case.id, why))?;
            let context = case.context.or_else(|| file.context.clone());
            cases.push(Case {
                id: case.id,
                about: case.about,
                context,
                test,
            });
        }
        Ok(Self {
            kind,
            subject,
            origin: file.origin,
            decode_only: file.decode_only,
            cases,
        })
    }
}

impl CaseJson {
    fn take_test(&mut self, kind: Kind) -> Result<Test, &'static str> {
        let result = self.result.ok_or("`result` is missing");
        let bytes = self.hex.take().map(|hex| hex.0).ok_or("`hex` is missing");
        let value = self.value.take().ok_or("`value` is missing");
        Ok(match kind {
            Kind::Codec => match result? {
                Expected::Valid => Test::Valid {
                    bytes: bytes?,
                    value: value.ok(),
                    canonical: self.canonical.take().map(|hex| hex.0),
                },
                Expected::Invalid => Test::Invalid { bytes: bytes? },
                Expected::Either => Test::Either { bytes: bytes? },
                Expected::Unencodable => Test::Unencodable { value: value? },
            },
            Kind::Function => Test::Compute {
                input: self.input.take().ok_or("`input` is missing")?,
                value: match result? {
                    Expected::Valid => Some(value?),
                    Expected::Either => None,
                    _ => return Err("a function's `result` is `valid` or `either`"),
                },
            },
            Kind::Machine => Test::Replay {
                steps: self.steps.take().ok_or("`steps` is missing")?,
            },
        })
    }
}

impl From<Case> for CaseJson {
    fn from(case: Case) -> Self {
        let mut json = Self {
            id: case.id,
            about: case.about,
            context: case.context,
            ..Self::default()
        };
        json.hex = case.test.bytes().map(|bytes| Hex(bytes.to_vec()));
        json.result = Some(case.test.expected());
        match case.test {
            Test::Valid {
                value, canonical, ..
            } => (json.value, json.canonical) = (value, canonical.map(Hex)),
            Test::Invalid { .. } | Test::Either { .. } => {}
            Test::Unencodable { value } => json.value = Some(value),
            Test::Compute { input, value } => (json.input, json.value) = (Some(input), value),
            Test::Replay { steps } => (json.steps, json.result) = (Some(steps), None),
        }
        json
    }
}

/// The case's line of a vector file, with its context spelled out.
impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(&CaseJson::from(self.clone())).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Display for VectorFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{{\n  \"{}\": {},",
            self.kind,
            Value::from(&*self.subject)
        )?;
        writeln!(f, "  \"origin\": {},", Value::from(&*self.origin))?;
        if self.decode_only {
            writeln!(f, "  \"decode_only\": true,")?;
        }
        write!(f, "  \"cases\": [")?;
        for (index, case) in self.cases.iter().enumerate() {
            write!(f, "{}\n    {case}", if index == 0 { "" } else { "," })?;
        }
        writeln!(f, "\n  ]\n}}")
    }
}
