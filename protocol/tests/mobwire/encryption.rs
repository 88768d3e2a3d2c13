//! The cipher, and a connection that starts it at the right byte.

use mobwire::modern::*;
use mobwire::wire::Direction::{self, Clientbound, Serverbound};

use crate::support::{below, for_seeds};

const SECRET: [u8; 16] = *b"\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f";

/// OpenSSL gave the ciphertext.
#[test]
fn the_cipher_is_aes_128_cfb8_with_the_secret_as_its_iv() {
    let mut bytes = hex::decode("03038002000102030405060708090a0b0c0d0e0f").unwrap();
    Cipher::new(SECRET).encrypt(&mut bytes);
    assert_eq!(
        hex::encode(bytes),
        "0962b747eaa1ab054eb5317b1633a13ebae3ab7e"
    );
}

#[test]
fn decrypting_undoes_it_however_either_is_split() {
    for_seeds(20, |random| {
        let plain = Vec::from_iter((0..below(random, 2000)).map(|_| below(random, 256) as u8));
        let (mut bytes, [mut sender, mut receiver]) = (plain.clone(), [SECRET; 2].map(Cipher::new));
        (bytes.chunks_mut(1 + below(random, 40))).for_each(|piece| sender.encrypt(piece));
        (bytes.chunks_mut(1 + below(random, 600))).for_each(|piece| receiver.decrypt(piece));
        assert_eq!(bytes, plain);
    });
}

fn login() -> Vec<(Direction, Message<'static>)> {
    let (name, uuid, blob) = ("Ada", Uuid::default(), || vec![9; 130].into());
    let hello = Handshake {
        protocol: 767,
        host: "localhost".into(),
        port: 25565,
        intent: Intent::LOGIN,
    };
    let request = EncryptionRequest {
        server_id: "".into(),
        public_key: blob(),
        challenge: blob(),
        authenticate: false,
    };
    let success = LoginSuccess {
        uuid,
        name: name.into(),
        properties: Default::default(),
        strict_errors: true,
        session_id: uuid,
    };
    let payload = |size| CustomPayload {
        channel: "my_mod:data".into(),
        data: vec![5; size].into(),
    };
    vec![
        (Serverbound, hello.into()),
        (
            Serverbound,
            LoginStart {
                name: name.into(),
                uuid: Some(uuid),
            }
            .into(),
        ),
        (Clientbound, request.into()),
        (
            Serverbound,
            EncryptionResponse {
                secret: blob(),
                challenge: blob(),
            }
            .into(),
        ),
        (Clientbound, SetCompression { threshold: 256 }.into()),
        (Clientbound, success.into()),
        (Serverbound, LoginAcknowledged.into()),
        (Clientbound, payload(3000).into()),
        (Serverbound, payload(3).into()),
    ]
}

/// By direction, the bytes of that login, and how many of them are plain.
fn sent(mut connection: Connection) -> [(Vec<u8>, usize); 2] {
    let mut streams = <[(Vec<u8>, usize); 2]>::default();
    for (direction, message) in login() {
        let (bytes, plain) = &mut streams[direction as usize];
        connection.encode(direction, &message, bytes).unwrap();
        if matches!(
            message.kind(),
            Kind::EncryptionRequest | Kind::EncryptionResponse
        ) {
            *plain = bytes.len();
        }
    }
    streams
}

#[test]
fn each_direction_is_encrypted_from_the_byte_after_its_own_packet() {
    let (mut bare, mut secret) = (Connection::new(), Connection::new());
    bare.assume_decrypted();
    secret.set_secret(SECRET);
    let mut expected = sent(bare);
    (expected.iter_mut())
        .for_each(|(bytes, plain)| Cipher::new(SECRET).encrypt(&mut bytes[*plain..]));
    assert_eq!(sent(secret), expected);

    // The secret comes only when it is needed, with the ciphertext already in the input.
    for piece in [1, 7, usize::MAX] {
        let (mut observer, mut starts, mut ends) = (Connection::new(), [0; 2], [0_usize; 2]);
        for (direction, message) in login() {
            let (side, bytes) = (direction as usize, &expected[direction as usize].0);
            if observer.follower().is_encrypted(direction) {
                assert!(
                    observer
                        .decode(direction, &mut &bytes[starts[side]..])
                        .is_err()
                );
                observer.set_secret(SECRET);
            }
            loop {
                let mut input = &bytes[starts[side]..ends[side]];
                let found = observer.decode(direction, &mut input).unwrap();
                starts[side] = ends[side] - input.len();
                if let Some(packet) = found {
                    break assert_eq!(packet.message().unwrap().unwrap(), message);
                }
                assert!(ends[side] < bytes.len());
                ends[side] = bytes.len().min(ends[side].saturating_add(piece));
            }
        }
    }
}

#[test]
fn a_connection_past_login_encrypts_at_once_and_never_shows_the_secret() {
    let [mut server, mut client] =
        [(); 2].map(|()| Connection::from(Follower::resume(Protocol::V767, State::Play, None)));
    let secret = [0xab; 16];
    server.set_secret(secret);
    client.set_secret(secret);
    let (frame, mut sent) = ([2, 0x7a, 7], Vec::new());
    server
        .encode_frames(Clientbound, &frame, &mut sent)
        .unwrap();
    assert_ne!(sent, frame);
    let shown = format!("{server:?} {client:x?}");
    assert!(!shown.contains("171") && !shown.contains("ab,"), "{shown}");
    assert_eq!(
        client
            .decode(Clientbound, &mut &sent[..])
            .unwrap()
            .unwrap()
            .body,
        [7]
    );
}
