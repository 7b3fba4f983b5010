//! What changes on the map: trees, buildings, roads and gates.

use std::collections::VecDeque;

use gridswarm::{Cell, Command, Error, Grid, MoverId, Point, Rect, Simulation};
use serde::{Deserialize, Serialize};

use super::dice::Dice;

use super::scenery::Scenery;
use super::{TEAMS, TICKS_A_SECOND, WORLD};

const TICKS_TO_REGROW: u64 = 30 * TICKS_A_SECOND;
const TICKS_BETWEEN_BUILDINGS: u64 = 5;
const CELLS_A_BUILDING: u64 = 1000;
/// A gate is open for this long, and then shut for as long.
const TICKS_A_GATE_STAYS: u64 = 10 * TICKS_A_SECOND;
const ROAD_LENGTH: u32 = 24;
const ROAD_WEIGHT: f32 = 0.75;
const SIGHT: f64 = 20.0;

#[derive(Serialize, Deserialize)]
pub struct Land {
    pub scenery: Scenery,
    /// The changes that a team has yet to see.
    fog: Vec<(u32, Rect)>,
    /// Oldest first.
    buildings: VecDeque<Rect>,
    /// Each with the tick that it grows back on, soonest first.
    stumps: VecDeque<(u64, Cell)>,
}

impl Land {
    pub fn new(world: &mut Grid, dice: &mut Dice) -> Result<Self, Error> {
        let (fog, buildings, stumps) = Default::default();
        Ok(Self { scenery: Scenery::add_to(world, dice)?, fog, buildings, stumps })
    }

    /// Fells a tree, and says whether it still stood.
    pub fn fell(&mut self, tree: Cell, tick: u64, world: &mut Grid) -> Result<bool, Error> {
        let stood = world.in_layer(self.scenery.trees, tree);
        if stood {
            world.fill_layer(self.scenery.trees, tree.into(), false)?;
            self.fill(world, tree.into(), false);
            self.stumps.push_back((tick + TICKS_TO_REGROW, tree));
        }
        Ok(stood)
    }

    pub fn change(&mut self, tick: u64, world: &mut Grid, dice: &mut Dice) -> Result<(), Error> {
        while let Some((_, stump)) = self.stumps.pop_front_if(|(due, _)| *due <= tick) {
            if world.is_solid(stump) {
                self.stumps.push_back((tick + TICKS_TO_REGROW, stump));
            } else {
                world.fill_layer(self.scenery.trees, stump.into(), true)?;
                self.fill(world, stump.into(), true);
            }
        }
        if tick.is_multiple_of(TICKS_BETWEEN_BUILDINGS) {
            self.build(world, dice);
        }
        if tick.is_multiple_of(TICKS_A_SECOND) {
            let Cell { x, y } = dice.position(world, MoverId::DEFAULT);
            let (width, height) =
                if dice.below(2) == 0 { (ROAD_LENGTH, 2) } else { (2, ROAD_LENGTH) };
            let road = Rect::new(x, y, width, height);
            world.fill_weight(road, ROAD_WEIGHT)?;
            self.cover(road);
        }
        for (turn, gateway) in (tick..).zip(self.scenery.gateways.clone()) {
            if turn.is_multiple_of(TICKS_A_GATE_STAYS) {
                self.fill(world, gateway, !world.is_solid(gateway.origin()));
            }
        }
        Ok(())
    }

    /// A building goes up, over any unit that is there, and the oldest may come down.
    fn build(&mut self, world: &mut Grid, dice: &mut Dice) {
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

    fn fill(&mut self, world: &mut Grid, rect: Rect, solid: bool) {
        world.fill_solid(rect, solid);
        self.cover(rect);
    }

    fn cover(&mut self, rect: Rect) {
        self.fog.retain(|&(_, known)| known != rect);
        self.fog.extend((0..TEAMS).map(|team| (team, rect)));
    }

    /// Copies into each team's view the changes that its units can see, a quarter of them a tick.
    pub fn lift_fog(&mut self, game: &mut Simulation) -> Result<(), Error> {
        let (agents, mut turn) = (game.agents(), game.agents().steps());
        let is_seen = |&mut (team, rect): &mut (u32, Rect)| {
            let (middle, mut is_seen) = (Point::new(rect.x.into(), rect.y.into()), false);
            turn += 1;
            if turn.is_multiple_of(4) {
                agents.for_each_near(middle, SIGHT, Some(team), |_, _, _| is_seen = true);
            }
            is_seen
        };
        for (to, rect) in self.fog.extract_if(.., is_seen).collect::<Vec<_>>() {
            game.apply(&Command::Copy { rect, from: WORLD, to })?;
        }
        Ok(())
    }
}
