//! Units that ask for paths, follow them through the world and ask again when they break.
//!
//! The names of fields and variants in this module's serializable types are the stored format.

mod amend;
mod answers;
mod bodies;
mod chase;
mod claims;
mod destination;
mod look_over;
mod motion;
mod near;
mod on_field;
mod on_graph;
mod on_grid;
mod options;
mod orders;
mod path_validation;
mod persistence;
mod planner;
mod replan;
mod squad;
mod step;
mod stored;
mod surroundings;
mod trail;
mod travel;
mod unit;

use std::collections::BTreeMap;
use std::sync::OnceLock;

pub use self::destination::Destination;
use self::near::Whereabouts;
pub use self::options::AgentOptions;
use self::path_validation::Seen;
pub use self::planner::Planner;
pub use self::squad::Formation;
pub use self::step::AgentEvent;
pub use self::surroundings::Surroundings;
use self::unit::Activity;
pub use self::unit::{Agent, AgentState};
use crate::error::Error;
use crate::geometry::Point;
use crate::ids::AgentId;
use crate::layout::Layout;
use crate::queue::Ticket;

/// Any number of agents, all moved by one [`step`](Self::step).
///
/// ```
/// use gridswarm::{AgentOptions, AgentState, Agents, Grid, Layout, Point, Solver};
///
/// let (grid, mut solver) = (Grid::new(50, 50)?, Solver::new());
/// let mut agents = Agents::new(Layout::new((16.0, 16.0))?);
/// let enemy = agents.add((8.0, 8.0), AgentOptions::new(120.0))?;
/// agents.set_target(enemy, Point::new(400.0, 300.0))?;
/// for _ in 0..300 {
///     agents.step(1.0 / 60.0, &grid, &mut solver)?;
/// }
/// let enemy = agents.get(enemy).unwrap();
/// assert_eq!((enemy.state(), enemy.position()), (AgentState::Arrived, Point::new(400.0, 300.0)));
/// # Ok::<(), gridswarm::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Agents {
    layout: Layout,
    all: BTreeMap<AgentId, Agent>,
    added: u64,
    steps: u64,
    /// The squad orders so far, which numbers the next.
    squads: u64,
    searches: u64,
    /// Requests that nobody waits for, until a step has the queue to release them from.
    abandoned: Vec<Ticket>,
    /// Not stored: it only saves checks that would find nothing.
    seen: Seen,
    whereabouts: OnceLock<Whereabouts>,
    scratch: bodies::Scratch,
}

impl Agents {
    /// No agents, in a world whose cells lie as `layout` says.
    pub fn new(layout: Layout) -> Self {
        Self { layout, ..Self::default() }
    }

    /// Where the cells lie.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The number of agents.
    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The requests for paths on a grid that have been answered so far. A squad's is one.
    pub fn searches(&self) -> u64 {
        self.searches
    }

    /// One agent, unless it was removed.
    pub fn get(&self, id: AgentId) -> Option<&Agent> {
        self.all.get(&id)
    }

    /// Every agent, in the order of adding.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (AgentId, &Agent)> {
        self.all.iter().map(|(&id, agent)| (id, agent))
    }

    /// Adds an idle agent. The position of a unit of several cells lies in its top-left one,
    /// unless it has a [body](AgentOptions::radius): then it is the middle.
    pub fn add(
        &mut self,
        position: impl Into<Point>,
        options: AgentOptions,
    ) -> Result<AgentId, Error> {
        let position = position.into().in_range()?;
        let agent =
            Agent::new(position, self.layout.cell_at(position)?, options.checked(&self.layout)?);
        let id = AgentId(self.added);
        self.added += 1;
        self.whereabouts.take();
        self.all.insert(id, agent);
        Ok(id)
    }

    /// Removes an agent. The next step releases its queued request, if it has one.
    pub fn remove(&mut self, id: AgentId) -> Result<(), Error> {
        self.stop(id)?;
        self.all.remove(&id);
        self.whereabouts.take();
        Ok(())
    }

    /// Changes how fast an agent moves, in world units for each unit of time.
    pub fn set_max_speed(&mut self, id: AgentId, max_speed: f64) -> Result<(), Error> {
        let options = self.agent_mut(id)?.options;
        self.set_options(id, AgentOptions { max_speed, ..options })
    }

    /// Changes any of an agent's settings, and keeps its order. With another mover, grid or
    /// radius it finds a new path.
    pub fn set_options(&mut self, id: AgentId, options: AgentOptions) -> Result<(), Error> {
        let (options, layout, now) = (options.checked(&self.layout)?, self.layout, self.steps);
        let agent = self.agent_mut(id)?;
        let old = std::mem::replace(&mut agent.options, options);
        if (old.team, old.grid) != (options.team, options.grid) {
            agent.claim = None;
        }
        if (old.mover, old.grid, old.radius) != (options.mover, options.grid, options.radius) {
            agent.body = Default::default();
            if old.has_body() {
                agent.cell = layout.cell_at(agent.position).unwrap_or(agent.cell);
            }
            if let Activity::Grid(trip) = &mut agent.activity {
                (trip.order.request.options.mover, trip.detour) = (options.mover, None);
            }
            let ticket = agent.activity.restart(now);
            self.abandoned.extend(ticket);
            self.whereabouts.take();
        }
        Ok(())
    }

    /// Puts an agent somewhere else, with the same target. A nudge within its cell keeps its
    /// path; from another cell it finds a new one.
    pub fn set_position(&mut self, id: AgentId, position: impl Into<Point>) -> Result<(), Error> {
        let position = position.into().in_range()?;
        let (cell, layout, now) = (self.layout.cell_at(position)?, self.layout, self.steps);
        let agent = self.agent_mut(id)?;
        let from = std::mem::replace(&mut agent.position, position);
        let was_in =
            if agent.options.has_body() { layout.cell_at(from).ok() } else { Some(agent.cell) };
        if was_in != Some(cell) {
            (agent.cell, agent.body) = (cell, Default::default());
            let ticket = agent.activity.restart(now);
            self.abandoned.extend(ticket);
        }
        self.whereabouts.take();
        Ok(())
    }

    /// Has the next step check every path in full. Call it after replacing a grid or the graph
    /// with another, whose edits cannot be compared with the old one's.
    pub fn recheck(&mut self) {
        self.seen = Seen::default();
    }

    fn agent_mut(&mut self, id: AgentId) -> Result<&mut Agent, Error> {
        self.all.get_mut(&id).ok_or(Error::UnknownAgent(id))
    }

    fn assign(&mut self, id: AgentId, activity: Activity) -> Result<(), Error> {
        let agent = self.agent_mut(id)?;
        agent.claim = None;
        agent.body.forget_progress();
        let dropped = std::mem::replace(&mut agent.activity, activity);
        self.abandoned.extend(dropped.ticket());
        Ok(())
    }
}
