//! Forwards bytes between each client and the server, on threads that never wait for the display.

use std::io::ErrorKind::{Interrupted, TimedOut, WouldBlock};
use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use socket2::SockRef;

use super::tap::{ConnectionTap, Failure, Tap};
use crate::connections::Side;

/// Keeps a failure that repeats, such as a lack of file descriptors, from spinning.
const ACCEPT_PAUSE: Duration = Duration::from_millis(200);
/// How often a thread that waits for one end looks whether the other is still there.
const GLANCE: Duration = Duration::from_millis(100);

/// Relays each client of `listener`, or with `once` only the first, and then stops the tap.
pub(super) fn serve(listener: TcpListener, server: &[SocketAddr], once: bool, tap: &Tap) {
    let fail = |what: &str, error| tap.fail(Failure::Client(format!("cannot {what}: {error}")));
    thread::scope(|scope| {
        for client in listener.incoming() {
            let Ok(client) = client.map_err(|error| fail("accept a client", error)) else {
                thread::sleep(ACCEPT_PAUSE);
                continue;
            };
            let session = move || {
                if let Err(error) = relay(client, server, tap) {
                    let server = server.first().map(|address| format!(" to {address}"));
                    fail(&format!("relay{}", server.unwrap_or_default()), error);
                }
            };
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, session) {
                fail("serve a client", error);
            }
            if once {
                break;
            }
        }
        drop(listener);
    });
    tap.stop();
}

fn relay(client: TcpStream, server: &[SocketAddr], tap: &Tap) -> io::Result<()> {
    let ends = [client, TcpStream::connect(server)?];
    for end in &ends {
        end.set_nodelay(true)?;
        end.set_read_timeout(Some(GLANCE))?;
        end.set_write_timeout(Some(GLANCE))?;
    }
    let link = Link {
        tap: tap.open([ends[0].peer_addr()?, ends[1].peer_addr()?]),
        ends,
        was_told_end: Default::default(),
        reset_by: OnceLock::new(),
    };
    thread::scope(|scope| {
        let spawned = thread::Builder::new().spawn_scoped(scope, || link.forward(Side::Second));
        spawned.map(|_| link.forward(Side::First))
    })?;
    if let Some(&side) = link.reset_by.get() {
        link.tap.reset(side);
        // Closing it now sends a reset.
        let _ = SockRef::from(&link.ends[side.other() as usize]).set_linger(Some(Duration::ZERO));
    }
    Ok(())
}

/// One client's connection, and its connection to the server. The pairs go by [`Side`].
struct Link<'a> {
    ends: [TcpStream; 2],
    was_told_end: [AtomicBool; 2],
    reset_by: OnceLock<Side>,
    tap: ConnectionTap<'a>,
}

impl Link<'_> {
    /// What an end said before it reset the connection is still passed on, if the other takes it.
    fn forward(&self, from: Side) {
        let mut buffer = vec![0; 64 << 10];
        let mut copies = self.tap.copies(from);
        let (mut source, to) = (&self.ends[from as usize], from.other());
        let failed = loop {
            match source.read(&mut buffer) {
                _ if self.reset_by.get() == Some(&to) => return,
                Ok(0) if self.has_reset(from) => break from,
                Ok(0) => {
                    copies.end();
                    self.was_told_end[to as usize].store(true, Ordering::SeqCst);
                    match self.ends[to as usize].shutdown(Shutdown::Write) {
                        Ok(()) => return,
                        Err(_) => break to,
                    }
                }
                // Copied first, so that no reply can be seen before what it answers.
                Ok(length) if !copies.send(&buffer[..length]) => return,
                Ok(length) => match self.write(to, &buffer[..length]) {
                    Ok(()) => {}
                    Err(failed) => break failed,
                },
                Err(error) if !is_pause(&error) => break from,
                Err(_) if self.has_reset(to) => break to,
                Err(_) => {}
            }
        };
        let reset_by = *self.reset_by.get_or_init(|| failed);
        // This wakes the thread that reads from the end which is left, and sends nothing.
        let _ = self.ends[reset_by.other() as usize].shutdown(Shutdown::Read);
    }

    /// Fails with the end that has gone.
    fn write(&self, to: Side, mut bytes: &[u8]) -> Result<(), Side> {
        loop {
            match (&self.ends[to as usize]).write(bytes) {
                Ok(length) if length == bytes.len() => return Ok(()),
                Ok(length) => bytes = &bytes[length..],
                Err(error) if is_pause(&error) => {}
                Err(_) => return Err(to),
            }
            if self.has_reset(to.other()) {
                return Err(to.other());
            }
        }
    }

    /// A socket gives its error only once, to either thread. One that has lost its peer, without
    /// both having said that they are done, has been reset too.
    fn has_reset(&self, side: Side) -> bool {
        let end = &self.ends[side as usize];
        self.reset_by.get() == Some(&side)
            || !matches!(end.take_error(), Ok(None))
            || end.peer_addr().is_err() && !self.was_told_end[side as usize].load(Ordering::SeqCst)
    }
}

fn is_pause(error: &io::Error) -> bool {
    // Elsewhere `TimedOut` means that the peer has stopped answering.
    matches!(error.kind(), Interrupted | WouldBlock) || cfg!(windows) && error.kind() == TimedOut
}
