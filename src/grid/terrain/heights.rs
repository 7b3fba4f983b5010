//! How high each cell is.

use super::{Allowed, Values};
use crate::error::Error;
use crate::geometry::{Cell, Rect};
use crate::grid::{Cells, Grid, Touched};
use crate::limits::MAX_HEIGHT;
use crate::raster::ValuePlane;

impl Cells {
    pub fn height(&self, cell: Cell) -> f32 {
        let at = self.terrain.heights.as_ref().zip(self.frame.pos(cell));
        at.map_or(0.0, |(heights, pos)| heights.get(pos))
    }

    /// Says whether a height changed.
    pub fn write_heights(&mut self, rect: Rect, values: Values) -> Result<bool, Error> {
        const HEIGHTS: Allowed = Allowed { signed: true, most: MAX_HEIGHT, refusal: Error::Height };
        if let Some(heights) = &mut self.terrain.heights {
            return values.write(&HEIGHTS, heights, self.frame, rect);
        }
        let mut heights = ValuePlane::zeros(self.frame);
        let changed = values.write(&HEIGHTS, &mut heights, self.frame, rect)?;
        self.terrain.heights = changed.then_some(heights);
        Ok(changed)
    }
}

/// Heights, within ±[`MAX_HEIGHT`](crate::MAX_HEIGHT). They matter to a mover that has a
/// [limit](crate::Mover::max_climb) or a [cost](crate::Mover::climb_cost) for climbing or dropping.
/// A rectangle is clipped to the grid, while a single cell outside it is an error.
impl Grid {
    /// A cell's height, which is 0 at first and outside the grid.
    pub fn height(&self, cell: impl Into<Cell>) -> f32 {
        self.cells.height(cell.into())
    }

    /// Sets one cell's height.
    pub fn set_height(&mut self, cell: impl Into<Cell>, height: f32) -> Result<(), Error> {
        self.fill_height(self.inside(cell.into())?, height)
    }

    /// Sets the height of a rectangle, solid cells included.
    pub fn fill_height(&mut self, rect: Rect, height: f32) -> Result<(), Error> {
        self.write_heights(rect, Values::Same(height))
    }

    /// Sets the heights of a rectangle from a slice that has one for each of its cells, row by row.
    pub fn paste_heights(&mut self, rect: Rect, heights: &[f32]) -> Result<(), Error> {
        self.write_heights(rect, Values::Each(heights))
    }

    fn write_heights(&mut self, rect: Rect, values: Values) -> Result<(), Error> {
        let heights = self.cells.write_heights(rect, values)?;
        if let Some(span) = self.clipped(rect) {
            self.commit(span, |_| Touched { heights, ..Touched::default() });
        }
        Ok(())
    }
}
