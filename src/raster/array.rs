//! A value for each cell of a rectangle.

use std::fmt;

use crate::error::Error;
use crate::geometry::{Cell, Rect};

/// A value for each cell of a rectangle, row by row: weights, heights, costs or labels.
///
/// ```
/// use gridswarm::{Raster, Rect};
///
/// let raster = Raster::new(Rect::new(10, 0, 2, 2), vec![1.0, 2.0, 3.0, 4.0])?;
/// assert_eq!(raster.get((10, 1)), Some(3.0));
/// assert_eq!(raster.get((0, 0)), None);
/// # Ok::<(), gridswarm::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Raster<T = f32> {
    bounds: Rect,
    values: Vec<T>,
}

impl<T: Copy> Raster<T> {
    /// A raster over `bounds`, which must have one cell for each of `values`.
    pub fn new(bounds: Rect, values: Vec<T>) -> Result<Self, Error> {
        if values.len() as u64 != bounds.area() {
            return Err(Error::ValueCount { given: values.len(), cells: bounds.area() });
        }
        if bounds.right().max(bounds.bottom()) > i64::from(i32::MAX) + 1 {
            return Err(Error::PastLastCoordinate(bounds));
        }
        Ok(Self { bounds, values })
    }

    /// `bounds` must be fit for a grid.
    pub(crate) fn from_fn(bounds: Rect, mut value: impl FnMut(Cell) -> T) -> Self {
        let mut values = Vec::with_capacity(bounds.area() as usize);
        bounds.cells().for_each(|cell| values.push(value(cell)));
        Self { bounds, values }
    }

    pub(crate) fn filled(bounds: Rect, value: T) -> Self {
        Self { bounds, values: vec![value; bounds.area() as usize] }
    }

    /// The cells it covers.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// The value of a cell, or `None` outside the raster.
    pub fn get(&self, cell: impl Into<Cell>) -> Option<T> {
        self.index(cell.into()).map(|index| self.values[index])
    }

    /// Every value, row by row.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// Every value, row by row, without a copy.
    pub fn into_values(self) -> Vec<T> {
        self.values
    }

    /// Every cell and its value, row by row.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, T)> {
        self.bounds.cells().zip(self.values.iter().copied())
    }

    /// A raster of what `convert` makes of each value.
    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Raster<U> {
        Raster { bounds: self.bounds, values: self.values.into_iter().map(convert).collect() }
    }

    pub(crate) fn get_mut(&mut self, cell: Cell) -> Option<&mut T> {
        self.index(cell).map(|index| &mut self.values[index])
    }

    pub(crate) fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// The cell of the value at `index`.
    pub(crate) fn cell(&self, index: usize) -> Cell {
        let Rect { x, y, width, .. } = self.bounds;
        Cell::new(x + (index % width as usize) as i32, y + (index / width as usize) as i32)
    }

    pub(crate) fn index(&self, cell: Cell) -> Option<usize> {
        let Rect { x, y, width, .. } = self.bounds;
        (self.bounds.contains(cell))
            .then(|| cell.y.abs_diff(y) as usize * width as usize + cell.x.abs_diff(x) as usize)
    }
}

impl<T> fmt::Debug for Raster<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Raster").field("bounds", &self.bounds).finish_non_exhaustive()
    }
}
