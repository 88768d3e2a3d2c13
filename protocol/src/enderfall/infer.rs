//! A block's spec, guessed from one of its update tags.

use alloc::{format, string::String, vec::Vec};

use super::envelope::Header;
use super::snapshot::{ANIMATION_KEY, ITEMS_KEY, TANKS_KEY};
use super::{Spec, SpecError};
use crate::wire::nbt::{self, Root, Tag};
use crate::wire::{I32, Length, U8, U16};

impl Spec {
    /// The spec under which `tag` is likeliest to decode, for a tool that watches blocks which it
    /// does not know: the slots, tanks and animation that the tag names, and no capacities.
    ///
    /// It gives `None` for a tag that is no visual update. It checks little else, so that decoding
    /// a damaged tag with the result names the damage.
    pub fn infer(tag: &[u8], root: Root) -> Result<Option<Self>, SpecError> {
        let keys = [ITEMS_KEY, TANKS_KEY, ANIMATION_KEY];
        let Ok(found @ [Some(_), ..]) = nbt::find(tag, root, keys) else {
            return Ok(None);
        };
        let [items, tanks, animation] = found.map(|found| match found {
            Some(Tag::ByteArray(bytes)) => bytes,
            _ => &[],
        });

        let (mut slots, count) = keys_of(items, |bytes| {
            let (&slot, rest) = bytes.split_first()?;
            Some((slot, I32.parse_bytes(rest).ok().map(|(rest, _)| rest)))
        });
        let unused: Vec<u8> = (0..=u8::MAX)
            .rev()
            .filter(|slot| !slots.contains(slot))
            .collect();
        slots.extend(unused.into_iter().take(count - slots.len()));

        let (mut names, count) = keys_of(tanks, |bytes| {
            let (name, rest) = name(bytes)?;
            Some((name, U16.parse_bytes(rest).ok().map(|(rest, _)| rest)))
        });
        names.extend((names.len()..count).map(|index| format!("{:z>64}", index)));

        let playing = animation.strip_prefix(&[1, 1]).and_then(name);
        let tanks = names.iter().map(|name| (name.as_str(), i64::MAX));
        Self::new(slots, tanks, playing.iter().map(|(name, _)| name.as_str())).map(Some)
    }
}

/// The keys of an array's elements as far as they can be read, and how many it claims to have.
/// `element` gives a key, and what follows that element if it is whole.
fn keys_of<K>(
    array: &[u8],
    element: impl Fn(&[u8]) -> Option<(K, Option<&[u8]>)>,
) -> (Vec<K>, usize) {
    let Some(([.., count], body)) = array.split_first_chunk::<{ Header::SIZE }>() else {
        return (Vec::new(), 0);
    };
    let elements = core::iter::successors(element(body), |(_, rest)| element((*rest)?));
    let count = usize::from(*count);
    (elements.take(count).map(|(key, _)| key).collect(), count)
}

fn name(bytes: &[u8]) -> Option<(String, &[u8])> {
    let (rest, name) = U8.parse_bytes(bytes).ok()?;
    Some((String::from_utf8_lossy(name).into(), rest))
}
