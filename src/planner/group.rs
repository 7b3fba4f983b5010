//! Many starts answered by one search, run backwards from the goal.

use super::driver::{Driver, Job, Stage, target_met};
use super::goal_test::Purpose;
use super::phase::SearchPhase;
use super::surveys::SurveyPhase;
use crate::geometry::Cell;
use crate::goal_set::{GoalSet, Reachable};
use crate::raster::Pos;
use crate::route::{Outcome, Stats};
use crate::search::Effort;
use crate::status::Status;

/// A goal with more positions than this is near wherever one starts, so sharing gains little.
pub(super) const MOST_SEEDS: usize = 4096;

impl Driver {
    /// Takes on all unanswered starts in the region of `leader`, unless it should go alone.
    pub(super) fn open_group(&mut self, job: &mut Job, leader: Pos) -> bool {
        let (view, request) = (job.view, job.request);
        if self.strategy.shared_searches == 0 {
            return false;
        }
        let goal_set = GoalSet::of(&request.goal, &view);
        let shares = view.can_stand(leader) && !goal_set.is_empty();
        if shares {
            self.arena.outline.trace(&goal_set);
            self.survey_goal(job, leader, true, MOST_SEEDS);
        }
        shares
    }

    /// Begins the shared search from the positions that a survey has found, if they will do.
    pub(super) fn close_shared_survey(&mut self, job: &mut Job, phase: SurveyPhase) {
        let (view, request, leader) = (job.view, job.request, phase.start);
        if !self.arena.survey.is_complete() {
            self.strategy.shared_searches = 0;
            return self.pursue_goal(job, leader);
        }
        if self.arena.survey.found.is_empty() {
            return match request.options.partial {
                true => self.survey_nearest(job, leader, true),
                false => self.give_up_goal(job, leader),
            };
        }
        self.strategy.shared_searches -= 1;
        self.arena.seeds.clone_from(&self.arena.survey.found);
        let reachable = Reachable::new(&view, leader).expect("the leader can stand");
        let members = request.starts()[self.current..].iter();
        let positions = &mut self.arena.members;
        positions.clear();
        positions.extend(
            members
                .filter(|&&cell| view.frame.pos(cell).is_some_and(|pos| reachable.is_mutual(pos))),
        );
        positions.sort_unstable_by_key(|cell| (cell.y, cell.x));
        positions.dedup();
        self.search_backwards(job, leader);
    }

    /// Takes on a lone start as a group of one, if its options allow. The arena's `ends` are the
    /// goal's reachable positions.
    pub(super) fn open_reversed(&mut self, job: &Job, start: Pos) -> bool {
        let reverses = self.strategy.may_reverse;
        if reverses {
            self.arena.seeds.clone_from(&self.arena.ends);
            self.arena.members.clear();
            self.arena.members.push(job.view.frame.cell(start));
            self.search_backwards(job, start);
        }
        reverses
    }

    /// Begins a search from the arena's `seeds` to its `members`.
    fn search_backwards(&mut self, job: &Job, leader: Pos) {
        let plan = &self.strategy.search(&job.view, job.request, Purpose::Starts);
        self.aim_at(job, |arena| &arena.members);
        // The search must not be drawn to the nearest start at the expense of the rest.
        self.arena.outline.keep_bounds_alone();
        self.stage = Stage::Searching(SearchPhase::begin(
            Purpose::Starts,
            leader,
            plan,
            &job.view,
            &mut self.arena,
        ));
    }

    /// Answers the members of the group whose search has ended.
    pub(super) fn close_group(&mut self, job: &mut Job, phase: &SearchPhase) {
        let starts = job.request.starts();
        let member = |driver: &Self, cell: &Cell| {
            driver
                .arena
                .members
                .binary_search_by_key(&(cell.y, cell.x), |cell| (cell.y, cell.x))
                .ok()
        };
        let members =
            starts[self.current..].iter().filter_map(|cell| member(self, cell)).count() as u64;
        let mut unshared = self.take_effort();
        let mut members_left = members;
        for (index, cell) in starts.iter().enumerate().skip(self.current) {
            let Some(member) = member(self, cell) else { continue };
            let first = job.waypoints.len();
            let outcome = match self.arena.findings.ends[member] {
                Some(end) => {
                    self.trace(job, end);
                    let last = job.waypoints.last().and_then(|&cell| job.view.frame.pos(cell));
                    let met =
                        last.and_then(|pos| target_met(&job.view, job.request, pos)).is_some();
                    Self::arrival(job, if met { Status::Found } else { Status::Partial }, end.cost)
                }
                // Only an overflow gets here, and what is nearest then differs from start to start.
                None if job.request.options.partial => {
                    self.strategy.shared_searches = 0;
                    self.strategy.may_reverse = false;
                    continue;
                }
                None => self.failure(job),
            };
            let stats = Stats::new(Some(phase.method), take_share(&mut unshared, members_left));
            members_left -= 1;
            self.settle(job, index, Outcome { stats, ..outcome }, first);
        }
        self.arena.scratch.search.tally.effort = unshared;
    }
}

/// Takes one of `parts` even shares out of `total`, such that their work adds up.
fn take_share(total: &mut Effort, parts: u64) -> Effort {
    let take = |count: &mut u64, unit: u64| {
        let share = if parts == 1 { *count } else { *count / unit / parts * unit };
        *count -= share;
        share
    };
    Effort {
        expanded: take(&mut total.expanded, 1),
        generated: take(&mut total.generated, 1),
        scanned: take(&mut total.scanned, Effort::CELLS_PER_WORK),
    }
}
