//! The distance to the nearest wall.
//!
//! This is the exact Euclidean distance transform of Meijster, Roerdink and Hesselink (2000): first
//! along each column, then the lower envelope of parabolas along each row. Here the cells round the
//! grid are walls too.

use crate::{Cell, Grid, MoverId, Raster, Rect};

/// The distance from each position to the nearest one where the mover cannot stand, from centre to
/// centre. It is 0 on a wall, and 1 beside a wall or the grid's edge.
///
/// ```
/// use gridswarm::{Grid, MoverId, measure};
///
/// let mut grid = Grid::new(20, 20)?;
/// grid.set_solid((10, 10), true)?;
/// assert_eq!(measure::clearance(&grid, MoverId::DEFAULT).get((7, 6)), Some(5.0));
/// # Ok::<(), gridswarm::Error>(())
/// ```
pub fn clearance(grid: &Grid, mover: MoverId) -> Raster {
    let squares = squared_clearance(grid.bounds(), |cell| grid.can_stand(mover, cell));
    squares.map(|square| f64::from(square).sqrt() as f32)
}

pub(super) fn squared_clearance(bounds: Rect, is_open: impl Fn(Cell) -> bool) -> Raster<u32> {
    let mut raster = Raster::from_fn(bounds, |cell| u32::from(is_open(cell)));
    if bounds.is_empty() {
        return raster;
    }
    let width = bounds.width as usize;
    let mut before = vec![0; width];
    for row in raster.values_mut().chunks_mut(width) {
        row.iter_mut().zip(&before).for_each(|(cell, above)| *cell *= above + 1);
        before.copy_from_slice(row);
    }
    before.fill(0);
    let mut envelope = Vec::new();
    for row in raster.values_mut().chunks_mut(width).rev() {
        row.iter_mut().zip(&before).for_each(|(cell, below)| *cell = (below + 1).min(*cell));
        before.copy_from_slice(row);
        along_row(row, &mut envelope);
    }
    raster
}

/// The squared distance to the nearest wall of one column, for each column of a row.
struct Parabola {
    column: i32,
    least: i32,
    /// The first column where it is the lowest of those so far.
    from: i32,
}

impl Parabola {
    fn at(&self, x: i32) -> i32 {
        (x - self.column).pow(2) + self.least
    }
}

/// Turns distances within each column into squared distances in the plane. No sum overflows, since
/// a side is at most 2¹⁴ cells.
fn along_row(row: &mut [u32], envelope: &mut Vec<Parabola>) {
    envelope.clear();
    let distances = [0].into_iter().chain(row.iter().copied()).chain([0]);
    for (column, distance) in (-1..).zip(distances) {
        let mut new = Parabola { column, least: distance.pow(2) as i32, from: 0 };
        while envelope.pop_if(|old| old.at(old.from) >= new.at(old.from)).is_some() {}
        if let Some(old) = envelope.last() {
            new.from = 1 + (new.at(0) - old.at(0)) / (2 * (column - old.column));
        }
        if new.from < row.len() as i32 {
            envelope.push(new);
        }
    }
    for (x, square) in row.iter_mut().enumerate().rev() {
        envelope.pop_if(|lowest| lowest.from > x as i32);
        *square = envelope.last().map_or(0, |lowest| lowest.at(x as i32) as u32);
    }
}
