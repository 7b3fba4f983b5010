//! Units that ask for paths, follow them through the world and ask again when they break.
//!
//! Each part imports only from the rows below it.
//!
//! | Part | Job |
//! | --- | --- |
//! | [giving], [finding], [stored], [migrate] | The calls that give orders, find agents and make snapshots |
//! | [step] | One step, in which the parts below meet |
//! | [near] | Agents by where they are |
//! | [roster] | The columns |
//! | [unit](mod@unit), [course] | One agent as the game reads it, and what its body steers for |
//! | [order] | What a unit is to do, as one state machine |
//! | [places], [route] | Who stands where; asking for, following and checking paths |
//! | [ground] | A grid as a body meets it |
//! | [surroundings], [planner] | What a step borrows |
//! | [options], [event] | Values |

mod course;
mod event;
mod finding;
mod giving;
mod ground;
mod migrate;
mod near;
mod options;
mod order;
mod places;
mod planner;
mod roster;
mod route;
mod step;
mod stored;
mod surroundings;
mod unit;

pub use self::event::AgentEvent;

pub use self::options::AgentOptions;
pub(crate) use self::options::{checked_amount, checked_heading};
pub(crate) use self::order::FormationShape;
pub use self::order::{Destination, Engagement, Formation, Order};
pub use self::planner::Planner;
use self::roster::{Counts, Roster};
pub use self::surroundings::Surroundings;
pub use self::unit::{Agent, AgentState};
use crate::crowd::Vector;
use crate::error::Error;
use crate::geometry::Point;
use crate::ids::AgentId;
use crate::layout::Layout;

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
    roster: Roster,
    counts: Counts,
    scratch: step::Scratch,
}

impl Agents {
    /// No agents, in a world whose cells lie as `layout` says.
    pub fn new(layout: Layout) -> Self {
        Self { roster: Roster { layout, ..Roster::default() }, ..Self::default() }
    }

    /// Where the cells lie.
    pub fn layout(&self) -> &Layout {
        &self.roster.layout
    }

    /// The number of agents.
    pub fn len(&self) -> usize {
        self.roster.live
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The steps so far.
    pub fn steps(&self) -> u64 {
        self.counts.steps
    }

    /// The requests for paths on a grid that have been answered so far. A squad's is one.
    pub fn searches(&self) -> u64 {
        self.counts.searches
    }

    /// One agent, unless it was removed.
    pub fn get(&self, id: AgentId) -> Option<&Agent> {
        self.roster.slot(id).ok().map(|slot| &self.roster.agents[slot])
    }

    /// Every agent, in the order of adding.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (AgentId, &Agent)> {
        let (roster, mut slots) = (&self.roster, self.roster.slots());
        (0..self.len()).map(move |_| {
            let slot = slots.next().expect("the live rows are counted");
            (roster.ids[slot], &roster.agents[slot])
        })
    }

    /// Adds an idle agent. The position of a unit of several cells lies in its top-left one,
    /// unless it has a [body](AgentOptions::radius): then it is the middle.
    pub fn add(
        &mut self,
        position: impl Into<Point>,
        options: AgentOptions,
    ) -> Result<AgentId, Error> {
        let (position, layout) = (position.into().in_range()?, self.layout());
        let agent = Agent::new(position, layout.cell_at(position)?, options.checked(layout)?);
        let id = AgentId(self.counts.added);
        self.counts.added += 1;
        let slot = self.roster.push(id, agent);
        self.roster.describe(slot);
        self.scratch.note_recruits(self.roster.ids.len());
        Ok(id)
    }

    /// Removes an agent. The next step releases its queued request, if it has one.
    pub fn remove(&mut self, id: AgentId) -> Result<(), Error> {
        self.roster.remove(self.roster.slot(id)?);
        self.scratch.note_recruits(self.roster.ids.len());
        Ok(())
    }

    /// Changes how fast an agent moves, in world units for each unit of time.
    pub fn set_max_speed(&mut self, id: AgentId, max_speed: f64) -> Result<(), Error> {
        let options = self.roster.agents[self.roster.slot(id)?].options;
        self.set_options(id, AgentOptions { max_speed, ..options })
    }

    /// Has an agent [hold](AgentOptions::hold) position, or releases it. Its order stays.
    pub fn set_hold(&mut self, id: AgentId, hold: bool) -> Result<(), Error> {
        self.set_options(id, self.roster.agents[self.roster.slot(id)?].options.hold(hold))
    }

