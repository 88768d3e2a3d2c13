//! What the mirror shows: the entities, their names, and what is wrong with their lives.

use mobwire::modern::{Component, ItemStack, Join};
use mobwire::wire::VarInt;
use mobwire_vectors::captures::{BETA_VANILLA, LIFECYCLES};
use serde_json::{Value, json};

use super::*;

const V769: Protocol = Protocol::V769;

impl Script {
    /// In play as entity 1.
    pub(super) fn joined(protocol: Protocol) -> Self {
        let registries = (protocol == Protocol::V763).then(|| Nbt::new(&[10, 0, 0, 0]));
        let join = Join {
            registries,
            ..Join::new(EntityId(1), protocol)
        }
        .to_vec_with(protocol);
        Self::in_play(protocol, None).tell(Kind::Join, &[&join.unwrap()])
    }

    fn tell(self, kind: Kind, parts: &[&[u8]]) -> Self {
        self.send(Clientbound, kind, &parts.concat())
    }

    pub(super) fn spawn(self, id: u8, name: &str) -> Self {
        let entity_type = self.protocol.entity_type_id(name).unwrap();
        self.spawn_type(id, entity_type)
    }

    /// At rest at the origin.
    fn spawn_type(self, id: u8, entity_type: i32) -> Self {
        let entity_type = entity_type.to_vec_with(VarInt).unwrap();
        let rest = vec![
            0;
            if self.protocol < Protocol::V773 {
                34
            } else {
                29
            }
        ];
        self.tell(Kind::SpawnEntity, &[&[id], &[id; 16], &entity_type, &rest])
    }

    /// Half a block east.
    fn step(self) -> Self {
        self.tell(Kind::MoveEntity, &[&[7, 8, 0, 0, 0, 0, 0, 1]])
    }

    fn place(self, kind: Kind, x: f64) -> Self {
        let rest = vec![0; if kind == Kind::SyncPosition { 49 } else { 53 }];
        self.tell(kind, &[&[7], &x.to_be_bytes(), &rest])
    }

    fn text(&self, flags: &[&str]) -> String {
        inspect(&self.pcap(), flags).stdout
    }
}

fn zombie() -> Script {
    Script::joined(V769).spawn(7, "zombie")
}

fn entities(input: &[u8]) -> Vec<Value> {
    let found = lines(input, &["--entities"]);
    assert!(found.status == 0 && found.packets.is_empty());
    Vec::from_iter((found.findings.into_iter()).filter(|line| line.get("finding").is_none()))
}

#[track_caller]
fn assert_has(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.contains(piece), "{piece} is not in {text}");
    }
}

#[test]
fn each_lifecycle_ends_with_its_recorded_entities() {
    for capture in LIFECYCLES {
        let record = capture.record();
        let mut expected =
            Vec::from_iter(record["entities"].as_array().unwrap().iter().map(|it| {
                let mut line = json!({"connection": 1, "entity": it["id"]});
                for key in "type position yaw pitch vehicle passengers equipment".split(' ') {
                    line[key] = it[key].clone();
                }
                line
            }));
        expected.sort_by_key(|line| line["entity"].as_i64());
        assert_eq!(entities(capture.pcap), expected, "{}", capture.protocol);
    }
}

#[test]
fn beta_has_entities_and_names_too() {
    let pig = b"\x18\0\0\0\x07\x5a\0\0\0\x30\0\0\x08\0\xff\xff\xff\xe0\x40\0\x10\x01\x7f";
    let (hat, ride) = (
        b"\x05\0\0\0\x07\0\x04\x01\x32\0\x02",
        b"\x27\0\0\0\x07\0\0\0\x09",
    );
    let stream = [&pig[..], hat, ride].concat();
    let expected = json!({"connection": 1, "entity": 7, "type": "minecraft:pig",
        "position": [1.5, 64.0, -1.0], "yaw": 90.0, "pitch": 0.0, "vehicle": 9, "passengers": [],
        "equipment": {"4": "01320002"}});
    assert_eq!(entities(&stream), [expected]);
    let names = ["kind=90(pig)", "slot=16(saddled)", "slot=4(head)"];
    assert_has(&inspect(&stream, &[]).stdout, &names);

    let login = lines(BETA_VANILLA.pcap, &["--packet", "login_response"]);
    let (own, all) = (
        &login.packets[0]["value"]["entity_id"],
        entities(BETA_VANILLA.pcap),
    );
    assert!(own.is_i64() && !all.is_empty() && all.iter().all(|it| it["entity"] != *own));
}

