//! What the replicas say of Beta traffic.

use mobwire::Encode;
use mobwire::beta::packet::CustomPayload;
use mobwire::osl::Packet250;
use mobwire_vectors::captures::BETA_RETROAPI;

use super::traffic::Turn::{self, Client, Server};
use super::traffic::{conversation, pcap};
use super::{Lines, inspect, lines};

const OSL_LOGIN: &[u8] = BETA_RETROAPI.serverbound.split_at(55).0;
const VANILLA_LOGIN: &[u8] = mobwire_vectors::captures::BETA_VANILLA
    .serverbound
    .split_at(51)
    .0;
/// The handshake's answer and the login's, which are the same in every dialect.
const WELCOME: &[u8] = BETA_RETROAPI.clientbound.split_at(21).0;
const MOVE: &[u8] = &[0x1f, 0, 0, 0, 9, 32, 0, 0];

fn payload(channel: &str, data: &[u8]) -> Vec<u8> {
    let packet = CustomPayload {
        channel: channel.into(),
        data: data.into(),
    };
    packet.to_vec_with(Packet250).unwrap()
}

fn handshake(channels: &[&str]) -> Vec<u8> {
    let mut data = vec![1, 0, 0, 0, channels.len() as u8];
    for channel in channels {
        data.push(channel.len() as u8);
        data.extend(channel.bytes());
    }
    payload("osl|handshake", &data)
}

/// Entity 9, at 1 64 0.
fn spawn(handler: &str, tracker: &[u8]) -> Vec<u8> {
    let place = [9, 0, 0, 0, 32, 0, 0, 8, 0, 0, 0, 0, 0, 0, 0];
    let data = [
        &[handler.len() as u8],
        handler.as_bytes(),
        &place,
        &[tracker.len() as u8],
        tracker,
    ];
    payload("retroapi|entity_spawn_mob", &data.concat())
}

fn bunny() -> Vec<u8> {
    spawn("example_mod:aerbunny", &[0, 0, 0x10, 1, 0x7f])
}

fn metadata(entries: &[u8]) -> Vec<u8> {
    [&[0x28, 0, 0, 0, 9], entries, &[0x7f]].concat()
}

fn capture(login: &[u8], turns: &[Turn]) -> Vec<u8> {
    pcap(&conversation(
        [1, 2],
        &[&[Client(login), Server(WELCOME)], turns].concat(),
    ))
}

fn capture_when_ready(turns: &[Turn]) -> Vec<u8> {
    let server = handshake(&["osl:handshake", "example_mod:aerbunny_jump"]);
    let client = handshake(&["osl:handshake", "retroapi:entity_spawn_mob"]);
    capture(
        OSL_LOGIN,
        &[&[Server(&server), Client(&client)], turns].concat(),
    )
}

fn when_ready(turns: &[Turn]) -> Lines {
    lines(&capture_when_ready(turns), &[])
}

#[test]
fn updates_before_a_spawn_are_normal() {
    let found = when_ready(&[
        Server(MOVE),
        Server(&metadata(&[0x10, 1])),
        Server(&bunny()),
        Server(MOVE),
    ]);
    assert!(!found.assert_quiet().notes.contains("no spawn"));
}

#[test]
fn an_entity_that_is_never_spawned_gets_a_note() {
    assert!(
        when_ready(&[Server(MOVE)])
            .assert_quiet()
            .notes
            .contains("no spawn, which the client never shows: 9")
    );
}

#[test]
fn a_payload_before_either_handshake() {
    let (hello, bunny) = (handshake(&["osl:handshake"]), bunny());
    let found = lines(&capture(OSL_LOGIN, &[Server(&hello), Server(&bunny)]), &[]);
    assert_eq!(
        found.only("warning", "before the client's handshake")["offset"],
        WELCOME.len() + hello.len()
    );
    lines(&[WELCOME, &bunny].concat(), &[]).only("warning", "before the server's handshake");
    lines(&capture(OSL_LOGIN, &[Client(&hello)]), &[]).only("warning", "came before the server's");
}

#[test]
fn a_payload_on_an_unannounced_channel_is_reported_once() {
    let roar = payload("my_mod|roar", &[1]);
    when_ready(&[Server(&roar), Server(&roar)]).only("warning", "unannounced channel my_mod:roar");
    when_ready(&[Client(&roar)]).only("warning", "which the server ignores");
}

