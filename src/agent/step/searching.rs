//! Asking for paths, sharing searches within a squad, and taking up the answers.

use std::collections::BTreeMap;

use super::claims::Claims;
use super::context::Step;
use crate::agent::course::Mode;
use crate::agent::event::AgentEvent;
use crate::agent::ground::Ground;
use crate::agent::order::{Moment, Phase, Signal};
use crate::agent::route::{Answer, Asking, Target, Way};
use crate::crowd::Slot;
use crate::graph::Graph;
use crate::queue::{Finished, Priority, Progress, RequestQueue, StoredRequest, Submission, Ticket};
use crate::request::{Goal, Request, Starts};
use crate::route::Route;
use crate::snapshot;
use crate::solver::Solver;
use crate::sorting::sort_by_number;
use crate::status::{Limit, Status};

/// An agent's requests have its id, with this bit set, as their key.
const KEY_BIT: u64 = 1 << 63;
/// An enemy that takes more work than this to find a way to is not really near.
const WORK_FOR_A_FOE: u64 = 10_000;

/// The results taken from the queue in this step, each with its work. A squad's serves many.
pub(super) type Collected = BTreeMap<Ticket, (Finished, u64)>;

/// One request, for all its members.
pub(super) struct Ask {
    members: Vec<Slot>,
    request: StoredRequest,
}

/// What an agent would ask for now, but for the claims of others.
fn request(step: &Step, slot: Slot) -> Option<StoredRequest> {
    let (agent, layout) = (&step.roster.agents[slot], &step.roster.layout);
    let (order, trip) = (agent.task.in_hand()?, &agent.trip);
    let mut request = order.request.clone();
    let goal = match trip.target {
        Target::Goal => agent.task.claim.and(agent.goal(&())).filter(|goal| !goal.is_predicate()),
        Target::Point(point) => {
            let ground = Ground::of(&agent.options, agent.cell, &step.surroundings);
            let under =
                ground.position_over(layout.in_cells(point)).filter(|_| agent.options.has_body());
            Some(Goal::cell(under.unwrap_or(layout.in_cells(point).cell())))
        }
        Target::Near(cell, distance) => {
            let (see_through, goal) = (request.goal(&(), 0).see_through, Goal::cell(cell));
            Some(match agent.task.chase().is_some_and(|chase| chase.needs_sight) {
                true => Goal { see_through, ..goal.within(distance).sight(true) },
                false => goal.within(distance),
            })
        }
        Target::Away(cell, distance) => Some(Goal::cell(cell).at_least(distance)),
    };
    if let Some(goal) = goal {
        request.amend(|request| Request { goal, ..request });
    }
    (request.starts, request.options.mover) = (Starts::One(agent.cell), agent.options.mover);
    request.options.partial &= agent.task.claim.is_none() && agent.task.place.is_none();
    request.options.partial &= agent.task.tracking.is_none_or(|tracking| tracking.is_hopeful);
    if agent.task.foe.is_some() {
        let limits = request.options.max_work.into_iter().chain([WORK_FOR_A_FOE]);
        (request.options.max_work, request.options.partial) = (limits.min(), false);
    }
    if let Some(detour) = &trip.detour {
        let limits = request.options.max_work.into_iter().chain(detour.max_work);
        request.options.max_work = limits.min();
        request.options.partial &= trip.trail().is_some_and(|trail| trail.partial);
        request.amend(|request| request.avoid_cells(detour.cells.iter().copied()));
    }
    Some(request)
}

/// The requests of the `askers`. Members of a squad that would ask alike share one.
pub(super) fn gather(step: &Step, askers: Vec<Slot>, claims: &mut Claims) -> Vec<Ask> {
    let (mut asks, mut shared) = (Vec::<Ask>::new(), BTreeMap::new());
    for slot in askers {
        let agent = &step.roster.agents[slot];
        let (Some(order), options) = (agent.task.in_hand(), &agent.options) else { continue };
        let number = order.squad.filter(|_| !order.claims).map_or(asks.len(), |squad| {
            let has_callbacks = order.request.asks_the_context()
                || !step.surroundings.context.rules(options.tag).is_empty();
            let part = agent.grid_in(&step.surroundings).map(|grid| grid.bounds().origin());
            let unit = (
                options.mover,
                options.has_body(),
                options.grid,
                part,
                has_callbacks.then_some(options.tag),
            );
            let stage = (agent.task.place.is_some(), agent.task.tracking.map(|it| it.is_hopeful));
            let key = snapshot::digest(&(unit, stage, agent.trip.target));
            *shared.entry((squad.number, key, &agent.trip.detour)).or_insert(asks.len())
        });
        if let Some(ask) = asks.get_mut(number) {
            ask.members.push(slot);
        } else if let Some(mut request) = request(step, slot) {
            if order.claims && agent.trip.target == Target::Goal {
                claims.pass_over(step, slot, &mut request);
            }
            asks.push(Ask { members: vec![slot], request });
        }
    }
    for ask in asks.iter_mut().filter(|ask| ask.members.len() > 1) {
        let starts = ask.members.iter().map(|&slot| step.roster.agents[slot].cell);
        ask.request.starts = Starts::Group(starts.collect());
    }
    asks
}

