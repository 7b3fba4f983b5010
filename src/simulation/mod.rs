//! A whole game's movement behind one door: commands go in, and events and units come out.
//!
//! A new command is a variant in [command], its spelling in [json], and an arm in [apply]. Scripts,
//! Python and every other front end then have it.

mod apply;
mod command;
mod json;
mod playback;
mod stored;

pub use self::command::{Aim, Command, Dispatch, Recruit};
pub use self::playback::{Playback, ScriptLine, UnitRecord};
use crate::agent::{AgentEvent, AgentOptions, Agents, Surroundings, checked_amount};
use crate::budget::Budget;
use crate::error::Error;
use crate::geometry::Point;
use crate::grid::Grid;
use crate::queue::{Context, RequestQueue};
use crate::solver::Solver;

/// Grids, a queue and agents that step together. Peers that [`apply`](Self::apply) the same
/// [`Command`]s before the same steps have the same [`digest`](Self::digest), and a clone has the
/// same future, so a game can roll back.
///
/// ```
/// use gridswarm::{AgentEvent, AgentOptions, Command, Dispatch, Grid, Simulation, Solver};
///
/// let (mut game, mut solver) = (Simulation::new(Grid::new(32, 32)?), Solver::new());
/// let scout = game.apply(&Command::add((2.5, 2.5), AgentOptions::new(4.0).radius(0.4)))?;
/// game.apply(&Dispatch::to(scout, (20.0, 9.0)).into())?;
/// game.apply(&r#"{"block": [10, 0, 1, 20]}"#.parse()?)?;
/// while !matches!(game.step(&mut solver), [.., AgentEvent::Arrived(_)]) {}
/// assert_eq!(game.agents().iter().next().unwrap().1.position(), (20.0, 9.0).into());
/// # Ok::<(), gridswarm::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Simulation {
    /// Never empty.
    grids: Vec<Grid>,
    queue: RequestQueue,
    agents: Agents,
    step_time: f64,
    work_a_step: Option<u64>,
    events: Vec<AgentEvent>,
}

impl Simulation {
    /// The time of a step unless it is [set](Self::set_step_time): a twentieth of a second.
    pub const STEP_TIME: f64 = 0.05;

    /// One on a single grid, with no units yet, whose world is measured in cells.
    pub fn new(grid: Grid) -> Self {
        Self::from_parts(grid, RequestQueue::new(), Agents::default())
    }

    /// One that goes on from these, such as agents with another [layout](crate::Layout).
    pub fn from_parts(grid: Grid, queue: RequestQueue, agents: Agents) -> Self {
        Self {
            grids: vec![grid],
            queue,
            agents,
            step_time: Self::STEP_TIME,
            work_a_step: None,
            events: Vec::new(),
        }
    }

    /// Adds a grid, such as a team's view of the map, and gives its number.
    pub fn add_grid(&mut self, grid: Grid) -> u32 {
        self.grids.push(grid);
        self.grids.len() as u32 - 1
    }

    /// Sets how much time a step is, in the unit of speeds.
    pub fn set_step_time(&mut self, time: f64) -> Result<(), Error> {
        self.step_time = checked_amount("time step", time)?;
        Ok(())
    }

    /// Sets the most [work](Budget) that a step spends on searches. Units then ask through the queue,
    /// and set off a step or more later. With `None`, as at first, each has its path at once.
    pub fn set_work_a_step(&mut self, work: Option<u64>) {
        self.work_a_step = work;
    }

    /// Ticks the queue and moves the agents, on the threads of `solver`, and gives what happened.
    pub fn step(&mut self, solver: &mut Solver) -> &[AgentEvent] {
        self.step_with(solver, &())
    }

    /// The same with the game's predicates and rules, which must be the same on every peer.
    pub fn step_with(&mut self, solver: &mut Solver, context: &impl Context) -> &[AgentEvent] {
        let Self { grids, queue, agents, step_time, work_a_step, events } = self;
        queue.tick(solver, grids, context, work_a_step.map_or(Budget::UNLIMITED, Budget::work));
        let surroundings = Surroundings::new().grids(grids).context(context);
        let stepped = match work_a_step {
            Some(_) => agents.step(*step_time, surroundings, (queue, solver)),
            None => agents.step(*step_time, surroundings, solver),
        };
        *events = stepped.expect("the time of a step was checked when it was set");
        events
    }

    /// What happened in the last step. A snapshot does not hold it.
    pub fn events(&self) -> &[AgentEvent] {
        &self.events
    }

    /// The units, and the count of steps so far.
    pub fn agents(&self) -> &Agents {
        &self.agents
    }

    /// The grid with this number.
    pub fn grid(&self, number: u32) -> Result<&Grid, Error> {
        self.grids.get(number as usize).ok_or(Error::UnknownGrid(number))
    }

    /// All the grids, in the order of their numbers.
    pub fn grids(&self) -> &[Grid] {
        &self.grids
    }

    /// See [`Agents::free_place`].
    pub fn free_place(
        &self,
        point: impl Into<Point>,
        options: AgentOptions,
    ) -> Result<Option<Point>, Error> {
        self.agents.free_place(point, options, Surroundings::new().grids(&self.grids))
    }

    /// The queue.
    pub fn queue(&self) -> &RequestQueue {
        &self.queue
    }

    /// The units, for what a game works out for itself on every peer, and so need not send.
    pub fn agents_mut(&mut self) -> &mut Agents {
        &mut self.agents
    }

    /// The same for a grid. After replacing one, call [`Agents::recheck`].
    pub fn grid_mut(&mut self, number: u32) -> Result<&mut Grid, Error> {
        self.grids.get_mut(number as usize).ok_or(Error::UnknownGrid(number))
    }

    /// The queue, for requests of the game's own. Drain it after a step.
    pub fn queue_mut(&mut self) -> &mut RequestQueue {
        &mut self.queue
    }
}
