//! One step of time for every agent.

use std::collections::BTreeSet;

use super::look_over::Needs;
use super::motion::Ending;
use super::options::checked_amount;
use super::path_validation::Watch;
use super::unit::Activity;
use super::{Agent, Agents, Planner, Surroundings};
use crate::cpu::prefetch_whole;
use crate::error::Error;
use crate::geometry::{Cell, Point};
use crate::ids::AgentId;
use crate::layout::Layout;
use crate::queue::{RequestQueue, Ticket};
use crate::route::Route;
use crate::status::Status;

/// Something that happened to an agent in a step. An order ends in one `Arrived` or one `Failed`,
/// unless another replaces it first.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AgentEvent {
    /// One of its requests for a path on a grid was answered.
    #[non_exhaustive]
    Answered {
        /// Who asked.
        agent: AgentId,
        /// The answer, with or without a path.
        route: Route,
        /// The ticks that the request [waited](crate::Finished::waited) in a queue.
        waited: u64,
    },
    /// It reached its target.
    Arrived(AgentId),
    /// It gave up, with the status that stopped it, and asks no more.
    Failed(AgentId, Status),
    /// Its [persistent](crate::Destination::persist) order would have failed with this status,
    /// and waits instead. This comes once, until it has had a whole path again.
    Stalled(AgentId, Status),
    /// It took a [link](crate::Link), and now stands at or beside the far end.
    #[non_exhaustive]
    TookLink {
        /// Who did.
        agent: AgentId,
        /// The position that it left.
        from: Cell,
        /// The link's other end.
        to: Cell,
    },
}

/// Every agent, in the order of their ids.
pub(super) type Roster<'a> = [(AgentId, &'a mut Agent)];

/// Gives `visit` each agent and its place. A large army is not in the cache, so those a little
/// further on are loaded meanwhile.
#[inline(always)]
pub(super) fn for_each_agent(roster: &mut Roster, mut visit: impl FnMut(usize, &mut Agent)) {
    const AHEAD: usize = 3;
    for place in 0..roster.len() {
        if let Some((_, later)) = roster.get(place + AHEAD) {
            prefetch_whole::<Agent>(later);
        }
        visit(place, roster[place].1);
    }
}

/// A step in progress.
pub(super) struct StepInProgress<'a> {
    pub surroundings: Surroundings<'a>,
    pub now: u64,
    pub events: Vec<AgentEvent>,
    pub abandoned: &'a mut Vec<Ticket>,
    pub layout: Layout,
    pub searches: u64,
}

impl Agents {
    /// Lets `dt` pass. Each agent takes its answer from the queue, checks its path against the
    /// grid or graph as it is now, asks for a path if it needs one, and moves. With a `dt` of 0
    /// it does all that but move.
    ///
    /// With a queue, call this after each tick and before [draining](crate::RequestQueue::drain)
    /// it. An agent whose result someone else has taken fails as [`Cancelled`](Status::Cancelled).
    pub fn step<'a, 'b>(
        &mut self,
        dt: f64,
        surroundings: impl Into<Surroundings<'a>>,
        planner: impl Into<Planner<'b>>,
    ) -> Result<Vec<AgentEvent>, Error> {
        let dt = checked_amount("time step", dt)?;
        let (surroundings, (mut queue, mut solver)) =
            (surroundings.into(), planner.into().into_parts());
        let Self { layout, all, steps, searches, abandoned, seen, whereabouts, scratch, .. } = self;
        let (now, layout, events) = (*steps, *layout, Vec::new());
        let mut step = StepInProgress { surroundings, now, events, abandoned, layout, searches: 0 };
        *steps += 1;
        whereabouts.take();
        let mut roster: Vec<_> = all.iter_mut().map(|(&id, agent)| (id, agent)).collect();

        let mut watch = Watch::new(surroundings, std::mem::take(seen));
        let census = step.take_census(&mut roster, &watch, &mut solver);
        let Needs { mut paths, graph_paths, places, claims } =
            step.look_over(&mut roster, &census.eventful, queue.as_deref_mut(), &mut watch);
        *seen = watch.finish();
        step.deal_places(&mut roster, places);
        if claims && queue.is_some() {
            paths.extend(step.grant_claims(&mut roster));
        }

        let asks = step.gather(&roster, paths);
        if let Some(queue) = queue {
            step.release_abandoned(&roster, queue);
            step.submit(&mut roster, asks, queue);
        } else if let Some(solver) = &mut solver {
            step.solve(&mut roster, asks, solver);
            if claims {
                step.grant_claims(&mut roster);
            }
        }
        if let Some(graph) = surroundings.graph {
            step.solve_graph(&mut roster, graph_paths, graph, solver.as_deref_mut());
        }

        if census.has_bodiless {
            for (id, agent) in roster.extract_if(.., |(_, agent)| !agent.options.has_body()) {
                step.travel(id, agent, dt);
            }
        }
        if !roster.is_empty() {
            step.move_bodies(&mut roster, (dt, census.fastest_body), scratch, &mut solver);
        }
        *searches += step.searches;
        Ok(step.events)
    }
}

impl StepInProgress<'_> {
    /// Withdraws the requests that were abandoned, but for those that others of a squad wait for.
    fn release_abandoned(&mut self, roster: &Roster, queue: &mut RequestQueue) {
        if !self.abandoned.is_empty() {
            let awaited: BTreeSet<_> =
                roster.iter().filter_map(|(_, agent)| agent.activity.ticket()).collect();
            for ticket in self.abandoned.drain(..).filter(|ticket| !awaited.contains(ticket)) {
                queue.release(ticket);
            }
        }
    }

    /// Puts the agent at `position`, by the far end of the link that its way leads to.
    pub fn take_link(
        &mut self,
        id: AgentId,
        agent: &mut Agent,
        [from, to]: [Cell; 2],
        position: Point,
    ) {
        (agent.position, agent.cell) = (position, to);
        if let Some(trip) = agent.activity.on_grid_mut() {
            trip.setbacks = 0;
            trip.trail_mut().into_iter().for_each(|trail| trail.pass_link());
        }
        self.events.push(AgentEvent::TookLink { agent: id, from, to });
    }

    /// Ends the agent's order, unless that persists.
    pub fn end(&mut self, id: AgentId, agent: &mut Agent, ending: Ending) {
        if ending.is_err_and(|status| self.stall(id, agent, status, None)) {
            return;
        }
        agent.claim = agent.claim.filter(|_| ending.is_ok());
        agent.body.forget_progress();
        let (activity, event) = match ending {
            Ok(()) => (Activity::Arrived, AgentEvent::Arrived(id)),
            Err(status) => (Activity::Failed(status), AgentEvent::Failed(id, status)),
        };
        self.abandoned.extend(std::mem::replace(&mut agent.activity, activity).ticket());
        self.events.push(event);
    }
}
