//! Reading and editing what a grid holds for each cell, as arrays of floats.

use gridswarm::vocabulary::{cost_map, layer};
use gridswarm::{Cell, Edit, Rect, Tile};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use crate::arrays::{Array, Point, bounds_of, table, values};
use crate::error::{Failure, Result};
use crate::grid::Grid;

#[pyclass(
    frozen,
    from_py_object,
    module = "gridswarm._native",
    rename_all = "SCREAMING_SNAKE_CASE"
)]
#[derive(Clone, Copy)]
pub enum Plane {
    /// The weight of an open cell, and infinity for a solid one.
    Cost,
    Weight,
    /// 1 or 0, as a layer is.
    Solid,
    Layer,
    CostMap,
    Height,
}

/// `name` says which layer or cost map.
#[pyfunction]
pub fn read_plane<'py>(
    py: Python<'py>,
    grid: &Grid,
    plane: Plane,
    name: &str,
) -> Result<Array<'py, f32>> {
    let grid = grid.snapshot();
    let bounds = grid.bounds();
    let values = py.detach(|| read(&grid, plane, name, bounds))?;
    Ok(table(py, (bounds.height as usize, bounds.width as usize), values))
}

fn read(grid: &gridswarm::Grid, plane: Plane, name: &str, rect: Rect) -> Result<Vec<f32>> {
    let each = |value: &dyn Fn(Cell) -> f32| rect.cells().map(value).collect();
    let weight = |cell| grid.tile(cell).map_or(1.0, |tile| tile.weight);
    Ok(match plane {
        Plane::Cost => each(&|cell| if grid.is_solid(cell) { f32::INFINITY } else { weight(cell) }),
        Plane::Weight => each(&weight),
        Plane::Solid => each(&|cell| grid.is_solid(cell).into()),
        Plane::Layer => {
            let layer = layer(grid, name)?;
            each(&|cell| grid.in_layer(layer, cell).into())
        }
        Plane::CostMap => {
            let map = cost_map(grid, name)?;
            each(&|cell| grid.cost_at(map, cell).unwrap_or(0.0))
        }
        Plane::Height => each(&|cell| grid.height(cell)),
    })
}

/// Lays `patch` on a plane as one edit. A cell stays as it is where the patch has NaN. With
/// `create`, a layer or cost map that the grid lacks is added.
#[pyfunction]
pub fn write_plane(
    grid: &Grid,
    plane: Plane,
    name: &str,
    create: bool,
    origin: Point,
    patch: PyReadonlyArray2<f32>,
) -> Result<()> {
    let (rect, patch) = (bounds_of(&patch, origin), values(&patch)?);
    grid.edit(|grid| {
        if !rect.is_empty() && rect.intersection(grid.bounds()) != rect {
            return Err(Failure::value("the patch reaches outside the grid"));
        }
        match patch {
            [value, rest @ ..]
                if !value.is_nan()
                    && rest.iter().all(|other| other == value)
                    && let Some(edit) = filling(plane, name, create, rect, *value) =>
            {
                return Ok(grid.apply(&edit)?);
            }
            _ => filling(plane, name, create, Rect::default(), 0.0)
                .map_or(Ok(()), |naming| grid.apply(&naming))?,
        }
        let mut new = read(grid, plane, name, rect)?;
        new.iter_mut()
            .zip(patch)
            .filter(|(_, value)| !value.is_nan())
            .for_each(|(old, value)| *old = *value);
        let at = |cell: Cell| {
            (cell.y - rect.y) as usize * rect.width as usize + (cell.x - rect.x) as usize
        };
        let edited = match plane {
            Plane::Layer => grid.paste_layer(layer(grid, name)?, rect, |cell| new[at(cell)] != 0.0),
            Plane::CostMap => grid.paste_costs(cost_map(grid, name)?, rect, &new),
            Plane::Height => grid.paste_heights(rect, &new),
            Plane::Cost | Plane::Weight | Plane::Solid => {
                let old = rect.cells().map(|cell| grid.tile(cell).unwrap_or(Tile::SOLID));
                let tiles: Vec<_> =
                    old.zip(&new).map(|(tile, &value)| changed(tile, plane, value)).collect();
                grid.paste(rect, |cell| tiles[at(cell)])
            }
        };
        Ok(edited?)
    })
}

/// The edit that gives all of `rect` one value, if there is such an edit.
fn filling(plane: Plane, name: &str, create: bool, rect: Rect, value: f32) -> Option<Edit> {
    Some(match plane {
        Plane::Cost => return None,
        Plane::Weight => Edit::Weigh { rect, weight: value },
        Plane::Solid if value != 0.0 => Edit::Block(rect),
        Plane::Solid => Edit::Open(rect),
        Plane::Layer if create => Edit::Mark { rect, layer: name.into() },
        Plane::Layer => Edit::Unmark { rect, layer: name.into() },
        Plane::CostMap => Edit::Paint { rect, cost_map: name.into(), value },
        Plane::Height => Edit::Level { rect, height: value },
    })
}

fn changed(tile: Tile, plane: Plane, value: f32) -> Tile {
    match plane {
        Plane::Solid => Tile { solid: value != 0.0, ..tile },
        Plane::Weight => Tile { weight: value, ..tile },
        _ if value.is_infinite() => Tile { solid: true, ..tile },
        _ => Tile::weighted(value),
    }
}
