//! Codecs behind JSON.
//!
//! Everything that is asked of a codec is one [`Call`]: get a message from some source, and put
//! it in some target. A row therefore only has to name its message type and its form.

use std::ops::Range;

use arbitrary::{Arbitrary, Unstructured};
use mobwire::wire::FieldRange;
use mobwire::{Decode, Encode, Layout};
use serde::{Deserialize, Serialize};

use super::context::Context;
use super::json::{Json, from_json, to_json};
use super::refusal::Refusal;

/// The [`Codec`] of a message type, in a form that is `()` if left out. The form may borrow
/// variables, which the codec then keeps: `codec!(Items, &spec)`.
#[macro_export]
macro_rules! codec {
    ($message:ty) => {
        $crate::codec!($message, ())
    };
    ($message:ty, $form:expr) => {
        $crate::registry::Codec::new(move |call| call.on::<$message, _>($form))
    };
}

/// A codec that has its context.
pub struct Codec {
    handler: Box<Handler>,
    /// That of its row.
    pub(crate) is_opaque: bool,
}

type Handler = dyn Fn(Call<'_, '_>) -> Result<(), Refusal> + Send + Sync;

/// Where one field lies in a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its name, after those of the fields around it: `spawn_mob.tracker[1].value`.
    pub path: String,
    /// Its bytes.
    pub range: Range<usize>,
}

impl From<FieldRange<'_>> for Field {
    fn from(field: FieldRange<'_>) -> Self {
        Self {
            path: field.path.into(),
            range: field.bytes,
        }
    }
}

impl Codec {
    /// A codec that `handler` runs. [`codec!`](crate::codec) writes the usual one.
    pub fn new(
        handler: impl Fn(Call<'_, '_>) -> Result<(), Refusal> + Send + Sync + 'static,
    ) -> Self {
        Self {
            handler: Box::new(handler),
            is_opaque: false,
        }
    }

