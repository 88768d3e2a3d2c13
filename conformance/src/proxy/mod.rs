//! A relay between real clients and a server, whose traffic an observer watches.

mod relay;
mod tap;

use std::collections::HashMap;
use std::fs::File;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::mpsc::{self, TryRecvError};
use std::time::Duration;
use std::{io, thread};

use crate::capture::{Observer, Peers, Recorder};
use tap::{Event, Tap};

/// The display rests this long once it has caught up. Waking it for every segment of a burst would
/// hold up the thread that forwards them.
const REST: Duration = Duration::from_millis(2);

pub(crate) struct Proxy {
    pub(crate) listener: TcpListener,
    /// Tried in order. Never empty.
    pub(crate) server: Arc<[SocketAddr]>,
    pub(crate) recorder: Option<Recorder<File>>,
    /// Whether to end with the first connection.
    pub(crate) once: bool,
}

impl Proxy {
    /// Relays, and tells `on_failure` of each client that could not be served.
    ///
    /// If the observer's output fails, the players stay connected: the observer is left out from
    /// then on, and its error is the result.
    pub(crate) fn run<O: Observer>(
        self,
        observer: &mut O,
        mut on_failure: impl FnMut(&str),
    ) -> io::Result<()> {
        let (sender, events) = mpsc::channel();
        let tap = Arc::new(Tap::new(sender, self.recorder));
        thread::Builder::new()
            .spawn(move || relay::serve(self.listener, self.server, self.once, tap))?;

        let mut connections = HashMap::new();
        let mut output = Ok(());
        loop {
            let event = match events.try_recv() {
                Err(TryRecvError::Empty) => {
                    output = output.and_then(|()| observer.flush());
                    thread::sleep(REST);
                    events.recv().ok()
                }
                received => received.ok(),
            };
            match event {
                None => return output.and_then(|()| observer.flush()),
                Some(Event::Failed(message)) => on_failure(&message),
                Some(_) if output.is_err() => {}
                Some(Event::Opened(key, addresses)) => {
                    let peers = Peers {
                        addresses,
                        from_start: true,
                    };
                    connections.insert(key, observer.open(peers));
                }
                Some(Event::Piece(key, from, time, piece)) => {
                    if let Some(connection) = connections.get_mut(&key) {
                        observer.receive(
                            connection,
                            from,
                            time,
                            piece.map(|queued| &*queued.bytes),
                        );
                    }
                }
                Some(Event::Closed(key)) => {
                    if let Some(connection) = connections.remove(&key) {
                        observer.close(connection);
                    }
                }
            }
        }
    }
}
