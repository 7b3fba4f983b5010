//! The answer from hub labels, whose path is a cheapest one if no edit has spoilt it.

use super::direct::STEP_EFFORT;
use super::driver::{Driver, Job};
use super::strategy::cap;
use crate::cost::{Cost, StepCosts};
use crate::geometry::{Direction, Rect};
use crate::grid::View;
use crate::movement::Charge;
use crate::raster::Pos;
use crate::request::Method;
use crate::route::Outcome;
use crate::status::Status;

/// Checking a path cannot pause, so one with more steps is left to a search.
const MOST_CHECKED: u32 = 12_000;

impl Driver {
    /// Answers a request for one position by the labels, and says whether it could.
    pub(super) fn go_by_labels(&mut self, job: &mut Job, start: Pos) -> bool {
        let Some(cost) = self.ask_labels(job, start) else { return false };
        let (first, frame) = (job.waypoints.len(), job.view.frame);
        job.waypoints.extend(self.arena.labels.path.iter().map(|&pos| frame.cell(pos)));
        let (cost, target) = (Some(cost), job.request.goal.as_position());
        let outcome = Outcome { cost, target, ..Outcome::new(Status::Found, job.view.revision) };
        self.conclude_with_path(job, outcome, Some(Method::Labels), first);
        true
    }

    /// Leaves a cheapest path in the arena, and returns its cost.
    fn ask_labels(&mut self, Job { view, request, .. }: &Job, start: Pos) -> Option<Cost> {
        let labels = view.hub_labels().filter(|_| self.strategy.tries_direct)?;
        let goal = view.frame.pos(request.goal.as_position()?)?;
        // Among uneven weights, a shortest path is a cheapest one if it keeps to the least.
        let (weight, least) = (view.weight(goal), view.planes.boundaries.least_weight());
        let may_hold = view.is_even() || (weight == least && view.mover.charge == Charge::Entered);
        let (scratch, effort) =
            (&mut self.arena.labels, &mut self.arena.scratch.search.tally.effort);
        let is_open = view.can_stand(start) && view.can_stand(goal);
        (may_hold && is_open).then_some(())?;
        let counts = labels.find([start, goal], scratch, &mut effort.scanned)?;
        let costs = StepCosts::new(weight, view.mover.metric.diagonal());
        let parts = [(costs.straight, counts.straight), (costs.diagonal, counts.diagonal)];
        let [straight, diagonal] =
            parts.map(|(step, count)| Cost(step.0.saturating_mul(count.into())).min(Cost::CEILING));
        let is_inside =
            |area: Rect| scratch.path.iter().all(|&pos| area.contains(view.frame.cell(pos)));
        let holds = straight + diagonal < cap(request.options.max_cost)
            && request.options.area.is_none_or(is_inside)
            && (view.is_even() && view.is_ground_of(labels)
                || counts.straight + counts.diagonal <= MOST_CHECKED
                    && can_walk(view, &scratch.path, weight, &mut effort.scanned));
        holds.then_some(straight + diagonal)
    }
}

/// Whether every step of `path` is allowed, and enters a position of this `weight`.
fn can_walk(view: &View, path: &[Pos], weight: f32, scanned: &mut u64) -> bool {
    path.array_windows().all(|&[from, to]| {
        let steps = from.x().abs_diff(to.x()).max(from.y().abs_diff(to.y()));
        let Some(heading) = Direction::towards(view.frame.cell(from), view.frame.cell(to)) else {
            return true;
        };
        if !heading.is_diagonal() && view.is_even() {
            *scanned += STEP_EFFORT + u64::from(steps);
            return view.planes.scans.rays.open_run(from, heading, steps) == steps;
        }
        (0..steps).map(|taken| from.ahead(heading, taken)).all(|at| {
            *scanned += STEP_EFFORT;
            view.legal_moves(at).contains(heading) && view.weight(at.ahead(heading, 1)) == weight
        })
    })
}
