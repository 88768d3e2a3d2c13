//! SNBT, as people paste it.

use mobwire::wire::nbt::{Nbt, Root};

use super::{parsed, printed};

#[test]
fn the_syntax_of_every_version_is_taken() {
    for (text, meant) in [
        (
            "\u{feff} {\r\n\ta : 1B , 'b c' : [ ] , }\r\n",
            r#"{a:1b,"b c":[]}"#,
        ),
        ("[true, FALSE, bool(5), 255ub, 0b]", "[1b,0b,1b,-1b,0b]"),
        (
            "[0xff, 0b101, 1_000, +7, -2147483648]",
            "[255,5,1000,7,-2147483648]",
        ),
        ("[1.5, .5, 1., 1e3, 2D]", "[1.5d,0.5d,1.0d,1000.0d,2.0d]"),
        ("[1f, -0.0F, 1.0E-10f, NaNf]", "[1.0f,-0.0f,1e-10f,NaNf]"),
        ("[B; 1B, true, -3]", "[B;1b,1b,-3b]"),
        ("[L; 1, 2l]", "[L;1L,2L]"),
        (
            "uuid('00000001-0000-0002-0000-0003ffffffff')",
            "[I;1,2,3,-1]",
        ),
        ("[stone, 1.2.3, 007, B]", r#"["stone","1.2.3","007","B"]"#),
        (r#"'{"text":"it\'s"}'"#, r#"'{"text":"it\'s"}'"#),
        (
            r#""\x1b\u00e9\U0001F600\ud800\s\\""#,
            r#""\u001bé😀\ud800 \\""#,
        ),
        ("[1, a, {b: 2}]", r#"[1,"a",{b:2}]"#),
    ] {
        assert_eq!(printed(&parsed(text)), meant);
    }
}

#[test]
fn a_mixed_list_is_wrapped_as_the_game_does() {
    assert_eq!(parsed("[1, {b: 2}]"), parsed("[{'': 1}, {b: 2}]"));
    // Without its wrappers this would be a list of ints.
    assert_eq!(printed(&parsed("[{'': 1}]")), r#"[{"":1}]"#);
}

#[test]
fn an_error_gives_its_place_and_cause() {
    for (text, error) in [
        ("", "line 1, column 1: the text ends before the tag does"),
        ("{é:1}", "line 1, column 2: expected a key"),
        ("{'é':1 2}", "line 1, column 8: expected `,` or `}`"),
        (
            "{\r\n a: 'x}",
            "line 2, column 5: this quote is never closed",
        ),
        (
            "{a:128b}",
            "line 1, column 4: the number does not fit its type",
        ),
        (
            "{a:[I;1L]}",
            "line 1, column 7: this type of number does not fit the array",
        ),
        (
            "{id:minecraft:egg}",
            "line 1, column 14: a key or a string that holds `:` needs quotes",
        ),
        (
            "{a:[1, <...>]}",
            "line 1, column 8: the game left part of the tag out here",
        ),
        ("{} {}", "line 1, column 4: text is left over after the tag"),
        (" [1]", "line 1, column 2: the NBT root is not a compound"),
    ] {
        let found = Nbt::from_snbt(text, Root::NAMELESS).unwrap_err();
        assert_eq!(found.to_string(), error, "{text}");
    }
}

#[test]
fn depth_has_the_limit_of_the_wire() {
    let tower = |depth, inner| format!("{}{inner}{}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(printed(&parsed(&tower(513, ""))), tower(513, ""));
    for text in [tower(514, ""), tower(513, "1,a"), "{a:".repeat(1 << 20)] {
        let error = Nbt::from_snbt(&text, Root::NAMELESS_ANY).unwrap_err();
        assert!(error.to_string().contains("levels of NBT"), "{error}");
    }
}

#[test]
fn a_root_keeps_its_name_and_long_text_takes_lines() {
    let tag = Nbt::from_snbt("'a b':{l:[{x:[1,2]}],e:{}}", Root::NAMED).unwrap();
    assert_eq!(tag[..6], *b"\x0a\0\x03a b");
    let text = format!("{:#}", tag.snbt(Root::NAMED).unwrap());
    let expected = "\"a b\": {\n  l: [\n    {\n      x: [1, 2]\n    }\n  ],\n  e: {}\n}";
    assert_eq!(text, expected);
    assert_eq!(Nbt::from_snbt(&text, Root::NAMED), Ok(tag));
}
