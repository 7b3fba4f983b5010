//! A grid that threads share. A search works on the grid as it was when the call began, and an
//! edit meanwhile copies the pieces that it changes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use gridswarm::{Budget, Edit, Error, MAX_MOVERS, MoverId, Raster, Request, vocabulary};
use numpy::PyReadonlyArray2;
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::arrays::{Array, Point, bounds_of, cell, point, points, values};
use crate::error::Result;
use crate::options::{Options, TargetArgument};
use crate::threads::with_team;

/// Each mover takes memory and slows edits, and a sweep over an option makes one for each value.
const MOST_UNPREPARED_MOVERS: usize = 8;

/// The grid, and how often it was edited or its index changed.
#[pyclass(frozen, module = "gridswarm._native")]
pub struct Grid(Mutex<Arc<gridswarm::Grid>>, AtomicU64);

/// Its status, cost, work, waypoints, hops and target.
type Route<'py> = (&'static str, f64, u64, Array<'py, i64>, Vec<usize>, Option<Point>);

impl From<gridswarm::Grid> for Grid {
    fn from(grid: gridswarm::Grid) -> Self {
        Self(Mutex::new(Arc::new(grid)), AtomicU64::new(0))
    }
}

impl Grid {
    pub fn snapshot(&self) -> Arc<gridswarm::Grid> {
        self.0.lock().clone()
    }

    /// `change` must not release the GIL, nor call into Python.
    pub fn edit<T>(&self, change: impl FnOnce(&mut gridswarm::Grid) -> T) -> T {
        self.1.fetch_add(1, Ordering::Relaxed);
        change(Arc::make_mut(&mut self.0.lock()))
    }

    /// What `ask` makes of the grid once it has the mover of `options`, and that grid.
    pub fn with_mover<T>(
        &self,
        options: &vocabulary::Options,
        ask: impl FnOnce(&mut gridswarm::Grid, MoverId) -> Result<T>,
    ) -> Result<(Arc<gridswarm::Grid>, T)> {
        let mut shared = self.0.lock();
        let grid = Arc::make_mut(&mut shared);
        let mover = options.mover(grid)?;
        if has_movers_to_spare(grid) && grid.movers().all(|(_, known)| *known != mover) {
            grid.forget_movers();
        }
        let mover = grid.add_mover(mover)?;
        let asked = ask(grid, mover)?;
        Ok((shared.clone(), asked))
    }

    pub fn for_mover(&self, options: &Options) -> Result<(Arc<gridswarm::Grid>, MoverId)> {
        self.with_mover(&options.0, |_, mover| Ok(mover))
    }
}

fn has_movers_to_spare(grid: &gridswarm::Grid) -> bool {
    let has_index = || grid.movers().skip(1).any(|(mover, _)| grid.is_prepared(mover));
    let count = grid.movers().count();
    count == MAX_MOVERS || (count >= MOST_UNPREPARED_MOVERS && !has_index())
}

#[pymethods]
impl Grid {
    #[new]
    fn new(py: Python, numbers: PyReadonlyArray2<f32>, meaning: Option<&str>) -> Result<Self> {
        let raster = Raster::new(bounds_of(&numbers, (0, 0)), values(&numbers)?.to_vec())?;
        let meaning = meaning.map(str::parse).transpose()?;
        Ok(py.detach(|| raster.to_grid_as(meaning))?.into())
    }

    #[staticmethod]
    fn restore(py: Python, saved: &[u8]) -> Result<Self> {
        with_team(py, 0, |team| Ok(team.pool.install(|| gridswarm::Grid::restore(saved))?.into()))
    }

    fn save(&self, py: Python) -> Vec<u8> {
        let grid = self.snapshot();
        py.detach(|| grid.save())
    }

    fn copy(&self) -> Self {
        gridswarm::Grid::clone(&self.snapshot()).into()
    }

    fn edits(&self) -> u64 {
        self.1.load(Ordering::Relaxed)
    }

    fn shape(&self) -> (u32, u32) {
        let bounds = self.snapshot().bounds();
        (bounds.height, bounds.width)
    }

    fn layers(&self) -> Vec<String> {
        self.snapshot().layers().map(|(_, name)| name.to_owned()).collect()
    }

    fn cost_maps(&self) -> Vec<String> {
        self.snapshot().cost_maps().map(|(_, name)| name.to_owned()).collect()
    }

    fn links(&self) -> Vec<(Point, Point, f64, bool, String)> {
        let grid = self.snapshot();
        let name =
            |kind| grid.link_kinds().filter(|&(id, _)| id == kind).map(|(_, name)| name).collect();
        let links = grid.links();
        links
            .map(|link| {
                (point(link.from), point(link.to), link.cost, link.one_way, name(link.kind))
            })
            .collect()
    }

    fn link(&self, start: Point, end: Point, cost: f64, one_way: bool, kind: String) -> Result<()> {
        let (from, to, kind) = (cell(start), cell(end), Some(kind));
        Ok(self.edit(|grid| grid.apply(&Edit::Link { from, to, cost, one_way, kind }))?)
    }

    fn unlink(&self, start: Point, end: Point) -> Result<()> {
        Ok(self.edit(|grid| grid.apply(&Edit::Unlink(cell(start), cell(end))))?)
    }

    fn path<'py>(
        &self,
        py: Python<'py>,
        start: Point,
        goal: TargetArgument,
        options: &Options,
    ) -> Result<Route<'py>> {
        let (options, target) = (&options.0, goal.into_target()?);
        let (grid, request) = self.with_mover(options, |grid, _| {
            Ok(options.request(Request::new(cell(start), options.goal(&target, grid)?), grid)?)
        })?;
        let route = py.detach(|| grid.solve(&request));
        if let Some(why) = route.invalid() {
            return Err(Error::from(why).into());
        }
        Ok((
            route.status().as_str(),
            route.cost().unwrap_or(f64::INFINITY),
            route.work(),
            points(py, route.waypoints().iter().copied()),
            route.hops().collect(),
            route.target().map(point),
        ))
    }

    fn prepare(&self, py: Python, options: &Options, threads: usize) -> Result<()> {
        let (grid, index) = self.with_mover(&options.0, |grid, _| Ok(options.0.index(grid)?))?;
        let index =
            with_team(py, threads, |team| Ok(team.pool.install(|| grid.build_index(&index))?))?;
        let movers: Vec<_> = grid.movers().map(|(_, mover)| mover.clone()).collect();
        drop(grid);
        Ok(self.edit(|grid| {
            // Another thread may have dropped movers meanwhile. In their old order they get their old ids.
            if !grid.movers().map(|(_, mover)| mover).take(movers.len()).eq(&movers) {
                grid.forget_movers();
                movers.into_iter().try_for_each(|mover| grid.add_mover(mover).map(drop))?;
            }
            grid.install_index(index)
        })?)
    }

    /// It changes the grid in place, and so keeps the GIL. A finite budget uses no pool.
    fn mend_index(&self, work: u32) -> bool {
        self.edit(|grid| grid.mend_index(Budget::work(work.into())))
    }

    /// With `labels`, whether it has those too.
    fn is_prepared(&self, options: &Options, labels: bool) -> Result<bool> {
        let grid = self.snapshot();
        let wanted = options.0.mover(&grid)?;
        Ok(grid.movers().any(|(id, mover)| {
            *mover == wanted && if labels { grid.has_labels(id) } else { grid.is_prepared(id) }
        }))
    }
}