#[test]
fn values_are_shown_in_words() {
    let text = |text| {
        Component::text(text)
            .build()
            .unwrap()
            .to_vec_with(V769)
            .unwrap()
    };
    let sword = ItemStack::builder(V769, V769.item_id("diamond_sword").unwrap(), 1)
        .damage(3)
        .custom_name(&Component::text("Edge").child("!").build().unwrap());

    let script = zombie()
        .entity_data(&[&[2, 6, 1][..], &text("Ada\x1b[2J")].concat())
        .tell(
            Kind::SetEquipment,
            &[&[7, 0], &sword.build().unwrap().to_vec_with(V769).unwrap()],
        )
        .block_entity(0, b"\x0a\x01\0\x01k\x05\0")
        .tell(Kind::Disconnect, &[&text("Too fast")]);
    assert_has(
        &script.text(&[]),
        &[
            "(zombie) ",
            r#"{index=2(custom_name) type=optional_text value="Ada\u{1b}[2J"}"#,
            r#"{slot=0(main_hand) stack=diamond_sword×1[damage=3 custom_name="Edge!"]}"#,
            "nbt={k:5b}",
            r#"disconnect reason="Too fast""#,
        ],
    );
    let pushed = Script::joined(Protocol::V775).spawn(7, "zombie");
    let pushed = pushed.tell(
        Kind::SetVelocity,
        &[&[7, 0xf1, 0xff, 0x7f, 0xfe, 0xff, 0xff]],
    );
    assert_has(&pushed.text(&[]), &["velocity={x=1 y=0 z=0}"]);
    let line = "7 minecraft:zombie at 0 0 0 yaw=0° pitch=0° main_hand=diamond_sword×1[";
    assert_has(&script.text(&["--entities"]), &[line]);
}

#[test]
fn a_loaders_ids_replace_the_games() {
    let sync = |script: Script, channel: &'static str, data: &[u8]| {
        script.payload(Clientbound, channel.into(), data.into())
    };
    // Id 2 is a mod's moa, and 5 the zombie.
    let fabric = |attributes: &[u8]| {
        let ids = b"\x02\0\x01\x05\x01\x06zombie\x02my\x01\xfd\xff\xff\xff\x0f\x01\x03moa";
        [&b"\x01\0\x01\x0bentity_type"[..], attributes, ids].concat()
    };
    let sliced = |data: Vec<u8>| {
        let slices = [&data[..9], &data[9..], &[]].into_iter();
        slices.fold(Script::joined(V769), |it, slice| {
            sync(it, "fabric:registry/sync/direct", slice)
        })
    };
    let neoforge = b"\x15minecraft:entity_type\x02\x02\x06my:moa\x05\x10minecraft:zombie\0";
    for script in [
        sliced(fabric(&[])),
        sliced(fabric(&[1])),
        sync(Script::joined(V769), "fabric:registry/sync", &fabric(&[0])),
        sync(Script::joined(V769), "neoforge:frozen_registry", neoforge),
    ] {
        let script = script.spawn_type(6, 2).spawn_type(8, 3).spawn_type(7, 5);
        let names = [
            "type=2(my:moa)",
            "type=3 ",
            "type=5(zombie)",
            "index=16(baby)",
        ];
        assert_has(&script.entity_data(&[16, 8, 1]).text(&[]), &names);
    }
    let unread = sync(Script::joined(V769), "fabric:registry/sync", &[9]).spawn_type(7, 2);
    assert_eq!(entities(&unread.pcap())[0]["type"], 2);
}

#[test]
fn a_timeline_has_the_position_after_each_packet() {
    let delimiter = |script: Script| script.tell(Kind::BundleDelimiter, &[]);
    let bundled = delimiter(delimiter(Script::joined(V769)).spawn(7, "zombie").step());
    let script = bundled
        .spawn(8, "pig")
        .step()
        .tell(Kind::RemoveEntities, &[&[1, 7]]);
    let text = script.text(&["--timeline", "7"]);
    let fates = Vec::from_iter(text.lines().map(|line| line.split_once("→ ").unwrap().1));
    assert_eq!(
        fates,
        ["spawned at 0 0 0", "at 0.5 0 0", "at 1 0 0", "removed"]
    );
    assert_has(&text, &["path={x=0.5 y=0 z=0}"]);
    let found = lines(&script.pcap(), &["--timeline", "7"]);
    assert_eq!(found.packets[2]["position"], json!([1.0, 0.0, 0.0]));
}

