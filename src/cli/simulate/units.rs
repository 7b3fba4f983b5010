//! The file of units, and the agents that it describes.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use gridswarm::front_end::decoded;
use gridswarm::{AgentId, AgentOptions, Agents, Formation, Grid, MAX_RADIUS, Mover, Point};

use crate::cli::files::note_read;
use crate::cli::requests::at_line;
use crate::cli::table::{self, Header, Required, Row};
use crate::cli::text::excerpt;

const REQUIRED: Required = ["x", "y", "radius", "speed"];
const OPTIONAL: [&str; 5] = ["goal_x", "goal_y", "squad", "team", "hold"];
const MAX_UNITS: usize = 1_000_000;

/// The units of a file, in the order of its rows and with their orders given.
pub struct Units {
    pub agents: Agents,
    /// For each unit, a number that it shares with its squad, or else with its team. A unit
    /// without a goal on the first team has none.
    pub sides: Vec<Option<usize>>,
}

struct Columns {
    required: [usize; 4],
    optional: Vec<Option<usize>>,
}

struct Squad {
    goal: Option<Point>,
    /// Of its first row.
    line: u64,
    members: Vec<AgentId>,
}

#[derive(Default)]
struct Muster {
    agents: Agents,
    sides: Vec<Option<usize>>,
    side_numbers: BTreeMap<(u32, String), usize>,
    team_numbers: BTreeMap<String, usize>,
    squads: BTreeMap<String, Squad>,
}

impl Units {
    /// Reads the file, and gives `grid` a mover for each size of unit.
    pub fn read(path: &Path, grid: &mut Grid) -> Result<Self> {
        note_read(path);
        let file = File::open(path).with_context(|| path.display().to_string())?;
        let columns_of = |header: &mut Header| {
            let required = header.take_required(REQUIRED)?;
            let optional = OPTIONAL.iter().map(|name| header.take(name)).collect::<Result<_>>()?;
            Ok(Columns { required, optional })
        };
        let mut muster = Muster::default();
        table::read(&mut decoded(file), path, REQUIRED, columns_of, |columns, row, line| {
            at_line(muster.add(columns, row, line, grid), path, line)
        })?;
        let Muster { mut agents, sides, squads, .. } = muster;
        let mut squads: Vec<_> = squads.into_values().collect();
        squads.sort_by_key(|squad| squad.line);
        for Squad { goal, members, .. } in squads {
            goal.map_or(Ok(()), |goal| agents.send_squad(&members, goal, Formation::blob()))?;
        }
        Ok(Self { agents, sides })
    }
}

impl Muster {
    fn add(&mut self, columns: &Columns, row: &Row, line: u64, grid: &mut Grid) -> Result<()> {
        ensure!(self.agents.len() < MAX_UNITS, "a file has at most {MAX_UNITS} units");
        let required = |at: usize| row.number(REQUIRED[at], columns.required[at]);
        let (position, radius) = (Point::new(required(0)?, required(1)?), required(2)?);
        let speed = required(3)?;
        let optional = |at: usize| row.optional(columns.optional[at]);
        let goal = match (columns.optional[0], columns.optional[1]) {
            _ if optional(0)?.is_empty() && optional(1)?.is_empty() => None,
            (Some(x), Some(y)) => {
                Some(Point::new(row.number("goal_x", x)?, row.number("goal_y", y)?))
            }
            (x, _) => bail!("{} is missing", OPTIONAL[usize::from(x.is_some())]),
        };
        let (squad, team) = (optional(2)?, optional(3)?);
        let hold = row.switch("hold", columns.optional[4])?;

        check_on_map("the unit", position, grid)?;
        goal.map_or(Ok(()), |goal| check_on_map("the goal", goal, grid))?;
        ensure!(
            (0.0..=MAX_RADIUS).contains(&radius),
            "radius must be from 0 to {MAX_RADIUS}, not {radius}"
        );
        ensure!(speed > 0.0 || goal.is_none(), "a unit with a goal needs a speed above 0");

        let team = if team.is_empty() { "0" } else { team.trim_end_matches(".0") };
        let team = numbered(&mut self.team_numbers, team.to_owned()) as u32;
        let side = ((2.0 * radius).ceil() as u32).max(1);
        let mover = grid.add_mover(Mover::new().size(side, side))?;
        let options = AgentOptions::new(speed).mover(mover).radius(radius).team(team).hold(hold);
        let id = self.agents.add(position, options)?;
        let is_bystander = goal.is_none() && team == 0;
        let key = (team, squad.to_owned());
        self.sides.push((!is_bystander).then(|| numbered(&mut self.side_numbers, key)));

        if squad.is_empty() {
            return Ok(goal.map_or(Ok(()), |goal| self.agents.set_target(id, goal))?);
        }
        let first = Squad { goal, line, members: Vec::new() };
        let known = self.squads.entry(squad.to_owned()).or_insert(first);
        ensure!(
            known.goal == goal,
            "the squad {:?} has another goal on line {}",
            excerpt(squad),
            known.line
        );
        known.members.push(id);
        Ok(())
    }
}

/// The number of `key`, counting keys as they come.
fn numbered<Key: Ord>(numbers: &mut BTreeMap<Key, usize>, key: Key) -> usize {
    let next = numbers.len();
    *numbers.entry(key).or_insert(next)
}

fn check_on_map(what: &str, point: Point, grid: &Grid) -> Result<()> {
    let (bounds, Point { x, y }) = (grid.bounds(), point);
    let (right, bottom) = (
        i64::from(bounds.x) + i64::from(bounds.width),
        i64::from(bounds.y) + i64::from(bounds.height),
    );
    ensure!(
        (f64::from(bounds.x)..right as f64).contains(&x)
            && (f64::from(bounds.y)..bottom as f64).contains(&y),
        "{what} is at {x}, {y}, outside the map, which runs from {}, {} to {right}, {bottom}",
        bounds.x,
        bounds.y
    );
    Ok(())
}
