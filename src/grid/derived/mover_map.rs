//! The grid as one mover sees it.

use std::sync::Arc;

use super::Planes;
use crate::grid::{Cells, Changes, Mover, MoverId, Regions, Revision, Weights};
use crate::index::Landmarks;
use crate::raster::{BitPlane, Frame, SECTOR, Span, ValuePlane};

/// What an edit may have changed for a mover.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Touched {
    pub passage: bool,
    pub weights: bool,
}

/// A mover and all that is derived for it. Every edit keeps it true.
#[derive(Clone, Debug)]
pub(crate) struct MoverMap {
    pub id: MoverId,
    pub mover: Arc<Mover>,
    pub planes: Arc<Planes>,
    /// The weights times the mover's layer costs, if it has any.
    pub own_weights: Weights,
    pub regions: Regions,
    pub landmarks: Option<Arc<Landmarks>>,
    pub changes: Arc<Changes>,
}

impl MoverMap {
    pub fn new(id: MoverId, mover: Mover, cells: &Cells, revision: Revision) -> Self {
        let frame = cells.frame;
        let (stand, own_weights) = Self::basis(&mover, cells);
        let weights = if own_weights.is_some() { &own_weights } else { &cells.weights };
        let regions = Regions::new(frame, mover.corners);
        regions.get(&stand);
        Self {
            id,
            planes: Arc::new(Planes::derive(frame, mover.corners, stand, weights)),
            own_weights,
            regions,
            landmarks: None,
            changes: Arc::new(Changes::new(frame, revision)),
            mover: Arc::new(mover),
        }
    }

    /// About the most bytes that one takes.
    pub fn estimate(mover: &Mover, frame: Frame) -> u64 {
        let cells = frame.sector_count() as u64 * u64::from(SECTOR * SECTOR);
        cells * if mover.layer_costs.is_empty() { 3 } else { 7 }
    }

    /// Where `mover` can stand on `cells`, and its own weights if it has layer costs.
    pub fn basis(mover: &Mover, cells: &Cells) -> (BitPlane, Weights) {
        let all = cells.frame.all();
        let mut stand = BitPlane::new(cells.frame);
        cells.derive_stand(mover, all, &mut stand);
        let own_weights = (!mover.layer_costs.is_empty()).then(|| {
            let mut weights = ValuePlane::ones(cells.frame);
            weights.paste(all, |pos| cells.weight_for(mover, pos));
            weights
        });
        (stand, own_weights)
    }

    pub fn weights<'a>(&'a self, cells: &'a Cells) -> &'a Weights {
        if self.own_weights.is_some() { &self.own_weights } else { &cells.weights }
    }

    /// Follows an edit to `cells` within `span`.
    pub fn refresh(&mut self, cells: &Cells, span: Span, touched: Touched, revision: Revision) {
        if !touched.passage && !touched.weights {
            return;
        }
        let (frame, mover) = (cells.frame, &*self.mover);
        debug_assert!(!span.is_empty() && frame.clip(span) == span);
        let positions =
            if touched.passage { frame.clip(span.overlapped_by(mover.size)) } else { span };
        let planes = Arc::make_mut(&mut self.planes);
        if touched.passage && cells.derive_stand(mover, positions, &mut planes.stand) {
            self.regions.invalidate(positions, &planes.stand);
        } else if !touched.weights {
            return;
        }
        if let Some(own) = self.own_weights.as_mut().filter(|_| touched.weights) {
            own.paste(span, |pos| cells.weight_for(mover, pos));
        }
        let weights = if self.own_weights.is_some() { &self.own_weights } else { &cells.weights };
        planes.refresh(frame, positions, mover.corners, weights);
        self.landmarks.take_if(|landmarks| !landmarks.holds(positions, &planes.stand, weights));
        Arc::make_mut(&mut self.changes).record(revision, positions);
    }

    pub fn memory(&self) -> usize {
        self.planes.memory()
            + self.own_weights.as_ref().map_or(0, ValuePlane::memory)
            + self.regions.get(&self.planes.stand).memory()
    }

    /// Panics unless all that edits have kept up equals what is derived afresh from `cells`.
    pub fn validate(&self, cells: &Cells) {
        let fresh = Self::new(self.id, Mover::clone(&self.mover), cells, Revision::default());
        let (planes, rebuilt) = (&*self.planes, &*fresh.planes);
        assert!(planes.stand == rebuilt.stand, "where it can stand");
        assert!(self.own_weights == fresh.own_weights, "its own weights");
        assert!(planes.boundaries == rebuilt.boundaries, "weight boundaries and summaries");
        assert!(planes.rays == rebuilt.rays, "the straight scan table");
        assert!(planes.sweeps == rebuilt.sweeps, "the diagonal scan table");
        assert!(self.regions.get(&planes.stand) == fresh.regions.get(&planes.stand), "regions");
    }
}
