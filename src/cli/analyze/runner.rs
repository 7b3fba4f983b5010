//! Running scenarios by each method and corner rule.

use std::sync::Arc;

use anyhow::Result;
use gridswarm::vocabulary::Options;
use gridswarm::{Corners, Grid, Method, Solver};

use super::AnalyzeArgs;
use super::dataset::ScenarioFile;
use super::trial::{Detail, Group, Sample, Summary, Trial};
use crate::cli::job::{Answer, Job, Listener, Settings};
use crate::cli::progress::Progress;
use crate::cli::requests::RequestFile;

pub struct Runner<'a> {
    pub args: &'a AnalyzeArgs,
    pub pool: &'a Arc<rayon::ThreadPool>,
    pub progress: Option<Progress>,
    /// In all runs so far.
    pub answers: u64,
}

impl Runner<'_> {
    pub fn run_all(&mut self, scenario: &ScenarioFile) -> Result<Vec<Trial>> {
        let mut file = RequestFile::open(&scenario.path, &self.args.map_args)?;
        let grid = file.grid(scenario.map.as_deref())?;
        let mut trials = Vec::new();
        for &corners in &self.args.corners {
            for &algorithm in &self.args.algorithm {
                trials.push(self.run(scenario, &mut file, grid.clone(), algorithm, corners)?);
            }
        }
        Ok(trials)
    }

    fn run(
        &mut self,
        scenario: &ScenarioFile,
        file: &mut RequestFile,
        mut grid: Grid,
        method: Method,
        corners: Corners,
    ) -> Result<Trial> {
        let mut options = Options::new();
        options.set_text("algorithm", &[&method.to_string()])?;
        options.set_text("corners", &[&corners.to_string()])?;
        // Labelling the regions would otherwise be timed as part of the first queries.
        let mover = grid.add_mover(options.mover(&grid)?)?;
        grid.region(mover, grid.bounds().origin());
        // A solver of its own, so that its memory is this run's alone.
        let mut solver = Solver::with_pool(self.pool.clone());
        solver.set_timed(true);

        let AnalyzeArgs { prepare, no_check, .. } = *self.args;
        let defaults = Arc::new(options);
        let mut job = Job::check(file, grid, Settings { defaults, prepare, no_check })?;
        let mut log = Log { runner: self, samples: Vec::new(), details: Vec::new() };
        let tally = job.run(&mut solver, &mut log)?;
        let summary = Summary {
            scenario: scenario.path.clone(),
            map: scenario.map.clone(),
            method,
            corners,
            tally,
            all: Group::of(&log.samples),
            search_bytes: solver.memory(),
        };
        Ok(Trial { summary, samples: log.samples, details: log.details })
    }
}

struct Log<'r, 'a> {
    runner: &'r mut Runner<'a>,
    samples: Vec<Sample>,
    details: Vec<Detail>,
}

impl Listener for Log<'_, '_> {
    fn answer(&mut self, &Answer { line, ask, route, .. }: &Answer) -> Result<()> {
        let Some(query) = ask.query else { return Ok(()) };
        let (bucket, stats) = (query.bucket(), route.stats());
        self.samples.push(Sample {
            bucket,
            cost: route.cost(),
            work: route.work(),
            nanos: stats.nanos,
        });
        if self.runner.args.stats {
            self.details.push(Detail { line, query, status: route.status(), stats });
        }
        self.runner.answers += 1;
        Ok(())
    }

    /// Even without a progress bar, since small portions hold few waypoints at a time.
    fn is_impatient(&self) -> bool {
        true
    }

    fn pause(&mut self) -> Result<()> {
        self.runner.progress.iter().for_each(|progress| progress.set(self.runner.answers));
        Ok(())
    }
}
