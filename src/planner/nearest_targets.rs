//! The cheapest few target cells of a goal, from one search that spreads from the start.

use std::collections::BTreeSet;

use super::driver::{Job, failure};
use super::search_goal::passing_cells;
use super::single_start::admit;
use super::strategy::limits;
use crate::cost::Cost;
use crate::error::Invalid;
use crate::geometry::Cell;
use crate::goal_set::Sight;
use crate::grid::{Heading, View};
use crate::limits::MAX_RANGE;
use crate::raster::{Pos, Span};
use crate::request::{Method, Request, StepRules, Target};
use crate::route::{Outcome, Route, Stats, pack_hops};
use crate::search::grid::{RuledSteps, Scratch, Steps, append_waypoints};
use crate::search::{Halt, Node, NodeId, SearchGoal, Vertex, Visit};
use crate::status::Status;

/// Notes each target cell at the first position that meets it. Positions come cheapest first.
struct Gathering<'a> {
    view: View<'a>,
    request: &'a Request<'a>,
    wanted: usize,
    met: BTreeSet<(i32, i32)>,
    found: Vec<(Cell, NodeId)>,
}

impl SearchGoal for Gathering<'_> {
    fn estimate(&mut self, vertex: Vertex) -> Option<Cost> {
        let (area, cell) = (self.request.options.area, self.view.frame.cell(vertex.into()));
        area.is_none_or(|area| area.contains(cell)).then_some(Cost::ZERO)
    }

    fn visit(&mut self, id: NodeId, node: &Node, scanned: &mut u64) -> Visit {
        let Self { view, request, wanted, met, found } = self;
        if node.parent == NodeId::NONE && !view.can_stand(node.pos()) {
            return Visit::Expand;
        }
        let mut meet = |target: Cell| {
            found.extend(met.insert((target.x, target.y)).then_some((target, id)));
            found.len() == *wanted
        };
        let is_enough = any_met(view, request, node.pos(), scanned, &mut meet);
        if is_enough { Visit::Met(Cost::ZERO) } else { Visit::Expand }
    }
}

/// Gives `meet` each target cell that a unit at `pos` would meet if that cell were the only one, row
/// by row, until it returns true.
fn any_met(
    view: &View,
    request: &Request,
    pos: Pos,
    scanned: &mut u64,
    meet: &mut impl FnMut(Cell) -> bool,
) -> bool {
    let (goal, at) = (&request.goal, Span::from(pos));
    let (unit, (min, max)) = (at.covered_by(view.mover.size), goal.band());
    match (&goal.target, goal.as_position()) {
        (_, Some(cell)) => cell == view.frame.cell(pos) && meet(cell),
        (Target::Predicate { .. }, _) => passing_cells(view, goal, pos).any(meet),
        _ => {
            let sight = Sight::new(goal, view);
            sight.any_target(unit.grown(max as i64), |target @ [x, y]| {
                (min..=max).contains(&unit.distance_squared(Span::point(x, y)).sqrt())
                    && (!goal.sight || sight.sees(at, target, scanned))
                    && meet(sight.cell(target))
            })
        }
    }
}

/// How many target cells there are at most.
fn target_count(view: &View, target: &Target) -> u64 {
    match target {
        Target::Cell(_) => 1,
        Target::Cells(cells) => cells.len() as u64,
        Target::Rect(rect) => rect.area(),
        Target::Layer(layer) => view.layer(*layer).map_or(0, |cells| cells.plane().count() as u64),
        Target::Predicate { .. } => u64::MAX,
    }
}

/// [`Grid::nearest_targets`](crate::Grid::nearest_targets): adds the routes that are found to
/// `routes`, and gives the reason if they are fewer than `count`.
pub(crate) fn nearest_targets(
    view: View,
    request: &Request,
    count: usize,
    scratch: &mut Scratch,
    routes: &mut Vec<Route>,
) -> Result<(), Outcome> {
    let (view, options, revision) = (view.paying(&request.pays), &request.options, view.revision);
    let invalid = |why| Outcome::invalid(why, revision);
    request.check(&view).map_err(invalid)?;
    let &[start] = request.starts() else { return Err(invalid(Invalid::NotOneStart)) };
    let spreads = matches!(options.method, Method::Auto | Method::Dijkstra)
        && !(options.partial || request.has_estimate() || request.goal.hint.is_some());
    if !spreads || request.goal.band().1 > MAX_RANGE {
        return Err(invalid(Invalid::NearestTargets));
    }
    let start = admit(&Job { view, request, waypoints: &mut Vec::new() }, start)?;
    let wanted = target_count(&view, &request.goal.target).min(count as u64) as usize;
    let mut goal = Gathering { view, request, wanted, met: BTreeSet::new(), found: Vec::new() };
    scratch.begin(limits(request), view.frame);
    let (Scratch { search, pages, .. }, mut fault) = (scratch, None);
    search.tally.effort = Default::default();
    if wanted > 0 {
        search.seed(pages, &mut goal, start.into());
    }
    let halt = if request.has_step_rules() {
        let rules = StepRules::new(view, request, start);
        search.run(pages, &mut RuledSteps { rules, fault: &mut fault }, &mut goal, u64::MAX)
    } else {
        search.run(pages, &mut Steps::new(view, Heading::Forwards, true), &mut goal, u64::MAX)
    };
    fault.map_or(Ok(()), |why| Err(invalid(why)))?;
    let mut stats = Stats::new(Some(Method::Dijkstra), std::mem::take(&mut search.tally.effort));
    for &(target, end) in &goal.found {
        let mut waypoints = Vec::new();
        append_waypoints(&search.open, end, &view, &mut waypoints);
        waypoints.reverse();
        let outcome = Outcome {
            hops: pack_hops(view.frame, &mut waypoints, 0),
            cost: Some(search.open.node(end).cost),
            target: Some(target),
            stats: std::mem::take(&mut stats),
            ..Outcome::new(Status::Found, revision)
        };
        routes.push(Route { outcome, waypoints });
    }
    let reason = match halt {
        _ if routes.len() == count => return Ok(()),
        Halt::Over(limit) => Outcome::over_limit(limit, revision),
        _ => failure(&view, request, search.tally.capped && routes.len() < wanted),
    };
    Err(Outcome { stats, ..reason })
}
