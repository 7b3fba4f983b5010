//! Whether a path that was searched for on an earlier tick is still good.

use crate::cost::Cost;
use crate::geometry::{Cell, Direction};
use crate::grid::{Grid, View};
use crate::planner::target_met;
use crate::raster::Pos;
use crate::request::{Request, Target};
use crate::route::{Outcome, Route};
use crate::search::grid::StepRules;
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
        let Some((view, start)) = self.footing(route) else { return false };
        let walkable = match self.request.has_step_rules() {
            true => self.walk(view, start, route).count() == route.steps().count(),
            false => route.first_break(self.grid, self.request.options.mover, 0).is_none(),
        };
        walkable && (route.status() != Status::Found || self.meets_goal(&view, end, route.target()))
    }

    /// Makes the route stale, and keeps the part of its path that can be walked.
    pub fn cut_back(&self, route: &mut Route) {
        let (mut waypoints, mut cost) = (Vec::new(), None);
        if let Some((view, start)) = self.footing(route) {
            let (mut heading, mut total) = (None, Cost::ZERO);
            waypoints.push(view.frame.cell(start));
            for (direction, to, price) in self.walk(view, start, route) {
                if heading.replace(direction) == Some(direction) {
                    waypoints.pop();
                }
                waypoints.push(view.frame.cell(to));
                total = (total + price).min(Cost::CEILING);
            }
            if waypoints.len() > 1 || view.can_stand(start) {
                cost = Some(total);
            } else {
                waypoints.clear();
            }
        }
        let stale = Outcome::new(Status::Stale, self.grid.revision());
        *route = Route { outcome: Outcome { cost, stats: route.stats(), ..stale }, waypoints };
    }

    /// The start, if the unit may still set out from there.
    fn footing(&self, route: &Route) -> Option<(View<'a>, Pos)> {
        let view = self.grid.view(self.request.options.mover).ok()?;
        let start = view.frame.pos(*route.waypoints().first()?)?;
        let escapes = self.request.options.escape && route.waypoints().len() > 1;
        (escapes || view.can_stand(start)).then_some((view, start))
    }

    /// The steps up to the first that is not allowed: the way, the position entered, the cost.
    fn walk(
        &self,
        view: View<'a>,
        start: Pos,
        route: &Route,
    ) -> impl Iterator<Item = (Direction, Pos, Cost)> {
        let rules = StepRules::new(view, self.request, start);
        route.steps().scan(start, move |at, direction| {
            let cost = rules.price(*at, direction, rules.moves(*at)).ok()??;
            *at = at.ahead(direction, 1);
            Some((direction, *at, cost))
        })
    }

    fn meets_goal(&self, view: &View, end: Cell, target: Option<Cell>) -> bool {
        let remains = |target| match &self.request.goal.target {
            Target::Layer(layer) => self.grid.in_layer(*layer, target),
            Target::Predicate { test, .. } => view.frame.0.contains(target) && test(target),
            _ => true,
        };
        target.is_some_and(remains)
            && view.frame.pos(end).is_some_and(|end| target_met(view, self.request, end).is_some())
    }
}
