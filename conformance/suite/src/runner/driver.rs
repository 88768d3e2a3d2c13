//! Keeping one adapter alive and in step across cases, whatever it does.

use std::ffi::OsString;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use mobwire_vectors::Kind;

use super::judge::{Trial, is_refusal, quote};
use super::process::{Event, Process};
use super::verdict::{Cause, Failure, Verdict};
use crate::adapter;
use crate::error::{self, Error};
use crate::input::MAX_TEXT;
use crate::registry::{Context, Registry};

/// How long to wait for a line that should not come.
const SETTLE: Duration = Duration::from_millis(500);
/// An adapter that has never answered is given up on after this many cases and this much time.
const PATIENCE: (u32, Duration) = (10, Duration::from_secs(20));

/// What the suite runs on.
pub struct Implementation<'a>(Answerer<'a>);

enum Answerer<'a> {
    Rows(&'a Registry),
    Adapter(Box<Driver>),
}

impl<'a> Implementation<'a> {
    /// The rows of `registry`, asked as an adapter would be.
    pub fn in_process(registry: &'a Registry) -> Self {
        Self(Answerer::Rows(registry))
    }

    /// Starts an adapter. `time_limit` is for each case.
    pub fn adapter(
        program: &OsString,
        arguments: &[OsString],
        time_limit: Duration,
    ) -> error::Result<Self> {
        let process = Process::spawn(program, arguments).map_err(|error| {
            Error::usage(format_args!(
                "cannot start the adapter {program:?}: {error}"
            ))
        })?;
        Ok(Self(Answerer::Adapter(Box::new(Driver {
            process: Some(process),
            program: program.clone(),
            arguments: arguments.to_vec(),
            time_limit,
            latest: None,
            late_fault: None,
            unanswered: Some((Instant::now(), 0)),
        }))))
    }

    /// `judges` has the types through which the replies are compared.
    pub(super) fn run(&mut self, trial: Trial<'_>, judges: &Registry) -> Verdict {
        let rows = match &mut self.0 {
            Answerer::Adapter(driver) => return driver.run(trial, judges),
            Answerer::Rows(rows) => *rows,
        };
        // A refusal of the context would pass an invalid case whose bytes were never looked at.
        let context = Context::new(trial.case.context.as_ref());
        if let Some(row) = rows.find(Kind::Codec, trial.subject)
            && let Err(refusal) = row.bind(context)
        {
            return Failure::new(
                Cause::Refused,
                format_args!("refused the context: {refusal}"),
            )
            .into();
        }
        trial.judge(judges, &mut |request| {
            let reply = catch_unwind(AssertUnwindSafe(|| {
                adapter::answer(rows, request.as_bytes())
            }))
            .map_err(|_| Failure::new(Cause::Crash, "the codec panicked"))?;
            Ok(serde_json::to_vec(&reply).expect("a reply is made of JSON"))
        })
    }

    /// A fault of the case before the latest, which showed only after that case was judged.
    pub(super) fn take_late_fault(&mut self) -> Option<Failure> {
        match &mut self.0 {
            Answerer::Adapter(driver) => driver.late_fault.take(),
            Answerer::Rows(_) => None,
        }
    }

    /// Lets the adapter exit. Anything that it still writes is a fault of the latest case.
    pub(super) fn finish(&mut self) -> Option<Failure> {
        let Answerer::Adapter(driver) = &mut self.0 else {
            return None;
        };
        driver.process.as_mut()?.close_input();
        let fault = driver.unasked_line();
        driver.process.as_mut()?.wait();
        let stderr = driver.stop();
        Some(Failure { stderr, ..fault? })
    }
}

impl fmt::Display for Implementation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Answerer::Rows(rows) if std::ptr::eq(*rows, Registry::built_in()) => {
                f.write_str("the built-in codecs")
            }
            Answerer::Rows(_) => f.write_str("codecs in this process"),
            Answerer::Adapter(driver) => {
                let words = [&driver.program].into_iter().chain(&driver.arguments);
                write!(
                    f,
                    "the adapter `{}`",
                    shell_words::join(words.map(|word| word.to_string_lossy()))
                )
            }
        }
    }
}

/// An adapter's command, started again whenever it crashes, hangs or writes stray output.
struct Driver {
    program: OsString,
    arguments: Vec<OsString>,
    time_limit: Duration,
    process: Option<Process>,
    /// The running process's latest request and reply.
    latest: Option<(String, Vec<u8>)>,
    late_fault: Option<Failure>,
    /// When the first case began and how many have run, until the adapter first answers.
    unanswered: Option<(Instant, u32)>,
}

