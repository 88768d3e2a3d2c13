//! Connections of 1.20.1 and later.

mod entities;
mod replay;
mod secret;

use mobwire::Encode;
use mobwire::dragons::{FormType, MorphState, Muzzle, Revision};
use mobwire::modern::frame::Encoder;
use mobwire::modern::{
    BlockEntityData, BlockPos, CustomPayload, Follower, Handshake, Intent, Kind, LoginStart,
    LoginSuccess, Protocol, State, Uuid,
};
use mobwire::wire::Direction::{self, Clientbound, Serverbound};
use mobwire::wire::nbt::Nbt;
use mobwire::wire::{EntityId, Float, Identifier};
use mobwire_vectors::Test;
use mobwire_vectors::captures::{MODERN_763, MODERN_767};

use super::traffic::{Turn, conversation, noise, pcap};
use super::{Lines, inspect, lines};

/// Both sides of a connection, frame by frame.
#[derive(Clone)]
struct Script {
    protocol: Protocol,
    threshold: Option<usize>,
    frames: Vec<(Direction, Vec<u8>)>,
}

impl Script {
    fn greeting(protocol: Protocol, number: i32, intent: Intent) -> Self {
        let script = Self {
            protocol,
            threshold: None,
            frames: Vec::new(),
        };
        let handshake = Handshake {
            protocol: number,
            host: "localhost".into(),
            port: 25565,
            intent,
        };
        script.raw(Serverbound, 0, &handshake.to_vec().unwrap())
    }

    fn logging_in(protocol: Protocol) -> Self {
        let start = LoginStart {
            name: "Ada".into(),
            uuid: Some(Uuid::default()),
        };
        Self::greeting(protocol, protocol.number(), Intent::LOGIN).raw(
            Serverbound,
            0,
            &start.to_vec_with(protocol).unwrap(),
        )
    }

    fn in_play(protocol: Protocol, threshold: Option<u8>) -> Self {
        Self::logging_in(protocol).admitted(threshold)
    }

    fn admitted(mut self, threshold: Option<u8>) -> Self {
        if let Some(threshold) = threshold {
            self = self.raw(Clientbound, 3, &[threshold]);
            self.threshold = Some(threshold.into());
        }
        let success = LoginSuccess {
            uuid: Uuid::default(),
            name: "Ada".into(),
            properties: Vec::new().into(),
            strict_errors: true,
            session_id: Uuid::default(),
        };
        let protocol = self.protocol;
        self = self.raw(Clientbound, 2, &success.to_vec_with(protocol).unwrap());
        let finish = |way| protocol.packet_id(State::Configuration, way, "finish_configuration");
        if let Some((server, client)) = finish(Clientbound).zip(finish(Serverbound)) {
            self = self
                .raw(Serverbound, 3, &[])
                .raw(Clientbound, server, &[])
                .raw(Serverbound, client, &[]);
        }
        self.send(Clientbound, Kind::Join, &[0; 40])
    }

    fn raw(mut self, direction: Direction, id: i32, body: &[u8]) -> Self {
        let mut frame = Vec::new();
        Encoder::new()
            .encode(id, body, self.threshold, &mut frame)
            .unwrap();
        self.frames.push((direction, frame));
        self
    }

    fn send(self, direction: Direction, kind: Kind, body: &[u8]) -> Self {
        let id = Follower::resume(self.protocol, State::Play, None).id_of(direction, kind);
        self.raw(direction, id.unwrap(), body)
    }

    fn entity_data(self, entries: &[u8]) -> Self {
        self.send(
            Clientbound,
            Kind::EntityData,
            &[&[7], entries, &[0xff]].concat(),
        )
    }

    fn payload(self, direction: Direction, channel: Identifier, data: Vec<u8>) -> Self {
        let body = CustomPayload {
            channel,
            data: data.into(),
        }
        .to_vec_with(direction);
        self.send(direction, Kind::CustomPayload, &body.unwrap())
    }

    fn block_entity(self, x: i32, tag: &[u8]) -> Self {
        let block = BlockEntityData {
            position: BlockPos { x, y: 64, z: 0 },
            block_entity_type: 50,
            nbt: Some(Nbt::new(tag)),
        };
        let body = block.to_vec_with(self.protocol).unwrap();
        self.send(Clientbound, Kind::BlockEntityData, &body)
    }

    fn dragon(self, revision: i32) -> Self {
        let state = MorphState {
            host: EntityId(7),
            revision: Revision(revision),
            form_type: FormType(120),
            visual: Default::default(),
            effect: Default::default(),
        };
        self.payload(Clientbound, MorphState::CHANNEL, state.to_vec().unwrap())
    }

