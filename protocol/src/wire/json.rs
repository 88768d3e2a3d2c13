//! The JSON forms of wire values, which lose nothing in any language's JSON reader.
//!
//! | value | JSON |
//! | --- | --- |
//! | 64-bit integer | a decimal string; see [`long`] |
//! | [`Float`], [`Double`] | a number if finite and not -0, else its bits: `"0x7fc00000"` |
//! | [`Text`] | a string, or `{"utf16": "d8000041"}` if a surrogate is unpaired |
//! | [`Blob`] | a hex string |

use alloc::{string::String, vec::Vec};
use core::fmt;

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, Error as _, Unexpected},
};

use super::{Blob, Double, Float, Layout, List, Text};

/// For `#[serde(with = "…")]` on an `i64`: a decimal string, since many readers round large numbers.
pub mod long {
    use super::{Deserializer, Serializer, Unexpected, de, fmt};

    /// Writes the string.
    pub fn serialize<S: Serializer>(value: &i64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(value)
    }

    /// Reads the string, or a whole number.
    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i64, D::Error> {
        deserializer.deserialize_any(Visitor)
    }

    struct Visitor;

    impl de::Visitor<'_> for Visitor {
        type Value = i64;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a signed 64-bit integer as a decimal string")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<i64, E> {
            text.parse()
                .map_err(|_| E::invalid_value(Unexpected::Str(text), &self))
        }

        fn visit_i64<E: de::Error>(self, value: i64) -> Result<i64, E> {
            Ok(value)
        }

        fn visit_u64<E: de::Error>(self, value: u64) -> Result<i64, E> {
            value
                .try_into()
                .map_err(|_| E::invalid_value(Unexpected::Unsigned(value), &self))
        }
    }
}

/// For `#[serde(default, deserialize_with = "…")]` on an `Option` whose value may itself be `null`:
/// only a missing key is `None`.
pub fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

macro_rules! floats {
    ($($name:ident($float:ident), $digits:literal, $serialize:ident;)*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if self.0.is_finite() && *self != Self(-0.0) {
                    // Widened, so that a reader with only doubles gets the exact value.
                    return serializer.serialize_f64(self.0.into());
                }
                // Only JSON and its like lack a way to write the others.
                if !serializer.is_human_readable() {
                    return serializer.$serialize(self.0);
                }
                serializer.collect_str(&format_args!("0x{:01$x}", self.0.to_bits(), $digits))
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Visitor;

                impl de::Visitor<'_> for Visitor {
                    type Value = $float;

                    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                        write!(f, "a number that fits an {}, or \"0x\" and {} hex digits", stringify!($float), $digits)
                    }

                    fn visit_f32<E: de::Error>(self, value: f32) -> Result<$float, E> {
                        Ok(value.into())
                    }

                    fn visit_f64<E: de::Error>(self, value: f64) -> Result<$float, E> {
                        Some(value as $float)
                            .filter(|narrowed| narrowed.is_finite() == value.is_finite())
                            .ok_or_else(|| E::invalid_value(Unexpected::Float(value), &self))
                    }

                    fn visit_i64<E: de::Error>(self, value: i64) -> Result<$float, E> {
                        Ok(value as $float)
                    }

                    fn visit_u64<E: de::Error>(self, value: u64) -> Result<$float, E> {
                        Ok(value as $float)
                    }

                    fn visit_str<E: de::Error>(self, text: &str) -> Result<$float, E> {
                        let mut bytes = [0; $digits / 2];
                        (text.strip_prefix("0x").or(text.strip_prefix("0X")))
                            .filter(|digits| digits.len() == $digits)
                            .and_then(|digits| hex::decode_to_slice(digits, &mut bytes).ok())
                            .map(|()| $float::from_be_bytes(bytes))
                            .ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
                    }
                }

                deserializer.deserialize_any(Visitor).map(Self)
            }
        }
    )*};
}

floats! {
    Float(f32), 8, serialize_f32;
    Double(f64), 16, serialize_f64;
}

impl Serialize for Blob<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // This is vectorised. The hex crate's look-ups took a third of the time to show a Beta stream.
        let digit = |nibble: u8| nibble + if nibble < 10 { b'0' } else { b'a' - 10 };
        let pairs = Vec::from_iter(self.iter().map(|byte| [digit(byte >> 4), digit(byte & 15)]));
        let digits = pairs.into_flattened();
        super::Unit::hex(&str::from_utf8(&digits).expect("hex is ASCII"), serializer)
    }
}

impl<'de> Deserialize<'de> for Blob<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let digits = String::deserialize(deserializer)?;
        let mut bytes = alloc::vec![0; digits.len() / 2];
        hex::decode_to_slice(digits, &mut bytes)
            .map(|()| Self::from(bytes))
            .map_err(|error| D::Error::custom(format_args!("bad hex: {error}")))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a string or {\"utf16\": hex}"
)]
enum JsonText {
    Unicode(String),
    Units { utf16: Blob<'static> },
}

impl Serialize for Text<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let units = || {
            self.units()
                .flat_map(u16::to_be_bytes)
                .collect::<Vec<_>>()
                .into()
        };
        let text = self
            .to_unicode()
            .map_or_else(|| JsonText::Units { utf16: units() }, JsonText::Unicode);
        text.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Text<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match JsonText::deserialize(deserializer)? {
            JsonText::Unicode(text) => Ok(text.into()),
            JsonText::Units { utf16 } => match utf16.as_chunks() {
                (pairs, []) => Ok(Self::from_units(
                    pairs.iter().copied().map(u16::from_be_bytes),
                )),
                _ => Err(D::Error::custom(
                    "utf16 takes four hex digits for each unit",
                )),
            },
        }
    }
}

impl<'a, T: Layout<'a, F> + Clone + Serialize, F: Copy> Serialize for List<'a, T, F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}

impl<'de, T: Deserialize<'de>, F> Deserialize<'de> for List<'_, T, F> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::from)
    }
}
