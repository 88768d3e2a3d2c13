//! Making messages, and spoiling them in the ways that find faults.

use fastrand::Rng;
use serde_json::Value;

use super::edit::Editor;
use crate::registry::Codec;

/// Sign bits, terminators and VarInt continuations.
const EDGES: [u8; 6] = [0x00, 0x01, 0x7f, 0x80, 0xfe, 0xff];

/// Where encodings part ways: NUL, two and three bytes of UTF-8, and a surrogate pair.
const CHARACTERS: [char; 8] = ['a', 'z', '_', ' ', '\0', '§', '龍', '😀'];

/// A random message, or `stored` with some values changed. Only the latter gets past rules that
/// chance seldom meets, such as a block's spec.
pub(super) fn generate(stored: &[u8], codec: &Codec, rng: &mut Rng) -> Vec<u8> {
    let attempts = if rng.bool() { 8 } else { 0 };
    let random = (0..attempts).find_map(|_| {
        let length = 8 << rng.usize(..7);
        codec.generate(&bytes(length, rng)).ok()
    });
    random.unwrap_or_else(|| {
        (0..8).fold(stored.to_vec(), |bytes, _| {
            vary(&bytes, codec, rng).unwrap_or(bytes)
        })
    })
}

fn vary(message: &[u8], codec: &Codec, rng: &mut Rng) -> Option<Vec<u8>> {
    let editor = Editor::new(codec, message)?;
    let pointer = rng.choice(editor.pointers())?;
    let part = match editor.part(&pointer) {
        Value::Bool(flag) => (!flag).into(),
        Value::Number(number) if number.is_f64() => f32::from_bits(rng.u32(..)).into(),
        Value::Number(_) => integer(32, rng).into(),
        Value::String(text) if text.parse::<i64>().is_ok() && rng.bool() => {
            integer(64, rng).to_string().into()
        }
        Value::String(text) if hex::decode(text).is_ok() => {
            hex::encode(bytes(rng.usize(..200), rng)).into()
        }
        Value::String(text) => format!("{text}{}", rng.choice(CHARACTERS)?).into(),
        _ => return None,
    };
    editor.with(&pointer, part)
}

/// An integer of up to `bits` bits, often beside a power of two.
fn integer(bits: u32, rng: &mut Rng) -> i64 {
    let largest = i64::MAX >> (64 - rng.u32(1..=bits));
    let magnitude = if rng.bool() {
        largest.saturating_add(rng.i64(0..=1))
    } else {
        rng.i64(0..=largest)
    };
    if rng.u8(..4) == 0 {
        -magnitude
    } else {
        magnitude
    }
}

fn bytes(length: usize, rng: &mut Rng) -> Vec<u8> {
    (0..length).map(|_| byte(rng)).collect()
}

/// Makes one or two changes.
pub(super) fn damage(bytes: &mut Vec<u8>, codec: &Codec, rng: &mut Rng) {
    for _ in 0..rng.usize(1..=2) {
        if bytes.is_empty() {
            bytes.push(byte(rng));
            continue;
        }
        // Choosing by field keeps a long blob from drawing all of the damage.
        let fields = codec.fields(bytes).into_iter().map(|field| field.range);
        let fields: Vec<_> = fields.filter(|range| !range.is_empty()).collect();
        let field = rng.choice(fields).unwrap_or(0..bytes.len());
        let at = if rng.bool() {
            field.start
        } else {
            rng.usize(field.clone())
        };
        match rng.u8(..10) {
            0 | 1 => bytes.truncate(at),
            2 => bytes.push(byte(rng)),
            3 => bytes.insert(at, byte(rng)),
            4 => drop(bytes.remove(at)),
            5 => bytes[at] ^= 1 << rng.u8(..8),
            6 => bytes[at] = bytes[at].wrapping_add_signed(if rng.bool() { 1 } else { -1 }),
            7 => bytes[field].fill(byte(rng)),
            8 => drop(bytes.splice(field.end..field.end, bytes[field].to_vec())),
            _ => bytes[at] = byte(rng),
        }
    }
}

fn byte(rng: &mut Rng) -> u8 {
    if rng.u8(..4) == 0 {
        EDGES[rng.usize(..EDGES.len())]
    } else {
        rng.u8(..)
    }
}
