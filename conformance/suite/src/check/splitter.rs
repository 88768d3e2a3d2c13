//! Cuts what a peer sends into packets, in the dialect that it turns out to speak.

use bytes::BytesMut;
use mobwire::Error;
use mobwire::beta::{Decoder, Detector, Dialect, Flow, Frame};

/// Whether more bytes are on their way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Supply {
    Flowing,
    Paused,
    Ended,
}

pub(super) struct Splitter<F> {
    input: BytesMut,
    /// The offset in the stream of the first byte of `input`.
    offset: usize,
    decoder: Decoder<F>,
    /// Unless the dialect was given.
    detector: Option<Detector>,
    /// The offset of the last packet that the detector saw.
    judged: Option<usize>,
}

impl<F: Flow> Splitter<F> {
    pub(super) fn new(dialect: Option<Dialect>) -> Self {
        Self {
            input: BytesMut::new(),
            offset: 0,
            decoder: Decoder::new(dialect.unwrap_or(Dialect::Vanilla)),
            detector: dialect.is_none().then(Detector::new),
            judged: None,
        }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.input.extend_from_slice(bytes);
    }

    /// Where the next packet starts.
    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    /// The bytes that have come and are not in a packet yet.
    pub(super) fn rest(&self) -> &[u8] {
        &self.input
    }

    pub(super) fn dialect(&self) -> Dialect {
        self.decoder.dialect()
    }

    /// Whether the dialect was given, or the traffic has told vanilla from RetroAPI.
    pub(super) fn knows_dialect(&self) -> bool {
        self.detector.as_ref().is_none_or(|detector| {
            !(detector.allows(Dialect::Vanilla) && detector.allows(Dialect::RetroApi))
        })
    }

    pub(super) fn next(&mut self, supply: Supply) -> Result<Option<Frame<F>>, Error> {
        if !self.settle_dialect(supply) {
            return Ok(None);
        }
        let frame = self.decoder.split(&mut self.input)?;
        match &frame {
            Some(frame) => self.offset += frame.bytes().len(),
            None if supply == Supply::Ended => self.decoder.finish(&self.input)?,
            None => {}
        }
        Ok(frame)
    }

    /// Returns false if the packet at the front has to wait for more bytes.
    fn settle_dialect(&mut self, supply: Supply) -> bool {
        let (Some(detector), Some(id)) = (&mut self.detector, self.input.first()) else {
            return true;
        };
        if !detector.disputed()[usize::from(*id)] || self.judged == Some(self.offset) {
            return true;
        }
        // The peer may be waiting for an answer to a packet that is held up here.
        let is_whole = |dialect| detector.allows(dialect) && is_whole::<F>(&self.input, dialect);
        let is_last = match supply {
            Supply::Flowing => false,
            Supply::Paused => Dialect::ALL.into_iter().any(is_whole),
            Supply::Ended => true,
        };
        if detector
            .judge(&self.input, self.offset as u64, is_last)
            .is_pending()
        {
            return false;
        }
        self.judged = Some(self.offset);
        self.decoder = Decoder::new(detector.likeliest());
        true
    }
}

/// Whether `bytes` end where a packet does.
fn is_whole<F: Flow>(mut bytes: &[u8], dialect: Dialect) -> bool {
    let mut decoder = Decoder::<F>::new(dialect);
    while let Ok(Some(length)) = decoder.boundary(bytes) {
        bytes = &bytes[length..];
    }
    bytes.is_empty()
}