#[test]
fn a_channel_spelt_with_a_colon() {
    when_ready(&[Client(&payload("example_mod:aerbunny_jump", &[1]))]).only("warning", "with `|`");
}

#[test]
fn an_empty_payload() {
    let ready = [handshake(&["a:b"]), handshake(&["a:b"])];
    let turns = [
        Server(&ready[0]),
        Client(&ready[1]),
        Client(&payload("a|b", &[])),
    ];
    lines(&capture(OSL_LOGIN, &turns), &[]).only("warning", "some OSL versions");
}

#[test]
fn a_payload_for_a_vanilla_client() {
    lines(&capture(VANILLA_LOGIN, &[Server(&bunny())]), &[]).only("warning", "bad packet id");
}

#[test]
fn retroapi_on_one_side_only() {
    let empty_slot = [0x67, 0xff, 0xff, 0xff, 0xff, 0xff];
    let with_flags = [&empty_slot[..], &[0]].concat().repeat(3);
    lines(&capture(VANILLA_LOGIN, &[Server(&with_flags)]), &[])
        .only("warning", "--dialect vanilla");

    let (inventory, hello) = (empty_slot.repeat(3), handshake(&["retroapi:id_sync"]));
    lines(
        &capture(
            OSL_LOGIN,
            &[Server(&inventory), Server(&hello), Client(&hello)],
        ),
        &[],
    )
    .only("warning", "--dialect retroapi");
    let unanswered = lines(&capture(OSL_LOGIN, &[Server(&inventory)]), &[]);
    assert!(
        unanswered
            .assert_quiet()
            .notes
            .contains("the server sent no handshake")
    );
}

#[test]
fn a_slot_that_changes_type() {
    let turns = [
        Server(&spawn("my_mod:moa", &[0x10, 1, 0x7f])),
        Server(&metadata(&[0x50, 0, 0, 0, 1])),
    ];
    when_ready(&turns).only("warning", "entity 9, slot 16: found int, expected byte");
}

#[test]
fn a_new_entity_under_an_old_id_has_new_slots() {
    let spawns = [
        spawn("my_mod:moa", &[0x10, 1, 0x7f]),
        spawn("my_mod:zephyr", &[0x30, 0, 1, 0x7f]),
    ];
    when_ready(&[Server(&spawns[0]), Server(&spawns[1])]).assert_quiet();
}

#[test]
fn non_finite_floats() {
    let nan_bits = metadata(&[0x51, 0x7f, 0xc0, 0, 0]);
    when_ready(&[Server(&bunny()), Server(&nan_bits)]).only("warning", "puffiness=NaN");
    // In another entity those bits are only an int.
    when_ready(&[
        Server(&spawn("my_mod:moa", &[0, 0, 0x7f])),
        Server(&nan_bits),
    ])
    .assert_quiet();
    when_ready(&[Server(&metadata(&[0x74, 0xff, 0x80, 0, 0]))])
        .only("warning", "entity 9: value=-inf");
    when_ready(&[Client(&[0x0c, 0x7f, 0xc0, 0, 0, 0, 0, 0, 0, 1])])
        .only("warning", "player_look: yaw=NaN");
}

#[test]
fn a_payload_that_does_not_decode_is_an_error_but_no_desync() {
    let found = when_ready(&[Server(&spawn("my_mod:moa", &[0x10])), Server(MOVE)]);
    found.only("error", "spawn_mob.tracker");
    let [.., frame, next] = &found.packets[..] else {
        panic!()
    };
    assert_eq!((frame.get("payload"), &next["id"]), (None, &0x1f.into()));
}

#[test]
fn a_timeline_tells_what_became_of_one_entity() {
    let (bunny, puff) = (bunny(), metadata(&[0x10, 6, 0x51, 0x3f, 0x80, 0, 0]));
    let others_move = [0x1f, 0, 0, 0, 8, 1, 1, 1];
    let (mount, destroy) = ([0x27, 0, 0, 0, 9, 0, 0, 0, 3], [0x1d, 0, 0, 0, 9]);
    let turns = [MOVE, &bunny, &others_move, MOVE, &puff, &mount, &destroy].map(Server);
    let text = inspect(&capture_when_ready(&turns), &["--timeline", "9"]).stdout;
    let story: Vec<_> = text
        .lines()
        .map(|line| line.split_once("  → ").unwrap().1)
        .collect();
    assert_eq!(
        story,
        [
            "not spawned, so the client ignores this",
            "spawned at 1 64 0; aerbunny flags=[on_ground] puffiness=0.0 vertical_velocity=0.0",
            "at 2 64 0",
            "aerbunny flags=[riding_player grabbed] puffiness=1.0 vertical_velocity=0.0",
            "rides 3",
            "destroyed",
        ]
    );
}

