//! Changing a JSON value, so that it stays well formed and may no longer fit its field.

use serde_json::Value;

use super::dice::Dice;

/// Where encodings and names part ways.
const CHARACTERS: [char; 11] = ['a', 'Z', '0', ' ', ':', '|', '/', '\0', '§', '龍', '😀'];

/// Makes one change somewhere in `value`.
pub(crate) fn edit(value: &mut Value, dice: &mut Dice<'_>) {
    match value {
        Value::Object(keys) if !keys.is_empty() && !dice.one_in(16) => {
            let index = dice.below(keys.len());
            keys.values_mut()
                .skip(index)
                .take(1)
                .for_each(|part| edit(part, dice));
        }
        Value::Array(items) if !items.is_empty() => {
            let index = dice.below(items.len());
            match dice.below(8) {
                7 => drop(items.remove(index)),
                // Only a small item is copied many times, or a few edits would fill the memory.
                6 if items[index].to_string().len() < 64 => {
                    items.extend(vec![items[index].clone(); dice.size()]);
                }
                5 => items.swap(0, index),
                _ => edit(&mut items[index], dice),
            }
        }
        Value::Bool(flag) => *flag = !*flag,
        Value::Number(number) if number.is_f64() || dice.one_in(16) => *value = float(dice),
        Value::Number(number) => *value = integer(number.as_i64().unwrap_or(0), dice).into(),
        Value::String(text) => edit_text(text, dice),
        Value::Null => *value = integer(0, dice).into(),
        Value::Object(_) | Value::Array(_) => *value = Value::Null,
    }
}

/// One near `from`, or beside a power of two.
fn integer(from: i64, dice: &mut Dice<'_>) -> i64 {
    let step = dice.below(5) as i64 - 2;
    match dice.below(4) {
        0 => from.saturating_add(step),
        1 => from.saturating_add(dice.any::<i16>().into()),
        2 => (i64::MAX >> dice.below(64)).saturating_add(step),
        _ => (i64::MIN >> dice.below(64)).saturating_add(step),
    }
}

fn float(dice: &mut Dice<'_>) -> Value {
    match dice.below(4) {
        0 => (f64::from(dice.any::<i16>()) / 256.0).into(),
        1 => dice.any::<f64>().into(),
        2 => format!("0x{:08x}", dice.any::<u32>()).into(),
        _ => format!("0x{:016x}", dice.any::<u64>()).into(),
    }
}

fn edit_text(text: &mut String, dice: &mut Dice<'_>) {
    match (text.parse(), hex::decode(&*text)) {
        (Ok(long), bytes) if bytes.is_err() || dice.any() => {
            *text = integer(long, dice).to_string()
        }
        (_, Ok(mut bytes)) if !dice.one_in(8) => {
            if dice.one_in(8) {
                bytes.resize(dice.size(), dice.any());
            } else {
                dice.damage(&mut bytes);
            }
            *text = hex::encode(bytes);
        }
        _ if dice.one_in(4) => *text = text.chars().skip(dice.size()).collect(),
        _ => text.extend(std::iter::repeat_n(dice.pick(&CHARACTERS), dice.size())),
    }
}
