//! Sets of viewers.

use alloc::vec::Vec;
use core::iter;

/// A viewer's place in the outbox, so that a delivery needs no search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Seat {
    pub(super) lane: u32,
    pub(super) number: u32,
}

/// A set of seats, as bits: one viewer comes or goes without moving the others.
#[derive(Clone, Debug, Default)]
pub(crate) struct Seats(Vec<Row>);

/// Those of a set that are among 64 seats of one lane. A set's rows are sorted, and none is empty.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    first: Seat,
    bits: u64,
}

impl Seats {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(crate) fn contains(&self, seat: Seat) -> bool {
        let (Row { bits, .. }, found) = self.search(seat);
        found.is_ok_and(|index| self.0[index].bits & bits != 0)
    }

    /// Adds `seat`, or takes it out if it is there.
    pub(super) fn toggle(&mut self, seat: Seat) {
        match self.search(seat) {
            (row, Err(index)) => self.0.insert(index, row),
            (row, Ok(index)) if self.0[index].bits == row.bits => _ = self.0.remove(index),
            (row, Ok(index)) => self.0[index].bits ^= row.bits,
        }
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Seat> {
        self.0.iter().flat_map(Row::seats)
    }

    /// Each lane that has any of the seats, with its rows.
    #[inline]
    pub(super) fn by_lane(&self) -> impl Iterator<Item = (usize, &[Row])> {
        let lanes = (self.0).chunk_by(|one, other| one.first.lane == other.first.lane);
        lanes.map(|rows| (rows[0].first.lane as usize, rows))
    }

    /// The row of `seat` alone, and where that row is or would go.
    #[inline]
    fn search(&self, seat: Seat) -> (Row, Result<usize, usize>) {
        let column = seat.number % u64::BITS;
        let (number, bits) = (seat.number - column, 1 << column);
        let first = Seat { number, ..seat };
        let found = self.0.binary_search_by_key(&first, |row| row.first);
        (Row { first, bits }, found)
    }
}

impl Extend<Seat> for Seats {
    fn extend<I: IntoIterator<Item = Seat>>(&mut self, seats: I) {
        for seat in seats {
            if !self.contains(seat) {
                self.toggle(seat);
            }
        }
    }
}

impl Row {
    #[inline]
    pub(super) fn seats(&self) -> impl Iterator<Item = Seat> {
        let Self { first, mut bits } = *self;
        iter::from_fn(move || {
            let number = first.number + bits.trailing_zeros();
            bits &= bits.checked_sub(1)?;
            Some(Seat { number, ..first })
        })
    }
}
