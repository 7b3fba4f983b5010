//! The decisions for one start: its status if no search is needed, and which searches to run.

use super::arena::Arena;
use super::direct::direct_path;
use super::driver::{Driver, Job, Stage, target_met};
use super::goal_test::Purpose;
use super::phase::SearchPhase;
use super::strategy::{SearchPlan, cap};
use crate::cost::Cost;
use crate::error::Invalid;
use crate::geometry::{Cell, Direction};
use crate::goal_set::{GoalSet, Reachable};
use crate::index::DirectionalBounds;
use crate::raster::Pos;
use crate::request::Method;
use crate::route::{Outcome, Stats};
use crate::search::Halt;
use crate::search::grid::StepRules;
use crate::status::Status;

/// Landmarks say little about a goal with more positions than this, or range over more sectors.
const MOST_SPREAD_ENDS: usize = 512;
const MOST_SPREAD_SECTORS: usize = 9;

impl Driver {
    /// Answers the current start at once, or begins its first search.
    pub(super) fn open_start(&mut self, job: &mut Job) {
        match admit(job, job.request.starts()[self.current]) {
            Ok(start) if self.open_group(job, start) => {}
            Ok(start) => self.pursue_goal(job, start),
            Err(outcome) => self.conclude(job, outcome, None),
        }
    }

    /// Answers the current start without a path.
    fn conclude(&mut self, job: &mut Job, outcome: Outcome, method: Option<Method>) {
        self.conclude_with_path(job, outcome, method, job.waypoints.len());
    }

    fn conclude_with_path(
        &mut self,
        job: &mut Job,
        outcome: Outcome,
        method: Option<Method>,
        first_waypoint: usize,
    ) {
        let stats = Stats::new(method, self.take_effort());
        self.settle(job, self.current, Outcome { stats, ..outcome }, first_waypoint);
    }

    fn pursue_goal(&mut self, job: &mut Job, start: Pos) {
        let (view, request) = (job.view, job.request);
        let plan = self.strategy.search(&view, request, Purpose::Goal);
        self.arena.ends.clear();
        if request.goal.is_predicate() {
            self.arena.outline.anywhere(view.frame);
            return self.launch(job, Purpose::Goal, start, &plan);
        }
        let goal_set = GoalSet::of(&request.goal, &view);
        if goal_set.is_empty() {
            return self.conclude(job, Outcome::new(Status::Unreachable, view.revision), None);
        }
        self.arena.outline.trace(&goal_set);
        self.arena.masks.reset(view.frame);
        let reachable = Reachable::new(&view, start).filter(|_| self.strategy.trusts_regions);
        let ruled_out = reachable
            .as_ref()
            .is_some_and(|reachable| !self.may_reach(job, &goal_set, reachable, &plan));
        if !ruled_out && !self.arena.outline.bounds.is_empty() {
            self.set_out(job, start, &plan);
        } else if !request.options.partial {
            self.conclude(job, Outcome::new(Status::Unreachable, view.revision), None);
        } else if reachable.is_some_and(|reachable| self.find_nearest(&goal_set, &reachable)) {
            self.aim_at(job, |arena| &arena.nearest);
            self.launch(job, Purpose::Nearest, start, &plan);
        } else {
            self.flood(job, start);
        }
    }

    /// Takes the quickest way to an answer for a goal that may be within reach.
    fn set_out(&mut self, job: &mut Job, start: Pos, plan: &SearchPlan) {
        let DirectionalBounds { behind, ahead } = match (job.view.landmarks, &*self.arena.ends) {
            (Some(landmarks), &[goal]) if job.view.can_stand(start) => {
                landmarks.directional_bounds(start, goal)
            }
            _ => DirectionalBounds::default(),
        };
        // Searching away from a landmark, all that fans out from it looks equally good. Searching
        // towards one, only the way there does.
        let begun = self.go_direct(job, start, behind.max(ahead))
            || (behind > ahead && self.open_reversed(job, start, plan));
        if !begun {
            self.launch(job, Purpose::Goal, start, plan);
        }
    }

    /// Whether the region labels leave the goal possible. Leaves its reachable positions in the
    /// arena's `ends`, if they are few and wanted.
    fn may_reach(
        &mut self,
        job: &Job,
        goal_set: &GoalSet,
        reachable: &Reachable,
        plan: &SearchPlan,
    ) -> bool {
        let (bounds, arena) = (self.arena.outline.bounds, &mut self.arena);
        if let Some(goal) = job.request.goal.as_position().and_then(|cell| job.view.frame.pos(cell))
        {
            arena.ends.push(goal);
            return reachable.contains(goal)
                && !StepRules::new(job.view, job.request, reachable.from).avoids(goal);
        }
        let spreads = plan.landmarks
            && job.view.landmarks.is_some()
            && bounds.sectors().nth(MOST_SPREAD_SECTORS).is_none();
        let (wanted, scanned) = (
            if spreads { MOST_SPREAD_ENDS } else { 1 },
            &mut arena.scratch.search.tally.effort.scanned,
        );
        if arena.masks.gather(
            goal_set,
            arena.outline.bounds,
            reachable,
            wanted,
            &mut arena.ends,
            scanned,
        ) {
            return !arena.ends.is_empty();
        }
        arena.ends.clear();
        true
    }

