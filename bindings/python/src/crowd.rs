//! A script, played until its units come to rest.

use std::io::Read;

use gridswarm::front_end::decoded;
use gridswarm::{AgentState, Playback, ScriptLine, Simulation, UnitRecord};
use pyo3::prelude::*;

use crate::arrays::{Array, table};
use crate::error::{Failure, Result};
use crate::grid::Grid;
use crate::threads::{Signals, with_team};

/// A grid to begin on, or a snapshot to go on from.
#[derive(FromPyObject)]
pub enum Start<'py> {
    Grid(Bound<'py, Grid>),
    Snapshot(Vec<u8>),
}

/// The attributes of Python's `Clock`.
#[derive(FromPyObject)]
pub struct Clock {
    steps: u64,
    every: std::num::NonZeroU64,
}

/// The steps that were kept; at each, every unit's row, column, heading and state; each unit's
/// radius; and the digest and the snapshot at the end.
type Played<'py> = (Vec<u64>, Array<'py, f64>, Vec<f64>, u64, Vec<u8>);

/// The index in Python's `_STATES`.
fn code(state: Option<AgentState>) -> f64 {
    match state {
        Some(AgentState::Waiting) => 1.0,
        Some(AgentState::Moving) => 2.0,
        Some(AgentState::Arrived) => 3.0,
        Some(AgentState::Failed(_)) => 4.0,
        Some(AgentState::Engaged) => 5.0,
        Some(_) => 0.0,
        None => 6.0,
    }
}

const ABSENT: [f64; 4] = [f64::NAN, f64::NAN, f64::NAN, 7.0];

/// A position is a row and a column, whole at a cell's centre.
fn row(&UnitRecord { position, heading, state, .. }: &UnitRecord) -> [f64; 4] {
    [position.y - 0.5, position.x - 0.5, heading, code(state)]
}

#[pyfunction]
pub fn simulate<'py>(
    py: Python<'py>,
    start: Start,
    script: &[u8],
    clock: Clock,
    threads: usize,
) -> Result<Played<'py>> {
    let mut simulation = match start {
        Start::Grid(grid) => Simulation::new(gridswarm::Grid::clone(&grid.get().snapshot())),
        Start::Snapshot(bytes) => Simulation::restore(&bytes)?,
    };
    if simulation.grids().iter().any(|grid| grid.cell_aspect() != 1.0) {
        return Err(Failure::value("units need square cells"));
    }
    let mut text = String::new();
    decoded(script).read_to_string(&mut text).map_err(Failure::value)?;
    let (numbers, lines): (Vec<usize>, Vec<_>) =
        (1..).zip(text.lines()).filter(|line| !line.1.trim().is_empty()).unzip();
    let at_line = |index: usize, error| Failure::value(format!("line {}: {error}", numbers[index]));
    let parse = |(index, line): (usize, &str)| {
        line.parse::<ScriptLine>().map_err(|error| at_line(index, error))
    };
    let mut playback = Playback::new(
        lines.into_iter().enumerate().map(parse).collect::<Result<_>>()?,
        clock.steps,
    );

    let (mut steps, mut frames, mut radii) = (Vec::new(), Vec::<Vec<_>>::new(), Vec::new());
    with_team(py, threads, |team| {
        let mut signals = Signals::new();
        loop {
            let goes_on = playback
                .catch_up(&mut simulation)
                .map_err(|error| at_line(playback.lines_played(), error))?;
            let new =
                playback.units()[radii.len()..].iter().map(|unit| simulation.agents().get(unit.id));
            radii.extend(new.map(|agent| agent.map_or(0.0, |agent| agent.radius())));
            if !goes_on || playback.steps() % clock.every == 0 {
                steps.push(playback.steps());
                frames.push(playback.units().iter().map(row).collect());
            }
            if !goes_on {
                return Ok(());
            }
            simulation.step(&mut team.solver);
            signals.check()?;
        }
    })?;
    let padded =
        |frame: Vec<_>| frame.into_iter().chain(std::iter::repeat(ABSENT)).take(radii.len());
    let values = table(
        py,
        (steps.len(), 4 * radii.len()),
        frames.into_iter().flat_map(padded).flatten().collect(),
    );
    Ok((steps, values, radii, simulation.digest(), simulation.save()))
}
