//! Making messages, and spoiling them in the ways that find faults.

use fastrand::Rng;

use crate::table::Codec;

/// Sign bits, terminators and VarInt continuations.
const EDGES: [u8; 6] = [0x00, 0x01, 0x7f, 0x80, 0xfe, 0xff];

/// A random message, unless several in a row break a rule of the format.
pub(super) fn generate(codec: &Codec, rng: &mut Rng) -> Option<Vec<u8>> {
    (0..16).find_map(|_| {
        let length = 8 << rng.usize(..7);
        let entropy: Vec<u8> = (0..length).map(|_| byte(rng)).collect();
        codec.generate(&entropy).ok()
    })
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
