//! The decisions for one start: its status if no search is needed, and which searches to run.

use super::arena::Arena;
use super::direct::direct_path;
use super::driver::{Driver, Job, Stage, target_met};
use super::phase::SearchPhase;
use super::search_goal::Purpose;
use super::strategy::{SearchPlan, cap};
use super::tracing::Tracing;
use crate::cost::Cost;
use crate::error::Invalid;
use crate::geometry::{Cell, Direction};
use crate::goal_set::{GoalSet, Pocket, Reachable};
use crate::grid::Heading;
use crate::index::DirectionalBounds;
use crate::raster::Pos;
use crate::request::Method;
use crate::route::{Outcome, Stats};
use crate::search::grid::StepRules;
use crate::search::{Effort, Halt};
use crate::status::Status;

/// An index says little about a goal with more positions than this, or range over more sectors.
const MOST_SPREAD_ENDS: usize = 512;
const MOST_SPREAD_SECTORS: u64 = 9;
/// The effort of taking up one start of a group, in cells scanned.
const START_EFFORT: u64 = 1024;
/// A group remembers this many regions from which its goal is out of reach.
const MOST_SHUT_OUT: usize = 16;

impl Driver {
    /// Answers the current start at once, or begins its first search.
    pub(super) fn open_start(&mut self, job: &mut Job) {
        if job.request.starts().len() > 1 {
            *self.arena.scanned() += START_EFFORT;
        }
        match admit(job, job.request.starts()[self.current]) {
            Ok(start) if self.is_shut_out(job, start) => self.give_up_goal(job, start),
            Ok(start) if self.open_group(job, start) => {}
            Ok(start) if self.go_by_labels(job, start) => {}
            Ok(start) => self.pursue_goal(job, start),
            Err(outcome) => self.conclude(job, outcome, None),
        }
    }

    /// Answers the current start without a path.
    pub(super) fn conclude(&mut self, job: &mut Job, outcome: Outcome, method: Option<Method>) {
        self.conclude_with_path(job, outcome, method, job.waypoints.len());
    }

    pub(super) fn conclude_with_path(
        &mut self,
        job: &mut Job,
        outcome: Outcome,
        method: Option<Method>,
        first_waypoint: usize,
    ) {
        let stats = Stats::new(method, self.take_effort());
        self.settle(job, self.current, Outcome { stats, ..outcome }, first_waypoint);
    }

    pub(super) fn pursue_goal(&mut self, job: &mut Job, start: Pos) {
        let (view, request) = (job.view, job.request);
        self.arena.ends.clear();
        if request.goal.is_predicate() {
            self.arena.outline.anywhere(view.frame);
            return self.launch(job, Purpose::Goal, start);
        }
        let goal_set = GoalSet::of(&request.goal, &view);
        if goal_set.is_empty() {
            return self.conclude(job, Outcome::new(Status::Unreachable, view.revision), None);
        }
        self.arena.outline.trace(&goal_set);
        let bounds = self.arena.outline.bounds;
        let reachable = Reachable::new(&view, start).filter(|_| self.strategy.trusts_regions);
        let position = request.goal.as_position().and_then(|cell| view.frame.pos(cell));
        match (reachable, position) {
            _ if bounds.is_empty() => self.give_up_goal(job, start),
            (Some(reachable), Some(goal)) => {
                if !reachable.contains(goal) || StepRules::new(view, request, start).avoids(goal) {
                    return self.give_up_goal(job, start);
                } else if reachable.is_guess
                    && view.can_stand(start)
                    && Pocket::find(&view, goal, Heading::Backwards, self.arena.scanned())
                        .is_some_and(|pocket| !pocket.contains(start))
                {
                    // The regions would take the goal itself for the nearest position.
                    return match request.options.partial {
                        true => self.flood(job, start),
                        false => self.give_up_goal(job, start),
                    };
                }
                self.arena.ends.push(goal);
                self.set_out(job, start);
            }
            (Some(_), None) => {
                let plan = || SearchPlan::new(&view, request, Purpose::Goal, (start, bounds));
                let is_compact = bounds.in_sectors().area() <= MOST_SPREAD_SECTORS;
                let spreads = view.index.is_some() && is_compact && plan().index(&view).is_some();
                self.survey_goal(job, start, false, if spreads { MOST_SPREAD_ENDS } else { 1 });
            }
            (None, _) => {
                self.arena.masks.reset(view.frame);
                self.set_out(job, start);
            }
        }
    }

