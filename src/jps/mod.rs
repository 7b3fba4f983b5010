//! The tables that jump point search reads.
//!
//! Scanning by machine words is from Harabor and Grastien, "Improving Jump Point Search" (2014).
//! Our changes: the forced neighbours are worked out in the edit and not in the scan, and diagonal
//! scans have a table too. Unlike the jump distances of JPS+, an edit changes these only nearby.

mod diagonal_scans;
mod moves;
mod neighbour_words;
mod straight_scans;
#[cfg(test)]
mod tests;

pub(crate) use self::diagonal_scans::{DiagonalScanTable, MAX_SWEEP, Sweep, sides};
pub(crate) use self::moves::{Directions, Moves, Neighbourhood, Offset};
pub(crate) use self::neighbour_words::{NeighbourWords, ScanBits};
pub(crate) use self::straight_scans::{SCAN_WINDOW, StraightScanTable};
use crate::geometry::Direction;
use crate::movement::Corners;
use crate::raster::{BitPlane, Frame, Pos, SECTOR};

/// Both tables, for searches of one heading.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ScanTables {
    pub rays: StraightScanTable,
    pub sweeps: DiagonalScanTable,
}

impl ScanTables {
    /// Tables on which nothing is open.
    pub fn new(frame: Frame) -> Self {
        Self { rays: StraightScanTable::new(frame), sweeps: DiagonalScanTable::new(frame) }
    }

    /// The tables of even ground on which a mover can `stand`, whose scans also end at the `stops`.
    pub fn of(frame: Frame, corners: Corners, stand: &BitPlane, stops: &BitPlane) -> Self {
        let (mut tables, mut bits, mut around) =
            (Self::new(frame), ScanBits::default(), Vec::new());
        for sector in frame.all().sectors() {
            let part = frame.clip(sector.span());
            NeighbourWords::of_rows(stand, sector.x, part.rows(), &mut around);
            for (y, around) in part.rows().zip(&around) {
                bits.set_row((y % SECTOR) as usize, corners, around, stops.word(sector.x, y));
            }
            tables.rays.store(sector, part, &bits);
            tables.sweeps.store(sector, part, &bits);
        }
        tables.sweeps.refresh_live(frame.all(), corners, &tables.rays, None);
        tables
    }

    /// How many steps in a row, up to `most`, even ground allows from an open position.
    #[inline]
    pub fn open_run(&self, corners: Corners, from: Pos, direction: Direction, most: u32) -> u32 {
        if !direction.is_diagonal() {
            return self.rays.open_run(from, direction, most);
        }
        let mut taken = 0;
        while taken < most {
            let limit = (most - taken).min(MAX_SWEEP);
            let length = self.sweeps.look(from.ahead(direction, taken), direction, limit).length;
            taken += length;
            if length < limit {
                // A sweep also stops short of where a path may have to turn.
                let free = self.rays.neighbourhood(from.ahead(direction, taken));
                if !Moves::under(corners).legal(free).contains(direction) {
                    break;
                }
                taken += 1;
            }
        }
        taken
    }

    pub fn memory(&self) -> usize {
        self.rays.memory() + self.sweeps.memory()
    }
}
