//! The game's state and its tick, which reads no clock and so is the same on every peer.

mod army;
mod dice;
mod land;
mod record;

use gridswarm::{
    AgentEvent, Agents, Budget, Error, Grid, IndexOptions, QueueOptions, RequestQueue, Solver,
    Surroundings,
};
use serde::{Deserialize, Serialize};

use self::army::Army;
use self::dice::Dice;
use self::land::Land;
pub use self::land::rocky_plain;
pub use self::record::Histogram;
use self::record::Record;

const TEAMS: usize = 2;
const SECONDS_A_TICK: f64 = 0.05;

/// All that a player who rejoins must be sent: each part but the last has a `save` of its own.
pub struct Game {
    /// The land as it is.
    pub world: Grid,
    /// The land as each team last saw it, which is what its units plan on.
    pub views: [Grid; TEAMS],
    pub queue: RequestQueue,
    pub agents: Agents,
    pub state: State,
}

/// The game's own plain data.
#[derive(Serialize, Deserialize)]
pub struct State {
    tick: u64,
    dice: Dice,
    land: Land,
    army: Army,
    pub record: Record,
}

impl Game {
    pub fn new(mut world: Grid, units: u32, seed: u64) -> Result<Self, Error> {
        let mut dice = Dice::new(seed);
        let land = Land::new(&mut world, &mut dice)?;
        // Movers and the index belong to the views: nobody plans on the truth.
        let (mut view, mut agents) = (world.clone(), Agents::default());
        let army = Army::muster(units, &mut view, &land, &mut agents, &mut dice)?;
        view.install_index(view.build_index(&IndexOptions::new().removable(land.trees))?)?;
        let queue = RequestQueue::with_options(QueueOptions::new().ageing(2));
        let state = State { tick: 0, dice, land, army, record: Record::default() };
        Ok(Self { world, views: [view.clone(), view], queue, agents, state })
    }

    pub fn tick(&mut self, solver: &mut Solver, budget: Budget) -> Result<(), Error> {
        let Self { world, views, queue, agents, state } = self;
        let State { tick, dice, land, army, record } = state;

        for worker in army.send_workers(*tick, land, agents)? {
            record.trees_felled += u64::from(land.fell_beside(worker, *tick, world)?);
        }
        land.change(*tick, world, dice)?;
        land.reveal(world, views, agents)?;
        army.order_squads(*tick, world, agents, queue, dice)?;

        queue.tick(solver, &*views, &(), budget);

        for event in agents.step(SECONDS_A_TICK, Surroundings::new().grids(&*views), &mut *queue)? {
            match event {
                AgentEvent::Answered { agent, route, waited, .. } => {
                    record.add(*tick, agent.into(), waited, &[route]);
                }
                AgentEvent::Arrived(unit) => army.rest(unit, *tick),
                AgentEvent::Failed(unit, status) => {
                    army.recover(unit, status, *tick, views, agents)?;
                }
                _ => {}
            }
        }
        // The agents have taken their own results, so those that are left are the squads'.
        for result in queue.drain() {
            record.add(*tick, result.key(), result.waited(), result.routes());
            army.march(&result, agents)?;
        }
        *tick += 1;
        Ok(())
    }
}
