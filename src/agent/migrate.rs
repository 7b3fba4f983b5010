//! Taking up agents that were stored in format 2.
//!
//! Settings, positions, orders, claims, paths and queued requests carry over. Format 2 had no
//! places, so each agent takes the one that it was making for or stood on. What a body remembered
//! of its steering is worked out afresh in the next step.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Agents;
use super::order::{Chase, Objective, Order, Phase, Squad, Task, Wait};
use super::places::{Place, Role};
use super::roster::Counts;
use super::route::{Asking, Detour, OnGraph, Target, Trail, Trip, Way};
use super::unit::Agent;
use crate::crowd::{Lookahead, Vector};
use crate::error::SnapshotError;
use crate::grid::Revision;
use crate::ids::AgentId;
use crate::layout::Layout;
use crate::queue::{Priority, StoredRequest};
use crate::snapshot::v2::agents as old;
use crate::snapshot::{self, ensure};

/// The live value that has the same names as a frozen one.
fn live<T: DeserializeOwned>(old: &impl Serialize) -> Result<T, SnapshotError> {
    snapshot::decode(&snapshot::encode(old, Vec::new()))
}

pub(super) fn from_format_2(old: old::Agents) -> Result<Agents, SnapshotError> {
    let old::Agents { added, steps, squads, searches, .. } = old;
    let layout: Layout = live(&old.layout)?;
    let mut agents =
        Agents { counts: Counts { added, steps, squads, searches }, ..Agents::new(layout) };
    agents.roster.abandoned = live(&old.abandoned)?;
    let mut shared: Vec<Arc<Order>> = Vec::new();
    for old in &old.all {
        let mut agent = Agent::new(live(&old.position)?, live(&old.cell)?, live(&old.options)?);
        agent.velocity = live(&old.velocity)?;
        let plain = |objective| Task::new(Order::plain(objective, 0).sealed());
        let trip = &mut agent.trip;
        agent.task = match &old.activity {
            old::Activity::Idle => Task::default(),
            old::Activity::Arrived => Task { phase: Phase::Arrived, ..Task::default() },
            old::Activity::Failed(status) => {
                Task { phase: Phase::Failed(live(status)?), ..Task::default() }
            }
            old::Activity::Field(way) => {
                trip.way = Way::Field(live(way)?);
                plain(Objective::Field(way.number))
            }
            old::Activity::Graph(way) => {
                let way: OnGraph = live(way)?;
                let task = plain(Objective::Graph(way.goal));
                trip.way = Way::Graph(way.into());
                task
            }
            old::Activity::Grid(on_grid) => {
                *trip = trip_of(on_grid)?;
                task_of(on_grid, trip, &layout, &mut shared)?
            }
        };
        agent.task.claim = live(&old.claim)?;
        let home = old.body.as_ref().and_then(|body| body.home.as_ref());
        if let Some(home) = home.filter(|_| agent.task.phase == Phase::Arrived) {
            let centre: Vector = live(&home.point)?;
            let offset = layout.in_cells(agent.position) - centre;
            agent.task.place = Some(Place { offset, centre, role: Role::InGoal });
            agent.task.order = plain(Objective::Point(layout.in_world(centre))).order;
        }
        let heading = layout.direction(agent.velocity).unit();
        let slot = agents.roster.push(AgentId(old.id), agent);
        if (heading.length() - 1.0).abs() < 1e-9 {
            agents.roster.bodies.gait[slot].heading = heading;
        }
        if let Some(body) = &old.body {
            agents.roster.bodies.velocity[slot] = live(&body.velocity)?;
            body.on_field.iter().try_for_each(check)?;
        }
    }
    Ok(agents)
}

/// Steering is not carried over, but damage to it is damage to the snapshot.
fn check(pursuit: &old::Pursuit) -> Result<(), SnapshotError> {
    let lookahead: Lookahead = live(&pursuit.lookahead)?;
    ensure(lookahead.is_sound() && pursuit.until_look.is_finite(), "a body steers for nowhere")
}

