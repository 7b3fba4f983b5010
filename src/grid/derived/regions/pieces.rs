//! The connected pieces of one sector.

use super::RegionId;
use super::sets::Sets;
use crate::raster::{SectorBits, ones};

/// A sector's open positions as horizontal runs, and the piece that each run is in.
#[derive(Clone, Debug)]
pub(super) struct Pieces {
    pub open: SectorBits,
    /// The number of each row's first run, and then the number of runs.
    first_run: [u16; 65],
    piece_of_run: Box<[u16]>,
    /// The region of each piece.
    pub regions: Box<[RegionId]>,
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
pub(super) fn contacts(upper: u64, lower: u64, diagonal: bool, mut link: impl FnMut(u32, u32)) {
    ones(run_starts(upper & lower)).for_each(|x| link(x, x));
    if diagonal {
        let (upper_only, lower_only) = (upper & !lower, lower & !upper);
        ones(upper_only & lower_only >> 1).for_each(|x| link(x, x + 1));
        ones(lower_only & upper_only >> 1).for_each(|x| link(x + 1, x));
    }
}

impl Pieces {
    /// Finds the pieces, whose regions are yet to be given.
    pub fn new(open: SectorBits, diagonal: bool) -> Self {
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
        let (numbers, count) = runs.number();
        let piece_of_run = numbers.into_iter().map(|piece| piece as u16).collect();
        Self { open, first_run, piece_of_run, regions: vec![RegionId(0); count as usize].into() }
    }

    /// The piece that holds an open position.
    #[inline]
    pub fn piece(&self, x: u32, y: u32) -> u32 {
        let y = y as usize;
        let run = match x {
            0 => self.first_run[y].into(),
            63 => u32::from(self.first_run[y + 1]) - 1,
            _ => u32::from(self.first_run[y]) + run_at(self.open[y], x),
        };
        self.piece_of_run[run as usize].into()
    }

    #[inline]
    pub fn is_open(&self, x: u32, y: u32) -> bool {
        self.open[y as usize] >> x & 1 != 0
    }

    /// The positions in any of `regions`, or `None` if there are none.
    pub fn within(&self, regions: &[RegionId]) -> Option<SectorBits> {
        let wanted = self.regions.iter().filter(|region| regions.contains(region)).count();
        if wanted == 0 || wanted == self.regions.len() {
            return (wanted > 0).then_some(self.open);
        }
        let (mut bits, mut pieces) = ([0; 64], self.piece_of_run.iter());
        for (kept, &row) in bits.iter_mut().zip(&self.open) {
            for (x, &piece) in ones(run_starts(row)).zip(&mut pieces) {
                if regions.contains(&self.regions[usize::from(piece)]) {
                    // The carry of the addition clears exactly this run.
                    *kept |= row & !row.wrapping_add(1 << x);
                }
            }
        }
        Some(bits)
    }

    pub fn memory(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.piece_of_run) + size_of_val(&*self.regions)
    }
}
