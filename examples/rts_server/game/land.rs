//! Terrain, trees and buildings, and how much of their changes each team has seen.

use std::collections::{BTreeSet, VecDeque};

use gridswarm::{Agents, Cell, Direction, Error, Grid, LayerId, Rect, Tile};
use serde::{Deserialize, Serialize};

use super::TEAMS;
use super::dice::Dice;

/// Fog lifts by squares of this side: a unit sees its own and the eight round it.
const SECTOR: i32 = 16;
const TICKS_TO_REGROW: u64 = 600;
const TICKS_BETWEEN_BUILDINGS: u64 = 5;
const CELLS_A_BUILDING: u64 = 1000;

/// A square map with scattered rocks.
pub fn rocky_plain(side: u32, seed: u64) -> Result<Grid, Error> {
    let (mut grid, mut dice) = (Grid::new(side, side)?, Dice::new(!seed));
    for _ in 0..side * side / 900 {
        grid.fill_solid(dice.rect(grid.bounds(), 20), true);
    }
    Ok(grid)
}

#[derive(Serialize, Deserialize)]
pub struct Land {
    pub trees: LayerId,
    pub swamp: LayerId,
    /// Oldest first.
    buildings: VecDeque<Rect>,
    /// Each with the tick that it grows back on, soonest first.
    stumps: VecDeque<(u64, Cell)>,
    /// For each team, the sectors that have changed since it saw them.
    unseen: [BTreeSet<Cell>; TEAMS],
}

impl Land {
    /// Adds swamps and groves to a map. A Moving AI map's `T` cells are trees too.
    pub fn new(world: &mut Grid, dice: &mut Dice) -> Result<Self, Error> {
        let (trees, swamp) = (world.add_layer("T")?, world.add_layer("swamp")?);
        for _ in 0..world.bounds().area().div_ceil(2500) {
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
        let (buildings, stumps, unseen) = Default::default();
        Ok(Self { trees, swamp, buildings, stumps, unseen })
    }

    /// Fells a tree that touches `cell`, and says whether there was one.
    pub fn fell_beside(&mut self, cell: Cell, tick: u64, world: &mut Grid) -> Result<bool, Error> {
        let mut around = Direction::ALL.into_iter().filter_map(|direction| cell.step(direction));
        let Some(tree) = around.find(|&cell| world.in_layer(self.trees, cell)) else {
            return Ok(false);
        };
        world.fill_layer(self.trees, tree.into(), false)?;
        self.fill(world, tree.into(), false);
        self.stumps.push_back((tick + TICKS_TO_REGROW, tree));
        Ok(true)
    }

    /// Trees grow back, and now and then a building goes up and the oldest comes down.
    pub fn change(&mut self, tick: u64, world: &mut Grid, dice: &mut Dice) -> Result<(), Error> {
        while let Some((_, stump)) = self.stumps.pop_front_if(|(due, _)| *due <= tick) {
            if world.is_solid(stump) {
                self.stumps.push_back((tick + TICKS_TO_REGROW, stump));
            } else {
                world.fill_layer(self.trees, stump.into(), true)?;
                self.fill(world, stump.into(), true);
            }
        }
        if tick.is_multiple_of(TICKS_BETWEEN_BUILDINGS) {
            let site = dice.rect(world.bounds(), 5);
            if site.cells().all(|cell| !world.is_solid(cell)) {
                self.fill(world, site, true);
                self.buildings.push_back(site);
            }
            let crowded = self.buildings.len() as u64 > world.bounds().area() / CELLS_A_BUILDING;
            if let Some(ruin) = self.buildings.pop_front_if(|_| crowded) {
                self.fill(world, ruin, false);
            }
        }
        Ok(())
    }

    /// Copies into each team's view the changed sectors that its units can see.
    pub fn reveal(
        &mut self,
        world: &Grid,
        views: &mut [Grid],
        agents: &Agents,
    ) -> Result<(), Error> {
        for (team, (view, unseen)) in (0..).zip(views.iter_mut().zip(&mut self.unseen)) {
            let units = agents.iter().filter(|(_, unit)| unit.grid() == team);
            let manned: BTreeSet<Cell> = units.map(|(_, unit)| sector_of(unit.cell())).collect();
            let in_sight = |&Cell { x, y }: &Cell| {
                Rect::new(x - 1, y - 1, 3, 3).cells().any(|sector| manned.contains(&sector))
            };
            for Cell { x, y } in unseen.extract_if(.., in_sight) {
                let cells = Rect::new(x * SECTOR, y * SECTOR, SECTOR as u32, SECTOR as u32);
                view.paste(cells, |cell| world.tile(cell).unwrap_or(Tile::SOLID))?;
                view.paste_layer(self.trees, cells, |cell| world.in_layer(self.trees, cell))?;
            }
        }
        Ok(())
    }

    fn fill(&mut self, world: &mut Grid, rect: Rect, solid: bool) {
        world.fill_solid(rect, solid);
        self.unseen.iter_mut().for_each(|unseen| unseen.extend(rect.cells().map(sector_of)));
    }
}

fn sector_of(cell: Cell) -> Cell {
    Cell::new(cell.x.div_euclid(SECTOR), cell.y.div_euclid(SECTOR))
}
