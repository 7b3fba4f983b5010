//! A mover's ground under one request, block by block.

use smallvec::SmallVec;

use super::BlockStore;
use crate::block::{
    Block, Charge, Cliffs, Kernel, Mask, Pricing, SIDE, Scale, Seeds, Side, Slopes,
};
use crate::cpu::prefetch_part;
use crate::grid::{Heading, View};
use crate::movement;
use crate::profile::part;
use crate::raster::{Pos, SECTOR, Span};
use crate::request::{Request, StepRules};

pub(crate) struct BlockView<'a> {
    pub view: View<'a>,
    pub heading: Heading,
    pub(super) pricing: Pricing<'a>,
    area: Option<Span>,
    /// The request's rules, if it avoids any cell.
    avoiding: Option<StepRules<'a>>,
}

impl<'a> BlockView<'a> {
    /// For a `request` without step callbacks. Its unit does not avoid the cells that it covers at
    /// `start`.
    pub fn new(view: View<'a>, request: &'a Request<'a>, start: Pos, heading: Heading) -> Self {
        let (mover, terrain, is_backwards) =
            (view.mover, &view.cells.terrain, heading == Heading::Backwards);
        let charge = match mover.charge {
            movement::Charge::Mean => Charge::Mean,
            movement::Charge::Entered if is_backwards => Charge::Left,
            movement::Charge::Entered => Charge::Entered,
        };
        let escaping =
            Some(start).filter(|&start| request.options.escape && !view.can_stand(start));
        let rules = (mover.corners, mover.metric);
        let mut pricing =
            Pricing::new(view.frame, view.weights, rules, charge, scale(&view, escaping));
        let paid = view
            .pays
            .iter()
            .filter_map(|&(map, factor)| Some((&terrain.cost_map(map)?.values, factor)));
        pricing.surcharges.extend(paid);
        (pricing.diagonal, pricing.vertical) = (mover.diagonal() as f32, mover.vertical() as f32);
        let rates = [mover.climb_cost, mover.drop_cost];
        let rates = if is_backwards { [rates[1], rates[0]] } else { rates };
        let heights = terrain.heights.as_ref().filter(|_| mover.has_slope_costs());
        pricing.slopes = heights.map(|heights| Slopes { heights, rates });
        pricing.cliffs = view.planes.cliffs.as_ref().map(|cliffs| Cliffs {
            steep: cliffs.planes(),
            beside: escaping.is_none().then_some(&cliffs.beside),
            is_backwards,
        });
        let area = request.options.area.map(|area| view.frame.span(area));
        let avoiding = request.avoids_any().then(|| StepRules::new(view, request, start));
        Self { view, heading, pricing, area, avoiding }
    }

    #[inline(always)]
    pub fn scale(&self) -> Scale {
        self.pricing.scale
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, block: Block) {
        let origin = block.origin();
        let rows = self.view.planes.stand.sector(origin.sector());
        prefetch_part(rows, (origin.y() % SECTOR) as usize, SIDE * size_of::<u64>());
        self.pricing.prefetch(block);
    }

    /// Whether some step may cost no unit, so that costs alone do not show the way back.
    pub fn has_free_steps(&self) -> bool {
        self.scale().is_free(
            self.view.planes.boundaries.least_weight() * self.view.mover.shortest() as f32 / 2.0,
        )
    }

    #[inline(always)]
    pub fn has_links(&self) -> bool {
        self.view.has_links()
    }

    pub(super) fn link_ends(&self, block: Block) -> Mask {
        Mask::of_plane(block, &self.view.planes.link_ends)
    }

    /// Whether the request lets it take a link that ends at `pos`.
    pub(super) fn allows(&self, pos: Pos) -> bool {
        self.area.is_none_or(|area| area.contains(pos))
            && !self.avoiding.is_some_and(|rules| rules.avoids(pos))
    }

    #[inline(always)]
    pub(super) fn load(&self, block: Block, store: &mut BlockStore, kernel: &mut Kernel) {
        let state = store.state(block);
        let open = match state.open {
            Some(open) => open,
            None => *state.open.insert(self.open(block)),
        };
        part!(loading, kernel.load(&self.pricing, block, open));
    }

    /// Has `kernel` find the costs in `block` from all that `store` knows.
    #[inline(always)]
    pub(super) fn relax(
        &self,
        block: Block,
        entry: Side,
        store: &mut BlockStore,
        kernel: &mut Kernel,
    ) {
        let free = store.state(block).seeds;
        self.load(block, store, kernel);
        let mut priced = SmallVec::<[_; 2]>::new();
        if self.has_links() {
            let ends = self.link_ends(block).and(Mask::OWNED).ones();
            priced.extend(
                ends.filter_map(|local| {
                    Some((local, store.hop(block.pos(local.0, local.1))?.units))
                }),
            );
        }
        let edges = [
            store.edge(block, Side::Top),
            store.edge(block, Side::Bottom),
            store.edge(block, Side::Left),
            store.edge(block, Side::Right),
        ];
        part!(sweeping, kernel.relax(edges, &Seeds { free, priced: &priced }, entry));
    }

    /// The positions of `block` that the request may enter.
    #[inline(always)]
    pub(super) fn open(&self, block: Block) -> Mask {
        let mut open = Mask::of_plane(block, &self.view.planes.stand);
        if let Some(area) = self.area {
            open = open.and(Mask::of_span(block, area));
        }
        if let Some(rules) = &self.avoiding {
            let size = self.view.mover.size;
            rules.for_each_avoided(block.span().covered_by(size), |cell| {
                match block.locate(cell) {
                    Some((column, row)) if size == (1, 1) => open.0[row] &= !(1 << column),
                    _ => {
                        open =
                            open.without(Mask::of_span(block, Span::from(cell).overlapped_by(size)))
                    }
                }
            });
        }
        open
    }
}

/// A scale that is fine enough for the cheapest step or link that is not free.
fn scale(view: &View, escaping: Option<Pos>) -> Scale {
    let ground = view.planes.boundaries.total();
    let step = match view.mover.charge {
        _ if ground.least_weight > 0.0 => ground.least_weight,
        // What is added to a weight of 0 may be as little as it likes.
        _ if view.has_surcharges() => 0.0,
        movement::Charge::Mean => {
            // A start that the unit cannot stand on is in no summary, but half its weight is paid.
            let start = escaping.map(|start| view.weight(start)).filter(|&weight| weight > 0.0);
            start.into_iter().fold(ground.least_positive_weight, f32::min) / 2.0
        }
        movement::Charge::Entered => ground.least_positive_weight,
    } * view.mover.shortest() as f32;
    let link = view.cells.terrain.links.least_positive_cost().filter(|_| view.has_links());
    Scale::for_search(link.map_or(step, |cost| step.min(cost as f32)))
}
