//! The routes of a request file, gathered for drawing.

use std::sync::Arc;

use anyhow::Result;
use gridswarm::vocabulary::Options;
use gridswarm::{Cell, Grid, Solver};

use super::overlay::Counts;
use crate::cli::job::{Answer, Job, Listener, Settings};
use crate::cli::progress::Progress;
use crate::cli::requests::{Action, RequestFile, at_line};

pub struct Trips {
    /// The waypoints of each.
    pub routes: Vec<Vec<Cell>>,
    pub traffic: Option<Counts>,
    keeps_routes: bool,
}

impl Trips {
    pub fn new(keeps_routes: bool, traffic: Option<Counts>) -> Self {
        Self { routes: Vec::new(), traffic, keeps_routes }
    }

    /// Answers the file's requests if they are wanted, and leaves `grid` as its last edit does.
    pub fn play(
        &mut self,
        file: &mut RequestFile,
        defaults: &Arc<Options>,
        grid: &mut Grid,
        solver: &mut Solver,
    ) -> Result<()> {
        if self.keeps_routes || self.traffic.is_some() {
            let settings = Settings { defaults: defaults.clone(), ..Settings::default() };
            let mut job = Job::check(file, grid.clone(), settings)?;
            let progress = Progress::new(job.contents().answers, "requests");
            job.run(solver, &mut Gatherer { trips: self, progress, answers: 0 })?;
        }
        let path = file.path().to_owned();
        file.for_each(defaults, |step| match step.action {
            Action::Edit(edit) => {
                at_line(edit.check(grid).and_then(|()| edit.apply(grid)), &path, step.line)
            }
            _ => Ok(()),
        })
    }
}

struct Gatherer<'a> {
    trips: &'a mut Trips,
    progress: Progress,
    answers: u64,
}

impl Listener for Gatherer<'_> {
    fn answer(&mut self, Answer { route, .. }: &Answer) -> Result<()> {
        if self.trips.keeps_routes {
            self.trips.routes.push(route.waypoints().to_vec());
        }
        if let Some(traffic) = &mut self.trips.traffic {
            traffic.add(route.cells());
        }
        self.answers += 1;
        Ok(())
    }

    fn pause(&mut self) -> Result<()> {
        self.progress.set(self.answers);
        Ok(())
    }
}
