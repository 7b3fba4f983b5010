//! From the costs of a block search to a path: back from its end, always to a cheaper position.
//!
//! A block on the way of which only the edges were kept is relaxed once more.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::{BlockStore, BlockView};
use crate::block::{Block, InBlock, Kernel, Settled, Side};
use crate::cost::Cost;
use crate::geometry::Direction;
use crate::grid::{Directions, Heading, View};
use crate::raster::Pos;
use crate::search::Effort;
use crate::search::grid::Pages;

/// The effort of choosing a way back, of each step that way, and of looking at a position among free
/// steps, in cells scanned.
const STEP_EFFORT: u64 = 96;
const RUN_EFFORT: u64 = 16;
const PLATEAU_EFFORT: u64 = 4 * Effort::CELLS_PER_WORK;

/// How a search came to a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Way {
    Step(Direction),
    Link { from: Pos },
}

impl Way {
    /// Where it began, if it ends at `pos`.
    #[inline]
    pub fn origin(self, pos: Pos) -> Pos {
        match self {
            Self::Step(direction) => pos.ahead(direction.opposite(), 1),
            Self::Link { from } => from,
        }
    }

    /// What taking it so many `times` costs, if that ends at `pos` in a search with this `heading`.
    #[inline]
    pub fn cost(self, view: &View, (pos, times): (Pos, u32), heading: Heading) -> Cost {
        match (self, heading) {
            (Self::Step(way), Heading::Forwards) => {
                view.leg_cost(pos.ahead(way.opposite(), times), way, times)
            }
            (Self::Step(way), Heading::Backwards) => view.leg_cost(pos, way.opposite(), times),
            (Self::Link { from }, Heading::Forwards) => {
                view.link_cost(from, pos).unwrap_or_default()
            }
            (Self::Link { from }, Heading::Backwards) => {
                view.link_cost(pos, from).unwrap_or_default()
            }
        }
    }
}

/// A walk back to where a search began, which can stop after any step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Descent {
    at: Pos,
    /// The last way taken, and the block that held it.
    last: Option<(Way, Block)>,
    /// The way across a plateau that is being followed, last first.
    crossing: Vec<Way>,
    /// A breadth-first search for the nearest way off a plateau, where steps are free.
    frontier: VecDeque<Pos>,
    /// For each position that it has seen, the one that it was seen from and the way there.
    seen: Pages<Option<(Pos, Way)>>,
}

struct Costs<'a, 'b> {
    ground: &'a BlockView<'b>,
    store: &'a mut BlockStore,
    kernel: &'a mut Kernel,
}

impl Costs<'_, '_> {
    #[inline(always)]
    fn settled(&mut self, block: Block, pos: Pos) -> Option<(&Settled, InBlock)> {
        let local = block.locate(pos)?;
        if self.store.kept(block).is_none() {
            self.settle(block, pos);
        }
        Some((self.store.kept(block)?, local))
    }

    /// How many steps in `direction` within `block` lead to `pos`, given that one does.
    #[inline(always)]
    fn run(&mut self, block: Block, pos: Pos, direction: Direction) -> u32 {
        let Some((settled, mut local)) = self.settled(block, pos) else { return 1 };
        let ((across, down), mut steps) = (direction.offset(), 0);
        // A step that arrives begins in the block too.
        while settled.arrives(direction, local) {
            local = ((local.0 as i32 - across) as usize, (local.1 as i32 - down) as usize);
            steps += 1;
        }
        steps
    }

    /// What `pos` costs going by `block`, and the steps within it that lead there.
    fn within(&mut self, block: Block, pos: Pos) -> Option<(u64, Directions)> {
        let (settled, local) = self.settled(block, pos)?;
        Some((settled.costs.get(local)?, Directions(settled.steps(local))))
    }

    #[inline(never)]
    fn settle(&mut self, block: Block, pos: Pos) {
        // The walk comes in on the side that the search left by.
        let entry = match block.locate(pos) {
            Some((0, _)) => Side::Right,
            Some((_, 0)) => Side::Bottom,
            Some((15, _)) => Side::Left,
            _ => Side::Top,
        };
        if let Some((base, costs)) = self.store.noted(block) {
            self.kernel.recall(base, costs);
            self.ground.load(block, self.store, self.kernel);
        } else {
            crate::cpu::with_best_instructions(
                #[inline(always)]
                || self.ground.relax(block, entry, self.store, self.kernel),
            );
        }
        self.store.keep(block, self.kernel);
    }

    /// The least that any block says `pos` costs.
    fn least(&mut self, pos: Pos) -> Option<u64> {
        Block::holding(pos).filter_map(|block| Some(self.within(block, pos)?.0)).min()
    }

    /// Every way to `pos` at its least cost, steps first, each with a block that holds it.
    fn ways(&mut self, pos: Pos) -> SmallVec<[(Way, Block); 9]> {
        let (least, mut ways, mut known) = (self.least(pos), SmallVec::new(), Directions(0));
        for block in Block::holding(pos) {
            if let Some((_, steps)) = self.within(block, pos).filter(|found| Some(found.0) == least)
            {
                ways.extend(steps.without(known).iter().map(|step| (Way::Step(step), block)));
                known.0 |= steps.0;
            }
        }
        let hop = self.store.hop(pos).filter(|hop| Some(hop.units) == least);
        ways.extend(hop.map(|hop| (Way::Link { from: hop.from }, Block::owning(hop.from))));
        ways
    }
}

