//! An input is four bytes that set up the connection, and then turns: a byte of flags, a length and
//! that many bytes. A turn is sent as it stands, or as a packet in a good frame, since chance makes
//! no zlib stream.

use mobwire::Error;
use mobwire::modern::frame::Limits;
use mobwire::modern::{Connection, Follower, Kind, Packet, Protocol, State};
use mobwire::wire::Direction::{self, Clientbound, Serverbound};
use mobwire_vectors::captures::{MODERN_763, MODERN_767};

use super::pieces;
use crate::invariants::{Tally, is_accepted, valid_messages};
use crate::mutate::Dice;

/// With the first, the connection starts afresh, and the handshake gives its protocol.
const STARTS: [State; 4] = [
    State::Handshake,
    State::Login,
    State::Configuration,
    State::Play,
];
const THRESHOLDS: [Option<usize>; 4] = [None, Some(0), Some(16), Some(256)];
const SMALL: Limits = Limits {
    frame: 200,
    inflated: 400,
};

// The flags of the connection, above the two bits of its start.
const INFERS: u8 = 4;
const HAS_SMALL_LIMITS: u8 = 8;
const IS_DECRYPTED: u8 = 16;
// The flags of a turn.
const TO_SERVER: u8 = 1;
const IS_FRAMED: u8 = 2;
const IS_DAMAGED: u8 = 4;

/// One reader of both directions.
struct End {
    connection: Connection,
    pending: [Vec<u8>; 2],
}

/// A packet with no body, and its body.
type Seen = (Packet<'static>, Vec<u8>);

impl End {
    /// An error drops the rest of the turn.
    fn read<'b>(
        &mut self,
        direction: Direction,
        mut pieces: impl Iterator<Item = &'b [u8]>,
    ) -> (Vec<Seen>, Result<(), Error>) {
        let (pending, mut seen) = (&mut self.pending[direction as usize], Vec::new());
        let end = pieces.try_for_each(|piece| {
            pending.extend(piece);
            let mut rest = &pending[..];
            loop {
                let before = *self.connection.follower();
                match self.connection.decode(direction, &mut rest) {
                    Ok(Some(packet)) => seen.push((
                        Packet {
                            body: &[],
                            sizer: None,
                            ..packet
                        },
                        packet.body.to_vec(),
                    )),
                    Ok(None) => break,
                    Err(error) => {
                        assert_eq!(*self.connection.follower(), before, "{error}");
                        return Err(error);
                    }
                }
            }
            pending.drain(..pending.len() - rest.len());
            Ok(())
        });
        if end.is_err() {
            pending.clear();
        }
        (seen, end)
    }
}

pub(crate) fn check(input: &[u8]) -> Tally {
    let dice = &mut Dice::new(input);
    let (flags, cuts): (u8, u8) = dice.any();
    let (protocol, threshold) = (*dice.pick(Protocol::ALL), *dice.pick(&THRESHOLDS));
    let follower = match STARTS[usize::from(flags % 4)] {
        State::Handshake => Follower::new(),
        state => Follower::resume(protocol, state, threshold),
    };
    let limits = if flags & HAS_SMALL_LIMITS == 0 {
        Limits::default()
    } else {
        SMALL
    };
    let [mut whole, mut split] = [(); 2].map(|()| {
        let mut connection = Connection::from(follower).with_limits(limits);
        if flags & IS_DECRYPTED != 0 {
            connection.assume_decrypted();
        }
        End {
            connection: if flags & INFERS == 0 {
                connection
            } else {
                connection.inferring()
            },
            pending: Default::default(),
        }
    });

    let mut tally = Tally::default();
    while !dice.is_spent() {
        let (turn, length): (u8, u16) = dice.any();
        let direction = if turn & TO_SERVER == 0 {
            Clientbound
        } else {
            Serverbound
        };
        let (mut bytes, mut sent) = (dice.bytes(length.into()).to_vec(), None);
        if turn & IS_FRAMED != 0 && !bytes.is_empty() {
            let (id, body) = (i32::from(bytes[0].cast_signed()), bytes.split_off(1));
            let mut sender = Connection::from(*whole.connection.follower()).with_limits(limits);
            bytes.clear();
            let is_sent = is_accepted(&sender.encode_raw(direction, id, &body, &mut bytes));
            assert_eq!(
                is_sent,
                !bytes.is_empty(),
                "packet {id}, hex {}",
                hex::encode(&body)
            );
            if turn & IS_DAMAGED != 0 {
                dice.damage(&mut bytes);
            } else if is_sent && flags & INFERS == 0 && whole.pending[direction as usize].is_empty()
            {
                sent = Some((id, body, *sender.follower()));
            }
        }

        let before = *whole.connection.follower();
        let case = std::fmt::from_fn(|f| {
            write!(
                f,
                "{direction} hex {} after {before:?}",
                hex::encode(&bytes)
            )
        });
        let read = whole.read(direction, [&bytes[..]].into_iter());
        assert_eq!(
            split.read(direction, pieces(&bytes, cuts)),
            read,
            "{case}, cuts {cuts:#04x}"
        );
        let after = *whole.connection.follower();
        assert_eq!(
            (split.connection.follower(), &split.pending),
            (&after, &whole.pending),
            "{case}"
        );

        let (packets, end) = read;
        if let Some(sent) = sent {
            let received = packets
                .iter()
                .map(|(head, body)| (head.id, body.clone(), after));
            assert_eq!(Vec::from_iter(received), [sent], "{case}: {end:?}");
        }
        tally += Tally {
            accepted: packets.len(),
            refused: (!is_accepted(&end)).into(),
        };
        for (head, body) in &packets {
            assert_forwards(Packet { body, ..*head });
        }
    }
    for rest in &whole.pending {
        assert_eq!(
            is_accepted(&whole.connection.finish(rest)),
            rest.is_empty(),
            "hex {}",
            hex::encode(rest)
        );
    }
    tally
}

