//! Copies of the relayed bytes: into the recording, and into a bounded queue for the display.

use std::io;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use super::recorder::{RecordedConnection, Recorder};
use crate::connections::{Gap, Piece, Side};

/// How far the display may fall behind before it starts to miss bytes.
const MAX_BACKLOG: usize = 16 << 20;
/// What a queued copy counts for beyond its bytes.
const COPY_OVERHEAD: usize = 128;

pub(super) enum Event {
    /// The client's address, then the server's.
    Opened(u64, [SocketAddr; 2]),
    Piece(u64, Side, Duration, Piece<Queued>),
    Closed(u64),
    Failed(Failure),
    Stopped,
}

/// What went wrong while a proxy ran.
#[derive(Debug)]
pub enum Failure {
    /// A client could not be served.
    Client(String),
    /// The recording ends here, with a whole record.
    Recording(io::Error),
    /// Nothing more is shown.
    Output(io::Error),
}

/// Bytes that count towards the backlog until they are dropped.
pub(super) struct Queued {
    pub(super) bytes: Box<[u8]>,
    backlog: Arc<AtomicUsize>,
}

impl Drop for Queued {
    fn drop(&mut self) {
        self.backlog
            .fetch_sub(self.bytes.len() + COPY_OVERHEAD, Ordering::Relaxed);
    }
}

pub(super) struct Tap {
    events: Sender<Event>,
    backlog: Arc<AtomicUsize>,
    connections: AtomicU64,
    /// Set under the recorder's lock.
    is_stopped: AtomicBool,
    recorder: Mutex<Option<Recorder>>,
}

impl Tap {
    pub(super) fn new(events: Sender<Event>, recorder: Option<Recorder>) -> Self {
        Self {
            events,
            backlog: Arc::default(),
            connections: AtomicU64::new(0),
            is_stopped: AtomicBool::new(false),
            recorder: Mutex::new(recorder),
        }
    }

    pub(super) fn open(&self, addresses: [SocketAddr; 2]) -> ConnectionTap<'_> {
        let connection = ConnectionTap {
            tap: self,
            key: self.connections.fetch_add(1, Ordering::Relaxed),
            recorded: Mutex::new(RecordedConnection::new(addresses, now())),
        };
        connection.record(|recorder, recorded| recorder.connect(recorded, now()));
        self.emit(Event::Opened(connection.key, addresses));
        connection
    }

    pub(super) fn fail(&self, failure: Failure) {
        self.emit(Event::Failed(failure));
    }

    /// Waits for the record that is being written, and lets no other begin.
    pub(super) fn stop(&self) {
        let mut recorder = lock(&self.recorder);
        *recorder = None;
        self.is_stopped.store(true, Ordering::Relaxed);
        self.emit(Event::Stopped);
    }

    fn emit(&self, event: Event) {
        // The relay goes on when nobody is watching.
        let _ = self.events.send(event);
    }
}

pub(super) struct ConnectionTap<'a> {
    tap: &'a Tap,
    key: u64,
    recorded: Mutex<RecordedConnection>,
}

impl ConnectionTap<'_> {
    pub(super) fn copies(&self, from: Side) -> Copies<'_> {
        Copies {
            connection: self,
            from,
            missed: 0,
        }
    }

    pub(super) fn reset(&self, from: Side) {
        self.record(|recorder, recorded| recorder.reset(recorded, from, now()));
    }

    /// Returns whether the proxy still runs.
    fn record(
        &self,
        write: impl FnOnce(&mut Recorder, &mut RecordedConnection) -> io::Result<()>,
    ) -> bool {
        let mut recorder = lock(&self.tap.recorder);
        if let Some(open) = &mut *recorder
            && let Err(error) = write(open, &mut lock(&self.recorded))
        {
            *recorder = None;
            self.tap.fail(Failure::Recording(error));
        }
        !self.tap.is_stopped.load(Ordering::Relaxed)
    }
}

impl Drop for ConnectionTap<'_> {
    fn drop(&mut self) {
        self.tap.emit(Event::Closed(self.key));
    }
}

/// The copies of what one side sends.
pub(super) struct Copies<'a> {
    connection: &'a ConnectionTap<'a>,
    from: Side,
    /// Bytes left out of the queue since the last piece.
    missed: u64,
}

impl Copies<'_> {
    /// Returns whether the bytes may be forwarded, which they may not once the proxy has stopped.
    pub(super) fn send(&mut self, bytes: &[u8]) -> bool {
        let (connection, from) = (self.connection, self.from);
        if !connection.record(|recorder, recorded| recorder.send(recorded, from, now(), bytes)) {
            return false;
        }
        let backlog = &connection.tap.backlog;
        if backlog.load(Ordering::Relaxed) > MAX_BACKLOG {
            self.missed += bytes.len() as u64;
            return true;
        }
        backlog.fetch_add(bytes.len() + COPY_OVERHEAD, Ordering::Relaxed);
        self.report_missed();
        self.emit(Piece::Bytes(Queued {
            bytes: bytes.into(),
            backlog: backlog.clone(),
        }));
        true
    }

    pub(super) fn end(&mut self) {
        self.connection
            .record(|recorder, recorded| recorder.end(recorded, self.from, now()));
        self.report_missed();
        self.emit(Piece::End);
    }

    fn report_missed(&mut self) {
        let length = std::mem::take(&mut self.missed);
        if length > 0 {
            let cause = "were forwarded but not inspected, because the output fell behind";
            self.emit(Piece::Gap(Gap { length, cause }));
        }
    }

    fn emit(&self, piece: Piece<Queued>) {
        let ConnectionTap { tap, key, .. } = self.connection;
        tap.emit(Event::Piece(*key, self.from, now(), piece));
    }
}

impl Drop for Copies<'_> {
    fn drop(&mut self) {
        self.report_missed();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
