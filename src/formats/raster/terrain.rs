//! Rasters as a grid's heights and cost maps.

use std::ops::RangeInclusive;

use super::check_range;
use crate::formats::FormatError;
use crate::formats::error::malformed;
use crate::{CostMapId, Grid, MAX_HEIGHT, MAX_WEIGHT, Raster, Tile};

impl Raster {
    /// Makes these values the heights of `grid`, which must be of the same size. Their top left
    /// corners meet. Infinity and NaN make a cell solid, and any other value that is no height is
    /// refused with its place. A refusal changes nothing.
    ///
    /// ```
    /// use gridswarm::{Grid, Raster};
    ///
    /// let mut grid = Grid::new(3, 1)?;
    /// Raster::new(grid.bounds(), vec![-4.0, 2.5, f32::NAN])?.lay_as_heights(&mut grid)?;
    /// assert_eq!(grid.height((1, 0)), 2.5);
    /// assert!(grid.is_solid((2, 0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn lay_as_heights(&self, grid: &mut Grid) -> Result<(), FormatError> {
        let heights = self.finite_values(grid, -MAX_HEIGHT..=MAX_HEIGHT)?;
        grid.paste_heights(grid.bounds(), &heights)?;
        self.block_gaps(grid)
    }

    /// The same for the cost map called `name`, which `grid` gains if it is new.
    pub fn lay_as_costs(&self, grid: &mut Grid, name: &str) -> Result<CostMapId, FormatError> {
        let costs = self.finite_values(grid, 0.0..=MAX_WEIGHT)?;
        let map = grid.add_cost_map(name)?;
        grid.paste_costs(map, grid.bounds(), &costs)?;
        self.block_gaps(grid).map(|()| map)
    }

    /// A value for each cell of `grid`, with 0 for those that are not finite.
    fn finite_values(
        &self,
        grid: &Grid,
        range: RangeInclusive<f32>,
    ) -> Result<Vec<f32>, FormatError> {
        let [own, map] = [self.bounds(), grid.bounds()].map(|rect| (rect.width, rect.height));
        if own != map {
            let cause =
                malformed!("the raster is {}×{}, but the map is {}×{}", own.0, own.1, map.0, map.1);
            return Err(cause.into());
        }
        check_range(self, range)?;
        Ok(self.values().iter().map(|&value| if value.is_finite() { value } else { 0.0 }).collect())
    }

    fn block_gaps(&self, grid: &mut Grid) -> Result<(), FormatError> {
        if self.values().iter().all(|value| value.is_finite()) {
            return Ok(());
        }
        let (before, bounds) = (grid.clone(), grid.bounds());
        let mut values = self.values().iter();
        let tile = |cell| {
            let is_gap = values.next().is_some_and(|value| !value.is_finite());
            let tile = before.tile(cell).unwrap_or(Tile::SOLID);
            Tile { solid: tile.solid || is_gap, ..tile }
        };
        Ok(grid.paste(bounds, tile)?)
    }
}
