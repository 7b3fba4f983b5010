//! The cells of a list goal, and a k-d tree over them (Bentley, 1975).
//!
//! Each branch keeps the rectangle round its cells, and one whose cells fill that rectangle is a
//! leaf. The tree is built with the goal, so that no search pays for the length of the list.

use std::ops::Deref;

use serde::{Deserialize, Serialize, Serializer};

use crate::geometry::Cell;
use crate::sorting::sort_in_rows;

/// Distinct cells, sorted row by row.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Vec<Cell>")]
pub(crate) struct CellList {
    cells: Vec<Cell>,
    /// The root is the first, and each branch is followed by its first half.
    branches: Vec<Branch>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
    /// The least and the greatest coordinates of its cells.
    pub hull: [Cell; 2],
    /// The place of its second half, or 0 for a leaf.
    pub second: usize,
}

impl CellList {
    pub fn new(mut cells: Vec<Cell>) -> Self {
        sort_in_rows(&mut cells);
        let mut branches = Vec::new();
        branch_out(&mut cells.clone(), &mut branches);
        Self { cells, branches }
    }

    pub fn branches(&self) -> &[Branch] {
        &self.branches
    }
}

fn branch_out(cells: &mut [Cell], branches: &mut Vec<Branch>) {
    let Some(hull @ [low, high]) = hull(cells) else { return };
    let place = branches.len();
    branches.push(Branch { hull, second: 0 });
    let side = |low: i32, high| u64::from(low.abs_diff(high)) + 1;
    let (width, height) = (side(low.x, high.x), side(low.y, high.y));
    if width.saturating_mul(height) > cells.len() as u64 {
        let order = |cell: &Cell| if width > height { (cell.x, cell.y) } else { (cell.y, cell.x) };
        let middle = cells.len() / 2;
        cells.select_nth_unstable_by_key(middle, order);
        branch_out(&mut cells[..middle], branches);
        branches[place].second = branches.len();
        branch_out(&mut cells[middle..], branches);
    }
}

/// The least and the greatest coordinates of `cells`, if there are any.
pub(crate) fn hull(cells: &[Cell]) -> Option<[Cell; 2]> {
    cells.iter().map(|&cell| [cell; 2]).reduce(|[low, high], [cell, _]| {
        let low = Cell::new(low.x.min(cell.x), low.y.min(cell.y));
        [low, Cell::new(high.x.max(cell.x), high.y.max(cell.y))]
    })
}

impl Deref for CellList {
    type Target = [Cell];

    fn deref(&self) -> &[Cell] {
        &self.cells
    }
}

impl Serialize for CellList {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.cells.serialize(serializer)
    }
}

impl TryFrom<Vec<Cell>> for CellList {
    type Error = &'static str;

    fn try_from(cells: Vec<Cell>) -> Result<Self, Self::Error> {
        let sorted = cells.is_sorted_by(|one, next| (one.y, one.x) < (next.y, next.x));
        sorted.then(|| Self::new(cells)).ok_or("cells out of order")
    }
}