    /// Whether an earlier start of the group has shown that `start` cannot reach the goal either.
    fn is_shut_out(&self, job: &Job, start: Pos) -> bool {
        let mut regions = self.shut_out.iter().filter_map(|&from| Reachable::new(&job.view, from));
        regions.any(|region| region.surely_contains(start))
    }

    /// Answers a start that cannot reach the goal, or begins on its partial path.
    pub(super) fn give_up_goal(&mut self, job: &mut Job, start: Pos) {
        let (view, request) = (job.view, job.request);
        if !request.options.partial {
            let is_news = request.starts().len() > 1
                && (request.goal.as_position().is_none() || !request.avoids_any())
                && self.shut_out.len() < MOST_SHUT_OUT
                && !self.is_shut_out(job, start);
            self.shut_out.extend(is_news.then_some(start));
            self.conclude(job, Outcome::new(Status::Unreachable, view.revision), None);
        } else if self.strategy.nearest_by_regions && Reachable::new(&view, start).is_some() {
            self.survey_nearest(job, start, false);
        } else {
            self.flood(job, start);
        }
    }

    /// Takes the quickest way to an answer for a goal that may be within reach.
    pub(super) fn set_out(&mut self, job: &mut Job, start: Pos) {
        let DirectionalBounds { behind, ahead } = match (job.view.index, &*self.arena.ends) {
            (Some(index), &[goal]) if job.view.can_stand(start) => {
                let kernel = self.arena.scratch.kernel.get();
                let bounds = index.directional_bounds(start, goal, kernel);
                *self.arena.scanned() += kernel.take_work() * Effort::CELLS_PER_WORK;
                bounds
            }
            _ => DirectionalBounds::default(),
        };
        // Searching away from a landmark, all that fans out from it looks equally good. Searching
        // towards one, only the way there does.
        let begun = self.go_direct(job, start, behind.max(ahead))
            || (behind > ahead && self.open_reversed(job, start));
        if !begun {
            self.launch(job, Purpose::Goal, start);
        }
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
        let path = direct_path(&view, start, goal, least, self.arena.scanned());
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

    pub(super) fn flood(&mut self, job: &mut Job, start: Pos) {
        self.arena.outline.anywhere(job.view.frame);
        self.arena.ends.clear();
        self.arena.approach.reset(job.view.frame);
        self.launch(job, Purpose::Flood, start);
    }

    pub(super) fn launch(&mut self, job: &Job, purpose: Purpose, start: Pos) {
        self.arena.seeds.clear();
        self.arena.seeds.push(start);
        self.begin_search(job, purpose, start);
    }

    pub(super) fn answer_start(&mut self, job: &mut Job, path: &Tracing) {
        // A flood can come upon a goal that an inexact search missed within `max_cost`.
        let last = job.waypoints.last().and_then(|&cell| job.view.frame.pos(cell));
        let met = self.phase.purpose == Purpose::Goal
            || last.is_some_and(|last| target_met(&job.view, job.request, last).is_some());
        let outcome =
            Self::arrival(job, if met { Status::Found } else { Status::Partial }, path.cost);
        self.conclude_with_path(job, outcome, Some(self.phase.plan.method), path.first);
    }

    /// Answers the current start from a search that has ended, or begins the next.
    pub(super) fn close_search(&mut self, job: &mut Job, halt: Result<Halt, Invalid>) {
        let (revision, method) = (job.view.revision, Some(self.phase.plan.method));
        let SearchPhase { purpose, start, .. } = self.phase;
        self.stage = Stage::NextStart;
        match (halt, self.arena.findings.ends[0]) {
            (Err(why), _) => {
                // How far a search gets past a fault depends on its slices, so none of it is shown.
                self.settled_work += self.take_effort().work();
                self.conclude(job, Outcome::invalid(why, revision), None);
            }
            (Ok(Halt::Over(limit)), _) if job.request.options.best_so_far => {
                self.open_salvage(job, limit);
            }
            (Ok(Halt::Over(limit)), _) => {
                self.conclude(job, Outcome::over_limit(limit, revision), method);
            }
            (_, Some(end)) => self.open_trace(job, end, None),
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
