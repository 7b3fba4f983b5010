//! All that a search goes by to guess the cost to its goal, as one value.

use std::cell::Cell as Flag;

use super::{GroundBound, LinkBounds};
use crate::block::{EdgeId, Improvement, SIDE, Scale, UNREACHED};
use crate::cost::Cost;
use crate::cpu::with_best_instructions;
use crate::geometry::{Cell, Rect};
use crate::goal_set::Outline;
use crate::grid::View;
use crate::index::MoverIndex;
use crate::raster::Pos;
use crate::request::{Effect, Rule};

#[derive(Clone, Copy)]
pub(crate) struct Heuristic<'a> {
    /// Its rectangle holds every position that meets the goal.
    pub ground: GroundBound,
    pub index: Option<&'a MoverIndex>,
    refinements: Option<&'a Refinements<'a>>,
}

/// What only unusual requests add, which is kept out of the loop.
pub(crate) struct Refinements<'a> {
    pub view: View<'a>,
    pub area: Option<Rect>,
    pub hint: Option<Cell>,
    pub outline: Option<&'a Outline>,
    pub links: Option<&'a LinkBounds>,
    /// Rules among which is an estimate of the caller's, or none.
    pub guesses: &'a [Rule<'a>],
    /// Whether one of those has given nonsense, after which the search goes nowhere.
    pub has_failed: &'a Flag<bool>,
}

impl<'a> Heuristic<'a> {
    pub fn new(ground: GroundBound, more: &'a Refinements<'a>) -> Self {
        let Refinements { view, area, hint, outline, links, guesses, .. } = more;
        let adds = area.is_some() | hint.is_some() | outline.is_some() | links.is_some();
        Self {
            ground,
            index: view.index,
            refinements: (adds || !guesses.is_empty()).then_some(more),
        }
    }

    /// The estimate at `pos`, or `None` if the search may not go there.
    #[inline(always)]
    pub fn at(&self, pos: Pos) -> Option<Cost> {
        self.above(pos, self.ground.by_index(self.index, pos))
    }

    /// The same, given what the index says.
    #[inline(always)]
    pub fn above(&self, pos: Pos, by_index: Cost) -> Option<Cost> {
        let bound = self.ground.over_open_ground(pos).max(by_index);
        if let Some(more) = self.refinements { self.refine(more, pos, bound) } else { Some(bound) }
    }

    /// At most the least sum of cost and estimate over the improved positions of `edge`.
    #[inline(always)]
    pub fn edge_key(&self, edge: EdgeId, improved: &Improvement, scale: Scale) -> Option<Cost> {
        let key = self.ground.edge_key(self.index, edge, improved, scale);
        let Some(more) = self.refinements else { return Some(key) };
        self.refine_key(more, (edge, improved, scale), key)
    }

    #[inline(never)]
    fn refine(&self, more: &Refinements, pos: Pos, mut bound: Cost) -> Option<Cost> {
        let (GroundBound { least, discount, .. }, cell) = (self.ground, more.view.frame.cell(pos));
        more.area.is_none_or(|area| area.contains(cell)).then_some(())?;
        if let Some(hint) = more.hint {
            let gap = |one: i32, other| one.abs_diff(other).min(2 * crate::MAX_SIDE);
            bound = least.across(gap(cell.x, hint.x), gap(cell.y, hint.y));
        } else if let Some(outline) = more.outline {
            bound = bound.max(outline.bound(pos, least).less(discount));
        }
        if let Some(links) = more.links {
            bound = with_best_instructions(
                #[inline(always)]
                || links.bound(&more.view, self.index, pos, bound),
            )?;
        }
        for rule in more.guesses {
            if let Effect::Estimate(guess) = &rule.0 {
                let guess = guess(cell);
                more.has_failed.update(|failed| failed || guess.is_nan() || guess < 0.0);
                bound = bound.max(Cost::floor(guess));
            }
        }
        (!more.has_failed.get()).then_some(bound)
    }

    #[inline(never)]
    fn refine_key(
        &self,
        more: &Refinements,
        entry @ (edge, improved, scale): (EdgeId, &Improvement, Scale),
        mut key: Cost,
    ) -> Option<Cost> {
        if let Some(outline) = more.outline {
            // No position of the edge is more than half its length from the middle.
            let (GroundBound { least, discount, .. }, half) = (self.ground, SIDE / 2);
            let bound = outline.bound(edge.pos(half), least).less(least.straight * half as u32);
            key = key.max(scale.cost(improved.least()) + bound.less(discount));
        }
        if let Some(links) = more.links {
            key = with_best_instructions(
                #[inline(always)]
                || links.edge_key(&more.view, self.index, entry, key),
            )?;
        }
        if more.guesses.is_empty() {
            return Some(key);
        }
        let reached = (0..SIDE).filter(|&along| improved.offsets[along] != UNREACHED);
        let cost = |along: usize| scale.cost(improved.base + u64::from(improved.offsets[along]));
        let keys = reached.filter_map(|along| Some(cost(along) + self.at(edge.pos(along))?));
        Some(keys.min()?.max(key))
    }
}
