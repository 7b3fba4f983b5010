//! Asking for paths for the agents that need one.

use std::collections::{BTreeMap, BTreeSet};

use super::bodies::{GridGround, position_in_cells};
use super::claims::{self, Claimants};
use super::on_grid::{OnGrid, Stage};
use super::squad::Place;
use super::step::{Roster, StepInProgress};
use super::unit::Activity;
use super::{Agent, Surroundings};
use crate::geometry::Cell;
use crate::graph::Graph;
use crate::layout::Layout;
use crate::queue::{Priority, RequestQueue, StoredRequest, Submission};
use crate::request::{Goal, Starts, Target};
use crate::solver::Solver;
use crate::status::Status;

/// An agent's requests have its id, with this bit set, as their key.
const KEY_BIT: u64 = 1 << 63;

/// One request, for the agents at `members` in the roster.
pub(super) struct Ask {
    members: Vec<usize>,
    request: StoredRequest,
}

impl Agent {
    /// The step from which it has needed a path on its grid, if it does.
    pub(super) fn due(&self) -> Option<u64> {
        if let Activity::Grid(OnGrid { stage: Stage::Due(step), .. }) = self.activity {
            Some(step)
        } else {
            None
        }
    }

    /// What it would ask for now, but for the claims of others.
    pub(super) fn request(
        &self,
        surroundings: &Surroundings,
        layout: &Layout,
    ) -> Option<StoredRequest> {
        let Activity::Grid(trip) = &self.activity else { return None };
        let mut request = trip.order.request.clone();
        request.starts = Starts::One(self.cell);
        if let Some(cell) = self.claim
            && let goal = request.goal(&(), 0)
            && !goal.is_predicate()
        {
            let max = Some(goal.band().1).filter(|max| max.is_finite());
            request.retarget(Goal { target: Target::Cell(cell), max, ..goal });
            request.options.partial = false;
        } else if let Some(point) = trip.order.point
            && self.options.has_body()
            && trip.order.chase.is_none()
            && let ground = GridGround::of(self, surroundings)
            && let Some(position) = ground.position_over(position_in_cells(layout, point))
        {
            request.retarget(Goal::cell(position));
        }
        if let Some(detour) = &trip.detour {
            let limits = request.options.max_work.into_iter().chain(detour.max_work);
            request.options.max_work = limits.min();
            request.options.partial &= trip.trail().is_none_or(|trail| trail.partial);
            request.amend(|request| request.avoid_cells(detour.cells.iter().copied()));
        }
        Some(request)
    }
}