    fn pcap(&self) -> Vec<u8> {
        let turns = self
            .frames
            .iter()
            .map(|(direction, frame)| match direction {
                Clientbound => Turn::Server(frame),
                Serverbound => Turn::Client(frame),
            });
        pcap(&conversation([1, 2], &turns.collect::<Vec<_>>()))
    }

    fn stream(&self, direction: Direction) -> Vec<u8> {
        let frames = self.frames.iter().filter(|(way, _)| *way == direction);
        frames.flat_map(|(_, frame)| frame.clone()).collect()
    }

    fn lines(&self) -> Lines {
        lines(&self.pcap(), &[])
    }
}

#[test]
fn every_protocol_and_framing_is_worked_out_from_either_side_alone() {
    for &protocol in Protocol::ALL {
        for threshold in [None, Some(0), Some(64)] {
            let script = Script::in_play(protocol, threshold)
                .raw(Serverbound, 0, &[1])
                .payload(Serverbound, "my_mod:hello".into(), vec![5; 100])
                .entity_data(&[9, 3, 0x41, 0xa0, 0, 0]);
            let whole = script.lines();
            assert_eq!(whole.assert_quiet().packets.len(), script.frames.len());
            for direction in [Clientbound, Serverbound] {
                let alone = lines(&script.stream(direction), &[]);
                let expected = whole.going(&direction.to_string());
                assert_eq!(
                    alone.assert_quiet().packets.iter().collect::<Vec<_>>(),
                    expected,
                    "{protocol} {threshold:?}"
                );
                assert!(
                    alone.notes.contains(&protocol.to_string()),
                    "{protocol}: {}",
                    alone.notes
                );
            }
        }
    }
}

#[test]
fn play_alone_shows_its_protocol_with_and_without_compression() {
    for &protocol in Protocol::ALL {
        for threshold in [None, Some(64)] {
            let mut script = Script {
                protocol,
                threshold,
                frames: Vec::new(),
            };
            for health in 0..20 {
                script = script.entity_data(&[9, 3, 0x41, health, 0, 0]).raw(
                    Serverbound,
                    protocol
                        .packet_id(State::Play, Serverbound, "move_player_pos")
                        .unwrap(),
                    &[health; 25],
                );
            }
            let turns = script.frames.iter().map(|(way, frame)| {
                if *way == Clientbound {
                    Turn::Server(frame)
                } else {
                    Turn::Client(frame)
                }
            });
            let found = lines(
                &pcap(&conversation([1, 2], &turns.collect::<Vec<_>>())[2..]),
                &[],
            );
            assert!(
                found.notes.contains(&protocol.to_string()),
                "{}",
                found.notes
            );
            assert_eq!(
                found.assert_quiet().packets.len(),
                40,
                "{protocol} {threshold:?}"
            );
        }
    }
}

#[test]
fn one_side_may_be_captured_wholly_before_the_other() {
    for capture in [MODERN_763, MODERN_767] {
        let (client, server) = (
            Turn::Client(capture.serverbound),
            Turn::Server(capture.clientbound),
        );
        for turns in [[client, server], [server, client]] {
            let summary = |file: &[u8]| inspect(file, &["--summary"]).stdout;
            assert_eq!(
                summary(&pcap(&conversation([1, 2], &turns))),
                summary(capture.pcap)
            );
        }
    }
}

#[test]
fn a_packet_that_is_passed_over_has_a_state_and_a_null_value() {
    let found = Script::in_play(Protocol::V767, Some(64))
        .raw(Clientbound, 0x70, &[0; 500])
        .lines();
    let last = found.packets.last().unwrap();
    assert_eq!(
        (&last["state"], &last["id"], last.get("value")),
        (&"play".into(), &0x70.into(), Some(&().into()))
    );
}

#[test]
fn a_status_ping_of_any_version_is_quiet() {
    let script = Script::greeting(Protocol::V767, 47, Intent::STATUS)
        .raw(Serverbound, 0, &[])
        .raw(Clientbound, 0, b"\x02{}");
    assert_eq!(script.lines().assert_quiet().packets[2]["state"], "status");
}

#[test]
fn an_encrypted_connection_says_so() {
    let mut script = Script::logging_in(Protocol::V767)
        .raw(
            Clientbound,
            1,
            &[&[0, 0xa2, 1][..], &[0x30; 162], &[4, 1, 2, 3, 4, 1]].concat(),
        )
        .raw(
            Serverbound,
            1,
            &[&[0x80, 1][..], &[3; 128]].concat().repeat(2),
        );
    script
        .frames
        .extend([(Clientbound, noise(1, 5000)), (Serverbound, noise(2, 500))]);
    let found = script.lines();
    assert_eq!(
        found.only("error", "encrypted")["offset"],
        script.frames[2].1.len()
    );
    assert_eq!(found.packets.len(), 4);
    for direction in [Clientbound, Serverbound] {
        lines(&script.stream(direction), &[]).only("error", "encrypted");
    }
}

