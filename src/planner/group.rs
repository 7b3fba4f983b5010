//! Many starts answered by one search, run backwards from the goal.

use super::driver::{Driver, Job, Stage, target_met};
use super::goal_test::Purpose;
use super::phase::SearchPhase;
use super::strategy::SearchPlan;
use crate::geometry::Cell;
use crate::goal_set::{GoalSet, Reachable};
use crate::raster::Pos;
use crate::route::{Outcome, Stats};
use crate::search::Effort;
use crate::status::Status;

/// A goal with more positions than this is near wherever one starts, so sharing gains little.
const MOST_SEEDS: usize = 4096;

impl Driver {
    /// Takes on all unanswered starts in the region of `leader`, unless it should go alone.
    pub(super) fn open_group(&mut self, job: &mut Job, leader: Pos) -> bool {
        let (view, request) = (job.view, job.request);
        if self.strategy.shared_searches == 0 {
            return false;
        }
        let goal_set = GoalSet::of(&request.goal, &view);
        let reachable = Reachable::new(&view, leader)
            .filter(|_| view.can_stand(leader) && !goal_set.is_empty());
        let Some(reachable) = reachable else { return false };
        let arena = &mut self.arena;
        arena.outline.trace(&goal_set);
        arena.masks.reset(view.frame);
        arena.seeds.clear();
        let scanned = &mut arena.scratch.search.tally.effort.scanned;
        let mut seeded = arena.masks.gather(
            &goal_set,
            arena.outline.bounds,
            &reachable,
            MOST_SEEDS,
            &mut arena.seeds,
            scanned,
        );
        if seeded && self.arena.seeds.is_empty() {
            if !request.options.partial {
                return false;
            }
            seeded = self.find_nearest(&goal_set, &reachable);
            self.arena
                .seeds
                .extend(self.arena.nearest.iter().filter_map(|&cell| view.frame.pos(cell)));
        }
        self.strategy.shared_searches = if seeded { self.strategy.shared_searches - 1 } else { 0 };
        if !seeded {
            return false;
        }
        let members = request.starts()[self.current..].iter();
        let positions = &mut self.arena.members;
        positions.clear();
        positions.extend(
            members
                .filter(|&&cell| view.frame.pos(cell).is_some_and(|pos| reachable.contains(pos))),
        );
        positions.sort_unstable_by_key(|cell| (cell.y, cell.x));
        positions.dedup();
        let plan = self.strategy.search(&view, request, Purpose::Starts);
        self.search_backwards(job, leader, &plan);
        true
    }

    /// Takes on a lone start as a group of one, if its options allow. The arena's `ends` are the
    /// goal's reachable positions.
    pub(super) fn open_reversed(&mut self, job: &Job, start: Pos, plan: &SearchPlan) -> bool {
        let reverses = self.strategy.may_reverse;
        if reverses {
            self.arena.seeds.clone_from(&self.arena.ends);
            self.arena.members.clear();
            self.arena.members.push(job.view.frame.cell(start));
            self.search_backwards(job, start, plan);
        }
        reverses
    }

    /// Begins a search from the arena's `seeds` to its `members`.
    fn search_backwards(&mut self, job: &Job, leader: Pos, plan: &SearchPlan) {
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
