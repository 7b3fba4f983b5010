//! Running a scenario so that its methods can be compared.
//!
//! Each pass warms up first, and the runs take turns pass by pass, so that neither their order nor
//! a drift in the machine's speed favours one.

use std::path::Path;

use super::family::family;
use super::run::{Detail, Sample, Setup};
use super::{Analysis, Entry, Grain, Replay, Run};
use crate::formats::{FormatError, Query, Scenario, ScenarioStep};
use crate::portions::Portions;
use crate::{Grid, IndexOptions, Method, Mover, MoverId, Request, Solver};

#[doc(hidden)]
impl Analysis {
    /// Runs an entry's scenario, if it has one. `progress` hears how many more answers were given.
    pub fn runs(
        &self,
        entry: &Entry,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Vec<Run>, FormatError> {
        let Some(path) = &entry.scenario else { return Ok(Vec::new()) };
        self.validate()?;
        let scenario = Scenario::open(path, &self.map_options)?;
        let grid =
            entry.map.as_ref().map_or_else(|| scenario.grid(), |map| scenario.grid_from(map))?;
        let queries = count_queries(scenario)?;
        let mut pass = |setup| {
            let pass = Pass::begin(self, path, grid.clone(), setup, progress);
            pass.and_then(|pass| pass.play(queries)).map_err(|error| error.in_file(path))
        };

        let mut runs = self.setups().map(&mut pass).collect::<Result<Vec<_>, _>>()?;
        let family = family([&**path].into_iter().chain(entry.map.as_deref()));
        runs.iter_mut().for_each(|run| run.family.clone_from(&family));
        for _ in 1..self.repeat {
            runs.iter_mut()
                .try_for_each(|run| pass(run.setup).map(|again| run.keep_faster(again)))?;
        }
        let references = self.references().map(pass).collect::<Result<Vec<_>, _>>()?;
        for index in 0..runs.len() {
            let corners = runs[index].setup.corners;
            let is_exact = |run: &&Run| run.setup.corners == corners && run.setup.method.is_exact();
            let exact = runs.iter().chain(&references).find(is_exact).map(|run| &run.answers);
            let costs: Vec<_> = exact.into_iter().flatten().map(|answer| answer.cost).collect();
            runs[index].answers.iter_mut().zip(costs).for_each(|(own, cost)| own.cheapest = cost);
        }
        Ok(runs)
    }

    /// How many answers [`runs`](Self::runs) will report, or 0 if the scenario cannot be read.
    pub fn answers(&self, entry: &Entry) -> u64 {
        let open = |path| Scenario::open(path, &self.map_options);
        let queries =
            entry.scenario.as_ref().and_then(|path| open(path).and_then(count_queries).ok());
        let passes = self.setups().count() as u64 * u64::from(self.repeat)
            + self.references().count() as u64;
        queries.unwrap_or(0).min(self.sample).saturating_mul(passes)
    }

    fn setups(&self) -> impl Iterator<Item = Setup> {
        self.corners.iter().flat_map(move |&corners| {
            self.methods.iter().flat_map(move |&method| {
                self.prepared.iter().map(move |&is_prepared| Setup { method, corners, is_prepared })
            })
        })
    }

    /// The passes that find the cheapest costs, if none of the methods does.
    fn references(&self) -> impl Iterator<Item = Setup> {
        let is_needed = !self.methods.iter().any(|method| method.is_exact());
        let rules = self.corners.iter().filter(move |_| is_needed);
        rules.map(|&corners| Setup { method: Method::Auto, corners, is_prepared: false })
    }
}

/// This also finds a bad row before any search.
fn count_queries(mut scenario: Scenario) -> Result<u64, FormatError> {
    scenario
        .try_fold(0, |count, step| Ok(count + u64::from(matches!(step?, ScenarioStep::Query(_)))))
}

impl Run {
    /// Whatever else the machine does can only add time, so the least is the best estimate.
    fn keep_faster(&mut self, again: Self) {
        let pairs = self.answers.iter_mut().zip(again.answers);
        pairs.for_each(|(own, other)| own.nanos = own.nanos.min(other.nanos));
        let seconds = again.pass_seconds[0];
        self.pass_seconds.insert(self.pass_seconds.partition_point(|&own| own < seconds), seconds);
        self.tally = again.tally.or_faster(Some(std::mem::take(&mut self.tally)));
    }
}

struct Pass<'a> {
    analysis: &'a Analysis,
    progress: &'a mut dyn FnMut(u64),
    /// Its own, so that the memory is this run's alone.
    solver: Solver,
    replay: Replay,
    mover: MoverId,
    /// Lines and their queries.
    batch: Vec<(u64, Query)>,
    run: Run,
}

