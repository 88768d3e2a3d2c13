//! Tracked values as the fields of a struct.

use super::{Family, Refusal, Update, refusal::Checked};
use crate::wire::Slot;

/// A struct whose fields are an entity's tracked values. See the [module](super) for an example.
///
/// To derive it, name the [`Family`] in `#[schema(…)]` and give each field a `#[slot(…)]` and a
/// type that is a [`SlotValue`](super::SlotValue). A slot declared twice does not compile:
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

    /// The value of the field in `slot`, if there is one.
    fn get(&self, slot: Slot) -> Option<<Self::Family as Family>::Value<'_>>;

    /// Sets the field in `slot`, if there is one and `value` is of its type.
    fn set(&mut self, slot: Slot, value: &<Self::Family as Family>::Value<'_>);

    /// Applies a list, whole or not at all. A slot that the struct lacks is passed over, as the game
    /// does; one of the wrong type refuses the list. Of a repeated slot the last counts.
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
        let checked = Checked::new(update, |slot, _| {
            let slot = own(slot)?;
            Self::FIELDS
                .iter()
                .find(|field| field.slot == slot)
                .map(|field| field.value_type)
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
