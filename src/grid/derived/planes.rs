//! The planes and tables that searches read, and their upkeep.

use super::Cliffs;
use super::jps::{DiagonalScanTable, NeighbourWords, ScanBits, StraightScanTable};
use super::weight_boundaries::WeightBoundaries;
use crate::cpu::with_best_instructions;
use crate::grid::Weights;
use crate::index::Present;
use crate::movement::Corners;
use crate::raster::{BitPlane, Frame, SECTOR, Sector, SectorBits, Span};

/// Everything a search reads besides the weights. All of it follows from the first four fields
/// and the weights.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Planes {
    pub stand: BitPlane,
    /// Only a mover with a limit on climbing or dropping has them.
    pub cliffs: Option<Cliffs>,
    /// Where a link of a kind that the mover takes begins or ends, and how many such cells there are.
    pub link_ends: BitPlane,
    pub link_end_count: usize,
    pub boundaries: WeightBoundaries,
    pub rays: StraightScanTable,
    pub sweeps: DiagonalScanTable,
}

impl Planes {
    /// The planes of ground without cliffs or links.
    pub fn derive(frame: Frame, corners: Corners, stand: BitPlane, weights: &Weights) -> Self {
        Self::with_terrain(frame, corners, stand, weights, None, BitPlane::new(frame))
    }

    pub(super) fn with_terrain(
        frame: Frame,
        corners: Corners,
        stand: BitPlane,
        weights: &Weights,
        cliffs: Option<Cliffs>,
        link_ends: BitPlane,
    ) -> Self {
        let mut planes = Self {
            stand,
            cliffs,
            link_end_count: link_ends.count(),
            link_ends,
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

    /// What an index must stay true of.
    pub fn present<'a>(&'a self, weights: &'a Weights) -> Present<'a> {
        let steep = self.cliffs.as_ref().map(Cliffs::planes);
        Present { stand: &self.stand, weights: weights.as_ref(), steep }
    }

    pub fn memory(&self) -> usize {
        let terrain = self.link_ends.memory() + self.cliffs.as_ref().map_or(0, Cliffs::memory);
        terrain
            + self.stand.memory()
            + self.boundaries.memory()
            + self.rays.memory()
            + self.sweeps.memory()
    }

    /// Follows a change to `stand`, cliffs, links or weights within `span`.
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
                    let stops = self.terrain_stops(frame, sector, part, &around);
                    self.boundaries.mark(frame, part, &around, weights.as_ref(), stops);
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

    /// The positions of `part`, which lies in `sector`, at which terrain stops a scan.
    #[inline(always)]
    fn terrain_stops(
        &self,
        frame: Frame,
        sector: Sector,
        part: Span,
        around: &[NeighbourWords],
    ) -> Option<SectorBits> {
        let near = frame.clip(part.grown(1));
        let cliffs = self.cliffs.as_ref().filter(|cliffs| cliffs.may_lie_in(near));
        (cliffs.is_some() || !self.link_ends.is_blank(sector)).then(|| {
            let mut stops = *self.link_ends.sector(sector);
            for (y, stand) in part.rows().zip(around) {
                let beside = cliffs.map_or(0, |all| all.around(sector.x, y).beside_cliffs(stand));
                let row = &mut stops[(y % SECTOR) as usize];
                *row = (*row | beside) & stand.free(0, 0);
            }
            stops
        })
    }
}
