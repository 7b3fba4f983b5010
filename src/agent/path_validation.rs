//! Noticing that a path has broken.
//!
//! Every step acts as if it checked every path in full. Logs of edits only let it skip checks
//! that would find nothing, so agents that are restored without them behave the same.

use std::collections::BTreeMap;

use super::on_grid::{OnGrid, Stage};
use super::trail::Trail;
use super::{AgentOptions, Surroundings};
use crate::geometry::Rect;
use crate::grid::{Grid, MoverId, Revision};
use crate::queue::Context;
use crate::request::{Effect, Step};
use crate::route::first_break;

/// With more changes than this, checking a path is quicker than comparing it with each.
const FEW_CHANGES: usize = 24;

/// The number of a grid, and a mover on it.
type MoverOnGrid = (u32, MoverId);

/// How things stood at the last step's checks.
#[derive(Clone, Debug, Default)]
pub(super) struct Seen {
    revisions: BTreeMap<MoverOnGrid, Revision>,
    graph_cuts: Option<u64>,
}

/// One step's checks.
pub(super) struct Watch<'a> {
    surroundings: Surroundings<'a>,
    before: Seen,
    /// What has changed since, for each ground met so far; `None` if anything may have.
    changes: BTreeMap<MoverOnGrid, (Revision, Option<Vec<Rect>>)>,
}

impl<'a> Watch<'a> {
    pub fn new(surroundings: Surroundings<'a>, before: Seen) -> Self {
        Self { surroundings, before, changes: BTreeMap::new() }
    }

    pub fn finish(self) -> Seen {
        let revisions = self.changes.iter().map(|(&ground, &(now, _))| (ground, now)).collect();
        Seen { revisions, graph_cuts: self.graph_cuts() }
    }

    pub fn graph_is_uncut(&self) -> bool {
        self.before.graph_cuts == self.graph_cuts()
    }

    fn graph_cuts(&self) -> Option<u64> {
        self.surroundings.graph.map(|graph| graph.cuts())
    }

    /// Whether the trip's path, if it has one, can be walked and still leads to its goal.
    pub fn holds(&mut self, trip: &mut OnGrid, grid: &Grid, options: &AgentOptions) -> bool {
        let Stage::Walking(trail) = &mut trip.stage else { return true };
        let (context, request) = (self.surroundings.context, &trip.order.request);
        if trail.target.is_some_and(|cell| !request.still_seeks(cell, grid, context, options.tag)) {
            return false;
        }
        // The parts of a world have separate logs, so a path on one is always checked in full.
        let logged = self.surroundings.names(options.grid, grid);
        let changes = if logged { self.changes(grid, (options.grid, options.mover)) } else { None };
        if trail.checked && changes.is_some_and(|changes| !trail.may_touch(changes)) {
            return true;
        }
        let view = grid.view(options.mover);
        let walkable = view.is_ok_and(|view| first_break(&view, trail.rest(), 0).is_none());
        trail.checked = walkable && logged;
        walkable || is_permitted(trail, grid, context, options)
    }

    fn changes(&mut self, grid: &Grid, ground: MoverOnGrid) -> Option<&[Rect]> {
        let look_up = || {
            let before = self.before.revisions.get(&ground).filter(|&&at| at <= grid.revision());
            let changes = before.map(|&before| grid.mover_changes_since(ground.1, before));
            (grid.revision(), changes.filter(|changes| changes.len() <= FEW_CHANGES))
        };
        self.changes.entry(ground).or_insert_with(look_up).1.as_deref()
    }
}

/// Whether the context's rules permit each step ahead that the mover could not take.
fn is_permitted(trail: &Trail, grid: &Grid, context: &dyn Context, options: &AgentOptions) -> bool {
    let rules = context.rules(options.tag);
    let permits =
        |step| rules.iter().any(|rule| matches!(&rule.0, Effect::Permit(test) if test(step)));
    let mut rest = trail.clone();
    let mut steps = std::iter::from_fn(|| {
        let from = rest.passed();
        rest.advance().map(|(direction, to)| Step { from, to, direction })
    });
    steps.all(|step| {
        grid.step_cost(options.mover, step.from, step.direction).is_some()
            || (grid.bounds().contains(step.to) && permits(step))
    })
}