/// Submits requests, those that have been due for longest first, until the queue is full. Before
/// that it withdraws those that were abandoned, unless some of the `queued` still wait for them.
pub(super) fn submit(
    step: &mut Step,
    mut asks: Vec<Ask>,
    queued: &[Slot],
    queue: &mut RequestQueue,
) {
    let (agents, abandoned) = (&mut step.roster.agents, &mut step.roster.abandoned);
    if !abandoned.is_empty() {
        let mut awaited: Vec<_> =
            queued.iter().filter_map(|&slot| agents[slot].trip.ticket()).collect();
        awaited.sort_unstable();
        for ticket in abandoned.drain(..).filter(|ticket| awaited.binary_search(ticket).is_err()) {
            queue.release(ticket);
        }
    }
    sort_by_number(&mut asks, |ask| {
        if let Asking::Due(due) = agents[ask.members[0]].trip.asking { due } else { 0 }
    });
    for Ask { members, request } in asks {
        let agent = &agents[members[0]];
        let Some(order) = agent.task.in_hand() else { continue };
        // Replanning comes after the requests of those who have no way.
        let can_wait = agent.trip.detour.is_none()
            && agent.trip.trail().is_some_and(|trail| !trail.provisional);
        let submission = Submission::new(request.unbound())
            .priority(Priority(order.priority.0.saturating_sub(can_wait.into())))
            .key(KEY_BIT | step.roster.ids[members[0]].0)
            .tag(agent.options.tag)
            .grid(agent.options.grid);
        let Ok(ticket) = queue.submit(submission) else { break };
        for (start, slot) in (0..).zip(members) {
            agents[slot].trip.asking = Asking::Queued { ticket, start, superseded: false };
        }
    }
}

/// Takes the result that the agent waits for, if it is ready.
pub(super) fn collect(
    step: &mut Step,
    slot: Slot,
    ticket: Ticket,
    queue: &mut RequestQueue,
    taken: &mut Collected,
) {
    if let Some(result) = queue.take(ticket) {
        let work = result.routes().iter().map(Route::work).sum();
        taken.insert(ticket, (result, work));
        step.searches += 1;
    }
    let Asking::Queued { start, .. } = step.roster.agents[slot].trip.asking else { return };
    let found = taken.get(&ticket).and_then(|(result, work)| {
        Some((result.routes().get(start as usize)?.clone(), *work, result.waited()))
    });
    match found {
        Some((route, work, waited)) => answer(step, slot, route, work, waited),
        None if queue.poll(ticket) == Progress::Gone => step.stop(slot, Status::Cancelled, None),
        None => {}
    }
}

pub(super) fn solve(step: &mut Step, mut asks: Vec<Ask>, solver: &mut Solver) {
    let (surroundings, agents) = (step.surroundings, &step.roster.agents);
    // An agent on a graph needs no grid, and without one goes straight to its place.
    asks.retain(|ask| agents[ask.members[0]].grid_in(&surroundings).is_some());
    let jobs: Vec<_> = (asks.iter())
        .filter_map(|ask| {
            let agent = &agents[ask.members[0]];
            Some((
                agent.grid_in(&surroundings)?,
                ask.request.bind(surroundings.context, agent.options.tag),
            ))
        })
        .collect();
    let routes =
        solver.solve_each(jobs.len(), |index, worker| worker.answer(jobs[index].0, &jobs[index].1));
    let mut routes = routes.iter().map(|route| route.to_route());
    for Ask { members, .. } in asks {
        let routes: Vec<_> = routes.by_ref().take(members.len()).collect();
        let work = routes.iter().map(|route| route.work()).sum();
        step.searches += 1;
        members
            .into_iter()
            .zip(routes)
            .for_each(|(slot, route)| answer(step, slot, route, work, 0));
    }
}

