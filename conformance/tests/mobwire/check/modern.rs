//! A scripted modern server that can be given one fault, and replays of recorded ones.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use mobwire::modern::{Protocol, State};
use mobwire::wire::Direction::Clientbound;
use mobwire_vectors::captures::LIFECYCLES;

use super::wire::{hex, short_string};
use super::{Case, TIMES_OUT, each_fault_fails_its_rule, limits, with_mod, with_status};
use crate::inspect::traffic::segments;
use crate::running;
use crate::support::{Output, mobwire};
use Trait::*;

const PROTOCOL: Protocol = Protocol::V767;
const STATUS: &str = r#"{"version":{"name":"1.21.1","protocol":767}}"#;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Trait {
    // These are within the rules.
    Sound,
    Empty,
    ModSerializer,
    Online,

    Silent,
    Whitelist,
    HugeFrame,
    HalfFrame,
    KicksPlayers,
    UnknownId,
    OpenBundle,
    HugeBundle,
    ReconfiguresInBundle,
    CutMove,
    CutSpawn,
    CutChunk,
    EarlyRemoval,
    MovesStranger,
    MovesGhost,
    SpawnsOverPlayer,
    RemovesPlayer,
    SharesUuid,
    NoPlayerList,
    UnlistedPlayer,
    Nowhere,
    RidesItself,
    SeatsTwice,
    ArrowWithAttributes,
    IntFlags,
    UnknownSerializer,
    RetypesIndex,
}

const CASES: &[Case<Trait>] = &[
    (Silent, "login", TIMES_OUT),
    (Whitelist, "login", "Not on the list"),
    (HugeFrame, "frames", "the stream cannot be read"),
    (HalfFrame, "frames", TIMES_OUT),
    (KicksPlayers, "keeps-client", r"Go\\u{1b}[2J"),
    (UnknownId, "packet-ids", "0x7f"),
    (OpenBundle, "bundles", TIMES_OUT),
    (HugeBundle, "bundles", "at most 4096"),
    (ReconfiguresInBundle, "bundles", "a change of state"),
    (CutMove, "layouts/entities", "move_entity_pos"),
    (CutSpawn, "layouts/entities", "add_entity"),
    (CutChunk, "layouts/others", "level_chunk_with_light"),
    (EarlyRemoval, "entities/after-login", "remove_entities"),
    (MovesStranger, "entities/spawned", "none for entity 99"),
    (MovesGhost, "entities/removed", "entity 9, which is gone"),
    (SpawnsOverPlayer, "entities/own-id", "add_entity"),
    (RemovesPlayer, "entities/own-id", "remove_entities"),
    (SharesUuid, "entities/uuids", "entities 7 and 20"),
    (NoPlayerList, "entities/players", "none for entity 10"),
    (UnlistedPlayer, "entities/players", "none for entity 20"),
    (Nowhere, "entities/finite", "NaN"),
    (RidesItself, "entities/passengers", "7 would ride itself"),
    (SeatsTwice, "entities/passengers", "8 is listed twice"),
    (ArrowWithAttributes, "entities/living", "of type arrow"),
    (IntFlags, "values/shared", "byte at index 0 of entity 8"),
    (UnknownSerializer, "values/shared", "at index 1 of entity 8"),
    (RetypesIndex, "values/types", "at index 16 of entity 7"),
];

fn var_int(number: usize) -> Vec<u8> {
    match number {
        ..128 => vec![number as u8],
        _ => [vec![number as u8 | 0x80], var_int(number >> 7)].concat(),
    }
}

fn frame(state: State, name: &str, body: &[u8]) -> Vec<u8> {
    let id = PROTOCOL.packet_id(state, Clientbound, name).unwrap();
    [&var_int(1 + body.len())[..], &[id as u8], body].concat()
}

fn play(name: &str, body: &str) -> Vec<u8> {
    frame(State::Play, name, &hex(body))
}

fn spawn(id: u8, uuid: u8, type_name: &str) -> Vec<u8> {
    let entity_type = PROTOCOL.entity_type_id(type_name).unwrap_or(200);
    let body = [
        &[id][..],
        &[uuid; 16],
        &var_int(entity_type as usize),
        &[0; 34],
    ];
    frame(State::Play, "add_entity", &body.concat())
}

fn step(id: u8) -> Vec<u8> {
    play("move_entity_pos", &format!("{id:02x} 0100 0000 0000 01"))
}

