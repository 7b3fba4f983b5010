//! How much of the land's changes each team has seen.

use std::collections::BTreeSet;

use gridswarm::{Agents, Cell, Error, Grid, LayerId, Rect, Tile};
use serde::{Deserialize, Serialize};

use super::TEAMS;

/// Fog lifts by squares of this side: a unit sees its own and the eight round it.
const SQUARE: i32 = 16;

/// For each team, the squares that have changed since it saw them.
#[derive(Default, Serialize, Deserialize)]
pub struct Fog([BTreeSet<Cell>; TEAMS]);

impl Fog {
    pub fn cover(&mut self, changed: Rect) {
        self.0.iter_mut().for_each(|unseen| unseen.extend(changed.cells().map(square_of)));
    }

    /// Copies into each team's view the changed squares that its units can see.
    pub fn lift(
        &mut self,
        world: &Grid,
        views: &mut [Grid],
        trees: LayerId,
        agents: &Agents,
    ) -> Result<(), Error> {
        for (team, (view, unseen)) in (0..).zip(views.iter_mut().zip(&mut self.0)) {
            let units = agents.iter().filter(|(_, unit)| unit.team() == team);
            let mut manned: Vec<_> = units.map(|(_, unit)| square_of(unit.cell())).collect();
            // The members of a squad come in a row, and mostly share a square.
            manned.dedup();
            manned.sort_unstable();
            let in_sight = |&Cell { x, y }: &Cell| {
                Rect::new(x - 1, y - 1, 3, 3)
                    .cells()
                    .any(|square| manned.binary_search(&square).is_ok())
            };
            for Cell { x, y } in unseen.extract_if(.., in_sight) {
                let cells = Rect::new(x * SQUARE, y * SQUARE, SQUARE as u32, SQUARE as u32);
                view.paste(cells, |cell| world.tile(cell).unwrap_or(Tile::SOLID))?;
                view.paste_layer(trees, cells, |cell| world.in_layer(trees, cell))?;
            }
        }
        Ok(())
    }
}

fn square_of(cell: Cell) -> Cell {
    Cell::new(cell.x.div_euclid(SQUARE), cell.y.div_euclid(SQUARE))
}