/// `work` is that of the whole search, of which `route` may be one share.
fn answer(step: &mut Step, slot: Slot, route: Route, work: u64, waited: u64) {
    let (is_outdated, now, revision) =
        (may_have_opened(step, slot, &route), step.now, route.revision());
    let agent = &mut step.roster.agents[slot];
    let ground = Ground::of(&agent.options, agent.cell, &step.surroundings);
    let is_comparable = agent.trip.detour.as_ref().is_none_or(|detour| detour.max_work.is_some());
    let unit = (agent.cell, agent.options.has_body());
    let answer = agent.trip.receive((&route, work, is_outdated), unit, &ground, now);
    step.events.push(AgentEvent::Answered { agent: step.roster.ids[slot], route, waited });
    let moment = Moment { revision, ..step.moment(slot) };
    let agent = &mut step.roster.agents[slot];
    let (task, trip) = (&mut agent.task, &mut agent.trip);
    let persists = task.in_hand().is_some_and(|order| order.persists);
    match answer {
        Answer::Nothing => {}
        Answer::Path => {
            let (is_partial, target) =
                trip.trail().map_or((false, None), |it| (it.partial, it.target));
            task.stalls *= u8::from(is_partial || task.place.is_some());
            task.claim.take_if(|claim| trip.target == Target::Goal && Some(*claim) != target);
            task.wait = persists.then(|| moment.replanning());
            if task.phase == Phase::InPlace {
                (task.phase, task.place, task.places_lost) = (Phase::Travelling, None, 0);
            }
            step.roster.courses[slot].progress.begin_path(is_comparable);
        }
        Answer::NoDetour if task.phase == Phase::InPlace => {}
        Answer::NoDetour if trip.trail().is_none_or(|trail| trail.provisional) => trip.renew(now),
        Answer::NoDetour => {}
        // A body that is built over finds its way out only after this step's requests.
        Answer::NoPath(Status::StartBlocked)
            if agent.options.has_body()
                && (trip.setbacks < 2
                    || step.roster.courses[slot].mode == Mode::WalkOut
                    || ground.can_stand(agent.cell)) =>
        {
            trip.set_back(now);
        }
        Answer::NoPath(status @ (Status::Cancelled | Status::Invalid)) => {
            return step.stop(slot, status, None);
        }
        Answer::NoPath(_) if task.place.is_some() => return step.signal(slot, Signal::Displaced),
        Answer::NoPath(_) if trip.target == Target::Goal && task.claim.take().is_some() => {
            trip.renew(now)
        }
        Answer::NoPath(status) => match &mut task.tracking {
            Some(tracking) if !tracking.is_hopeful => {
                (tracking.is_hopeful, trip.way) = (true, Way::None);
            }
            _ => return step.stop(slot, status, Some(revision)),
        },
    }
    let course = step.roster.courses[slot];
    step.roster.touch(slot);
    if matches!(course.mode, Mode::Follow(_)) {
        step.roster.courses[slot].mode = course.mode;
    }
}

/// Whether `route` found the way shut on a grid that has been edited since, and the way is not
/// known to be shut still.
fn may_have_opened(step: &Step, slot: Slot, route: &Route) -> bool {
    let agent = &step.roster.agents[slot];
    let is_shut =
        |status| matches!(status, Status::Unreachable | Status::StartBlocked | Status::OutOfBounds);
    let fell_short = route.status() == Status::Partial || route.limit() == Some(Limit::Cost);
    let grid = agent.grid_in(&step.surroundings).filter(|grid| grid.revision() != route.revision());
    let grid =
        grid.filter(|_| agent.trip.detour.is_none() && (is_shut(route.status()) || fell_short));
    grid.is_some_and(|grid| {
        // With no work to spend, only what needs no search is answered.
        let request =
            request(step, slot).map(|it| it.bind(step.surroundings.context, agent.options.tag));
        request.is_some_and(|request| {
            !is_shut(grid.solve(&request.partial(false).max_work(0)).status())
        })
    })
}

pub(super) fn solve_graph(
    step: &mut Step,
    askers: Vec<Slot>,
    graph: &Graph,
    solver: Option<&mut Solver>,
) {
    let ends_of = |&slot: &Slot| match &step.roster.agents[slot].trip.way {
        Way::Graph(way) => way.ends(graph, step.roster.agents[slot].position),
        _ => None,
    };
    let ends: Vec<_> = askers.iter().map(ends_of).collect();
    let pairs: Vec<_> = ends.iter().flatten().copied().collect();
    let mut routes = match solver {
        Some(solver) => solver.solve_graph(graph, &pairs).into_iter(),
        None => pairs
            .iter()
            .map(|&(from, to)| graph.find_path(from, to))
            .collect::<Vec<_>>()
            .into_iter(),
    };
    for (slot, ends) in askers.into_iter().zip(ends) {
        let received =
            match (ends.and_then(|_| routes.next()), &mut step.roster.agents[slot].trip.way) {
                (Some(Ok(route)), Way::Graph(way)) => way.receive(&route),
                _ => Err(Status::Unreachable),
            };
        step.roster.forget_progress(slot);
        step.roster.touch(slot);
        received.unwrap_or_else(|status| step.stop(slot, status, None));
    }
}
