//! The ground that distances are measured on.

use crate::block::{Charge, Cliffs, Pricing, Scale};
use crate::movement::{Corners, Metric};
use crate::raster::{BitPlane, Frame, Pos, SECTOR, Sector, Span, ValuePlane, ones};

/// Ground on which every step of the mover's is possible, and no dearer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Basis {
    pub frame: Frame,
    pub corners: Corners,
    pub metric: Metric,
    /// Whether a step costs the mean of two weights, and so the same both ways.
    pub charges_mean: bool,
    pub stand: BitPlane,
    pub weights: Option<ValuePlane>,
    /// For each direction, positions from which a step is too steep. With them, every lane is one-way.
    pub steep: Option<[BitPlane; 8]>,
}

/// The mover's ground as it is now.
#[derive(Clone, Copy)]
pub(crate) struct Present<'a> {
    pub stand: &'a BitPlane,
    pub weights: Option<&'a ValuePlane>,
    pub steep: Option<&'a [BitPlane; 8]>,
}

fn weight(weights: Option<&ValuePlane>, pos: Pos) -> f32 {
    weights.map_or(1.0, |weights| weights.get(pos))
}

impl Basis {
    pub(super) fn pricing(&self, charge: Charge, scale: Scale) -> Pricing<'_> {
        let (rules, is_backwards) = ((self.corners, self.metric), charge == Charge::Left);
        let cliffs = self.steep.as_ref().map(|steep| Cliffs { steep, beside: None, is_backwards });
        Pricing { cliffs, ..Pricing::new(self.frame, self.weights.as_ref(), rules, charge, scale) }
    }

    /// The positions of one word from which some step is steep, and is not so in `but`.
    #[inline]
    pub(super) fn steep_word(&self, column: u32, y: u32, but: Option<&[BitPlane; 8]>) -> u64 {
        let planes = self.steep.iter().flatten().enumerate();
        planes.fold(0, |steep, (direction, plane)| {
            steep | plane.word(column, y) & !but.map_or(0, |but| but[direction].word(column, y))
        })
    }

    pub(super) fn weight(&self, pos: Pos) -> f32 {
        weight(self.weights.as_ref(), pos)
    }

    /// The bytes held, counting the weights, which the grid shares until it changes one.
    pub(super) fn memory(&self) -> usize {
        let steep: usize = self.steep.iter().flatten().map(BitPlane::memory).sum();
        steep + self.stand.memory() + self.weights.as_ref().map_or(0, ValuePlane::memory)
    }

    /// For each sector of `span` in which the mover's ground is easier, the part where it is.
    pub fn shortcuts(&self, span: Span, Present { stand, weights, steep }: Present) -> Vec<Span> {
        let easier = |sector: Sector| {
            let is_blank =
                |weights: Option<&ValuePlane>| weights.is_none_or(|all| all.is_blank(sector));
            let same_weights = (is_blank(weights) && is_blank(self.weights.as_ref()))
                || weights
                    .zip(self.weights.as_ref())
                    .is_some_and(|(now, old)| now.shares(old, sector));
            let (now, old, columns) =
                (stand.sector(sector), self.stand.sector(sector), span.columns_in(sector));
            let rows = span.intersection(sector.span()).rows().filter_map(|y| {
                let (row, at) = ((y % SECTOR) as usize, |x| Pos::new(sector.x * SECTOR + x, y));
                let mut easier =
                    (now[row] & !old[row] | self.steep_word(sector.x, y, steep)) & columns;
                for x in ones(if same_weights { 0 } else { now[row] & columns }) {
                    easier |= u64::from(weight(weights, at(x)) < self.weight(at(x))) << x;
                }
                let last = easier.checked_ilog2()?;
                Some(Span::from(at(easier.trailing_zeros())).hull(at(last).into()))
            });
            rows.reduce(Span::hull)
        };
        span.sectors().filter_map(easier).collect()
    }

    /// Becomes as easy as the mover's ground within `span`.
    pub(super) fn ease(&mut self, span: Span, Present { stand, weights, steep }: Present) {
        let eased = |pos| match (stand.get(pos), self.stand.get(pos)) {
            (true, true) => weight(weights, pos).min(self.weight(pos)),
            (true, false) => weight(weights, pos),
            (false, _) => self.weight(pos),
        };
        if weights.is_some() || self.weights.is_some() {
            let eased: Vec<_> = span.positions().map(eased).collect();
            if self.weights.is_some() || eased.iter().any(|&weight| weight != 1.0) {
                self.weights
                    .get_or_insert_with(|| ValuePlane::ones(self.frame))
                    .copy_from(span, &eased);
            }
        }
        for (plane, now) in self.steep.iter_mut().flatten().zip(steep.into_iter().flatten()) {
            let old = plane.clone();
            plane.write(span, |column, y| old.word(column, y) & now.word(column, y));
        }
        let old = self.stand.clone();
        self.stand.write(span, |column, y| old.word(column, y) | stand.word(column, y));
    }
}
