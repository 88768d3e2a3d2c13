//! Shows the relayed traffic, on the caller's thread.

use std::collections::BTreeMap;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{io, thread};

use super::recorder::Recorder;
use super::relay;
pub use super::tap::Failure;
use super::tap::{Event, Tap};
use crate::connections::{Observer, Peers, Piece};
use crate::events::Sink;
use crate::inspector::Inspector;

/// The display rests this long once it has caught up. Waking it for every segment of a burst would
/// hold up the thread that forwards them.
const REST: Duration = Duration::from_millis(2);
/// A stopped proxy's display is given up once it has shown nothing for this long.
const PATIENCE: Duration = Duration::from_secs(2);

/// Forwards every byte as soon as it arrives, whether or not anyone reads the output.
pub struct Proxy {
    events: Receiver<Event>,
    stopper: Stopper,
}

/// Stops a [`Proxy`] from another thread.
#[derive(Clone)]
pub struct Stopper {
    tap: Arc<Tap>,
    shown: Arc<AtomicU64>,
}

impl Stopper {
    /// Ends the forwarding and closes the recording. [`Proxy::run`] returns once it has shown what
    /// came before; this returns once it has ceased to, as it also does if its output is blocked.
    pub fn stop(&self) {
        self.tap.stop();
        let mut before = None;
        while before.replace(self.shown.load(Ordering::Relaxed)) != before {
            thread::sleep(PATIENCE);
        }
    }
}

impl Proxy {
    /// Starts to relay each client of `listener`, or with `once` only the first. The server's
    /// addresses are tried in order.
    pub fn start(
        listener: TcpListener,
        server: Vec<SocketAddr>,
        recorder: Option<Recorder>,
        once: bool,
    ) -> io::Result<Self> {
        let (sender, events) = mpsc::channel();
        let tap = Arc::new(Tap::new(sender, recorder));
        let stopper = Stopper {
            tap: tap.clone(),
            shown: Arc::default(),
        };
        thread::Builder::new().spawn(move || relay::serve(listener, &server, once, &tap))?;
        Ok(Self { events, stopper })
    }

    /// A handle that stops it.
    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }

    /// Shows the traffic until the proxy ends. The players stay connected through any failure.
    pub fn run<S: Sink>(self, inspector: &mut Inspector<S>, mut on_failure: impl FnMut(Failure)) {
        let mut open = BTreeMap::new();
        let mut has_output = true;
        loop {
            let ready = self.events.try_recv().ok();
            // A gap in output that has failed already is no further error.
            if has_output
                && matches!(ready, None | Some(Event::Piece(.., Piece::Gap(_))))
                && let Err(error) = inspector.sink.flush()
            {
                has_output = false;
                on_failure(Failure::Output(error));
            }
            let event = ready.or_else(|| {
                thread::sleep(REST);
                self.events.recv().ok()
            });
            self.stopper.shown.fetch_add(1, Ordering::Relaxed);
            match event {
                None | Some(Event::Stopped) => break,
                Some(Event::Failed(failure)) => on_failure(failure),
                Some(_) if !has_output => {}
                Some(Event::Opened(key, addresses)) => {
                    let peers = Peers {
                        addresses,
                        from_start: true,
                    };
                    open.insert(key, inspector.open(peers));
                }
                Some(Event::Piece(key, from, time, piece)) => {
                    if let Some(connection) = open.get_mut(&key) {
                        inspector.receive(
                            connection,
                            from,
                            time,
                            piece.map(|queued| &*queued.bytes),
                        );
                    }
                }
                Some(Event::Closed(key)) => open
                    .remove(&key)
                    .into_iter()
                    .for_each(|it| inspector.close(it)),
            }
        }
        open.into_values().for_each(|it| inspector.close(it));
    }
}
