//! A simulation's stored form: the snapshots of its parts.

use serde::{Deserialize, Serialize};

use super::Simulation;
use crate::agent::Agents;
use crate::error::Error;
use crate::grid::Grid;
use crate::queue::RequestQueue;
use crate::snapshot::{self, Bytes, Kind, ensure};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<'a> {
    step_time: f64,
    work_a_step: Option<u64>,
    #[serde(borrow)]
    grids: Vec<Bytes<'a>>,
    queue: Bytes<'a>,
    agents: Bytes<'a>,
}

/// Saving, and checking for a desync.
impl Simulation {
    /// All of it as bytes that any machine, and any later release, can [`restore`](Self::restore).
    /// Saving disturbs nothing. Suspended searches are not stored, so for the restored one to stay
    /// in step with the others, each of those applies [`Command::Restart`](crate::Command::Restart).
    pub fn save(&self) -> Vec<u8> {
        let grids = self.grids.iter().map(|grid| Bytes(grid.save().into())).collect();
        let (queue, agents) =
            (Bytes(self.queue.autosave().into()), Bytes(self.agents.save().into()));
        let Self { step_time, work_a_step, .. } = *self;
        snapshot::seal(Kind::Simulation, &Stored { step_time, work_a_step, grids, queue, agents })
    }

    /// The simulation that was saved.
    pub fn restore(bytes: &[u8]) -> Result<Self, Error> {
        let mut body = snapshot::open(Kind::Simulation, bytes)?;
        let Stored { step_time, work_a_step, grids, queue, agents } = body.decode()?;
        ensure(!grids.is_empty(), "it has no grid")?;
        ensure(step_time.is_finite() && step_time >= 0.0, "the time of a step is out of range")?;
        let grids = grids.iter().map(|grid| Grid::restore(&grid.0)).collect::<Result<_, _>>()?;
        let (queue, agents) = (RequestQueue::restore(&queue.0)?, Agents::restore(&agents.0)?);
        Ok(Self { grids, queue, agents, step_time, work_a_step, events: Vec::new() })
    }

    /// A hash of the grids, the queue and the agents, for peers to compare.
    pub fn digest(&self) -> u64 {
        let grids =
            self.grids.iter().fold(0, |before, grid| snapshot::digest(&(before, grid.digest())));
        snapshot::digest(&(
            self.step_time,
            self.work_a_step,
            grids,
            self.queue.digest(),
            self.agents.digest(),
        ))
    }
}
