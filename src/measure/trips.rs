//! Trips all over a map, and how often routes cross each cell.

use super::{NO_LABEL, SharedTrip, regions};
use crate::{Cell, Grid, MoverId, Raster};

/// How many trips cross each cell of a grid. Equally cheap ways share a trip.
#[derive(Clone, Debug)]
pub struct Traffic(Raster<f64>);

impl Traffic {
    /// No trips yet.
    pub fn new(grid: &Grid) -> Self {
        Self(Raster::filled(grid.bounds(), 0.0))
    }

    /// Counts one trip.
    pub fn add(&mut self, trip: &SharedTrip) {
        for (cell, share) in trip.shares() {
            self.0.get_mut(cell).into_iter().for_each(|count| *count += share);
        }
    }

    /// The count for each cell.
    pub fn into_raster(self) -> Raster<f64> {
        self.0
    }
}

/// An endless, even spread of starts and goals: every position is as likely a start, and every
/// position of its region as likely its goal. There are none if the mover can stand nowhere.
///
/// They follow Roberts' R₂ sequence, which covers the pairs more evenly than random numbers do,
/// and is the same on every machine.
pub fn spread_trips(grid: &Grid, mover: MoverId) -> impl Iterator<Item = (Cell, Cell)> + use<> {
    /// 2⁶⁴ divided by the plastic number, and by its square.
    const STRIDES: [u64; 2] = [0xc13f_a9a9_02a6_328f, 0x91e1_0da5_c79e_7b1c];
    let labels = regions(grid, mover);
    let mut positions: Vec<_> = (0..labels.values().len() as u32).collect();
    positions.retain(|&index| labels.values()[index as usize] != NO_LABEL);
    positions.sort_by_key(|&index| labels.values()[index as usize]);

    (1..=u64::MAX).map_while(move |trip| {
        let pick = |among: &[u32], stride: u64| {
            let place = (u128::from(trip.wrapping_mul(stride)) * among.len() as u128) >> 64;
            among.get(place as usize).copied()
        };
        let start = pick(&positions, STRIDES[0])?;
        let region = labels.values()[start as usize];
        let [first, end] = [region, region + 1].map(|label| {
            positions.partition_point(|&index| labels.values()[index as usize] < label)
        });
        let goal = pick(&positions[first..end], STRIDES[1])?;
        Some((labels.cell(start as usize), labels.cell(goal as usize)))
    })
}
