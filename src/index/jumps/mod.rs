//! Stored jumps: the successors of each turning point of even ground, found once by its scans.
//!
//! They spare a search those scans, as the jump distances of JPS+ do (Harabor and Grastien, 2014).
//! Our change: each turning point keeps the *extent* of its scans. A search scans for itself if the
//! goal may lie in that, or if the ground there is no longer as it was, so no edit needs a repair.

mod build;
mod stale;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use self::build::Table;
pub(super) use self::stale::{OpenedPatches, StalePatches};
use super::{Basis, Present};
use crate::cost::{Cost, StepCosts};
use crate::cpu::prefetch;
use crate::geometry::Direction;
use crate::jps::ScanTables;
use crate::raster::{Pos, Span};

/// Names a turning point as it is reached from one direction. It has [`Self::BITS`] bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Origin(pub u32);

impl Origin {
    pub const BITS: u32 = 28;
    /// Of a node that a scan has found: it may have jumps.
    pub const UNKNOWN: Self = Self(0);
    /// Of a node that has none.
    const NONE: Self = Self(1);
}

/// An origin is the place of its header among the records, and its jumps follow that.
type Record = [u32; 3];

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Header {
    /// The corners of the extent, which holds every position that its scans have read.
    first: u32,
    last: u32,
    count: u32,
}

/// A sweep and then a ray.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct StoredJump {
    end: u32,
    /// Where it ends, as an origin in turn.
    pub onward: Origin,
    straight: u16,
    diagonal: u8,
    arrival: u8,
}

impl StoredJump {
    #[inline(always)]
    pub fn end(&self) -> Pos {
        Pos(self.end)
    }

    #[inline(always)]
    pub fn arrival(&self) -> Direction {
        Direction::nth(self.arrival.into())
    }

    #[inline(always)]
    pub fn cost(&self, steps: StepCosts) -> Cost {
        steps.straight * u32::from(self.straight) + steps.diagonal * u32::from(self.diagonal)
    }
}

/// They are for steps of weight 1, with no terrain.
#[derive(Clone, Debug)]
pub(crate) struct StoredJumps {
    table: Arc<Table>,
    pub(super) stale: StalePatches,
}

impl StoredJumps {
    /// Scans `basis` on the current rayon pool, unless the jumps would take more than `bytes` or be
    /// of no use. Its `scans` are made if there are none yet.
    pub(super) fn build(basis: &Basis, scans: Option<&ScanTables>, bytes: usize) -> Option<Self> {
        let own = Present { stand: &basis.stand, weights: basis.weights.as_ref(), steep: None };
        let stale = StalePatches::new(basis, own, OpenedPatches::default());
        (stale.are_few() && basis.steep.is_none()).then_some(())?;
        let table = Table::build(basis, scans, bytes.checked_sub(stale.memory())?)?;
        Some(Self { table: Arc::new(table), stale })
    }

    /// The basis has changed only in the `opened` patches since the jumps were first stored. So an
    /// extent that avoids those is found again with the same jumps, and no other is ever used.
    pub(super) fn restore(basis: &Basis, present: Present, opened: &OpenedPatches) -> Option<Self> {
        let table = Arc::new(Table::build(basis, None, usize::MAX)?);
        Some(Self { table, stale: StalePatches::new(basis, present, opened.clone()) })
    }

    pub(super) fn memory(&self) -> usize {
        self.table.memory() + self.stale.memory()
    }

    #[inline(always)]
    pub fn prefetch(&self, origin: Origin) {
        prefetch(&self.table.records, origin.0 as usize);
    }

    /// The jumps from `pos` after `arrival`, unless their extent is stale or `may_hold_goal`, which
    /// is given its corners. `origin` is what the jump to there has said.
    #[inline(always)]
    pub fn from(
        &self,
        (pos, arrival, origin): (Pos, Direction, Origin),
        may_hold_goal: impl FnOnce(Pos, Pos) -> bool,
    ) -> Option<&[StoredJump]> {
        let origin = if origin == Origin::UNKNOWN { self.table.find(pos, arrival) } else { origin };
        let (&header, rest) = self.table.records[origin.0 as usize..].split_first()?;
        let Header { first, last, count } = bytemuck::cast(header);
        let (first, last) = (Pos(first), Pos(last));
        let is_useless = origin == Origin::NONE
            || may_hold_goal(first, last)
            || self.stale.any_in(Span::from(first).hull(last.into()));
        (!is_useless).then(|| bytemuck::cast_slice(&rest[..count as usize]))
    }
}
