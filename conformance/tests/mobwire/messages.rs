//! `decode`, `encode`, `adapter` and `completions`.

use serde_json::{Value, json};

use crate::support::{Folder, mobwire};

const TRACKER: &str = "[{\"slot\":0,\"type\":\"byte\",\"value\":10}]\n";

#[test]
fn hex_is_read_as_people_paste_it() {
    let utf16: Vec<u8> = "\u{feff}000a7f\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        "000A7F",
        "00 0a\t7f\r\n",
        "\u{feff}00\u{a0}0a 7f",
        "000\na7f\n",
        "0x000a7f",
        "0x0, 0XA, 0x7f,",
        "00:0a:7f",
        "00-0A-7F",
        "\"\\x00\\x0a\\x7f\"",
        "[00, 0a, 7f]",
        "{0x00, 0x0a, 0x7f};",
    ];
    for input in texts.map(str::as_bytes).into_iter().chain([&*utf16]) {
        let run = Folder::new().feed(&["decode", "beta/tracker", "--json"], input);
        assert_eq!(
            (run.status, &*run.stdout),
            (0, TRACKER),
            "{}: {run:?}",
            input.escape_ascii()
        );
    }
    assert_eq!(
        mobwire(&["decode", "beta/tracker", "00", "0a", "7f", "--json"]).stdout,
        TRACKER
    );
}

#[test]
fn a_dumps_offsets_and_text_are_no_bytes() {
    let decoded = |text: &str| mobwire(&["decode", "beta/tracker", "--json", text]);
    let (short, long) = ("10027f", "8000086162636465666768 2041424344454647 7f");
    for (text, hex) in [
        ("0010   10 02 7f", short),
        ("00000010: 1002 7f", short),
        ("0x0000:  1002 7f", short),
        (
            "\t0x0000:  1002 7f                                  ...\r\n",
            short,
        ),
        (
            "00000000  10 02 7f                                          |...|\n00000003\n",
            short,
        ),
        ("000000 10 02 7f\n000003\n", short),
        (
            "|00000000| 10 02 7f                                        |...             |",
            short,
        ),
        ("[16, 2, 127]", short),
        ("[16, -2, 127]", "10fe7f"),
        ("{16, 254, 127};", "10fe7f"),
        ("[16 2 127]", short),
        (
            "00000000: 8000 0861 6263 6465 6667 6820 4142 4344  ...abcdefgh ABCD\n00000010: 4546 477f                                EFG.\n",
            long,
        ),
        (
            "0000   80 00 08 61 62 63 64 65 66 67 68 20 41 42 43 44   ...abcdefgh ABCD\n0010   45 46 47 7f                                       EFG.\n",
            long,
        ),
        (
            "00000000  80 00 08 61 62 63 64 65  66 67 68 20 41 42 43 44   ...abcde fgh ABCD\n00000010  45 46 47 7f                                        EFG.\n",
            long,
        ),
    ] {
        let (run, expected) = (decoded(text), decoded(hex));
        assert_eq!(
            (run.status, &run.stdout),
            (0, &expected.stdout),
            "{text}: {run:?}"
        );
    }
}

/// The names of all its fields at once would take 100 MB.
#[cfg(target_os = "linux")]
#[test]
fn a_long_message_is_shown_in_little_memory() {
    let folder = Folder::new();
    let script = r#"(ulimit -d 24000; "$MOBWIRE" decode beta/tracker <hex) | tail -n 2"#;
    let run = folder
        .write("hex", "0001".repeat(100_000) + "7f")
        .shell(script);
    assert!(run.stdout.contains("tracker[99999].value"), "{run:?}");
}

#[test]
fn text_that_could_mean_other_bytes_is_refused() {
    for (text, cause) in [
        ("000a7", "odd number"),
        ("0 a 7f", "odd number"),
        ("00 0g", "'g'"),
        ("[10, 11]", "decimal"),
        ("00, -1", "minus"),
        ("[0, 300, -1]", "decimal"),
        ("0x00, 10, 0x7f", "decimal"),
        ("0010 10 02 7f", "offsets"),
        ("000000 0210 007f\n000003", "offsets"),
        ("000000 0210 7f7f\n000004", "offsets"),
        ("00000000:     6265          eb", "offsets"),
        ("0000000 0210 007f\n0000003", "offsets"),
        ("00000000: 1002\n00000020: 7f", "offsets"),
        ("00000000: 1002 7f  abc", "offsets"),
        ("IP a > b: length 3\n\t0x0000:  1002 7f", "offsets"),
    ] {
        let run = mobwire(&["decode", "beta/tracker", text]);
        assert!(
            run.status == 2 && run.stderr.contains(cause),
            "{text}: {run:?}"
        );
    }
}

