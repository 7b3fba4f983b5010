//! Checking a path that was searched for on an earlier tick, before it is delivered.

use crate::cost::Cost;
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::request::Request;
use crate::route::{Outcome, PathValidator, Route};
use crate::status::Status;

/// A request, and its grid as it is now.
#[derive(Clone, Copy)]
pub(super) struct Delivery<'a> {
    pub grid: &'a Grid,
    pub request: &'a Request<'a>,
}

impl<'a> Delivery<'a> {
    /// Whether the path, if there is one, can be walked and still meets the goal that it met.
    pub fn holds(&self, route: &Route) -> bool {
        let Some(&end) = route.waypoints().last() else { return true };
        self.validator(route).is_some_and(|validator| {
            let still_met = |target| validator.still_meets(&self.request.goal, end, target);
            validator.first_break(route.waypoints(), 0).is_none()
                && route.target().is_none_or(still_met)
        })
    }

    /// Makes the route stale, and keeps the part of its path that can be walked.
    pub fn cut_back(&self, route: &mut Route) {
        let (mut waypoints, mut total, mut heading) = (Vec::new(), Cost::ZERO, None);
        if let Some(validator) = self.validator(route) {
            waypoints.push(route.waypoints()[0]);
            let steps = route.cells().zip(route.steps()).zip(route.cells().skip(1));
            for ((from, direction), to) in steps {
                let Some(cost) = validator.step_cost(from, direction) else { break };
                if heading.replace(direction) == Some(direction) {
                    waypoints.pop();
                }
                waypoints.push(to);
                total = (total + cost).min(Cost::CEILING);
            }
        }
        if matches!(waypoints[..], [start] if !self.can_stand(start)) {
            waypoints.clear();
        }
        let cost = waypoints.first().map(|_| total);
        let stale = Outcome::new(Status::Stale, self.grid.revision());
        *route = Route { outcome: Outcome { cost, stats: route.stats(), ..stale }, waypoints };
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
