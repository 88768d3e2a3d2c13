//! Encrypted connections.

use mobwire::modern::Cipher;

use super::*;

const SECRET: [u8; 16] = *b"\xab\xcd\xefsixteen bytes";

/// The same connection, plain and encrypted.
fn twins(protocol: Protocol) -> [Script; 2] {
    let asks = &[1][..usize::from(protocol >= Protocol::V766)];
    let request = [&[0, 0xa2, 1][..], &[0x30; 162], &[4, 1, 2, 3, 4], asks].concat();
    let response = [&[0x80, 1][..], &[3; 128]].concat().repeat(2);
    let login = Script::logging_in(protocol).raw(Clientbound, 1, &request);
    let mut plain = login.raw(Serverbound, 1, &response).admitted(Some(64));
    plain = plain.payload(Serverbound, "my_mod:hello".into(), vec![5; 100]);
    for revision in 1..40 {
        plain = plain
            .dragon(revision)
            .entity_data(&[9, 3, 0x41, 0xa0, 0, 0]);
    }
    let (mut encrypted, mut ciphers) = (plain.clone(), [SECRET; 2].map(Cipher::new));
    for (direction, frame) in &mut encrypted.frames[4..] {
        ciphers[*direction as usize].encrypt(frame);
    }
    [plain, encrypted]
}

#[test]
fn the_secret_opens_a_capture_and_either_stream() {
    let typed = format!(" 0X{} \r\n", hex::encode_upper(SECRET));
    let flags = ["--secret", &typed];
    for protocol in [Protocol::V763, Protocol::V767, Protocol::LATEST] {
        let [plain, encrypted] = twins(protocol);
        let whole = lines(&encrypted.pcap(), &flags);
        assert_eq!(whole.assert_quiet().packets.len(), plain.frames.len());
        assert_eq!(
            whole.packets.last().unwrap()["value"]["entries"][0]["value"],
            20.0
        );
        for direction in [Clientbound, Serverbound] {
            let alone = lines(&encrypted.stream(direction), &flags);
            let expected = whole.going(&direction.to_string());
            assert_eq!(Vec::from_iter(&alone.assert_quiet().packets), expected);
        }
    }
    // It does no harm where there is no encryption.
    let plain = Script::in_play(Protocol::V767, None).dragon(1);
    assert_eq!(lines(&plain.pcap(), &flags).packets, plain.lines().packets);
}

#[test]
fn ciphertext_is_read_without_its_login() {
    let [_, mut encrypted] = twins(Protocol::V767);
    encrypted.frames.drain(..20);
    encrypted.frames.retain(|(way, _)| *way == Clientbound);
    let turns = Vec::from_iter(encrypted.frames.iter().map(|(_, it)| Turn::Server(it)));
    let mut segments = conversation([1, 2], &turns);
    segments.drain(..3);
    let found = lines(&pcap(&segments), &["--secret", &hex::encode(SECRET)]);
    assert!(found.assert_quiet().packets.len() >= encrypted.frames.len() - 2);

    let [_, whole] = twins(Protocol::V767);
    let stream = &whole.stream(Clientbound)[whole.frames[2].1.len()..];
    let given = |secret| {
        let flags = format!(
            "--protocol 767 --direction clientbound --secret {}",
            hex::encode(secret)
        );
        lines(stream, &Vec::from_iter(flags.split(' ')))
    };
    assert_eq!(
        given(SECRET).assert_quiet().packets[0]["name"],
        "login_compression"
    );
    assert!(given([0; 16]).notes.contains("the secret is likely wrong"));
}

#[test]
fn a_wrong_secret_is_named_as_the_cause_and_no_secret_is_shown() {
    let [_, encrypted] = twins(Protocol::V767);
    for seed in 0..6 {
        let wrong = hex::encode(noise(seed, 16));
        for input in [encrypted.pcap(), encrypted.stream(Clientbound)] {
            let found = lines(&input, &["--secret", &wrong]);
            let finding = found.only("error", "the secret is likely wrong");
            assert!(!format!("{finding}{}", found.notes).contains(&wrong[..8]));
            assert!(found.packets.len() <= 4);
        }
    }
    let refused = inspect(&encrypted.pcap(), &["--secret", "abcdef012345"]);
    assert!(refused.status == 2 && refused.stderr.contains("32 hex digits"));
    assert!(!refused.stderr.contains("abcdef"));
}

#[test]
fn no_piece_of_a_secret_without_its_quotes_is_repeated() {
    let output =
        crate::support::mobwire(&["inspect", "a.pcap", "--secret", "a1b2", "c3d4", "e5f6"]);
    assert_eq!(output.status, 2);
    assert!(
        output.stderr.contains("needs quotes") && !output.stderr.contains("c3d4"),
        "{}",
        output.stderr
    );
}
