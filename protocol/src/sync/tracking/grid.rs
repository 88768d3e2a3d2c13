//! Who is near whom.

use alloc::collections::BTreeMap;

use crate::wire::EntityId;

/// A cell is 64 blocks wide, so a search at the default distance reads three or four columns.
const CELL_SHIFT: u32 = 11;

/// How far an entity or a viewer goes before who sees whom is worked out again.
const REVIEW_BLOCKS: u16 = 4;

/// A move is a step, not a leap, up to this far or the tracking distance.
const STEP_BLOCKS: u16 = 64;

/// x, y and z in 1/32 block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place(pub(crate) [i32; 3]);

impl Place {
    /// Whether it is far enough from the place of the last review to call for another.
    #[inline]
    pub(super) fn has_strayed(self, reviewed_at: Self) -> bool {
        let [x, y, z] = self.squared_gaps(reviewed_at);
        x + y + z > squared(REVIEW_BLOCKS)
    }

    /// A gap beyond any range is cut short, so that sums cannot overflow.
    #[inline]
    fn squared_gaps(self, other: Self) -> [u64; 3] {
        [0, 1, 2].map(|axis| u64::from(self.0[axis].abs_diff(other.0[axis]).min(1 << 30)).pow(2))
    }

    #[inline]
    fn ground(self) -> [i32; 2] {
        [self.0[0], self.0[2]]
    }
}

/// A square or a circle in x and z, with its edge, whatever the height.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub(super) distance: u16,
    pub(super) is_round: bool,
}

impl Range {
    #[inline]
    pub(super) fn spans(self, one: Place, other: Place) -> bool {
        let [x, _, z] = one.squared_gaps(other);
        (if self.is_round { x + z } else { x.max(z) }) <= squared(self.distance)
    }
}

/// A grid for each distance at which its members see, or are seen.
#[derive(Clone, Debug, Default)]
pub(super) struct Grids(BTreeMap<u16, Grid>);

impl Grids {
    pub(super) fn place(&mut self, distance: u16, id: EntityId, from: Option<Place>, to: Place) {
        let Grid(cells) = self.0.entry(distance).or_default();
        if let Some(from) = from.filter(|&from| key(id, from) != key(id, to)) {
            cells.remove(&key(id, from));
        }
        cells.insert(key(id, to), to.ground());
    }

    pub(super) fn remove(&mut self, distance: u16, id: EntityId, place: Place) {
        let Grid(cells) = self.0.entry(distance).or_default();
        cells.remove(&key(id, place));
        if cells.is_empty() {
            self.0.remove(&distance);
        }
    }

    /// Visits all who may have come into `range` by a move. After a step that includes all who may
    /// have left it, and the answer is true; after a leap, or an arrival from nowhere, it is false.
    #[inline]
    pub(super) fn search_edge(
        &self,
        from: Option<Place>,
        to: Place,
        range: Range,
        mut visit: impl FnMut(EntityId),
    ) -> bool {
        let mut is_step = true;
        for (&own, grid) in &self.0 {
            let distance = range.distance.min(own);
            let range = Range { distance, ..range };
            let edge = Area::after_step(from, to, range);
            is_step &= edge.is_some();
            grid.search(edge.unwrap_or_else(|| Area::around(to, range)), &mut visit);
        }
        is_step
    }
}

/// Ids by the cell in x and z where they were last reviewed, with their x and z then.
///
/// Until its next review, each is within [`REVIEW_BLOCKS`] of that place.
#[derive(Clone, Debug, Default)]
struct Grid(BTreeMap<(i32, i32, EntityId), [i32; 2]>);

impl Grid {
    /// Visits every id in `area`, and reads no cell that lies wholly in its hole.
    #[inline]
    fn search(&self, area: Area, mut visit: impl FnMut(EntityId)) {
        let Area { outer, hole } = area;
        let [columns, rows] = outer.map(Span::cells_touched);
        let [hole_columns, hole_rows] = hole.map(Span::cells_filled);
        let mut read = |x, north, south| {
            if north > south {
                return;
            }
            let cells = (x, north, EntityId(i32::MIN))..=(x, south, EntityId(i32::MAX));
            for (&(_, _, id), &place) in self.0.range(cells) {
                if holds(outer, place) & !holds(hole, place) {
                    visit(id);
                }
            }
        };
        for x in columns.first..=columns.last {
            if hole_columns.holds(x) && hole_rows.first <= hole_rows.last {
                read(x, rows.first, hole_rows.first - 1);
                read(x, hole_rows.last + 1, rows.last);
            } else {
                read(x, rows.first, rows.last);
            }
        }
    }
}

/// A rectangle in x and z, less another within it.
#[derive(Clone, Copy)]
struct Area {
    outer: [Span; 2],
    hole: [Span; 2],
}

impl Area {
    /// Where a grid has all who may be within `range` of `centre`.
    fn around(centre: Place, range: Range) -> Self {
        Self {
            hole: [Span::EMPTY; 2],
            ..Self::swept(centre, centre, range)
        }
    }

    fn after_step(from: Option<Place>, to: Place, range: Range) -> Option<Self> {
        let distance = range.distance.max(STEP_BLOCKS);
        let from = from.filter(|&from| Range { distance, ..range }.spans(from, to))?;
        Some(Self::swept(from, to, range))
    }

    /// Where a grid has all who may be within `range` of only one of the two places. Whoever is in
    /// its hole is within range of both, and whoever is outside it of neither.
    fn swept(from: Place, to: Place, range: Range) -> Self {
        let (reach, doubt) = (fixed(range.distance), fixed(REVIEW_BLOCKS));
        let [from, to] = [from, to].map(Place::ground);
        let ends = [0, 1].map(|axis| (from[axis].min(to[axis]), from[axis].max(to[axis])));
        Self {
            outer: ends.map(|(low, high)| Span::widened(low, high, reach + doubt)),
            hole: ends.map(|(low, high)| match reach - doubt {
                ..0 => Span::EMPTY,
                // The largest square within the circle: 181/256 is just under 1/√2.
                certain if range.is_round => Span::widened(high, low, certain * 181 / 256),
                certain => Span::widened(high, low, certain),
            }),
        }
    }
}

/// A stretch of one axis with both its ends, in coordinates or in cells.
#[derive(Clone, Copy)]
struct Span {
    first: i32,
    last: i32,
}

impl Span {
    const EMPTY: Self = Self { first: 0, last: -1 };

    fn widened(first: i32, last: i32, by: i32) -> Self {
        Self {
            first: first.saturating_sub(by),
            last: last.saturating_add(by),
        }
    }

    #[inline]
    fn holds(self, at: i32) -> bool {
        (self.first <= at) & (at <= self.last)
    }

    fn cells_touched(self) -> Self {
        Self {
            first: self.first >> CELL_SHIFT,
            last: self.last >> CELL_SHIFT,
        }
    }

    fn cells_filled(self) -> Self {
        let touched = Self::widened(self.first, self.last, 1).cells_touched();
        Self::widened(touched.first, touched.last, -1)
    }
}

#[inline]
fn holds([along_x, along_z]: [Span; 2], [x, z]: [i32; 2]) -> bool {
    along_x.holds(x) & along_z.holds(z)
}

#[inline]
fn key(id: EntityId, place: Place) -> (i32, i32, EntityId) {
    let [x, z] = place.ground();
    (x >> CELL_SHIFT, z >> CELL_SHIFT, id)
}

#[inline]
fn fixed(blocks: u16) -> i32 {
    i32::from(blocks) * 32
}

#[inline]
fn squared(blocks: u16) -> u64 {
    (fixed(blocks) as u64).pow(2)
}