#[test]
fn a_bad_body_costs_one_packet_and_a_bad_frame_the_stream() {
    let start = Script::in_play(Protocol::V767, Some(64));
    let found = start
        .clone()
        .send(Clientbound, Kind::EntityData, &[7, 9, 3, 0])
        .dragon(1)
        .lines();
    found.only("error", "entity_data.entries[0].value");
    assert_eq!(
        found.packets.last().unwrap()["payload"]["codec"],
        "dragons/morph-state"
    );

    let mut damaged = start.raw(Clientbound, 0x70, &[0; 500]);
    *damaged.frames.last_mut().unwrap().1.last_mut().unwrap() ^= 1;
    damaged.lines().only("error", "zlib");
}

#[test]
fn a_list_that_cannot_be_sized_is_a_partial_result() {
    let found = Script::in_play(Protocol::V767, None)
        .entity_data(&[16, 8, 1, 17, 0x80, 2, 42])
        .lines();
    let value = &found.assert_quiet().packets.last().unwrap()["value"];
    assert_eq!(
        (&value["entries"][0]["index"], &value["tail"]["serializer"]),
        (&16.into(), &256.into())
    );
}

#[test]
fn slots_and_floats() {
    let start = || Script::in_play(Protocol::V769, None).entity_data(&[16, 8, 1]);
    start()
        .entity_data(&[16, 0, 1])
        .lines()
        .only("warning", "slot 16: found byte, expected boolean");
    start()
        .send(Clientbound, Kind::RemoveEntities, &[1, 7])
        .entity_data(&[16, 0, 1])
        .lines()
        .only("warning", "entity 7, which was removed");
    start()
        .entity_data(&[20, 3, 0x7f, 0xc0, 0, 0])
        .lines()
        .only("warning", "slot 20: NaN");
    start()
        .entity_data(&[9, 3, 0x7f, 0x80, 0, 0])
        .lines()
        .only("warning", "slot 9: inf");
    start()
        .entity_data(&[20, 3, 0x7f, 0x80, 0, 0])
        .lines()
        .assert_quiet();
}

#[test]
fn stale_revisions() {
    let start = || {
        Script::in_play(Protocol::V763, Some(64))
            .dragon(2)
            .dragon(3)
    };
    start().dragon(3).lines().assert_quiet();
    start().dragon(2).lines().only("warning", "stale revision");

    let muzzle = |script: Script, revision, x| {
        let muzzle = Muzzle {
            revision: Revision(revision),
            x: Float(x),
            y: Float(0.0),
            z: Float(0.0),
        };
        script.payload(Serverbound, Muzzle::CHANNEL, muzzle.to_vec().unwrap())
    };
    muzzle(start(), 2, 1.0).lines().assert_quiet();
    muzzle(muzzle(start(), 3, 1.0), 2, 1.0)
        .lines()
        .only("warning", "stale revision");
    muzzle(start(), 3, 40.0)
        .lines()
        .only("warning", "32 blocks");
}

fn snapshots() -> impl Iterator<Item = (Protocol, &'static Test)> {
    mobwire_vectors::cases("enderfall/snapshot").filter_map(|case| {
        Some((
            serde_json::from_value(case.context.as_ref()?["protocol"].clone()).ok()?,
            &case.test,
        ))
    })
}

#[test]
fn every_valid_snapshot_is_opened_without_its_spec() {
    for &protocol in Protocol::ALL {
        let (mut script, mut expected) = (Script::in_play(protocol, Some(64)), Vec::new());
        for (_, test) in snapshots().filter(|(known, _)| *known == protocol) {
            if let Test::Valid {
                bytes,
                value: Some(value),
                ..
            } = test
            {
                script = script.block_entity(expected.len() as i32, bytes);
                expected.push(value);
            }
        }
        let found = lines(&script.pcap(), &["--packet", "block_entity_data"]);
        let values: Vec<_> = found
            .assert_quiet()
            .packets
            .iter()
            .map(|line| &line["payload"]["value"])
            .collect();
        assert_eq!(values, expected);
        assert!(protocol != Protocol::V763 || !values.is_empty());
    }
}

#[test]
fn refused_snapshots() {
    let mut with_two_slots = snapshots().filter_map(|(protocol, test)| match test {
        Test::Valid {
            bytes,
            value: Some(value),
            ..
        } if protocol == Protocol::V763 && value["items"][1]["slot"] == 2 => Some(bytes),
        _ => None,
    });
    let good = with_two_slots.next().unwrap();
    let after_good = |at: usize, byte| {
        let mut tag = good.clone();
        tag[good.windows(4).position(|magic| magic == b"EFRI").unwrap() + at] = byte;
        Script::in_play(Protocol::V763, None)
            .block_entity(0, good)
            .block_entity(0, &tag)
            .lines()
    };
    after_good(4, 1).assert_quiet();
    after_good(4, 2).only("warning", "refused snapshot: snapshot.items.version");
    after_good(7, 0x7f).only("warning", "refused snapshot: snapshot.items[0].stack");
    after_good(6, 1).only("warning", "not those of the block's earlier snapshots");
    after_good(6, 2).only("warning", "refused snapshot at 0 64 0");
}