    /// One that only decodes to JSON and encodes from it, which is all that a case asks.
    pub(crate) fn from_functions<T, E>(
        context: Context<'_>,
        decode: fn(&[u8], Context<'_>) -> Result<T, E>,
        encode: fn(&T, Context<'_>) -> Result<Vec<u8>, E>,
    ) -> Self
    where
        T: Serialize + serde::de::DeserializeOwned + 'static,
        E: std::fmt::Display + 'static,
    {
        let context = context.json.cloned();
        Self::new(move |Call { source, target }| {
            let context = Context::new(context.as_ref());
            match (source, target) {
                (Source::Bytes(bytes), Target::Json(json)) => {
                    *json = Some(to_json(&decode(bytes, context).map_err(Refusal::value)?)?);
                }
                (Source::Json(json), Target::Bytes(bytes)) => {
                    bytes.extend(encode(&from_json(json)?, context).map_err(Refusal::value)?);
                }
                _ => return Err(Refusal::value("this codec only decodes and encodes")),
            }
            Ok(())
        })
    }

    /// The value of one whole message.
    pub fn decode(&self, bytes: &[u8]) -> Result<Json, Refusal> {
        self.json_of(Source::Bytes(bytes))
    }

    /// The bytes of a JSON value.
    pub fn encode(&self, json: &str) -> Result<Vec<u8>, Refusal> {
        self.bytes_of(Source::Json(json))
    }

    /// Decodes and encodes again, with no JSON in between.
    pub fn reencode(&self, bytes: &[u8]) -> Result<Vec<u8>, Refusal> {
        self.bytes_of(Source::Bytes(bytes))
    }

    /// See [`Row::normalize`](super::Row::normalize).
    pub fn normalize(&self, json: &str) -> Result<Json, Refusal> {
        self.json_of(Source::Json(json))
    }

    /// The bytes of a message made from `entropy`. Not every such message can be encoded.
    pub fn generate(&self, entropy: &[u8]) -> Result<Vec<u8>, Refusal> {
        self.bytes_of(Source::Entropy(entropy))
    }

    /// Lends `view` the value of one whole message, for any serializer and without a copy.
    pub fn lend<R>(
        &self,
        bytes: &[u8],
        view: impl FnOnce(&dyn erased_serde::Serialize) -> R,
    ) -> Result<R, Refusal> {
        let (mut view, mut result) = (Some(view), None);
        (self.handler)(Call {
            source: Source::Bytes(bytes),
            target: Target::View(&mut |value| result = view.take().map(|view| view(value))),
        })?;
        result.ok_or_else(|| Refusal::value("the codec gave no value"))
    }

    /// Shows `visit` the fields of a message, inner ones first, as far as it decodes.
    pub fn trace(&self, bytes: &[u8], visit: &mut dyn FnMut(FieldRange<'_>)) {
        // A refusal only ends the visits early.
        let _ = (self.handler)(Call {
            source: Source::Bytes(bytes),
            target: Target::Fields(visit),
        });
    }

    /// All that [`trace`](Self::trace) shows, which can take a hundred times the message's size.
    pub fn fields(&self, bytes: &[u8]) -> Vec<Field> {
        let mut fields = Vec::new();
        self.trace(bytes, &mut |field| fields.push(field.into()));
        fields
    }

    pub(crate) fn json_of(&self, source: Source<'_>) -> Result<Json, Refusal> {
        let mut json = None;
        (self.handler)(Call {
            source,
            target: Target::Json(&mut json),
        })?;
        Ok(json.unwrap_or_default())
    }

    fn bytes_of(&self, source: Source<'_>) -> Result<Vec<u8>, Refusal> {
        let mut bytes = Vec::new();
        self.append(source, &mut bytes).map(|()| bytes)
    }

    pub(crate) fn append(&self, source: Source<'_>, out: &mut Vec<u8>) -> Result<(), Refusal> {
        let target = Target::Bytes(out);
        (self.handler)(Call { source, target })
    }

    /// The size that the library predicts for the message.
    pub(crate) fn size_of(&self, source: Source<'_>) -> Result<usize, Refusal> {
        let mut size = 0;
        let target = Target::Size(&mut size);
        (self.handler)(Call { source, target }).map(|()| size)
    }
}

/// One conversion, waiting for a row to say which type it goes through.
pub struct Call<'a, 't> {
    pub(crate) source: Source<'a>,
    pub(crate) target: Target<'t>,
}

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Bytes(&'a [u8]),
    Json(&'a str),
    Entropy(&'a [u8]),
}

pub(crate) enum Target<'a> {
    Json(&'a mut Option<Json>),
    Bytes(&'a mut Vec<u8>),
    Size(&'a mut usize),
    Fields(&'a mut dyn FnMut(FieldRange<'_>)),
    View(&'a mut dyn FnMut(&dyn erased_serde::Serialize)),
}

impl<'a> Call<'a, '_> {
    /// Converts through a `T` in the given form.
    pub fn on<T, F: Copy>(self, form: F) -> Result<(), Refusal>
    where
        T: Layout<'a, F> + Serialize + Deserialize<'a> + Arbitrary<'a>,
    {
        self.through(form, from_json, |message: T| message)
    }

    /// For a `decode_only` codec, whose JSON value is only the `part` of a `T`.
    pub(crate) fn on_part<T, F: Copy, P>(self, form: F, part: fn(T) -> P) -> Result<(), Refusal>
    where
        T: Layout<'a, F> + Arbitrary<'a>,
        P: Serialize + Deserialize<'a>,
    {
        if let Call {
            source: Source::Json(json),
            target: Target::Json(normal),
        } = self
        {
            *normal = Some(to_json(&from_json::<P>(json)?)?);
            return Ok(());
        }
        let no_message = |_| {
            Err(Refusal::value(
                "this codec only decodes: its value is a part of the message",
            ))
        };
        self.through(form, no_message, part)
    }

    fn through<T: Layout<'a, F> + Arbitrary<'a>, F: Copy, V: Serialize>(
        self,
        form: F,
        read_json: impl FnOnce(&'a str) -> Result<T, Refusal>,
        value_of: impl FnOnce(T) -> V,
    ) -> Result<(), Refusal> {
        if let Call {
            source: Source::Bytes(bytes),
            target: Target::Fields(visit),
        } = self
        {
            return Ok(T::decode_traced(bytes, form, visit).map(drop)?);
        }
        let message = match self.source {
            Source::Bytes(bytes) => T::decode_with(bytes, form)?,
            Source::Json(json) => read_json(json)?,
            Source::Entropy(entropy) => {
                T::arbitrary(&mut Unstructured::new(entropy)).map_err(Refusal::value)?
            }
        };
        match self.target {
            Target::Json(json) => *json = Some(to_json(&value_of(message))?),
            Target::Bytes(bytes) => message.encode_with(bytes, form)?,
            Target::Size(size) => *size = message.encoded_len_with(form)?,
            Target::View(view) => view(&value_of(message)),
            Target::Fields(_) => {}
        }
        Ok(())
    }
}
