//! What a grid search looks for, and what it has found.

use super::block_goal::Verdicts;
use crate::cost::Cost;
use crate::geometry::{Cell, Direction};
use crate::goal_set::{Approach, GoalSet, Masks, Outline, Shortfall};
use crate::grid::View;
use crate::sorting::find_in_rows;

use crate::raster::{Pos, Span};
use crate::request::{Goal, Request, Target};
use crate::search::grid::{Heuristic, RayGoal};
use crate::search::{Node, NodeId, SearchGoal, Vertex, Visit};

/// The purpose of one search. A request may need several in turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Purpose {
    /// The request's goal.
    #[default]
    Goal,
    /// The positions known to come nearest to a goal that is out of reach.
    Nearest,
    /// The same where they are too many to list: all that fall short by at most this much.
    Widened(Shortfall),
    /// Whichever position within the request's limits comes nearest, by looking at them all.
    Flood,
    /// Every start of a group, searching backwards from its goal.
    Starts,
}

/// The best end seen for one route.
#[derive(Clone, Copy, Debug)]
pub(super) struct PathEnd {
    /// Unless the search was by blocks.
    pub node: NodeId,
    pub pos: Pos,
    pub cost: Cost,
    /// The lowest wins.
    rank: (u64, u64),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Findings {
    /// One for each start of a group, or just one.
    pub ends: Vec<Option<PathEnd>>,
    missing: usize,
}

impl Findings {
    pub fn reset(&mut self, routes: usize) {
        self.ends.clear();
        self.ends.resize(routes, None);
        self.missing = routes;
    }

    /// The greatest cost of any route, once all have an end.
    pub fn dearest(&self) -> Option<Cost> {
        self.ends.iter().take_while(|_| self.missing == 0).flatten().map(|end| end.cost).max()
    }

    pub fn note(&mut self, route: usize, (node, pos): (NodeId, Pos), cost: Cost, rank: (u64, u64)) {
        let end = &mut self.ends[route];
        self.missing -= usize::from(end.is_none());
        if end.is_none_or(|end| rank < end.rank) {
            *end = Some(PathEnd { node, pos, cost, rank });
        }
    }
}

/// The part of a goal that only positions near the goal, or unusual requests, come to.
pub(super) struct GoalCheck<'a> {
    pub purpose: Purpose,
    pub view: View<'a>,
    pub request: &'a Request<'a>,
    pub goal_set: GoalSet<'a>,
    pub outline: &'a Outline,
    pub masks: &'a mut Masks,
    pub approach: &'a mut Approach,
    /// The starts that a backward search looks for, row by row.
    pub members: &'a [Cell],
    pub findings: &'a mut Findings,
    pub verdicts: &'a mut Verdicts,
    /// The start, if the unit cannot stand there and so meets no goal there.
    pub escaping: Option<Pos>,
    /// The count of cells scanned at which the expansion in hand draws no more masks.
    pub draws_until: u64,
}

pub(super) struct GridGoal<'a, 'b> {
    pub heuristic: Heuristic<'a>,

    pub test: &'b mut GoalCheck<'a>,
}

impl SearchGoal for GridGoal<'_, '_> {
    #[inline(always)]
    fn estimate(&mut self, vertex: Vertex) -> Option<Cost> {
        self.heuristic.at(vertex.into())
    }

    #[inline(always)]
    fn visit(&mut self, id: NodeId, node: &Node, scanned: &mut u64) -> Visit {
        self.test.draws_until = *scanned + Masks::STEP_EFFORT;
        if self.heuristic.ground.contains(node.pos()) {
            self.test.visit(id, node.pos(), node.cost, scanned)
        } else {
            Visit::Expand
        }
    }
}

impl RayGoal for GridGoal<'_, '_> {
    #[inline(always)]
    fn heuristic(&self) -> &Heuristic<'_> {
        &self.heuristic
    }

    #[inline(always)]
    fn first_hit(&mut self, line: [Pos; 2], way: Direction, scanned: &mut u64) -> Option<Pos> {
        self.test.first_hit(line, way, scanned)
    }
}

impl GoalCheck<'_> {
    #[inline(never)]
    pub fn visit(&mut self, id: NodeId, pos: Pos, cost: Cost, scanned: &mut u64) -> Visit {
        if self.escaping == Some(pos) {
            return Visit::Expand;
        }
        match (self.purpose, &self.request.goal.target) {
            (Purpose::Flood, _) => {
                let Some(shortfall) = self.approach.offer(&self.goal_set, pos, scanned) else {
                    return Visit::Expand;
                };
                self.findings.note(0, (id, pos), cost, (shortfall.0, cost.0));
                if shortfall.0 == 0 { Visit::Met(cost) } else { Visit::Expand }
            }
            (Purpose::Starts, _) => {
                let cutoff = self.note_member(id, pos, cost).then(|| self.findings.dearest());
                cutoff.flatten().map_or(Visit::Expand, Visit::Met)
            }
            (_, Target::Predicate { .. }) => {
                if passing_cells(&self.view, &self.request.goal, pos).next().is_none() {
                    return Visit::Expand;
                }
                // With a hint, ends that cost the same still matter.
                let hinted = !self.goal_set.is_empty();
                let from_hint =
                    if hinted { self.goal_set.shortfall(pos.into(), scanned).0 } else { 0 };
                self.findings.note(0, (id, pos), cost, (cost.0, from_hint));
                Visit::Met(cost + Cost(hinted.into()))
            }
            _ => {
                let whole = self.outline.is_whole.then_some(true);
                match whole.or_else(|| self.masks.contains(&self.goal_set, pos, scanned)) {
                    Some(true) => {
                        self.findings.note(0, (id, pos), cost, (cost.0, 0));
                        Visit::Met(cost)
                    }
                    Some(false) => Visit::Expand,
                    None => Visit::Later,
                }
            }
        }
    }

    /// Notes the cost of `pos` if a member of the group starts there, and says whether one does.
    pub fn note_member(&mut self, id: NodeId, pos: Pos, cost: Cost) -> bool {
        let cell = self.view.frame.cell(pos);
        let route = find_in_rows(self.members, cell);
        route.map(|route| self.findings.note(route, (id, pos), cost, (cost.0, 0))).is_some()
    }

    #[inline(never)]
    fn first_hit(&mut self, ends: [Pos; 2], way: Direction, scanned: &mut u64) -> Option<Pos> {
        let line = Span::from(ends[0]).hull(ends[1].into()).intersection(self.outline.bounds);
        let last = Pos::new(line.right as u32, line.bottom as u32);
        match self.outline.is_whole {
            _ if line.is_empty() => None,
            true => Some(if ends[0] <= ends[1] { line.first() } else { last }),
            false => self.masks.first_on(&self.goal_set, line, way, scanned, self.draws_until),
        }
    }
}

/// The cells that pass the predicate of `goal` for a unit at `pos`, row by row.
pub(crate) fn passing_cells(view: &View, goal: &Goal, pos: Pos) -> impl Iterator<Item = Cell> {
    let (frame, unit) = (view.frame, Span::from(pos).covered_by(view.mover.size));
    let next_to = matches!(goal.target, Target::Predicate { next_to: true, .. });
    let asked = if next_to { frame.clip(unit.grown(1)) } else { pos.into() };
    let cells = asked.positions().filter(move |&cell| !next_to || !unit.contains(cell));
    cells.map(move |cell| frame.cell(cell)).filter(|&cell| {
        matches!(&goal.target, Target::Predicate { test, .. } if test(cell))
            && !goal.skipped.contains(cell)
    })
}
