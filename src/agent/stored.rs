//! The agents' stored form, and their digest.
//!
//! Options and orders are stored once each, by name. The rows that refer to them are far more, so
//! they are packed without names: the order of the fields and variants in a [`Row`] is the format.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::course::Course;
use super::options::{AgentOptions, checked_amount};
use super::order::{Order, Phase, Task};
use super::roster::Counts;
use super::route::{Asking, Target, Trip, Way};
use super::unit::Agent;
use super::{Agents, migrate};
use crate::crowd::{Gait, Slot, Vector};
use crate::error::{Error, SnapshotError};
use crate::geometry::{Cell, Point};
use crate::ids::AgentId;
use crate::layout::Layout;
use crate::queue::Ticket;
use crate::snapshot::{self, Bytes, Kind, MAX_COUNT, ensure};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<'a> {
    layout: Layout,
    counts: Counts,
    abandoned: Cow<'a, [Ticket]>,
    alliances: Cow<'a, [[u32; 2]]>,
    options: Vec<AgentOptions>,
    orders: Vec<Cow<'a, Order>>,
    #[serde(borrow)]
    rows: Bytes<'a>,
}

#[derive(Serialize, Deserialize)]
struct Row<'a> {
    id: AgentId,
    /// Indices into the tables. The tag is apart because it differs from agent to agent.
    options: usize,
    tag: u64,
    /// Its own, and those queued after it.
    orders: Vec<usize>,
    position: Point,
    velocity: Point,
    cell: Cell,
    task: Cow<'a, Task>,
    trip: Cow<'a, Trip>,
    /// In cells, where that does not follow from the world's.
    position_in_cells: Option<Vector>,
    velocity_in_cells: Vector,
    course: Course,
    gait: Gait,
    is_awake: bool,
}

/// The index of `value` in a table, which gains it if its `key` is new.
fn intern<T>((table, indices): &mut (Vec<T>, BTreeMap<u64, usize>), key: u64, value: T) -> usize {
    *indices.entry(key).or_insert_with(|| {
        table.push(value);
        table.len() - 1
    })
}

/// Saving, for a player who rejoins.
impl Agents {
    /// The agents as bytes that any machine, and any later release, can
    /// [`restore`](Self::restore). Save their grids and their queue at the same moment. Flow
    /// fields and the graph are the caller's, and are not stored.
    pub fn save(&self) -> Vec<u8> {
        let (roster, mut options, mut orders, mut rows) =
            (&self.roster, Default::default(), Default::default(), Vec::new());
        for slot in roster.slots() {
            let (agent, bodies) = (&roster.agents[slot], &roster.bodies);
            let untagged = agent.options.tag(0);
            let own = agent.task.order.iter().chain(&agent.task.later);
            let row = Row {
                id: roster.ids[slot],
                options: intern(&mut options, snapshot::digest(&untagged), untagged),
                tag: agent.options.tag,
                orders: own
                    .map(|order| intern(&mut orders, order.hashes.whole, Cow::Borrowed(&**order)))
                    .collect(),
                position: agent.position,
                velocity: agent.velocity,
                cell: agent.cell,
                task: Cow::Borrowed(&agent.task),
                trip: Cow::Borrowed(&agent.trip),
                position_in_cells: Some(bodies.position[slot])
                    .filter(|&at| at != roster.layout.in_cells(agent.position)),
                velocity_in_cells: bodies.velocity[slot],
                course: roster.courses[slot],
                gait: bodies.gait[slot],
                is_awake: bodies.awake[slot],
            };
            rows = postcard::to_extend(&row, rows).expect("plain data always serializes");
        }
        let (layout, counts, abandoned) =
            (roster.layout, self.counts, Cow::Borrowed(&roster.abandoned[..]));
        let alliances = Cow::Borrowed(&roster.bodies.alliances[..]);
        let stored = Stored {
            layout,
            counts,
            abandoned,
            alliances,
            options: options.0,
            orders: orders.0,
            rows: Bytes(rows.into()),
        };
        snapshot::seal(Kind::Agents, &stored)
    }

    /// The agents that were saved, with the same ids and the same future.
    pub fn restore(bytes: &[u8]) -> Result<Self, Error> {
        let body = snapshot::open(Kind::Agents, bytes)?;
        let mut agents = match body.version {
            2 => migrate::from_format_2(snapshot::decode(&body.bytes)?)?,
            _ => Self::from_stored(snapshot::decode(&body.bytes)?)?,
        };
        let (Counts { added, steps, squads, searches }, roster) =
            (agents.counts, &mut agents.roster);
        ensure(added.max(steps).max(squads).max(searches) <= MAX_COUNT, "a count is too large")?;
        let is_in_order = roster.ids.is_sorted_by(|one, next| one < next);
        ensure(
            is_in_order && roster.ids.last().is_none_or(|id| id.0 < added),
            "an agent was never added",
        )?;
        for slot in (0..roster.live as u32).map(Slot) {
            check(&roster.agents[slot], &roster.layout)?;
            let (bodies, position) = (&roster.bodies, roster.bodies.position[slot]);
            let is_there =
                position.distance(roster.layout.in_cells(roster.agents[slot].position)) < 0.5;
            let moves = bodies.velocity[slot].length() < 1e300 && bodies.gait[slot].is_sound();
            ensure(
                is_there && moves && roster.courses[slot].is_sound(position),
                "a body steers for nowhere",
            )?;
            roster.describe(slot);
        }
        Ok(agents)
    }