impl StepInProgress<'_> {
    /// The requests of the agents at `askers`. Members of a squad that would ask alike share one.
    pub fn gather(&self, roster: &Roster, askers: Vec<usize>) -> Vec<Ask> {
        let (mut asks, mut shared) = (Vec::<Ask>::new(), BTreeMap::new());
        let mut claimed: Option<BTreeMap<Claimants, BTreeSet<Cell>>> = None;
        for index in askers {
            let agent = &*roster[index].1;
            let (Activity::Grid(trip), options) = (&agent.activity, &agent.options) else {
                continue;
            };
            let order = &trip.order;
            let shares = order.chase.is_none() && !order.claims;
            let squad = order.squad.filter(|squad| shares && !matches!(squad.place, Place::Own));
            let number = squad.map_or(asks.len(), |squad| {
                let has_callbacks = order.request.goal(&(), 0).is_predicate()
                    || !self.surroundings.context.rules(options.tag).is_empty();
                let tag = has_callbacks.then_some(options.tag);
                let part = self.surroundings.grid_of(agent).map(|grid| grid.bounds().origin());
                let kind = (options.mover, options.has_body(), options.grid, part, tag);
                *shared.entry((squad.number, kind, &trip.detour)).or_insert(asks.len())
            });
            if let Some(ask) = asks.get_mut(number) {
                ask.members.push(index);
            } else if let Some(mut request) = agent.request(&self.surroundings, &self.layout) {
                if order.claims {
                    let all = claimed.get_or_insert_with(|| claims::claimed(roster));
                    let is_dealt = agent.claim.is_some() && !request.goal(&(), 0).is_predicate();
                    let taken =
                        all.get(&agent.claimants()).filter(|_| !is_dealt).into_iter().flatten();
                    let taken = taken.copied().filter(|&cell| Some(cell) != agent.claim);
                    request.amend(|request| request.skip_targets(taken));
                }
                asks.push(Ask { members: vec![index], request });
            }
        }
        for ask in asks.iter_mut().filter(|ask| ask.members.len() > 1) {
            ask.request.starts =
                Starts::Group(ask.members.iter().map(|&at| roster[at].1.cell).collect());
        }
        asks
    }

    /// Submits requests, those that have been due for longest first, until the queue is full.
    pub fn submit(&mut self, roster: &mut Roster, mut asks: Vec<Ask>, queue: &mut RequestQueue) {
        asks.sort_by_key(|ask| roster[ask.members[0]].1.due());
        for Ask { members, request } in asks {
            let (id, agent) = &roster[members[0]];
            let Activity::Grid(trip) = &agent.activity else { continue };
            // A look for a better way comes after the requests of those who have none.
            let can_wait =
                trip.detour.is_none() && trip.trail().is_some_and(|trail| !trail.provisional);
            let submission = Submission::new(request.unbound())
                .priority(Priority(trip.order.priority.0.saturating_sub(can_wait.into())))
                .key(KEY_BIT | id.0)
                .tag(agent.options.tag)
                .grid(agent.options.grid);
            let Ok(ticket) = queue.submit(submission) else { break };
            for (number, index) in (0..).zip(members) {
                if let Activity::Grid(trip) = &mut roster[index].1.activity {
                    (trip.stage, trip.start_number) = (Stage::Queued(ticket), number);
                }
            }
        }
    }

    pub fn solve(&mut self, roster: &mut Roster, asks: Vec<Ask>, solver: &mut Solver) {
        let surroundings = self.surroundings;
        let jobs: Vec<_> = (asks.iter())
            .filter_map(|ask| {
                let agent = &roster[ask.members[0]].1;
                let request = ask.request.bind(surroundings.context, agent.options.tag);
                surroundings.grid_of(agent).zip(Some(request))
            })
            .collect();
        debug_assert_eq!(jobs.len(), asks.len(), "an agent without a grid has failed already");
        let routes = solver
            .solve_each(jobs.len(), |index, worker| worker.answer(jobs[index].0, &jobs[index].1));
        let mut routes = routes.iter().map(|route| route.to_route());
        for Ask { members, .. } in asks {
            let routes: Vec<_> = routes.by_ref().take(members.len()).collect();
            let work = routes.iter().map(|route| route.work()).sum();
            self.searches += 1;
            for (index, route) in members.into_iter().zip(routes) {
                let (id, agent) = &mut roster[index];
                self.answer(*id, agent, route, work, 0);
            }
        }
    }

    pub fn solve_graph(
        &mut self,
        roster: &mut Roster,
        askers: Vec<usize>,
        graph: &Graph,
        solver: Option<&mut Solver>,
    ) {
        let ends: Vec<_> = (askers.iter().map(|&index| &roster[index].1))
            .map(|agent| match &agent.activity {
                Activity::Graph(trip) => trip.ends(graph, agent.position),
                _ => None,
            })
            .collect();
        let pairs: Vec<_> = ends.iter().flatten().copied().collect();
        let routes = match solver {
            Some(solver) => solver.solve_graph(graph, &pairs),
            None => pairs.iter().map(|&(from, to)| graph.find_path(from, to)).collect(),
        };
        let mut routes = routes.into_iter();
        for (index, ends) in askers.into_iter().zip(ends) {
            let (id, agent) = &mut roster[index];
            let received = match (ends.and_then(|_| routes.next()), &mut agent.activity) {
                (Some(Ok(route)), Activity::Graph(trip)) => trip.receive(&route),
                _ => Err(Status::Unreachable),
            };
            agent.body.forget_progress();
            if received.is_err() {
                self.end(*id, agent, received);
            }
        }
    }
}
