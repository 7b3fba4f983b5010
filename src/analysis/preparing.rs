//! When a replay builds the index again in a dynamic scenario.
//!
//! The rule counts work and cells, never time, so that a run's answers stay the same everywhere.

use crate::formats::Patch;
use crate::{Grid, Rect};

/// What preparing costs, in the units of a search's work.
const WORK_PER_OPEN_CELL: f64 = 5.0;
/// The share of a search's work that an index saves.
const SAVED_SHARE: f64 = 2.0 / 3.0;

#[derive(Debug)]
pub(super) struct PrepareRule {
    index: IndexState,
    /// Right for a dynamic scenario, which starts all open. Nothing else prepares twice.
    open_cells: u64,
    requests: u64,
    /// The work of all those requests, as it would have been with no index.
    plain_work: f64,
}

#[derive(Debug)]
enum IndexState {
    NeverBuilt,
    InUse,
    /// Switched off by a patch. One built straight after the last patch that opened a cell
    /// would have served searches of this much work by now.
    Lost {
        work_since: u64,
    },
}

impl PrepareRule {
    pub fn new(bounds: Rect) -> Self {
        Self {
            index: IndexState::NeverBuilt,
            open_cells: bounds.area(),
            requests: 0,
            plain_work: 0.0,
        }
    }

    /// Whether to prepare before a batch of `requests`: if an index would have paid for itself
    /// between the patch that last opened a cell and the end of this batch.
    pub fn pays_before(&self, requests: u64) -> bool {
        match self.index {
            IndexState::NeverBuilt => true,
            IndexState::InUse => false,
            IndexState::Lost { work_since } => {
                let expected = requests as f64 * self.plain_work / self.requests.max(1) as f64;
                (work_since as f64 + expected) * SAVED_SHARE
                    > self.open_cells as f64 * WORK_PER_OPEN_CELL
            }
        }
    }

    /// Counts the cells that `patch` is about to open and close.
    pub fn before_patch(&mut self, patch: &Patch, grid: &Grid) {
        for cell in patch.bounds().intersection(grid.bounds()).cells() {
            let (was_solid, solid) =
                (grid.is_solid(cell), patch.tile(cell).is_some_and(|tile| tile.solid));
            self.open_cells = self.open_cells + u64::from(was_solid) - u64::from(solid);
            if let IndexState::Lost { work_since } = &mut self.index
                && was_solid
                && !solid
            {
                *work_since = 0;
            }
        }
    }

    pub fn lost(&mut self) {
        self.index = IndexState::Lost { work_since: 0 };
    }

    pub fn prepared(&mut self) {
        self.index = IndexState::InUse;
    }

    pub fn solved(&mut self, requests: u64, work: u64) {
        self.requests += requests;
        if let IndexState::Lost { work_since } = &mut self.index {
            *work_since += work;
            self.plain_work += work as f64;
        } else {
            self.plain_work += work as f64 / (1.0 - SAVED_SHARE);
        }
    }
}