/// All that the server says. It waits for no answer, since the checker reads in order.
fn script(kind: Trait) -> Vec<u8> {
    let only = |wanted: bool, bytes: Vec<u8>| if wanted { bytes } else { Vec::new() };
    let login = |name, body: &[u8]| frame(State::Login, name, body);
    match kind {
        Silent => return Vec::new(),
        Online => return login("hello", &hex("00 01aa 01bb 01")),
        Whitelist => return login("login_disconnect", &short_string(r#""Not on the list""#)),
        _ => {}
    }
    let join = format!(
        "00000001 00 00 140a0a 000100 00 03613a62 {} 00ff 0000 00 00 00",
        "00".repeat(8)
    );
    let way_in = [
        login(
            "login_finished",
            &[&[0; 16][..], &short_string("mobwire"), &[0, 1]].concat(),
        ),
        frame(State::Configuration, "finish_configuration", &[]),
        only(kind == EarlyRemoval, play("remove_entities", "01 07")),
        play("login", &join),
    ];
    let delimiter = play("bundle_delimiter", "");
    let world = [
        only(
            kind != NoPlayerList,
            play(
                "player_info_update",
                &format!("01 01 {} 02426f 00", "0a".repeat(16)),
            ),
        ),
        delimiter.clone(),
        spawn(7, 7, "zombie"),
        play("set_entity_data", "07 000000 100800 ff"),
        play("update_attributes", "07 00"),
        delimiter.clone(),
        spawn(8, 8, "arrow"),
        spawn(9, 9, "zombie"),
        spawn(10, 10, "player"),
        spawn(11, 11, "a mod's"),
        step(7),
        play("set_entity_data", "07 100801 ff"),
        play("set_passengers", "07 01 08"),
        play("remove_entities", "01 09"),
        step(9).repeat(8),
        // The game itself sends these for entities that are not in view.
        play("remove_entities", "01 63"),
        play("set_passengers", "63 01 64"),
        play("set_entity_link", "00000063 00000007"),
        play("animate", "63 04"),
    ];
    let last = match kind {
        ModSerializer => play("set_entity_data", "0b 10 63 0102 ff"),
        HugeFrame => hex("ffffff7f"),
        HalfFrame => hex("09 2e 07"),
        KicksPlayers => play("disconnect", "08 0006 476f1b5b324a"),
        UnknownId => hex("01 7f"),
        OpenBundle => delimiter,
        HugeBundle => [delimiter.clone(), step(7).repeat(4097), delimiter].concat(),
        ReconfiguresInBundle => [delimiter, play("start_configuration", "")].concat(),
        CutMove => play("move_entity_pos", "07 0100"),
        CutSpawn => [play("add_entity", "14 00"), step(20)].concat(),
        CutChunk => play("level_chunk_with_light", "00000000"),
        MovesStranger => step(99),
        MovesGhost => step(9),
        SpawnsOverPlayer => spawn(1, 1, "zombie"),
        RemovesPlayer => play("remove_entities", "01 01"),
        SharesUuid => spawn(20, 7, "zombie"),
        UnlistedPlayer => [spawn(20, 20, "player"), step(20).repeat(9)].concat(),
        Nowhere => play(
            "teleport_entity",
            &format!("07 {} 000000", "7ff8000000000000".repeat(3)),
        ),
        RidesItself => play("set_passengers", "08 01 07"),
        SeatsTwice => play("set_passengers", "07 02 08 08"),
        ArrowWithAttributes => play("update_attributes", "08 00"),
        IntFlags => play("set_entity_data", "08 000100 ff"),
        UnknownSerializer => play("set_entity_data", "08 01 63 00 ff"),
        RetypesIndex => play("set_entity_data", "07 100105 ff"),
        _ => Vec::new(),
    };
    [way_in.concat(), only(kind != Empty, world.concat()), last].concat()
}

/// The last byte of the handshake: 1 for the status, and 2 to log in.
fn intent(socket: &mut TcpStream) -> Option<u8> {
    let mut buffer = [0];
    let mut byte = || socket.read_exact(&mut buffer).ok().map(|()| buffer[0]);
    let length = match byte()? {
        short @ ..128 => usize::from(short),
        low => usize::from(low & 0x7f) | usize::from(byte()?) << 7,
    };
    (0..length).try_fold(0, |_, _| byte())
}

/// Checks a server that gives `status`, if it has one, and says `script` to whoever logs in.
fn check_script(status: Option<&str>, script: &[u8], arguments: &[&str]) -> Output {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, is_over) = (listener.local_addr().unwrap(), AtomicBool::new(false));
    thread::scope(|scope| {
        scope.spawn(|| {
            for socket in listener
                .incoming()
                .take_while(|_| !is_over.load(Ordering::SeqCst))
            {
                let mut socket = socket.unwrap();
                let answer = match (intent(&mut socket), status) {
                    (Some(1), Some(json)) => {
                        frame(State::Status, "status_response", &short_string(json))
                    }
                    (Some(2), _) => script.into(),
                    _ => continue,
                };
                let _ = socket
                    .write_all(&answer)
                    .and_then(|()| socket.read_to_end(&mut Vec::new()));
            }
        });
        let output = mobwire(&[&["check", "server", &address.to_string()], arguments].concat());
        is_over.store(true, Ordering::SeqCst);
        TcpStream::connect(address).unwrap();
        output
    })
}

fn check(kind: Trait, arguments: &[&str]) -> Output {
    check_script(Some(STATUS), &script(kind), arguments)
}

fn in_json() -> Vec<&'static str> {
    [&limits("")[..], &["--json"]].concat()
}

