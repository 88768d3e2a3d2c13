//! Modern frames: small ones, which are stored, and terrain, which is compressed.

use std::hint::black_box;
use std::{env, fs};

use mobwire::modern::frame::{Decoder, Encoder};
use mobwire::modern::{Connection, Follower, Kind, Protocol, State};
use mobwire::wire::Direction;
use mobwire_vectors::captures::MODERN_767;

use crate::race::{Table, Work, sum};

const THRESHOLD: Option<usize> = Some(256);

/// What one read from a socket gives.
const PIECE: usize = 16 << 10;

/// An id and a body.
type Packet = (i32, Vec<u8>);

/// The recording's small clientbound packets in play, drawn at random.
fn small() -> Vec<Packet> {
    let (mut connection, mut input) = (Connection::new(), MODERN_767.clientbound);
    connection
        .decode(Direction::Serverbound, &mut { MODERN_767.serverbound })
        .unwrap();
    let mut packets = Vec::new();
    while let Some(packet) = connection
        .decode(Direction::Clientbound, &mut input)
        .unwrap()
    {
        let stays = packet.state == State::Play && packet.kind != Some(Kind::StartConfiguration);
        if stays && packet.body.len() < 250 {
            packets.push((packet.id, packet.body.to_vec()));
        }
    }
    draw(&packets, 100_000)
}

/// The files in the folder that `TERRAIN` names, each a chunk packet, drawn at random.
fn terrain() -> Option<Vec<Packet>> {
    let files = fs::read_dir(env::var_os("TERRAIN")?).unwrap();
    let mut chunks: Vec<_> = files
        .map(|file| (0x27, fs::read(file.unwrap().path()).unwrap()))
        .collect();
    chunks.sort();
    Some(draw(&chunks, 40))
}

fn draw(packets: &[Packet], count: usize) -> Vec<Packet> {
    let mut random = fastrand::Rng::with_seed(4);
    let pick = |_| random.choice(packets).unwrap().clone();
    (0..count).map(pick).collect()
}

pub fn run(table: &Table) {
    let packets = small();
    let stream = frames(table, "small", &packets);
    let connection =
        &mut Connection::from(Follower::resume(Protocol::V767, State::Play, THRESHOLD));
    let buffer = &mut Vec::new();
    let title = "Modern frame, read by a `Connection`: small";
    beside_readers(table, title, &stream, &packets, &mut || {
        read_all(buffer, black_box(&stream), |rest| {
            let packet = connection.decode(Direction::Clientbound, rest).unwrap()?;
            Some(checksum(packet.id, packet.body))
        })
    });
    if let Some(packets) = terrain() {
        frames(table, "terrain", &packets);
    }
}

/// Times writing the packets and reading them back, and gives their frames.
fn frames(table: &Table, name: &str, packets: &[Packet]) -> Vec<u8> {
    let (encoder, mut stream) = (&mut Encoder::new(), Vec::new());
    let title = format!("Modern frame, written: {name}");
    let write = &mut || {
        stream.clear();
        for (id, body) in packets {
            encoder.encode(*id, body, THRESHOLD, &mut stream).unwrap();
        }
        stream.len() as u64
    };
    write();
    #[cfg(feature = "peers")]
    peers::beside_writers(table, &title, packets, write);
    #[cfg(not(feature = "peers"))]
    table.alone(&title, packets.len(), write);

    let (decoder, buffer) = (&mut Decoder::new(), &mut Vec::new());
    let title = format!("Modern frame, read: {name}");
    beside_readers(table, &title, &stream, packets, &mut || {
        read_all(buffer, black_box(&stream), |rest| {
            let frame = decoder.decode(rest, THRESHOLD).unwrap()?;
            Some(checksum(frame.id, frame.body))
        })
    });
    stream
}

