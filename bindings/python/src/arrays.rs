//! Points and rasters as NumPy's arrays, and back.

use gridswarm::{Cell, Raster, Rect};
use numpy::ndarray::Array2;
use numpy::{Element, PyArray2, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::error::{Failure, Result};

/// A row and a column.
pub type Point = (i32, i32);
/// The first row and column, then how many there are of each.
pub type Window = (i32, i32, u32, u32);
pub type Points<'py> = PyReadonlyArray2<'py, i32>;
pub type Array<'py, T> = Bound<'py, PyArray2<T>>;

pub fn cell((row, column): Point) -> Cell {
    Cell::new(column, row)
}

pub fn point(cell: Cell) -> Point {
    (cell.y, cell.x)
}

pub fn rect((row, column, rows, columns): Window) -> Rect {
    Rect::new(column, row, columns, rows)
}

/// A copy, since other threads may write to the array once the GIL is released.
pub fn cells(points: &Points) -> Result<Vec<Cell>> {
    let (pairs, _) = values(points)?.as_chunks();
    Ok(pairs.iter().map(|&[row, column]| cell((row, column))).collect())
}

pub fn values<'a, T: Element>(array: &'a PyReadonlyArray2<T>) -> Result<&'a [T]> {
    let values = array.as_slice().ok().filter(|_| array.is_c_contiguous());
    values.ok_or_else(|| Failure::value("the array must be aligned, and in C order"))
}

/// The cells that `array` covers if its first is at `origin`.
pub fn bounds_of<T: Element>(array: &PyReadonlyArray2<T>, (row, column): Point) -> Rect {
    let side = |axis: usize| array.shape()[axis].try_into().unwrap_or(u32::MAX);
    rect((row, column, side(0), side(1)))
}

/// An N×2 array.
pub fn points(py: Python, cells: impl IntoIterator<Item = Cell>) -> Array<i64> {
    let values: Vec<_> =
        cells.into_iter().flat_map(|cell| [cell.y, cell.x].map(i64::from)).collect();
    table(py, (values.len() / 2, 2), values)
}

pub fn raster<T: Element + Copy>(py: Python, raster: Raster<T>) -> Array<T> {
    let Rect { width, height, .. } = raster.bounds();
    table(py, (height as usize, width as usize), raster.into_values())
}

pub fn table<T: Element>(py: Python, shape: (usize, usize), values: Vec<T>) -> Array<T> {
    let array = Array2::from_shape_vec(shape, values).expect("there is a value for each place");
    PyArray2::from_owned_array(py, array)
}
