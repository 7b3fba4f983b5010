//! The `pathfinding` crate's A* on the same map, as a careful user would write it.

use gridswarm::{Cell, Direction, Grid, Rect};

/// Costs are whole numbers of this fraction of a step.
const STEP: f64 = 65_536.0;

pub struct Baseline {
    bounds: Rect,
    /// What a straight and a diagonal step into each cell cost, or `None` if it is solid.
    cells: Vec<Option<[u64; 2]>>,
    least: [u64; 2],
}

impl Baseline {
    pub fn new(grid: &Grid) -> Self {
        let price = |weight: f32| {
            [1.0, std::f64::consts::SQRT_2]
                .map(|length| (f64::from(weight) * length * STEP).round() as u64)
        };
        let tiles = grid.bounds().cells().filter_map(|cell| grid.tile(cell));
        let cells: Vec<_> = tiles.map(|tile| (!tile.solid).then(|| price(tile.weight))).collect();
        Self {
            bounds: grid.bounds(),
            least: cells.iter().flatten().min().copied().unwrap_or_default(),
            cells,
        }
    }

    fn at(&self, x: i32, y: i32) -> Option<[u64; 2]> {
        let Rect { x: left, y: top, width, .. } = self.bounds;
        self.bounds
            .contains((x, y))
            .then(|| self.cells[(y - top) as usize * width as usize + (x - left) as usize])?
    }

    /// The cheapest cost under strict corners.
    pub fn cost(&self, start: Cell, goal: Cell) -> Option<f64> {
        let successors = |&Cell { x, y }: &Cell| {
            Direction::ALL.into_iter().filter_map(move |direction| {
                let ((dx, dy), diagonal) = (direction.offset(), direction.is_diagonal());
                let costs = self.at(x + dx, y + dy)?;
                let clear = !diagonal || self.at(x + dx, y).and(self.at(x, y + dy)).is_some();
                clear.then(|| (Cell::new(x + dx, y + dy), costs[usize::from(diagonal)]))
            })
        };
        let estimate = |cell: &Cell| {
            let (dx, dy) = (u64::from(cell.x.abs_diff(goal.x)), u64::from(cell.y.abs_diff(goal.y)));
            self.least[0] * dx.abs_diff(dy) + self.least[1] * dx.min(dy)
        };
        let (_, cost) =
            pathfinding::prelude::astar(&start, successors, estimate, |&cell| cell == goal)?;
        Some(cost as f64 / STEP)
    }

    /// The sum of the costs of `queries`.
    pub fn total(&self, queries: &[(Cell, Cell)]) -> f64 {
        queries.iter().filter_map(|&(start, goal)| self.cost(start, goal)).sum()
    }
}
