//! Modern frames.

use std::hint::black_box;

use mobwire::modern::frame::{Decoder, Encoder};
use mobwire::modern::{Connection, Follower, Kind, Protocol, State};
use mobwire::wire::Direction;
use mobwire_vectors::captures::MODERN_767;

use crate::race::{Table, Work, sum};

const THRESHOLD: Option<usize> = Some(256);

/// Cargo builds flate2 once, and azalea asks it for a faster inflater than valence does.
#[cfg(feature = "peers")]
const VALENCE: &str = match cfg!(feature = "azalea") {
    true => "valence_protocol, given azalea's zlib-rs",
    false => "valence_protocol",
};

/// What one read from a socket gives.
const PIECE: usize = 16 << 10;

/// The id and the body of each clientbound packet of the recording that leaves it in play.
fn recorded() -> Vec<(i32, Vec<u8>)> {
    let (mut connection, mut input) = (Connection::new(), MODERN_767.clientbound);
    connection
        .decode(Direction::Serverbound, &mut { MODERN_767.serverbound })
        .unwrap();
    let next = || {
        connection
            .decode(Direction::Clientbound, &mut input)
            .unwrap()
            .map(|packet| {
                let stays =
                    packet.state == State::Play && packet.kind != Some(Kind::StartConfiguration);
                stays.then(|| (packet.id, packet.body.to_vec()))
            })
    };
    std::iter::from_fn(next).flatten().collect()
}

pub fn run(table: &Table) {
    let (mut stored, compressed): (Vec<_>, Vec<_>) = recorded()
        .into_iter()
        .partition(|(_, body)| body.len() < 250);
    let mut random = fastrand::Rng::with_seed(4);
    stored = (0..20_000)
        .map(|_| stored[random.usize(..stored.len())].clone())
        .collect();

    for (name, packets) in [("stored", stored), ("compressed", compressed)] {
        let (encoder, stream) = (&mut Encoder::new(), &mut Vec::new());
        let encode = &mut || {
            stream.clear();
            packets
                .iter()
                .for_each(|(id, body)| encoder.encode(*id, body, THRESHOLD, stream).unwrap());
            stream.len() as u64
        };
        encode();
        table.alone(
            &format!("Modern frame, written: {name}"),
            packets.len(),
            encode,
        );

        let (decoder, buffer) = (&mut Decoder::new(), &mut Vec::new());
        race(
            table,
            &format!("Modern frame, read: {name}"),
            stream,
            packets.len(),
            &mut || {
                read_all(buffer, black_box(stream), |rest| {
                    let frame = decoder.decode(rest, THRESHOLD).unwrap()?;
                    Some(checksum(frame.id, frame.body))
                })
            },
        );
        let connection = &mut in_play();
        race(
            table,
            &format!("Modern frame, read by a `Connection`: {name}"),
            stream,
            packets.len(),
            &mut || {
                read_all(buffer, black_box(stream), |rest| {
                    let packet = connection.decode(Direction::Clientbound, rest).unwrap()?;
                    Some(checksum(packet.id, packet.body))
                })
            },
        );
        table.alone(
            &format!("Modern frame, read by a `Connection` and opened: {name}"),
            packets.len(),
            &mut || {
                read_all(buffer, black_box(stream), |rest| {
                    let packet = connection.decode(Direction::Clientbound, rest).unwrap()?;
                    Some(black_box(&packet.message()).is_ok().into())
                })
            },
        );
        table.alone(
            &format!("Modern frame, written by a `Connection`: {name}"),
            packets.len(),
            &mut || {
                buffer.clear();
                for (id, body) in &packets {
                    connection
                        .encode_raw(Direction::Clientbound, *id, body, buffer)
                        .unwrap();
                }
                buffer.len() as u64
            },
        );
    }
}

fn in_play() -> Connection {
    Follower::resume(Protocol::V767, State::Play, THRESHOLD).into()
}

#[inline(always)]
fn checksum(id: i32, body: &[u8]) -> u64 {
    sum!(id, body.len(), *body.last().unwrap_or(&0))
}

#[cfg(not(feature = "peers"))]
fn race(table: &Table, title: &str, _: &[u8], frames: usize, ours: Work) {
    table.alone(title, frames, ours);
}

#[cfg(feature = "peers")]
fn race(table: &Table, title: &str, stream: &[u8], frames: usize, ours: Work) {
    let peer = &mut valence_protocol::PacketDecoder::new();
    // Its threshold is the largest size that is stored, one less than the game's.
    peer.set_compression(Some(255));
    let theirs = &mut || valence(peer, black_box(stream));
    table.race(
        title,
        frames,
        crate::race::Goal::Faster(2.0),
        ours,
        (VALENCE, theirs),
    );
}

/// It copies each piece into a buffer, as valence must.
#[inline(never)]
fn read_all(
    buffer: &mut Vec<u8>,
    stream: &[u8],
    mut read: impl FnMut(&mut &[u8]) -> Option<u64>,
) -> u64 {
    let mut total = 0;
    for piece in stream.chunks(PIECE) {
        buffer.extend_from_slice(piece);
        let mut rest = &buffer[..];
        while let Some(checksum) = read(&mut rest) {
            total = sum!(total, checksum);
        }
        buffer.drain(..buffer.len() - rest.len());
    }
    total
}

#[cfg(feature = "peers")]
#[inline(never)]
fn valence(decoder: &mut valence_protocol::PacketDecoder, stream: &[u8]) -> u64 {
    let mut total = 0;
    for piece in stream.chunks(PIECE) {
        decoder.queue_slice(piece);
        while let Some(frame) = decoder.try_next_packet().unwrap() {
            total = sum!(total, checksum(frame.id, &frame.body));
        }
    }
    total
}
