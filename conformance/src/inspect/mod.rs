//! The inspector: from captured bytes to packets, findings and counts.
//!
//! A `Session` per connection works out what is spoken there, a reader for that protocol cuts
//! the streams into packets and runs the library's replicas over them, and the `Report` prints.

mod beta;
mod identify;
mod message;
mod modern;
mod readable;
mod report;
mod resync;
mod session;
mod stream;
mod warnings;

use std::fmt;
use std::io::{self, Read};
use std::time::Duration;

use mobwire::beta::Dialect;
use mobwire::modern::Protocol;
use mobwire::wire::Direction;

pub(crate) use report::{Cut, Filter, Outcome, Report, View};

use crate::capture::{self, Ending, Format, Input, Interest, Observer, Peers, Piece, Side};
use crate::printer::Printer;
use report::Severity;
use session::Session;

/// How many bytes all unidentified connections together may hold back.
const MAX_HELD: usize = 4 << 20;

/// What the user has said, so that it is not worked out from the traffic.
#[derive(Clone, Default)]
pub(crate) struct Overrides {
    /// Of a raw stream.
    pub(crate) direction: Option<Direction>,
    pub(crate) dialect: Option<Dialect>,
    pub(crate) protocol: Option<Version>,
}

/// A protocol number that can be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Version {
    Beta,
    Modern(Protocol),
}

impl Version {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        [Self::Beta]
            .into_iter()
            .chain(Protocol::ALL.iter().copied().map(Self::Modern))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Beta => mobwire::beta::PROTOCOL.fmt(f),
            Self::Modern(protocol) => protocol.fmt(f),
        }
    }
}

pub(crate) struct Inspector<'a> {
    overrides: Overrides,
    report: Report<'a>,
    held: usize,
}

impl<'a> Inspector<'a> {
    pub(crate) fn new(overrides: Overrides, report: Report<'a>) -> Self {
        Self {
            overrides,
            report,
            held: 0,
        }
    }

    /// Inspects a capture or a raw stream. If the output fails, so does [`Self::finish`].
    pub(crate) fn read(&mut self, reader: impl Read) -> io::Result<()> {
        let (mut input, format) = Input::open(reader)?;
        if format == Format::Raw {
            return self.read_raw(&mut input);
        }
        let losses = capture::read_capture(&mut input, format, self)?;
        match losses.ending {
            Ending::Whole => {}
            Ending::CutShort(at) => self.report.file_finding(
                Severity::Warning,
                format!("the capture is cut short in the record at byte {at} of the file"),
            ),
            Ending::Damaged(at) => self.report.file_finding(
                Severity::Error,
                format!("the capture is damaged: byte {at} of the file starts no valid record"),
            ),
        }
        if losses.crowded_out > 0 {
            let message = format!(
                "{} TCP connections were not read to their end, as more than {} were active at \
                 once; split the capture by address or port",
                losses.crowded_out,
                capture::MAX_CONNECTIONS
            );
            self.report.file_finding(Severity::Error, message);
        }
        self.report
            .require_connection(losses.unknown_link.map(|link| link.0));
        Ok(())
    }

    fn read_raw(&mut self, input: &mut Input) -> io::Result<()> {
        if input.unread().is_empty() && !input.is_cut_short() {
            self.report.note("the input is empty");
            return Ok(());
        }
        let mut session = Session::new(None);
        loop {
            self.pass(
                &mut session,
                Side::First,
                None,
                Piece::Bytes(input.unread()),
            );
            input.consume(input.unread().len());
            self.flush()?;
            if !input.read_more()? {
                break;
            }
        }
        self.pass(&mut session, Side::First, None, Piece::End);
        self.close(session);
        if input.is_cut_short() {
            self.report
                .file_finding(Severity::Warning, "the gzip file is cut short".into());
        }
        Ok(())
    }

    /// Prints what was left for the end.
    pub(crate) fn finish(self) -> io::Result<Outcome> {
        self.report.finish()
    }

    #[inline]
    fn pass(
        &mut self,
        session: &mut Session,
        from: Side,
        time: Option<Duration>,
        piece: Piece<&[u8]>,
    ) {
        let before = session.held();
        // Whoever has held back least is spared: a new connection is known by its first bytes.
        let must_decide = self.held > MAX_HELD && before > MAX_HELD / capture::USUAL_CONNECTIONS;
        session.receive(
            from,
            time,
            piece,
            must_decide,
            &self.overrides,
            &mut self.report,
        );
        self.held = self.held - before + session.held();
    }
}

impl Observer for Inspector<'_> {
    type Connection = Session;

    fn open(&mut self, peers: Peers) -> Session {
        Session::new(Some(peers))
    }

    #[inline]
    fn receive(&mut self, session: &mut Session, from: Side, time: Duration, piece: Piece<&[u8]>) {
        self.pass(session, from, Some(time), piece);
    }

    fn close(&mut self, session: Session) {
        self.held -= session.held();
        session.close(&self.overrides, &mut self.report);
    }

    #[inline]
    fn interest(session: &Session) -> Interest {
        session.interest()
    }

    fn flush(&mut self) -> io::Result<()> {
        self.report.flush()
    }
}

/// Every name that a packet's line can show.
pub(crate) fn packet_names() -> impl Iterator<Item = &'static str> {
    let ids = |direction| (0..=u8::MAX).filter_map(move |id| beta::packet_name(direction, id));
    let beta = ids(Direction::Clientbound).chain(ids(Direction::Serverbound));
    beta.chain(modern::packet_names())
}

/// Inspects `input`, a capture or a raw stream, in every view, and returns what `--json` prints.
///
/// It is for fuzzing: no input may make it panic.
///
/// ```
/// let lines = mobwire_conformance::inspect::inspect_bytes(&[0x1d, 0, 0, 0, 7]);
/// assert!(lines.contains(r#""value":{"packet":"destroy_entity","entity_id":7}"#));
/// ```
pub fn inspect_bytes(input: &[u8]) -> String {
    let run = |view, out: &mut dyn io::Write| {
        let report = Report::new(
            view,
            Filter::default(),
            Printer::with_styles(out),
            Box::new(|_| {}),
        );
        let mut inspector = Inspector::new(Overrides::default(), report);
        // Damaged gzip is the one way for this to fail, and it ends the input like any other.
        let _ = inspector.read(input);
        let _ = inspector.finish();
    };
    let mut json = Vec::new();
    run(
        View::Text {
            hex: true,
            time: true,
            timeline: true,
        },
        &mut io::sink(),
    );
    run(View::Summary { json: false }, &mut io::sink());
    run(View::Json { time: false }, &mut json);
    String::from_utf8_lossy(&json).into_owned()
}
