//! Tracked values as the fields of a struct.

use super::{Cause, Family, Refusal, Update, refusal::Checked};
use crate::wire::{ErrorKind, Slot, Verdict};

/// A struct whose fields are an entity's tracked values. See the [module](super) for an example.
///
/// To derive it, name the [`Family`] in `#[schema(…)]` and give each field a `#[slot(…)]` and a
/// type that is a [`SlotValue`](super::SlotValue). On modern versions, a field can also be any
/// [`Layout`](crate::Layout) that borrows nothing, under a mod's own serializer:
/// `#[slot(17, serializer = 256)]`, with `form = …` after the id if it needs one.
///
/// A slot declared twice does not compile:
///
/// ```compile_fail
/// # use mobwire::{beta::tracker::Beta, sync::Schema};
/// #[derive(Schema)]
/// #[schema(Beta)]
/// struct TwoMods {
///     #[slot(27)]
///     mana: i8,
///     #[slot(27)]
///     thirst: i8,
/// }
/// ```
pub trait Schema {
    /// The system that the values belong to.
    type Family: Family;

    /// The fields, as declared.
    const FIELDS: &'static [SchemaField<Self::Family>];

    /// The value of the field in `slot`, if there is one and it can be encoded.
    fn get(&self, slot: Slot) -> Option<<Self::Family as Family>::Value<'_>>;

    /// [`get`](Self::get), with the reason if a mod's own serializer refuses the field.
    #[inline]
    fn try_get(
        &self,
        slot: Slot,
    ) -> Result<Option<<Self::Family as Family>::Value<'_>>, ErrorKind> {
        Ok(self.get(slot))
    }

    /// Refuses a value of the right type that the field in `slot` cannot hold.
    #[inline]
    fn check(_slot: Slot, _value: &<Self::Family as Family>::Value<'_>) -> Verdict {
        Ok(())
    }

    /// The size of the value at the front of `input`, if it is of a mod's own serializer that a field
    /// has, and well formed.
    fn measure(_value_type: <Self::Family as Family>::ValueType, _input: &[u8]) -> Option<usize> {
        None
    }

    /// Sets the field in `slot`, if there is one and it can hold `value`.
    fn set(&mut self, slot: Slot, value: &<Self::Family as Family>::Value<'_>);

    /// Applies a list, whole or not at all. A slot that the struct lacks is passed over, as the game
    /// does; a value that its field cannot hold refuses the list. Of a repeated slot the last counts.
    #[inline]
    fn apply(&mut self, update: &impl Update<Self::Family>) -> Result<(), Refusal<Self::Family>> {
        self.apply_at(Slot(0), update)
    }

    /// [`apply`](Self::apply), for a struct whose slots count from `first`: a modern entity's own
    /// values come after those of the classes that it extends.
    #[inline]
    fn apply_at(
        &mut self,
        first: Slot,
        update: &impl Update<Self::Family>,
    ) -> Result<(), Refusal<Self::Family>> {
        let own = |slot: Slot| slot.0.checked_sub(first.0).map(Slot);
        let checked = Checked::new(update, |slot, value| {
            let Some(field) = Self::FIELDS
                .iter()
                .find(|field| Some(field.slot) == own(slot))
            else {
                return Ok(());
            };
            Cause::ensure_type(field.value_type, value)?;
            Self::check(field.slot, value).map_err(Cause::Unfit)
        })?;
        checked.commit(|slot, value| {
            if let Some(slot) = own(slot) {
                self.set(slot, value);
            }
        });
        Ok(())
    }
}

/// One field of a [`Schema`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SchemaField<F: Family> {
    /// Its slot.
    pub slot: Slot,
    /// Its name in the struct.
    pub name: &'static str,
    /// The type under which it travels.
    pub value_type: F::ValueType,
}
