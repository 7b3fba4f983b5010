//! Noticing that a path has broken.
//!
//! Every step acts as if it checked every path in full. Logs of edits only let it skip checks
//! that would find nothing, so agents that are restored without them behave the same.

use std::collections::BTreeMap;

use super::on_grid::{OnGrid, Stage};
use super::{Agent, AgentOptions, Surroundings};
use crate::geometry::Rect;
use crate::grid::{Grid, MoverId, Revision};
use crate::request::Effect;
use crate::route::PathValidator;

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
        let known: Vec<_> = before.revisions.keys().copied().collect();
        let mut watch = Self { surroundings, before, changes: BTreeMap::new() };
        for ground in known {
            if let Some(grid) = surroundings.whole_grid(ground.0) {
                watch.changes(grid, ground);
            }
        }
        watch
    }

    /// Whether the agent walks a path that no edit has touched, on a trip that needs nothing else.
    #[inline]
    pub fn is_routine(&self, agent: &Agent, now: u64) -> bool {
        let Some(Stage::Walking(trail)) = agent.activity.on_grid().map(|trip| &trip.stage) else {
            return false;
        };
        let changes = self.changes.get(&(agent.options.grid, agent.options.mover));
        let changes = changes.and_then(|(_, changes)| changes.as_deref());
        trail.checked
            && now < trail.quiet_until
            && changes.is_some_and(|changes| !trail.may_touch(changes))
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
        let trail = match (&mut trip.stage, &mut trip.interim) {
            (Stage::Walking(trail), _) => trail,
            (_, Some(trail)) => &mut **trail,
            _ => return true,
        };
        let (context, request) = (self.surroundings.context, &trip.order.request);
        let Ok(view) = grid.view(options.mover) else { return false };
        let validator = PathValidator::new(view);
        let still_met = |target| {
            validator.still_meets(&request.goal(context, options.tag), trail.end(), target)
        };
        if !trail.provisional && !trail.target.is_none_or(still_met) {
            return false;
        }
        // The parts of a world have separate logs, so a path on one is always checked in full.
        let logged = self.surroundings.names(options.grid, grid);
        let changes = if logged { self.changes(grid, (options.grid, options.mover)) } else { None };
        let broken = match changes.filter(|_| trail.checked) {
            Some(changes) if !trail.may_touch(changes) => return true,
            Some(changes) => validator.first_break(trail.legs_touching(changes), 0),
            None => validator.first_break(trail.legs(), 0),
        };
        let walkable = broken.is_none();
        trail.checked = walkable && logged;
        walkable || {
            // Rules that forbid steps apply to a search, and do not break a path later.
            let mut request = request.bind(context, options.tag);
            request.rules.retain(|rule| matches!(rule.0, Effect::Permit(_)));
            let permitting = PathValidator::for_request(view, &request, trail.passed());
            request.has_permit() && permitting.first_break(trail.legs(), 0).is_none()
        }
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
