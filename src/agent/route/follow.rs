//! Choosing what a body aims at on a path, a flow field or a graph.

use super::field::OnField;
use super::graph::OnGraph;
use super::trail::{Pursuit, Trail, way_round};
use super::trip::Target;
use crate::agent::ground::Ground;
use crate::crowd::{Lookahead, Vector, Walls};
use crate::flow_field::FlowField;
use crate::geometry::Cell;
use crate::graph::Graph;
use crate::layout::Layout;
use crate::route::PathValidator;
use crate::status::Status;

/// The steps of a flow field that are read at each look.
const FIELD_STEPS: usize = 12;

#[derive(Clone, Copy)]
pub(in crate::agent) struct Aim {
    pub point: Vector,
    /// The length of the way after that.
    pub beyond: f64,
    /// Where the way ends, or takes a link.
    pub finish: Vector,
    pub link: Option<[Cell; 2]>,
    /// Whether the way is known to go on after that all the same.
    pub goes_on: bool,
}

/// What a look along a way finds.
pub(in crate::agent) enum Look {
    Aim(Aim),
    Wait,
    Fail(Status),
}

/// A body that is free to walk.
pub(in crate::agent) struct Follower<'a> {
    pub ground: Ground<'a>,
    pub layout: &'a Layout,
    pub position: Vector,
    pub radius: f64,
}

impl Follower<'_> {
    fn new_pursuit(&self, trail: &Trail, target: Target) -> Pursuit {
        let (ground, link) = (&self.ground, trail.link_ahead());
        let start = ground.centre(trail.passed());
        let end = ground.centre(link.map_or(trail.end(), |[entrance, _]| entrance));
        let wanted = match target {
            Target::Point(point) if link.is_none() && !trail.partial && !trail.provisional => {
                self.layout.in_cells(point)
            }
            _ => end,
        };
        let finish = ground.pushed_out(wanted, self.radius).unwrap_or(end);
        let length = trail.length_to_link();
        let lookahead = Lookahead::new(start, length + end.distance(finish));
        Pursuit::new(lookahead, finish, (trail.length() - length).max(0.0))
    }

    /// Also moves `trail` on to where the body is, and says whether the body has lost it.
    pub fn along_path(&self, trail: &mut Trail, target: Target) -> (Aim, bool) {
        let mut pursuit = trail.pursuit.take().unwrap_or_else(|| self.new_pursuit(trail, target));
        let (ground, finish, steps_taken) = (&self.ground, pursuit.finish, pursuit.steps_taken);
        let points_after = |steps: usize| {
            let points = trail.cells_to_link().map(|cell| ground.centre(cell)).chain([finish]);
            points.skip(steps.saturating_sub(steps_taken as usize))
        };
        let sees_path = pursuit.lookahead.look(ground, self.position, self.radius, points_after);
        pursuit.blind_looks = if sees_path { 0 } else { pursuit.blind_looks.saturating_add(1) };
        let is_lost = pursuit.blind_looks >= 2 || !pursuit.lookahead.is_open(ground);
        while f64::from(pursuit.steps_taken) + 1.0 <= pursuit.lookahead.marks[0].steps
            && !trail.is_at_link()
            && trail.advance().is_some()
        {
            pursuit.steps_taken = pursuit.steps_taken.saturating_add(1);
        }
        let (aim, link, goes_on) = (pursuit.lookahead.aim, trail.link_ahead(), trail.provisional);
        let beyond = aim.remaining + pursuit.beyond;
        trail.pursuit = Some(pursuit);
        (Aim { point: aim.point, beyond, finish, link, goes_on }, is_lost)
    }

    pub fn down_field(&self, way: &mut OnField, field: Option<&FlowField>, cell: Cell) -> Look {
        let Some((field, view)) = field.zip(self.ground.view) else {
            return Look::Fail(Status::Invalid);
        };
        let (ground, validator) = (self.ground.paying(field.pays()), PathValidator::new(view));
        let is_open = |cell, way| validator.step_cost(cell, way).is_some();
        let (mut points, mut last) = (vec![ground.centre(cell)], cell);
        while points.len() < FIELD_STEPS
            && let Some(way) = field.direction(last).filter(|&way| is_open(last, way))
            && let Some(next) = last.step(way)
        {
            let cells = way_round(last, next, &validator).into_iter().chain([next]);
            points.extend(cells.map(|cell| ground.centre(cell)));
            last = next;
        }
        let Some(cost) = field.cost(last) else { return Look::Fail(Status::Unreachable) };
        let is_link = |&exit: &Cell| {
            field.direction(last).is_none() && validator.link_cost(last, exit).is_some()
        };
        let (goes_on, link) =
            (field.next(last).is_some(), field.next(last).filter(is_link).map(|exit| [last, exit]));
        way.moving = !goes_on || link.is_some() || points.len() > 1;
        if !way.moving {
            return Look::Wait;
        }
        let length: f64 = points.array_windows().map(|[from, to]| from.distance(*to)).sum();
        // Where steps are free, the cost that is left does not tell that there is still a way to go.
        let left = if goes_on { cost.clamp(FIELD_STEPS as f64, 1e9) } else { 0.0 };
        let (walked, after) = if link.is_some() { (0.0, left) } else { (left, 0.0) };
        let mut lookahead = Lookahead::new(points[0], length + walked);
        let points_after = |steps: usize| points.iter().copied().skip(steps + 1);
        lookahead.look(&ground, self.position, self.radius, points_after);
        let (point, beyond) = (lookahead.aim.point, lookahead.aim.remaining + after);
        Look::Aim(Aim { point, beyond, finish: ground.centre(last), link, goes_on })
    }

    /// Makes for each point of the graph until it is `near` it.
    pub fn along_graph(&self, way: &mut OnGraph, graph: Option<&Graph>, near: f64) -> Look {
        let Some(graph) = graph.filter(|_| !way.ahead().is_empty()) else { return Look::Wait };
        let point_of = |id| graph.position(id).map(|point| self.layout.in_cells(point));
        while let &[next, _, ..] = way.ahead()
            && point_of(next).is_some_and(|next| next.distance(self.position) <= near)
        {
            way.pass();
        }
        let mut points = way.ahead().iter().copied().map_while(point_of);
        let Some(point) = points.next() else { return Look::Fail(Status::Unreachable) };
        let onward = |(length, from): (f64, Vector), to| (length + from.distance(to), to);
        let (beyond, finish) = points.fold((0.0, point), onward);
        Look::Aim(Aim { point, beyond, finish, link: None, goes_on: way.ahead().len() > 1 })
    }
}
