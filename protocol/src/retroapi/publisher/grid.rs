//! Who is near whom.

use alloc::collections::BTreeMap;

use crate::retroapi::Pose;
use crate::wire::EntityId;

/// A cell is 64 blocks wide, so a search at the default distance reads three or four columns.
const CELL_SHIFT: u32 = 11;

/// How far an entity or a viewer goes before who sees whom is worked out again.
const REVIEW_BLOCKS: u16 = 4;

/// A move is a step, not a leap, up to this far or the tracking distance.
const STEP_BLOCKS: u16 = 64;

/// Ids by the cell in x and z where they were last reviewed, with their x and z then.
///
/// Until its next review, each is within [`REVIEW_BLOCKS`] of that place.
#[derive(Clone, Debug, Default)]
pub(super) struct Grid(BTreeMap<(i32, i32, EntityId), [i32; 2]>);

impl Grid {
    pub(super) fn remove(&mut self, id: EntityId, pose: Pose) {
        self.0.remove(&key(id, pose));
    }

    pub(super) fn place(&mut self, id: EntityId, from: Option<Pose>, to: Pose) {
        if let Some(from) = from.filter(|&from| key(id, from) != key(id, to)) {
            self.remove(id, from);
        }
        self.0.insert(key(id, to), [to.x.0, to.z.0]);
    }

    /// Visits every id in `area`, and reads no cell that lies wholly in its hole.
    #[inline]
    pub(super) fn search(&self, area: Area, mut visit: impl FnMut(EntityId)) {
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
pub(super) struct Area {
    outer: [Span; 2],
    hole: [Span; 2],
}

impl Area {
    /// Where a grid has all who may be within `distance` of `centre`.
    pub(super) fn around(centre: Pose, distance: u16) -> Self {
        Self {
            hole: [Span::EMPTY; 2],
            ..Self::swept(centre, centre, distance)
        }
    }

    /// Where to look after a step. A leap, or an arrival from nowhere, has no such area.
    pub(super) fn after_step(from: Option<Pose>, to: Pose, distance: u16) -> Option<Self> {
        let from = from.filter(|&from| is_within(from, to, distance.max(STEP_BLOCKS)))?;
        Some(Self::swept(from, to, distance))
    }

    /// Where a grid has all who may be within `distance` of only one of the two poses. Whoever is
    /// in its hole is within range of both, and whoever is outside it of neither.
    fn swept(from: Pose, to: Pose, distance: u16) -> Self {
        let (reach, doubt) = (fixed(distance), fixed(REVIEW_BLOCKS));
        let ends = [(from.x.0, to.x.0), (from.z.0, to.z.0)].map(|(a, b)| (a.min(b), a.max(b)));
        Self {
            outer: ends.map(|(low, high)| Span::widened(low, high, reach + doubt)),
            hole: ends.map(|(low, high)| match reach - doubt {
                ..0 => Span::EMPTY,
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
fn key(id: EntityId, pose: Pose) -> (i32, i32, EntityId) {
    (pose.x.0 >> CELL_SHIFT, pose.z.0 >> CELL_SHIFT, id)
}

fn fixed(blocks: u16) -> i32 {
    i32::from(blocks) * 32
}

/// The game's range: a square with its edges, whatever the height.
#[inline]
pub(super) fn is_within(one: Pose, other: Pose, distance: u16) -> bool {
    let gap = one.x.0.abs_diff(other.x.0).max(one.z.0.abs_diff(other.z.0));
    gap <= fixed(distance).unsigned_abs()
}

/// Whether `pose` is far enough from that of the last review to call for another.
#[inline]
pub(super) fn has_strayed(pose: Pose, reviewed_at: Pose) -> bool {
    let axes = pose.to_blocks().into_iter().zip(reviewed_at.to_blocks());
    axes.map(|(now, then)| (now - then) * (now - then))
        .sum::<f64>()
        > f64::from(REVIEW_BLOCKS * REVIEW_BLOCKS)
}