#[test]
fn the_hex_view_marks_each_field_and_the_fault() {
    let words = |text: &str| {
        text.lines()
            .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
            .collect::<Vec<_>>()
    };
    let run = mobwire(&["decode", "beta/packet", "27 00000001 00004142"]);
    assert!(
        words(&run.stdout)
            .iter()
            .any(|line| line.starts_with("5 00 00 41 42 ..AB") && line.ends_with("vehicle_id")),
        "{run:?}"
    );
    let run = mobwire(&["decode", "beta/packet", "27 00000001 0000"]);
    assert_eq!((run.status, &*run.stdout), (1, ""));
    assert!(
        words(&run.stderr).contains(&"5 00 00 .. <- fails here".into()),
        "{run:?}"
    );
    assert!(run.stderr.contains("vehicle_id at byte 5"), "{run:?}");
}

#[test]
fn text_from_the_wire_cannot_steer_a_terminal() {
    let chat = "03 0003 001b 009b 202e";
    assert!(
        mobwire(&["decode", "beta/packet", chat])
            .stdout
            .contains(r"\u001b\u009b\u202e")
    );
    let value = mobwire(&["decode", "beta/packet", chat, "--json"]).stdout;
    assert!(value.is_ascii());
    assert_eq!(
        mobwire(&["encode", "beta/packet", &value]).stdout,
        "030003001b009b202e\n"
    );
}

#[test]
fn exit_statuses_tell_bad_input_from_wrong_usage() {
    for (arguments, status) in [
        (&["decode", "beta/tracker", ""][..], 1),
        (&["decode", "beta/trackr", "7f"], 2),
        (&["decode", "beta/packet", "00", "--context", "{"], 2),
        (
            &[
                "decode",
                "beta/packet",
                "00",
                "--context",
                r#"{"dialect":"other"}"#,
            ],
            2,
        ),
        (
            &[
                "decode",
                "beta/packet",
                "00",
                "--context",
                r#"{"dialct":"retroapi"}"#,
            ],
            2,
        ),
        (
            &[
                "encode",
                "beta/tracker",
                r#"[{"slot":31,"type":"float","value":1}]"#,
            ],
            1,
        ),
        (
            &[
                "encode",
                "beta/tracker",
                r#"[{"slot":0,"type":"byte","value":300}]"#,
            ],
            1,
        ),
        (&["encode", "beta/tracker", "[{"], 2),
    ] {
        let run = mobwire(arguments);
        assert!(
            run.status == status && run.stdout.is_empty() && !run.stderr.is_empty(),
            "{arguments:?}: {run:?}"
        );
    }
}

#[test]
fn the_adapter_answers_every_line_and_goes_on() {
    let deep = format!(
        r#"{{"op":"encode","codec":"beta/tracker","value":{}{}}}"#,
        "[".repeat(100_000),
        "]".repeat(100_000)
    );
    let malformed: [&[u8]; 11] = [
        b"",
        b"hello",
        b"\xff\xfe",
        br#"["decode"]"#,
        br#"{"op":"dance"}"#,
        br#"{"op":"decode","hex":"7f"}"#,
        br#"{"op":"decode","codec":"beta/tracker","hex":"7"}"#,
        br#"{"op":"decode","codec":"beta/tracker","hex":"0x7f"}"#,
        br#"{"op":"decode","codec":"beta/tracker","hex":"7f","context":3}"#,
        br#"{"op":"encode","codec":"beta/tracker"}"#,
        deep.as_bytes(),
    ];
    let good = "{\"op\":\"decode\",\"codec\":\"no/such\",\"hex\":\"\"}\r\n\
                {\"op\":\"compute\",\"function\":\"beta/angle\",\"input\":90}\n\
                {\"op\":\"decode\",\"codec\":\"beta\\/tracker\",\"hex\":\"7F\",\"more\":1}";
    let run = Folder::new().feed(
        &["adapter"],
        &[&malformed.join(&b'\n')[..], b"\n", good.as_bytes()].concat(),
    );
    let replies: Vec<Value> = run
        .stdout
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    let (errors, rest) = replies.split_at(malformed.len());
    assert!(
        errors.iter().all(|reply| reply["error"].is_string()),
        "{errors:?}"
    );
    assert_eq!(
        rest,
        [
            json!({"skip": "mobwire has no codec no/such"}),
            json!({"value": 64}),
            json!({"value": []})
        ]
    );
    assert_eq!(run.status, 0);
}

#[test]
fn a_line_past_the_limit_gets_one_error() {
    let input = [
        &vec![b'a'; 65 << 20][..],
        br#"
{"op":"encode","codec":"beta/tracker","value":[]}"#,
    ]
    .concat();
    let expected = "{\"error\":\"malformed request: the line is longer than 67108864 bytes\"}\n{\"hex\":\"7f\"}\n";
    assert_eq!(Folder::new().feed(&["adapter"], &input).stdout, expected);
}

#[test]
fn completions_know_the_codecs() {
    assert!(
        mobwire(&["completions", "bash"])
            .stdout
            .contains("beta/tracker")
    );
}
