//! Changing a world's loaded cells.

use super::{ChunkCoord, ChunkError, ChunkWorld};
use crate::error::Error;
use crate::geometry::{Cell, Rect};
use crate::grid::{CostMapId, Grid, LayerId};

/// Edits, as on a [`Grid`]. A rectangle is clipped to the loaded chunks, while a single cell
/// outside them is an error.
impl ChunkWorld {
    /// Makes one cell solid or open. It keeps its weight.
    pub fn set_solid(&mut self, cell: impl Into<Cell>, solid: bool) -> Result<(), ChunkError> {
        self.fill_solid(self.loaded(cell.into())?, solid);
        Ok(())
    }

    /// Sets one cell's weight.
    pub fn set_weight(&mut self, cell: impl Into<Cell>, weight: f32) -> Result<(), ChunkError> {
        self.fill_weight(self.loaded(cell.into())?, weight)
    }

    /// Puts one cell in a layer, or takes it out.
    pub fn set_layer(
        &mut self,
        layer: LayerId,
        cell: impl Into<Cell>,
        marked: bool,
    ) -> Result<(), ChunkError> {
        self.fill_layer(layer, self.loaded(cell.into())?, marked)
    }

    /// Makes a rectangle solid or open. Its cells keep their weights.
    pub fn fill_solid(&mut self, rect: Rect, solid: bool) {
        self.each_part(rect, |grid, part| grid.fill_solid(part, solid));
    }

    /// Sets the weight of a rectangle, solid cells included.
    pub fn fill_weight(&mut self, rect: Rect, weight: f32) -> Result<(), ChunkError> {
        self.try_each_part(rect, |grid, part| grid.fill_weight(part, weight))
    }

    /// Puts a rectangle in a layer, or takes it out.
    pub fn fill_layer(
        &mut self,
        layer: LayerId,
        rect: Rect,
        marked: bool,
    ) -> Result<(), ChunkError> {
        self.try_each_part(rect, |grid, part| grid.fill_layer(layer, part, marked))
    }

    /// Sets the height of a rectangle, solid cells included.
    pub fn fill_height(&mut self, rect: Rect, height: f32) -> Result<(), ChunkError> {
        self.try_each_part(rect, |grid, part| grid.fill_height(part, height))
    }

    /// Sets the value of a rectangle in a cost map.
    pub fn fill_cost(&mut self, map: CostMapId, rect: Rect, value: f32) -> Result<(), ChunkError> {
        self.try_each_part(rect, |grid, part| grid.fill_cost(map, part, value))
    }

    fn loaded(&self, cell: Cell) -> Result<Rect, ChunkError> {
        self.cluster_at(cell).map(|_| cell.into()).ok_or(ChunkError::NotLoaded(cell))
    }

    /// The template has no cells to change, but refuses whatever any grid would.
    fn try_each_part(
        &mut self,
        rect: Rect,
        edit: impl Fn(&mut Grid, Rect) -> Result<(), Error>,
    ) -> Result<(), ChunkError> {
        edit(&mut self.template, rect)?;
        self.each_part(rect, |grid, part| edit(grid, part).expect("the template took it"));
        Ok(())
    }

    /// Calls `edit` for the part of `rect` in each loaded chunk.
    fn each_part(&mut self, rect: Rect, edit: impl Fn(&mut Grid, Rect)) {
        if rect.is_empty() {
            return;
        }
        let last = |end: i64| i32::try_from(end - 1).unwrap_or(i32::MAX);
        let corners = [rect.origin(), Cell::new(last(rect.right()), last(rect.bottom()))];
        let [low, high]: [ChunkCoord; 2] = corners.map(|corner| self.tiling.chunk(corner));
        for (&chunk, place) in self.places.range_mut(low..=high) {
            let part = rect.intersection(self.tiling.rect(chunk));
            if let Some(cluster) =
                self.clusters.get_mut(&place.cluster).filter(|_| !part.is_empty())
            {
                edit(&mut cluster.grid, part);
                place.edited = true;
            }
        }
    }
}
