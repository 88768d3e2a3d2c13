//! Who is near whom.

use alloc::collections::BTreeSet;

use crate::beta::Fixed;
use crate::retroapi::Pose;
use crate::wire::EntityId;

/// A cell is 64 blocks wide, so a search at the default distance reads three or four columns.
const CELL_SHIFT: u32 = 11;

/// How far an entity or a viewer goes before who sees whom is worked out again.
const REVIEW_BLOCKS: f64 = 4.0;

/// Ids by the cell in x and z that they stand in.
#[derive(Clone, Debug, Default)]
pub(super) struct Grid(BTreeSet<(i32, i32, EntityId)>);

impl Grid {
    pub(super) fn insert(&mut self, id: EntityId, pose: Pose) {
        self.0.insert(key(id, pose));
    }

    pub(super) fn remove(&mut self, id: EntityId, pose: Pose) {
        self.0.remove(&key(id, pose));
    }

    #[inline]
    pub(super) fn relocate(&mut self, id: EntityId, from: Pose, to: Pose) {
        if key(id, from) != key(id, to) {
            self.remove(id, from);
            self.insert(id, to);
        }
    }

    /// Every id within `distance` blocks of `centre`, and some a little further.
    pub(super) fn near(&self, centre: Pose, distance: u16) -> impl Iterator<Item = EntityId> {
        let reach = fixed(distance).0;
        let cells = |Fixed(middle)| {
            [middle.saturating_sub(reach), middle.saturating_add(reach)]
                .map(|end| end >> CELL_SHIFT)
        };
        let ([west, east], [north, south]) = (cells(centre.x), cells(centre.z));
        (west..=east)
            .flat_map(move |x| {
                (self.0).range((x, north, EntityId(i32::MIN))..=(x, south, EntityId(i32::MAX)))
            })
            .map(|&(_, _, id)| id)
    }
}

#[inline]
fn key(id: EntityId, pose: Pose) -> (i32, i32, EntityId) {
    (pose.x.0 >> CELL_SHIFT, pose.z.0 >> CELL_SHIFT, id)
}

fn fixed(blocks: u16) -> Fixed {
    Fixed(i32::from(blocks) * 32)
}

/// The game's range: a square with its edges, whatever the height.
#[inline]
pub(super) fn is_within(one: Pose, other: Pose, distance: u16) -> bool {
    let gap = one.x.0.abs_diff(other.x.0).max(one.z.0.abs_diff(other.z.0));
    gap <= fixed(distance).0.unsigned_abs()
}

/// Whether `pose` is far enough from that of the last review to call for another.
#[inline]
pub(super) fn has_strayed(pose: Pose, reviewed_at: Pose) -> bool {
    let axes = pose.to_blocks().into_iter().zip(reviewed_at.to_blocks());
    axes.map(|(now, then)| (now - then) * (now - then))
        .sum::<f64>()
        > REVIEW_BLOCKS * REVIEW_BLOCKS
}
