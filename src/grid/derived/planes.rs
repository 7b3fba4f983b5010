//! The planes and tables that searches read, and their upkeep.

use super::weight_boundaries::WeightBoundaries;
use super::{Cliffs, Heading};
use crate::cpu::with_best_instructions;
use crate::geometry::Direction;
use crate::grid::Weights;
use crate::index::Present;
use crate::jps::{NeighbourWords, ScanBits, ScanTables};
use crate::movement::Corners;
use crate::raster::{BitPlane, Frame, Pos, SECTOR, Sector, SectorBits, Span};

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
    pub scans: ScanTables,
    /// A cliff is another thing from above, so a mover that has them needs tables for each heading.
    pub backward_scans: Option<ScanTables>,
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
            scans: ScanTables::new(frame),
            backward_scans: cliffs.is_some().then(|| ScanTables::new(frame)),
            cliffs,
            link_end_count: link_ends.count(),
            link_ends,
            boundaries: WeightBoundaries::new(frame),
        };
        // New planes are right for solid ground, which is most of a chunk cluster's grid.
        let sectors = frame.all().sectors().map(|sector| frame.clip(sector.span()));
        if let Some(open) = sectors.filter(|&span| planes.stand.any(span)).reduce(Span::hull) {
            planes.refresh(frame, open, corners, weights);
        }
        planes
    }

    #[inline]
    pub fn scans_for(&self, heading: Heading) -> &ScanTables {
        self.backward_scans
            .as_ref()
            .filter(|_| heading == Heading::Backwards)
            .unwrap_or(&self.scans)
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
            + self.scans.memory()
            + self.backward_scans.as_ref().map_or(0, ScanTables::memory)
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
                    let link_ends = (!self.link_ends.is_blank(sector)).then(|| {
                        let (ends, stand) =
                            (self.link_ends.sector(sector), self.stand.sector(sector));
                        std::array::from_fn(|row| ends[row] & stand[row])
                    });
                    self.boundaries.mark(frame, part, &around, weights.as_ref(), link_ends);
                    let uneven = self.boundaries.uneven().sector(sector);
                    for (y, around) in part.rows().zip(&around) {
                        let row = (y % SECTOR) as usize;
                        bits.set_row(row, corners, around, uneven[row]);
                    }
                    if self.cliffs.is_some() {
                        self.follow_cliffs(frame, (sector, part), corners, &around, &mut bits);
                    }
                    self.scans.rays.store(sector, part, &bits);
                    self.scans.sweeps.store(sector, part, &bits);
                    let (turning, weights) = (&bits.turning_points, weights.as_ref());
                    self.boundaries.summarize((sector, part), turning, &self.stand, weights);
                }
                let tables =
                    [Some(&mut self.scans), self.backward_scans.as_mut()].into_iter().flatten();
                for (tables, heading) in tables.zip([Heading::Forwards, Heading::Backwards]) {
                    let is_barred = self.cliffs.as_ref().map(|cliffs| {
                        move |to: Pos, way: Direction| {
                            cliffs.is_steep(to.ahead(way.opposite(), 1), way, heading)
                        }
                    });
                    let is_barred = is_barred.as_ref().map(|test| test as _);
                    tables.sweeps.refresh_live(span, corners, &tables.rays, is_barred);
                }
            },
        );
    }

    /// Marks the positions of `part` that are beside a cliff, and writes the backward tables there.
    /// `bits` are those of flat ground, and become the forward tables'.
    #[inline(never)]
    fn follow_cliffs(
        &mut self,
        frame: Frame,
        (sector, part): (Sector, Span),
        corners: Corners,
        around: &[NeighbourWords],
        bits: &mut ScanBits,
    ) {
        let (Some(cliffs), Some(tables)) = (&mut self.cliffs, &mut self.backward_scans) else {
            return;
        };
        let (mut beside, mut backward): (SectorBits, _) = ([0; _], bits.clone());
        let (uneven, are_near) =
            (self.boundaries.uneven().sector(sector), cliffs.may_lie_in(frame.clip(part.grown(1))));
        for (y, stand) in part.rows().zip(around).filter(|_| are_near) {
            let (row, steep) = ((y % SECTOR) as usize, cliffs.around(sector.x, y));
            beside[row] = steep.beside_cliffs(stand);
            let headings = [(&mut *bits, Heading::Forwards), (&mut backward, Heading::Backwards)];
            for (bits, heading) in headings.into_iter().filter(|_| beside[row] != 0) {
                let steps = steep.steps(stand, (corners, heading));
                bits.reset_beside_cliffs((row, beside[row]), corners, uneven[row], steps);
            }
        }
        cliffs.beside.write(part, |_, y| beside[(y % SECTOR) as usize]);
        tables.rays.store(sector, part, &backward);
        tables.sweeps.store(sector, part, &backward);
    }
}