#[test]
fn each_fault_in_a_life_is_one_warning() {
    let removed = zombie().tell(Kind::RemoveEntities, &[&[1, 7]]);
    let unclosed = Script::joined(V769)
        .tell(Kind::BundleDelimiter, &[])
        .spawn(7, "pig");
    assert!(entities(&unclosed.pcap()).is_empty());
    for (script, words) in [
        (removed.step().step(), "entity 7, which was removed"),
        (
            Script::joined(V769).step(),
            "entity 7, which was never spawned",
        ),
        (zombie().spawn(7, "pig"), "entity 7 is reused"),
        (
            zombie().step().place(Kind::SyncPosition, 30.5),
            "entity 7 jumps 30.0 blocks",
        ),
        (
            zombie().place(Kind::TeleportEntity, 3.0).step(),
            "starts from the base",
        ),
        (unclosed, "a bundle is never closed"),
    ] {
        script.lines().only("warning", words);
    }
}

#[test]
fn a_value_is_held_to_the_type_of_the_games_field() {
    for &protocol in Protocol::ALL {
        let script = Script::joined(protocol).spawn(7, "zombie");
        let words = "entity 7 (zombie), slot 9: found int, but the game's field health is float";
        script
            .entity_data(&[9, 1, 20])
            .lines()
            .only("warning", words);
    }
    let main_hand = |protocol| {
        Script::joined(protocol)
            .spawn(7, "player")
            .entity_data(&[15, 0, 1])
    };
    main_hand(Protocol::V773).lines().assert_quiet();
    (main_hand(Protocol::V774).lines()).only("warning", "player_main_hand is humanoid_arm");
    // Of a mod's entity, only the fields of every entity are known.
    let modded = Script::joined(V769)
        .spawn_type(7, 500)
        .entity_data(&[9, 1, 20]);
    (modded.entity_data(&[1, 0, 1]).lines()).only("warning", "air_supply is int");
}

#[test]
fn what_the_game_sends_passes() {
    let seat = |script: Script, riders: &[u8]| script.tell(Kind::SetPassengers, &[&[8], riders]);
    let ridden = seat(seat(zombie().spawn(8, "pig"), &[1, 7]), &[0]);
    let taken = Script::joined(V769)
        .spawn(7, "arrow")
        .tell(Kind::TakeItem, &[&[7, 1, 1]]);
    let shot = (Script::joined(V769).spawn(7, "arrow"))
        .tell(Kind::SetVelocity, &[&[7, 0x5d, 0xc0, 0, 0, 0, 0]])
        .tell(Kind::SetVelocity, &[&[7, 0, 0, 0, 0, 0, 0]]);
    for script in [
        seat(zombie(), &[1, 7]).tell(Kind::RemoveEntities, &[&[1, 9]]),
        ridden.place(Kind::SyncPosition, 90.0),
        taken.step(),
        shot.place(Kind::SyncPosition, 50.0),
        Script::joined(V769)
            .spawn(7, "enderman")
            .place(Kind::SyncPosition, 30.0),
        Script::joined(V769)
            .payload(Clientbound, "fml:play".into(), vec![0])
            .step(),
        // A Join that does not decode still ends the world, and leaves the new one unknown.
        zombie()
            .tell(Kind::Join, &[&[0; 3]])
            .spawn(7, "pig")
            .tell(Kind::RotateHead, &[&[2, 0]]),
    ] {
        script.lines().assert_quiet();
    }
}

#[test]
fn a_packet_that_is_passed_over_can_be_shown_and_cut() {
    let id = V769
        .packet_id(State::Play, Clientbound, "set_time")
        .unwrap();
    let script = Script::joined(V769);
    let offset = script.stream(Clientbound).len().to_string();
    let script = script.raw(Clientbound, id, b"any bytes");
    assert_has(&script.text(&["--hex"]), &["61 6e 79 20 62 79 74 65 73"]);
    let cut = inspect(&script.pcap(), &["--cut", &offset]).json();
    assert_eq!(
        cut["cases"][0]["value"],
        json!({"id": id, "body": hex::encode("any bytes")})
    );
}