impl Descent {
    pub fn begin(&mut self, end: Pos) {
        (self.at, self.last) = (end, None);
        self.crossing.clear();
        self.frontier.clear();
    }

    pub fn memory(&self) -> usize {
        self.seen.paged.memory() + self.frontier.capacity() * size_of::<Pos>()
    }

    /// Tells `walked` a position, the way to it and how often that is taken in a row, until the walk
    /// ends, which it then reports, or `effort` reaches `pause_at`.
    pub fn advance(
        &mut self,
        (ground, store, kernel): (&BlockView, &mut BlockStore, &mut Kernel),
        effort: &mut Effort,
        pause_at: u64,
        mut walked: impl FnMut(Pos, Option<Way>, u32),
    ) -> bool {
        let (has_free_steps, mut costs) =
            (ground.has_free_steps(), Costs { ground, store, kernel });
        while effort.work() < pause_at {
            let way = match self.crossing.pop() {
                Some(way) => Some((way, Block::owning(self.at))),
                None if self.frontier.is_empty() && costs.store.is_seed(self.at) => {
                    walked(self.at, None, 0);
                    return true;
                }
                None if has_free_steps => {
                    effort.scanned += PLATEAU_EFFORT;
                    self.search_plateau(&mut costs);
                    None
                }
                None => Some(self.choose(&mut costs)),
            };
            effort.scanned += STEP_EFFORT + costs.kernel.take_work() * Effort::CELLS_PER_WORK;
            match way {
                Some((way @ Way::Step(direction), block)) if !has_free_steps => {
                    let steps = costs.run(block, self.at, direction);
                    effort.scanned += u64::from(steps) * RUN_EFFORT;
                    walked(self.at, Some(way), steps);
                    self.at = self.at.ahead(direction.opposite(), steps);
                }
                Some((way, _)) => {
                    walked(self.at, Some(way), 1);
                    self.at = way.origin(self.at);
                }
                None => {}
            }
            self.last = way.or(self.last);
        }
        false
    }

    /// The next way back where no step is free. It keeps its direction while it can, so that it
    /// does not wander, and relaxes no block that it can do without.
    #[inline(always)]
    fn choose(&self, costs: &mut Costs) -> (Way, Block) {
        let at = self.at;
        if let Some((Way::Step(heading), block)) = self.last {
            if costs
                .settled(block, at)
                .is_some_and(|(settled, local)| settled.arrives(heading, local))
            {
                return (Way::Step(heading), block);
            }
            let (cost, turns) =
                costs.within(block, at).expect("the last step was within the block");
            let before = at.ahead(heading.opposite(), 1);
            let beyond = Block::holding(at).find(|other| other.locate(before).is_some());
            if let Some(beyond) = beyond.filter(|_| block.locate(before).is_none())
                && let Some((_, steps)) = costs.within(beyond, at).filter(|there| there.0 <= cost)
            {
                if steps.contains(heading) {
                    return (Way::Step(heading), beyond);
                } else if let Some(turn) = steps.iter().next() {
                    return (Way::Step(turn), beyond);
                }
            }
            if let Some(turn) = turns.iter().next() {
                return (Way::Step(turn), block);
            }
        }
        *costs.ways(at).first().expect("every position that is reached has a way to it")
    }

    /// Looks at one more position of the plateau that the walk is on. If a cheaper position or a
    /// seed is next to it, the way there becomes the crossing.
    fn search_plateau(&mut self, costs: &mut Costs) {
        let fresh = self.frontier.is_empty();
        let pos = self.frontier.pop_front().unwrap_or(self.at);
        let (level, heading) = (costs.least(self.at), self.last.map(|last| last.0));
        let mut ways: SmallVec<[Way; 9]> = costs.ways(pos).into_iter().map(|way| way.0).collect();
        if let Some(straight_on) = ways.iter().position(|&way| Some(way) == heading) {
            ways[..=straight_on].rotate_right(1);
        }
        let down = ways.iter().copied().find(|way| costs.least(way.origin(pos)) < level);
        if down.is_some() || costs.store.is_seed(pos) {
            self.crossing.extend(down);
            let mut on = pos;
            while on != self.at {
                let (nearer, way) =
                    self.seen.get(on).flatten().expect("it was seen from somewhere");
                self.crossing.push(way);
                on = nearer;
            }
            return self.frontier.clear();
        }
        if fresh {
            self.seen.reset(costs.ground.view.frame.0.width, costs.ground.view.frame.0.height);
        }
        for way in ways {
            let (origin, root) = (way.origin(pos), self.at);
            let seen = self.seen.entry(origin, None);
            if seen.is_none() && origin != root {
                *seen = Some((pos, way));
                self.frontier.push_back(origin);
            }
        }
        assert!(!self.frontier.is_empty(), "every plateau has a way onto it");
    }
}
