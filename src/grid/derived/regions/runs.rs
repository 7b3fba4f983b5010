//! The connected components of one sector, by the run-based labelling of He, Chao and Suzuki (2008).

use smallvec::SmallVec;

use super::sets::Sets;
use super::square::{Outline, Side, Stretch};
use crate::raster::{SECTOR, Sector, SectorBits, ones};

/// A sector's open positions as horizontal runs, and the component that each run is in.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Runs {
    pub open: SectorBits,
    /// The number of each row's first run, and then the number of runs.
    first_run: [u16; 65],
    component_of_run: Box<[u16]>,
    components: u32,
    pub outline: Outline,
}

impl Default for Runs {
    fn default() -> Self {
        Self::new(Sector { x: 0, y: 0 }, [0; _], false)
    }
}

fn run_starts(row: u64) -> u64 {
    row & !(row << 1)
}

/// Which of a row's runs holds the open position `x`.
#[inline]
fn run_at(row: u64, x: u32) -> u32 {
    (run_starts(row) << (63 - x)).count_ones() - 1
}

/// Calls `link` with a column of `upper` and one of `lower` for each two runs that touch.
fn contacts(upper: u64, lower: u64, diagonal: bool, mut link: impl FnMut(u32, u32)) {
    ones(run_starts(upper & lower)).for_each(|x| link(x, x));
    if diagonal {
        let (upper_only, lower_only) = (upper & !lower, lower & !upper);
        ones(upper_only & lower_only >> 1).for_each(|x| link(x, x + 1));
        ones(lower_only & upper_only >> 1).for_each(|x| link(x + 1, x));
    }
}

impl Runs {
    pub fn new(sector: Sector, open: SectorBits, diagonal: bool) -> Self {
        let mut first_run = [0; 65];
        for (y, &row) in open.iter().enumerate() {
            first_run[y + 1] = first_run[y] + run_starts(row).count_ones() as u16;
        }
        let mut runs = Sets::new(first_run[64].into());
        for y in 1..64 {
            let run = |y: usize, x| u32::from(first_run[y]) + run_at(open[y], x);
            contacts(open[y - 1], open[y], diagonal, |upper, lower| {
                runs.unite(run(y - 1, upper), run(y, lower));
            });
        }
        let (outline, numbers, components) = Outline::new(runs, |side, stretches| {
            let column = |x: u32| (0..64).fold(0, |word, y| word | (open[y] >> x & 1) << y);
            let (bits, origin) = match side {
                Side::Top => (open[0], sector.x),
                Side::Bottom => (open[63], sector.x),
                Side::Left => (column(0), sector.y),
                Side::Right => (column(63), sector.y),
            };
            stretches.extend(ones(run_starts(bits)).map(|first| {
                let (x, y) = match side {
                    Side::Top => (first, 0),
                    Side::Bottom => (first, 63),
                    Side::Left => (0, first as usize),
                    Side::Right => (63, first as usize),
                };
                let (length, first) = ((bits >> first).trailing_ones(), origin * SECTOR + first);
                let component = u32::from(first_run[y]) + run_at(open[y], x);
                Stretch { first: first as u16, last: (first + length - 1) as u16, component }
            }));
        });
        let component_of_run = numbers.into_iter().map(|number| number as u16).collect();
        Self { open, first_run, component_of_run, components, outline }
    }

    /// The component that holds an open position.
    #[inline]
    pub fn component(&self, x: u32, y: u32) -> u32 {
        let run = u32::from(self.first_run[y as usize]) + run_at(self.open[y as usize], x);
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
        for (kept, &row) in bits.iter_mut().zip(&self.open) {
            for (x, &component) in ones(run_starts(row)).zip(&mut components) {
                if wanted[usize::from(component)] {
                    // The carry of the addition clears exactly this run.
                    *kept |= row & !row.wrapping_add(1 << x);
                }
            }
        }
        Some(bits)
    }

    /// The bytes that it points to.
    pub fn memory(&self) -> usize {
        size_of_val(&*self.component_of_run) + self.outline.memory()
    }
}
