//! What is known of a block once it is relaxed.

use super::wide::{NONE, WideSquare};
use super::{InBlock, Mask, SIDE, Square, UNREACHED, sweep};
use crate::cpu::{Vectors, vectorized};
use crate::geometry::Direction;

/// The units that each position of a block costs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum BlockCosts<N = Square, W = Box<WideSquare>> {
    Narrow { base: u64, offsets: N },
    Wide(W),
}

impl<N: std::borrow::Borrow<Square>, W: std::ops::Deref<Target = WideSquare>> BlockCosts<N, W> {
    #[inline]
    pub fn get(&self, (column, row): InBlock) -> Option<u64> {
        match self {
            Self::Narrow { base, offsets } => {
                let offset = offsets.borrow().0[row][column];
                (offset != UNREACHED).then(|| base + u64::from(offset))
            }
            Self::Wide(costs) => Some(costs[row][column]).filter(|&cost| cost != NONE),
        }
    }

    /// What the positions of a row cost, at so much a `unit`, or infinity from `limit` on.
    #[inline(always)]
    pub fn row(&self, row: usize, limit: u64, unit: f64) -> [f64; SIDE] {
        let mut line = [f64::INFINITY; SIDE];
        match self {
            Self::Narrow { base, offsets } => {
                let limit = limit.saturating_sub(*base).min(UNREACHED.into()) as i32;
                for (cost, &offset) in line.iter_mut().zip(&offsets.borrow().0[row]) {
                    let units = *base as f64 + f64::from(offset as i32);
                    *cost = if (offset as i32) < limit { units * unit } else { f64::INFINITY };
                }
            }
            Self::Wide(costs) => {
                for (cost, &units) in line.iter_mut().zip(&costs[row]) {
                    *cost = if units < limit { units as f64 * unit } else { f64::INFINITY };
                }
            }
        }
        line
    }

    /// The positions that cost less than `limit`.
    pub fn below(&self, limit: u64) -> Mask {
        match self {
            Self::Narrow { base, offsets } => {
                let limit = limit.saturating_sub(*base).min(UNREACHED.into()) as u32;
                vectorized!(Vectors::widest(), |simd| sweep::below(simd, offsets.borrow(), limit))
            }
            Self::Wide(costs) => Mask(costs.map(|line| {
                line.iter()
                    .rev()
                    .fold(0, |bits, &cost| bits << 1 | u16::from(cost < limit.min(NONE)))
            })),
        }
    }
}

impl BlockCosts {
    /// Assigning a whole value would copy the square twice.
    #[inline(always)]
    pub(super) fn set_narrow(&mut self, new_base: u64, square: &Square) {
        match self {
            Self::Narrow { base, offsets } => {
                *base = new_base;
                *offsets = *square;
            }
            Self::Wide(_) => *self = Self::Narrow { base: new_base, offsets: *square },
        }
    }
}

/// For each direction, the positions that a step that way reaches at their cheapest cost. The
/// masks for east and west are transposed, as their sweeps are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Arrivals(pub [Mask; 8]);

impl Arrivals {
    #[inline]
    fn on_face(direction: Direction, (column, row): InBlock) -> InBlock {
        if matches!(direction, Direction::East | Direction::West) {
            (row, column)
        } else {
            (column, row)
        }
    }

    pub fn set(&mut self, direction: Direction, local: InBlock) {
        self.0[direction as usize].set(Self::on_face(direction, local));
    }
}

/// A block's costs, and the steps within it that they come by.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settled {
    pub costs: BlockCosts,
    pub(super) arrivals: Arrivals,
}

impl Settled {
    pub const UNREACHED: Self = Self {
        costs: BlockCosts::Narrow { base: 0, offsets: Square::UNREACHED },
        arrivals: Arrivals([Mask::EMPTY; 8]),
    };

    /// A block in which each of `costs` is at its place, and no step is known.
    pub fn with_costs(costs: impl Iterator<Item = (InBlock, u64)>) -> Self {
        let mut square: Box<WideSquare> = Box::new([[NONE; _]; _]);
        costs.for_each(|((column, row), units)| square[row][column] = units);
        Self { costs: BlockCosts::Wide(square), arrivals: Arrivals::default() }
    }

    /// A bit for each direction that it [`arrives`](Self::arrives) in.
    #[inline]
    pub fn steps(&self, local: InBlock) -> u8 {
        let bit =
            |direction: Direction| u8::from(self.arrives(direction, local)) << direction as u8;
        Direction::ALL.into_iter().fold(0, |steps, direction| steps | bit(direction))
    }

    /// Adds the [`steps`](Self::steps) of every position to `rows`, which are `stride` apart.
    pub fn add_steps(&self, rows: &mut [u8], stride: usize) {
        for direction in Direction::ALL {
            for at in self.arrivals.0[direction as usize].ones() {
                let (column, row) = Arrivals::on_face(direction, at);
                rows[row * stride + column] |= 1 << direction as u8;
            }
        }
    }

    /// Whether a cheapest way to a position that is reached may end with a step in `direction`.
    #[inline]
    pub fn arrives(&self, direction: Direction, local: InBlock) -> bool {
        self.arrivals.0[direction as usize].get(Arrivals::on_face(direction, local))
    }
}
