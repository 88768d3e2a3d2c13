//! Messages that are of an `either` kind, though no stored case has their very fault or value.

use std::collections::HashSet;
use std::io;

use flate2::bufread::ZlibDecoder;
use mobwire::ErrorKind;
use mobwire::wire::nbt::MAX_DEPTH;
use serde_json::Value;

/// Entity data that the game takes as it is. It looks the other types up in registries that mods
/// extend, or parses them further.
const PLAIN_TYPES: [&str; 13] = [
    "block_pos",
    "boolean",
    "byte",
    "float",
    "int",
    "long",
    "optional_block_pos",
    "optional_unsigned_int",
    "optional_uuid",
    "quaternion",
    "rotations",
    "string",
    "vector3",
];

/// Whether packets have RetroAPI's layouts.
pub(super) fn is_relaid(context: Option<&Value>) -> bool {
    context
        .and_then(|context| context["dialect"].as_str())
        .is_some_and(|dialect| dialect != "vanilla")
}

/// Refusals that the original readers do not make, beyond the few that the stored cases show.
pub(super) fn is_open_fault(codec: &str, relaid: bool, bytes: &[u8], kind: ErrorKind) -> bool {
    let packet = bytes.first().filter(|_| codec == "beta/packet");
    match (kind, packet) {
        (ErrorKind::Lossy { .. }, _) => true,
        // Another implementation may know the item components, or a mod's serializer.
        (ErrorKind::Unsized { .. }, _) => true,
        // RetroAPI swallows errors in components, and the end of the input in block metadata.
        (_, Some(0x15 | 0x34 | 0x67 | 0x68)) => relaid,
        // These read their last bytes with a call that gives -1 at the end of the input.
        (ErrorKind::Truncated { missing: ..=2 }, Some(0x0a..=0x0e | 0x22 | 0x32 | 0x35 | 0x36)) => {
            true
        }
        _ => false,
    }
}

/// Values that the original readers alter, or fail on later.
pub(super) fn is_open_value(codec: &str, value: &Value) -> bool {
    let repeats = |list: &Value| {
        let mut seen = HashSet::new();
        !items(list).all(|item| seen.insert(item.to_string()))
    };
    match codec {
        "beta/packet" => repeats(&value["offsets"]) || has_components(value) || is_odd_chunk(value),
        "modern/entity-data" => !items(&value["entries"])
            .all(|entry| PLAIN_TYPES.iter().any(|name| entry["type"] == *name)),
        // The game parses each component's bytes further, and keeps the components in a map.
        "modern/item-stack" => items(&value["added"]).count() > 0 || repeats(&value["removed"]),
        // From 1.20.2 the game takes one level fewer, and a level takes four bytes at least.
        "nbt/any" | "nbt/nameless" => value
            .as_str()
            .is_some_and(|hex| hex.len() / 2 > 4 * MAX_DEPTH),
        // The game puts the namespace in.
        "wire/identifier" => value.as_str().and_then(|name| name.find(':')).unwrap_or(0) == 0,
        "osl/handshake" => {
            repeats(&value["channels"])
                || value["channels"].to_string().contains(char::is_uppercase)
        }
        "retroapi/spawn-mob" | "retroapi/spawn-entity" => {
            value["tracker"] == Value::Array(Vec::new())
                || !value["handler"].as_str().is_some_and(is_plain_identifier)
        }
        _ => false,
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The game inflates the data at once, to 2.5 bytes a block. RetroAPI reads `block_data` into maps.
fn is_odd_chunk(packet: &Value) -> bool {
    let fills_its_volume = || {
        let sides = ["size_x_minus_one", "size_y_minus_one", "size_z_minus_one"];
        let volume: Option<u64> = sides
            .map(|side| Some(packet[side].as_u64()? + 1))
            .into_iter()
            .product();
        let data = hex::decode(packet["data"].as_str()?).ok()?;
        let mut rest = data.as_slice();
        let size = io::copy(&mut ZlibDecoder::new(&mut rest), &mut io::sink()).ok()?;
        Some(rest.is_empty() && size == volume? * 5 / 2)
    };
    packet["packet"] == "chunk_data"
        && (fills_its_volume() != Some(true) || items(&packet["block_data"]).count() > 0)
}

/// RetroAPI parses components into a map, and so may not write the same NBT back.
fn has_components(value: &Value) -> bool {
    match value {
        Value::Object(keys) => keys
            .iter()
            .any(|(key, item)| key == "components" && !item.is_null() || has_components(item)),
        Value::Array(items) => items.iter().any(has_components),
        _ => false,
    }
}

fn is_plain_identifier(text: &str) -> bool {
    let plain = |part: &str, more: &str| {
        !part.is_empty()
            && part.chars().all(|c| {
                matches!(c, 'a'..='z' | 'A'..='Z' | '0'..='9' | '.' | '_' | '-') || more.contains(c)
            })
    };
    text.split_once(':')
        .is_some_and(|(namespace, path)| plain(namespace, "") && plain(path, "/"))
}

#[cfg(test)]
mod tests {
    use mobwire_vectors::Test;

    #[test]
    fn a_chunk_that_fills_its_volume_is_compared() {
        let values = mobwire_vectors::cases("beta/packet").filter_map(|case| match &case.test {
            Test::Valid { value, .. } if !super::is_relaid(case.context.as_ref()) => value.as_ref(),
            _ => None,
        });
        let chunks = Vec::from_iter(values.filter(|value| value["packet"] == "chunk_data"));
        assert!(!chunks.is_empty() && !chunks.into_iter().any(super::is_odd_chunk));
    }
}
