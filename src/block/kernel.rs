//! One visit to a block: load its ground, relax it from its edges, and read the result.

use std::fmt;

use super::prices::{CellPrices, Even, StepTable};
use super::tile::Tile;
use super::vector::transpose;
use super::wide::{NONE, WideLine, WideSquare, WideSteps};
use super::{Block, BlockCosts, Charge, Edge, Improvement, Line, Mask, Pricing, SIDE, Settled};
use super::{Face, InBlock, Side, Square, UNREACHED, sweep};
use crate::cpu::{Vectors, vectorized};
use crate::raster::ones;

/// The work of loading a block, of a pair of narrow sweeps, and of a pair of wide passes. A unit
/// takes about as long as in any other search.
const LOADING_WORK: u32 = 6;
const NARROW_WORK: u32 = 2;
const WIDE_WORK: u32 = 32;

/// The memory of a visit, which the next one reuses.
pub(crate) struct Kernel {
    vectors: Vectors,
    tile: Tile,
    form: Form,
    cell_prices: CellPrices,
    step_table: StepTable,
    /// What narrow costs count from.
    base: u64,
    /// The edges that the visit began with, by [`Side`].
    entered: [Line; 4],
    costs: [Square; 2],
    /// A bit for each side along which some position became cheaper.
    improved: u8,
    /// Made when first needed.
    wide: Option<Box<Wide>>,
    is_wide: bool,
    work: u32,
}

/// Where paths enter a block other than over its edges.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seeds<'a> {
    /// At no cost.
    pub free: Mask,
    /// At so many units.
    pub priced: &'a [(InBlock, u64)],
}

impl Seeds<'_> {
    #[inline(always)]
    fn least(&self) -> u64 {
        let free = if self.free.is_empty() { NONE } else { 0 };
        self.priced.iter().fold(free, |least, seed| least.min(seed.1))
    }

    fn all(&self) -> impl Iterator<Item = (InBlock, u64)> {
        self.free.ones().map(|local| (local, 0)).chain(self.priced.iter().copied())
    }
}

struct Wide {
    steps: WideSteps,
    entered: [WideLine; 4],
    costs: WideSquare,
}

impl Wide {
    fn line(&self, side: Side) -> WideLine {
        let at = side.row().1;
        if matches!(side, Side::Top | Side::Bottom) {
            self.costs[at]
        } else {
            self.costs.map(|row| row[at])
        }
    }
}

/// Which prices hold for the loaded block.
#[derive(Clone, Copy)]
enum Form {
    Even(Even),
    ByEntered,
    ByLeft,
    Table,
}

/// Runs `$work` with `$steps` as the quickest form of the loaded block's steps.
macro_rules! with_steps {
    ($kernel:ident, |$steps:ident| $work:expr) => {
        match $kernel.form {
            Form::Even(ref $steps) => $work,
            Form::ByEntered => {
                let $steps = &$kernel.cell_prices.by_entered();
                $work
            }
            Form::ByLeft => {
                let $steps = &$kernel.cell_prices.by_left();
                $work
            }
            Form::Table => {
                let $steps = &$kernel.step_table;
                $work
            }
        }
    };
}

impl Kernel {
    pub fn new() -> Box<Self> {
        Self::using(Vectors::widest())
    }

    pub(super) fn using(vectors: Vectors) -> Box<Self> {
        Box::new(Self {
            vectors,
            improved: 0,
            tile: Tile::new(),
            form: Form::Table,
            cell_prices: CellPrices::new(),
            step_table: StepTable::new(),
            base: 0,
            entered: [[UNREACHED; SIDE]; 4],
            costs: [Square::UNREACHED; 2],
            wide: None,
            is_wide: false,
            work: 0,
        })
    }

    /// Takes up `block`, in which only the `open` positions may be entered.
    #[inline(never)]
    pub fn load(&mut self, pricing: &Pricing, block: Block, open: Mask) {
        self.work += LOADING_WORK;
        let has_heights =
            pricing.slopes.is_some() || pricing.cliffs.is_some_and(|all| all.may_lie_in(block));
        vectorized!(self.vectors, |simd| {
            self.tile.load(simd, pricing, block, &open);
            if has_heights {
                self.work += NARROW_WORK;
                self.tile.load_heights(simd, pricing, block);
            }
            self.form = match (self.tile.even_weight(), self.tile.short_form()) {
                (Some(weight), _) => Form::Even(Even::new(&self.tile, weight)),
                (None, Some(charge)) => {
                    self.cell_prices.fill(simd, &self.tile);
                    if charge == Charge::Entered { Form::ByEntered } else { Form::ByLeft }
                }
                (None, None) => Form::Table,
            };
        });
        if matches!(self.form, Form::Table) {
            self.tabulate_steps();
        }
    }

