//! The cheapest few target cells of a goal, from one search that spreads from the start.

use std::collections::BTreeSet;

use super::driver::Job;
use super::single_start::admit;
use super::strategy::cap;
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
use crate::search::{Halt, Node, NodeId, SearchGoal, Settings, Vertex, Visit};
use crate::status::{Limit, Status};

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
        (Target::Predicate { test, next_to }, _) => {
            let asked = if *next_to { view.frame.clip(unit.grown(1)) } else { at };
            let cells = asked.positions().filter(|&cell| !next_to || !unit.contains(cell));
            let counts =
                |&cell: &Pos| goal.skipped.within(view.frame, cell.into()).next().is_none();
            cells
                .filter(counts)
                .map(|cell| view.frame.cell(cell))
                .any(|cell| test(cell) && meet(cell))
        }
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
    let settings = Settings {
        cap: cap(options.max_cost),
        max_work: options.max_work.unwrap_or(u64::MAX),
        max_nodes: options.max_nodes.unwrap_or(u64::MAX),
        ..Settings::default()
    };
    scratch.begin(settings, view.frame);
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
    let reason = match (halt, options.max_cost) {
        _ if routes.len() == count => return Ok(()),
        (Halt::Over(limit), _) => Outcome::over_limit(limit, revision),
        _ if routes.len() == wanted || !search.tally.capped => {
            Outcome::new(Status::Unreachable, revision)
        }
        (_, Some(_)) => Outcome::over_limit(Limit::Cost, revision),
        (_, None) => Outcome::over_limit(Limit::Overflow, revision),
    };
    Err(Outcome { stats, ..reason })
}
