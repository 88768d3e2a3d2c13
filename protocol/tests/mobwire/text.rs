//! Text components: built once, sent on any protocol, and read as plain text.

use mobwire::modern::entity_data::Value;
use mobwire::modern::text::Color;
use mobwire::modern::{Component, EntityData, Modern, Protocol};
use mobwire::sync::{Schema, Store};
use mobwire::wire::EntityId;
use mobwire::wire::nbt::{Nbt, Root};
use mobwire::{Decode, Encode, ErrorKind};

fn from_snbt(snbt: &str) -> Component<'static> {
    Component::from_nbt(Nbt::from_snbt(snbt, Root::NAMELESS_ANY).unwrap())
}

#[test]
fn a_built_component_has_the_games_keys_in_both_forms() {
    let death = Component::translate("death.fell")
        .fallback("%s fell")
        .argument(Component::keybind("key.jump"))
        .color(Color::Rgb(255, 10, 0))
        .italic(false)
        .font("minecraft:alt")
        .child("\"😀\"\n")
        .child(Component::text("!").bold(true).color(Color::DarkRed));
    let death = death.build().unwrap();
    let json = concat!(
        r#"{"translate":"death.fell","fallback":"%s fell","with":[{"keybind":"key.jump"}],"#,
        r##""color":"#FF0A00","italic":false,"font":"minecraft:alt","##,
        r#""extra":[{"text":"\"😀\"\n"},{"text":"!","color":"dark_red","bold":true}]}"#
    );
    assert_eq!(death.json(), Some(json));
    assert_eq!(death.nbt(), from_snbt(json).nbt());
    assert_eq!(death.plain_text().unwrap(), "key.jump fell\"😀\"\n!");
    let through_json = serde_json::from_value(serde_json::to_value(&death).unwrap());
    assert_eq!(through_json.ok(), Some(death));
}

#[test]
fn what_some_protocol_would_refuse_is_not_built() {
    let long = "x".repeat(65_535);
    assert!(Component::text(&long).build().is_ok());
    let error = Component::text("")
        .child(long.clone() + "x")
        .build()
        .unwrap_err();
    assert_eq!(error.path(), "extra[0].text");
    let many = (0..4).fold(Component::text(""), |text, _| text.child(&long));
    assert!(many.build().is_err());
    assert!(
        Component::text("")
            .child(Component::text("").font("Bad Font"))
            .build()
            .is_err()
    );
    assert!(Component::text("%s").argument("lost").build().is_err());
}

#[test]
fn one_store_names_a_mob_for_every_version() {
    #[derive(Default, Schema)]
    #[schema(Modern)]
    struct Mob {
        #[slot(2)]
        name: Option<Component<'static>>,
    }

    let mut store = Store::from_schema(&Mob::default()).unwrap();
    let name = Component::text("Ada").build().ok();
    store.update(&Mob { name }).unwrap();
    for &protocol in Protocol::ALL {
        let sent = EntityData::new(EntityId(7), store.all()).to_vec_with(protocol);
        let sent = sent.unwrap();
        let text: &[u8] = match protocol.number() {
            ..=764 => b"\x0e{\"text\":\"Ada\"}",
            _ => b"\x08\0\x03Ada",
        };
        assert_eq!(sent, [&[7, 2, 6, 1], text, &[0xff]].concat(), "{protocol}");
        let seen = EntityData::decode_with(&sent, protocol).unwrap();
        let Value::OptionalText(Some(name)) = seen.entries.iter().next().unwrap().value else {
            panic!("{seen:?}")
        };
        assert_eq!(name.plain_text().unwrap(), "Ada");
        assert!(
            Protocol::ALL
                .iter()
                .any(|&other| name.to_vec_with(other).is_err())
        );
    }
}

#[test]
fn plain_text_is_what_the_game_shows() {
    let language = |key: &str| (key == "hit").then_some("%2$s by %s, 100%%");
    for (json, plain) in [
        (r#" "a\u00e9\ud83d\ude00" "#, "aé😀"),
        (
            r#"["a", {"text": "b", "extra": ["c", {"text": "d"}]}]"#,
            "abcd",
        ),
        (
            r#"{"translate": "hit", "with": ["a", {"text": "b"}]}"#,
            "b by a, 100%",
        ),
        (r#"{"translate": "hit", "with": [1, 2]}"#, "2 by 1, 100%"),
        (
            r#"{"translate": "hit", "with": ["a"]}"#,
            "%2$s by %s, 100%%",
        ),
        (r#"{"translate": "no.such", "fallback": "%d"}"#, "%d"),
        (r#"{"translate": "no.such"}"#, "no.such"),
        (r#"{"type": "keybind", "text": "a", "keybind": "b"}"#, "b"),
        (
            r#"{"score": {"name": "a", "objective": "b"}, "extra": ["c"]}"#,
            "c",
        ),
        (r#"{"text": "a", "hoverEvent": {"contents": "b"}}"#, "a"),
    ] {
        for component in [Component::from_json(json), from_snbt(json)] {
            assert_eq!(
                component.plain_text_with(language).unwrap(),
                plain,
                "{json}"
            );
        }
    }
    let numbers = from_snbt("{translate: hit, with: [I; 1, 2]}");
    assert_eq!(numbers.plain_text_with(language).unwrap(), "2 by 1, 100%");
    for json in [
        "",
        "{",
        "[]",
        "{}",
        r#"{"text":"a"} b"#,
        r#"{"text":"a","extra":"b"}"#,
    ] {
        assert!(Component::from_json(json).plain_text().is_err(), "{json}");
    }
}

#[test]
fn text_that_expands_or_nests_without_end_is_refused() {
    let nested = |open: &str, close: &str, depth| {
        let json = format!("{}\"\"{}", open.repeat(depth), close.repeat(depth));
        Component::from_json(json).plain_text()
    };
    let doubling = r#"{"translate":"%1$s%1$s","with":["#;
    assert_eq!(nested(doubling, "]}", 8).unwrap(), "");
    assert_eq!(nested("[", "]", 513).unwrap(), "");
    for refused in [nested(doubling, "]}", 200), nested("[", "]", 100_000)] {
        assert!(matches!(refused, Err(ErrorKind::TooLarge { .. })));
    }
}
