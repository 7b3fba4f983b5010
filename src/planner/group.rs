//! Many starts answered by one search, run backwards from the goal.

use super::driver::{Driver, Job, Stage};
use super::goal_test::Purpose;
use super::phase::SearchPhase;
use super::surveys::SurveyPhase;
use crate::geometry::Cell;
use crate::goal_set::{GoalSet, Reachable};
use crate::raster::Pos;
use crate::route::{Outcome, Stats};
use crate::search::Effort;
use crate::search::grid::append_waypoints;
use crate::status::Status;

/// A goal with more positions than this is near wherever one starts, so sharing gains little.
pub(super) const MOST_SEEDS: usize = 4096;
/// The effort, in cells scanned, of finding a start's region, of sorting it among the members, and
/// of each node on its path.
const ENLISTING_EFFORT: u64 = 96;
const SORTING_EFFORT: u64 = 64;
const TRACING_EFFORT: u64 = 24;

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
        let (request, leader) = (job.request, phase.start);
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
        self.arena.members.clear();
        self.enlisted.clear();
        self.stage = Stage::Enlisting { leader, next: self.current };
    }

    /// Looks through the starts from `next` on for those that can share the search of `leader`,
    /// until the driver's work reaches `pause_at`. Begins that search after the last.
    pub(super) fn enlist(&mut self, job: &Job, leader: Pos, next: usize, pause_at: u64) {
        let view = job.view;
        let reachable = Reachable::new(&view, leader).expect("the leader can stand");
        for (place, &start) in job.request.starts().iter().enumerate().skip(next) {
            if self.work() >= pause_at {
                self.stage = Stage::Enlisting { leader, next: place };
                return;
            }
            self.arena.scratch.search.tally.effort.scanned += ENLISTING_EFFORT;
            if view.frame.pos(start).is_some_and(|pos| reachable.is_mutual(pos)) {
                self.enlisted.push(place);
                self.arena.members.push(start);
            }
        }
        let members = &mut self.arena.members;
        self.arena.scratch.search.tally.effort.scanned += SORTING_EFFORT * members.len() as u64;
        members.sort_unstable_by_key(|cell| (cell.y, cell.x));
        members.dedup();
        self.enlisted.reverse();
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
            self.enlisted.clear();
            self.enlisted.push(self.current);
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

    /// Answers one more member of the group whose search has ended.
    pub(super) fn answer_member(&mut self, job: &mut Job, phase: &SearchPhase) {
        let (sharers, first) = (self.enlisted.len() as u64, job.waypoints.len());
        let place = self.enlisted.pop().expect("a member is left");
        if self.enlisted.is_empty() {
            self.stage = Stage::NextStart;
        }
        let (start, order) = (job.request.starts()[place], |cell: &Cell| (cell.y, cell.x));
        let member = self.arena.members.partition_point(|cell| order(cell) < order(&start));
        let mut own_effort = ENLISTING_EFFORT;
        let outcome = match self.arena.findings.ends[member] {
            Some(end) => {
                let open = &self.arena.scratch.search.open;
                let nodes = append_waypoints(open, end.node, &job.view, job.waypoints);
                own_effort += TRACING_EFFORT * nodes;
                let last = job.waypoints.last().and_then(|&cell| job.view.frame.pos(cell));
                let goal_set = GoalSet::of(&job.request.goal, &job.view);
                let target = last.and_then(|pos| goal_set.target_met(pos.into(), &mut own_effort));
                let status = if target.is_some() { Status::Found } else { Status::Partial };
                Outcome { cost: Some(end.cost), target, ..Outcome::new(status, job.view.revision) }
            }
            // Only an overflow gets here, and what is nearest then differs from start to start.
            None if job.request.options.partial => {
                (self.strategy.shared_searches, self.strategy.may_reverse) = (0, false);
                return;
            }
            None => self.failure(job),
        };
        let mut effort = take_share(&mut self.arena.scratch.search.tally.effort, sharers);
        effort.scanned += own_effort;
        let stats = Stats::new(Some(phase.method), effort);
        self.settle(job, place, Outcome { stats, ..outcome }, first);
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
