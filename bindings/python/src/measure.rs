//! Cost fields, and the library's measurements of a map.

use gridswarm::measure::{self, Bases, ChokePoints, Sources, Traffic};
use gridswarm::vocabulary::Target;
use gridswarm::{Cell, DistanceRequest, FlowField, FlowRequest, Raster, Rect};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use crate::arrays::{Array, Point, Points, bounds_of, cells, point, points, raster, table, values};
use crate::batch::Batch;
use crate::error::Result;
use crate::grid::Grid;
use crate::options::{Options, TargetArgument};
use crate::threads::{Signals, with_team};

#[pyclass(frozen, module = "gridswarm._native")]
pub struct Field {
    field: FlowField,
    bounds: Rect,
}

#[pymethods]
impl Field {
    /// The field and its costs. With `each_must_stand`, a list of cells is one of separate sources.
    #[staticmethod]
    fn compute<'py>(
        py: Python<'py>,
        grid: &Grid,
        sources: TargetArgument,
        towards: bool,
        each_must_stand: bool,
        options: &Options,
        threads: usize,
    ) -> Result<(Self, Array<'py, f64>)> {
        let (options, target) = (&options.0, sources.into_target()?);
        let (grid, request) = grid.with_mover(options, |grid, mover| {
            match &target {
                Target::Cell(cell) if each_must_stand => {
                    Sources::points([*cell]).check(grid, mover)?
                }
                Target::Cells(cells) if each_must_stand => {
                    Sources::points(cells).check(grid, mover)?
                }
                _ => {}
            }
            let begin = if towards { FlowRequest::towards } else { FlowRequest::from_sources };
            Ok(options.flow(begin(options.goal(&target, grid)?), grid)?)
        })?;
        let with_costs = |field| (measure::costs(&grid, &field), field);
        let (costs, field) = with_team(py, threads, |team| {
            Ok(team.solver.flow_fields(&grid, &[request]).remove(0).map(with_costs)?)
        })?;
        Ok((Self { field, bounds: grid.bounds() }, raster(py, costs)))
    }

    fn is_empty(&self) -> bool {
        self.field.bounds().is_empty()
    }

    /// For each cell, row by row, its neighbour on the way to the source, or (-1, -1).
    fn next<'py>(&self, py: Python<'py>) -> Array<'py, i64> {
        let next = |cell| self.field.next(cell).unwrap_or(Cell::new(-1, -1));
        points(py, self.bounds.cells().map(next))
    }
}

/// The label of the nearest source, and its cost. `sources` are points, or else patches.
#[pyfunction]
pub fn allocation<'py>(
    py: Python<'py>,
    grid: &Grid,
    sources: PyReadonlyArray2<i32>,
    are_patches: bool,
    towards: bool,
    options: &Options,
) -> Result<(Array<'py, i32>, Array<'py, f64>)> {
    let sources = match are_patches {
        true => {
            Sources::patches(&Raster::new(bounds_of(&sources, (0, 0)), values(&sources)?.to_vec())?)
        }
        false => Sources::points(cells(&sources)?),
    };
    let (grid, request) = grid.with_mover(&options.0, |grid, mover| {
        sources.check(grid, mover)?;
        let begin = if towards { FlowRequest::towards } else { FlowRequest::from_sources };
        Ok(options.0.flow(begin(sources.goal()), grid)?)
    })?;
    let both = |field| (sources.allocate(&grid, &field), measure::costs(&grid, &field));
    let (labels, costs) = py.detach(|| grid.flow_field(&request).map(both))?;
    Ok((raster(py, labels), raster(py, costs)))
}

/// The table, unless an option needs a search for each goal.
#[pyfunction]
pub fn distances<'py>(
    py: Python<'py>,
    grid: &Grid,
    starts: Points,
    goals: Points,
    options: &Options,
    threads: usize,
) -> Result<Option<Array<'py, f64>>> {
    if !options.0.changed().all(|key| key.suits_a_table()) {
        return Ok(None);
    }
    let request = DistanceRequest::new(cells(&starts)?, cells(&goals)?);
    let (grid, request) =
        grid.with_mover(&options.0, |grid, _| Ok(options.0.distances(request.clone(), grid)?))?;
    let found = with_team(py, threads, |team| {
        let (mut signals, mut heard) = (Signals::new(), Ok(()));
        let found = team.solver.distances_while(&grid, &request, &mut || {
            heard = signals.check();
            heard.is_ok()
        })?;
        heard.map(|()| found)
    })?;
    Ok(found.map(|found| table(py, found.shape(), found.into_values())))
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
) -> Result<Array<'py, f64>> {
    let mut traffic = Traffic::new(&grid.snapshot());
    Batch::pairs(grid, &starts, &goals, options)?.share(py, threads, |trip| traffic.add(trip))?;
    Ok(raster(py, traffic.into_raster()))
}

/// Its place, ends, width, trips and share.
type ChokePoint = (Point, (Point, Point), f64, f64, f64);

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
    batch.share(py, threads, |trip| found.add_trip(trip))?;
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
    let (grid, fields) = grid.with_mover(&options.0, |grid, mover| {
        Sources::points(&places).check(grid, mover)?;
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
