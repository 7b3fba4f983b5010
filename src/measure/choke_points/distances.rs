//! The open ground of a mover, and each position's distance from its border.

use crate::measure::clearance::squared_clearance;
use crate::{Cell, Direction, Grid, MoverId, Raster, Rect};

/// A column and a row, counted from the grid's top left. Unlike a cell, one just outside the grid
/// always exists.
pub(super) type Spot = [i32; 2];

pub(super) struct WallDistances<'a> {
    grid: &'a Grid,
    mover: MoverId,
    pub squares: Raster<u32>,
}

impl<'a> WallDistances<'a> {
    /// A cliff lies between cells, so the cells on both its sides stand in for it as walls.
    pub fn of(grid: &'a Grid, mover: MoverId) -> Self {
        let is_barred = |from: Cell, direction: Direction| {
            from.step(direction).is_some_and(|to| {
                let can_step = |from, direction| grid.step_cost(mover, from, direction).is_some();
                grid.can_stand(mover, to)
                    && !(can_step(from, direction) && can_step(to, direction.opposite()))
            })
        };
        let is_open = |cell| {
            grid.can_stand(mover, cell)
                && !Direction::ALL[..4].iter().any(|&way| is_barred(cell, way))
        };
        Self {
            grid,
            mover,
            squares: squared_clearance(grid.bounds(), 1.0, is_open, |square| square as u32),
        }
    }

    pub fn cell_aspect(&self) -> f64 {
        self.grid.mover(self.mover).map_or(1.0, |mover| mover.vertical())
    }

    pub fn index(&self, [x, y]: Spot) -> Option<usize> {
        let Rect { width, height, .. } = self.squares.bounds();
        ((x as u32) < width && (y as u32) < height)
            .then(|| y as usize * width as usize + x as usize)
    }

    pub fn spot(&self, index: usize) -> Spot {
        let width = self.squares.bounds().width as usize;
        [(index % width) as i32, (index / width) as i32]
    }

    /// The square of the distance to the nearest wall.
    pub fn square(&self, spot: Spot) -> u32 {
        self.index(spot).map_or(0, |index| self.squares.values()[index])
    }

    pub fn is_wall(&self, spot: Spot) -> bool {
        self.square(spot) == 0
    }

    /// Its cell, if the mover can stand there, as it can at a cliff's edge.
    pub fn position(&self, spot: Spot) -> Option<Cell> {
        let cell = self.squares.cell(self.index(spot)?);
        self.grid.can_stand(self.mover, cell).then_some(cell)
    }

    /// Whether the mover can take this diagonal step although both its sides are walls.
    pub fn squeezes(&self, [x, y]: Spot, direction: Direction) -> bool {
        let (dx, dy) = direction.offset();
        self.is_wall([x + dx, y])
            && self.is_wall([x, y + dy])
            && self
                .position([x, y])
                .is_some_and(|from| self.grid.step_cost(self.mover, from, direction).is_some())
    }
}
