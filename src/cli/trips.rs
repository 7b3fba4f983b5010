//! A map and the trips on it, for the commands that count or draw many routes.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use gridswarm::measure::{SharedTrip, spread_trips};
use gridswarm::vocabulary::Options;
use gridswarm::{Cell, Grid, MoverId, Request, Route, Solver};

use super::files::has_extension;
use super::map_args::MapArgs;
use super::messages::warn;
use super::path::ask;
use super::progress::Progress;
use super::requests::{Action, RequestFile, at_line};
use super::terrain_args::TerrainArgs;
use super::units::{Location, UnitArgs, Units};

const DEFAULT_TRIPS: u32 = 2000;
/// How many trips are solved, and so held, at a time.
const BATCH: usize = 128;

#[derive(Args)]
pub struct TripArgs {
    /// A map, a scenario, or a request file with --map
    input: PathBuf,

    /// The map of a request file [default: the one that the scenario names]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,

    /// A base; on a map, the trips then go from each base to each other (repeatable)
    #[arg(long = "base", value_name = "X,Y", allow_hyphen_values = true)]
    pub bases: Vec<Location>,

    /// How many trips to spread evenly over a map [default: 2,000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    trips: Option<u32>,

    #[command(flatten)]
    terrain: TerrainArgs,

    #[command(flatten)]
    units: UnitArgs,
}

/// What the flags of a command come to on its map.
pub struct Survey {
    /// As the input's last edit leaves it.
    pub grid: Grid,
    pub units: Units,
    /// With their costs and distances in cell widths.
    pub options: Options,
    pub bases: Vec<Cell>,
}

pub enum Trips {
    /// The requests of a file, its map before any edit, and how many routes they have.
    File(Box<(RequestFile, Grid, u64)>),
    Between(Vec<Cell>),
    Spread(u32),
}

impl TripArgs {
    /// The file of the map, unless a scenario names it. A CSV file without `--map` is a raster.
    pub fn map(&self) -> Option<&Path> {
        let is_map = !has_extension(&self.input, &["scen", "jsonl"]);
        self.map.as_deref().or(is_map.then_some(&self.input))
    }

    pub fn open(&self, map_args: &MapArgs, options: &Options) -> Result<(Survey, Trips)> {
        let mut file = None;
        let grid = if self.map.is_none() && self.map().is_some() {
            let grid = self.terrain.load(&self.input, map_args);
            match has_extension(&self.input, &["csv", "tsv"]) {
                true => grid.context("without --map, a CSV file is itself the map")?,
                false => grid?,
            }
        } else {
            self.warn_of_count("with a file of requests");
            let file = file.insert(RequestFile::open(&self.input, map_args)?);
            self.terrain.lay(file.grid(self.map())?, self.map(), map_args)?
        };
        let units = self.units.of(self.map(), &grid, map_args)?;
        let (bases, in_cells) = (units.cells(&self.bases)?, units.options(options));
        let mut survey = Survey { grid, units, options: in_cells, bases };
        let trips = match (file, self.trips) {
            (Some(mut file), _) => {
                file.set_units(&survey.units)?;
                let (loaded, grid, mut count) = (survey.grid.clone(), &mut survey.grid, 0);
                file.for_each(&Arc::new(options.clone()), &mut |step| {
                    let checked = match &step.action {
                        Action::Ask(ask) => {
                            ask.valid_request(grid).map(|_| count += ask.starts().len())
                        }
                        Action::Edit(edit) => grid.apply(edit).map_err(Into::into),
                        Action::Patch(patch) => patch.apply(grid).map_err(Into::into),
                        _ => Ok(()),
                    };
                    at_line(checked, &self.input, step.line)
                })?;
                Trips::File(Box::new((file, loaded, count as u64)))
            }
            (None, None) if survey.bases.len() > 1 => Trips::Between(survey.bases.clone()),
            (None, count) => Trips::Spread(count.unwrap_or(DEFAULT_TRIPS)),
        };
        Ok((survey, trips))
    }

    pub fn warn_of_count(&self, why: &str) {
        self.trips.inspect(|_| warn(&format!("--trips does nothing {why}")));
    }
}

/// Refuses a base from which nothing could be measured.
pub fn check_bases(bases: &[Cell], grid: &Grid, mover: MoverId) -> Result<()> {
    for &base in bases {
        let bounds = grid.bounds();
        ensure!(bounds.contains(base), "the base {base} is outside the map, which is {bounds}");
        ensure!(grid.can_stand(mover, base), "the unit cannot stand at the base {base}");
    }
    Ok(())
}

impl Trips {
    /// Gives `take` each trip's route, and if it is to `share`, all the ways that are as cheap.
    /// `stated` are the options as their flags have them.
    pub fn solve(
        self,
        (survey, stated): (&mut Survey, &Options),
        solver: &mut Solver,
        share: bool,
        take: &mut dyn FnMut(&Route, &SharedTrip),
    ) -> Result<()> {
        let Survey { grid, options, .. } = survey;
        let mover = grid.add_mover(options.mover(grid)?)?;
        let count = match &self {
            Self::File(opened) => opened.2,
            Self::Between(bases) => (bases.len() * (bases.len() - 1)) as u64,
            Self::Spread(count) => (*count).into(),
        };
        let progress = Progress::new(count, "trips");
        let mut batch = Batch { requests: Vec::new(), solver, share, take, progress, done: 0 };
        match self {
            Self::File(opened) => {
                let (mut file, mut grid, _) = *opened;
                file.for_each(&Arc::new(stated.clone()), &mut |step| {
                    match step.action {
                        Action::Ask(ask) => batch.add(ask.request(&mut grid)?, &grid),
                        Action::Edit(edit) => batch.solve(&mut grid).apply(&edit)?,
                        Action::Patch(patch) => patch.apply(batch.solve(&mut grid))?,
                        Action::Prepare(_) => {}
                    }
                    Ok(())
                })?;
                batch.solve(&mut grid);
            }
            Self::Between(bases) => {
                check_bases(&bases, grid, mover)?;
                for (from, &start) in bases.iter().enumerate() {
                    for (_, &goal) in bases.iter().enumerate().filter(|&(to, _)| to != from) {
                        batch.add(ask(start, goal, options, grid)?, grid);
                    }
                }
            }
            Self::Spread(count) => {
                for (start, goal) in spread_trips(grid, mover).take(count as usize) {
                    batch.add(ask(start, goal, options, grid)?, grid);
                }
            }
        }
        batch.solve(grid);
        Ok(())
    }
}

struct Batch<'a> {
    requests: Vec<Request<'static>>,
    solver: &'a mut Solver,
    share: bool,
    take: &'a mut dyn FnMut(&Route, &SharedTrip),
    progress: Progress,
    done: u64,
}

impl Batch<'_> {
    fn add(&mut self, request: Request<'static>, grid: &Grid) {
        self.requests.push(request);
        if self.requests.len() == BATCH {
            self.solve(grid);
        }
    }

    /// Answers those so far, and hands back the grid, which may then be edited.
    fn solve<G: Deref<Target = Grid>>(&mut self, grid: G) -> G {
        let mut take = |route: &Route, trip: &SharedTrip| {
            self.done += 1;
            (self.take)(route, trip);
        };
        if self.share {
            SharedTrip::for_each(&grid, self.solver, &self.requests, take);
        } else {
            let routes = self.solver.solve(&grid, &self.requests).iter();
            routes.for_each(|route| take(&route.to_route(), &SharedTrip::default()));
        }
        self.requests.clear();
        self.progress.set(self.done);
        grid
    }
}
