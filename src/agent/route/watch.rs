//! Noticing that a path has broken.
//!
//! Every step acts as if it checked every path in full. Logs of edits only let it skip checks
//! that would find nothing, so agents that are restored without them behave the same.

use super::trip::Trip;
use crate::agent::options::AgentOptions;
use crate::agent::surroundings::Surroundings;
use crate::geometry::Rect;
use crate::grid::{Grid, MoverId, Revision};
use crate::queue::StoredRequest;
use crate::request::Effect;
use crate::route::PathValidator;

/// With more changes than this, checking a path is quicker than comparing it with each.
const FEW_CHANGES: usize = 24;

/// The number of a grid, and a mover on it.
type MoverOnGrid = (u32, MoverId);

/// How things stood at the last step's checks.
#[derive(Clone, Debug, Default)]
pub(in crate::agent) struct Seen {
    revisions: Vec<(MoverOnGrid, Revision)>,
    graph_cuts: Option<u64>,
}

/// One step's checks.
pub(in crate::agent) struct Watch<'a> {
    surroundings: Surroundings<'a>,
    graph_is_uncut: bool,
    /// In order, with what has changed since the last step; `None` if anything may have.
    known: Vec<(MoverOnGrid, Revision, Option<Vec<Rect>>)>,
    /// Whether no grid has been edited or taken away.
    pub is_calm: bool,
    /// The longest side of the movers whose changes are known.
    pub widest_mover: f64,
}

impl<'a> Watch<'a> {
    pub fn new(surroundings: Surroundings<'a>, before: Seen) -> Self {
        let (mut known, mut is_calm, mut widest) = (Vec::new(), true, 1);
        for (key @ (number, mover), then) in before.revisions {
            let grid = surroundings.whole_grid(number).filter(|grid| then <= grid.revision());
            is_calm &= grid.is_some_and(|grid| grid.revision() == then);
            let size = grid.and_then(|grid| grid.mover(mover)).map_or((1, 1), |mover| mover.size);
            widest = widest.max(size.0).max(size.1);
            known.extend(grid.map(|grid| {
                let changes = grid.mover_changes_since(mover, then);
                (key, grid.revision(), Some(changes).filter(|all| all.len() <= FEW_CHANGES))
            }));
        }
        let graph_is_uncut = before.graph_cuts == surroundings.graph.map(|graph| graph.cuts());
        Self { surroundings, graph_is_uncut, known, is_calm, widest_mover: widest.into() }
    }

    pub fn finish(self) -> Seen {
        let revisions = self.known.iter().map(|&(key, now, _)| (key, now)).collect();
        Seen { revisions, graph_cuts: self.surroundings.graph.map(|graph| graph.cuts()) }
    }

    pub fn graph_is_uncut(&self) -> bool {
        self.graph_is_uncut
    }

    /// Has later steps look at the log of an agent's grid, and says whether it has one. The parts
    /// of a world have separate logs, so whatever is on one is always checked in full.
    pub fn keep_on(&mut self, options: &AgentOptions, grid: &Grid) -> bool {
        let is_logged = self.surroundings.names(options.grid, grid);
        if let Err(index) = self.find(options)
            && is_logged
        {
            self.known.insert(index, ((options.grid, options.mover), grid.revision(), None));
        }
        is_logged
    }

    /// Where an agent's ground has changed since the last step, if that is known.
    #[inline]
    pub fn changes(&self, options: &AgentOptions) -> Option<&[Rect]> {
        self.known[self.find(options).ok()?].2.as_deref()
    }

    #[inline]
    fn find(&self, options: &AgentOptions) -> Result<usize, usize> {
        self.known.binary_search_by_key(&(options.grid, options.mover), |known| known.0)
    }

    /// Whether the trip's path, if it has one, can be walked and still leads to its goal.
    pub fn holds(
        &self,
        (trip, request): (&mut Trip, &StoredRequest),
        grid: &Grid,
        options: &AgentOptions,
    ) -> bool {
        let (Some(trail), context) = (trip.trail(), self.surroundings.context) else { return true };
        let Ok(view) = grid.view(options.mover) else { return false };
        let validator = PathValidator::new(view);
        let still_met = |target| {
            validator.still_meets(&request.goal(context, options.tag), trail.end(), target)
        };
        if !trail.provisional && !trail.target.is_none_or(still_met) {
            return false;
        }
        let broken = match self.changes(options).filter(|_| trip.checked) {
            Some(changes) => validator.first_break(trail.legs_touching(changes), 0),
            None => validator.first_break(trail.legs(), 0),
        };
        let is_permitted = || {
            // Rules that forbid steps apply to a search, and do not break a path later.
            let mut request = request.bind(context, options.tag);
            request.rules.retain(|rule| matches!(rule.0, Effect::Permit(_)));
            let permitting = PathValidator::for_request(view, &request, trail.passed());
            request.has_permit() && permitting.first_break(trail.legs(), 0).is_none()
        };
        let holds = broken.is_none() || is_permitted();
        trip.checked = broken.is_none() && self.surroundings.names(options.grid, grid);
        holds
    }
}
