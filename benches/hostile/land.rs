//! The maps of the hostile cases.

use gridswarm::{Cell, Grid, LayerId, MoverId, Rect, Request};

/// A square of rocky ground, with trees scattered over it.
pub struct Land {
    pub side: i32,
    pub grid: Grid,
    pub trees: LayerId,
}

impl Land {
    pub fn new(side: i32) -> Self {
        let mut grid = Grid::new(side as u32, side as u32).expect("a grid");
        let trees = grid.add_layer("trees").expect("a layer");
        let mut land = Self { side, grid, trees };
        let area = (side * side) as usize;
        for Cell { x, y } in land.places(2, area / 250) {
            land.grid.fill_solid(Rect::new(x, y, 2 + x as u32 % 8, 2 + y as u32 % 8), true);
        }
        for tree in land.places(3, area / 2000) {
            land.grid.set_layer(trees, tree, true).expect("a cell of the grid");
        }
        land
    }

    /// Cells all over the map, the same for the same `seed`.
    pub fn places(&self, seed: u64, count: usize) -> impl Iterator<Item = Cell> + use<> {
        let side = self.side as u64;
        (0..count).map(move |place| {
            let bits = twox_hash::XxHash3_64::oneshot_with_seed(seed, &place.to_le_bytes());
            Cell::new((bits % side) as i32, ((bits >> 32) % side) as i32)
        })
    }

    pub fn free(&self, near: Cell) -> Cell {
        self.grid.nearest_free(MoverId::DEFAULT, near).expect("open ground")
    }

    /// Plain requests, of up to 200 cells along each axis.
    pub fn trips(&self, count: usize) -> Vec<Request<'static>> {
        let trip = |(start, way): (Cell, Cell)| {
            let goal = Cell::new(start.x + way.x % 400 - 200, start.y + way.y % 400 - 200);
            Request::new(self.free(start), self.free(goal))
        };
        self.places(4, count).zip(self.places(5, count)).map(trip).collect()
    }

    /// From one corner to the other.
    pub fn map_wide(&self) -> Request<'static> {
        Request::new(self.free(Cell::new(0, 0)), self.free(Cell::new(self.side, self.side)))
    }

    /// The same ground in patches of four weights.
    pub fn weighted(&self) -> Grid {
        let mut grid = self.grid.clone();
        for Cell { x, y } in self.places(6, (self.side * self.side / 100) as usize) {
            let weight = [1.5, 2.0, 4.0][(x + y) as usize % 3];
            grid.fill_weight(Rect::new(x, y, 12, 12), weight).expect("a weight");
        }
        grid
    }

    /// The ground with a pen round each of `count` units, and where they stand.
    pub fn penned(&self, count: usize) -> (Grid, Vec<Cell>) {
        let (mut grid, units) = (self.grid.clone(), self.places(7, count).collect::<Vec<_>>());
        for &Cell { x, y } in &units {
            grid.fill_solid(Rect::new(x - 4, y - 4, 9, 9), true);
            grid.fill_solid(Rect::new(x - 1, y - 1, 3, 3), false);
            grid.fill_layer(self.trees, Rect::new(x - 4, y - 4, 9, 9), false).expect("a layer");
        }
        (grid, units)
    }

    /// A river down the middle.
    pub fn river(&self) -> Rect {
        Rect::new(self.side / 2, 0, 4, self.side as u32)
    }

    /// The ground with the river, and no trees west of it.
    pub fn divided(&self) -> Grid {
        let (mut grid, side) = (self.grid.clone(), self.side as u32);
        grid.fill_solid(self.river(), true);
        grid.fill_layer(self.trees, Rect::new(0, 0, side / 2 + 20, side), false).expect("a layer");
        grid
    }

    /// Where units can stand west of the river.
    pub fn westerners(&self, count: usize) -> impl Iterator<Item = Cell> {
        self.places(8, count).map(|Cell { x, y }| self.free(Cell::new(x * 7 / 16, y)))
    }

    /// A list of 5,000 cells east of the river.
    pub fn eastern_list(&self) -> impl Iterator<Item = Cell> {
        self.places(9, 5000).map(|Cell { x, y }| Cell::new(self.side - 1 - x * 7 / 16, y))
    }
}