    #[inline(never)]
    fn tabulate_steps(&mut self) {
        self.work += LOADING_WORK;
        vectorized!(self.vectors, |simd| {
            self.tile.make_whole(simd);
            self.step_table.fill(simd, &self.tile);
        });
    }

    /// Finds the cheapest costs in the loaded block, from its `seeds` and from `edges` that visits
    /// have written. The side of `entry` makes no difference but to the work.
    #[inline(always)]
    pub fn relax(&mut self, edges: [&Edge; 4], seeds: &Seeds, entry: Side) {
        self.base = edges.iter().fold(seeds.least(), |least, edge| least.min(edge.base()));
        let fits = seeds.priced.iter().all(|seed| seed.1 - self.base < UNREACHED.into());
        if !(fits && self.sweep(Some(&edges), seeds, entry)) {
            self.relax_widely(edges, seeds);
        }
    }

    /// The same from any narrow edges. Costs that do not fit in a narrow sum come out too high.
    #[inline(always)]
    pub fn relax_lines(&mut self, edges: [Line; 4], seeds: &Seeds, entry: Side) {
        (self.base, self.entered) = (0, edges);
        self.sweep(None, seeds, entry);
    }

    /// Relaxes in 32 bits, from `edges` or else from those entered. Says whether the edges, and all
    /// sums from them, did fit.
    #[inline(never)]
    fn sweep(&mut self, edges: Option<&[&Edge; 4]>, seeds: &Seeds, entry: Side) -> bool {
        vectorized!(self.vectors, |simd| {
            let room = UNREACHED as f32 - self.tile.dearest_step * 1.001 - 256.0;
            if let Some(edges) = edges {
                let mut fits = room > 0.0;
                for (edge, line) in edges.iter().zip(&mut self.entered) {
                    fits &= edge.above(simd, self.base, line);
                }
                if !fits {
                    return false;
                }
            }
            let face = entry.row().0;
            self.costs[face as usize].0.fill([UNREACHED; SIDE]);
            let has_seeds = seeds.least() != NONE;
            if has_seeds {
                self.plant(seeds, face);
            }
            let opposite = edges.map(|edges| edges[entry.opposite() as usize].base());
            let entry =
                sweep::Entry { side: entry, is_alone: !has_seeds && opposite == Some(NONE) };
            let (entered, costs) = (&self.entered, &mut self.costs);
            let pairs = with_steps!(self, |steps| sweep::relax(simd, steps, entered, entry, costs));
            self.improved = sweep::improved_sides(simd, entered, costs);
            (self.is_wide, self.work) = (false, self.work + pairs * NARROW_WORK);
            // A sum that did not fit began at a position that is within a step of the limit.
            let longest_way = (SIDE * SIDE) as f32 * self.tile.dearest_step;
            let is_far_below = || sweep::dearest(simd, entered) as f32 + longest_way < room;
            (edges.is_none() || seeds.priced.is_empty() && is_far_below())
                || sweep::dearest(simd, &costs[0].0) < room as u32
        })
    }

    /// Takes the `costs` of an earlier visit, to be [settled](Self::settled) once its block is loaded.
    #[inline(never)]
    pub fn recall(&mut self, base: u64, costs: &Square) {
        (self.base, self.costs[0], self.is_wide) = (base, *costs, false);
        vectorized!(self.vectors, |simd| transpose(simd, costs, &mut self.costs[1]));
    }

    #[inline(never)]
    fn plant(&mut self, seeds: &Seeds, face: Face) {
        for ((column, row), units) in seeds.all() {
            let (column, row) = if face == Face::Upright { (column, row) } else { (row, column) };
            let cost = &mut self.costs[face as usize].0[row][column];
            *cost = ((units - self.base) as u32).min(*cost);
        }
    }

