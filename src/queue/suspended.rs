//! Requests that ran out of allowance, and the memory that they hold.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crossbeam::queue::ArrayQueue;

use super::slice::Attempt;
use super::{Grids, QueueOptions};
use crate::geometry::Cell;
use crate::grid::{Grid, MoverId, Pinned, Revision, View};
use crate::raster::SECTOR;
use crate::request::Request;
use crate::solver::Worker;

// Memory is reckoned from counts, alike on every machine. Real capacities depend on what a worker
// did before, so they play no part.
const SCRATCH_BYTES: u64 = 32 << 10;
const NODE_BYTES: u64 = 64;
const BLOCK_BYTES: u64 = 512;
const NOTED_BLOCK_BYTES: u64 = 1536;
const ROUTE_BYTES: u64 = 256;
const WAYPOINT_BYTES: u64 = 8;
/// What a mover's planes take for each cell, without weights and with them.
const CELL_BYTES: [u64; 2] = [2, 6];

/// A request's attempt between two slices, with the scratch that it searches in.
#[derive(Clone, Debug)]
pub(super) struct Suspended {
    pub attempt: Attempt,
    /// The bulk of it, which is copied only for a slice, and so on a worker's thread.
    pub worker: Arc<Worker>,
    /// When it was last worked on, as the queue's total work.
    pub turn: u64,
}

impl Suspended {
    pub fn work(&self) -> u64 {
        self.attempt.spent
    }

    /// About what it holds alone, which leaves its view out.
    pub fn bytes(&self) -> u64 {
        let held = self.attempt.pin().map(|_| self.worker.driver.held()).unwrap_or_default();
        let waypoints = self.attempt.waypoints + self.worker.answers.waypoints.len() as u64;
        let routes = self.attempt.route_count() as u64;
        let search = held.nodes * NODE_BYTES
            + held.blocks * BLOCK_BYTES
            + held.noted_blocks * NOTED_BLOCK_BYTES;
        SCRATCH_BYTES + search + routes * ROUTE_BYTES + waypoints * WAYPOINT_BYTES
    }

    /// What a digest says of it.
    pub fn summary(&self) -> impl serde::Serialize + use<> {
        let pin = self.attempt.pin().map(|pin| (pin.key, pin.view().revision));
        (pin, self.attempt.began, self.turn, self.work())
    }
}

/// A mover's view as it was when a search began. It shares its planes with the grid, and holds
/// alone only the pieces that edits have replaced since.
#[derive(Clone, Debug)]
pub(super) struct PinnedView {
    pinned: Pinned,
    /// The number of the grid, and the mover.
    key: (u32, MoverId),
    /// A start of the search, by which its grid is found again.
    start: Cell,
    /// The cells of the sectors that were edited up to `seen`, counted once for each edit.
    edited_cells: u64,
    seen: Revision,
}

impl PinnedView {
    /// The view of a request that is valid for `grid`, and has a start.
    pub fn new(grid: &Grid, number: u32, request: &Request) -> Self {
        let mover = request.options.mover;
        Self {
            pinned: grid.pin(mover, request.layers()).expect("the request is valid"),
            key: (number, mover),
            start: request.starts()[0],
            edited_cells: 0,
            seen: grid.revision(),
        }
    }

    pub fn view(&self) -> View<'_> {
        self.pinned.view()
    }

    /// Takes account of the edits since the last call.
    pub fn note_edits(&mut self, grids: &dyn Grids) {
        let grid = grids.grid_for(self.key.0, self.start);
        let Some(grid) = grid.filter(|grid| grid.revision() != self.seen) else { return };
        let whole_sectors = |side: u32| u64::from(side.next_multiple_of(SECTOR));
        for rect in grid.changes_since(std::mem::replace(&mut self.seen, grid.revision())) {
            self.edited_cells += whole_sectors(rect.width) * whole_sectors(rect.height);
        }
    }

    /// About what `pins` hold together that their grids no longer do.
    pub fn unshared_bytes<'a>(pins: impl Iterator<Item = &'a Self>) -> u64 {
        // An edit replaces a piece once, however many views hold it, so the oldest one tells.
        let mut by_mover = BTreeMap::<_, (u64, u64, BTreeSet<Revision>)>::new();
        for pin in pins.filter(|pin| pin.edited_cells > 0) {
            let (edited, whole, revisions) = by_mover.entry(pin.key).or_default();
            let view = pin.view();
            let cell_bytes = CELL_BYTES[usize::from(view.weights.is_some())];
            *edited = (pin.edited_cells * cell_bytes).max(*edited);
            *whole += u64::from(revisions.insert(view.revision)) * view.frame.0.area() * cell_bytes;
        }
        by_mover.into_values().map(|(edited, whole, _)| edited.min(whole)).sum()
    }
}

/// Scratch for the workers whose own has left with a suspended search.
#[derive(Debug)]
pub(super) struct Spares {
    workers: ArrayQueue<Arc<Worker>>,
    most_bytes: u64,
}

impl Spares {
    const MOST: usize = 256;

    pub fn new(options: &QueueOptions) -> Self {
        let count = options.suspend_slots().min(Self::MOST);
        let most_bytes = options.max_suspended_bytes / count as u64;
        Self { workers: ArrayQueue::new(count), most_bytes }
    }

    /// Takes `worker`'s scratch, and leaves a spare in its place.
    pub fn exchange(&self, worker: &mut Worker) -> Arc<Worker> {
        let mut taken = self.workers.pop().unwrap_or_default();
        std::mem::swap(worker, Arc::make_mut(&mut taken));
        taken
    }

    /// Keeps the scratch of a search that is over, unless it is large or a clone still has it.
    pub fn keep(&self, search: Arc<Suspended>) {
        let Some(Suspended { worker: mut shared, .. }) = Arc::into_inner(search) else { return };
        let Some(worker) = Arc::get_mut(&mut shared) else { return };
        let answers = size_of_val(worker.answers.waypoints.as_slice());
        if (worker.memory() + answers) as u64 <= self.most_bytes {
            self.workers.force_push(shared);
        } else {
            worker.release_scratch();
        }
    }
}
