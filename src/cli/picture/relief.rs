//! Heights as colour and shade.

use gridswarm::{Cell, Grid};

use super::{Colour, KeyEntry};

/// From low to high. They are pale, so that weights and overlays show on them.
const HEIGHTS: [Colour; 4] =
    [Colour::hex(0x93b9ad), Colour::hex(0xc3d6b0), Colour::hex(0xece6c4), Colour::hex(0xfffaf3)];
const SHADOW: Colour = Colour::hex(0x2f3542);

/// The range of a grid's heights, and how steep its slopes usually are.
pub struct Relief {
    lowest: f32,
    highest: f32,
    usual_slope: f32,
}

impl Relief {
    /// `None` if the open cells are all level.
    pub fn of(grid: &Grid) -> Option<Self> {
        let open = || grid.bounds().cells().filter(|&cell| !grid.is_solid(cell));
        let heights = open().map(|cell| grid.height(cell));
        let (lowest, highest) =
            heights.fold((f32::MAX, f32::MIN), |(low, high), own| (own.min(low), own.max(high)));
        (lowest < highest).then(|| {
            let slopes =
                open().map(|cell| steepness(rise(grid, cell))).filter(|slope| *slope > 0.0);
            let (sum, count) = slopes
                .fold((0.0, 0.0), |(sum, count), slope| (sum + f64::from(slope), count + 1.0));
            Self { lowest, highest, usual_slope: (sum / f64::max(count, 1.0)) as f32 }
        })
    }

    pub fn colour(&self, height: f32) -> Colour {
        Colour::along(&HEIGHTS, (height - self.lowest) / (self.highest - self.lowest))
    }

    /// Darkens steep ground, and most where it faces away from a light at the top left.
    pub fn shade(&self, grid: &Grid, cell: Cell, colour: Colour) -> Colour {
        let rise = rise(grid, cell);
        let darkness = (steepness(rise) - 0.4 * (rise[0] + rise[1])) / self.usual_slope.max(1e-9);
        colour.towards(SHADOW, 0.55 * darkness / (darkness + 2.0))
    }

    pub fn key(&self) -> KeyEntry {
        let height =
            |share: f64| f64::from(self.lowest + share as f32 * (self.highest - self.lowest));
        KeyEntry::bar("height (slopes are shaded)", height, |height| self.colour(height as f32))
    }
}

/// How much higher the ground is to the east than to the west, and to the south than to the north.
fn rise(grid: &Grid, cell: Cell) -> [f32; 2] {
    let height = |dx: i32, dy: i32| {
        let beside = Cell::new(cell.x.saturating_add(dx), cell.y.saturating_add(dy));
        grid.height(if grid.tile(beside).is_some_and(|tile| !tile.solid) { beside } else { cell })
    };
    [height(1, 0) - height(-1, 0), height(0, 1) - height(0, -1)]
}

fn steepness([east, south]: [f32; 2]) -> f32 {
    east.hypot(south)
}
