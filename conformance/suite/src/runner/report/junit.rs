//! The report for CI servers: a test suite for each subject.

use quick_junit::{NonSuccessKind, Property, TestCase, TestCaseStatus, TestSuite};

use super::{Mode, Report};
use crate::runner::record::{Record, Status};
use crate::runner::verdict::Verdict;
use crate::terminal::escape;

impl Report<'_> {
    /// The report as JUnit XML, which has a failure unless the run is a success.
    pub fn to_junit(&self) -> Result<String, quick_junit::SerializeError> {
        let mut report = quick_junit::Report::new(match self.results.mode {
            Mode::Suite => "mobwire conformance",
            Mode::Live => "mobwire check",
        });
        let new_suite = |name: &str| {
            let mut suite = TestSuite::new(safe(name));
            suite.add_property(Property::new("tested", safe(&self.results.tested)));
            suite
        };
        report.set_time(self.results.time);
        for (subject, (_, records)) in self.by_subject() {
            let mut suite = new_suite(subject);
            suite.set_time(records.iter().map(|record| record.time).sum());
            suite.add_test_cases(records.iter().map(|record| self.test_case(record)));
            report.add_test_suite(suite);
        }
        // A CI server must not show green for a run that fails through no single case.
        let stale = self.obsolete.iter().filter(|entry| entry.stale);
        let stale =
            stale.map(|entry| TestCase::new(safe(&entry.pattern), failed(entry.describe())));
        let complaints = self
            .complaints()
            .into_iter()
            .map(|why| TestCase::new("run", failed(safe(why))));
        for (name, cases) in [
            ("known failures", Vec::from_iter(stale)),
            ("run", complaints.collect()),
        ] {
            if !cases.is_empty() {
                let mut suite = new_suite(name);
                suite.add_test_cases(cases);
                report.add_test_suite(suite);
            }
        }
        report.to_string()
    }

    fn test_case(&self, record: &Record) -> TestCase {
        let status = match (&record.verdict, record.status()) {
            (Verdict::Skip(why), _) => skipped(safe(why)),
            (Verdict::Fail(_), Status::KnownFailure) => skipped(format!(
                "known failure: {}",
                escape(record.listed.as_deref().unwrap_or_default())
            )),
            (Verdict::Fail(failure), _) => {
                let mut status = failed(safe(failure));
                status
                    .set_type(failure.cause.to_string())
                    .set_description(self.explain(record, failure));
                status
            }
            (Verdict::Pass, Status::UnexpectedPass) => {
                failed("unexpected pass: it is listed as a known failure".into())
            }
            (Verdict::Pass, _) => TestCaseStatus::success(),
        };
        let mut case = TestCase::new(safe(&record.name), status);
        case.set_classname(safe(&record.subject))
            .set_time(record.time);
        case
    }
}

fn failed(message: String) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_message(message);
    status
}

fn skipped(message: String) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(message);
    status
}

fn safe(text: impl std::fmt::Display) -> String {
    escape(text).to_string()
}