    fn from_stored(stored: Stored) -> Result<Self, SnapshotError> {
        const UNDECODABLE: SnapshotError = SnapshotError::Malformed("an agent cannot be decoded");
        let Stored { layout, counts, abandoned, alliances, options, orders, rows } = stored;
        let mut rows = &*rows.0;
        let orders: Vec<_> = orders.into_iter().map(|order| order.into_owned().sealed()).collect();
        let mut agents = Self { counts, ..Self::new(layout) };
        let roster = &mut agents.roster;
        roster.abandoned = abandoned.into_owned();
        roster.bodies.alliances = alliances.into_owned();
        ensure(roster.bodies.alliances.is_sorted(), "the alliances are out of order")?;
        while !rows.is_empty() {
            let row: Row;
            (row, rows) = postcard::take_from_bytes(rows).map_err(|_| UNDECODABLE)?;
            let Row { id, position, velocity, cell, .. } = row;
            let options = options.get(row.options).ok_or(UNDECODABLE)?.tag(row.tag);
            let mut own = row
                .orders
                .iter()
                .map(|&index| orders.get(index).map(Arc::clone).ok_or(UNDECODABLE));
            let (order, later) = (own.next().transpose()?, own.collect::<Result<_, _>>()?);
            let task = Task { order, later, ..row.task.into_owned() };
            let slot = roster.push(
                id,
                Agent {
                    velocity,
                    task,
                    trip: row.trip.into_owned(),
                    ..Agent::new(position, cell, options)
                },
            );
            let bodies = &mut roster.bodies;
            bodies.position[slot] = row.position_in_cells.unwrap_or(bodies.position[slot]);
            (bodies.velocity[slot], bodies.gait[slot]) = (row.velocity_in_cells, row.gait);
            (bodies.awake[slot], roster.courses[slot]) = (row.is_awake, row.course);
        }
        Ok(agents)
    }

    /// A hash for peers to compare, of every agent's settings, motion, order, state, place, path and
    /// request. It copies nothing, and is cheap enough for every tick. What a body remembers of its
    /// steering is left out, and shows in its motion within a few steps.
    pub fn digest(&self) -> u64 {
        let roster = &self.roster;
        let mut digest = snapshot::digest(&(
            roster.layout,
            self.counts,
            &roster.abandoned,
            &roster.bodies.alliances,
        ));
        for slot in roster.slots() {
            digest = mix(digest, hash(roster.ids[slot], &roster.agents[slot]));
        }
        digest
    }
}

/// Folds a word into a hash. For each word this is one-to-one, so no single change is missed.
#[inline]
fn mix(hash: u64, word: u64) -> u64 {
    (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

#[inline]
fn hash(id: AgentId, agent: &Agent) -> u64 {
    let Agent { position, velocity, heading, cell, options, trip, task } = agent;
    let word = |cell: Cell| u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32);
    let motion =
        [position.x, position.y, velocity.x, velocity.y, heading.x, heading.y].map(f64::to_bits);
    let mut own = motion.into_iter().fold(mix(id.0, word(*cell)), mix);
    let phase = match task.phase {
        Phase::Failed(status) => 8 + status as u64,
        Phase::Idle => 0,
        Phase::Travelling => 1,
        Phase::Approaching => 2,
        Phase::InPlace => 3,
        Phase::Stalled => 4,
        Phase::Arrived => 5,
        Phase::Engaged => 6,
    };
    let order = task.order.as_ref().filter(|_| task.in_hand().is_some() || task.place.is_some());
    let mut doing =
        mix(phase | u64::from(task.leg) << 8, order.map_or(0, |order| order.hashes.whole));
    doing = task
        .later
        .iter()
        .map(|order| order.hashes.whole)
        .chain(task.foe.map(u64::from))
        .fold(doing, mix);
    if let Some(place) = task.place {
        doing = [place.offset.x.to_bits(), place.offset.y.to_bits(), place.role as u64]
            .into_iter()
            .fold(doing, mix);
    }
    doing = task.claim.map(word).into_iter().fold(doing, mix);
    if trip.asking != Asking::No {
        doing = mix(doing, snapshot::digest(&trip.asking));
    }
    own = match &trip.way {
        Way::None => own,
        Way::Path(trail) => trail.rest().iter().copied().map(word).fold(own, mix),
        way => mix(own, snapshot::digest(way)),
    };
    mix(mix(own, doing), options.words().into_iter().fold(0, mix))
}

fn check(agent: &Agent, layout: &Layout) -> Result<(), SnapshotError> {
    let Agent { position, options, trip, task, .. } = agent;
    ensure(options.checked(layout).is_ok(), "a speed or distance is out of range")?;
    ensure(trip.trail().is_none_or(|trail| trail.is_well_formed()), "a path is no path")?;
    ensure(task.order.is_some() || task.phase.has_ended(), "an agent carries out no order")?;
    let due = if let Asking::Due(due) = trip.asking { due } else { 0 };
    ensure(due.max(task.wait.map_or(0, |wait| wait.until)) <= 2 * MAX_COUNT, "a wait is too long")?;
    let is_sound = |order: &Arc<Order>| {
        order.check(layout).is_ok() && order.lattice().is_none_or(|it| it.is_sound())
    };
    ensure(task.order.iter().chain(&task.later).all(is_sound), "an order is out of range")?;
    let is_placed =
        task.place.is_none_or(|place| place.centre.is_sound() && place.offset.is_sound());
    ensure(is_placed && task.offset.length() < 1e5, "a place is out of range")?;
    let is_near = |point: Point| point.in_range().is_ok() && layout.in_cells(point).is_sound();
    let has_target = match trip.target {
        Target::Point(point) => is_near(point),
        Target::Near(_, distance) | Target::Away(_, distance) => {
            checked_amount("range", distance).is_ok()
        }
        Target::Goal => true,
    };
    ensure(has_target && is_near(*position), "a position is out of range")
}
