//! Where the ground is not as it was when jumps were stored, by *patches* of 16×16 positions.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::geometry::Rect;
use crate::index::{Basis, Present};
use crate::raster::{BitPlane, Frame, Pos, SECTOR, Span};

const SIDE: u32 = 16;
/// An extent has some 20 patches. Once one in so many is stale, looking for jumps costs more than
/// those that are left can save.
const FEW: usize = 16;

/// The columns and rows of the patches in which the basis has gained a position. They are stale for
/// good, and the only part of stored jumps that does not follow from the basis and the grid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::index) struct OpenedPatches(Arc<BTreeSet<(u16, u16)>>);

#[derive(Clone, Debug, PartialEq)]
pub(in crate::index) struct StalePatches {
    /// Its positions are the patches.
    frame: Frame,
    marks: BitPlane,
    count: usize,
    pub opened: OpenedPatches,
}

/// A patch that has become stale, or fresh again, or that is opened.
pub(in crate::index) struct Change {
    patch: Pos,
    is_stale: bool,
    opens: bool,
}

#[inline(always)]
fn in_patches(Span { left, top, right, bottom }: Span) -> Span {
    let [left, top, right, bottom] = [left, top, right, bottom].map(|edge| edge >> SIDE.ilog2());
    Span { left, top, right, bottom }
}

fn column_and_row(patch: Pos) -> (u16, u16) {
    (patch.x() as u16, patch.y() as u16)
}

impl StalePatches {
    pub fn new(basis: &Basis, present: Present, opened: OpenedPatches) -> Self {
        let Rect { width, height, .. } = basis.frame.0;
        let frame = Frame(Rect::new(0, 0, width.div_ceil(SIDE), height.div_ceil(SIDE)));
        let mut stale = Self { frame, marks: BitPlane::new(frame), count: 0, opened };
        stale.apply(&stale.changes(basis.frame.all(), basis, present));
        stale
    }

    pub fn memory(&self) -> usize {
        self.frame.sector_count() * (SECTOR * SECTOR / 8) as usize
    }

    #[inline]
    pub fn are_few(&self) -> bool {
        self.count * FEW <= self.frame.cell_count()
    }

    pub fn can_be_few(&self) -> bool {
        self.opened.0.len() * FEW <= self.frame.cell_count()
    }

    #[inline(always)]
    pub fn any_in(&self, span: Span) -> bool {
        self.count > 0 && self.marks.any(in_patches(span))
    }

    /// What an edit within `span` changes. The `basis` is not yet eased by it.
    pub fn changes(&self, span: Span, basis: &Basis, present: Present) -> Vec<Change> {
        let change = |patch: Pos| {
            let first = Pos::new(patch.x() * SIDE, patch.y() * SIDE);
            let (sector, top) = (first.sector(), (first.y() % SECTOR) as usize);
            let [now, old] = [present.stand, &basis.stand]
                .map(|stand| &stand.sector(sector)[top..][..SIDE as usize]);
            let columns = ((1 << SIDE) - 1) << (first.x() % SECTOR);
            let has_more = |one: &[u64], other: &[u64]| {
                one.iter().zip(other).fold(0, |more, (one, other)| more | one & !other) & columns
                    != 0
            };
            let is_weighted = present.weights.is_some_and(|weights| {
                let rows = weights.sector(sector)[first.in_sector()..].chunks(SECTOR as usize);
                let mut rows = rows.take(SIDE as usize).map(|row| &row[..SIDE as usize]);
                !weights.is_blank(sector) && rows.any(|row| row != [1.0; SIDE as usize])
            });
            let (opens, was_opened) =
                (has_more(now, old), self.opened.0.contains(&column_and_row(patch)));
            let is_stale = opens || was_opened || is_weighted || has_more(old, now);
            (is_stale != self.marks.get(patch) || opens && !was_opened).then_some(Change {
                patch,
                is_stale,
                opens,
            })
        };
        in_patches(span).positions().filter_map(change).collect()
    }

    pub fn apply(&mut self, changes: &[Change]) {
        for &Change { patch, is_stale, opens } in changes {
            self.count = self.count + usize::from(is_stale) - usize::from(self.marks.get(patch));
            self.marks.fill(patch.into(), is_stale);
            if opens {
                Arc::make_mut(&mut self.opened.0).insert(column_and_row(patch));
            }
        }
    }
}
