//! The agents' stored form.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::bodies::BodyState;
use super::on_graph::{GraphGoal, OnGraph};
use super::unit::Activity;
use super::{Agent, AgentOptions, Agents};
use crate::error::{Error, SnapshotError};
use crate::geometry::{Cell, Point};
use crate::ids::AgentId;
use crate::layout::Layout;
use crate::queue::Ticket;
use crate::snapshot::{self, Kind, MAX_COUNT, ensure};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<'a> {
    layout: Layout,
    added: u64,
    steps: u64,
    all: Vec<StoredAgent<'a>>,
    abandoned: Cow<'a, [Ticket]>,
    #[serde(default)]
    squads: u64,
    #[serde(default)]
    searches: u64,
}

/// Apart from [`Agent`], so that no caller can deserialize one that was never checked.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredAgent<'a> {
    id: AgentId,
    options: AgentOptions,
    position: Point,
    velocity: Point,
    cell: Cell,
    activity: Cow<'a, Activity>,
    #[serde(default)]
    claim: Option<Cell>,
    #[serde(default)]
    body: Option<Cow<'a, BodyState>>,
}

impl<'a> StoredAgent<'a> {
    fn of((id, agent): (AgentId, &'a Agent)) -> Self {
        let Agent { options, position, velocity, cell, ref activity, claim, ref body } = *agent;
        let (activity, body) =
            (Cow::Borrowed(activity), options.has_body().then_some(Cow::Borrowed(body)));
        Self { id, options, position, velocity, cell, activity, claim, body }
    }

    fn restore(self) -> (AgentId, Agent) {
        let Self { id, options, position, velocity, cell, activity, claim, body } = self;
        let (activity, body) = (activity.into_owned(), body.unwrap_or_default().into_owned());
        (id, Agent { options, position, velocity, cell, activity, claim, body })
    }
}

/// Saving, for a player who rejoins.
impl Agents {
    /// The agents as bytes that any machine, and any later release, can
    /// [`restore`](Self::restore). Save their grids and their queue at the same moment. Flow
    /// fields and the graph are the caller's, and are not stored.
    pub fn save(&self) -> Vec<u8> {
        snapshot::seal(Kind::Agents, &self.stored())
    }

    /// The agents that were saved, with the same ids and the same future.
    pub fn restore(bytes: &[u8]) -> Result<Self, Error> {
        let mut body = snapshot::open(Kind::Agents, bytes)?;
        let Stored { layout, added, steps, all, abandoned, squads, searches } = body.decode()?;
        ensure(added.max(steps).max(squads).max(searches) <= MAX_COUNT, "a count is too large")?;
        let all: BTreeMap<_, _> = all.into_iter().map(StoredAgent::restore).collect();
        ensure(all.keys().all(|id| id.0 < added), "an agent was never added")?;
        all.values().try_for_each(|agent| check(agent, &layout))?;
        let abandoned = abandoned.into_owned();
        Ok(Self { layout, all, added, steps, squads, searches, abandoned, ..Self::default() })
    }

    /// A hash of all that [`save`](Self::save) stores, for peers to compare.
    pub fn digest(&self) -> u64 {
        snapshot::digest(&self.stored())
    }

    fn stored(&self) -> Stored<'_> {
        let Self { layout, added, steps, squads, searches, .. } = *self;
        let all = self.iter().map(StoredAgent::of).collect();
        Stored {
            layout,
            added,
            steps,
            all,
            abandoned: Cow::Borrowed(&self.abandoned),
            squads,
            searches,
        }
    }
}

fn check(agent: &Agent, layout: &Layout) -> Result<(), SnapshotError> {
    ensure(agent.options.checked(layout).is_ok(), "a speed or distance is out of range")?;
    ensure(agent.body.is_sound(), "a body steers for nowhere")?;
    let target = match &agent.activity {
        Activity::Grid(trip) => {
            ensure(trip.trail().is_none_or(|trail| trail.is_well_formed()), "a path is no path")?;
            let mover = trip.order.request.options.mover;
            ensure(mover == agent.options.mover, "an agent asks for another mover")?;
            trip.order.point
        }
        Activity::Graph(OnGraph { goal: GraphGoal::Closest(target), .. }) => Some(*target),
        _ => None,
    };
    let in_range = target.iter().chain([&agent.position]).all(|point| point.in_range().is_ok());
    ensure(in_range, "a position is out of range")
}