impl<'a> Pass<'a> {
    fn begin(
        analysis: &'a Analysis,
        path: &Path,
        mut grid: Grid,
        setup: Setup,
        progress: &'a mut dyn FnMut(u64),
    ) -> Result<Self, FormatError> {
        let mover = grid.add_mover(Mover::new().corners(setup.corners))?;
        let has_published_rules = setup.method.is_exact() && setup.corners == Default::default();
        let index = setup.is_prepared.then(|| IndexOptions::new().labels(analysis.labels));
        let mut replay = Replay::new(grid, index, analysis.check && has_published_rules);
        (replay.portions, replay.is_cold) = (Portions::TIMED, true);
        let mut solver = analysis.solver();
        solver.set_timed(true);
        let (family, pass_seconds, tally, answers, details, batch) = Default::default();
        let run = Run {
            scenario: path.into(),
            family,
            setup,
            pass_seconds,
            tally,
            search_bytes: 0,
            answers,
            details,
        };
        Ok(Self { analysis, progress, solver, replay, mover, batch, run })
    }

    fn play(mut self, queries: u64) -> Result<Run, FormatError> {
        let mut scenario = Scenario::open(&self.run.scenario, &self.analysis.map_options)?;
        // Bresenham's error term spaces the sample evenly, each in the middle of its stretch.
        let (wanted, mut due) = (self.analysis.sample.min(queries), queries / 2);
        while let Some(step) = scenario.next() {
            match step? {
                ScenarioStep::Query(query) => {
                    due += wanted;
                    if due >= queries {
                        due -= queries;
                        self.batch.push((scenario.line(), query));
                    }
                    if self.batch.len() == Replay::BATCH {
                        self.solve_batch()?;
                    }
                }
                ScenarioStep::Patch(patch) => {
                    self.solve_batch()?;
                    self.replay.patch(&patch)?;
                }
            }
        }
        self.solve_batch()?;
        let tally = self.replay.finish();
        let pass_seconds = vec![tally.solve_time.as_secs_f64()];
        Ok(Run { tally, pass_seconds, search_bytes: self.solver.memory(), ..self.run })
    }

    fn solve_batch(&mut self) -> Result<(), FormatError> {
        let (batch, method) = (std::mem::take(&mut self.batch), self.run.setup.method);
        let request = |(_, query): &(u64, Query)| {
            Request::new(query.start(), query.goal()).mover(self.mover).method(method)
        };
        let requests: Vec<_> = batch.iter().map(request).collect();
        let row = |index: usize| Some(batch[index]);
        self.replay.solve(&mut self.solver, &requests, row, |_, portion, routes| {
            for (&(line, query), route) in batch[portion].iter().zip(routes) {
                let (cost, work, stats) = (route.cost(), route.work(), route.stats());
                let (bucket, nanos) = (query.bucket(), stats.nanos);
                self.run.answers.push(Sample { bucket, cost, cheapest: None, work, nanos });
                if self.analysis.grain == Grain::Query {
                    self.run.details.push(Detail { line, query, status: route.status(), stats });
                }
            }
            (self.progress)(routes.len() as u64);
            Ok(())
        })
    }
}
