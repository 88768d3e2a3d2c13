//! Making a codec's messages, and spoiling them.

use super::dice::Dice;
use super::value::edit;
use crate::registry::Codec;

/// A changed message may be this much longer than the stored one.
const MAX_GROWTH: usize = 1 << 17;

/// A random message, or `stored` with some values changed. Only the latter gets past rules that
/// chance seldom meets, such as a block's spec.
pub(crate) fn generate(stored: &[u8], codec: &Codec, dice: &mut Dice<'_>) -> Vec<u8> {
    let attempts = if dice.any() { 8 } else { 0 };
    let random = (0..attempts).find_map(|_| {
        let length = 8 << dice.below(7);
        codec.generate(dice.bytes(length)).ok()
    });
    let mut vary = |message: &[u8]| {
        let mut value = codec.decode(message).ok()?.get().parse().ok()?;
        edit(&mut value, dice);
        let varied = codec.encode(&value.to_string()).ok();
        varied.filter(|varied| varied.len() <= stored.len() + MAX_GROWTH)
    };
    random.unwrap_or_else(|| (0..8).fold(stored.to_vec(), |bytes, _| vary(&bytes).unwrap_or(bytes)))
}

/// Makes one or two changes. Choosing by field keeps a long blob from drawing all of them.
pub(crate) fn damage(bytes: &mut Vec<u8>, codec: Option<&Codec>, dice: &mut Dice<'_>) {
    for _ in 0..=dice.below(2) {
        let mut fields = Vec::new();
        if let Some(codec) = codec {
            codec.trace(bytes, &mut |field| fields.push(field.bytes));
        }
        fields.retain(|field| !field.is_empty());
        match fields.is_empty() {
            true => dice.damage(bytes),
            false => {
                let field = dice.pick(&fields).clone();
                dice.damage_field(bytes, field);
            }
        }
    }
}
