//! The `mobwire` command, whose path is in the variable `MOBWIRE`. Times include starting it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;

use mobwire::beta::{Decoder, Dialect};
use mobwire_vectors::captures::{BETA_VANILLA, MODERN_767};

use crate::beta::shuffled;
use crate::race::{Goal, Table};

pub fn run(table: &Table) {
    let Some(program) = std::env::var_os("MOBWIRE").filter(|path| !path.is_empty()) else {
        return;
    };
    let table = &table.by_wall_clock();
    let mobwire = &|arguments: &[&str]| {
        let mut command = Command::new(&program);
        command
            .args(arguments)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
    };
    let folder = tempfile::tempdir().unwrap();
    inspect(table, mobwire, folder.path());
    adapter(table, mobwire, folder.path());
    proxy(table, mobwire);
    table.alone("`conformance`, a whole run", 1, &mut || {
        succeed(mobwire(&["conformance"]))
    });
}

type Mobwire<'m> = &'m dyn Fn(&[&str]) -> Command;

fn succeed(mut command: Command) -> u64 {
    assert!(command.status().unwrap().success(), "{command:?} failed");
    0
}

fn inspect(table: &Table, mobwire: Mobwire, folder: &Path) {
    let path = folder.join("input");
    let file = path.to_str().unwrap();
    let raw = |more: &[&str]| {
        mobwire(
            &[
                &[
                    "inspect",
                    file,
                    "--direction",
                    "clientbound",
                    "--dialect",
                    "vanilla",
                ],
                more,
            ]
            .concat(),
        )
    };

    let entity_packets = shuffled();
    for (name, stream, copies) in [
        ("entity packets", &entity_packets[..], 50),
        ("the recording", BETA_VANILLA.clientbound, 400),
    ] {
        let title = format!(
            "`inspect --summary`, a packet: {} MB of {name}",
            stream.len() * copies / 1_000_000
        );
        if table.wants(&title) {
            fs::write(&path, stream.repeat(copies)).unwrap();
            let ours = &mut || {
                let summary = raw(&["--summary", "--json"])
                    .stdout(Stdio::piped())
                    .output()
                    .unwrap()
                    .stdout;
                serde_json::from_slice::<serde_json::Value>(&summary).unwrap()["clientbound"]["packets"].as_u64().unwrap()
            };
            table.race(
                &title,
                count_by_id(&path) as usize,
                Goal::Within(1.5),
                ours,
                ("bare loop", &mut || count_by_id(&path)),
            );
        }
    }

    for (view, flags) in [("text", &[][..]), ("JSON", &["--json"])] {
        let title = format!("`inspect` as {view}, a packet: 12 MB of the Beta recording");
        if table.wants(&title) {
            fs::write(&path, BETA_VANILLA.clientbound.repeat(20)).unwrap();
            table.alone(&title, count_by_id(&path) as usize, &mut || {
                succeed(raw(flags))
            });
        }
        for capture in [BETA_VANILLA, MODERN_767] {
            fs::write(&path, capture.pcap).unwrap();
            let title = format!("`inspect` as {view}: all of {}.pcap", capture.name);
            table.alone(&title, 1, &mut || {
                succeed(mobwire(&[&["inspect", file], flags].concat()))
            });
        }
    }
}

/// Reads the file, finds each boundary and counts by id, with nothing around it.
fn count_by_id(path: &Path) -> u64 {
    let (mut file, mut buffer, mut held) = (File::open(path).unwrap(), vec![0; 1 << 18], 0);
    let (mut decoder, mut counts) = (Decoder::clientbound(Dialect::Vanilla), [0; 256]);
    while let read @ 1.. = file.read(&mut buffer[held..]).unwrap() {
        let end = held + read;
        let mut rest = &buffer[..end];
        while let Some(length) = decoder.boundary(rest).unwrap() {
            counts[usize::from(rest[0])] += 1;
            rest = &rest[length..];
        }
        held = rest.len();
        buffer.copy_within(end - held..end, 0);
    }
    counts.iter().sum()
}

fn adapter(table: &Table, mobwire: Mobwire, folder: &Path) {
    let path = folder.join("requests");
    for (codec, id, copies) in [
        ("aerbunny/jump", "jumping", 50_000),
        ("enderfall/snapshot", "total-exactly-32000", 200),
    ] {
        let title = format!("`adapter`, a decode: {codec}/{id}");
        if table.wants(&title) {
            let case = mobwire_vectors::cases(codec)
                .find(|case| case.id == id)
                .unwrap();
            let hex = format!("{:x}", mobwire::wire::Blob::new(case.test.bytes().unwrap()));
            let request = serde_json::json!({"op": "decode", "codec": codec, "context": case.context, "hex": hex});
            fs::write(&path, format!("{request}\n").repeat(copies)).unwrap();
            table.alone(&title, copies, &mut || {
                let replies = mobwire(&["adapter"])
                    .stdin(File::open(&path).unwrap())
                    .stdout(Stdio::piped())
                    .output()
                    .unwrap()
                    .stdout;
                assert!(replies.starts_with(b"{\"value\""));
                replies.len() as u64
            });
        }
    }
}

/// A chat line to an echoing server and back, through the proxy and without it.
fn proxy(table: &Table, mobwire: Mobwire) {
    const CHAT: &[u8] = b"\x03\0\x02\0h\0i";
    let title = "`proxy`, a round trip on loopback";
    if !table.wants(title) {
        return;
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for socket in listener.incoming().take(2).map(Result::unwrap) {
            socket.set_nodelay(true).unwrap();
            thread::spawn(move || std::io::copy(&mut &socket, &mut &socket));
        }
    });
    let arguments = [
        "proxy",
        &server,
        "--listen",
        "0",
        "--once",
        "--protocol",
        "14",
        "--dialect",
        "vanilla",
    ];
    let mut proxy = mobwire(&arguments).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(proxy.stderr.take().unwrap()).lines();
    let announced = notes.next().unwrap().unwrap();
    let address = announced
        .split([' ', ','])
        .find(|word| word.starts_with("127."))
        .unwrap();

    let round_trips = |address: &str| {
        let mut socket = TcpStream::connect(address).unwrap();
        socket.set_nodelay(true).unwrap();
        move || {
            let mut echo = [0; CHAT.len()];
            socket
                .write_all(CHAT)
                .and_then(|()| socket.read_exact(&mut echo))
                .unwrap();
            u64::from(echo == CHAT)
        }
    };
    table.race(
        title,
        1,
        Goal::None,
        &mut round_trips(address),
        ("no proxy", &mut round_trips(&server)),
    );
    proxy.wait().unwrap();
}
