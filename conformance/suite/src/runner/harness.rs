//! The suite as a test of your own crate.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Differential, Filter, Implementation, KnownFailures, Pattern, Plan, Report, Suite};
use crate::error::{Error, Result, nearest};
use crate::mods::Mods;
use crate::registry::{Codec, Context, Machine, Registry, Row};

/// Runs the cases of the subjects that you name on your own code, in this process, and judges them
/// as `mobwire conformance` does.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Jump {
///     jumping: bool,
/// }
///
/// mobwire_suite::Conformance::new()
///     .codec(
///         "aerbunny/jump",
///         |bytes, _context| match bytes {
///             [byte] => Ok(Jump { jumping: *byte != 0 }),
///             _ => Err("a jump is one byte"),
///         },
///         |jump, _context| Ok(vec![jump.jumping.into()]),
///     )
///     .differential(100)
///     .assert_passes();
/// ```
#[derive(Default)]
#[must_use = "nothing runs until `assert_passes` or `run`"]
pub struct Conformance {
    rows: Vec<Row>,
    mods: Vec<PathBuf>,
    known_failures: Option<PathBuf>,
    differential: Option<Differential>,
}

impl Conformance {
    /// One with no subjects yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the subjects of a mod file to those that can be named.
    pub fn with_mod(mut self, path: impl AsRef<Path>) -> Self {
        self.mods.push(path.as_ref().into());
        self
    }

    /// Tests a decoder and an encoder, whose value has the subject's JSON. An error is a refusal,
    /// and a panic a crash.
    pub fn codec<T: Serialize + DeserializeOwned + 'static, E: Display + 'static>(
        self,
        subject: &str,
        decode: fn(&[u8], Context) -> std::result::Result<T, E>,
        encode: fn(&T, Context) -> std::result::Result<Vec<u8>, E>,
    ) -> Self {
        self.row(Row::codec(subject, move |context| {
            Ok(Codec::from_functions(context, decode, encode))
        }))
    }

    /// Tests a state machine.
    pub fn machine<M: Machine + 'static>(self, subject: &str) -> Self {
        self.row(Row::machine::<M>(subject))
    }

    /// Tests any row, such as a function or a [`codec!`](crate::codec).
    pub fn row(mut self, row: Row) -> Self {
        self.rows.push(row);
        self
    }

    /// Lets the cases on this list fail, as `--known-failures` does.
    pub fn known_failures(mut self, path: impl AsRef<Path>) -> Self {
        self.known_failures = Some(path.as_ref().into());
        self
    }

    /// Adds this many generated and damaged messages a codec, as `--differential` does.
    pub fn differential(mut self, count: u32) -> Self {
        self.differential = Some(Differential { count, seed: 1 });
        self
    }

    /// The report. It is an error to name a subject that has no cases, or to name none.
    pub fn run(self) -> Result<Report<'static>> {
        let judges = &Registry::with_mods(Mods::load(&self.mods)?)?;
        let suite = &Suite::embedded().and(Suite::of_mods(judges)?);
        let (mut own, mut filter) = (Registry::default(), Filter::default());
        for row in self.rows {
            let subjects = || {
                suite
                    .trials()
                    .filter(|it| it.kind == row.kind())
                    .map(|it| it.subject)
            };
            if !subjects().any(|subject| subject == row.name()) {
                return Err(Error::usage(nearest(
                    &row.kind().to_string(),
                    row.name(),
                    subjects(),
                )));
            }
            filter
                .include
                .push(Pattern::escape(row.name()).parse().map_err(Error::usage)?);
            own.add(row)?;
        }
        if filter.include.is_empty() {
            return Err(Error::usage(
                "no subject is named, so nothing would be tested",
            ));
        }
        let known = self
            .known_failures
            .as_deref()
            .map(KnownFailures::load)
            .transpose()?;
        let plan = Plan {
            registry: judges,
            suite,
            filter: &filter,
            differential: self.differential,
        };
        let results = plan.run(Implementation::in_process(&own))?;
        Ok(Report::new(results, &known.unwrap_or_default(), |_| {
            "cargo test".into()
        }))
    }

    /// Panics, with the command's report, where the command would fail.
    #[track_caller]
    pub fn assert_passes(self) {
        let report = match self.run() {
            Ok(report) => report,
            Err(error) => panic!("{error}"),
        };
        let mut text = anstream::StripStream::new(Vec::new());
        (report.write_text(&mut text, false)).expect("a vector takes any bytes");
        assert!(
            report.is_success(),
            "\n{}",
            String::from_utf8_lossy(&text.into_inner())
        );
    }
}
