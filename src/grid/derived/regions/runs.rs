//! The connected components of one sector, by the run-based labelling of He, Chao and Suzuki (2008).

use smallvec::SmallVec;

use super::cuts::Cuts;
use super::square::{Outline, Side, Stretch};
use crate::geometry::Direction::{East, North, South, West};
use crate::raster::{Pos, SECTOR, Sector, SectorBits, ones};
use crate::union_find::UnionFind;

/// A sector's open positions as horizontal runs, and the component that each run is in.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Runs {
    pub open: SectorBits,
    /// The number of each row's first run, and then the number of runs.
    first_run: [u16; 65],
    component_of_run: Box<[u16]>,
    pub components: u32,
    pub outline: Outline,
    cliffs: Option<Box<CliffRuns>>,
}

/// What only a sector with cliffs needs.
#[derive(Clone, Debug, PartialEq)]
struct CliffRuns {
    /// The positions that are cut from the one to their west, and so begin a run.
    breaks: SectorBits,
    exits: Vec<[Pos; 2]>,
}

impl Default for Runs {
    fn default() -> Self {
        Self::new(Sector { x: 0, y: 0 }, [0; _], false, None)
    }
}

fn run_starts(row: u64) -> u64 {
    row & !(row << 1)
}

/// Which of a row's runs, which have these `starts`, holds the open position `x`.
#[inline]
fn run_at(starts: u64, x: u32) -> u32 {
    (starts << (63 - x)).count_ones() - 1
}

impl Runs {
    pub fn new(sector: Sector, open: SectorBits, diagonal: bool, cuts: Option<Cuts>) -> Self {
        let cut = cuts.as_ref().map_or(&[[0; 64]; 4], |cuts| &cuts.towards);
        let [east, south, west, north] = [East, South, West, North].map(|way| &cut[way as usize]);
        let starts: SectorBits = std::array::from_fn(|y| run_starts(open[y]) | west[y]);
        let mut first_run = [0; 65];
        for (y, row) in starts.iter().enumerate() {
            first_run[y + 1] = first_run[y] + row.count_ones() as u16;
        }
        let run = |x, y: usize| u32::from(first_run[y]) + run_at(starts[y], x);
        let mut runs = UnionFind::new(first_run[64].into());
        for y in 1..64 {
            let (upper, lower) = (open[y - 1], open[y]);
            let (touching, breaks) = (upper & lower & !north[y], west[y - 1] | west[y]);
            let mut join = |upper, lower| runs.unite(run(upper, y - 1), run(lower, y));
            ones(run_starts(touching) | touching & breaks).for_each(|x| join(x, x));
            if diagonal {
                let (upper_only, lower_only) = (upper & !lower, lower & !upper);
                ones(upper_only & lower_only >> 1).for_each(|x| join(x, x + 1));
                ones(lower_only & upper_only >> 1).for_each(|x| join(x + 1, x));
            }
        }
        let (outline, numbers, components) = Outline::new(runs, |side, stretches| {
            let column = |x: u32, cut: &SectorBits| {
                (0..64).fold(0, |word, y| word | ((open[y] & !cut[y]) >> x & 1) << y)
            };
            let (bits, origin) = match side {
                Side::Top => (open[0] & !north[0], sector.x),
                Side::Bottom => (open[63] & !south[63], sector.x),
                Side::Left => (column(0, west), sector.y),
                Side::Right => (column(63, east), sector.y),
            };
            // Among cliffs, neighbours along a side may be in different components.
            let (firsts, longest) = if cuts.is_some() { (bits, 1) } else { (run_starts(bits), 64) };
            stretches.extend(ones(firsts).map(|first| {
                let component = match side {
                    Side::Top => run(first, 0),
                    Side::Bottom => run(first, 63),
                    Side::Left => run(0, first as usize),
                    Side::Right => run(63, first as usize),
                };
                let length = (bits >> first).trailing_ones().min(longest);
                let first = origin * SECTOR + first;
                Stretch { first: first as u16, last: (first + length - 1) as u16, component }
            }));
        });
        let component_of_run = numbers.into_iter().map(|number| number as u16).collect();
        let mut all = Self { open, first_run, component_of_run, components, outline, cliffs: None };
        if let Some(Cuts { towards, mut exits }) = cuts {
            let breaks = towards[West as usize];
            // One step stands for all between two of its own components.
            let end = |pos: Pos| {
                let own =
                    || all.component_of_run[run(pos.x() % SECTOR, pos.y() as usize % 64) as usize];
                if pos.sector() == sector { Ok(own()) } else { Err(pos) }
            };
            exits.retain(|&[from, to]| end(from) != end(to));
            exits.sort_by_key(|exit| exit.map(end));
            exits.dedup_by_key(|exit| exit.map(end));
            exits.shrink_to_fit();
            all.cliffs = Some(Box::new(CliffRuns { breaks, exits }));
        }
        all
    }

    #[inline]
    fn starts(&self, y: usize) -> u64 {
        run_starts(self.open[y]) | self.cliffs.as_ref().map_or(0, |cliffs| cliffs.breaks[y])
    }

    pub fn exits(&self) -> &[[Pos; 2]] {
        self.cliffs.as_ref().map_or(&[], |cliffs| &cliffs.exits)
    }

    /// Whether it has the outline and the exits of `old`, gives each position that is open in both the
    /// same component, and has the same of the `watched` positions open.
    pub fn names_as(&self, old: &Self, watched: &SectorBits) -> bool {
        let same_in_row = |y: usize| {
            let both = self.open[y] & old.open[y];
            let same = |x| self.component(x, y as u32) == old.component(x, y as u32);
            (self.open[y] ^ old.open[y]) & watched[y] == 0
                && ones(both & (self.starts(y) | old.starts(y))).all(same)
        };
        self.outline == old.outline && self.exits() == old.exits() && (0..64).all(same_in_row)
    }

    /// The component that holds an open position.
    #[inline]
    pub fn component(&self, x: u32, y: u32) -> u32 {
        let run = u32::from(self.first_run[y as usize]) + run_at(self.starts(y as usize), x);
        self.component_of_run[run as usize].into()
    }

    #[inline]
    pub fn is_open(&self, x: u32, y: u32) -> bool {
        self.open[y as usize] >> x & 1 != 0
    }

    /// The positions of the components that are `wanted`, or `None` if there are none.
    pub fn select(&self, wanted: impl Fn(u32) -> bool) -> Option<SectorBits> {
        let wanted: SmallVec<[bool; 256]> = (0..self.components).map(wanted).collect();
        if !wanted.contains(&true) || !wanted.contains(&false) {
            return wanted.contains(&true).then_some(self.open);
        }
        let (mut bits, mut components) = ([0; 64], self.component_of_run.iter());
        for (y, (kept, &row)) in bits.iter_mut().zip(&self.open).enumerate() {
            let starts = self.starts(y);
            for (x, &component) in ones(starts).zip(&mut components) {
                if wanted[usize::from(component)] {
                    // The carry of the addition clears exactly this run.
                    let rest = row & !starts | 1 << x;
                    *kept |= rest & !rest.wrapping_add(1 << x);
                }
            }
        }
        Some(bits)
    }

    /// The bytes that it points to.
    pub fn memory(&self) -> usize {
        let cliffs =
            self.cliffs.as_ref().map_or(0, |_| size_of::<CliffRuns>() + size_of_val(self.exits()));
        size_of_val(&*self.component_of_run) + self.outline.memory() + cliffs
    }
}
