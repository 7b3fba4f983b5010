//! What one search reads.

use std::sync::Arc;

use super::Grid;
use super::changes::Revision;
use super::layer::{Layer, LayerCells, LayerId};
use super::mover::{Mover, MoverId};
use super::moves::{Directions, Moves};
use super::pos::{Frame, Pos, Span};
use super::regions::{Labels, Regions};
use super::terrain::{Planes, Terrain};
use super::{Landmarks, Weights, Window};
use crate::cost::StepCosts;
use crate::error::Invalid;

/// One mover's ground.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub frame: Frame,
    pub revision: Revision,
    pub mover: &'a Mover,
    pub planes: &'a Planes,
    pub weights: Option<&'a [f32]>,
    pub landmarks: Option<&'a Landmarks>,
    pub regions: &'a Regions,
    pub layers: &'a [Layer],
    pub window: Option<&'a Window>,
}

impl<'a> View<'a> {
    fn new(
        frame: Frame,
        revision: Revision,
        terrain: &'a Terrain,
        weights: &'a Weights,
        layers: &'a [Layer],
        window: Option<&'a Window>,
    ) -> Self {
        Self {
            frame,
            revision,
            mover: &terrain.mover,
            planes: &terrain.planes,
            weights: weights.as_deref().map(Vec::as_slice),
            landmarks: terrain.landmarks.as_deref(),
            regions: &terrain.regions,
            layers,
            window,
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
        self.frame.clip(span) == span && self.window.is_none_or(|window| window.shows(span))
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
        self.weights.map_or(1.0, |weights| weights[self.frame.index(pos)])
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
    terrain: Terrain,
    weights: Weights,
    layers: Vec<Layer>,
    window: Option<Arc<Window>>,
}

impl Pinned {
    pub fn view(&self) -> View<'_> {
        View::new(
            self.frame,
            self.revision,
            &self.terrain,
            &self.weights,
            &self.layers,
            self.window.as_deref(),
        )
    }
}

impl Grid {
    pub(crate) fn terrain(&self, mover: MoverId) -> Result<&Terrain, Invalid> {
        let terrain = self.terrains.get(usize::from(mover.index));
        terrain.filter(|terrain| terrain.id == mover).ok_or(Invalid::ForeignMover)
    }

    pub(crate) fn view(&self, mover: MoverId) -> Result<View<'_>, Invalid> {
        let (terrain, cells) = (self.terrain(mover)?, &self.cells);
        let (weights, window) = (terrain.weights(cells), self.window.as_deref());
        Ok(View::new(cells.frame, self.revision(), terrain, weights, &cells.layers, window))
    }

    /// Keeps the present view of `mover`, with `layers` alone.
    pub(crate) fn pin(
        &self,
        mover: MoverId,
        layers: impl IntoIterator<Item = LayerId>,
    ) -> Result<Pinned, Invalid> {
        let terrain = self.terrain(mover)?;
        terrain.regions.get(&terrain.planes.stand);
        Ok(Pinned {
            frame: self.cells.frame,
            revision: self.revision(),
            terrain: terrain.clone(),
            weights: terrain.weights(&self.cells).as_ref().map(Arc::clone),
            layers: layers.into_iter().filter_map(|id| self.cells.layer(id).cloned()).collect(),
            window: self.window.clone(),
        })
    }
}