#[test]
fn each_fault_fails_its_rule_and_no_other() {
    each_fault_fails_its_rule("server/modern", CASES, check);
}

#[test]
fn a_sound_server_passes_every_rule() {
    let output = check(Sound, &in_json());
    assert_eq!(output.status, 0, "{output:?}");
    assert_eq!(with_status(&output, "skipped"), [""; 0], "{output:?}");
}

#[test]
fn a_rule_with_nothing_to_judge_is_skipped() {
    let passed = [
        "login",
        "frames",
        "keeps-client",
        "packet-ids",
        "layouts/others",
    ];
    let passed = passed.map(|rule| format!("server/modern/{rule}"));
    assert_eq!(with_status(&check(Empty, &in_json()), "passed"), passed);

    let only_entities = [&in_json()[..], &["--filter", "*/entities"]].concat();
    assert_eq!(check(Empty, &only_entities).status, 1);

    let output = check(ModSerializer, &in_json());
    assert_eq!(
        with_status(&output, "skipped"),
        ["server/modern/values/types"]
    );
    assert!(output.stdout.contains("needs --mod"), "{output:?}");
}

#[test]
fn a_mod_file_adds_its_rules() {
    let roar = frame(
        State::Play,
        "custom_payload",
        &[short_string("my_mod:roar"), vec![7]].concat(),
    );
    let script = [script(Sound), roar, play("set_entity_data", "0b 100801 ff")].concat();
    let verdicts = |roar: &str, slot: &str| {
        let file = format!(
            "format = 1\n[payload.'my_mod:roar']\ndirection = 'clientbound'\nfields = ['a: {roar}']\n[entity.'my_mod:moa']\nid = 200\nslots = {{ 16 = 'b: {slot}' }}"
        );
        with_mod(&file, "server/modern/mod", |arguments| {
            check_script(Some(STATUS), &script, arguments)
        })
    };
    assert_eq!(verdicts("u8", "boolean"), (2, vec![]));
    assert_eq!(
        verdicts("i16", "boolean"),
        (1, vec!["server/modern/mod/messages".into()])
    );
    assert_eq!(
        verdicts("u8", "int"),
        (1, vec!["server/modern/mod/entities".into()])
    );
}

#[test]
fn what_stands_in_the_way_is_named() {
    let future = r#"{"version":{"name":"99.1","protocol":9000}}"#;
    for (status, kind, arguments, words) in [
        (STATUS, Online, &[][..], "online mode"),
        (future, Sound, &[], r#"the unknown protocol 9000 ("99.1")"#),
        ("{}", Sound, &[], "names no protocol"),
        (STATUS, Sound, &["--protocol", "47"], "47"),
        (
            STATUS,
            Sound,
            &["--filter", "server/osl", "--protocol", "767"],
            "none of the chosen rules",
        ),
    ] {
        let output = check_script(Some(status), &script(kind), arguments);
        assert_eq!((output.status, &*output.stdout), (2, ""), "{output:?}");
        assert!(output.stderr.contains(words), "{output:?}");
    }
}

#[test]
fn a_server_with_no_status_needs_its_protocol_given() {
    let output = check_script(
        None,
        &script(Sound),
        &["--filter", "*/login", "--timeout", "2"],
    );
    assert_eq!(output.status, 1);
    assert!(output.stdout.contains("--protocol"), "{output:?}");

    let output = check_script(
        None,
        &script(Sound),
        &[&in_json()[..], &["--protocol", "767"]].concat(),
    );
    assert_eq!(output.status, 0, "{output:?}");
}

#[test]
fn the_example_server_passes_on_old_and_new_protocols() {
    let (_server, address) = running::modern_server();
    for protocol in [&["--protocol", "763"][..], &["--protocol", "768"], &[]] {
        let arguments = [
            "check",
            "server",
            &address,
            "--json",
            "--watch",
            "0.5",
            "--timeout",
            "60",
        ];
        let output = mobwire(&[&arguments[..], protocol].concat());
        assert_eq!(output.status, 0, "{output:?}");
        assert!(with_status(&output, "passed").contains(&"server/modern/layouts/others".into()));
    }
}

#[test]
fn each_recorded_server_passes() {
    thread::scope(|scope| {
        for lifecycle in LIFECYCLES {
            scope.spawn(|| {
                let status = format!(r#"{{"version":{{"protocol":{}}}}}"#, lifecycle.protocol);
                let sent = segments(lifecycle.pcap)
                    .into_iter()
                    .filter(|segment| segment.to_client);
                let sent = Vec::from_iter(sent.flat_map(|segment| segment.payload));
                let output = check_script(Some(&status), &sent, &in_json());
                assert_eq!(output.status, 0, "{output:?}");
                assert!(
                    with_status(&output, "passed")
                        .contains(&"server/modern/entities/spawned".into())
                );
            });
        }
    });
}
