//! Measuring a map's regions.

use std::collections::HashMap;

use gridswarm::{Cell, Grid, MoverId, RegionId};

/// How many positions each of a mover's regions has.
pub fn region_sizes(grid: &Grid, mover: MoverId) -> HashMap<RegionId, u64> {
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
