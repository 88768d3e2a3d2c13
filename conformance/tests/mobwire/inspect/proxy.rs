//! `mobwire proxy`, between peers on loopback.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::thread;
use std::time::Duration;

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
        Self::start_as(Command::new(MOBWIRE), server)
    }

    fn start_as(mut command: Command, server: &str) -> Self {
        let folder = Folder::new();
        let mut child = command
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
        Self::between_sockets_as(Command::new(MOBWIRE))
    }

    fn between_sockets_as(command: Command) -> (Self, TcpStream, TcpStream) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy = Self::start_as(command, &listener.local_addr().unwrap().port().to_string());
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
    let stream = [&BETA_VANILLA.clientbound[..21], &chunk.repeat(400)].concat();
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

/// The command, behind a line of shell.
#[cfg(unix)]
fn after(setup: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!(r#"{setup}; exec "$0" "$@""#), MOBWIRE]);
    shell
}

/// A login, and a move of an entity that never spawns.
#[cfg(unix)]
fn log_in(mut client: &TcpStream, mut server: &TcpStream) {
    client.write_all(&BETA_VANILLA.serverbound[..51]).unwrap();
    server.read_exact(&mut [0; 51]).unwrap();
    server
        .write_all(
            &[
                &BETA_VANILLA.clientbound[..21],
                &[0x1f, 0, 0, 0, 9, 1, 0, 0],
            ]
            .concat(),
        )
        .unwrap();
    client.read_exact(&mut [0; 29]).unwrap();
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_a_recording() {
    use std::os::unix::fs::PermissionsExt;
    let (proxy, ..) = Proxy::between_sockets_as(after("umask 022"));
    let recording = std::fs::metadata(proxy.folder.0.path().join("session.pcap")).unwrap();
    assert_eq!(recording.permissions().mode() & 0o777, 0o600);
}

#[cfg(unix)]
#[test]
fn a_signal_to_a_busy_proxy_leaves_a_whole_recording_and_its_closing_notes() {
    for signal in ["INT", "TERM", "HUP"] {
        let (mut proxy, mut client, mut server) = Proxy::between_sockets();
        log_in(&client, &server);
        let chunk = [&[0x33][..], &[0; 13], &[0, 0, 0x40, 0], &[0x78; 0x4000]].concat();
        let ended = thread::scope(|scope| {
            scope.spawn(|| (0..300).try_for_each(|_| server.write_all(&chunk)));
            client.read_exact(&mut [0; 100_000]).unwrap();
            scope.spawn(|| std::io::copy(&mut client, &mut std::io::sink()));
            let script = format!("kill -s {signal} {}", proxy.child.id());
            assert_eq!(proxy.folder.shell(&script).status, 0);
            proxy.finish()
        });
        assert!(
            ended.status == 0 && ended.notes.contains("never shows: 9"),
            "{}",
            ended.notes
        );
        // A packet may be cut short, but no record.
        assert!(
            proxy
                .recording()
                .findings
                .iter()
                .all(|finding| !finding["direction"].is_null())
        );
    }
}

#[cfg(unix)]
#[test]
fn a_recording_that_cannot_grow_ends_whole_and_the_traffic_goes_on() {
    let (mut proxy, client, server) = Proxy::between_sockets_as(after("ulimit -f 4"));
    log_in(&client, &server);
    assert_forwarded(&client, &server, &[0x0a, 1].repeat(5000));
    drop(server);
    let ended = proxy.finish();
    assert!(
        ended.status == 2 && ended.notes.contains("the recording ends here"),
        "{}",
        ended.notes
    );
    assert_eq!(proxy.recording().assert_quiet().packets.len(), 5);
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_reported() {
    let (mut proxy, client, server) = Proxy::between_sockets_as(after("exec >/dev/full"));
    log_in(&client, &server);
    drop((client, server));
    let ended = proxy.finish();
    assert!(
        ended.status == 2 && ended.notes.contains("No space left"),
        "{}",
        ended.notes
    );
}

#[test]
fn a_reset_is_passed_on_and_recorded_though_both_directions_are_full() {
    let (mut proxy, client, mut server) = Proxy::between_sockets();
    for mut end in [&client, &server] {
        end.set_write_timeout(Some(Duration::from_millis(300)))
            .unwrap();
        while end.write(&[0x99; 1 << 16]).is_ok() {}
    }
    socket2::SockRef::from(&client)
        .set_linger(Some(Duration::ZERO))
        .unwrap();
    drop(client);
    server
        .set_write_timeout(Some(Duration::from_secs(60)))
        .unwrap();
    let refusal = loop {
        if let Err(error) = server.write(&[0x99; 1 << 16]) {
            break error;
        }
    };
    assert_eq!(refusal.kind(), ErrorKind::ConnectionReset);
    proxy.finish();
    let recording = std::fs::read(proxy.folder.0.path().join("session.pcap")).unwrap();
    let flags = recording[recording.len() - 20 + 13];
    assert_eq!(flags & 0x04, 0x04);
}
