//! The game's state and its tick, which reads no clock and so is the same on every peer.

mod army;
mod dice;
mod land;
mod record;
mod scenery;

use gridswarm::{AgentEvent, Budget, Command, Error, Grid, IndexOptions, Simulation, Solver};
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use self::army::Army;
use self::dice::Dice;
use self::land::Land;
pub use self::record::Histogram;
use self::record::Record;
pub use self::scenery::rocky_plain;

/// Each team plans on the grid of its own number: the land as it last saw it.
const TEAMS: u32 = 2;
/// The grid of the land as it is, which all collide with.
const WORLD: u32 = TEAMS;
const TICKS_A_SECOND: u64 = 20;
/// What each view may spend in a tick on bringing its index up to date with new roads.
const MENDING: Budget = Budget::work(5000);

pub struct Game {
    pub simulation: Simulation,
    pub state: State,
}

/// The game's own plain data.
#[derive(Serialize, Deserialize)]
pub struct State {
    dice: Dice,
    land: Land,
    army: Army,
    pub record: Record,
}

impl Game {
    pub fn new(mut world: Grid, units: u32, work_a_tick: u64, seed: u64) -> Result<Self, Error> {
        let mut dice = Dice::new(seed);
        let land = Land::new(&mut world, &mut dice)?;
        let (army, mut view) = (Army::new(&mut world, &land, units)?, world.clone());
        let index = IndexOptions::new().removable(land.scenery.trees).removable(land.scenery.gates);
        view.install_index(view.build_index(&index)?)?;
        let mut simulation = Simulation::new(view.clone());
        [view, world].into_iter().for_each(|grid| _ = simulation.add_grid(grid));
        simulation.set_work_a_step(Some(work_a_tick));
        Ok(Self { simulation, state: State { dice, land, army, record: Record::default() } })
    }

    pub fn tick(&mut self, solver: &mut Solver) -> Result<(), Error> {
        let (game, State { dice, land, army, record }) = (&mut self.simulation, &mut self.state);
        let tick = game.agents().steps();
        army.muster(game, dice)?;
        for tree in army.send_workers(tick, land, game.agents_mut())? {
            record.trees_felled += u64::from(land.fell(tree, tick, game.grid_mut(WORLD)?)?);
        }
        land.change(tick, game.grid_mut(WORLD)?, dice)?;
        land.lift_fog(game)?;
        army.order_squads(tick, game, dice)?;
        record.deaths += army.fight(game.agents_mut())?;
        for team in 0..TEAMS {
            game.grid_mut(team)?.mend_index(MENDING);
        }
        for event in game.step(solver) {
            match *event {
                AgentEvent::Answered { waited, .. } => record.waits.add(waited),
                AgentEvent::TookLink { .. } => record.links_taken += 1,
                AgentEvent::Arrived(unit) | AgentEvent::Failed(unit, _) => army.rest(unit, tick),
                _ => {}
            }
        }
        Ok(())
    }

    /// All that a player who rejoins must be sent. Every peer restarts its searches at this tick.
    pub fn save(&mut self) -> Result<[Vec<u8>; 2], Error> {
        self.simulation.apply(&Command::Restart)?;
        Ok([self.simulation.save(), postcard::to_stdvec(&self.state).expect("it is plain data")])
    }

    pub fn restore([simulation, state]: &[Vec<u8>; 2]) -> Result<Self, Error> {
        let state = postcard::from_bytes(state).expect("it was saved by this program");
        Ok(Self { simulation: Simulation::restore(simulation)?, state })
    }

    /// What peers compare to find a desync.
    pub fn digest(&self) -> u64 {
        let all = (self.simulation.digest(), &self.state);
        XxHash3_64::oneshot(&postcard::to_stdvec(&all).expect("it is plain data"))
    }
}