#[test]
fn a_fault_near_the_start_of_a_raw_stream_is_not_stepped_over() {
    let update = [6, 0x58, 7, 0, 0, 1, 0xff];
    for good in [0, 2] {
        let stream = [
            update.repeat(good),
            vec![0xff, 0xff, 0xff, 0xff, 1],
            update.repeat(20),
        ];
        for flags in [
            &[][..],
            &["--protocol", "767", "--direction", "clientbound"],
        ] {
            let found = lines(&stream.concat(), flags);
            assert_eq!(found.only("error", "frame.length")["offset"], 7 * good);
            assert_eq!(found.packets.len(), good);
        }
    }
}

#[test]
fn a_bad_frame_right_behind_set_compression_is_an_error() {
    for (frame, words) in [
        (&b"\x06\xac\x02junk"[..], "zlib"),
        (b"\x07\x80\x80\x80\x80\x04\0\0", "frame.inflated_size"),
    ] {
        for flags in [
            &[][..],
            &["--protocol", "767", "--direction", "clientbound"],
        ] {
            let found = lines(&[&[3, 3, 0x80, 2], frame].concat(), flags);
            assert_eq!(found.only("error", words)["offset"], 4);
        }
    }
}

#[test]
fn a_uuid_is_one_line_of_the_hex_view() {
    let spawn = [&[7][..], &[0xab; 16], &[0; 35]].concat();
    let script = Script::in_play(Protocol::V767, None).send(Clientbound, Kind::SpawnEntity, &spawn);
    let view = inspect(&script.pcap(), &["--hex"]).stdout;
    let line = view
        .lines()
        .find(|line| line.ends_with("spawn_entity.uuid"));
    assert!(
        line.is_some_and(|line| line.contains(&"ab ".repeat(16))),
        "{view}"
    );
}

#[test]
fn a_mod_file_opens_payloads_names_slots_and_sizes_data() {
    let hound = [&[7][..], &[0; 16], &[0xc8, 1], &[0; 34]].concat();
    let start = Script::in_play(Protocol::V767, None).send(Clientbound, Kind::SpawnEntity, &hound);
    let run = |script: Script, flags: &[&str]| {
        super::lines_with_mod(crate::mods::SAMPLE, &script.pcap(), flags)
    };
    let order = |data: &[u8]| {
        start
            .clone()
            .payload(Serverbound, Identifier::new("sample:main"), data.into())
    };

    let read = run(
        order(&[3, 1, 9]).entity_data(&[20, 0x80, 2, 1, b'R', 0, 19, 1, 2]),
        &[],
    );
    let [.., payload, update] = &read.assert_quiet().packets[..] else {
        panic!()
    };
    assert_eq!(
        payload["payload"]["value"]["message"]["value"]["type"],
        "follow"
    );
    let slots = serde_json::json!({"collar": {"name": "R", "charm": "00"}, "mood": "asleep"});
    assert_eq!(
        update["mob"],
        serde_json::json!({"name": "sample:hound", "slots": slots})
    );
    assert_eq!(run(order(&[3, 1, 9]), &["--entity", "9"]).packets.len(), 1);

    run(order(&[3, 2]), &[]).only("error", "unknown case 2");
    run(start.clone().entity_data(&[16, 0, 1]), &[]).only(
        "warning",
        "slot 16 (sitting): the type is byte, not boolean",
    );
    run(start.clone().entity_data(&[23, 1, 21]), &[]).only("warning", "expected 0 to 20");
    run(start.clone().entity_data(&[20, 0x80, 2, 1, 0xff, 0]), &[])
        .only("warning", "sample:collar breaks its mod file");
    run(
        start
            .clone()
            .payload(Clientbound, Identifier::new("sample:ping"), Vec::new()),
        &[],
    )
    .only("warning", "not clientbound");

    let offset = payload["offset"].to_string();
    let cut = [
        "inspect",
        "in",
        "--mod=m",
        "--direction=serverbound",
        "--payload",
        "--cut",
        &offset,
    ];
    let file = crate::support::Folder::new()
        .write("m", crate::mods::SAMPLE)
        .write("in", order(&[3, 1, 9]).pcap())
        .run(&cut)
        .json();
    assert_eq!(
        (&file["codec"], &file["cases"][0]["hex"]),
        (&"sample/main".into(), &"030109".into())
    );
}
