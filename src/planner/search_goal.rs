//! What a grid search looks for, and what it has found.

use super::block_goal::Verdicts;
use crate::cost::Cost;
use crate::cpu::with_best_instructions;
use crate::error::Invalid;
use crate::geometry::{Cell, Direction};
use crate::goal_set::{Approach, GoalSet, Masks, Outline, Shortfall};
use crate::grid::View;
use crate::index::Landmarks;
use crate::raster::{Pos, Span};
use crate::request::{Effect, Goal, Request, Target};
use crate::search::grid::{Heuristic, LinkBounds, RayGoal};
use crate::search::{Node, NodeId, SearchGoal, Vertex, Visit};

/// The purpose of one search. A request may need several in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// The request's goal.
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

#[derive(Debug, Default)]
pub(super) struct Findings {
    /// One for each start of a group, or just one.
    pub ends: Vec<Option<PathEnd>>,
    missing: usize,
    pub fault: Option<Invalid>,
}

impl Findings {
    pub fn reset(&mut self, routes: usize) {
        self.ends.clear();
        self.ends.resize(routes, None);
        (self.missing, self.fault) = (routes, None);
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
    pub link_bounds: Option<&'a LinkBounds>,
}

pub(super) struct GridGoal<'a, 'b> {
    pub heuristic: Heuristic,
    pub landmarks: Option<&'a Landmarks>,
    /// Whether [`GoalCheck::refine`] has anything to add.
    pub refines: bool,
    /// The count of cells scanned at which the expansion in hand draws no more masks.
    pub draws_until: u64,
    pub test: &'b mut GoalCheck<'a>,
}

impl SearchGoal for GridGoal<'_, '_> {
    #[inline(always)]
    fn estimate(&mut self, vertex: Vertex) -> Option<Cost> {
        let pos = Pos::from(vertex);
        self.estimate_above(pos, self.heuristic.by_landmarks(self.landmarks, pos))
    }

    #[inline(always)]
    fn visit(&mut self, id: NodeId, node: &Node, scanned: &mut u64) -> Visit {
        self.draws_until = *scanned + Masks::STEP_EFFORT;
        if self.heuristic.contains(node.pos()) {
            self.test.visit(id, node.pos(), node.cost, scanned)
        } else {
            Visit::Expand
        }
    }
}

impl RayGoal for GridGoal<'_, '_> {
    #[inline(always)]
    fn heuristic(&self) -> &Heuristic {
        &self.heuristic
    }

    #[inline(always)]
    fn estimate_above(&mut self, pos: Pos, by_landmarks: Cost) -> Option<Cost> {
        let bound = self.heuristic.over_open_ground(pos).max(by_landmarks);
        if self.refines {
            self.test.refine(pos, bound, &self.heuristic, self.landmarks)
        } else {
            Some(bound)
        }
    }

    #[inline(always)]
    fn first_hit(
        &mut self,
        from: Pos,
        direction: Direction,
        first: u32,
        last: u32,
        scanned: &mut u64,
    ) -> Option<u32> {
        self.test.first_hit(from, direction, first, last, scanned, self.draws_until)
    }
}

impl GoalCheck<'_> {
    #[inline(never)]
    fn refine(
        &mut self,
        pos: Pos,
        mut bound: Cost,
        heuristic: &Heuristic,
        landmarks: Option<&Landmarks>,
    ) -> Option<Cost> {
        let Heuristic { least, discount, .. } = *heuristic;
        let (request, cell) = (self.request, self.view.frame.cell(pos));
        if request.options.area.is_some_and(|area| !area.contains(cell)) {
            return None;
        }
        if self.purpose == Purpose::Flood {
            return Some(bound);
        }
        if let Some(hint) = request.goal.hint {
            let gap = |one: i32, other| one.abs_diff(other).min(2 * crate::MAX_SIDE);
            bound = least.across(gap(cell.x, hint.x), gap(cell.y, hint.y));
        } else if self.outline.is_informative() {
            bound = bound.max(Cost(self.outline.bound(pos, least).0.saturating_sub(discount.0)));
        }
        if let Some(links) = self.link_bounds {
            bound = with_best_instructions(
                #[inline(always)]
                || links.bound(&self.view, landmarks, pos, bound),
            )?;
        }
        // A guess is about the goal, and says nothing of the positions nearest to it.
        for rule in request.rules.iter().filter(|_| self.purpose == Purpose::Goal) {
            if let Effect::Estimate(guess) = &rule.0 {
                let guess = guess(cell);
                if guess.is_nan() || guess < 0.0 {
                    self.findings.fault = Some(Invalid::CallbackCost);
                }
                bound = bound.max(Cost::floor(guess));
            }
        }
        self.findings.fault.is_none().then_some(bound)
    }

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
                if passing_cell(&self.view, &self.request.goal, pos).is_none() {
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
        let route = self.members.binary_search_by_key(&(cell.y, cell.x), |cell| (cell.y, cell.x));
        route.map(|route| self.findings.note(route, (id, pos), cost, (cost.0, 0))).is_ok()
    }

    #[inline(never)]
    fn first_hit(
        &mut self,
        from: Pos,
        direction: Direction,
        first: u32,
        last: u32,
        scanned: &mut u64,
        draws_until: u64,
    ) -> Option<u32> {
        if first > last {
            return None;
        }
        let (near, far) =
            (Span::from(from.ahead(direction, first)), Span::from(from.ahead(direction, last)));
        let line = near.hull(far).intersection(self.outline.bounds);
        if line.is_empty() {
            return None;
        }
        let hit = if self.outline.is_whole {
            line
        } else {
            self.masks.first_on(&self.goal_set, line, direction, scanned, draws_until)?.into()
        };
        let (dx, dy) = hit.gaps(from.into());
        Some(dx.max(dy) as u32)
    }
}

/// The first cell that passes the predicate of `goal` for a unit at `pos`, row by row.
pub(crate) fn passing_cell(view: &View, goal: &Goal, pos: Pos) -> Option<Cell> {
    let Target::Predicate { ref test, next_to } = goal.target else { return None };
    let test = |cell| test(cell) && !goal.skipped.contains(cell);
    if !next_to {
        return Some(view.frame.cell(pos)).filter(|&cell| test(cell));
    }
    let unit = Span::from(pos).covered_by(view.mover.size);
    let around = view.frame.clip(unit.grown(1));
    around
        .positions()
        .filter(|&cell| !unit.contains(cell))
        .map(|cell| view.frame.cell(cell))
        .find(|&cell| test(cell))
}