/// A proxy that opens a packet and sends its message on, sends the same message.
fn assert_forwards(packet: Packet<'_>) {
    let opened = packet.message();
    let (true, Ok(Some(message))) = (is_accepted(&opened), opened) else {
        return;
    };
    let follower = packet
        .protocol
        .map(|protocol| Follower::resume(protocol, packet.state, None));
    // An unsupported protocol cannot be resumed.
    let Some(follower) = follower.or((packet.state == State::Handshake).then(Follower::new)) else {
        return;
    };
    let mut bytes = Vec::new();
    let written = Connection::from(follower).encode(packet.direction, &message, &mut bytes);
    assert_eq!(written, Ok(()), "{packet:02x?}");
    let mut peer = Connection::from(follower);
    let again = peer
        .decode(packet.direction, &mut &bytes[..])
        .ok()
        .flatten();
    assert_eq!(
        again.map(|again| again.message()),
        Some(Ok(Some(message))),
        "{packet:02x?}"
    );
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let setup = |flags: u8, protocol, threshold: u8| {
        let protocol = Protocol::ALL
            .iter()
            .take_while(|&&other| other != protocol)
            .count();
        vec![flags, 0, protocol as u8, threshold]
    };
    let turn = |flags: u8, bytes: &[u8]| {
        let bytes = &bytes[..bytes.len().min(2000)];
        [&[flags][..], &(bytes.len() as u16).to_le_bytes(), bytes].concat()
    };
    let mut seeds = Vec::new();
    for (capture, protocol) in [(MODERN_763, Protocol::V763), (MODERN_767, Protocol::V767)] {
        seeds.push(
            [
                setup(INFERS, protocol, 0),
                turn(TO_SERVER, capture.serverbound),
            ]
            .concat(),
        );
        seeds.push([setup(1, protocol, 0), turn(0, capture.clientbound)].concat());
    }
    for case in mobwire_vectors::cases("modern/connection") {
        let mobwire_vectors::Test::Replay { steps } = &case.test else {
            continue;
        };
        let turns = steps.iter().filter_map(|step| {
            let (key, bytes) = step.action.as_object()?.iter().next()?;
            Some(turn(
                (key == "serverbound").into(),
                &hex::decode(bytes.as_str()?).ok()?,
            ))
        });
        seeds.push(
            setup(0, Protocol::V767, 0)
                .into_iter()
                .chain(turns.flatten())
                .collect(),
        );
    }
    for (codec, kind) in [
        ("modern/block-entity-data", Kind::BlockEntityData),
        ("modern/chunk-data", Kind::ChunkData),
        ("modern/custom-payload", Kind::CustomPayload),
        ("modern/entity-data", Kind::EntityData),
        ("modern/remove-entities", Kind::RemoveEntities),
        ("modern/set-passengers", Kind::SetPassengers),
        ("modern/spawn-entity", Kind::SpawnEntity),
    ] {
        for (threshold, (context, body)) in (0..4).cycle().zip(valid_messages(codec)) {
            let protocol = context.required("protocol").unwrap_or(Protocol::V767);
            let id = Follower::resume(protocol, State::Play, None).id_of(Clientbound, kind);
            let packet = [&[id.unwrap_or_default() as u8], body].concat();
            seeds.push([setup(3, protocol, threshold), turn(IS_FRAMED, &packet)].concat());
        }
    }
    seeds
}
