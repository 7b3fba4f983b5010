//! A map and the trips on it, for the commands that count or draw many routes.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use gridswarm::measure::spread_trips;
use gridswarm::vocabulary::Options;
use gridswarm::{Cell, Grid, MoverId, RouteRef, Solver};

use super::files::has_extension;
use super::job::{Answer, Job, Listener, Settings};
use super::map_args::MapArgs;
use super::messages::warn;
use super::path::{ask, cell};
use super::progress::Progress;
use super::requests::{Action, RequestFile, at_line};
use super::terrain_args::TerrainArgs;

const DEFAULT_TRIPS: u32 = 2000;
/// How many trips are solved, and so held, at a time.
const BATCH: usize = 512;

#[derive(Args)]
pub struct TripArgs {
    /// A map, a scenario, or a request file with --map
    input: PathBuf,

    /// The map of a request file [default: the one that the scenario names]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,

    /// A base; on a map, the trips then go from each base to each other (repeatable)
    #[arg(long = "base", value_name = "X,Y", value_parser = cell, allow_hyphen_values = true)]
    pub bases: Vec<Cell>,

    /// How many trips to spread evenly over a map [default: 2,000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    trips: Option<u32>,

    #[command(flatten)]
    terrain: TerrainArgs,
}

pub enum Trips {
    /// The requests of a file, and its map before any edit.
    File(Box<(RequestFile, Grid)>),
    Between(Vec<Cell>),
    Spread(u32),
}

impl TripArgs {
    /// The map as the input's last edit leaves it, and the trips.
    pub fn open(&self, map_args: &MapArgs, options: &Options) -> Result<(Grid, Trips)> {
        if self.map.is_none() && !has_extension(&self.input, &["scen", "csv", "jsonl"]) {
            let trips = match self.trips {
                None if self.bases.len() > 1 => Trips::Between(self.bases.clone()),
                count => Trips::Spread(count.unwrap_or(DEFAULT_TRIPS)),
            };
            return Ok((self.terrain.lay(map_args.load(&self.input)?, map_args)?, trips));
        }
        self.warn_of_count("with a file of requests");
        let mut file = RequestFile::open(&self.input, map_args)?;
        let loaded = self.terrain.lay(file.grid(self.map.as_deref())?, map_args)?;
        let mut grid = loaded.clone();
        file.for_each(&Arc::new(options.clone()), &mut |step| match step.action {
            Action::Edit(edit) => at_line(grid.apply(&edit), &self.input, step.line),
            Action::Patch(patch) => at_line(patch.apply(&mut grid), &self.input, step.line),
            _ => Ok(()),
        })?;
        Ok((grid, Trips::File(Box::new((file, loaded)))))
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
    /// Gives `take` the answer for each trip. `grid` is the one that came with them.
    pub fn solve(
        self,
        options: &Options,
        grid: &mut Grid,
        solver: &mut Solver,
        mut take: impl FnMut(RouteRef),
    ) -> Result<()> {
        let mover = grid.add_mover(options.mover(grid)?)?;
        let pairs: Box<dyn Iterator<Item = (Cell, Cell)>>;
        let count = match self {
            Self::File(opened) => {
                let (mut file, loaded) = *opened;
                let settings = Settings { defaults: options.clone().into(), ..Settings::default() };
                let mut job = Job::check(&mut file, loaded, settings)?;
                let progress = Progress::new(job.contents().answers, "requests");
                return job.run(solver, &mut Gatherer { take, progress, answers: 0 }).map(drop);
            }
            Self::Between(bases) => {
                check_bases(&bases, grid, mover)?;
                let count = bases.len() as u64;
                let all = (0..count * count).map(move |pair| [pair / count, pair % count]);
                let others = all.filter(|[from, to]| from != to);
                pairs =
                    Box::new(others.map(move |ends| ends.map(|end| bases[end as usize]).into()));
                count * (count - 1)
            }
            Self::Spread(count) => {
                pairs = Box::new(spread_trips(grid, mover).take(count as usize));
                count.into()
            }
        };
        let (mut pairs, progress, mut done) = (pairs.peekable(), Progress::new(count, "trips"), 0);
        while pairs.peek().is_some() {
            let batch =
                pairs.by_ref().take(BATCH).map(|(start, goal)| ask(start, goal, options, grid));
            let requests = batch.collect::<Result<Vec<_>>>()?;
            solver.solve(grid, &requests).iter().for_each(&mut take);
            done += requests.len() as u64;
            progress.set(done);
        }
        Ok(())
    }
}

struct Gatherer<F> {
    take: F,
    progress: Progress,
    answers: u64,
}

impl<F: FnMut(RouteRef)> Listener for Gatherer<F> {
    fn answer(&mut self, answer: &Answer) -> Result<()> {
        (self.take)(answer.route);
        self.answers += 1;
        Ok(())
    }

    fn pause(&mut self) -> Result<()> {
        self.progress.set(self.answers);
        Ok(())
    }
}
