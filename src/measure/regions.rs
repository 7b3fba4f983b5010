//! A number for each connected region.

use std::collections::HashMap;

use super::NO_LABEL;
use crate::sorting::sort_by_number;
use crate::{Grid, MoverId, Raster};

/// The region of each position, or [`NO_LABEL`] where the mover cannot stand.
///
/// The largest region is 0, the next 1, and so on. Equal ones are in the order of their first cells.
pub fn regions(grid: &Grid, mover: MoverId) -> Raster<i32> {
    let (mut numbers, mut sizes, mut last) = (HashMap::new(), Vec::<u64>::new(), None);
    let mut labels = Raster::from_fn(grid.bounds(), |cell| {
        let Some(region) = grid.region(mover, cell) else { return NO_LABEL };
        // Most cells are in the region of the one before, which saves a look-up.
        let number = match last {
            Some((same, number)) if same == region => number,
            _ => *numbers.entry(region).or_insert(sizes.len()),
        };
        last = Some((region, number));
        sizes.resize(numbers.len(), 0);
        sizes[number] += 1;
        number as i32
    });
    let mut by_size: Vec<_> = (0..sizes.len()).collect();
    sort_by_number(&mut by_size, |&number| u64::MAX - sizes[number]);
    let mut ranks = vec![NO_LABEL; sizes.len()];
    by_size.into_iter().zip(0..).for_each(|(number, rank)| ranks[number] = rank);
    for label in labels.values_mut().iter_mut().filter(|label| **label != NO_LABEL) {
        *label = ranks[*label as usize];
    }
    labels
}
