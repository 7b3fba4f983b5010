//! What a map is like, before any query.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::{Cell, Corners, Error, Grid, Mover, MoverId, Rect, RegionId};

pub struct Survey {
    pub path: PathBuf,
    pub bounds: Rect,
    /// For a unit of one cell.
    pub ground: Regions,
    pub larger_units: Vec<Regions>,
}

/// The regions of a square unit.
pub struct Regions {
    pub count: u64,
    /// The positions in all of them.
    pub positions: u64,
    /// The positions in the largest.
    pub largest: u64,
}

impl Survey {
    pub fn of(path: &Path, grid: &Grid, corners: Corners, sides: &[u32]) -> Result<Self, Error> {
        let regions = |side| {
            // A clone shares the cells, and lets go of the mover's planes before the next is made.
            let mut grid = grid.clone();
            let mover = grid.add_mover(Mover::new().size(side, side).corners(corners))?;
            let sizes = region_sizes(&grid, mover);
            let largest = sizes.values().copied().max().unwrap_or(0);
            Ok(Regions { count: sizes.len() as u64, positions: sizes.values().sum(), largest })
        };
        Ok(Self {
            path: path.to_owned(),
            bounds: grid.bounds(),
            ground: regions(1)?,
            larger_units: sides.iter().copied().map(regions).collect::<Result<_, Error>>()?,
        })
    }

    pub fn open_share(&self) -> f64 {
        share(self.ground.positions, self.bounds.area())
    }

    /// The share of the open cells that lie in the largest region.
    pub fn largest_share(&self) -> f64 {
        share(self.ground.largest, self.ground.positions)
    }

    /// A unit's largest region as a share of the largest one for a unit of one cell.
    pub fn reach(&self, unit: &Regions) -> f64 {
        share(unit.largest, self.ground.largest)
    }
}

fn share(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// How many positions each of a mover's regions has.
fn region_sizes(grid: &Grid, mover: MoverId) -> HashMap<RegionId, u64> {
    let (bounds, mut sizes) = (grid.bounds(), HashMap::new());
    for y in (bounds.y..=i32::MAX).take(bounds.height as usize) {
        let mut row = (bounds.x..=i32::MAX).take(bounds.width as usize).map(|x| Cell::new(x, y));
        // Neighbours in a row are connected under every corner rule, so a run needs one look-up.
        while let Some(first) = row.find(|&cell| grid.can_stand(mover, cell)) {
            let rest = row.by_ref().take_while(|&cell| grid.can_stand(mover, cell)).count();
            if let Some(region) = grid.region(mover, first) {
                *sizes.entry(region).or_default() += 1 + rest as u64;
            }
        }
    }
    sizes
}
