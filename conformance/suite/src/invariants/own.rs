//! The same promises, for layouts and replicas of your own.

use std::fmt::{self, Debug};

use bumpalo::Bump;
use mobwire::wire::Quiet;
use mobwire::{Decode, Encode, ErrorKind, Layout};

use super::{Tally, is_accepted};
use crate::mutate::Dice;

/// How often refused bytes are mended and tried again.
const REPAIRS: usize = 48;

/// Holds a [`Layout`](mobwire::Layout) to the library's promises on some bytes, and panics if it
/// breaks one. The form may be left out if it is `()`. The type needs `Debug` and `PartialEq`.
///
/// - Decoding does not panic, gives one verdict however it is traced, and points into the input.
/// - What decodes can be encoded, takes its predicted size, and decodes to the same value.
///
/// Chance seldom spells a message, so refused bytes are mended at the fault and tried again. It
/// gives a [`Tally`](crate::invariants::Tally) of the attempts.
///
/// ```
/// #[derive(Debug, PartialEq, mobwire::Layout)]
/// struct Collar<'a> {
///     name: &'a str,
///     bells: Vec<u8>,
/// }
///
/// assert!(mobwire_suite::check_layout!(Collar, b"any bytes").accepted > 0);
/// ```
#[macro_export]
macro_rules! check_layout {
    ($layout:ty, $input:expr) => {
        $crate::check_layout!($layout, (), $input)
    };
    ($layout:ty, $form:expr, $input:expr) => {
        $crate::invariants::layout::<$layout, _>(&$input[..], $form, &Default::default())
    };
}

/// Holds one value of a [`Layout`](mobwire::Layout) to the promises of encoding: it is refused with
/// nothing written, or takes its predicted size and decodes to itself. Says whether it was written.
#[macro_export]
macro_rules! check_value {
    ($value:expr) => {
        $crate::check_value!($value, ())
    };
    ($value:expr, $form:expr) => {
        $crate::invariants::value(&$value, $form, &Default::default())
    };
}

/// Keeps the bytes that a value borrows.
#[doc(hidden)]
#[derive(Default)]
pub struct Scratch(Bump);

#[doc(hidden)]
pub fn layout<'a, T, F: Copy>(input: &[u8], form: F, scratch: &'a Scratch) -> Tally
where
    T: Layout<'a, F> + Debug + PartialEq,
{
    let (mut input, mut tally) = (input.to_vec(), Tally::default());
    for _ in 0..REPAIRS {
        let bytes = &*scratch.0.alloc_slice_copy(&input);
        let case = fmt::from_fn(|f| {
            write!(
                f,
                "{} on hex {}",
                std::any::type_name::<T>(),
                hex::encode(bytes)
            )
        });
        let decoded = T::decode_with(bytes, form);
        let traced = T::decode_traced(bytes, form, &mut |field| {
            assert!(
                bytes.get(field.bytes.clone()).is_some(),
                "{case}: {field:?} is outside the input"
            );
        });
        assert_eq!(
            decoded.as_ref().err(),
            traced.as_ref().err(),
            "{case}: tracing changes the verdict"
        );
        if let Some(size) = T::fixed_size(form) {
            let taken = T::parse(bytes, form, &mut Quiet)
                .ok()
                .map(|(rest, _)| bytes.len() - rest.len());
            assert_eq!(
                taken,
                (size <= bytes.len()).then_some(size),
                "{case}: `fixed_size` is untrue"
            );
        }
        tally += is_accepted(&decoded).into();
        let error = match decoded {
            Ok(decoded) => {
                assert!(
                    value(&decoded, form, scratch),
                    "{case} decodes to {decoded:?}, which is not encoded"
                );
                break;
            }
            Err(error) => error,
        };
        let at = error.offset();
        assert!(at <= bytes.len(), "{case}: {error} is outside the input");
        match (error.kind(), input.get_mut(at)) {
            (ErrorKind::TrailingBytes { .. }, _) => input.truncate(at),
            (
                ErrorKind::Truncated {
                    missing: missing @ ..=8,
                },
                _,
            ) => input.extend(vec![0; missing]),
            (_, Some(0)) => drop(input.remove(at)),
            // Counts, tags and flags are small.
            (_, Some(byte)) => *byte /= if *byte > 16 { 16 } else { 2 },
            (_, None) => input.push(1),
        }
    }
    tally
}

#[doc(hidden)]
pub fn value<'a, T, F: Copy>(value: &T, form: F, scratch: &'a Scratch) -> bool
where
    T: Layout<'a, F> + Debug + PartialEq,
{
    const EARLIER: &[u8] = b"earlier packets";
    let mut out = Vec::from(EARLIER);
    let written = value.encode_with(&mut out, form);
    let bytes = &*scratch.0.alloc_slice_copy(&out[EARLIER.len()..]);
    let predicted = value.encoded_len_with(form);
    assert_eq!(
        written.map(|()| bytes.len()),
        predicted,
        "{value:?} is written and measured differently"
    );
    if is_accepted(&written) {
        let case = format_args!("{value:?} encodes to {}", hex::encode(bytes));
        let again = T::decode_with(bytes, form)
            .unwrap_or_else(|error| panic!("{case}, which is refused: {error}"));
        // A NaN is not equal to itself, and a hash map prints in any order.
        let letters = |value: &T| {
            let mut letters = format!("{value:?}").into_bytes();
            letters.sort_unstable();
            letters
        };
        let is_same = again == *value || T::ne(&again, &again) && letters(&again) == letters(value);
        assert!(is_same, "{case}, which decodes to {again:?}");
    }
    written.is_ok()
}

/// Holds a replica to *decode before replace*, and panics if an update that it refuses changes
/// what its `Debug` shows.
///
/// `input` picks among `good` updates and damages some. Give two or more that differ in every
/// field, so that half of one shows. Without any, the updates are pieces of `input`.
pub fn check_replica<R: Debug, T, E>(
    mut replica: R,
    mut receive: impl FnMut(&mut R, &[u8]) -> Result<T, E>,
    good: &[&[u8]],
    input: &[u8],
) -> Tally {
    let (dice, mut tally, mut history) = (&mut Dice::new(input), Tally::default(), Vec::new());
    while !dice.is_spent() {
        let mut update = match dice.below(32) {
            size if good.is_empty() || size == 31 => Vec::from(dice.bytes(size)),
            _ => Vec::from(*dice.pick(good)),
        };
        if dice.any() {
            dice.damage(&mut update);
        }
        history.push(hex::encode(&update));
        let before = format!("{replica:?}");
        let is_accepted = receive(&mut replica, &update).is_ok();
        if !is_accepted {
            assert_eq!(
                before,
                format!("{replica:?}"),
                "the last of {history:?} is refused, and changes the replica"
            );
        }
        tally += is_accepted.into();
    }
    tally
}
