//! The reachable positions that meet a goal, or come nearest to it, found without a flood.
//!
//! It is branch and bound (Land and Doig, 1960) over ever smaller spans of the map. A span shrinks
//! to what the region labels say is reachable, and the target's tree bounds its shortfall. The
//! stack is explicit, so that the survey can pause after any span.

use super::{GoalSet, Masks, Reachable, Shortfall};
use crate::raster::{Pos, Sector, SectorBits, Span};

/// The effort of taking up a span, and of noting one position, in cells scanned.
const SPAN_EFFORT: u64 = 128;
const POSITION_EFFORT: u64 = 16;
/// Drawing the masks of this many sectors is no more effort than bounding their shortfall.
const FEW_SECTORS: u64 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Sought {
    /// The positions that meet the goal.
    #[default]
    Meeting,
    /// Those whose shortfall is least.
    Nearest,
}

/// A survey in progress. Every call for one survey must be given the same goal set and region.
#[derive(Clone, Debug, Default)]
pub(crate) struct Survey {
    sought: Sought,
    wanted: usize,
    /// The positions found, in no set order.
    pub found: Vec<Pos>,
    /// Their shortfall.
    pub least: Shortfall,
    /// The spans that are left, the next one last, each with a bound on its shortfall.
    spans: Vec<(Span, Shortfall)>,
    /// Where positions may be, until that has been put among the spans.
    bounds: Option<Span>,
    /// The sector nearest to the start. It is looked at first, since it usually settles the matter.
    first: Option<Sector>,
    /// The reachable positions of the sector in hand.
    sector: Option<(Sector, Option<SectorBits>)>,
}

impl Survey {
    /// Begins to look within `bounds` for up to `wanted` positions that are reached `from` a start.
    pub fn begin(&mut self, sought: Sought, bounds: Span, from: Pos, wanted: usize) {
        self.found.clear();
        self.spans.clear();
        (self.sought, self.wanted, self.first, self.sector) = (sought, wanted, None, None);
        self.least = if sought == Sought::Meeting { Shortfall::NONE } else { Shortfall::MOST };
        self.bounds = Some(bounds).filter(|bounds| !bounds.is_empty());
        if sought == Sought::Meeting && self.bounds.is_some() {
            let x = i64::from(from.x()).clamp(bounds.left, bounds.right);
            let y = i64::from(from.y()).clamp(bounds.top, bounds.bottom);
            let sector = Span::point(x, y).first().sector();
            self.spans.push((sector.span().intersection(bounds), Shortfall::NONE));
            self.first = Some(sector);
        }
    }

    /// Whether it found all that there are, once it has ended.
    pub fn is_complete(&self) -> bool {
        self.found.len() < self.wanted
    }

    pub fn memory(&self) -> usize {
        self.found.capacity() * size_of::<Pos>()
    }

    /// Takes one step, and says whether the survey had ended before it.
    pub fn step(
        &mut self,
        goal_set: &GoalSet,
        reachable: &Reachable,
        masks: &mut Masks,
        scanned: &mut u64,
    ) -> bool {
        if !self.matters(Shortfall::NONE) {
            return true;
        }
        let Some((span, bound)) = self.spans.pop() else {
            let Some(bounds) = self.bounds.take() else { return true };
            if self.sought == Sought::Nearest && reachable.contains(reachable.from) {
                self.least = goal_set.shortfall(reachable.from.into(), scanned);
            }
            let bounds = reachable.enclose(bounds, scanned);
            let root = self.assess(bounds, goal_set, reachable, scanned);
            self.spans.extend(root);
            return false;
        };
        *scanned += SPAN_EFFORT;
        match self.sought {
            _ if !self.matters(bound) => {}
            Sought::Meeting if span.is_point() => {
                let pos = Some(span.first()).filter(|&pos| reachable.contains(pos));
                self.found.extend(pos.filter(|_| goal_set.target_met(span, scanned).is_some()));
            }
            Sought::Meeting if span.in_sectors().is_point() => {
                self.gather(span, goal_set, reachable, masks, scanned);
            }
            Sought::Nearest if span.is_point() => {
                if bound < std::mem::replace(&mut self.least, bound) {
                    self.found.clear();
                }
                self.found.push(span.first());
            }
            _ => {
                let mut halves =
                    span.halves().map(|half| self.assess(half, goal_set, reachable, scanned));
                let order = |(span, bound): (Span, Shortfall)| {
                    (bound, span.distance_squared(reachable.from.into()))
                };
                if halves[0].map(order) < halves[1].map(order) {
                    halves.reverse();
                }
                self.spans.extend(halves.into_iter().flatten());
            }
        }
        false
    }

    /// Whether positions with this shortfall would change the result.
    fn matters(&self, shortfall: Shortfall) -> bool {
        shortfall < self.least || (shortfall == self.least && self.is_complete())
    }

    /// The part of `span` that is left to look at, and a bound on its shortfall.
    fn assess(
        &mut self,
        span: Span,
        goal_set: &GoalSet,
        reachable: &Reachable,
        scanned: &mut u64,
    ) -> Option<(Span, Shortfall)> {
        let mut span = reachable.trim(span, scanned)?;
        let (sectors, sector) = (span.in_sectors().area(), span.first().sector());
        match self.sought {
            Sought::Meeting if sectors == 1 && self.first == Some(sector) => return None,
            Sought::Meeting if sectors <= FEW_SECTORS => return Some((span, Shortfall::NONE)),
            Sought::Nearest if sectors == 1 => {
                span = span.shrunk_to(sector, self.reachable_in(sector, reachable, scanned)?)?;
            }
            _ => {}
        }
        let bound = goal_set.least_shortfall(span, self.least, scanned);
        self.matters(bound).then_some((span, bound))
    }

    fn reachable_in(
        &mut self,
        sector: Sector,
        reachable: &Reachable,
        scanned: &mut u64,
    ) -> Option<&SectorBits> {
        if self.sector.as_ref().is_none_or(|(known, _)| *known != sector) {
            self.sector = Some((sector, reachable.counted_within(sector, scanned)));
        }
        self.sector.as_ref()?.1.as_ref()
    }

    /// Notes the positions that meet the goal in the sector of `span`.
    fn gather(
        &mut self,
        span: Span,
        goal_set: &GoalSet,
        reachable: &Reachable,
        masks: &mut Masks,
        scanned: &mut u64,
    ) {
        let (sector, before) = (span.first().sector(), self.found.len());
        let Some(&(mut bits)) = self.reachable_in(sector, reachable, scanned) else { return };
        let Some(mask) = masks.rows(goal_set, sector, scanned) else {
            return self.spans.push((span, Shortfall::NONE));
        };
        bits.iter_mut().zip(mask).for_each(|(row, mask)| *row &= mask);
        self.found.extend(sector.positions(&bits).take(self.wanted - before));
        *scanned += POSITION_EFFORT * (self.found.len() - before) as u64;
    }
}
