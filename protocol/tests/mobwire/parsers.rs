//! Layouts as nom parsers, and nom parsers as fields.

use mobwire::beta::{Clientbound, Decoder, Dialect};
use mobwire::wire::{Sink, Verdict, parser, parser_with};
use mobwire::{Decode, Encode, ErrorKind, Layout};
use nom::{Needed, Parser, branch::alt, bytes::take, multi::many0, number::le_u24};

#[test]
fn a_layout_among_combinators_reads_what_a_decoder_reads() {
    let (capture, dialect) = (mobwire_vectors::captures::BETA_VANILLA, Dialect::Vanilla);
    let packet = parser_with::<Clientbound<'_>, ErrorKind, _>(dialect);
    let (rest, parsed) = many0(packet).parse_complete(capture.clientbound).unwrap();
    let (mut decoder, mut input) = (Decoder::clientbound(dialect), capture.clientbound);
    let decoded = std::iter::from_fn(|| decoder.decode(&mut input).unwrap());
    assert!(rest.is_empty() && parsed.len() > 100 && decoded.eq(parsed));
}

#[test]
fn a_layouts_refusal_keeps_its_cause_and_can_be_backed_out_of() {
    let (mut int, short) = (parser::<i32, ErrorKind>(), &[0, 7][..]);
    assert_eq!(int.parse(short), Err(nom::Err::Incomplete(Needed::new(2))));
    let cut = ErrorKind::Truncated { missing: 2 };
    assert_eq!(int.parse_complete(short), Err(nom::Err::Error(cut)));
    let mut either = alt((int, parser::<i16, _>().map(i32::from)));
    assert_eq!(either.parse_complete(short), Ok((&[][..], 7)));
}

#[derive(Debug, PartialEq, Layout)]
#[repr(u8)]
enum Skin<'a> {
    Tint {
        #[wire(parse = le_u24(), write = write_le_u24)]
        rgb: u32,
        alpha: u8,
    } = 0,
    Pixels {
        side: u8,
        #[wire(parse = take(usize::from(*side).pow(2)), write = write_bytes)]
        #[wire(check = ErrorKind::ensure(grey.len() == usize::from(*side).pow(2), "no square"))]
        grey: &'a [u8],
    } = 1,
}

fn write_le_u24(value: &u32, out: &mut impl Sink) -> Verdict {
    ErrorKind::ensure_within(*value, 0, 0xff_ffff)?;
    write_bytes(&value.to_le_bytes()[..3], out)
}

fn write_bytes(bytes: &[u8], out: &mut impl Sink) -> Verdict {
    out.put(bytes);
    Ok(())
}

#[test]
fn a_nom_parser_is_a_field_like_any_other() {
    let (rgb, alpha, side, grey) = (0x03_0201, 9, 2, &[5; 4][..]);
    for (skin, bytes) in [
        (Skin::Tint { rgb, alpha }, &[0, 1, 2, 3, 9][..]),
        (Skin::Pixels { side, grey }, &[1, 2, 5, 5, 5, 5]),
    ] {
        assert_eq!(skin.to_vec().unwrap(), bytes);
        assert_eq!(Skin::decode(bytes).unwrap(), skin);
    }
    let cut = Skin::decode(&[0, 1, 2]).unwrap_err().to_string();
    assert_eq!(
        cut,
        "tint.rgb at byte 1: the input ends at least 1 byte early"
    );

    let (mut out, rgb, side) = (Vec::new(), 1 << 24, 3);
    for (skin, field) in [
        (Skin::Tint { rgb, alpha }, "tint.rgb"),
        (Skin::Pixels { side, grey }, "pixels.grey"),
    ] {
        assert_eq!(skin.encode(&mut out).unwrap_err().field(), field);
        assert!(out.is_empty());
    }
}
