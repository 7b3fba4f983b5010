//! Cells and kinds of unit.

use gridswarm::{Cell, Corners, Grid, LayerId, Metric, Mover, Rect, Tile};

use super::{Climbing, Terrain};

/// A grid as plain arrays. Layers are numbered from 0 to 7.
#[derive(Clone, Debug)]
pub struct World {
    pub bounds: Rect,
    pub tiles: Vec<Tile>,
    /// For each cell, a bit for each layer that it is in.
    pub marks: Vec<u8>,
    pub terrain: Terrain,
}

impl World {
    pub fn open(bounds: Rect) -> Self {
        let cells = bounds.width as usize * bounds.height as usize;
        Self {
            bounds,
            tiles: vec![Tile::OPEN; cells],
            marks: vec![0; cells],
            terrain: Terrain::default(),
        }
    }

    /// Rows separated by `/`, in which `#` is solid and a digit is a weight.
    pub fn parse(picture: &str) -> Self {
        let height = picture.split('/').count();
        let tile = |symbol: char| match symbol.to_digit(10) {
            Some(weight) => Tile::weighted(weight as f32),
            None => Tile { solid: symbol == '#', weight: 1.0 },
        };
        let tiles: Vec<_> = picture.chars().filter(|&symbol| symbol != '/').map(tile).collect();
        let bounds = Rect::new(0, 0, (tiles.len() / height) as u32, height as u32);
        Self { tiles, ..Self::open(bounds) }
    }

    /// A grid with its tiles, and no layers.
    pub fn grid(&self) -> Grid {
        Grid::from_slice(self.bounds, &self.tiles).unwrap()
    }

    pub fn index(&self, cell: Cell) -> Option<usize> {
        index_in(self.bounds, cell.x.into(), cell.y.into())
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let Rect { x, y, width, height } = self.bounds;
        (0..height as i32)
            .flat_map(move |dy| (0..width as i32).map(move |dx| Cell::new(x + dx, y + dy)))
    }

    pub fn in_layer(&self, layer: usize, cell: Cell) -> bool {
        self.index(cell).is_some_and(|index| self.marks[index] >> layer & 1 == 1)
    }
}

/// Where a cell comes in `rect`, counting row by row.
pub(super) fn index_in(rect: Rect, x: i64, y: i64) -> Option<usize> {
    let (x, y, width) = (x - rect.x as i64, y - rect.y as i64, rect.width as i64);
    if x < 0 || y < 0 || x >= width || y >= rect.height as i64 {
        return None;
    }
    Some((y * width + x) as usize)
}

/// A mover, with layers by number.
#[derive(Clone, Debug)]
pub struct Unit {
    pub size: (u32, u32),
    pub corners: Corners,
    pub metric: Metric,
    pub blocked_by: Vec<usize>,
    pub crosses: Vec<usize>,
    pub confined_to: Vec<usize>,
    pub layer_costs: Vec<(usize, f32)>,
    pub climbing: Climbing,
}

impl Default for Unit {
    fn default() -> Self {
        Self {
            size: (1, 1),
            corners: Corners::Strict,
            metric: Metric::Euclidean,
            blocked_by: Vec::new(),
            crosses: Vec::new(),
            confined_to: Vec::new(),
            layer_costs: Vec::new(),
            climbing: Climbing::default(),
        }
    }
}

impl Unit {
    pub fn mover(&self, layers: &[LayerId]) -> Mover {
        let mover = Mover::new().size(self.size.0, self.size.1);
        let mover = mover.corners(self.corners).metric(self.metric);
        let mover = self.blocked_by.iter().fold(mover, |mover, &at| mover.blocked_by(layers[at]));
        let mover = self.crosses.iter().fold(mover, |mover, &at| mover.crosses(layers[at]));
        let mover = self.confined_to.iter().fold(mover, |mover, &at| mover.confined_to(layers[at]));
        self.layer_costs.iter().fold(mover, |mover, &(at, cost)| mover.layer_cost(layers[at], cost))
    }

    /// Whether one of its cells may be on this tile, which is in the layers `marks`.
    pub(super) fn passes(&self, tile: Tile, marks: u8) -> bool {
        let any = |layers: &[usize]| layers.iter().any(|layer| marks >> layer & 1 == 1);
        (!tile.solid || any(&self.crosses))
            && !any(&self.blocked_by)
            && (self.confined_to.is_empty() || any(&self.confined_to))
    }

    pub(super) fn weight(&self, tile: Tile, marks: u8) -> f64 {
        let factors = self.layer_costs.iter().filter(|(layer, _)| marks >> layer & 1 == 1);
        factors.fold(f64::from(tile.weight), |weight, &(_, factor)| weight * f64::from(factor))
    }
}
