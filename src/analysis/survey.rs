//! What a map is like, before any query.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Analysis;
use crate::formats::FormatError;
use crate::formats::bases::load_bases;
use crate::measure::{Bases, Fairness};
use crate::{Cell, Error, Grid, Mover, MoverId, Rect, RegionId};

pub struct Survey {
    pub path: PathBuf,
    pub bounds: Rect,
    /// For a unit of one cell.
    pub ground: Regions,
    pub larger_units: Vec<Regions>,
    pub bases: Option<BaseSurvey>,
}

/// The bases in the file beside a map.
pub struct BaseSurvey {
    pub count: usize,
    /// The farthest that one was moved to open ground.
    pub most_moved: f64,
    /// If there are several.
    pub fairness: Option<Fairness>,
    /// The cost from each base to each other that it can reach.
    pub rushes: Vec<f64>,
}

impl BaseSurvey {
    fn of(
        path: &Path,
        grid: &Grid,
        mover: Mover,
        analysis: &Analysis,
    ) -> Result<Option<Self>, FormatError> {
        let Some(given) = load_bases(path, grid, &analysis.map_options)? else { return Ok(None) };
        let (mut grid, count) = (grid.clone(), given.len());
        let (mover, cells) = (grid.add_mover(mover)?, given.iter().map(|base| base.cell));
        let bases = Bases::new(&grid, &mut analysis.solver(), mover, cells)?;
        let pairs = (0..count).flat_map(|from| (0..count).map(move |to| (from, to)));
        let others = pairs.filter(|(from, to)| from != to);
        Ok(Some(Self {
            count,
            most_moved: given.iter().map(|base| base.moved).fold(0.0, f64::max),
            fairness: (count > 1).then(|| bases.fairness()),
            rushes: others.filter_map(|(from, to)| bases.distance(from, to)).collect(),
        }))
    }

    /// The trips from one base to another that have no path.
    pub fn cut_off(&self) -> usize {
        self.count * (self.count - 1) - self.rushes.len()
    }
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
    pub fn of(path: &Path, grid: &Grid, analysis: &Analysis) -> Result<Self, FormatError> {
        let (corners, sides) =
            (analysis.corners.first().copied().unwrap_or_default(), &analysis.sizes);
        let regions = |side| {
            // A clone shares the cells, and lets go of the mover's planes before the next is made.
            let mut grid = grid.clone();
            let mover = grid.add_mover(Mover::new().size(side, side).corners(corners))?;
            let sizes = region_sizes(&grid, mover);
            let largest = sizes.values().copied().max().unwrap_or(0);
            Ok::<_, Error>(Regions {
                count: sizes.len() as u64,
                positions: sizes.values().sum(),
                largest,
            })
        };
        Ok(Self {
            path: path.to_owned(),
            bounds: grid.bounds(),
            ground: regions(1)?,
            larger_units: sides.iter().copied().map(regions).collect::<Result<_, Error>>()?,
            bases: BaseSurvey::of(path, grid, Mover::new().corners(corners), analysis)?,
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
