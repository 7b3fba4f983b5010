//! How much a replay spends on its index between edits.
//!
//! The rule counts work and cells, never time, so that a run's answers stay the same everywhere.

use crate::formats::Patch;
use crate::{Budget, Grid, Rect};

/// What preparing costs, in the units of a search's work.
const WORK_PER_OPEN_CELL: f64 = 3.0;
/// Hub labels make that about so many times as much.
const LABELS_FACTOR: f64 = 10.0;
/// The share of a search's work that a fresh index saves over one that edits have worn.
const SAVED_SHARE: f64 = 0.5;
/// What a request is taken to cost before any is answered.
const FIRST_GUESS: f64 = 1000.0;

#[derive(Debug)]
pub(super) struct PrepareRule {
    index: IndexState,
    with_labels: bool,
    /// Right for a dynamic scenario, which starts all open. Anywhere else it is at least that.
    open_cells: u64,
    requests: u64,
    work: u64,
}

#[derive(Debug)]
enum IndexState {
    NeverBuilt,
    Fresh,
    /// A patch has changed a cell. An index built straight after the last one that did would have
    /// served searches of this much work by now.
    Worn {
        work_since: u64,
    },
}

impl PrepareRule {
    pub fn new(bounds: Rect, with_labels: bool) -> Self {
        Self {
            index: IndexState::NeverBuilt,
            with_labels,
            open_cells: bounds.area(),
            requests: 0,
            work: 0,
        }
    }

    /// The work that a fresh index would save a batch of `requests`.
    fn saving(&self, requests: u64) -> f64 {
        let each =
            if self.requests == 0 { FIRST_GUESS } else { self.work as f64 / self.requests as f64 };
        requests as f64 * each * SAVED_SHARE
    }

    fn preparing_work(&self) -> f64 {
        self.open_cells as f64 * WORK_PER_OPEN_CELL
    }

    /// Whether to prepare before a batch of `requests`: if an index would have paid for itself
    /// between the patch that last changed a cell and the end of this batch.
    pub fn pays_before(&self, requests: u64) -> bool {
        match self.index {
            IndexState::NeverBuilt => true,
            IndexState::Fresh => false,
            IndexState::Worn { work_since } => {
                work_since as f64 * SAVED_SHARE + self.saving(requests)
                    > self.preparing_work() * if self.with_labels { LABELS_FACTOR } else { 1.0 }
            }
        }
    }

    /// What to spend on mending before a batch of `requests`: a part of what it could save them.
    /// Mending learns nothing of new walls, so after patches it could save little.
    pub fn mending_before(&self, requests: u64) -> Budget {
        let is_worn = matches!(self.index, IndexState::Worn { .. });
        match self.saving(requests) / if is_worn { 16.0 } else { 1.0 } {
            saving if saving > self.preparing_work() => Budget::UNLIMITED,
            saving => Budget::work((saving / 2.0) as u64),
        }
    }

    /// Counts the cells that `patch` is about to open and close.
    pub fn before_patch(&mut self, patch: &Patch, grid: &Grid) {
        for cell in patch.bounds().intersection(grid.bounds()).cells() {
            let (was_solid, solid) =
                (grid.is_solid(cell), patch.tile(cell).is_some_and(|tile| tile.solid));
            self.open_cells = self.open_cells + u64::from(was_solid) - u64::from(solid);
            if was_solid != solid && !matches!(self.index, IndexState::NeverBuilt) {
                self.index = IndexState::Worn { work_since: 0 };
            }
        }
    }

    pub fn prepared(&mut self) {
        self.index = IndexState::Fresh;
    }

    pub fn solved(&mut self, requests: u64, work: u64) {
        (self.requests, self.work) = (self.requests + requests, self.work + work);
        if let IndexState::Worn { work_since } = &mut self.index {
            *work_since += work;
        }
    }
}
