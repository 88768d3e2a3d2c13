//! Feeds an input to the sessions of its connections.

use std::io::{self, Read};
use std::time::Duration;

use mobwire_suite::registry::Registry;

use crate::capture::{Ending, Format, Input, Records};
use crate::connections::{Connections, Interest, MAX_CONNECTIONS, Observer, Peers, Piece, Side};
use crate::events::{Event, Finding, Origin, Severity, Sink};
use crate::identify::Overrides;
use crate::replay;
use crate::session::{Session, Site};

/// Reads traffic, and tells a [`Sink`] what happens in it.
pub struct Inspector<'r, S> {
    site: Site<'r>,
    pub(crate) sink: S,
}

impl<'r, S: Sink> Inspector<'r, S> {
    /// One that knows the mods of `registry`.
    pub fn new(registry: &'r Registry, overrides: Overrides, sink: S) -> Self {
        Self {
            site: Site::new(registry, overrides),
            sink,
        }
    }

    /// Reads a capture, a raw stream or a replay, to its end or until the sink fails to flush.
    ///
    /// It fails if the input does, or is none of these. What is wrong within it goes to the sink.
    pub fn read(&mut self, reader: impl Read) -> io::Result<()> {
        match Input::open(reader)? {
            (input, Format::Raw) => self.read_raw(input),
            (input, Format::Zip) => {
                replay::read(&input.into_replay()?, &mut self.site, &mut self.sink)
            }
            (input, format) => self.read_capture(input, Records::new(format)),
        }
    }

    /// Sends the counts, and gives the sink back.
    pub fn finish(mut self) -> S {
        self.tell(Event::Counts(&self.site.commons.counts()));
        self.sink
    }

    fn read_capture(&mut self, mut input: Input, mut records: Records) -> io::Result<()> {
        let mut connections = Connections::default();
        let mut read = Ok(true);
        let ending = loop {
            let ending = records.read(&mut input, |segment| connections.receive(segment, self));
            if self.sink.flush().is_err() {
                return Ok(());
            }
            if matches!(ending, Ending::Damaged(_)) || !matches!(read, Ok(true)) {
                break ending;
            }
            read = input.read_more();
        };
        // What came before a failed read is still shown.
        let crowded_out = connections.close_all(self);
        read?;
        match ending {
            Ending::Whole => {}
            Ending::CutShort(at) => {
                self.find(
                    Severity::Warning,
                    format!("the capture is cut short in the record at byte {at} of the file"),
                );
            }
            Ending::Damaged(at) => {
                self.find(
                    Severity::Error,
                    format!("the capture is damaged: byte {at} of the file starts no valid record"),
                );
            }
        }
        if crowded_out > 0 {
            let message = format!(
                "{crowded_out} TCP connections were not read to their end, as more than \
                 {MAX_CONNECTIONS} were active at once; split the capture by address or port"
            );
            self.find(Severity::Error, message);
        }
        self.account_for_others(&records);
        Ok(())
    }

    fn account_for_others(&mut self, records: &Records) {
        let unread = records
            .unknown_link()
            .map(|link| format!("frames of {link} cannot be read"));
        if self.site.identified > 0 {
            return unread
                .into_iter()
                .for_each(|message| self.find(Severity::Warning, message));
        }
        let secret = match self.site.overrides.secret {
            Some(_) => " and the secret is wrong",
            None => "",
        };
        let cause = unread.unwrap_or_else(|| match (self.site.passed_over, records.others()) {
            (0, others) if others.is_empty() => "it holds no TCP data".into(),
            (0, others) => format!(
                "no TCP data was found, and mobwire does not look into {}",
                others.join(", ")
            ),
            (count, _) => format!(
                "{count} with other TCP traffic, which is also how an encrypted one looks if its \
                 start is missing{secret}"
            ),
        });
        self.find(
            Severity::Error,
            format!("no Minecraft connection in the capture: {cause}"),
        );
    }

    fn read_raw(&mut self, mut input: Input) -> io::Result<()> {
        if input.unread().is_empty() && !input.is_cut_short() {
            self.tell(Event::Note("the input is empty"));
            return Ok(());
        }
        let mut session = Session::new(None);
        let mut read = Ok(true);
        while matches!(read, Ok(true)) && session.interest() != Interest::None {
            session.receive(
                Side::First,
                None,
                Piece::Bytes(input.unread()),
                &mut self.site,
                &mut self.sink,
            );
            input.consume(input.unread().len());
            if self.sink.flush().is_err() {
                return Ok(());
            }
            read = input.read_more();
        }
        if read.is_ok() {
            session.receive(
                Side::First,
                None,
                Piece::End,
                &mut self.site,
                &mut self.sink,
            );
        }
        let closed = session.close(&mut self.site, &mut self.sink);
        read?;
        if input.is_cut_short() {
            self.find(Severity::Warning, "the gzip file is cut short".into());
        }
        closed.map_err(|is_text| {
            io::Error::other(match is_text {
                true => "neither a capture nor a stream: it looks like text, and `xxd -r -p` turns hex into bytes",
                false if self.site.overrides.secret.is_some() => "neither a capture nor a stream of the game, with or without the secret, which is likely wrong",
                false => "neither a capture nor a stream of the game; --direction and --protocol read it as one all the same",
            })
        })
    }

    fn find(&mut self, severity: Severity, message: String) {
        self.tell(Event::Finding(&Finding::new(severity, None, message)));
    }

    fn tell(&mut self, event: Event) {
        self.sink.take(Origin::default(), event);
    }
}

impl<'r, S: Sink> Observer for Inspector<'r, S> {
    type Connection = Session<'r>;

    fn open(&mut self, peers: Peers) -> Session<'r> {
        Session::new(Some(peers))
    }

    #[inline]
    fn receive(
        &mut self,
        session: &mut Session<'r>,
        from: Side,
        time: Duration,
        piece: Piece<&[u8]>,
    ) {
        session.receive(from, Some(time), piece, &mut self.site, &mut self.sink);
    }

    fn close(&mut self, session: Session<'r>) {
        // Other traffic has been counted.
        let _ = session.close(&mut self.site, &mut self.sink);
    }

    #[inline]
    fn interest(session: &Session) -> Interest {
        session.interest()
    }
}
