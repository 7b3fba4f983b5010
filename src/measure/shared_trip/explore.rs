//! Finding the moves that may lie on a cheapest way.
//!
//! A flood from the goal prices the ground towards the start. Its costs are rounded, so every move
//! that they nearly favour is kept here, and `count` then adds up exact costs over those alone.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::SharedTrip;
use super::count::Candidates;
use crate::cost::Cost;
use crate::grid::Heading;
use crate::raster::Pos;
use crate::request::StepRules;
use crate::search::grid::Scratch;
use crate::{FlowField, FlowRequest, Grid, Request, Route, Status};

/// What a field's cost may be off by, relatively and besides.
const ROUNDING: (f64, f64) = (5e-6, 1e-6);

/// For each position of a grid, 0 or its place among those that one trip has met, from 1.
pub(super) struct Marks(Vec<u32>);

impl Marks {
    pub fn new(grid: &Grid) -> Self {
        Self(vec![0; grid.bounds().area() as usize])
    }
}

struct Met {
    pos: Pos,
    /// Infinite if the field has none.
    to_goal: f64,
    /// Once a move to it is kept: how many free moves in a row lead there.
    free_moves: Option<u32>,
    /// Its place in the order of travel.
    place: u32,
}

/// `None` if the route stands alone.
pub(super) fn cheapest_ways(
    grid: &Grid,
    request: &Request,
    route: &Route,
    marks: &mut Marks,
    scratch: &mut Scratch,
) -> Option<SharedTrip> {
    let (cost, &start, &end) =
        (route.cost()?, route.waypoints().first()?, route.waypoints().last()?);
    if !request.options.method.is_exact() || request.has_step_callbacks() || request.has_estimate()
    {
        return None;
    }
    // A flood would begin even on those of a goal's positions that the request keeps out of.
    let keeps_goal = route.status() == Status::Found
        && !(request.goal.is_predicate() || request.avoids_any() || request.options.area.is_some());
    let goal = if keeps_goal { request.goal.clone() } else { end.into() };
    let margin = 4.0 * (ROUNDING.0 * cost + ROUNDING.1);
    let flow = FlowRequest::corridor(request, start, goal).max_cost(cost + margin);
    let field = FlowField::compute(grid, &flow, scratch, false).ok()?;
    let view = grid.view(request.options.mover).ok()?.paying(&request.pays);
    let start = view.frame.pos(start)?;
    let rules = StepRules::new(view, request, start);

    let width = view.frame.0.width as usize;
    let index = |pos: Pos| pos.y() as usize * width + pos.x() as usize;
    let mut meet = |pos: Pos, met: &mut Vec<Met>| {
        let mark = &mut marks.0[index(pos)];
        if *mark == 0 {
            let to_goal = field.cost(view.frame.cell(pos)).unwrap_or(f64::INFINITY);
            met.push(Met { pos, to_goal, free_moves: None, place: 0 });
            *mark = met.len() as u32;
        }
        *mark - 1
    };
    let (mut met, mut found) = (Vec::new(), Candidates::default());
    // Costs are not negative, so they order as their bits do.
    let mut open = BinaryHeap::from([(0, Reverse(0), Reverse(meet(start, &mut met)))]);
    met[0].free_moves = Some(0);
    while let Some((_, Reverse(free_moves), Reverse(here))) = open.pop() {
        met[here as usize].place = found.cells.len() as u32;
        let Met { pos, to_goal, .. } = met[here as usize];
        let cell = view.frame.cell(pos);
        let is_goal = to_goal == 0.0 && field.next(cell).is_none();
        let mut offer = |far: Pos, cost: &dyn Fn() -> f64| {
            let number = meet(far, &mut met);
            let far = &mut met[number as usize];
            if far.to_goal > to_goal {
                return;
            }
            let (cost, free_moves) =
                (cost(), if far.to_goal < to_goal { 0 } else { free_moves + 1 });
            if far.to_goal + cost > to_goal + ROUNDING.0 * to_goal + ROUNDING.1 {
                return;
            }
            if far.free_moves.is_none() {
                far.free_moves = Some(free_moves);
                open.push((far.to_goal.to_bits(), Reverse(free_moves), Reverse(number)));
            }
            // Free moves lead only away from where the free ground was entered, so not in circles.
            if far.free_moves == Some(free_moves) {
                found.moves.push((number, cost));
            }
        };
        if !is_goal && to_goal.is_finite() {
            for direction in rules.moves(pos).iter() {
                let far = pos.ahead(direction, 1);
                offer(far, &|| {
                    let toll = view.toll(pos, far);
                    toll.weight * view.step_length(direction) + toll.slope
                });
            }
            let has_links =
                view.has_links() && view.planes.link_ends.get(pos) && !rules.avoids(pos);
            let mut page = has_links.then_some([pos, Pos::default()]);
            while let Some(first) = page {
                // An end that is avoided has no cost in the field.
                let mut take = |[_, far]: [Pos; 2], cost: Cost| offer(far, &|| cost.to_f64());
                page = view.read_links((first, pos), Heading::Forwards, &mut take).0;
            }
        }
        found.cells.push((cell, is_goal));
        found.ends.push(found.moves.len() as u32);
    }
    met.iter().for_each(|met| marks.0[index(met.pos)] = 0);
    found.moves.iter_mut().for_each(|(to, _)| *to = met[*to as usize].place);
    found.share()
}
