//! `mobwire proxy`, between peers on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::thread;

use mobwire_vectors::captures::BETA_VANILLA;

use super::Lines;
use super::traffic::noise;
use crate::running::{self, Running};
use crate::support::{Folder, MOBWIRE, Output};

/// A proxy for one connection, which is ended when the test is.
struct Proxy {
    child: Child,
    stderr: BufReader<ChildStderr>,
    address: String,
    folder: Folder,
}

impl Proxy {
    fn start(server: &str) -> Self {
        let folder = Folder::new();
        let mut child = Command::new(MOBWIRE)
            .args([
                "proxy",
                server,
                "--listen",
                "0",
                "--once",
                "--json",
                "--record",
                "session.pcap",
            ])
            .current_dir(folder.0.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        let mut line = String::new();
        stderr.read_line(&mut line).unwrap();
        let address = line
            .strip_prefix("listening on ")
            .unwrap()
            .split_once(',')
            .unwrap()
            .0
            .to_owned();
        assert!(address.starts_with("127.0.0.1:"));
        Self {
            child,
            stderr,
            address,
            folder,
        }
    }

    /// The proxy, and the sockets of a client and a server that it joins.
    fn between_sockets() -> (Self, TcpStream, TcpStream) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy = Self::start(&listener.local_addr().unwrap().port().to_string());
        let client = TcpStream::connect(&proxy.address).unwrap();
        (proxy, client, listener.accept().unwrap().0)
    }

    fn finish(&mut self) -> Lines {
        let stdout = self.child.stdout.take().map(std::io::read_to_string);
        Lines::from(Output {
            stdout: stdout.transpose().unwrap().unwrap_or_default(),
            stderr: std::io::read_to_string(&mut self.stderr).unwrap(),
            status: self.child.wait().unwrap().code().unwrap(),
        })
    }

    fn recording(&self) -> Lines {
        self.folder
            .run(&["inspect", "session.pcap", "--json"])
            .into()
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

/// Sends `bytes` and closes that half, and checks that exactly those arrive.
fn assert_forwarded(mut sender: &TcpStream, mut receiver: &TcpStream, bytes: &[u8]) {
    let mut received = Vec::new();
    thread::scope(|scope| {
        scope.spawn(|| {
            sender
                .write_all(bytes)
                .and_then(|()| sender.shutdown(Shutdown::Write))
                .unwrap()
        });
        receiver.read_to_end(&mut received).unwrap();
    });
    assert!(received == bytes);
}

#[test]
fn the_example_client_plays_on_the_example_server_through_it() {
    let (_server, address) = running::server();
    let mut proxy = Proxy::start(&address);
    let mut client = Running::start("client", &[&proxy.address, "600"]);
    assert_eq!(client.wait_for("entity 1 rides "), "2");
    client.wait_for("entity 1 puffs up");
    drop(client);

    let (live, recorded) = (proxy.finish(), proxy.recording());
    assert!(live.assert_quiet().notes.contains("dialect retroapi"));
    assert!(live.packets == recorded.assert_quiet().packets);
    for codec in ["osl/handshake", "retroapi/spawn-mob", "aerbunny/jump"] {
        assert!(
            live.packets
                .iter()
                .any(|line| line["payload"]["codec"] == codec),
            "{codec}"
        );
    }
}

#[test]
fn it_forwards_part_of_a_packet_at_once_and_shows_packets_live() {
    let (mut proxy, mut client, mut server) = Proxy::between_sockets();
    let mut byte = [0];
    for sent in &BETA_VANILLA.serverbound[..19] {
        client.write_all(&[*sent]).unwrap();
        server.read_exact(&mut byte).unwrap();
        assert_eq!(byte, [*sent]);
    }
    server.write_all(&BETA_VANILLA.clientbound[..5]).unwrap();
    let lines = BufReader::new(proxy.child.stdout.as_mut().unwrap()).lines();
    assert!(
        lines
            .map(Result::unwrap)
            .any(|line| line.contains("handshake_response"))
    );
    // The recording is whole while the connection is still open.
    assert_eq!(proxy.recording().assert_quiet().packets.len(), 2);
}

#[test]
fn it_forwards_everything_after_a_fault_and_a_half_close() {
    let (mut proxy, client, server) = Proxy::between_sockets();
    assert_forwarded(&client, &server, &BETA_VANILLA.serverbound[..51]);
    assert_forwarded(
        &server,
        &client,
        &[&BETA_VANILLA.clientbound[..21], &[0x99], &noise(1, 300_000)].concat(),
    );
    assert_eq!(proxy.finish().only("error", "0x99")["offset"], 21);
    assert_eq!(proxy.recording().only("error", "0x99")["offset"], 21);
}

#[test]
fn output_that_nobody_reads_holds_up_neither_the_traffic_nor_the_recording() {
    let (mut proxy, client, server) = Proxy::between_sockets();
    let chunk = [&[0x33][..], &[0; 13], &[0, 1, 0, 0], &[0x78; 1 << 16]].concat();
    let stream = [&BETA_VANILLA.clientbound[..50_000], &chunk.repeat(400)].concat();
    assert_forwarded(&server, &client, &stream);
    drop(proxy.child.stdout.take());
    assert_forwarded(&client, &server, BETA_VANILLA.serverbound);
    assert_eq!(proxy.finish().status, 0);
    let recording = std::fs::metadata(proxy.folder.0.path().join("session.pcap")).unwrap();
    assert!(recording.len() > stream.len() as u64);
}

#[test]
fn a_server_that_is_down_is_named() {
    // Connected but not listening, so the port stays this test's own and refuses others.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let holder = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let address = holder.local_addr().unwrap().to_string();
    let mut proxy = Proxy::start(&address);
    assert_eq!(
        TcpStream::connect(&proxy.address)
            .unwrap()
            .read(&mut [0])
            .unwrap(),
        0
    );
    let ended = proxy.finish();
    assert!(
        ended.notes.contains(&format!("cannot relay to {address}")),
        "{}",
        ended.notes
    );
    assert_eq!(ended.status, 1);
}

#[test]
fn it_overwrites_no_recording() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let (folder, address) = (Folder::new(), server.local_addr().unwrap().to_string());
    let refused = folder
        .write("old.pcap", "precious")
        .run(&["proxy", &address, "--listen", "0", "--record", "old.pcap"]);
    assert_eq!((refused.status, &*folder.read("old.pcap")), (2, "precious"));
}
