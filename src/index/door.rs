//! One mover's index, as the grid keeps it true and as snapshots hold it.

use std::sync::Arc;

use super::jumps::StalePatches;
use super::{Basis, HubLabels, Landmarks, Present, Room, StoredJumps};
use crate::raster::Span;

/// All that is prepared for one mover, and the only way in to it. Searches ask it for
/// [bounds](Self::bound) and [jumps](Self::jumps), and the planner for [labels](Self::labels).
/// The methods that take an [`Arc`] copy it only if it must change.
#[derive(Clone, Debug)]
pub(crate) struct MoverIndex {
    pub(super) landmarks: Landmarks,
    pub(super) jumps: Option<StoredJumps>,
    /// They are for the positions that are open on the basis, and go when it gains one.
    pub(super) labels: Option<Arc<HubLabels>>,
}

impl MoverIndex {
    pub fn basis(&self) -> &Basis {
        &self.landmarks.basis
    }

    pub fn memory(&self) -> usize {
        self.landmarks.memory()
            + self.jumps.as_ref().map_or(0, StoredJumps::memory)
            + self.labels().map_or(0, HubLabels::memory)
    }

    /// Its stored jumps, while enough of them hold.
    #[inline]
    pub fn jumps(&self) -> Option<&StoredJumps> {
        self.jumps.as_ref().filter(|jumps| jumps.stale.are_few())
    }

    /// Stores jumps on the current rayon pool, if it is for jumping and all but its labels then fits
    /// in `unlabelled_bytes`, and the whole in `bytes`.
    pub fn add_jumps(&mut self, unlabelled_bytes: usize, bytes: usize) {
        let room = unlabelled_bytes.saturating_sub(self.landmarks.memory());
        if self.landmarks.has_rows() {
            let (room, scans) = (
                room.min(bytes.saturating_sub(self.memory())),
                self.labels().map(HubLabels::scans),
            );
            self.jumps = StoredJumps::build(self.basis(), scans, room);
        }
    }

    /// Their paths are shortest on ground that has every position of the mover's, and perhaps more.
    #[inline]
    pub fn labels(&self) -> Option<&HubLabels> {
        self.labels.as_deref()
    }

    /// Builds labels on the current rayon pool, if the whole index then fits in `bytes`.
    pub fn add_labels(&mut self, bytes: usize) {
        self.label(Room::Bytes(bytes.saturating_sub(self.memory())));
    }

    pub(super) fn label(&mut self, room: Room) {
        let Basis { frame, corners, stand, .. } = self.basis();
        self.labels = HubLabels::build(*frame, *corners, stand, room).map(Arc::new);
    }

    pub fn is_mended(&self) -> bool {
        self.landmarks.lanes.iter().all(|lane| lane.repair.is_none())
    }

    /// Follows a change to the mover's ground within `span`. It takes time by the area that changed.
    pub fn catch_up(this: &mut Arc<Self>, span: Span, present: Present) {
        let changes =
            this.jumps.as_ref().map(|jumps| jumps.stale.changes(span, this.basis(), present));
        if let Some(changes) = changes.filter(|changes| !changes.is_empty()) {
            let jumps = &mut Arc::make_mut(this).jumps;
            jumps.iter_mut().for_each(|jumps| jumps.stale.apply(&changes));
            jumps.take_if(|jumps| !jumps.stale.can_be_few());
        }
        let shortcuts = this.basis().shortcuts(span, present);
        if !shortcuts.is_empty() {
            let this = Arc::make_mut(this);
            let labelled = this.labels.is_some().then(|| this.basis().stand.clone());
            this.landmarks.ease(&shortcuts, present);
            if labelled.is_some_and(|stand| stand != this.basis().stand) {
                this.labels = None;
            }
        }
    }

    /// The same after an edit, which also does its share of the mending.
    pub fn follow_edit(this: &mut Arc<Self>, span: Span, present: Present) {
        Self::catch_up(this, span, present);
        if !this.is_mended() {
            Arc::make_mut(this).landmarks.mend_a_little();
        }
    }

    /// Mends until it is whole or `budget`, which is not 0, is spent. Returns the work done.
    pub fn mend(this: &mut Arc<Self>, budget: u64) -> u64 {
        if this.is_mended() { 0 } else { Arc::make_mut(this).landmarks.mend(budget) }
    }

    /// Panics unless it is true of the mover's ground and, if it is mended, equals a fresh one.
    pub fn validate(&self, present: Present) {
        let (basis, old) = (self.basis(), &self.landmarks);
        assert!(basis.shortcuts(basis.frame.all(), present).is_empty(), "the index's basis");
        let open_count = self.labels().map(HubLabels::open_count);
        assert!(open_count.is_none_or(|count| count == basis.stand.count()), "the labels' ground");
        if let Some(StoredJumps { stale, .. }) = &self.jumps {
            let fresh = StalePatches::new(basis, present, stale.opened.clone());
            assert!(*stale == fresh, "where stored jumps are stale");
        }
        if self.is_mended() {
            let (units, lanes) = (old.scale.units(), old.lanes.clone());
            let mut fresh = Landmarks::unmeasured(basis.clone(), old.design, units, lanes);
            fresh.remeasure();
            assert!(old.edges == fresh.edges, "the distances on edges");
            assert!(old.rows == fresh.rows, "the distances of positions");
        }
    }
}
