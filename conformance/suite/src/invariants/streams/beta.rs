//! An input is a dialect and a direction, a limit (0 for the default), the cuts, and the stream.

use bytes::BytesMut;
use mobwire::beta::{Decoder, Dialect, Flow, ToClient, ToServer};
use mobwire::wire::{Direction, Tagged};
use mobwire::{Decode, Encode, Error};
use mobwire_vectors::captures::{BETA_RETROAPI, BETA_VANILLA};

use super::pieces;
use crate::invariants::{Tally, is_accepted};
use crate::registry::Context;

const SERVERBOUND: u8 = Dialect::ALL.len() as u8;

pub(crate) fn check(input: &[u8]) -> Tally {
    let &[mode, limit, cuts, ref stream @ ..] = input else {
        return Tally::default();
    };
    match Dialect::ALL.get(usize::from(mode % (SERVERBOUND + 1))) {
        Some(&dialect) => compare(limited(Decoder::clientbound(dialect), limit), cuts, stream),
        None => compare::<ToServer>(limited(Decoder::serverbound(), limit), cuts, stream),
    }
}

fn limited<F: Flow>(decoder: Decoder<F>, limit: u8) -> Decoder<F> {
    match limit {
        0 => decoder,
        _ => Decoder::with_limit(decoder.dialect(), limit.into()),
    }
}

/// Each packet's size as it came, and the packet encoded again.
type Transcript = Vec<(usize, Vec<u8>)>;
type Reader<F> = fn(&mut Decoder<F>, &mut BytesMut, &mut Transcript) -> Result<(), Error>;

fn compare<F: Flow>(decoder: Decoder<F>, cuts: u8, stream: &[u8]) -> Tally {
    let read = |reader: Reader<F>, pieces: &mut dyn Iterator<Item = &[u8]>| {
        let (mut decoder, mut buffer, mut packets) = (decoder.clone(), BytesMut::new(), Vec::new());
        for piece in pieces {
            buffer.extend_from_slice(piece);
            if let Err(error) = reader(&mut decoder, &mut buffer, &mut packets) {
                return (packets, Err(error));
            }
        }
        (packets, decoder.finish(&buffer))
    };
    let case = std::fmt::from_fn(|f| {
        write!(
            f,
            "{} {decoder:?}, hex {}",
            F::DIRECTION,
            hex::encode(stream)
        )
    });
    let whole = read(by_slices, &mut [stream].into_iter());
    for reader in [by_slices, by_boundaries, by_packets, by_frames] {
        assert_eq!(
            read(reader, &mut pieces(stream, cuts)),
            whole,
            "{case}, cuts {cuts:#04x}"
        );
    }

    let (packets, end) = whole;
    let mut rest = stream;
    for (size, encoded) in &packets {
        let alone = F::Packet::decode_with(&rest[..*size], decoder.dialect());
        assert_eq!(
            alone
                .and_then(|packet| packet.to_vec_with(decoder.dialect()))
                .as_ref(),
            Ok(encoded),
            "{case}"
        );
        rest = &rest[*size..];
    }
    assert_eq!(rest.is_empty(), end.is_ok(), "{case}");
    Tally {
        accepted: packets.len(),
        refused: (!is_accepted(&end)).into(),
    }
}

fn by_slices<F: Flow>(
    decoder: &mut Decoder<F>,
    buffer: &mut BytesMut,
    seen: &mut Transcript,
) -> Result<(), Error> {
    let (dialect, mut left) = (decoder.dialect(), buffer.len());
    let mut packets = decoder.packets(buffer);
    while let Some(packet) = packets.next()? {
        let encoded = packet.to_vec_with(dialect)?;
        seen.push((left - packets.rest().len(), encoded));
        left = packets.rest().len();
    }
    drop(buffer.split_to(buffer.len() - left));
    Ok(())
}

fn by_boundaries<F: Flow>(
    decoder: &mut Decoder<F>,
    buffer: &mut BytesMut,
    seen: &mut Transcript,
) -> Result<(), Error> {
    let dialect = decoder.dialect();
    let mut boundaries = decoder.boundaries(buffer);
    while let Some(bytes) = boundaries.next()? {
        let packet = F::Packet::decode_with(bytes, dialect).expect("a boundary is a check");
        seen.push((bytes.len(), packet.to_vec_with(dialect)?));
    }
    let left = boundaries.rest().len();
    drop(buffer.split_to(buffer.len() - left));
    Ok(())
}

fn by_packets<F: Flow>(
    decoder: &mut Decoder<F>,
    buffer: &mut BytesMut,
    seen: &mut Transcript,
) -> Result<(), Error> {
    loop {
        let mut rest = &buffer[..];
        let Some(encoded) = decoder
            .decode(&mut rest)?
            .map(|packet| packet.to_vec_with(decoder.dialect()))
        else {
            return Ok(());
        };
        seen.push((buffer.split_to(buffer.len() - rest.len()).len(), encoded?));
    }
}

fn by_frames<F: Flow>(
    decoder: &mut Decoder<F>,
    buffer: &mut BytesMut,
    seen: &mut Transcript,
) -> Result<(), Error> {
    while let Some(frame) = decoder.split(buffer)? {
        assert_eq!(frame.id(), frame.packet().id());
        seen.push((
            frame.bytes().len(),
            frame.packet().to_vec_with(decoder.dialect())?,
        ));
    }
    Ok(())
}

/// Each packet of the vectors, and runs of packets from the captures.
pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let seed = |direction, dialect, stream: &[u8]| {
        let mode = match direction {
            Direction::Clientbound => Dialect::ALL
                .iter()
                .take_while(|&&other| other != dialect)
                .count() as u8,
            Direction::Serverbound => SERVERBOUND,
        };
        [&[mode, 0, 0], stream].concat()
    };
    let vectors = mobwire_vectors::cases("beta/packet").filter_map(|case| {
        let context = Context::new(case.context.as_ref());
        Some(seed(
            context.direction().ok()?,
            context.dialect().ok()?,
            case.test.bytes()?,
        ))
    });
    let mut seeds = Vec::from_iter(vectors);
    for (capture, dialect) in [
        (BETA_VANILLA, Dialect::Vanilla),
        (BETA_RETROAPI, Dialect::RetroApi),
    ] {
        seeds.extend(
            runs::<ToClient>(capture.clientbound, dialect)
                .map(|run| seed(ToClient::DIRECTION, dialect, run)),
        );
        seeds.extend(
            runs::<ToServer>(capture.serverbound, dialect)
                .map(|run| seed(ToServer::DIRECTION, dialect, run)),
        );
    }
    seeds
}

/// The start of a stream, in runs of eight packets.
fn runs<F: Flow>(mut stream: &[u8], dialect: Dialect) -> impl Iterator<Item = &[u8]> {
    let mut decoder = Decoder::<F>::new(dialect);
    let run = move || {
        let size = (0..8).try_fold(0, |size, _| {
            Some(size + decoder.boundary(&stream[size..]).ok()??)
        })?;
        stream.split_off(..size)
    };
    std::iter::from_fn(run).take(100)
}