    #[cold]
    pub(super) fn relax_widely(&mut self, edges: [&Edge; 4], seeds: &Seeds) {
        let wide = self.wide.get_or_insert_with(|| {
            let costs = [[NONE; SIDE]; SIDE];
            Box::new(Wide { steps: WideSteps::new(), entered: [[NONE; SIDE]; 4], costs })
        });
        (wide.entered, wide.costs) = (edges.map(Edge::widened), [[NONE; SIDE]; SIDE]);
        for (side, line) in Side::ALL.into_iter().zip(wide.entered) {
            let at = side.row().1;
            for (along, cost) in line.into_iter().enumerate() {
                let is_row = matches!(side, Side::Top | Side::Bottom);
                let slot =
                    if is_row { &mut wide.costs[at][along] } else { &mut wide.costs[along][at] };
                *slot = cost.min(*slot);
            }
        }
        for ((column, row), units) in seeds.all() {
            wide.costs[row][column] = units.min(wide.costs[row][column]);
        }
        vectorized!(self.vectors, |simd| {
            self.tile.make_whole(simd);
            wide.steps.fill(simd, &self.tile);
        });
        let pairs = crate::cpu::with_best_instructions(
            #[inline(always)]
            || wide.steps.relax(&mut wide.costs),
        );
        let improved = |side: Side| u8::from(wide.line(side) != wide.entered[side as usize]);
        self.improved = Side::ALL.into_iter().map(|side| improved(side) << side as u8).sum();
        (self.is_wide, self.work) = (true, self.work + (pairs + 1) * WIDE_WORK);
    }

    #[inline(always)]
    fn wide(&self) -> Option<&Wide> {
        self.wide.as_deref().filter(|_| self.is_wide)
    }

    /// The narrow costs along `side`.
    #[inline(always)]
    pub fn line(&self, side: Side) -> &Line {
        let (face, row) = side.row();
        &self.costs[face as usize].0[row]
    }

    /// The narrow costs of the whole block.
    #[inline(always)]
    pub fn square(&self) -> &Square {
        &self.costs[0]
    }

    /// The sides along which some position became cheaper.
    #[inline(always)]
    pub fn improved_sides(&self) -> impl Iterator<Item = Side> + use<> {
        ones(self.improved.into()).map(|side| Side::ALL[side as usize % 4])
    }

    /// What became cheaper along such a side.
    #[inline(always)]
    pub fn improvement(&self, side: Side) -> Improvement {
        if let Some(wide) = self.wide() {
            return Improvement::between(&wide.entered[side as usize], &wide.line(side));
        }
        let (new, old) = (*self.line(side), self.entered[side as usize]);
        let offsets =
            std::array::from_fn(|at| if new[at] == old[at] { UNREACHED } else { new[at] });
        Improvement { base: self.base, offsets }
    }

    /// Whether some position along such a side was not reached before.
    #[inline]
    pub fn reaches_more(&self, side: Side) -> bool {
        let at = side as usize;
        match self.wide() {
            Some(wide) => wide.entered[at]
                .iter()
                .zip(wide.line(side))
                .any(|(&old, new)| old == NONE && new != NONE),
            None => self.entered[at]
                .iter()
                .zip(self.line(side))
                .any(|(&old, &new)| old == UNREACHED && new != UNREACHED),
        }
    }

    /// Gives `edge` the costs along such a side.
    #[inline(always)]
    pub fn write_edge(&self, side: Side, edge: &mut Edge) {
        match self.wide() {
            Some(wide) => *edge = Edge::wide(wide.line(side)),
            None => edge.set_narrow(self.base, self.line(side)),
        }
    }

    #[inline(always)]
    pub fn costs(&self) -> BlockCosts<&Square, &WideSquare> {
        match self.wide() {
            Some(wide) => BlockCosts::Wide(&wide.costs),
            None => BlockCosts::Narrow { base: self.base, offsets: self.square() },
        }
    }

    /// Writes the costs, and the steps that they come by, over those in `settled`.
    #[inline(never)]
    pub fn settle(&mut self, settled: &mut Settled) {
        self.work += if self.is_wide { WIDE_WORK } else { 2 * NARROW_WORK };
        if let Some(wide) = self.wide() {
            settled.costs = BlockCosts::Wide(Box::new(wide.costs));
            settled.arrivals = wide.steps.arrivals(&wide.costs);
            return;
        }
        vectorized!(self.vectors, |simd| {
            settled.costs.set_narrow(self.base, &self.costs[0]);
            let found = &mut settled.arrivals;
            with_steps!(self, |steps| sweep::arrivals(simd, steps, &self.costs, found))
        });
    }

    /// The work done since this was last asked.
    #[inline(always)]
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work).into()
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kernel").finish_non_exhaustive()
    }
}
