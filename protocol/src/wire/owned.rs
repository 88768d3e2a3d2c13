//! Values that outlive the bytes from which they were decoded.

use alloc::{
    borrow::{Cow, ToOwned},
    boxed::Box,
    collections::BTreeMap,
    string::String,
    vec::Vec,
};
use core::marker::PhantomData;

use super::{
    AtMost, Counted, Each, Exactly, Flagged, I16, I32, IdentifierRules, ModifiedUtf8, U8, U16,
    Until, Utf8, Utf16, VarInt, When,
};

/// Copies whatever a value borrows, so that it can be kept or go to another task.
///
/// Every decoded type has it, and yours derive it. The derive also gives a type that borrows an
/// `into_owned` of its own, so callers need no import.
///
/// ```
/// use std::borrow::Cow;
///
/// use mobwire::wire::List;
/// use mobwire::{Decode, IntoOwned, Layout};
///
/// #[derive(Layout, IntoOwned)]
/// struct Pack<'a> {
///     names: List<'a, Cow<'a, str>>,
/// }
///
/// let bytes = b"\x01\x03Rex".to_vec();
/// let pack: Pack<'static> = Pack::decode(&bytes)?.into_owned();
/// drop(bytes);
/// let task = std::thread::spawn(move || pack.names.iter().eq(["Rex"]));
/// assert!(task.join().unwrap());
/// # Ok::<(), mobwire::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be made owned",
    note = "for a type of your own, add `#[derive(IntoOwned)]`",
    note = "in place of `&str` or `&[u8]`, use `Cow<str>` or `Blob`"
)]
pub trait IntoOwned {
    /// The same type, with `'static` for each lifetime.
    type Owned: 'static;

    /// The same value. What it owns already is moved.
    fn into_owned(self) -> Self::Owned;
}

macro_rules! owned {
    ($([$($generics:tt)*] $ty:ty => $owned:ty, |$own:ident| $body:expr;)*) => {$(
        impl<$($generics)*> IntoOwned for $ty {
            type Owned = $owned;

            #[inline]
            fn into_owned(self) -> $owned {
                let $own = self;
                $body
            }
        }
    )*};
}

macro_rules! plain {
    ($($ty:ty),*) => { owned!($([] $ty => Self, |own| own;)*); };
}

plain! { u8, i8, u16, i16, u32, i32, u64, i64, u128, usize, bool, f32, f64, String, () }

owned! {
    [B: ToOwned + ?Sized + 'static] Cow<'_, B> => Cow<'static, B>, |own| Cow::Owned(own.into_owned());
    [T: IntoOwned] PhantomData<T> => PhantomData<T::Owned>, |_own| PhantomData;
    [T: IntoOwned] Option<T> => Option<T::Owned>, |own| own.map(T::into_owned);
    [T: IntoOwned] Box<T> => Box<T::Owned>, |own| Box::new(T::into_owned(*own));
    [T: IntoOwned] Vec<T> => Vec<T::Owned>, |own| own.into_iter().map(T::into_owned).collect();
    [T: IntoOwned, const N: usize] [T; N] => [T::Owned; N], |own| own.map(T::into_owned);
    [K: IntoOwned<Owned: Ord>, V: IntoOwned] BTreeMap<K, V> => BTreeMap<K::Owned, V::Owned>,
        |own| own.into_iter().map(IntoOwned::into_owned).collect();
}

#[cfg(feature = "std")]
owned! {
    [K: IntoOwned<Owned: Eq + core::hash::Hash>, V: IntoOwned, S: core::hash::BuildHasher + Default + 'static]
        std::collections::HashMap<K, V, S> => std::collections::HashMap<K::Owned, V::Owned, S>,
        |own| own.into_iter().map(IntoOwned::into_owned).collect();
}

macro_rules! tuples {
    ($(($($index:tt $part:ident),*))*) => {
        owned!($([$($part: IntoOwned),*] ($($part,)*) => ($($part::Owned,)*), |own| ($(own.$index.into_owned(),)*);)*);
    };
}

tuples! {
    (0 A) (0 A, 1 B) (0 A, 1 B, 2 C) (0 A, 1 B, 2 C, 3 D) (0 A, 1 B, 2 C, 3 D, 4 E)
    (0 A, 1 B, 2 C, 3 D, 4 E, 5 G)
}

// A list's type names the form of its elements.
plain! { VarInt, U8, I16, U16, I32, Exactly, Utf8, Utf16, ModifiedUtf8, IdentifierRules }

owned! {
    [L: 'static] AtMost<L> => Self, |own| own;
    [L: 'static, F: IntoOwned] Counted<L, F> => Counted<L, F::Owned>, |own| Counted(own.0, own.1.into_owned());
    [F: IntoOwned] Until<F> => Until<F::Owned>, |own| Until(own.0, own.1.into_owned());
    [F: IntoOwned] When<F> => When<F::Owned>, |own| When(own.0, own.1.into_owned());
    [F: IntoOwned] Flagged<F> => Flagged<F::Owned>, |own| Flagged(own.0.into_owned());
    [F: IntoOwned] Each<F> => Each<F::Owned>, |own| Each(own.0.into_owned());
}
