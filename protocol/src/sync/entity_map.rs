//! A map by entity id that is ordered, and nearly always finds an entry without a search.

use alloc::{collections::BTreeMap, vec::Vec};
use core::{fmt, ops::Index, ops::IndexMut};

use crate::wire::EntityId;

/// Servers count their ids up, so an id's low bits tell it from most others in use. Ids that
/// collide, by chance or by design, cost a search of the tree and no more.
#[derive(Clone)]
pub(crate) struct EntityMap<T> {
    entries: Vec<(EntityId, T)>,
    /// Indices into `entries`.
    places: BTreeMap<EntityId, usize>,
    /// By an id's low bits, where its entry may be. The length is 0 or a power of two.
    hints: Vec<u32>,
}

impl<T> EntityMap<T> {
    pub(crate) const fn new() -> Self {
        Self {
            entries: Vec::new(),
            places: BTreeMap::new(),
            hints: Vec::new(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn contains(&self, id: EntityId) -> bool {
        self.place(id).is_some()
    }

    #[inline]
    pub(crate) fn get(&self, id: EntityId) -> Option<&T> {
        Some(&self.entries[self.place(id)?].1)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, id: EntityId) -> Option<&mut T> {
        let place = self.place(id)?;
        Some(&mut self.entries[place].1)
    }

    /// Replaces any entry that has this id.
    pub(crate) fn insert(&mut self, id: EntityId, value: T) {
        if let Some(known) = self.get_mut(id) {
            *known = value;
            return;
        }
        self.entries.push((id, value));
        self.register(self.len() - 1);
        if self.hints.len() < 2 * self.len() {
            self.hints.resize((2 * self.len()).next_power_of_two(), 0);
            (0..self.len()).for_each(|place| self.hint_at(place));
        }
    }

    pub(crate) fn remove(&mut self, id: EntityId) -> Option<T> {
        let place = self.places.remove(&id)?;
        let (_, value) = self.entries.swap_remove(place);
        if place < self.len() {
            self.register(place);
        }
        Some(value)
    }

    /// By ascending id.
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (EntityId, &T)> {
        (self.places.iter()).map(|(&id, &place)| (id, &self.entries[place].1))
    }

    #[inline]
    fn place(&self, id: EntityId) -> Option<usize> {
        let hint = *self.hints.get(self.low_bits(id))? as usize;
        match self.entries.get(hint) {
            Some((found, _)) if *found == id => Some(hint),
            _ => self.places.get(&id).copied(),
        }
    }

    fn register(&mut self, place: usize) {
        self.places.insert(self.entries[place].0, place);
        self.hint_at(place);
    }

    fn hint_at(&mut self, place: usize) {
        let bits = self.low_bits(self.entries[place].0);
        if let Some(hint) = self.hints.get_mut(bits) {
            *hint = place as u32;
        }
    }

    #[inline]
    fn low_bits(&self, id: EntityId) -> usize {
        id.0 as usize & self.hints.len().wrapping_sub(1)
    }
}

impl<T> Index<EntityId> for EntityMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: EntityId) -> &T {
        self.get(id).expect("the id is in the map")
    }
}

impl<T> IndexMut<EntityId> for EntityMap<T> {
    #[inline]
    fn index_mut(&mut self, id: EntityId) -> &mut T {
        self.get_mut(id).expect("the id is in the map")
    }
}

impl<T: fmt::Debug> fmt::Debug for EntityMap<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_what_a_tree_holds_also_when_ids_collide() {
        let (mut map, mut tree) = (EntityMap::new(), BTreeMap::new());
        for step in 0..3000 {
            let id = EntityId((step * 7 % 61 - 30) << (step % 4 * 8));
            if step % 5 < 2 {
                assert_eq!(map.remove(id), tree.remove(&id));
            } else {
                map.insert(id, step);
                tree.insert(id, step);
            }
            assert_eq!(map.get(id), tree.get(&id));
            assert!(tree.iter().all(|(&id, value)| map.get(id) == Some(value)));
            assert!(map.iter().eq(tree.iter().map(|(&id, value)| (id, value))));
        }
    }
}
