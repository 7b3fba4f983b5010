//! Many requests on many threads, in portions between which Ctrl-C is heard.

use std::sync::Arc;

use gridswarm::front_end::Portions;
use gridswarm::measure::SharedTrip;
use gridswarm::vocabulary::{self, Target};
use gridswarm::{Cell, Error, Request, RouteRef, Solver, Status};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::arrays::{Array, Points, cells, points};
use crate::error::{Failure, Result};
use crate::grid::Grid;
use crate::options::{Options, TargetArgument};
use crate::threads::{Signals, with_team};

/// Starts and goals: one goal a start, or else a group of all the starts for each goal.
pub struct Batch<'a> {
    grid: Arc<gridswarm::Grid>,
    options: &'a vocabulary::Options,
    starts: Vec<Cell>,
    goals: Vec<Target>,
    is_grouped: bool,
}

impl<'a> Batch<'a> {
    pub fn pairs(
        grid: &Grid,
        starts: &Points,
        goals: &Points,
        options: &'a Options,
    ) -> Result<Self> {
        let goals = cells(goals)?.into_iter().map(Target::Cell).collect();
        let batch = Self { is_grouped: false, ..Self::groups(grid, starts, goals, options)? };
        if batch.starts.len() != batch.goals.len() {
            return Err(Failure::value("there must be as many starts as goals"));
        }
        Ok(batch)
    }

    pub fn groups(
        grid: &Grid,
        starts: &Points,
        goals: Vec<Target>,
        options: &'a Options,
    ) -> Result<Self> {
        let options = &options.0;
        // Bad options are refused even if there is no request.
        let (grid, ()) = grid.with_mover(options, |grid, _| {
            let goal = options.goal(&Target::Cell(Cell::default()), grid)?;
            Ok(options.request(Request::new((0, 0), goal), grid)?.validate(grid)?)
        })?;
        Ok(Self { grid, options, starts: cells(starts)?, goals, is_grouped: true })
    }

    /// Gives `take` each route in order, without the GIL.
    pub fn run(
        &self,
        py: Python,
        threads: usize,
        mut take: impl FnMut(RouteRef) + Send,
    ) -> Result<()> {
        self.in_portions(py, threads, &mut |solver, requests| {
            for route in solver.solve(&self.grid, requests) {
                route.invalid().map_or(Ok(()), |why| Err(Error::from(why)))?;
                take(route);
            }
            Ok(())
        })
    }

    /// The same with all the cheapest ways of each trip.
    pub fn share(
        &self,
        py: Python,
        threads: usize,
        mut take: impl FnMut(&SharedTrip) + Send,
    ) -> Result<()> {
        self.in_portions(py, threads, &mut |solver, requests| {
            SharedTrip::for_each(&self.grid, solver, requests, |_, trip| take(trip));
            Ok(())
        })
    }

    fn in_portions(
        &self,
        py: Python,
        threads: usize,
        answer: &mut (dyn FnMut(&mut Solver, &[Request]) -> Result<()> + Send),
    ) -> Result<()> {
        with_team(py, threads, |team| {
            // Making a request may add a mover, so it needs a grid of its own.
            let mut definitions = gridswarm::Grid::clone(&self.grid);
            let (mut signals, mut requests, mut portions) =
                (Signals::new(), Vec::new(), Portions::SMALL);
            portions.each(self.goals.len(), team.solver.threads(), |portion| {
                requests.clear();
                for index in portion {
                    requests.push(self.request(index, &mut definitions)?);
                }
                answer(&mut team.solver, &requests)?;
                signals.check()
            })
        })
    }

    fn request(&self, index: usize, grid: &mut gridswarm::Grid) -> Result<Request<'static>> {
        let goal = self.options.goal(&self.goals[index], grid)?;
        let request = match self.is_grouped {
            true => Request::group(&self.starts, goal),
            false => Request::new(self.starts[index], goal),
        };
        Ok(self.options.request(request, grid)?)
    }
}

type Column<'py, T> = Bound<'py, PyArray1<T>>;

/// The routes of a batch, as the fields of Python's `Routes`.
#[derive(IntoPyObject)]
pub struct Columns<'py>(
    Column<'py, u8>,
    Column<'py, f64>,
    Column<'py, u64>,
    Array<'py, i64>,
    Column<'py, i64>,
    Array<'py, i64>,
    Column<'py, i64>,
);

#[derive(Default)]
struct Gathered {
    /// Places in [`Status::ALL`].
    statuses: Vec<u8>,
    costs: Vec<f64>,
    work: Vec<u64>,
    targets: Vec<Cell>,
    /// Where each route's waypoints end.
    ends: Vec<i64>,
    waypoints: Vec<Cell>,
    /// The waypoints that are left by a link.
    hops: Vec<i64>,
}

impl Gathered {
    fn add(&mut self, route: RouteRef, keeps_path: bool) {
        let status = Status::ALL.iter().position(|&status| status == route.status());
        self.statuses.push(status.unwrap_or_default() as u8);
        self.costs.push(route.cost().unwrap_or(f64::INFINITY));
        self.work.push(route.work());
        self.targets.push(route.target().unwrap_or_default());
        if keeps_path {
            self.hops.extend(route.hops().map(|hop| (self.waypoints.len() + hop) as i64));
            self.waypoints.extend_from_slice(route.waypoints());
        }
        self.ends.push(self.waypoints.len() as i64);
    }
}

#[derive(FromPyObject)]
pub enum Goals<'py> {
    Pairs(Points<'py>),
    Groups(Vec<TargetArgument<'py>>),
}

/// `goals` is an array with a goal for each start, or a list of goals for the whole group.
#[pyfunction]
pub fn solve<'py>(
    py: Python<'py>,
    grid: &Grid,
    starts: Points,
    goals: Goals,
    options: &Options,
    threads: usize,
    keep_paths: bool,
) -> Result<Columns<'py>> {
    let batch = match goals {
        Goals::Pairs(goals) => Batch::pairs(grid, &starts, &goals, options)?,
        Goals::Groups(goals) => {
            let targets = goals.into_iter().map(TargetArgument::into_target);
            Batch::groups(grid, &starts, targets.collect::<Result<_>>()?, options)?
        }
    };
    let mut all = Gathered::default();
    batch.run(py, threads, |route| all.add(route, keep_paths))?;
    Ok(Columns(
        all.statuses.into_pyarray(py),
        all.costs.into_pyarray(py),
        all.work.into_pyarray(py),
        points(py, all.targets),
        all.ends.into_pyarray(py),
        points(py, all.waypoints),
        all.hops.into_pyarray(py),
    ))
}
