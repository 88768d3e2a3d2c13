//! One list for all versions, in which an entry's id is its place among those that a version has.

use super::Protocol;

pub(super) const VERSIONS: usize = Protocol::ALL.len();

/// An entry, and the first and the last protocol that have it in this place.
pub(in crate::modern) struct Row<T> {
    pub(super) value: T,
    first: u16,
    last: u16,
}

pub(super) const fn row<T>(value: T) -> Row<T> {
    Row {
        value,
        first: 0,
        last: u16::MAX,
    }
}

impl<T> Row<T> {
    pub(super) const fn from(mut self, first: u16) -> Self {
        self.first = first;
        self
    }

    pub(super) const fn to(mut self, last: u16) -> Self {
        self.last = last;
        self
    }

    pub(super) const fn is_in(&self, protocol: Protocol) -> bool {
        self.first <= protocol.number && protocol.number <= self.last
    }
}

/// `N` rows, with an index that is built at compile time.
pub(super) struct Registry<T: 'static, const N: usize> {
    rows: &'static [Row<T>],
    /// By protocol and id, the place of the row. Past the last id it is that of no row.
    places: [[u16; N]; VERSIONS],
}

impl<T, const N: usize> Registry<T, N> {
    pub(super) const fn new(rows: &'static [Row<T>]) -> Self {
        let mut places = [[u16::MAX; N]; VERSIONS];
        let mut version = 0;
        while version < VERSIONS {
            let (protocol, mut id, mut place) = (Protocol::ALL[version], 0, 0);
            while place < N {
                if rows[place].is_in(protocol) {
                    places[version][id] = place as u16;
                    id += 1;
                }
                place += 1;
            }
            version += 1;
        }
        Self { rows, places }
    }

    #[inline]
    pub(super) fn get(&self, protocol: Protocol, id: i32) -> Option<&'static T> {
        let place = self.places[protocol.index()].get(usize::try_from(id).ok()?)?;
        Some(&self.rows.get(usize::from(*place))?.value)
    }

    pub(super) fn id(&self, protocol: Protocol, is_sought: impl Fn(&T) -> bool) -> Option<i32> {
        let mut held = self.rows.iter().filter(|row| row.is_in(protocol));
        held.position(|row| is_sought(&row.value))
            .map(|id| id as i32)
    }
}

macro_rules! registries {
    ($($name:ident: $ty:ty = $rows:expr;)*) => {$(
        static $name: registry::Registry<$ty, { $rows.len() }> = registry::Registry::new($rows);
    )*};
}
pub(super) use registries;
