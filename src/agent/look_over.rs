//! The start of a step: finding the agents whose orders need attention, and giving it.

use super::Agent;
use super::answers::Collected;
use super::bodies::{Grounds, position_in_cells};
use super::on_grid::{OnGrid, Stage};
use super::path_validation::Watch;
use super::persistence::ReviewQuota;
use super::squad::Place;
use super::step::{Roster, StepInProgress, for_each_agent};
use super::unit::Activity;
use crate::crowd::{RUN, Threads, Vector};
use crate::grid::Grid;
use crate::ids::AgentId;
use crate::queue::RequestQueue;
use crate::request::{Goal, Target};
use crate::route::PathValidator;
use crate::status::Status;

/// What one pass over all agents finds.
#[derive(Clone, Default)]
pub(super) struct Census {
    /// The places in the roster of those whose trips are not routine.
    pub eventful: Vec<usize>,
    pub has_bodiless: bool,
    pub fastest_body: f64,
}

/// The agents that need something in this step, by their places in the roster.
#[derive(Default)]
pub(super) struct Needs {
    pub paths: Vec<usize>,
    pub graph_paths: Vec<usize>,
    /// In a formation.
    pub places: Vec<usize>,
    /// Whether any has yet to claim a target.
    pub claims: bool,
}

impl OnGrid {
    /// Notes for how long looking it over would find nothing, if no edit touches its path.
    fn note_quiet(&mut self) {
        let (order, Stage::Walking(trail)) = (&self.order, &mut self.stage) else { return };
        let goal = order.request.goal(&(), 0);
        let is_fixed = matches!(goal.target, Target::Cell(_) | Target::Cells(_) | Target::Rect(_));
        let has_place =
            order.squad.is_none_or(|squad| matches!(squad.place, Place::InBlob | Place::Own));
        let is_quiet =
            is_fixed && !goal.sight && has_place && order.chase.is_none() && !order.claims;
        let review = self.review.map_or(u64::MAX, |review| review.until);
        trail.quiet_until = if is_quiet { review } else { 0 };
    }
}

impl StepInProgress<'_> {
    /// Also finds the position of each body that stands still, since it may be new, have been put
    /// there, or have had the ground change under it.
    pub fn take_census(
        &self,
        roster: &mut Roster,
        watch: &Watch,
        threads: &mut impl Threads,
    ) -> Census {
        let mut parts = vec![Census::default(); roster.len().div_ceil(RUN)];
        threads.for_each(
            roster.chunks_mut(RUN).zip(&mut parts).enumerate(),
            |(run, (agents, part))| {
                let (mut grounds, mut found) = (Grounds::new(self.surroundings), Census::default());
                for_each_agent(agents, |place, agent| {
                    if !agent.options.has_body() {
                        found.has_bodiless = true;
                    } else {
                        found.fastest_body = found.fastest_body.max(agent.options.max_speed);
                        if agent.body.velocity == Vector::ZERO {
                            agent.cell = grounds
                                .of(agent)
                                .locate(position_in_cells(&self.layout, agent.position));
                        }
                    }
                    if agent.activity.is_trip() && !watch.is_routine(agent, self.now) {
                        found.eventful.push(run * RUN + place);
                    }
                });
                *part = found;
            },
        );
        parts.into_iter().fold(Census::default(), |mut all, part| {
            all.eventful.extend(part.eventful);
            all.has_bodiless |= part.has_bodiless;
            all.fastest_body = all.fastest_body.max(part.fastest_body);
            all
        })
    }

    /// Brings the orders of the `eventful` agents up to date with the queue and the world.
    pub fn look_over(
        &mut self,
        roster: &mut Roster,
        eventful: &[usize],
        mut queue: Option<&mut RequestQueue>,
        watch: &mut Watch,
    ) -> Needs {
        let (mut needs, mut collected) = (Needs::default(), Collected::new());
        let mut quota = ReviewQuota::new(queue.as_deref());
        for &index in eventful {
            let (id, agent) = &mut roster[index];
            match &mut queue {
                Some(queue) => self.collect(*id, agent, queue, &mut collected),
                None if agent.activity.ticket().is_some() => {
                    self.abandoned.extend(agent.activity.restart(self.now));
                }
                None => {}
            }
            self.check(*id, agent, watch, &mut quota);
            self.fan_out(agent);
            self.chase(roster, index);

            let agent = &mut *roster[index].1;
            if let Some(trip) = agent.activity.on_grid_mut() {
                trip.note_quiet();
            }
            match &agent.activity {
                Activity::Grid(trip) => {
                    let is_due = agent.due().is_some_and(|due| due <= self.now)
                        && !agent.body.is_walking_out();
                    needs.paths.extend(is_due.then_some(index));
                    let is_undealt = trip
                        .order
                        .squad
                        .is_some_and(|squad| matches!(squad.place, Place::Undealt { .. }));
                    needs.places.extend(is_undealt.then_some(index));
                    needs.claims |= trip.order.claims && agent.claim.is_none();
                }
                Activity::Graph(trip) if trip.ahead().is_empty() => needs.graph_paths.push(index),
                _ => {}
            }
        }
        needs
    }

    fn check(
        &mut self,
        id: AgentId,
        agent: &mut Agent,
        watch: &mut Watch,
        quota: &mut ReviewQuota,
    ) {
        let has_mover = |grid: &&Grid| grid.mover(agent.options.mover).is_some();
        let grid = self.surroundings.grid_of(agent).filter(has_mover);
        match (&mut agent.activity, grid, self.surroundings.graph) {
            (Activity::Grid(trip), Some(grid), _) => {
                if !watch.holds(trip, grid, &agent.options) {
                    trip.set_back(self.now);
                }
                if let Some(claim) = agent.claim
                    && let Ok(view) = grid.view(agent.options.mover)
                    && let goal =
                        trip.order.request.goal(self.surroundings.context, agent.options.tag)
                    && !PathValidator::new(view).still_meets(
                        &Goal { min: None, ..goal },
                        claim,
                        claim,
                    )
                {
                    agent.claim = None;
                }
                if trip.order.persists {
                    trip.persist(self.now, grid, quota);
                }
            }
            (Activity::Graph(trip), _, Some(graph)) => trip.check(graph, watch.graph_is_uncut()),
            (Activity::Grid(_) | Activity::Graph(_), ..) => {
                self.end(id, agent, Err(Status::Invalid))
            }
            _ => {}
        }
    }
}
