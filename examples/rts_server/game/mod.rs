//! The game's state and its tick, which reads no clock and so is the same on every peer.

mod army;
mod dice;
mod fog;
mod land;
mod record;
mod scenery;

use gridswarm::{
    AgentEvent, Agents, Budget, Error, Grid, IndexOptions, QueueOptions, RequestQueue, Solver,
    Surroundings,
};
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use self::army::Army;
use self::dice::Dice;
use self::land::Land;
pub use self::record::Histogram;
use self::record::Record;
pub use self::scenery::rocky_plain;

const TEAMS: usize = 2;
const TICKS_A_SECOND: u64 = 20;
/// What each view may spend in a tick on bringing its index up to date with new roads.
const MENDING: Budget = Budget::work(5000);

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

/// All that a player who rejoins must be sent.
pub struct Saved {
    world: Vec<u8>,
    views: [Vec<u8>; TEAMS],
    queue: Vec<u8>,
    agents: Vec<u8>,
    state: Vec<u8>,
}

impl Game {
    pub fn new(mut world: Grid, units: u32, seed: u64) -> Result<Self, Error> {
        let mut dice = Dice::new(seed);
        let land = Land::new(&mut world, &mut dice)?;
        // Movers, threats and the index belong to the views: nobody plans on the truth.
        let (mut view, mut agents) = (world.clone(), Agents::default());
        let army = Army::muster(units, &mut view, &land, &mut agents, &mut dice)?;
        let index = IndexOptions::new().removable(land.scenery.trees).removable(land.scenery.gates);
        view.install_index(view.build_index(&index)?)?;
        let queue = RequestQueue::with_options(QueueOptions::new().ageing(2));
        let state = State { tick: 0, dice, land, army, record: Record::default() };
        Ok(Self { world, views: [view.clone(), view], queue, agents, state })
    }

    pub fn tick(&mut self, solver: &mut Solver, budget: Budget) -> Result<(), Error> {
        let Self { world, views, queue, agents, state } = self;
        let State { tick, dice, land, army, record } = state;

        for tree in army.send_workers(*tick, land, agents)? {
            record.trees_felled += u64::from(land.fell(tree, *tick, world)?);
        }
        land.change(*tick, world, dice)?;
        land.fog.lift(world, views, land.scenery.trees, agents)?;
        army.paint_threats(*tick, views, agents)?;
        army.order_squads(*tick, views, agents, dice)?;

        for view in &mut *views {
            view.mend_index(MENDING);
        }
        queue.tick(solver, &*views, &(), budget);

        let (dt, surroundings) = (1.0 / TICKS_A_SECOND as f64, Surroundings::new().grids(&*views));
        for event in agents.step(dt, surroundings, (queue, solver))? {
            match event {
                AgentEvent::Answered { waited, .. } => record.waits.add(waited),
                AgentEvent::TookLink { .. } => record.links_taken += 1,
                AgentEvent::Arrived(unit) | AgentEvent::Failed(unit, _) => army.rest(unit, *tick),
                _ => {}
            }
        }
        *tick += 1;
        Ok(())
    }

    /// Saving restarts the searches in hand, so every peer must save at the same tick.
    pub fn save(&mut self) -> Saved {
        Saved {
            world: self.world.save(),
            views: self.views.each_ref().map(Grid::save),
            queue: self.queue.save(),
            agents: self.agents.save(),
            state: postcard::to_stdvec(&self.state).expect("plain data serializes"),
        }
    }

    pub fn restore(
        Saved { world, views: [red, blue], queue, agents, state }: &Saved,
    ) -> Result<Self, Error> {
        Ok(Self {
            world: Grid::restore(world)?,
            views: [Grid::restore(red)?, Grid::restore(blue)?],
            queue: RequestQueue::restore(queue)?,
            agents: Agents::restore(agents)?,
            state: postcard::from_bytes(state).expect("it was saved by this program"),
        })
    }

    /// What peers compare to find a desync.
    pub fn digest(&self) -> u64 {
        let grids = (self.world.digest(), self.views.each_ref().map(Grid::digest));
        let all = (grids, self.queue.digest(), self.agents.digest(), &self.state);
        XxHash3_64::oneshot(&postcard::to_stdvec(&all).expect("plain data serializes"))
    }
}
