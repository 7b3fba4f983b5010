//! The distance to the nearest wall.
//!
//! This is the exact Euclidean distance transform of Meijster, Roerdink and Hesselink (2000): first
//! along each column, then the lower envelope of parabolas along each row. Here the cells round the
//! grid are walls too.

use crate::{Cell, Grid, MoverId, Raster, Rect};

/// The distance from each position to the nearest one where the mover cannot stand, from centre to
/// centre and in cell widths. It is 0 on a wall, and 1 beside a wall or the grid's edge.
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
    let aspect = grid.mover(mover).map_or(1.0, |mover| mover.vertical());
    let is_open = |cell| grid.can_stand(mover, cell);
    squared_clearance(grid.bounds(), aspect, is_open, |square| (square.sqrt() as f32).to_bits())
        .map(f32::from_bits)
}

/// What `pack` makes of each squared distance, among cells that are `aspect` high and 1 wide.
pub(super) fn squared_clearance(
    bounds: Rect,
    aspect: f64,
    is_open: impl Fn(Cell) -> bool,
    pack: impl Fn(f64) -> u32,
) -> Raster<u32> {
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
        lower_envelope(row, aspect, &mut envelope);
        for (x, square) in row.iter_mut().enumerate().rev() {
            envelope.pop_if(|lowest| lowest.from > x as f64);
            *square = pack(envelope.last().map_or(0.0, |lowest| lowest.at(x as f64)));
        }
    }
    raster
}

/// The squared distance to the nearest wall of one column, for each column of a row.
struct Parabola {
    column: f64,
    least: f64,
    /// The first column where it is the lowest of those so far.
    from: f64,
}

impl Parabola {
    fn at(&self, x: f64) -> f64 {
        (x - self.column) * (x - self.column) + self.least
    }
}

/// `row` has the rows to the nearest wall of each column. On square cells every sum is exact.
fn lower_envelope(row: &[u32], aspect: f64, envelope: &mut Vec<Parabola>) {
    envelope.clear();
    let distances = [0].into_iter().chain(row.iter().copied()).chain([0]);
    for (column, rows) in (-1..).map(f64::from).zip(distances) {
        let distance = f64::from(rows) * aspect;
        let mut new = Parabola { column, least: distance * distance, from: 0.0 };
        while envelope.pop_if(|old| old.at(old.from) >= new.at(old.from)).is_some() {}
        if let Some(old) = envelope.last() {
            let meeting = (new.at(0.0) - old.at(0.0)) / (2.0 * (column - old.column));
            new.from = (meeting.floor() + 1.0).max(old.from + 1.0);
        }
        if new.from < row.len() as f64 {
            envelope.push(new);
        }
    }
}
