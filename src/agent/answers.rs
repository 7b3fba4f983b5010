//! Taking up the answers to agents' requests.

use std::collections::BTreeMap;

use super::on_grid::Stage;
use super::step::StepInProgress;
use super::trail::Trail;
use super::unit::Activity;
use super::{Agent, AgentEvent};
use crate::grid::Grid;
use crate::ids::AgentId;
use crate::queue::{Finished, Progress, RequestQueue, Ticket};
use crate::route::{PathValidator, Route};
use crate::status::{Limit, Status};

/// On a grid that is edited after every search, an order without a path must still end.
const MOST_OUTDATED_ANSWERS: u8 = 2;
/// A body makes its own way to a path that begins this many cells off.
const FOUND_WITHIN: u32 = 4;

/// The results taken from the queue in this step, each with its work. A squad's serves many.
pub(super) type Collected = BTreeMap<Ticket, (Finished, u64)>;

impl StepInProgress<'_> {
    /// Takes the result that the agent waits for, if it is ready.
    pub fn collect(
        &mut self,
        id: AgentId,
        agent: &mut Agent,
        queue: &mut RequestQueue,
        taken: &mut Collected,
    ) {
        let Activity::Grid(trip) = &agent.activity else { return };
        let Some(ticket) = trip.ticket() else { return };
        if let Some(result) = queue.take(ticket) {
            let work = result.routes().iter().map(Route::work).sum();
            taken.insert(ticket, (result, work));
            self.searches += 1;
        }
        let answer = taken.get(&ticket).and_then(|(result, work)| {
            Some((result.routes().get(trip.start_number as usize)?.clone(), *work, result.waited()))
        });
        match answer {
            Some((route, work, waited)) => self.answer(id, agent, route, work, waited),
            None if queue.poll(ticket) == Progress::Gone => {
                self.end(id, agent, Err(Status::Cancelled));
            }
            None => {}
        }
    }

    /// `work` is that of the whole search, of which `route` may be one share.
    pub fn answer(&mut self, id: AgentId, agent: &mut Agent, route: Route, work: u64, waited: u64) {
        let received = self.receive(agent, &route, work);
        let revision = route.revision();
        self.events.push(AgentEvent::Answered { agent: id, route, waited });
        if let Err(status) = received
            && !self.stall(id, agent, status, Some(revision))
        {
            self.end(id, agent, received);
        }
    }

    /// Takes up a route, asks again, or says why the trip has failed.
    fn receive(&self, agent: &mut Agent, route: &Route, work: u64) -> Result<(), Status> {
        let (outdated, now, status) =
            (self.may_have_opened(agent, route), self.now, route.status());
        let grid = self.surroundings.grid_of(agent);
        let view = grid.and_then(|grid| grid.view(agent.options.mover).ok());
        let Activity::Grid(trip) = &mut agent.activity else { return Ok(()) };
        let superseded = std::mem::take(&mut trip.superseded);
        trip.stage = Stage::Due(now);
        if status == Status::Cancelled {
            return Err(status);
        }
        if outdated && trip.outdated_answers < MOST_OUTDATED_ANSWERS {
            trip.outdated_answers += 1;
            return Ok(());
        }
        trip.outdated_answers = 0;
        if status == Status::Stale {
            trip.set_back(now);
            return Ok(());
        }

        let old_end = trip.trail().map(Trail::end);
        let is_of_use =
            |trail: &Trail| trip.detour.is_none() || !trail.partial || Some(trail.end()) == old_end;
        let borrowed = route.borrowed();
        let Some(mut trail) = Trail::new(borrowed).filter(is_of_use) else {
            // What narrowed the request is dropped before the order is.
            if trip.detour.take().is_some() {
                if let Some(trail) = trip.interim.take_if(|trail| !trail.provisional && !superseded)
                {
                    trip.stage = Stage::Walking(*trail);
                }
                return Ok(());
            }
            trip.last_work = work;
            // A body that is built over finds its way out only after this step's requests.
            let can_stand = |grid: &Grid| grid.can_stand(agent.options.mover, agent.cell);
            let is_inside = status == Status::StartBlocked
                && agent.options.has_body()
                && (trip.setbacks < 2
                    || agent.body.is_walking_out()
                    || grid.is_some_and(can_stand));
            if is_inside {
                trip.set_back(now);
            }
            let asks_again = superseded || is_inside || agent.claim.take().is_some();
            return if asks_again { Ok(()) } else { Err(status) };
        };

        // It may have walked on, or been pushed, since it asked.
        let joins = trail.passed() == agent.cell
            || view.is_some_and(|view| trail.join_near(agent.cell, &PathValidator::new(view)));
        let (start, cell) = (trail.passed(), agent.cell);
        let is_near = start.x.abs_diff(cell.x).max(start.y.abs_diff(cell.y)) <= FOUND_WITHIN;
        if !(joins || agent.options.has_body() && is_near) {
            trip.interim = None;
            return Ok(());
        }
        trail.provisional = superseded || trip.order.chase.is_some();
        agent.body.begin_path();
        agent.body.home.take_if(|_| !trail.partial);
        if trip.detour.is_none() {
            trip.last_work = work;
        }
        if superseded {
            trail.target = None;
            trip.interim = Some(Box::new(trail));
        } else {
            trip.stalls *= u8::from(trail.partial);
            agent.claim = agent.claim.filter(|&claim| Some(claim) == trail.target);
            (trip.stage, trip.interim) = (Stage::Walking(trail), None);
            trip.plan_review(now, route.revision());
        }
        Ok(())
    }

    /// Whether `route` found the way shut on a grid that has been edited since, and the way is not
    /// known to be shut still.
    fn may_have_opened(&self, agent: &Agent, route: &Route) -> bool {
        let is_shut = |status| {
            matches!(status, Status::Unreachable | Status::StartBlocked | Status::OutOfBounds)
        };
        let fell_short = route.status() == Status::Partial || route.limit() == Some(Limit::Cost);
        let edited = |grid: &&Grid| grid.revision() != route.revision();
        let is_detour = matches!(&agent.activity, Activity::Grid(trip) if trip.detour.is_some());
        let grid = self.surroundings.grid_of(agent).filter(edited);
        let grid = grid.filter(|_| !is_detour && (is_shut(route.status()) || fell_short));
        grid.is_some_and(|grid| {
            // With no work to spend, only what needs no search is answered.
            let request = agent.request(&self.surroundings, &self.layout);
            let request =
                request.map(|request| request.bind(self.surroundings.context, agent.options.tag));
            let probe = request.map(|request| grid.solve(&request.partial(false).max_work(0)));
            probe.is_some_and(|probe| !is_shut(probe.status()))
        })
    }
}
