//! Playing a script until its units come to rest.

use std::str::FromStr;

use super::{Command, Simulation};
use crate::agent::AgentState;
use crate::error::Error;
use crate::geometry::Point;
use crate::ids::AgentId;
use crate::solver::Solver;
use crate::vocabulary::JsonObject;

/// A run ends after this many steps in which no unit moved or had an order.
const QUIET_STEPS: u64 = 40;

/// A line of a script, which parses from its JSON.
#[derive(Clone, Debug, PartialEq)]
pub enum ScriptLine {
    /// It applies before the next step.
    Command(Command),
    /// So many steps pass before the next line.
    Steps(u64),
}

impl FromStr for ScriptLine {
    type Err = Error;

    fn from_str(json: &str) -> Result<Self, Error> {
        let mut object = JsonObject::parse(json)?;
        match object.take("steps", "a whole number that is not negative")? {
            Some(steps) => {
                object.refuse_rest("`steps` takes no other key").map(|()| Self::Steps(steps))
            }
            None => Command::from_object(object).map(Self::Command),
        }
    }
}

/// A unit as a trace shows it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct UnitRecord {
    /// Which.
    pub id: AgentId,
    /// Where it is, or was when it was removed.
    pub position: Point,
    /// In degrees.
    pub heading: f64,
    /// `None` once it is removed.
    pub state: Option<AgentState>,
}

/// A script in play. After its last line it goes on until no unit has moved or had an order for 40
/// steps.
///
/// ```
/// use gridswarm::{Grid, Playback, Simulation, Solver};
///
/// let script = [r#"{"add": [1.5, 1.5]}"#, r#"{"send": [0], "to": [9.5, 1.5]}"#];
/// let lines = script.map(str::parse).into_iter().collect::<Result<_, _>>()?;
/// let (mut game, mut solver) = (Simulation::new(Grid::new(16, 4)?), Solver::new());
/// let mut playback = Playback::new(lines, 1000);
/// while playback.catch_up(&mut game)? {
///     game.step(&mut solver);
/// }
/// assert_eq!((playback.steps(), playback.units()[0].position), (80, (9.5, 1.5).into()));
/// # Ok::<(), gridswarm::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Playback {
    lines: std::vec::IntoIter<ScriptLine>,
    lines_played: usize,
    /// `None` before the start.
    steps: Option<u64>,
    most_steps: u64,
    /// The step before which the next line applies.
    resumes_at: u64,
    quiet_steps: u64,
    units: Vec<UnitRecord>,
    changed: Vec<usize>,
}

impl Playback {
    /// One that stops after `most_steps`, the script's own included.
    pub fn new(lines: Vec<ScriptLine>, most_steps: u64) -> Self {
        let (lines, (units, changed)) = (lines.into_iter(), Default::default());
        Self {
            lines,
            lines_played: 0,
            steps: None,
            most_steps,
            resumes_at: 0,
            quiet_steps: 0,
            units,
            changed,
        }
    }

    /// Call this at the start and after each step. It applies the lines that come before the next
    /// step, notes how the units stand, and says whether to take that step.
    pub fn catch_up(&mut self, simulation: &mut Simulation) -> Result<bool, Error> {
        let step = *self.steps.insert(self.steps.map_or(0, |before| before + 1));
        let mut is_quiet = step >= self.resumes_at;
        while step >= self.resumes_at
            && let Some(line) = self.lines.next()
        {
            match line {
                ScriptLine::Command(command) => _ = simulation.apply(&command)?,
                ScriptLine::Steps(steps) => self.resumes_at = step.saturating_add(steps),
            }
            (self.lines_played, is_quiet) = (self.lines_played + 1, false);
        }
        self.note(simulation);
        let is_busy =
            self.units.iter().any(|unit| unit.state.is_some_and(AgentState::is_under_way));
        self.quiet_steps =
            if is_quiet && !is_busy && self.changed.is_empty() { self.quiet_steps + 1 } else { 0 };
        Ok(step < self.most_steps && self.quiet_steps < QUIET_STEPS)
    }

    /// Plays it to the end.
    pub fn finish(
        &mut self,
        simulation: &mut Simulation,
        solver: &mut Solver,
    ) -> Result<(), Error> {
        while self.catch_up(simulation)? {
            simulation.step(solver);
        }
        Ok(())
    }

    fn note(&mut self, simulation: &Simulation) {
        let mut agents = simulation.agents().iter().peekable();
        self.changed.clear();
        for index in 0.. {
            let known = self.units.get(index).copied();
            let live = agents.next_if(|(id, _)| known.is_none_or(|known| known.id == *id));
            let now = live.map(|(id, unit)| UnitRecord {
                id,
                position: unit.position(),
                heading: unit.heading(),
                state: Some(unit.state()),
            });
            let Some(now) = now.or(known.map(|known| UnitRecord { state: None, ..known })) else {
                return;
            };
            if known != Some(now) {
                self.units.resize(self.units.len().max(index + 1), now);
                self.units[index] = now;
                self.changed.push(index);
            }
        }
    }

    /// The steps so far.
    pub fn steps(&self) -> u64 {
        self.steps.unwrap_or(0)
    }

    /// How many lines were applied. After an error, that is the index of the line that was refused.
    pub fn lines_played(&self) -> usize {
        self.lines_played
    }

    /// Every unit that has been there at a step, in the order of their ids.
    pub fn units(&self) -> &[UnitRecord] {
        &self.units
    }

    /// Those that are new, or not as they were a step ago.
    pub fn changes(&self) -> impl ExactSizeIterator<Item = &UnitRecord> {
        self.changed.iter().map(|&index| &self.units[index])
    }
}
