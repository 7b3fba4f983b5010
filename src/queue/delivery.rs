//! Checking paths that were searched for on an earlier tick, before they are delivered.

use super::checked::Checked;
use super::slice::Job;
use crate::cost::Cost;
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::request::{Effect, Request};
use crate::route::{Move, Outcome, PathValidator, Route, link_marker, pack_hops};
use crate::status::Status;

/// The most that checking one path is charged, which keeps it within a tick's overshoot.
const MOST_PATH_WORK: u64 = 2500;
/// A unit of work is checking this many steps, or this many under a request's rules, or comparing
/// this many waypoints with an edit.
const STEPS_PER_WORK: u64 = 16;
const RULED_STEPS_PER_WORK: u64 = 2;
const WAYPOINTS_PER_WORK: u64 = 8;
/// Edits may send each path back to be checked this many times, on average. After that the rest are
/// checked without a pause, so that a grid which is edited every tick starves nothing.
const MOST_RECHECKS: usize = 3;

pub(super) enum Verdict {
    /// The allowance is spent.
    Undecided,
    /// Every route holds, or has been made stale.
    Deliver,
    SearchAgain,
}

/// The check of a request's routes. That of a large group takes several ticks, and a path that an
/// edit has come near meanwhile is checked again.
#[derive(Clone, Debug)]
pub(super) struct DeliveryCheck {
    /// The indices of the routes that are yet to be checked.
    unchecked: Vec<usize>,
    /// The others that have a path, by the grid that they were right for.
    checked: Vec<Checked>,
    rechecks_left: usize,
}

impl DeliveryCheck {
    pub fn new(routes: usize) -> Self {
        let unchecked = (0..routes).rev().collect();
        Self { unchecked, checked: Vec::new(), rechecks_left: MOST_RECHECKS * routes }
    }

    /// Checks routes and adds the work to `spent`, until that reaches `pause_at`.
    pub fn advance(
        &mut self,
        job: &Job,
        routes: &mut [Route],
        spent: &mut u64,
        pause_at: u64,
    ) -> Verdict {
        let request = &job.request;
        // Catching up must not use the whole allowance, or the check would never get on.
        let half_allowance = pause_at.saturating_sub(*spent).div_ceil(2);
        *spent += self.catch_up(job, routes);
        let pause_at = pause_at.max(spent.saturating_add(half_allowance));
        // What callbacks say may change with any tick, and no record tells where.
        let can_pause = self.rechecks_left > 0
            && !request.goal.is_predicate()
            && !request.has(|effect| matches!(effect, Effect::Filter(_) | Effect::Permit(_)));
        while let Some(member) = self.unchecked.pop() {
            let route = &mut routes[member];
            *spent += checking_work(request, route);
            let grid = job.grid_at(request.starts()[member]);
            let delivery = grid.map(|grid| Delivery { grid, request });
            // A route that was cut back on an earlier tick is priced anew.
            let holds =
                |delivery: Delivery| route.status() != Status::Stale && delivery.holds(route);
            if !route.waypoints().is_empty() && !delivery.is_some_and(holds) {
                match delivery.filter(|_| job.pending.searched_again) {
                    Some(delivery) => delivery.cut_back(route),
                    None => return Verdict::SearchAgain,
                }
            }
            if let Some(grid) = grid.filter(|_| can_pause && !self.unchecked.is_empty()) {
                self.note_checked(grid, member, route);
                if *spent >= pause_at {
                    return Verdict::Undecided;
                }
            }
        }
        for (route, &start) in routes.iter_mut().zip(request.starts()) {
            if let Some(grid) =
                (route.status() == Status::Stale).then(|| job.grid_at(start)).flatten()
            {
                route.outcome.revision = grid.revision();
            }
        }
        Verdict::Deliver
    }

    fn note_checked(&mut self, grid: &Grid, member: usize, route: &Route) {
        if route.waypoints().is_empty() {
            return;
        }
        let (bounds, revision) = (grid.bounds(), grid.revision());
        let known = |one: &Checked| (one.bounds, one.revision) == (bounds, revision);
        let list = self.checked.iter().position(known).unwrap_or_else(|| {
            self.checked.push(Checked::new(grid));
            self.checked.len() - 1
        });
        self.checked[list].insert(member, route);
    }

