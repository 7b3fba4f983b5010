//! The planes and tables that searches read, and their upkeep.

use super::jps::{DiagonalScanTable, NeighbourWords, ScanBits, StraightScanTable};
use super::weight_boundaries::WeightBoundaries;
use crate::cpu::with_best_instructions;
use crate::grid::Weights;
use crate::movement::Corners;
use crate::raster::{BitPlane, Frame, SECTOR, Span};

/// Everything a search reads besides the weights. All of it follows from `stand` and the weights.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Planes {
    pub stand: BitPlane,
    pub boundaries: WeightBoundaries,
    pub rays: StraightScanTable,
    pub sweeps: DiagonalScanTable,
}

impl Planes {
    pub fn derive(frame: Frame, corners: Corners, stand: BitPlane, weights: &Weights) -> Self {
        let mut planes = Self {
            stand,
            boundaries: WeightBoundaries::new(frame),
            rays: StraightScanTable::new(frame),
            sweeps: DiagonalScanTable::new(frame),
        };
        // New planes are right for solid ground, which is most of a chunk cluster's grid.
        let sectors = frame.all().sectors().map(|sector| frame.clip(sector.span()));
        if let Some(open) = sectors.filter(|&span| planes.stand.any(span)).reduce(Span::hull) {
            planes.refresh(frame, open, corners, weights);
        }
        planes
    }

    pub fn memory(&self) -> usize {
        self.stand.memory() + self.boundaries.memory() + self.rays.memory() + self.sweeps.memory()
    }

    /// Follows a change to `stand` or the weights within `span`.
    pub(super) fn refresh(
        &mut self,
        frame: Frame,
        span: Span,
        corners: Corners,
        weights: &Weights,
    ) {
        let span = frame.clip(span.grown(1));
        with_best_instructions(
            #[inline(always)]
            || {
                let mut around = Vec::with_capacity(span.rows().len().min(SECTOR as usize));
                let mut bits = ScanBits::default();
                for sector in span.sectors() {
                    let part = span.intersection(sector.span());
                    NeighbourWords::of_rows(&self.stand, sector.x, part.rows(), &mut around);
                    if let Some(weights) = weights {
                        self.boundaries.mark(frame, part, &around, weights);
                    }
                    let uneven = self.boundaries.uneven().sector(sector);
                    for (y, around) in part.rows().zip(&around) {
                        let row = (y % SECTOR) as usize;
                        bits.set_row(row, corners, around, uneven[row]);
                    }
                    self.rays.store(sector, part, &bits);
                    self.sweeps.store(sector, part, &bits);
                    let (turning, weights) = (&bits.turning_points, weights.as_ref());
                    self.boundaries.summarize((sector, part), turning, &self.stand, weights);
                }
                self.sweeps.refresh_live(span, corners, &self.rays);
            },
        );
    }

    /// The positions of one word that searches make nodes of: corners and uneven ground.
    pub fn turning_points(&self, corners: Corners, column: u32, y: u32) -> u64 {
        let around = NeighbourWords::of(&self.stand, column, y);
        around.turning_points(corners, self.boundaries.uneven().word(column, y))
    }
}
