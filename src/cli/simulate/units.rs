//! A table of units, as the script that adds them and gives their orders.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use gridswarm::{AgentId, AgentOptions, Command, Dispatch, MAX_RADIUS, Point, ScriptLine};

use super::script::Script;
use crate::cli::requests::at_line;
use crate::cli::table::{self, Header, Required, Row};
use crate::cli::text::excerpt;

const REQUIRED: Required = ["x", "y", "radius", "speed"];
const OPTIONAL: [&str; 5] = ["goal_x", "goal_y", "squad", "team", "hold"];
const MAX_UNITS: usize = 1_000_000;

struct Columns {
    required: [usize; 4],
    optional: Vec<Option<usize>>,
}

/// Those who get one order. A unit without a squad is one by itself.
struct Squad {
    goal: Option<Point>,
    /// Of its first row.
    line: u64,
    members: Vec<AgentId>,
}

#[derive(Default)]
struct Muster {
    script: Script,
    squads: Vec<Squad>,
    squad_numbers: BTreeMap<String, usize>,
    team_numbers: BTreeMap<String, u32>,
}

pub fn read(text: &mut dyn BufRead, path: &Path) -> Result<Script> {
    let columns_of = |header: &mut Header| {
        let required = header.take_required(REQUIRED)?;
        let optional = OPTIONAL.iter().map(|name| header.take(name)).collect::<Result<_>>()?;
        Ok(Columns { required, optional })
    };
    let mut muster = Muster::default();
    table::read(text, path, REQUIRED, columns_of, |columns, row, line| {
        at_line(muster.add(columns, row, line), path, line)
    })?;
    let mut script = Script { is_table: true, ..muster.script };
    for Squad { goal, line, members } in muster.squads {
        goal.into_iter().for_each(|goal| {
            script.push(
                ScriptLine::Command(Dispatch::to(members.iter().copied(), goal).into()),
                line,
            );
        });
    }
    Ok(script)
}

impl Muster {
    fn add(&mut self, columns: &Columns, row: &Row, line: u64) -> Result<()> {
        let id = AgentId::from(self.script.lines.len() as u64);
        ensure!(self.script.lines.len() < MAX_UNITS, "a file has at most {MAX_UNITS} units");
        let required = |at: usize| row.number(REQUIRED[at], columns.required[at]);
        let (position, radius) = (Point::new(required(0)?, required(1)?), required(2)?);
        let speed = required(3)?;
        let optional = |at: usize| row.optional(columns.optional[at]);
        let goal = match (columns.optional[0], columns.optional[1]) {
            _ if row.lacks(columns.optional[0])? && row.lacks(columns.optional[1])? => None,
            (Some(x), Some(y)) => {
                Some(Point::new(row.number("goal_x", x)?, row.number("goal_y", y)?))
            }
            (x, _) => bail!("{} is missing", OPTIONAL[usize::from(x.is_some())]),
        };
        let (squad, team) = (optional(2)?, optional(3)?);
        let hold = row.switch("hold", columns.optional[4])?;

        ensure!(
            (0.0..=MAX_RADIUS).contains(&radius),
            "radius must be from 0 to {MAX_RADIUS}, not {radius}"
        );
        ensure!(speed > 0.0 || goal.is_none(), "a unit with a goal needs a speed above 0");
        let team = if team.is_empty() { "0" } else { team.trim_end_matches(".0") };
        // A name gets a number that no one writes.
        let named = u32::MAX - self.team_numbers.len() as u32;
        let team = team
            .parse()
            .unwrap_or_else(|_| *self.team_numbers.entry(team.to_owned()).or_insert(named));
        let options = AgentOptions::new(speed).radius(radius).team(team).hold(hold);
        self.script.push(ScriptLine::Command(Command::add(position, options)), line);

        let next = self.squads.len();
        let number = if squad.is_empty() {
            next
        } else {
            *self.squad_numbers.entry(squad.to_owned()).or_insert(next)
        };
        if number == next {
            self.squads.push(Squad { goal, line, members: Vec::new() });
        }
        let known = &mut self.squads[number];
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