    /// Sends back the routes that edits since their check may have broken. Returns the work.
    fn catch_up(&mut self, job: &Job, routes: &[Route]) -> u64 {
        let (request, before, mut looked_at) = (&job.request, self.unchecked.len(), 0);
        let (goal, mover) = (&request.goal, request.options.mover);
        self.checked.retain_mut(|checked| {
            let first = checked.members.first().map(|&member| request.starts()[member]);
            let grid = first.and_then(|start| job.grid_at(start)).filter(|grid| {
                grid.bounds() == checked.bounds && grid.revision() >= checked.revision
            });
            let Some((grid, view)) = grid.zip(grid.and_then(|grid| grid.view(mover).ok())) else {
                self.unchecked.extend(&checked.members);
                return false;
            };
            let since = std::mem::replace(&mut checked.revision, grid.revision());
            // Cost maps break no path, but they change the price of one that was cut back.
            let reads_more = request.avoided().next().is_some()
                || (job.pending.searched_again && !request.pays.is_empty());
            let edits = match reads_more {
                true => grid.changes_since(since),
                false => grid.mover_changes_since(mover, since),
            };
            for edit in edits {
                // A step depends on the positions beside it too.
                let near = view.frame.span(edit).overlapped_by(view.mover.size).grown(1);
                looked_at += checked.evict(near, routes, &mut self.unchecked);
            }
            if since != grid.revision() && (goal.sight || goal.target_layer().is_some()) {
                looked_at += checked.members.len() as u64;
                let validator = PathValidator::new(view);
                self.unchecked.extend(checked.members.extract_if(.., |&member| {
                    let ends = routes[member].waypoints().last().zip(routes[member].target());
                    ends.is_some_and(|(&end, target)| !validator.still_meets(goal, end, target))
                }));
            }
            true
        });
        self.rechecks_left = self.rechecks_left.saturating_sub(self.unchecked.len() - before);
        looked_at / WAYPOINTS_PER_WORK
    }
}

fn checking_work(request: &Request, route: &Route) -> u64 {
    let rate = if request.has_step_rules() { RULED_STEPS_PER_WORK } else { STEPS_PER_WORK };
    let steps: u64 = route.legs().map(|leg| u64::from(leg.length())).sum();
    (1 + route.waypoints().len() as u64 + steps / rate).min(MOST_PATH_WORK)
}

/// A request, and its grid as it is now.
#[derive(Clone, Copy)]
struct Delivery<'a> {
    grid: &'a Grid,
    request: &'a Request<'a>,
}

impl<'a> Delivery<'a> {
    /// Whether the path, if there is one, can be walked and still meets the goal that it met.
    fn holds(&self, route: &Route) -> bool {
        let Some(&end) = route.waypoints().last() else { return true };
        self.validator(route).is_some_and(|validator| {
            let still_met = |target| validator.still_meets(&self.request.goal, end, target);
            validator.first_break(route.legs(), 0).is_none() && route.target().is_none_or(still_met)
        })
    }

    /// Makes the route stale, and keeps the part of its path that can be walked.
    fn cut_back(&self, route: &mut Route) {
        let frame = self.grid.cells().frame;
        let (mut waypoints, mut total, mut heading) = (Vec::new(), Cost::ZERO, None);
        if let Some(validator) = self.validator(route) {
            waypoints.push(route.waypoints()[0]);
            for ((from, one), to) in route.cells().zip(route.moves()).zip(route.cells().skip(1)) {
                let cost = match one {
                    Move::Step(direction) => validator.step_cost(from, direction),
                    Move::Link(_) => validator.link_cost(from, to),
                };
                let Some(cost) = cost else { break };
                if heading.replace(one) == Some(one) {
                    waypoints.pop();
                }
                waypoints.extend(matches!(one, Move::Link(_)).then_some(link_marker(frame)));
                waypoints.push(to);
                total = (total + cost).min(Cost::CEILING);
            }
        }
        if matches!(waypoints[..], [start] if !self.can_stand(start)) {
            waypoints.clear();
        }
        let cost = waypoints.first().map(|_| total);
        let hops = pack_hops(frame, &mut waypoints, 0);
        let stale = Outcome::new(Status::Stale, self.grid.revision());
        *route =
            Route { outcome: Outcome { cost, hops, stats: route.stats(), ..stale }, waypoints };
    }

    /// The judge of the route's steps, if the unit may still set out from its start.
    fn validator(&self, route: &Route) -> Option<PathValidator<'a>> {
        let view = self.grid.view(self.request.options.mover).ok()?;
        let start = *route.waypoints().first()?;
        let escapes = self.request.options.escape && route.waypoints().len() > 1;
        (escapes || self.can_stand(start))
            .then(|| PathValidator::for_request(view, self.request, start))
    }

    fn can_stand(&self, start: Cell) -> bool {
        self.grid.can_stand(self.request.options.mover, start)
    }
}
