//! Cheapest costs within one 16×16 block of positions, by vector sweeps.
//!
//! Relaxing a block whole, from the costs on its edges, is the idea of Block A* (Yap, Burch, Holte
//! and Schaeffer, 2011), which looks the result up in a table of unweighted patterns. We compute it
//! instead, by the raster sweeps of a chamfer distance transform (Borgefors, 1986) repeated until
//! nothing changes, so any weights will do and nothing is prepared.
//!
//! Blocks overlap by one cell. Every step then lies inside one block, and two neighbours have an
//! edge in common, which is all that a search has to remember:
//!
//! ```text
//!   0        15        30
//!   +---------+---------+
//!   |  block  |  block  |     A block owns its top and left edges,
//!   +---------+---------+     and the 15×15 positions that begin there.
//! ```

mod cliffs;
mod edge;
mod kernel;
mod prices;
mod pricing;
mod settled;
mod sweep;
#[cfg(test)]
mod tests;
mod tile;
mod tiling;
mod vector;
mod wide;

pub(crate) use self::cliffs::Cliffs;
pub(crate) use self::edge::{Edge, Improvement};
pub(crate) use self::kernel::{Kernel, Seeds};
pub(crate) use self::pricing::{Charge, Pricing, Scale, Slopes, window};
pub(crate) use self::settled::{BlockCosts, Settled};
pub(crate) use self::tiling::{Block, EdgeId, InBlock, Mask, STRIDE, Side, Tiling};
pub(crate) use self::wide::WideSquare;

/// The side of a block.
pub(crate) const SIDE: usize = 16;

/// A value for each position of one row or column of a block.
pub(crate) type Line = [u32; SIDE];

/// Stands in a [`Line`] for "no path is known". Narrow costs are below it.
pub(crate) const UNREACHED: u32 = FORBIDDEN - 1;

/// The bit that makes a step too dear to take. A cost and a step that both have it still fit.
const FORBIDDEN: u32 = 1 << 30;

/// A value for each position of a block, row by row.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(crate) struct Square(pub [Line; SIDE]);

impl Square {
    const UNREACHED: Self = Self([[UNREACHED; SIDE]; SIDE]);
}

/// A block as it lies, or with rows and columns exchanged, so that sweeping down runs east.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Face {
    Upright,
    Transposed,
}

impl Face {
    const BOTH: [Self; 2] = [Self::Upright, Self::Transposed];

    fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// The sides that are its first and last rows.
    fn ends(self) -> [Side; 2] {
        [[Side::Top, Side::Bottom], [Side::Left, Side::Right]][self as usize]
    }
}