    /// Turns an agent at once to face this way, in degrees from +x towards +y.
    pub fn set_heading(&mut self, id: AgentId, degrees: f64) -> Result<(), Error> {
        let slot = self.roster.slot(id)?;
        let Vector { x, y } = Vector::at_angle(checked_heading(degrees)? % 360.0 / 360.0);
        let heading =
            self.layout().direction(Point::new(x, y) * self.layout().widest_cell()).unit();
        self.roster.bodies.gait[slot].heading =
            if heading == Vector::ZERO { Vector::new(x, y) } else { heading };
        self.roster.describe(slot);
        Ok(())
    }

    /// Makes two teams allies, who are then friends, or enemies again. The ally of an ally is not one.
    pub fn set_allied(&mut self, one: u32, other: u32, allied: bool) {
        let (alliances, pair) =
            (&mut self.roster.bodies.alliances, [one.min(other), one.max(other)]);
        match alliances.binary_search(&pair) {
            Ok(index) if !allied => _ = alliances.remove(index),
            Err(index) if allied && one != other => alliances.insert(index, pair),
            _ => {}
        }
    }

    /// Whether two teams are the same, or allies.
    pub fn are_friends(&self, one: u32, other: u32) -> bool {
        one == other || self.roster.bodies.are_allies(one, other)
    }

    /// Changes any of an agent's settings, and keeps its order. With another mover, grid or
    /// radius it finds a new path.
    pub fn set_options(&mut self, id: AgentId, options: AgentOptions) -> Result<(), Error> {
        let (options, roster) = (options.checked(self.layout())?, &mut self.roster);
        let slot = roster.slot(id)?;
        let agent = &mut roster.agents[slot];
        let old = std::mem::replace(&mut agent.options, options);
        if (old.team, old.grid) != (options.team, options.grid) {
            agent.task.claim = None;
        }
        if (old.mover, old.grid, old.radius) != (options.mover, options.grid, options.radius) {
            if old.has_body() {
                agent.cell = roster.layout.cell_at(agent.position).unwrap_or(agent.cell);
            }
            roster.restart(slot, self.counts.steps);
        }
        roster.touch(slot);
        self.scratch.note_change();
        Ok(())
    }

    /// Puts an agent somewhere else, with the same target. A nudge within its cell keeps its
    /// path; from another cell it finds a new one.
    pub fn set_position(&mut self, id: AgentId, position: impl Into<Point>) -> Result<(), Error> {
        let (position, roster) = (position.into().in_range()?, &mut self.roster);
        let (cell, slot) = (roster.layout.cell_at(position)?, roster.slot(id)?);
        let agent = &mut roster.agents[slot];
        let from = std::mem::replace(&mut agent.position, position);
        let was_in = if agent.options.has_body() {
            roster.layout.cell_at(from).ok()
        } else {
            Some(agent.cell)
        };
        roster.bodies.position[slot] = roster.layout.in_cells(position);
        if was_in != Some(cell) {
            agent.cell = cell;
            roster.restart(slot, self.counts.steps);
        }
        roster.touch(slot);
        self.scratch.note_change();
        Ok(())
    }

    /// Has the next step check every path in full. Call it after replacing a grid or the graph
    /// with another, whose edits cannot be compared with the old one's.
    pub fn recheck(&mut self) {
        self.scratch.seen = Default::default();
        let Roster { attend_at, flags, .. } = &mut self.roster;
        attend_at
            .iter_mut()
            .zip(flags)
            .filter(|(_, flags)| flags.is_live)
            .for_each(|(at, _)| *at = 0);
    }

    /// Lets `dt` pass. Each agent takes its answer from the queue, checks its path against the
    /// grid or graph as it is now, asks for a path if it needs one, and moves. With a `dt` of 0
    /// it does all that but move.
    ///
    /// With a queue, call this after each tick and before [draining](crate::RequestQueue::drain)
    /// it. An agent whose result someone else has taken fails as [`Cancelled`](crate::Status::Cancelled).
    pub fn step<'a, 'b>(
        &mut self,
        dt: f64,
        surroundings: impl Into<Surroundings<'a>>,
        planner: impl Into<Planner<'b>>,
    ) -> Result<Vec<AgentEvent>, Error> {
        let clock = (self.counts.steps, checked_amount("time step", dt)?);
        let (events, searches) = step::run(
            &mut self.roster,
            &mut self.scratch,
            clock,
            surroundings.into(),
            planner.into(),
        );
        self.counts.steps += 1;
        self.counts.searches += searches;
        Ok(events)
    }
}