fn trail_of(old: &old::Trail) -> Result<Way, SnapshotError> {
    old.pursuit.iter().try_for_each(check)?;
    let old::Trail { partial, provisional, used_up, .. } = *old;
    let (waypoints, first, links, target) =
        (live(&old.waypoints)?, live(&old.first)?, live(&old.links)?, live(&old.target)?);
    let trail =
        Trail { waypoints, first, links, partial, target, provisional, used_up, pursuit: None };
    Ok(Way::Path(trail.into()))
}

fn trip_of(old: &old::OnGrid) -> Result<Trip, SnapshotError> {
    let old::OnGrid {
        setbacks, outdated_answers, last_work, start_number: start, superseded, ..
    } = *old;
    let interim = old.interim.as_ref().map_or(Ok(Way::None), trail_of)?;
    let (way, asking) = match &old.stage {
        old::Stage::Due(due) => (interim, Asking::Due(*due)),
        old::Stage::Queued(ticket) => {
            (interim, Asking::Queued { ticket: live(ticket)?, start, superseded })
        }
        old::Stage::Walking(trail) => (trail_of(trail)?, Asking::No),
        old::Stage::WalkingOut(cell) => (Way::Out(live(cell)?), Asking::No),
        old::Stage::Stalled(_) | old::Stage::InRange => (Way::None, Asking::No),
    };
    let target = live::<Option<_>>(&old.order.point)?.map_or(Target::Goal, Target::Point);
    let detour: Option<Detour> = live(&old.detour)?;
    Ok(Trip {
        target,
        way,
        asking,
        detour,
        setbacks,
        outdated_answers,
        last_work,
        ..Trip::default()
    })
}

/// `shared` has the orders of the squads so far.
fn task_of(
    old: &old::OnGrid,
    trip: &mut Trip,
    layout: &Layout,
    shared: &mut Vec<Arc<Order>>,
) -> Result<Task, SnapshotError> {
    let old::Order { priority, persists, claims, ref squad, ref chase, .. } = old.order;
    let mut objective = if let Target::Point(point) = trip.target {
        Objective::Point(point)
    } else {
        Objective::Goal
    };
    if let Some(old::Chase { quarry, range, needs_sight, .. }) = *chase {
        objective = Objective::Chase(Chase { quarry: AgentId(quarry), range, needs_sight });
    }
    let lattice = match squad.as_ref().map(|squad| &squad.place) {
        Some(old::Place::Undealt { lattice, .. }) => Some(live(lattice)?),
        // It goes on to the place that it was dealt, as to a point of its own.
        Some(old::Place::Later { point, .. }) => {
            objective = Objective::Point(live(point)?);
            trip.retarget(Target::Point(live(point)?), 0);
            None
        }
        _ => None,
    };
    let squad = squad.as_ref().map(|it| Squad {
        number: it.number,
        keeps_together: it.pace.is_some(),
        lattice,
    });
    let mut request: StoredRequest = live(&old.order.request)?;
    request.options.mover = Default::default();
    let end = match objective {
        Objective::Point(point) => Some(point),
        Objective::Goal => request
            .unbound()
            .goal
            .as_position()
            .and_then(|cell| layout.centre(cell).in_range().ok()),
        _ => None,
    };
    let order = Order {
        request,
        priority: Priority(priority),
        persists,
        claims,
        squad,
        end,
        ..Order::plain(objective, 0)
    };
    let order = order.sealed();
    let known = shared
        .iter()
        .rev()
        .take(64)
        .find(|known| known.hashes.whole == order.hashes.whole)
        .cloned();
    let order = known.unwrap_or_else(|| Arc::clone(shared.push_mut(order)));

    let wait = |old: &old::Wait| Wait { until: old.until, revision: old.revision.map(Revision) };
    let (phase, wait) = match &old.stage {
        old::Stage::Stalled(old) => (Phase::Stalled, Some(wait(old))),
        old::Stage::InRange => (Phase::InPlace, None),
        _ => (Phase::Travelling, old.review.as_ref().map(wait)),
    };
    Ok(Task { phase, wait, stalls: old.stalls, ..Task::new(order) })
}