#[test]
fn every_channel_gives_the_value_of_its_codecs_vectors() {
    let mut opened = 0;
    for case in mobwire_vectors::cases("retroapi/packet") {
        let mobwire_vectors::Test::Valid {
            bytes,
            value: Some(value),
            ..
        } = &case.test
        else {
            continue;
        };
        let direction = case
            .context
            .as_ref()
            .and_then(|context| context["direction"].as_str());
        let direction = direction.unwrap_or("clientbound");
        let found = lines(bytes, &["--direction", direction, "--dialect", "retroapi"]);
        assert!(
            found.packets[0].get("payload").is_some() || value["message"] == "unknown",
            "{}",
            case.id
        );
        if let Some(payload) = found.packets[0].get("payload") {
            let [codec, data] = [&payload["codec"], &found.packets[0]["value"]["data"]]
                .map(|text| text.as_str().unwrap());
            let context = format!(r#"{{"direction":"{direction}"}}"#);
            let decoded =
                crate::support::mobwire(&["decode", codec, data, "--json", "--context", &context]);
            assert_eq!(payload["value"], decoded.json(), "{}", case.id);
            opened += 1;
        }
    }
    assert!(opened >= 24, "{opened}");
}

#[test]
fn a_slot_changes_type_in_an_entity_whose_spawn_is_not_in_the_capture() {
    let (byte, int) = (metadata(&[0x10, 1]), metadata(&[0x50, 0, 0, 0, 1]));
    let found = lines(&[&byte[..], &int].concat(), &[]);
    assert_eq!(found.only("warning", "changes type")["offset"], byte.len());
    lines(&[&byte[..], &[0x1d, 0, 0, 0, 9], &int].concat(), &[]).assert_quiet();
}

#[test]
fn a_warning_is_not_lost_when_the_client_closes_before_the_dialect_is_known() {
    let empty_cursor = [0x67, 0xff, 0xff, 0xff, 0xff, 0xff, 0];
    let stray = payload("my_mod|stray", &[1]);
    when_ready(&[Server(&empty_cursor), Server(&stray)]).only("warning", "unannounced");
}

#[test]
fn a_mod_file_names_slots_and_opens_extra_data() {
    let run = |packet: Vec<u8>| {
        let channels = [
            "osl:handshake",
            "retroapi:entity_spawn_mob",
            "retroapi:entity_spawn",
        ];
        let turns = [
            Server(&handshake(&channels)),
            Client(&handshake(&channels)),
            Server(&packet),
        ];
        super::lines_with_mod(crate::mods::AETHER, &capture(OSL_LOGIN, &turns), &[])
    };
    let moa = run(spawn("aether:Moa", &[0, 0, 0x10, 3, 0x7f]));
    let slots = &moa.assert_quiet().packets.last().unwrap()["mob"]["slots"];
    assert_eq!(*slots, serde_json::json!({"state": ["saddled", "baby"]}));
    run(spawn("aether:Moa", &[0, 0, 0x11, 3, 0x7f])).only("warning", "slot 17 (colour)");
    run(spawn("aether:CloudParachute", &[0, 0, 0x7f])).only("warning", "living = true");

    let parachute = |extra: &[u8]| {
        payload(
            "retroapi|entity_spawn",
            &[b"\x15aether:CloudParachute\x09", &[0; 14][..], extra].concat(),
        )
    };
    let gold = run(parachute(&[0, 0, 0, 5, 1]));
    let extra = &gold.assert_quiet().packets.last().unwrap()["further_payloads"][0]["value"];
    assert_eq!(*extra, serde_json::json!({"user": 5, "gold": true}));
    run(parachute(&[0, 0, 0, 5])).only("error", "gold");
}
