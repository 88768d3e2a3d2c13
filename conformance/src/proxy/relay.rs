//! Forwards bytes between each client and the server, on threads that never wait for the display.

use std::io::{ErrorKind, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::tap::{ConnectionTap, Tap};
use crate::capture::Side;

/// Keeps a failure that repeats, such as a lack of file descriptors, from spinning.
const ACCEPT_PAUSE: Duration = Duration::from_millis(200);

/// Relays each client of `listener`, or with `once` only the first.
pub(super) fn serve(listener: TcpListener, server: Arc<[SocketAddr]>, once: bool, tap: Arc<Tap>) {
    loop {
        let client = match listener.accept() {
            Ok((client, _)) => client,
            Err(error) => {
                tap.fail(format!("cannot accept a client: {error}"));
                thread::sleep(ACCEPT_PAUSE);
                continue;
            }
        };
        let session = {
            let (server, tap) = (server.clone(), tap.clone());
            move || {
                if let Err(error) = relay(&client, &server, &tap) {
                    tap.fail(format!("cannot relay to {}: {error}", server[0]));
                }
            }
        };
        if let Err(error) = thread::Builder::new().spawn(session) {
            tap.fail(format!("cannot serve a client: {error}"));
        }
        if once {
            return;
        }
    }
}

fn relay(client: &TcpStream, server: &[SocketAddr], tap: &Tap) -> std::io::Result<()> {
    let server = TcpStream::connect(server)?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    let tap = tap.open([client.peer_addr()?, server.peer_addr()?]);
    thread::scope(|scope| {
        thread::Builder::new()
            .spawn_scoped(scope, || forward(&server, client, Side::Second, &tap))?;
        forward(client, &server, Side::First, &tap);
        Ok(())
    })
}

fn forward(mut source: &TcpStream, mut target: &TcpStream, from: Side, tap: &ConnectionTap) {
    let mut buffer = vec![0; 64 << 10];
    let mut copies = tap.copies(from);
    let shutdown = loop {
        match source.read(&mut buffer) {
            Ok(0) => {
                copies.end();
                break Shutdown::Write;
            }
            Ok(length) => {
                // Copied first, so that no reply can be seen before what it answers.
                copies.send(&buffer[..length]);
                if target.write_all(&buffer[..length]).is_err() {
                    // The other thread still passes on what the target said last.
                    return;
                }
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(_) => break Shutdown::Both,
        }
    };
    // This fails only if the target has gone as well.
    let _ = target.shutdown(shutdown);
}
