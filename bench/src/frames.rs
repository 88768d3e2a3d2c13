//! Modern frames.

use std::hint::black_box;

use mobwire::modern::Connection;
use mobwire::modern::frame::{Decoder, Encoder};
use mobwire::wire::Direction;
use mobwire_vectors::captures::MODERN_767;

use crate::race::{Table, sum};

const THRESHOLD: Option<usize> = Some(256);

/// Cargo builds flate2 once, and azalea asks it for a faster inflater than valence does.
#[cfg(feature = "peers")]
const VALENCE: &str = match cfg!(feature = "azalea") {
    true => "valence_protocol, given azalea's zlib-rs",
    false => "valence_protocol",
};

/// What one read from a socket gives.
const PIECE: usize = 16 << 10;

/// The id and the body of each clientbound packet in the recording.
fn recorded() -> Vec<(i32, Vec<u8>)> {
    let (mut connection, mut input) = (Connection::new(), MODERN_767.clientbound);
    connection
        .decode(Direction::Serverbound, &mut { MODERN_767.serverbound })
        .unwrap();
    let next = || {
        connection
            .decode(Direction::Clientbound, &mut input)
            .unwrap()
            .map(|packet| (packet.id, packet.body.to_vec()))
    };
    std::iter::from_fn(next).collect()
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

        let (title, decoder, buffer) = (
            format!("Modern frame, read: {name}"),
            &mut Decoder::new(),
            &mut Vec::new(),
        );
        let ours = &mut || read_all(decoder, buffer, black_box(stream));
        #[cfg(feature = "peers")]
        {
            let peer = &mut valence_protocol::PacketDecoder::new();
            // Its threshold is the largest size that is stored, one less than the game's.
            peer.set_compression(Some(255));
            let goal = crate::race::Goal::Faster(2.0);
            table.race(
                &title,
                packets.len(),
                goal,
                ours,
                (VALENCE, &mut || valence(peer, black_box(stream))),
            );
        }
        #[cfg(not(feature = "peers"))]
        table.alone(&title, packets.len(), ours);
    }
}

/// It copies each piece into a buffer, as valence must.
#[inline(never)]
fn read_all(decoder: &mut Decoder, buffer: &mut Vec<u8>, stream: &[u8]) -> u64 {
    let mut total = 0;
    for piece in stream.chunks(PIECE) {
        buffer.extend_from_slice(piece);
        let mut rest = &buffer[..];
        while let Some(frame) = decoder.decode(&mut rest, THRESHOLD).unwrap() {
            total = sum!(
                total,
                frame.id,
                frame.body.len(),
                *frame.body.last().unwrap_or(&0)
            );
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
            total = sum!(
                total,
                frame.id,
                frame.body.len(),
                *frame.body.last().unwrap_or(&0)
            );
        }
    }
    total
}
