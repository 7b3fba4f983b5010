//! What is added to a map before the game begins.

use gridswarm::{Cell, Error, Grid, LayerId, Link, MoverId, Rect};
use serde::{Deserialize, Serialize};

use super::dice::Dice;

/// A ramp is half as high, so whoever can climb half of this can walk up it.
pub const PLATEAU_HEIGHT: f32 = 2.0;
const CELLS_A_SWAMP_AND_GROVE: u64 = 2500;
const CELLS_A_PLATEAU: u64 = 20_000;
const CELLS_A_FORT: u64 = 60_000;
const FORT_SIDE: u32 = 18;
const PORTAL_COST: f64 = 10.0;

/// A square map with scattered rocks.
pub fn rocky_plain(side: u32, seed: u64) -> Result<Grid, Error> {
    let (mut grid, mut dice) = (Grid::new(side, side)?, Dice::new(!seed));
    for _ in 0..side * side / 900 {
        grid.fill_solid(dice.rect(grid.bounds(), 20), true);
    }
    Ok(grid)
}

#[derive(Serialize, Deserialize)]
pub struct Scenery {
    pub trees: LayerId,
    pub swamp: LayerId,
    pub gates: LayerId,
    /// One for each fort.
    pub gateways: Vec<Rect>,
}

impl Scenery {
    /// A Moving AI map's `T` cells are trees too.
    pub fn add_to(world: &mut Grid, dice: &mut Dice) -> Result<Self, Error> {
        let (trees, swamp) = (world.add_layer("T")?, world.add_layer("swamp")?);
        let (gates, area) = (world.add_layer("gates")?, world.bounds().area());
        for _ in 0..area.div_ceil(CELLS_A_SWAMP_AND_GROVE) {
            let (marsh, grove) = (dice.rect(world.bounds(), 20), dice.rect(world.bounds(), 14));
            world.fill_weight(marsh, 2.5)?;
            world.fill_layer(swamp, marsh, true)?;
            for cell in grove.cells() {
                if !world.is_solid(cell) {
                    world.set_solid(cell, true)?;
                    world.fill_layer(trees, cell.into(), true)?;
                }
            }
        }
        for _ in 0..area.div_ceil(CELLS_A_PLATEAU) {
            let Rect { x, y, width, height } = dice.rect(world.bounds(), 20);
            world.fill_height(Rect::new(x, y, width + 8, height + 8), PLATEAU_HEIGHT)?;
            world.fill_height(Rect::new(x, y + 2, 3, 4), PLATEAU_HEIGHT / 2.0)?;
        }
        let mut gateways = Vec::new();
        for _ in 0..area.div_ceil(CELLS_A_FORT) {
            let Cell { x, y } = dice.position(world, MoverId::DEFAULT);
            let (walls, gateway) =
                (Rect::new(x, y, FORT_SIDE, FORT_SIDE), Rect::new(x + 7, y, 4, 1));
            world.fill_layer(trees, walls, false)?;
            world.fill_solid(walls, true);
            world.fill_solid(Rect::new(x + 1, y + 1, FORT_SIDE - 2, FORT_SIDE - 2), false);
            world.fill_layer(gates, gateway, true)?;
            gateways.push(gateway);
        }
        let [from, to] = [(); 2].map(|()| dice.position(world, MoverId::DEFAULT));
        if from != to {
            world.add_link(Link::new(from, to, PORTAL_COST))?;
        }
        Ok(Self { trees, swamp, gates, gateways })
    }
}
