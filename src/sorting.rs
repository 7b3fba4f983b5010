//! Sorts that are compiled once.
//!
//! A standard sort is compiled anew for each type and each order, at about 10 kB, and so is the one
//! within collecting into a `BTreeMap`. Only a hot loop is worth that, or a list as long as a grid,
//! which is sorted in place.

use crate::geometry::Cell;

/// A stable sort. What it really sorts are pairs of a key and a place, whatever `T` is.
pub(crate) fn sort_by_number<T>(items: &mut [T], key: impl FnMut(&T) -> u64) {
    items.sort_by_cached_key(key);
}

/// A key that orders as [`f64::total_cmp`] does.
pub(crate) fn rising(value: f64) -> u64 {
    if value.is_sign_negative() { !value.to_bits() } else { value.to_bits() | 1 << 63 }
}

/// Collects into a map or a set one item at a time.
pub(crate) fn inserted<T, C: Default + Extend<T>>(items: impl IntoIterator<Item = T>) -> C {
    let mut all = C::default();
    all.extend(items);
    all
}

#[inline]
fn by_row(cell: &Cell) -> (i32, i32) {
    (cell.y, cell.x)
}

/// Sorts `cells` row by row, and drops repeats.
pub(crate) fn sort_in_rows(cells: &mut Vec<Cell>) {
    cells.sort_unstable_by_key(by_row);
    cells.dedup();
}

/// Where `cell` is among `cells`, which are [sorted](sort_in_rows).
#[inline]
pub(crate) fn find_in_rows(cells: &[Cell], cell: Cell) -> Option<usize> {
    cells.binary_search_by_key(&by_row(&cell), by_row).ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn keys_rise_with_their_numbers() {
        let numbers =
            [f64::NEG_INFINITY, -2.5, -1e-320, -0.0, 0.0, 1e-320, 1.0, 2.5, f64::INFINITY];
        assert!(numbers.map(super::rising).is_sorted_by(|one, next| one < next));
    }
}
