//! What one search reads.

use std::sync::Arc;

use crate::cost::StepCosts;
use crate::error::Invalid;
use crate::grid::{
    Directions, Grid, Labels, Layer, LayerCells, LayerId, LoadedArea, Mover, MoverId, MoverMap,
    Moves, Planes, Regions, Revision, Weights,
};
use crate::index::Landmarks;
use crate::raster::{Frame, Pos, Span, ValuePlane};

/// One mover's ground.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub frame: Frame,
    pub revision: Revision,
    pub mover: &'a Mover,
    pub planes: &'a Planes,
    pub weights: Option<&'a ValuePlane>,
    pub landmarks: Option<&'a Landmarks>,
    pub regions: &'a Regions,
    pub layers: &'a [Layer],
    pub loaded: Option<&'a LoadedArea>,
}

impl<'a> View<'a> {
    fn new(
        frame: Frame,
        revision: Revision,
        mover_map: &'a MoverMap,
        weights: &'a Weights,
        layers: &'a [Layer],
        loaded: Option<&'a LoadedArea>,
    ) -> Self {
        Self {
            frame,
            revision,
            mover: &mover_map.mover,
            planes: &mover_map.planes,
            weights: weights.as_ref(),
            landmarks: mover_map.landmarks.as_deref(),
            regions: &mover_map.regions,
            layers,
            loaded,
        }
    }

    pub fn labels(&self) -> &'a Labels {
        self.regions.get(&self.planes.stand)
    }

    pub fn layer(&self, id: LayerId) -> Result<&'a LayerCells, Invalid> {
        let layer = self.layers.iter().find(|layer| layer.id == id);
        layer.map(|layer| &*layer.cells).ok_or(Invalid::ForeignLayer)
    }

    /// Whether every cell of `span` is inside the grid and loaded.
    pub fn covers(&self, span: Span) -> bool {
        self.frame.clip(span) == span && self.loaded.is_none_or(|loaded| loaded.shows(span))
    }

    #[inline]
    pub fn can_stand(&self, pos: Pos) -> bool {
        self.planes.stand.get(pos)
    }

    #[inline]
    pub fn legal_moves(&self, pos: Pos) -> Directions {
        Moves::under(self.mover.corners).legal(self.planes.rays.neighbourhood(pos))
    }

    #[inline]
    pub fn weight(&self, pos: Pos) -> f32 {
        self.weights.map_or(1.0, |weights| weights.get(pos))
    }

    /// What a step into `pos` costs.
    #[inline]
    pub fn step_costs(&self, pos: Pos) -> StepCosts {
        StepCosts::new(self.weight(pos), self.mover.metric.diagonal())
    }
}

/// A view that outlives edits to its grid, which copy only the planes that it holds.
#[derive(Clone, Debug)]
pub(crate) struct Pinned {
    frame: Frame,
    revision: Revision,
    mover_map: MoverMap,
    weights: Weights,
    layers: Vec<Layer>,
    loaded: Option<Arc<LoadedArea>>,
}

impl Pinned {
    pub fn view(&self) -> View<'_> {
        View::new(
            self.frame,
            self.revision,
            &self.mover_map,
            &self.weights,
            &self.layers,
            self.loaded.as_deref(),
        )
    }
}

impl Grid {
    pub(crate) fn mover_map(&self, mover: MoverId) -> Result<&MoverMap, Invalid> {
        let mover_map = self.mover_maps.get(usize::from(mover.index));
        mover_map.filter(|mover_map| mover_map.id == mover).ok_or(Invalid::ForeignMover)
    }

    pub(crate) fn view(&self, mover: MoverId) -> Result<View<'_>, Invalid> {
        let (mover_map, cells) = (self.mover_map(mover)?, &self.cells);
        let (weights, loaded) = (mover_map.weights(cells), self.loaded.as_deref());
        Ok(View::new(cells.frame, self.revision(), mover_map, weights, &cells.layers, loaded))
    }

    /// Keeps the present view of `mover`, with `layers` alone.
    pub(crate) fn pin(
        &self,
        mover: MoverId,
        layers: impl IntoIterator<Item = LayerId>,
    ) -> Result<Pinned, Invalid> {
        let mover_map = self.mover_map(mover)?;
        mover_map.regions.get(&mover_map.planes.stand);
        Ok(Pinned {
            frame: self.cells.frame,
            revision: self.revision(),
            mover_map: mover_map.clone(),
            weights: mover_map.weights(&self.cells).clone(),
            layers: layers.into_iter().filter_map(|id| self.cells.layer(id).cloned()).collect(),
            loaded: self.loaded.clone(),
        })
    }
}