fn checksum(id: i32, body: &[u8]) -> u64 {
    sum!(id, body.len(), *body.last().unwrap_or(&0))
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

#[cfg(not(feature = "peers"))]
fn beside_readers(table: &Table, title: &str, _: &[u8], packets: &[Packet], ours: Work) {
    table.alone(title, packets.len(), ours);
}

#[cfg(feature = "peers")]
use peers::beside_readers;

#[cfg(feature = "peers")]
mod peers {
    use libdeflater::{CompressionLvl, Compressor, Decompressor};
    use mobwire::wire::{Length, VarInt};
    use valence_protocol::{Encode, PacketDecoder, PacketEncoder, PacketSide, PacketState};

    use super::{PIECE, Packet, Table, Work, black_box, checksum, read_all, sum};
    use crate::race::Goal::Faster;

    /// Cargo builds flate2 once, and azalea asks it for a faster backend than valence does.
    const VALENCE: &str = match cfg!(feature = "azalea") {
        true => "valence_protocol, given azalea's zlib-rs",
        false => "valence_protocol",
    };

    /// Valence's threshold is the largest size that is stored, one less than the game's.
    const THRESHOLD: Option<u32> = Some(255);

    fn are_compressed(packets: &[Packet]) -> bool {
        packets.iter().all(|(_, body)| body.len() > 255)
    }

    pub fn beside_readers(table: &Table, title: &str, stream: &[u8], all: &[Packet], ours: Work) {
        let mut decoder = PacketDecoder::new();
        decoder.set_compression(THRESHOLD);
        let valence = &mut || {
            let mut total = 0;
            for piece in black_box(stream).chunks(PIECE) {
                decoder.queue_slice(piece);
                while let Some(frame) = decoder.try_next_packet().unwrap() {
                    total = sum!(total, checksum(frame.id, &frame.body));
                }
            }
            total
        };
        table.race(title, all.len(), Faster(2.0), ours, (VALENCE, valence));

        if are_compressed(all) {
            let (mut inflater, mut out, buffer) =
                (Decompressor::new(), vec![0; 1 << 21], &mut Vec::new());
            let libdeflate = &mut || {
                read_all(buffer, black_box(stream), |rest| {
                    let content;
                    (*rest, content) = VarInt.parse_bytes(rest).ok()?;
                    let (data, size) = VarInt.parse_length(content, "bytes").unwrap();
                    inflater.zlib_decompress(data, &mut out[..size]).unwrap();
                    Some(checksum(out[0].into(), &out[1..size]))
                })
            };
            table.race(
                title,
                all.len(),
                Faster(1.0),
                ours,
                ("libdeflate", libdeflate),
            );
        }
    }

    /// Each side gives the size of its output, which the row shows.
    pub fn beside_writers(table: &Table, title: &str, packets: &[Packet], ours: Work) {
        if !table.wants(title) {
            return;
        }
        let mut race = |peer: &str, goal, theirs: Work| {
            let size = ours() as f64 / theirs() as f64;
            let title = format!("{title}, {size:.3}× the bytes");
            let count = packets.len();
            table.beside(&title, goal, (count, ours), (peer, count, theirs));
        };
        let mut encoder = PacketEncoder::new();
        encoder.set_compression(THRESHOLD);
        race(VALENCE, Faster(2.0), &mut || {
            for packet in packets {
                encoder.append_packet(&Raw(packet)).unwrap();
            }
            encoder.take().len() as u64
        });

        if are_compressed(packets) {
            let mut deflater = Compressor::new(CompressionLvl::default());
            let mut out = vec![0; 1 << 21];
            race("libdeflate, level 6", Faster(1.0), &mut || {
                let size = |(_, body): &Packet| deflater.zlib_compress(body, &mut out).unwrap();
                packets.iter().map(size).sum::<usize>() as u64
            });
        }
    }

    /// Valence writes only packets whose id is a constant.
    #[derive(Debug)]
    struct Raw<'p>(&'p Packet);

    impl valence_protocol::Packet for Raw<'_> {
        const ID: i32 = 0x27;
        const NAME: &'static str = "raw";
        const SIDE: PacketSide = PacketSide::Clientbound;
        const STATE: PacketState = PacketState::Play;
    }

    impl Encode for Raw<'_> {
        fn encode(&self, mut out: impl std::io::Write) -> valence_protocol::__private::Result<()> {
            Ok(out.write_all(&self.0.1)?)
        }
    }
}
