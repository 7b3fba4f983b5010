//! Reading and editing cells.

use super::AStarGrid2D;
use crate::error::Error;
use crate::geometry::{Cell, Point, Rect};
use crate::grid::{Grid, Tile};
use crate::layout::CellShape;

/// A copy of what an [`AStarGrid2D`] knows about one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PointData {
    /// The cell.
    pub id: Cell,
    /// Its [position](AStarGrid2D::get_point_position).
    pub position: Point,
    /// Whether it is an obstacle.
    pub solid: bool,
    /// What the cost of entering it is multiplied by.
    pub weight_scale: f32,
}

/// Cells. Every call needs a clean grid and leaves it clean. An id must be in the region, and a
/// rectangle is clipped to it.
impl AStarGrid2D {
    /// Whether a cell is an obstacle.
    pub fn is_point_solid(&self, id: impl Into<Cell>) -> Result<bool, Error> {
        Ok(self.tile(id.into())?.solid)
    }

    /// Makes a cell an obstacle, or opens it.
    pub fn set_point_solid(&mut self, id: impl Into<Cell>, solid: bool) -> Result<(), Error> {
        self.grid_mut()?.set_solid(id, solid)
    }

    /// Makes a rectangle obstacles, or opens it.
    pub fn fill_solid_region(&mut self, region: Rect, solid: bool) -> Result<(), Error> {
        self.grid_mut().map(|grid| grid.fill_solid(region, solid))
    }

    /// A cell's weight, which it keeps while jumping ignores it.
    pub fn get_point_weight_scale(&self, id: impl Into<Cell>) -> Result<f32, Error> {
        Ok(self.tile(id.into())?.weight)
    }

    /// Sets what the cost of entering a cell is multiplied by, from 0 to
    /// [`MAX_WEIGHT`](crate::MAX_WEIGHT). No weight blocks a cell.
    pub fn set_point_weight_scale(
        &mut self,
        id: impl Into<Cell>,
        weight_scale: f32,
    ) -> Result<(), Error> {
        self.grid_mut()?.set_weight(id, weight_scale)
    }

    /// Replaces the weight of every cell of a rectangle.
    pub fn fill_weight_scale_region(
        &mut self,
        region: Rect,
        weight_scale: f32,
    ) -> Result<(), Error> {
        self.grid_mut()?.fill_weight(region, weight_scale)
    }

    /// The top-left corner of a square cell, or the centre of an isometric one. It comes from the
    /// id itself, not from its place in the region.
    pub fn get_point_position(&self, id: impl Into<Cell>) -> Result<Point, Error> {
        let id = id.into();
        self.tile(id).map(|_| self.position(id))
    }

    /// Copies of the cells of a rectangle, row by row.
    pub fn get_point_data_in_region(&self, region: Rect) -> Result<Vec<PointData>, Error> {
        let data = |id| {
            let Tile { solid, weight } = self.tile(id)?;
            Ok(PointData { id, position: self.position(id), solid, weight_scale: weight })
        };
        region.intersection(self.grid()?.bounds()).cells().map(data).collect()
    }

    /// Builds the optional index of [`Grid::prepare`], which speeds up searches without overrides.
    pub fn prepare(&mut self) -> Result<(), Error> {
        self.grid_mut().map(Grid::prepare)
    }

    pub(super) fn position(&self, id: Cell) -> Point {
        match self.layout.shape() {
            CellShape::Square => self.layout.corner(id),
            _ => self.layout.centre(id),
        }
    }

    fn tile(&self, id: Cell) -> Result<Tile, Error> {
        self.grid()?.tile(id).ok_or(Error::OutOfBounds(id))
    }

    fn grid_mut(&mut self) -> Result<&mut Grid, Error> {
        if self.dirty { Err(Error::Dirty) } else { Ok(&mut self.grid) }
    }
}
