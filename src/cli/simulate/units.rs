//! The file of units, and the agents that it describes.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use csv::ByteRecord;
use gridswarm::{AgentId, AgentOptions, Agents, Formation, Grid, MAX_RADIUS, Mover, Point};

use crate::cli::files::note_read;
use crate::cli::requests::{at_line, text};
use crate::cli::table::{self, Header, Required, field, with_decimal_point};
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
        table::read(text(file), path, REQUIRED, columns_of, |columns, row, line| {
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
    fn add(
        &mut self,
        columns: &Columns,
        row: &ByteRecord,
        line: u64,
        grid: &mut Grid,
    ) -> Result<()> {
        ensure!(self.agents.len() < MAX_UNITS, "a file has at most {MAX_UNITS} units");
        let required = |at: usize| number(REQUIRED[at], field(row, columns.required[at])?);
        let (position, radius) = (Point::new(required(0)?, required(1)?), required(2)?);
        let speed = required(3)?;
        // R writes `NA` for an empty field.
        let optional = |at: usize| -> Result<&str> {
            let text = columns.optional[at].map_or(Ok(""), |at| field(row, at))?;
            Ok(if text == "NA" { "" } else { text })
        };
        let goal = match (optional(0)?, optional(1)?) {
            ("", "") => None,
            (x, y) => Some(Point::new(number("goal_x", x)?, number("goal_y", y)?)),
        };
        let (squad, team, hold) = (optional(2)?, optional(3)?, switch("hold", optional(4)?)?);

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

fn number(name: &str, text: &str) -> Result<f64> {
    ensure!(!text.is_empty(), "{name} is missing");
    let number = text.parse().ok().or_else(|| with_decimal_point(text)?.parse().ok());
    (number.filter(|number: &f64| number.is_finite()))
        .with_context(|| format!("{name} must be a number, not {:?}", excerpt(text)))
}

fn switch(name: &str, text: &str) -> Result<bool> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "1.0" | "true" => Ok(true),
        "" | "0" | "0.0" | "false" => Ok(false),
        _ => bail!("{name} must be 1 or 0, not {:?}", excerpt(text)),
    }
}
