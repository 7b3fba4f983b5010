//! A crowd of discs, run until it comes to rest.

use std::collections::BTreeMap;

use gridswarm::{AgentOptions, AgentState, Agents, Formation, Point};
use pyo3::prelude::*;

use crate::arrays::{Array, table};
use crate::error::Result;
use crate::grid::Grid;
use crate::options::Options;
use crate::threads::{Signals, with_team};

/// The fields of Python's `Unit`. A place is a row and a column, whole at a cell's centre.
#[derive(FromPyObject)]
pub struct Unit<'py> {
    position: (f64, f64),
    goal: Option<(f64, f64)>,
    radius: f64,
    speed: f64,
    squad: Option<usize>,
    team: u32,
    hold: bool,
    options: Bound<'py, Options>,
}

fn in_world((row, column): (f64, f64)) -> Point {
    Point::new(column + 0.5, row + 0.5)
}

/// The steps that were kept, and each unit's position and state at each.
#[derive(Default)]
struct Frames {
    steps: Vec<u64>,
    positions: Vec<f64>,
    states: Vec<u8>,
}

impl Frames {
    fn add(&mut self, step: u64, agents: &Agents) {
        self.steps.push(step);
        for (_, agent) in agents.iter() {
            self.positions.extend([agent.position().y - 0.5, agent.position().x - 0.5]);
            self.states.push(match agent.state() {
                AgentState::Waiting => 1,
                AgentState::Moving => 2,
                AgentState::Arrived => 3,
                AgentState::Failed(_) => 4,
                _ => 0,
            });
        }
    }
}

/// The attributes of Python's `Clock`.
#[derive(FromPyObject)]
pub struct Clock {
    seconds_a_step: f64,
    steps: u64,
    every: std::num::NonZeroU64,
    quiet_steps: u64,
}

#[pyfunction]
pub fn simulate<'py>(
    py: Python<'py>,
    grid: &Grid,
    units: Vec<Unit>,
    clock: Clock,
    threads: usize,
) -> Result<(Vec<u64>, Array<'py, f64>, Array<'py, u8>)> {
    let mut grid = gridswarm::Grid::clone(&grid.snapshot());
    let mut agents = muster(&units, &mut grid)?;
    let mut frames = Frames::default();
    with_team(py, threads, |team| {
        let (mut signals, mut quiet_steps) = (Signals::new(), 0);
        for step in 0.. {
            let is_last = step == clock.steps || quiet_steps == clock.quiet_steps;
            if is_last || step % clock.every == 0 {
                frames.add(step, &agents);
            }
            if is_last {
                break;
            }
            let before: Vec<_> =
                agents.iter().map(|(_, agent)| (agent.position(), agent.state())).collect();
            agents.step(clock.seconds_a_step, &grid, &mut team.solver)?;
            let is_quiet = agents.iter().zip(before).all(|((_, agent), before)| {
                (agent.position(), agent.state()) == before
                    && !matches!(agent.state(), AgentState::Waiting | AgentState::Moving)
            });
            quiet_steps = if is_quiet { quiet_steps + 1 } else { 0 };
            signals.check()?;
        }
        Ok(())
    })?;
    let Frames { steps, positions, states } = frames;
    let (rows, count) = (steps.len(), units.len());
    Ok((steps, table(py, (rows, 2 * count), positions), table(py, (rows, count), states)))
}

fn muster(units: &[Unit], grid: &mut gridswarm::Grid) -> Result<Agents> {
    let (mut agents, mut squads) = (Agents::default(), BTreeMap::new());
    for unit in units {
        let mover = grid.add_mover(unit.options.get().0.mover(grid)?)?;
        let options = AgentOptions::new(unit.speed).mover(mover).radius(unit.radius);
        let id = agents.add(in_world(unit.position), options.team(unit.team).hold(unit.hold))?;
        match (unit.goal.map(in_world), unit.squad) {
            (Some(goal), Some(squad)) => {
                squads.entry(squad).or_insert((goal, Vec::new())).1.push(id)
            }
            (Some(goal), None) => agents.set_target(id, goal)?,
            (None, _) => {}
        }
    }
    for (goal, members) in squads.into_values() {
        agents.send_squad(&members, goal, Formation::blob())?;
    }
    Ok(agents)
}
