//! Where a unit can get to, going by the region labels.

use std::cell::OnceCell;

use crate::grid::{Heading, Passages, RegionId, RegionMap, Spread, View};
use crate::raster::{Pos, Sector, SectorBits, Span};

/// The effort of asking whether a sector has a reachable position, of reading which, and of each
/// run of them in a row, in cells scanned.
const LOOK_EFFORT: u64 = 48;
const READING_EFFORT: u64 = 256;
const RUN_EFFORT: u64 = 8;
/// A span of more sectors than this takes too long to trim in one step.
const MOST_TRIMMED: u64 = 256;
/// How many sectors from the start a ring is looked for that shuts the unit in.
const ENCLOSING_RINGS: [i64; 4] = [1, 2, 4, 8];

/// The region of a start or, for a unit that escapes from it, those one step away, and all that
/// links and drops lead on to.
pub(crate) struct Reachable<'a> {
    pub from: Pos,
    /// The whole grid.
    all: Span,
    labels: &'a RegionMap,
    regions: [RegionId; 8],
    passages: Option<&'a Passages>,
    /// For each heading, where the passages lead from those regions.
    beyond: [OnceCell<Spread>; 2],
    has_links: bool,
    /// Whether it takes every region to be within reach, because there are too many passages. A
    /// search then finds out, as it does where a request's rules close a way.
    pub is_guess: bool,
}

impl<'a> Reachable<'a> {
    /// `None` if the mover can neither stand at `from` nor step off it.
    pub fn new(view: &View<'a>, from: Pos) -> Option<Self> {
        let (all, labels, has_links) = (view.frame.all(), view.region_map(), view.has_links());
        let regions = labels.region(from).map(|region| [region; _]).or_else(|| {
            let mut around =
                view.legal_moves(from).iter().filter_map(|step| labels.region(from.ahead(step, 1)));
            let mut regions = [around.next()?; _];
            regions[1..].iter_mut().zip(around).for_each(|(slot, region)| *slot = region);
            Some(regions)
        })?;
        let (is_guess, beyond) = (view.has_too_many_passages(), Default::default());
        let passages = if is_guess { None } else { view.passages() };
        Some(Self { from, all, labels, regions, passages, beyond, has_links, is_guess })
    }

    /// Whether the start leads to `region` or, backwards, that leads to the start.
    fn leads(&self, region: RegionId, heading: Heading) -> bool {
        self.regions.contains(&region)
            || self.is_guess
            || self.passages.is_some_and(|passages| {
                let spread = || passages.spread(&self.regions, heading);
                passages.includes(self.beyond[heading as usize].get_or_init(spread), region)
            })
    }

    /// Whether a unit can get to `pos` and back, so that from there it reaches just the same.
    pub fn is_mutual(&self, pos: Pos) -> bool {
        self.labels.region(pos).is_some_and(|region| {
            self.leads(region, Heading::Forwards) && self.leads(region, Heading::Backwards)
        })
    }

    pub fn contains(&self, pos: Pos) -> bool {
        self.labels.region(pos).is_some_and(|region| self.leads(region, Heading::Forwards))
    }

    /// The same without guessing.
    pub fn surely_contains(&self, pos: Pos) -> bool {
        let is_own = |region| self.regions.contains(&region);
        if self.is_guess { self.labels.region(pos).is_some_and(is_own) } else { self.contains(pos) }
    }

    /// Whether any position of `span`, which is inside the grid, is reachable.
    pub fn any_in(&self, span: Span) -> bool {
        span.sectors().any(|sector| {
            let (columns, part) = (span.columns_in(sector), span.intersection(sector.span()));
            let any = |bits: SectorBits| part.rows().any(|y| bits[y as usize % 64] & columns != 0);
            self.within(sector).is_some_and(any)
        })
    }

    /// The part of `span`, which is inside the grid, that is left if the unit is shut in near its
    /// start.
    pub(super) fn enclose(&self, span: Span, scanned: &mut u64) -> Span {
        let (all, start) = (self.all.in_sectors(), Span::from(self.from).in_sectors());
        let mut rings = ENCLOSING_RINGS.into_iter().map(|ring| start.grown(ring));
        let mut shuts_in = |ring: &Span| {
            edges(*ring).into_iter().all(|edge| !self.touches(edge.intersection(all), scanned))
        };
        let is_large = span.in_sectors().area() > ENCLOSING_RINGS.len() as u64;
        let ring = (is_large && !self.has_links).then(|| rings.find(&mut shuts_in)).flatten();
        ring.map_or(span, |ring| span.intersection(ring.in_cells()))
    }

    /// `span`, which is inside the grid, without its outer rows and columns of sectors that have
    /// nothing reachable. A large span stays as it is.
    pub(super) fn trim(&self, span: Span, scanned: &mut u64) -> Option<Span> {
        let mut sectors = span.in_sectors();
        if sectors.area() <= MOST_TRIMMED {
            for side in 0..4 {
                while !sectors.is_empty() && !self.touches(edges(sectors)[side], scanned) {
                    let Span { top, bottom, left, right } = &mut sectors;
                    *[top, bottom, left, right][side] += [1, -1][side % 2];
                }
                if sectors.is_point() && side == 0 {
                    break;
                }
            }
        }
        (!sectors.is_empty()).then(|| span.intersection(sectors.in_cells()))
    }

    /// Whether any of `sectors`, a span counted in sectors, has a reachable position.
    fn touches(&self, sectors: Span, scanned: &mut u64) -> bool {
        sectors.positions().any(|at| {
            *scanned += LOOK_EFFORT;
            let sector = Sector { x: at.x(), y: at.y() };
            match self.is_guess || self.passages.is_some() {
                true => self.labels.regions_in(sector).any(|it| self.leads(it, Heading::Forwards)),
                false => self.labels.touches(sector, &self.regions),
            }
        })
    }

    /// [`Self::within`], with its effort counted.
    pub(super) fn counted_within(&self, sector: Sector, scanned: &mut u64) -> Option<SectorBits> {
        let bits = self.within(sector);
        let runs = bits.iter().flatten().map(|row| u64::from((row & !(row << 1)).count_ones()));
        *scanned += READING_EFFORT + RUN_EFFORT * runs.sum::<u64>();
        bits
    }

    /// The reachable positions of `sector`, or `None` if there are none.
    pub fn within(&self, sector: Sector) -> Option<SectorBits> {
        self.labels.within(sector, |region| self.leads(region, Heading::Forwards))
    }
}

/// The top, bottom, left and right edge of a span.
fn edges(span: Span) -> [Span; 4] {
    [
        Span { bottom: span.top, ..span },
        Span { top: span.bottom, ..span },
        Span { right: span.left, ..span },
        Span { left: span.right, ..span },
    ]
}
