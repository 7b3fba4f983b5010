//! Many starts answered by one search, run backwards from the goal.

use super::driver::{Driver, Job, Stage};

use super::search_goal::Purpose;
use super::surveys::SurveyPhase;
use super::tracing::Tracing;
use crate::goal_set::{GoalSet, Pocket, Reachable};
use crate::grid::Heading;
use crate::raster::Pos;
use crate::request::StepRules;
use crate::route::{Outcome, Stats};
use crate::search::Effort;
use crate::sorting::{find_in_rows, sort_in_rows};
use crate::status::Status;

/// A goal with more positions than this is near wherever one starts, so sharing gains little.
pub(super) const MOST_SEEDS: usize = 4096;
/// The effort, in cells scanned, of finding a start's region, and of sorting it among the members.
const ENLISTING_EFFORT: u64 = 96;
const SORTING_EFFORT: u64 = 64;

impl Driver {
    /// Takes on all unanswered starts in the region of `leader`, unless it should go alone.
    pub(super) fn open_group(&mut self, job: &mut Job, leader: Pos) -> bool {
        let (view, request) = (job.view, job.request);
        if self.strategy.shared_searches == 0 {
            return false;
        }
        let goal_set = GoalSet::of(&request.goal, &view);
        let shares = view.can_stand(leader)
            && !goal_set.is_empty()
            && !goes_alone(job, leader, self.arena.scanned());
        if shares {
            self.arena.outline.trace(&goal_set);
            self.survey_goal(job, leader, true, MOST_SEEDS);
        }
        shares
    }

    /// Begins the shared search from the positions that a survey has found, if they will do.
    pub(super) fn close_shared_survey(&mut self, job: &mut Job, phase: SurveyPhase) {
        let (request, leader) = (job.request, phase.start);
        let is_out_of_reach = self.arena.survey.found.is_empty();
        let needs_flood =
            is_out_of_reach && request.options.partial && !self.strategy.nearest_by_regions;
        if !self.arena.survey.is_complete() || needs_flood {
            self.strategy.shared_searches = 0;
            return self.pursue_goal(job, leader);
        }
        if is_out_of_reach {
            return match request.options.partial {
                true => self.survey_nearest(job, leader, true),
                false => self.give_up_goal(job, leader),
            };
        }
        self.strategy.shared_searches -= 1;
        let rules = StepRules::new(job.view, request, leader);
        self.arena.seeds.clone_from(&self.arena.survey.found);
        if request.avoids_any() {
            *self.arena.scanned() += ENLISTING_EFFORT * self.arena.seeds.len() as u64;
            self.arena.seeds.retain(|&seed| !rules.avoids(seed));
        }
        self.arena.members.clear();
        self.enlisted.clear();
        self.stage = Stage::Enlisting { leader, next: self.current };
    }

    /// Looks through the starts from `next` on for those that can share the search of `leader`,
    /// until the arena's work reaches `pause_at`. Begins that search after the last.
    pub(super) fn enlist(&mut self, job: &Job, leader: Pos, next: usize, pause_at: u64) {
        let view = job.view;
        let reachable = Reachable::new(&view, leader).expect("the leader can stand");
        for (slot, &start) in job.request.starts().iter().enumerate().skip(next) {
            if self.arena.effort().work() >= pause_at {
                self.stage = Stage::Enlisting { leader, next: slot };
                return;
            }
            *self.arena.scanned() += ENLISTING_EFFORT;
            let shares =
                |pos| reachable.is_mutual(pos) && !goes_alone(job, pos, self.arena.scanned());
            if view.frame.pos(start).is_some_and(shares) {
                self.enlisted.push(slot);
                self.arena.members.push(start);
            }
        }
        let members = &mut self.arena.members;
        self.arena.scratch.search.tally.effort.scanned += SORTING_EFFORT * members.len() as u64;
        sort_in_rows(members);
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
        self.aim_at(job, |arena| &arena.members);
        // The search must not be drawn to the nearest start at the expense of the rest.
        self.arena.outline.keep_bounds_alone();
        self.begin_search(job, Purpose::Starts, leader);
    }

    /// Begins on the path of the next member of the group whose search has ended, if it has one.
    pub(super) fn take_up_member(&mut self, job: &mut Job) {
        let slot = *self.enlisted.last().expect("a member is left");
        let start = job.request.starts()[slot];
        let member = find_in_rows(&self.arena.members, start).expect("it was enlisted");
        *self.arena.scanned() += ENLISTING_EFFORT;
        match self.arena.findings.ends[member] {
            Some(end) => self.open_trace(job, end, None),
            // What is nearest then differs from start to start.
            None if job.request.options.partial => {
                (self.strategy.shared_searches, self.strategy.may_reverse) = (0, false);
                self.dismiss_member();
            }
            None => self.settle_member(job, self.failure(job), job.waypoints.len()),
        }
    }

    pub(super) fn answer_member(&mut self, job: &mut Job, path: &Tracing) {
        let last = job.waypoints.last().and_then(|&cell| job.view.frame.pos(cell));
        let goal_set = GoalSet::of(&job.request.goal, &job.view);
        let target = last.and_then(|pos| goal_set.target_met(pos.into(), self.arena.scanned()));
        let status = if target.is_some() { Status::Found } else { Status::Partial };
        let outcome =
            Outcome { cost: Some(path.cost), target, ..Outcome::new(status, job.view.revision) };
        self.settle_member(job, outcome, path.first);
    }

    /// Answers the next member, which pays its share of the work so far.
    fn settle_member(&mut self, job: &mut Job, outcome: Outcome, first: usize) {
        let effort =
            take_share(&mut self.arena.scratch.search.tally.effort, self.enlisted.len() as u64);
        let (slot, stats) =
            (self.dismiss_member(), Stats::new(Some(self.phase.plan.method), effort));
        self.settle(job, slot, Outcome { stats, ..outcome }, first);
    }

    /// Moves on to the member after the next, and returns the slot of that one among the starts.
    fn dismiss_member(&mut self) -> usize {
        let slot = self.enlisted.pop().expect("a member is left");
        self.stage = if self.enlisted.is_empty() { Stage::NextStart } else { Stage::Answering };
        slot
    }
}

/// Whether a unit at `start` stands on cells that it need not avoid, and that others must. Or whether
/// it is shut in a pocket that the regions do not show, so that a search for it might flood the map.
fn goes_alone(Job { view, request, .. }: &Job, start: Pos, scanned: &mut u64) -> bool {
    (request.avoids_any() && StepRules::new(*view, request, start).starts_on_avoided())
        || (view.has_too_many_passages()
            && Pocket::find(view, start, Heading::Forwards, scanned).is_some())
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
