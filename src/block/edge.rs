//! The costs along one edge, which are all that a search must keep of a block.

use fearless_simd::prelude::*;

use super::vector::load;
use super::wide::{NONE, WideLine};
use super::{Line, SIDE, UNREACHED};
use crate::cpu::{Vectors, vectorized};

/// The units that each position of an edge costs.
#[derive(Clone, Debug)]
pub(crate) struct Edge {
    /// The least of them.
    base: u64,
    /// How far each is above the base.
    offsets: Line,
    /// All of them, if some offset does not fit.
    wide: Option<Box<WideLine>>,
}

impl Edge {
    pub const UNREACHED: Self = Self { base: NONE, offsets: [UNREACHED; SIDE], wide: None };

    /// Takes `costs` above `base`, of which some position is reached.
    #[inline(always)]
    pub(super) fn set_narrow(&mut self, base: u64, costs: &Line) {
        // They are written in place, since copying a value that was stored in other pieces stalls.
        vectorized!(Vectors::widest(), |simd| {
            let (costs, least) = (load(simd, costs), load(simd, costs).reduce_min());
            self.base = base + u64::from(least);
            costs.simd_eq(UNREACHED).select(costs, costs - least).store_array(&mut self.offsets);
        });
        self.wide = None;
    }

    #[cold]
    pub(super) fn wide(line: WideLine) -> Self {
        let Improvement { base, offsets } = Improvement::wide(line);
        let wide = offsets.contains(&(UNREACHED - 1)).then(|| Box::new(line));
        Self { base, offsets, wide }
    }

    #[inline(always)]
    pub(super) fn base(&self) -> u64 {
        self.base
    }

    /// Writes its costs above `base`, which is no higher than its own. Says whether they fit.
    #[inline(always)]
    pub(super) fn above<S: Simd>(&self, simd: S, base: u64, line: &mut Line) -> bool {
        let (offsets, rise) =
            (load(simd, &self.offsets), (self.base - base).min(UNREACHED.into()) as u32);
        let costs = (offsets + rise).min(UNREACHED);
        costs.store_array(line);
        !(costs.simd_eq(UNREACHED) ^ offsets.simd_eq(UNREACHED)).any_true() && self.wide.is_none()
    }

    /// How far along each position that is reached is, and its units.
    pub fn reached(&self) -> impl Iterator<Item = (usize, u64)> + use<> {
        self.widened().into_iter().enumerate().filter(|&(_, units)| units != NONE)
    }

    pub(super) fn widened(&self) -> WideLine {
        let cost = |offset| if offset == UNREACHED { NONE } else { self.base + u64::from(offset) };
        self.wide.as_deref().copied().unwrap_or_else(|| self.offsets.map(cost))
    }
}

/// The positions of an edge that a visit made cheaper, and at least what they cost now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Improvement {
    pub base: u64,
    /// [`UNREACHED`] for the others.
    pub offsets: Line,
}

impl Improvement {
    #[inline(always)]
    pub fn least(&self) -> u64 {
        self.base
            + u64::from(self.offsets.iter().fold(UNREACHED, |least, &offset| least.min(offset)))
    }

    #[cold]
    pub(super) fn between(old: &WideLine, new: &WideLine) -> Self {
        Self::wide(std::array::from_fn(|at| if new[at] < old[at] { new[at] } else { NONE }))
    }

    fn wide(line: WideLine) -> Self {
        let base = line.into_iter().fold(NONE, u64::min);
        let offset = |cost: u64| (cost - base).min(u64::from(UNREACHED - 1)) as u32;
        Self { base, offsets: line.map(|cost| if cost == NONE { UNREACHED } else { offset(cost) }) }
    }
}