    /// Fills the arena's `nearest` with the positions nearest to the goal, if the labels can tell.
    pub(super) fn find_nearest(&mut self, goal_set: &GoalSet, reachable: &Reachable) -> bool {
        let scanned = &mut self.arena.scratch.search.tally.effort.scanned;
        self.strategy.nearest_by_regions
            && goal_set.nearest_positions(reachable, &mut self.arena.nearest, scanned)
    }

    /// Makes `cells`, of which there are some, the ends of the next search.
    pub(super) fn aim_at(&mut self, job: &Job, cells: impl Fn(&Arena) -> &[Cell]) {
        let (arena, frame) = (&mut self.arena, job.view.frame);
        let (mut outline, mut ends) = (arena.outline, std::mem::take(&mut arena.ends));
        outline.trace(&GoalSet::positions(frame, cells(arena)));
        ends.clear();
        ends.extend(cells(arena).iter().filter_map(|&cell| frame.pos(cell)));
        (arena.outline, arena.ends) = (outline, ends);
        arena.masks.reset(frame);
    }

    /// Answers with the direct line if that is walkable. No path costs less than `least`.
    fn go_direct(&mut self, job: &mut Job, start: Pos, least: Cost) -> bool {
        let (view, options) = (job.view, job.request.options);
        let goal = job.request.goal.as_position().filter(|_| self.strategy.tries_direct);
        let goal = goal.and_then(|cell| view.frame.pos(cell));
        let Some(goal) = goal else { return false };
        let path = direct_path(
            &view,
            start,
            goal,
            least,
            &mut self.arena.scratch.search.tally.effort.scanned,
        );
        let Some((turn, cost)) = path.filter(|&(_, cost)| cost < cap(options.max_cost)) else {
            return false;
        };
        let first = job.waypoints.len();
        for cell in [view.frame.cell(start), turn, view.frame.cell(goal)] {
            if job.waypoints[first..].last() != Some(&cell) {
                job.waypoints.push(cell);
            }
        }
        self.conclude_with_path(job, Self::arrival(job, Status::Found, cost), None, first);
        true
    }

    fn flood(&mut self, job: &mut Job, start: Pos) {
        self.arena.outline.anywhere(job.view.frame);
        self.arena.ends.clear();
        let plan = self.strategy.search(&job.view, job.request, Purpose::Flood);
        self.launch(job, Purpose::Flood, start, &plan);
    }

    fn launch(&mut self, job: &Job, purpose: Purpose, start: Pos, plan: &SearchPlan) {
        self.arena.seeds.clear();
        self.arena.seeds.push(start);
        self.stage =
            Stage::Searching(SearchPhase::begin(purpose, start, plan, &job.view, &mut self.arena));
    }

    /// Answers the current start from a search that has ended, or begins the next.
    pub(super) fn close_phase(
        &mut self,
        job: &mut Job,
        phase: &SearchPhase,
        halt: Result<Halt, Invalid>,
    ) {
        let (revision, method) = (job.view.revision, Some(phase.method));
        let SearchPhase { purpose, start, .. } = *phase;
        match (halt, self.arena.findings.ends[0]) {
            (Err(why), _) => {
                // How far a search gets past a fault depends on its slices, so none of it is shown.
                self.settled_work += self.take_effort().work();
                self.conclude(job, Outcome::invalid(why, revision), None);
            }
            (Ok(Halt::Over(limit)), _) => {
                self.conclude(job, Outcome::over_limit(limit, revision), method);
            }
            (_, Some(end)) => {
                let first = self.trace(job, end);
                job.waypoints[first..].reverse();
                // A flood can come upon a goal that an inexact search missed within `max_cost`.
                let last = self.arena.scratch.search.open.node(end.node).pos();
                let met =
                    purpose == Purpose::Goal || target_met(&job.view, job.request, last).is_some();
                let outcome =
                    Self::arrival(job, if met { Status::Found } else { Status::Partial }, end.cost);
                self.conclude_with_path(job, outcome, method, first);
            }
            _ if job.request.options.partial && purpose != Purpose::Flood => self.flood(job, start),
            _ => self.conclude(job, self.failure(job), method),
        }
    }
}

/// The position of a start that a search can begin from, or the outcome if none can.
pub(super) fn admit(job: &Job, start: Cell) -> Result<Pos, Outcome> {
    let (view, request) = (job.view, job.request);
    let refusal = |status| Outcome::new(status, view.revision);
    let in_area = |cell: Cell| request.options.area.is_none_or(|area| area.contains(cell));
    let inside = |cell: Cell| view.frame.pos(cell).filter(|_| in_area(cell));
    // An endless world has every goal in it, loaded or not.
    let exists = |goal: Cell| in_area(goal) && (view.loaded.is_some() || inside(goal).is_some());
    let start = inside(start)
        .filter(|&start| view.loaded.is_none_or(|loaded| loaded.shows(start.into())))
        .filter(|_| request.goal.as_position().is_none_or(exists));
    let start = start.ok_or(refusal(Status::OutOfBounds))?;
    if view.can_stand(start) {
        return Ok(start);
    }
    if request.options.escape {
        let rules = StepRules::new(view, request, start);
        let moves = rules.moves(start);
        for direction in Direction::ALL {
            let price = rules
                .price(start, direction, moves)
                .map_err(|why| Outcome::invalid(why, view.revision))?;
            if price.is_some() && inside(view.frame.cell(start.ahead(direction, 1))).is_some() {
                return Ok(start);
            }
        }
    }
    Err(refusal(Status::StartBlocked))
}
