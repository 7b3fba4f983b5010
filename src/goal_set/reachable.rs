//! Where a unit can get to, going by the region labels.

use crate::grid::{Labels, RegionId, View};
use crate::raster::{Pos, Sector, SectorBits, Span};

/// The region of a start or, for a unit that escapes from it, those one step away.
pub(crate) struct Reachable<'a> {
    pub from: Pos,
    labels: &'a Labels,
    regions: [RegionId; 8],
}

impl<'a> Reachable<'a> {
    /// `None` if the mover can neither stand at `from` nor step off it.
    pub fn new(view: &View<'a>, from: Pos) -> Option<Self> {
        let labels = view.labels();
        if let Some(region) = labels.region(from) {
            return Some(Self { from, labels, regions: [region; _] });
        }
        let mut around =
            view.legal_moves(from).iter().filter_map(|step| labels.region(from.ahead(step, 1)));
        let mut regions = [around.next()?; _];
        regions[1..].iter_mut().zip(around).for_each(|(slot, region)| *slot = region);
        Some(Self { from, labels, regions })
    }

    pub fn contains(&self, pos: Pos) -> bool {
        self.labels.region(pos).is_some_and(|region| self.regions.contains(&region))
    }

    /// Whether any position of `span`, which is inside the grid, is reachable.
    pub fn any_in(&self, span: Span) -> bool {
        span.sectors().any(|sector| {
            let (columns, part) = (span.columns_in(sector), span.intersection(sector.span()));
            let any = |bits: SectorBits| part.rows().any(|y| bits[y as usize % 64] & columns != 0);
            self.within(sector).is_some_and(any)
        })
    }

    /// The reachable positions of `sector`, or `None` if there are none.
    pub fn within(&self, sector: Sector) -> Option<SectorBits> {
        self.labels.within(sector, &self.regions)
    }
}