impl Driver {
    fn run(&mut self, trial: Trial<'_>, judges: &Registry) -> Verdict {
        if let Some((since, cases)) = &mut self.unanswered {
            if *cases >= PATIENCE.0 && since.elapsed() >= PATIENCE.1 {
                let message =
                    format_args!("not run: the adapter answered none of the first {cases} cases");
                return Failure::new(Cause::NotRun, message).into();
            }
            *cases += 1;
        }
        let earlier = self.latest.take();
        let verdict = self.attempt(trial, judges);
        // Stray output may be the tail of the case before, written after its reply.
        if verdict
            .failure()
            .is_some_and(|failure| failure.cause == Cause::StrayOutput)
            && let Some((request, _)) = earlier
            && let Some(fault) = self.overrun_after(&request)
        {
            self.late_fault = Some(fault);
            return self.attempt(trial, judges);
        }
        verdict
    }

    fn attempt(&mut self, trial: Trial<'_>, judges: &Registry) -> Verdict {
        let start = Instant::now();
        let mut verdict = trial.judge(judges, &mut |request| self.exchange(request, start));
        let mut stderr = String::new();
        if let Verdict::Fail(failure) = &mut verdict {
            if failure.cause.is_wrong_answer() {
                stderr = self.take_stderr();
                if let Some(fault) = self.out_of_step() {
                    *failure = fault;
                }
            }
            if !failure.cause.is_wrong_answer() {
                failure.stderr = stderr + &self.stop();
                return verdict;
            }
            failure.stderr = stderr;
        }
        self.unanswered = None;
        self.take_stderr();
        verdict
    }

    fn exchange(&mut self, request: &str, case_start: Instant) -> Result<Vec<u8>, Failure> {
        let process = match &mut self.process {
            Some(process) => process,
            stopped => stopped.insert(Process::spawn(&self.program, &self.arguments).map_err(
                |error| {
                    Failure::new(
                        Cause::NotRun,
                        format_args!("not run: the adapter could not be started again: {error}"),
                    )
                },
            )?),
        };
        process.send(request);
        let (cause, message) = match process
            .next(self.time_limit.saturating_sub(case_start.elapsed()))
        {
            Event::Line { line, extra } if extra.is_empty() => {
                self.latest = Some((request.into(), line.clone()));
                return Ok(line);
            }
            Event::Line { line, extra } => (
                Cause::StrayOutput,
                format!(
                    "stray output (more than one line): {}",
                    quote(&[line, extra].concat())
                ),
            ),
            Event::Overlong => (
                Cause::StrayOutput,
                format!("stray output (a line of more than {MAX_TEXT} bytes)"),
            ),
            Event::Gone => match process.wait() {
                Some(status) => (
                    Cause::Crash,
                    format!("the adapter crashed or exited without a reply ({status})"),
                ),
                None => (
                    Cause::Crash,
                    "the adapter closed its standard output without a reply".into(),
                ),
            },
            Event::Silent => {
                let limit = self.time_limit.as_secs_f64();
                (
                    Cause::Timeout,
                    format!(
                        "timed out: no reply within {limit} s (is each reply ended and flushed?)"
                    ),
                )
            }
        };
        Err(Failure::new(cause, message))
    }

    /// A wrong answer may be the reply to an earlier request, if that one was answered twice.
    /// Then asking again gives a different line, and yet another follows.
    fn out_of_step(&mut self) -> Option<Failure> {
        let (request, first) = self.latest.clone()?;
        match self.exchange(&request, Instant::now()) {
            // The words of a refusal may hold a time or an address.
            Ok(second) if second == first || is_refusal(&first) && is_refusal(&second) => None,
            Ok(_) => self.unasked_line(),
            Err(fault) if fault.cause == Cause::StrayOutput => Some(fault),
            Err(_) => {
                self.stop();
                None
            }
        }
    }

    /// Puts `request` alone to a new process, and sees whether more than a reply comes of it.
    fn overrun_after(&mut self, request: &str) -> Option<Failure> {
        let fault = match self.exchange(request, Instant::now()) {
            Ok(_) => self.unasked_line(),
            Err(fault) => Some(fault).filter(|fault| fault.cause == Cause::StrayOutput),
        };
        let stderr = self.stop();
        Some(Failure { stderr, ..fault? })
    }

    fn unasked_line(&mut self) -> Option<Failure> {
        let Event::Line { line, .. } = self.process.as_mut()?.next(SETTLE) else {
            return None;
        };
        Some(Failure::new(
            Cause::StrayOutput,
            format_args!("stray output (after the reply): {}", quote(&line)),
        ))
    }

    fn take_stderr(&self) -> String {
        self.process
            .as_ref()
            .map(Process::take_stderr)
            .unwrap_or_default()
    }

    /// Ends the process, and gives the rest of its standard error.
    fn stop(&mut self) -> String {
        self.latest = None;
        self.process.take().map(Process::end).unwrap_or_default()
    }
}
