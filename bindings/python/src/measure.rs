//! Cost fields, and the library's measurements of a map.

use gridswarm::measure::{self, Bases, ChokePoints, Traffic};
use gridswarm::{Cell, FlowField, FlowRequest, Rect};
use pyo3::prelude::*;

use crate::arrays::{Array, Point, Points, cells, point, points, raster, table};
use crate::batch::Batch;
use crate::error::Result;
use crate::grid::Grid;
use crate::options::{Options, TargetArgument};
use crate::threads::with_team;

#[pyclass(frozen, module = "gridswarm._native")]
pub struct Field {
    field: FlowField,
    bounds: Rect,
}

#[pymethods]
impl Field {
    /// The field and its costs.
    #[staticmethod]
    fn compute<'py>(
        py: Python<'py>,
        grid: &Grid,
        sources: TargetArgument,
        towards: bool,
        options: &Options,
    ) -> Result<(Self, Array<'py, f64>)> {
        let (options, target) = (&options.0, sources.into_target()?);
        let (grid, request) = grid.with_mover(options, |grid, _| {
            let begin = if towards { FlowRequest::towards } else { FlowRequest::from_sources };
            Ok(options.flow(begin(options.goal(&target, grid)?), grid)?)
        })?;
        let with_costs = |field| (measure::costs(&grid, &field), field);
        let (costs, field) = py.detach(|| grid.flow_field(&request).map(with_costs))?;
        Ok((Self { field, bounds: grid.bounds() }, raster(py, costs)))
    }

    /// For each cell, row by row, its neighbour on the way to the source, or (-1, -1).
    fn next<'py>(&self, py: Python<'py>) -> Array<'py, i64> {
        let next = |cell| self.field.next(cell).unwrap_or(Cell::new(-1, -1));
        points(py, self.bounds.cells().map(next))
    }
}

#[pyfunction]
pub fn regions<'py>(py: Python<'py>, grid: &Grid, options: &Options) -> Result<Array<'py, i32>> {
    let (grid, mover) = grid.for_mover(options)?;
    Ok(raster(py, py.detach(|| measure::regions(&grid, mover))))
}

#[pyfunction]
pub fn clearance<'py>(py: Python<'py>, grid: &Grid, options: &Options) -> Result<Array<'py, f32>> {
    let (grid, mover) = grid.for_mover(options)?;
    Ok(raster(py, py.detach(|| measure::clearance(&grid, mover))))
}

#[pyfunction]
pub fn spread_trips<'py>(
    py: Python<'py>,
    grid: &Grid,
    count: usize,
    options: &Options,
) -> Result<(Array<'py, i64>, Array<'py, i64>)> {
    let (grid, mover) = grid.for_mover(options)?;
    let (starts, goals): (Vec<_>, Vec<_>) =
        py.detach(|| measure::spread_trips(&grid, mover).take(count).unzip());
    Ok((points(py, starts), points(py, goals)))
}

#[pyfunction]
pub fn traffic<'py>(
    py: Python<'py>,
    grid: &Grid,
    starts: Points,
    goals: Points,
    options: &Options,
    threads: usize,
) -> Result<Array<'py, u32>> {
    let mut traffic = Traffic::new(&grid.snapshot());
    Batch::pairs(grid, &starts, &goals, options)?
        .run(py, threads, |route| traffic.add(route.cells()))?;
    Ok(raster(py, traffic.into_raster()))
}

/// Its place, ends, width, trips and share.
type ChokePoint = (Point, (Point, Point), f64, u64, f64);

#[pyfunction]
pub fn choke_points(
    py: Python,
    grid: &Grid,
    starts: Points,
    goals: Points,
    options: &Options,
    threads: usize,
) -> Result<Vec<ChokePoint>> {
    let batch = Batch::pairs(grid, &starts, &goals, options)?;
    let (grid, mover) = grid.for_mover(options)?;
    let mut found = py.detach(|| ChokePoints::new(&grid, mover));
    batch.run(py, threads, |route| found.add_trip(route.cells()))?;
    let ranked = found.ranked().into_iter();
    Ok(ranked
        .map(|at| (point(at.place), at.ends.map(point).into(), at.width, at.trips, at.share))
        .collect())
}

/// The labels, each territory's size, the distances, and the three figures of fairness.
type Territories<'py> = (Array<'py, i32>, Vec<u64>, Array<'py, f64>, (f64, f64, f64));

#[pyfunction]
pub fn bases<'py>(
    py: Python<'py>,
    grid: &Grid,
    places: Points,
    options: &Options,
    threads: usize,
) -> Result<Territories<'py>> {
    let places = cells(&places)?;
    let (grid, fields) = grid.with_mover(&options.0, |grid, _| {
        let field =
            |&place: &Cell| Ok((place, options.0.flow(FlowRequest::from_start(place), grid)?));
        places.iter().map(field).collect::<Result<Vec<_>>>()
    })?;
    let bases =
        with_team(py, threads, |team| Ok(Bases::from_fields(&grid, &mut team.solver, fields)?))?;
    let (count, fairness) = (places.len(), bases.fairness());
    let distance = |pair| bases.distance(pair / count, pair % count).unwrap_or(f64::INFINITY);
    Ok((
        raster(py, bases.territories().clone()),
        (0..count).map(|base| bases.territory_size(base)).collect(),
        table(py, (count, count), (0..count * count).map(distance).collect()),
        (fairness.territory, fairness.nearest, fairness.mean_distance),
    ))
}
