//! One visit to a block: load its ground, relax it from its edges, and read the result.

use std::fmt;

use super::prices::{CellPrices, StepTable};
use super::tile::Tile;
use super::vector::{load, vectorized};
use super::wide::{NONE, WideLine, WideSquare, WideSteps};
use super::{Block, BlockCosts, Charge, Edge, Ground, Improvement, Line, Mask, SIDE, Settled};
use super::{Face, Place, Side, Square, UNREACHED, sweep};

/// The work of loading a block, of a pair of narrow sweeps, and of a pair of wide passes. A unit
/// takes about as long as in any other search.
const LOADING_WORK: u32 = 10;
const NARROW_WORK: u32 = 4;
const WIDE_WORK: u32 = 48;

/// The memory of a visit, which the next one reuses.
pub(crate) struct Kernel {
    tile: Tile,
    cell_prices: CellPrices,
    step_table: StepTable,
    /// What narrow costs count from.
    base: u64,
    /// The edges that the visit began with, by [`Side`].
    entered: [Line; 4],
    costs: [Square; 2],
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
    pub priced: &'a [(Place, u64)],
}

impl Seeds<'_> {
    #[inline(always)]
    fn least(&self) -> u64 {
        let free = if self.free.is_empty() { NONE } else { 0 };
        self.priced.iter().fold(free, |least, seed| least.min(seed.1))
    }

    fn all(&self) -> impl Iterator<Item = (Place, u64)> {
        self.free.places().map(|place| (place, 0)).chain(self.priced.iter().copied())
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

/// Runs `$work` with `$steps` as the quickest form of the loaded block's steps.
macro_rules! with_steps {
    ($kernel:ident, |$simd:ident, $steps:ident| $work:expr) => {
        match $kernel.tile.short_form() {
            Some(Charge::Entered) => vectorized!(|$simd| {
                let $steps = &$kernel.cell_prices.by_entered();
                $work
            }),
            Some(_) => vectorized!(|$simd| {
                let $steps = &$kernel.cell_prices.by_left();
                $work
            }),
            None => {
                let $steps = &$kernel.step_table;
                vectorized!(|$simd| $work)
            }
        }
    };
}

impl Kernel {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            tile: Tile::new(),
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
    pub fn load(&mut self, ground: &Ground, block: Block, open: Mask) {
        self.work += LOADING_WORK;
        let has_heights = ground.slopes.is_some() || ground.cliffs.is_some();
        vectorized!(|simd| {
            self.tile.load(simd, ground, block, &open);
            if !has_heights && self.tile.short_form().is_some() {
                self.cell_prices.fill(simd, &self.tile);
            }
        });
        if has_heights || self.tile.short_form().is_none() {
            self.load_rest(ground, block, has_heights);
        }
    }

    #[inline(never)]
    fn load_rest(&mut self, ground: &Ground, block: Block, has_heights: bool) {
        if has_heights {
            self.work += NARROW_WORK;
            vectorized!(|simd| self.tile.load_heights(simd, ground, block));
        }
        if self.tile.short_form().is_some() {
            vectorized!(|simd| self.cell_prices.fill(simd, &self.tile));
        } else {
            self.work += LOADING_WORK;
            vectorized!(|simd| {
                self.tile.make_whole(simd);
                self.step_table.fill(simd, &self.tile);
            });
        }
    }

    /// Finds the cheapest costs in the loaded block, from its `edges` and `seeds`. The side of `entry` makes no difference but to the work.
    #[inline(always)]
    pub fn relax(&mut self, edges: [&Edge; 4], seeds: &Seeds, entry: Side) {
        self.base = edges.iter().fold(seeds.least(), |least, edge| least.min(edge.base()));
        let fits = seeds.priced.iter().all(|seed| seed.1 - self.base < UNREACHED.into())
            && vectorized!(|simd| {
                let mut fits = true;
                for (edge, line) in edges.iter().zip(&mut self.entered) {
                    fits &= edge.above(simd, self.base, line);
                }
                fits
            });
        let room = UNREACHED as f32 - self.tile.dearest_step * 1.001 - 256.0;
        if fits && room > 0.0 {
            self.sweep(seeds, entry);
            // A sum that did not fit began at a position that is within a step of the limit.
            let costs = &self.costs[0];
            if vectorized!(|simd| sweep::dearest(simd, costs)) < room as u32 {
                return;
            }
        }
        self.relax_widely(edges, seeds);
    }

    /// The same from narrow edges. Costs that do not fit in a narrow sum come out too high.
    #[inline(always)]
    pub fn relax_lines(&mut self, edges: [Line; 4], seeds: &Seeds, entry: Side) {
        (self.base, self.entered) = (0, edges);
        self.sweep(seeds, entry);
    }

    #[inline(always)]
    fn sweep(&mut self, seeds: &Seeds, entry: Side) {
        let (face, edges, costs) = (entry.row().0, &self.entered, &mut self.costs);
        costs[face as usize].0.fill([UNREACHED; SIDE]);
        if seeds.least() != NONE {
            for ((column, row), units) in seeds.all() {
                let (column, row) =
                    if face == Face::Upright { (column, row) } else { (row, column) };
                let cost = &mut costs[face as usize].0[row][column];
                *cost = ((units - self.base) as u32).min(*cost);
            }
        }
        let pairs = with_steps!(self, |simd, steps| sweep::relax(simd, steps, edges, entry, costs));
        (self.is_wide, self.work) = (false, self.work + pairs * NARROW_WORK);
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
        vectorized!(|simd| {
            self.tile.make_whole(simd);
            wide.steps.fill(simd, &self.tile);
        });
        let pairs = crate::cpu::with_best_instructions(
            #[inline(always)]
            || wide.steps.relax(&mut wide.costs),
        );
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

    /// What became cheaper along `side`, if anything did.
    #[inline(always)]
    pub fn improvement(&self, side: Side) -> Option<Improvement> {
        if let Some(wide) = self.wide() {
            let (new, old) = (wide.line(side), &wide.entered[side as usize]);
            let lowered = std::array::from_fn(|at| if new[at] < old[at] { new[at] } else { NONE });
            return (new != *old).then(|| Improvement::wide(lowered));
        }
        let (new, old) = (self.line(side), &self.entered[side as usize]);
        let (mut offsets, mut changes) = ([UNREACHED; SIDE], 0);
        for at in 0..SIDE {
            changes |= new[at] ^ old[at];
            offsets[at] = if new[at] == old[at] { UNREACHED } else { new[at] };
        }
        (changes != 0).then_some(Improvement { base: self.base, offsets })
    }

    /// The costs along `side`, some of which are reached.
    #[inline(always)]
    pub fn edge(&self, side: Side) -> Edge {
        match self.wide() {
            Some(wide) => Edge::wide(wide.line(side)),
            None => vectorized!(|simd| Edge::narrow(self.base, load(simd, self.line(side)))),
        }
    }

    #[inline(always)]
    pub fn costs(&self) -> BlockCosts<&Square, &WideSquare> {
        match self.wide() {
            Some(wide) => BlockCosts::Wide(&wide.costs),
            None => BlockCosts::Narrow { base: self.base, offsets: self.square() },
        }
    }

    /// The costs, with the steps that they come by.
    pub fn settled(&mut self) -> Settled {
        self.work += if self.is_wide { WIDE_WORK } else { 2 * NARROW_WORK };
        match self.wide() {
            Some(wide) => Settled {
                costs: BlockCosts::Wide(Box::new(wide.costs)),
                arrivals: wide.steps.arrivals(&wide.costs),
            },
            None => Settled {
                arrivals: with_steps!(self, |simd, steps| sweep::arrivals(
                    simd,
                    steps,
                    &self.costs
                )),
                costs: BlockCosts::Narrow { base: self.base, offsets: self.costs[0] },
            },
        }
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
