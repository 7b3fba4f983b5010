//! The grid as one mover sees it.

use std::sync::Arc;

use super::{Cliffs, Heading, Planes};
use crate::grid::{Cells, Changes, Mover, MoverId, Regions, Revision, Weights};
use crate::index::MoverIndex;
use crate::raster::{BitPlane, Frame, SECTOR, Span, ValuePlane};

/// What an edit may have changed for a mover.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Touched {
    pub passage: bool,
    pub weights: bool,
    pub heights: bool,
    /// The edit is to one cell, where a link was added or removed.
    pub links: bool,
}

/// A mover and all that is derived for it. Every edit keeps it true.
#[derive(Clone, Debug)]
pub(crate) struct MoverMap {
    pub id: MoverId,
    pub mover: Arc<Mover>,
    pub planes: Arc<Planes>,
    /// The weights times the mover's layer costs, if it has any or flies.
    pub own_weights: Weights,
    pub regions: Regions,
    pub index: Option<Arc<MoverIndex>>,
    pub changes: Arc<Changes>,
}

impl MoverMap {
    pub fn new(id: MoverId, mover: Mover, cells: &Cells, revision: Revision) -> Self {
        let frame = cells.frame;
        let (stand, own_weights) = Self::basis(&mover, cells);
        let weights = if own_weights.is_some() { &own_weights } else { &cells.weights };
        let mut cliffs = Cliffs::new(frame, &mover);
        if let Some((cliffs, heights)) = cliffs.as_mut().zip(cells.terrain.heights.as_ref()) {
            cliffs.refresh(frame, &mover, heights, frame.all());
        }
        let mut link_ends = BitPlane::new(frame);
        for end in cells.terrain.links.all(&mover).flat_map(|(from, to, _)| [from, to]) {
            link_ends.fill(end.into(), true);
        }
        let planes = Planes::with_terrain(frame, mover.corners, stand, weights, cliffs, link_ends);
        let regions = Regions::new(frame, mover.corners);
        regions.get(&planes);
        Self {
            id,
            planes: Arc::new(planes),
            own_weights,
            regions,
            index: None,
            changes: Arc::new(Changes::new(frame, revision)),
            mover: Arc::new(mover),
        }
    }

    /// About the most bytes that one takes.
    pub fn estimate(mover: &Mover, frame: Frame) -> u64 {
        let cells = frame.sector_count() as u64 * u64::from(SECTOR * SECTOR);
        let for_cliffs = if mover.has_height_limits() { 3 } else { 0 };
        cells * (for_cliffs + if mover.has_own_weights() { 7 } else { 3 })
    }

    /// Where `mover` can stand on `cells`, and its own weights if it has layer costs.
    pub fn basis(mover: &Mover, cells: &Cells) -> (BitPlane, Weights) {
        let all = cells.frame.all();
        let mut stand = BitPlane::new(cells.frame);
        cells.derive_stand(mover, all, &mut stand);
        let own_weights = mover.has_own_weights().then(|| {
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
        let (frame, mover) = (cells.frame, &*self.mover);
        let heights =
            cells.terrain.heights.as_ref().filter(|_| {
                touched.heights && (mover.has_height_limits() || mover.has_slope_costs())
            });
        if !(touched.passage || touched.weights || touched.links || heights.is_some()) {
            return;
        }
        debug_assert!(!span.is_empty() && frame.clip(span) == span);
        let under_units = touched.passage || touched.heights;
        let positions = if under_units { frame.clip(span.overlapped_by(mover.size)) } else { span };
        let planes = Arc::make_mut(&mut self.planes);
        let mut rejoined =
            touched.passage && cells.derive_stand(mover, positions, &mut planes.stand);
        if let Some((cliffs, heights)) = planes.cliffs.as_mut().zip(heights) {
            rejoined |= cliffs.refresh(frame, mover, heights, positions);
        }
        if !(rejoined || touched.weights || touched.links || heights.is_some()) {
            return;
        }
        for end in span.positions().take_while(|_| touched.links) {
            let touches = |heading| cells.terrain.links.touches(mover, end, heading);
            let is_end = touches(Heading::Forwards) || touches(Heading::Backwards);
            planes.link_end_count += usize::from(is_end);
            planes.link_end_count -= usize::from(planes.link_ends.get(end));
            planes.link_ends.fill(span, is_end);
            self.regions.forget_passages();
        }
        if let Some(own) = self.own_weights.as_mut().filter(|_| touched.weights) {
            own.paste(span, |pos| cells.weight_for(mover, pos));
        }
        let weights = if self.own_weights.is_some() { &self.own_weights } else { &cells.weights };
        if rejoined || touched.weights || touched.links {
            planes.refresh(frame, positions, mover.corners, weights);
        }
        if rejoined {
            self.regions.invalidate(positions, planes);
        }
        if let Some(index) = &mut self.index {
            // A height decides the steps from the positions round it too.
            let changed = frame.clip(positions.grown(heights.is_some().into()));
            MoverIndex::follow_edit(index, changed, planes.present(weights));
        }
        Arc::make_mut(&mut self.changes).record(revision, positions);
    }

    pub fn memory(&self) -> usize {
        self.planes.memory()
            + self.own_weights.as_ref().map_or(0, ValuePlane::memory)
            + self.regions.memory(&self.planes)
    }

    /// Panics unless all that edits have kept up equals what is derived afresh from `cells`.
    pub fn validate(&self, cells: &Cells) {
        let fresh = Self::new(self.id, Mover::clone(&self.mover), cells, Revision::default());
        let (planes, rebuilt) = (&*self.planes, &*fresh.planes);
        assert!(planes.stand == rebuilt.stand, "where it can stand");
        assert!(planes.cliffs == rebuilt.cliffs, "cliffs");
        assert!(planes.link_ends == rebuilt.link_ends, "the ends of links");
        assert_eq!(planes.link_end_count, rebuilt.link_end_count);
        assert!(self.own_weights == fresh.own_weights, "its own weights");
        assert!(planes.boundaries == rebuilt.boundaries, "weight boundaries and summaries");
        assert!(planes.scans == rebuilt.scans, "the scan tables");
        assert!(planes.backward_scans == rebuilt.backward_scans, "the backward scan tables");
        assert!(self.regions.get(planes) == fresh.regions.get(rebuilt), "regions");
        self.index.iter().for_each(|index| index.validate(planes.present(self.weights(cells))));
    }
}
