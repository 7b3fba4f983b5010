//! The nearest source of every position, from one field.

use std::collections::HashMap;

use super::NO_LABEL;
use crate::{Cell, Error, FlowField, Goal, Grid, MoverId, Raster, Rect};

/// Any number of points or patches, each with a label.
///
/// ```
/// use gridswarm::measure::Sources;
/// use gridswarm::{FlowRequest, Grid};
///
/// let grid = Grid::new(6, 1)?;
/// let sources = Sources::points([(0, 0), (5, 0)]);
/// let field = grid.flow_field(&FlowRequest::from_sources(sources.goal()))?;
/// assert_eq!(sources.allocate(&grid, &field).values(), [0, 0, 0, 1, 1, 1]);
/// # Ok::<(), gridswarm::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sources(Vec<(Cell, i32)>);

impl Sources {
    /// Points, which are labelled from 0.
    pub fn points(cells: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        Self(cells.into_iter().map(Into::into).zip(0..).collect())
    }

    /// Patches: the cells of `labels` that are above 0, each with that label.
    pub fn patches(labels: &Raster<i32>) -> Self {
        Self(labels.iter().filter(|&(_, label)| label > 0).collect())
    }

    /// Each cell, and its label.
    pub fn cells(&self) -> &[(Cell, i32)] {
        &self.0
    }

    /// The goal that is met on any of them, for a field from them or towards them.
    pub fn goal(&self) -> Goal<'static> {
        Goal::cells(self.0.iter().map(|&(cell, _)| cell))
    }

    /// Refuses the first source that `mover` can stand nowhere on, such as a point on no-data.
    pub fn check(&self, grid: &Grid, mover: MoverId) -> Result<(), Error> {
        let mut usable = HashMap::new();
        for &(cell, label) in &self.0 {
            let can_stand = || over(grid, mover, cell).any(|at| grid.can_stand(mover, at));
            let is_usable = usable.entry(label).or_insert(false);
            *is_usable = *is_usable || can_stand();
        }
        let unusable = self.0.iter().find(|(_, label)| !usable[label]);
        unusable.map_or(Ok(()), |&(cell, _)| match grid.bounds().contains(cell) {
            true => Err(Error::SourceBlocked(cell)),
            false => Err(Error::OutOfBounds(cell)),
        })
    }

    /// For each position, the label of the source that its way in `field` leads to, or
    /// [`NO_LABEL`] if it has no way. Of equally near sources it is always the same one.
    ///
    /// `field` is of [`goal`](Self::goal), on `grid`. The time does not grow with their number.
    pub fn allocate(&self, grid: &Grid, field: &FlowField) -> Raster<i32> {
        let mut labels = Raster::filled(grid.bounds(), NO_LABEL);
        for &(cell, label) in self.0.iter().rev() {
            for at in over(grid, field.mover(), cell).filter(|&at| field.cost(at).is_some()) {
                labels.get_mut(at).into_iter().for_each(|own| *own = label);
            }
        }
        field.spread(&mut labels, NO_LABEL);
        labels
    }
}

/// The positions at which `mover` covers `cell`.
fn over(grid: &Grid, mover: MoverId, cell: Cell) -> impl Iterator<Item = Cell> {
    let (width, height) = grid.mover(mover).map_or((1, 1), |mover| mover.size);
    let (x, y) =
        (cell.x.saturating_sub_unsigned(width - 1), cell.y.saturating_sub_unsigned(height - 1));
    Rect::new(x, y, width, height).intersection(grid.bounds()).cells()
}
