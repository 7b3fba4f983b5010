//! What a request file says, whichever its format: requests, edits and calls to prepare.

mod csv_rows;
mod file;
mod json_array;
mod json_lines;
mod spool;

use std::slice;
use std::sync::Arc;

use anyhow::Result;
use gridswarm::formats::{Patch, Query};
use gridswarm::vocabulary::{Key, Options, Scope, Target};
use gridswarm::{Cell, Edit, Grid, Request};
use serde_json::value::RawValue;

use super::options::changes_any;

pub use file::{RequestFile, at_line};
pub use json_lines::MAX_LINE_BYTES;

/// One line of a request file.
pub struct Instruction {
    pub line: u64,
    pub action: Action,
}

pub enum Action {
    Ask(Ask),
    Edit(Edit),
    Patch(Patch),
    Prepare(Box<Options>),
}

/// A request as a file states it.
pub struct Ask {
    pub starts: Starts,
    pub target: Target,
    /// Those of the flags are shared by all lines that do not say otherwise.
    pub options: Arc<Options>,
    pub id: Option<Id>,
    /// The scenario row that it came from.
    pub query: Option<Query>,
}

pub enum Starts {
    One(Cell),
    Group(Vec<Cell>),
}

/// The caller's name for a request, which comes back as it was given.
pub enum Id {
    Text(String),
    /// Any other JSON value, kept as written so that a long number loses no digit.
    Json(Box<RawValue>),
}

impl Ask {
    pub fn between(start: Cell, goal: Cell, options: Arc<Options>) -> Self {
        let (starts, target) = (Starts::One(start), Target::Cell(goal));
        Self { starts, target, options, id: None, query: None }
    }

    pub fn starts(&self) -> &[Cell] {
        match &self.starts {
            Starts::One(start) => slice::from_ref(start),
            Starts::Group(starts) => starts,
        }
    }

    /// How many cells it lists, as a measure of the memory that it takes.
    pub fn listed_cells(&self) -> usize {
        let targets = if let Target::Cells(cells) = &self.target { cells.len() } else { 0 };
        self.starts().len().max(1) + targets
    }

    /// The options of its goal that are not at their defaults.
    pub fn goal_keys(&self) -> impl Iterator<Item = &'static Key> {
        self.options.changed().filter(|key| key.scope() == Scope::Goal)
    }

    /// Whether its goal is more than one position to stand on.
    pub fn has_target(&self) -> bool {
        !matches!(self.target, Target::Cell(_)) || self.goal_keys().next().is_some()
    }

    pub fn has_limit(&self) -> bool {
        changes_any(&self.options, &["max_cost", "max_work", "max_nodes"])
    }

    /// The request for `grid`, which gains the mover if that is new.
    pub fn request(&self, grid: &mut Grid) -> Result<Request<'static>> {
        let goal = self.options.goal(&self.target, grid)?;
        let request = match &self.starts {
            Starts::One(start) => Request::new(*start, goal),
            Starts::Group(starts) => Request::group(starts.iter().copied(), goal),
        };
        Ok(self.options.request(request, grid)?)
    }

    /// The same, or why it makes no sense.
    pub fn valid_request(&self, grid: &mut Grid) -> Result<Request<'static>> {
        let request = self.request(grid)?;
        request.validate(grid)?;
        Ok(request)
    }
}

/// Makes way for a line's own values of `keys`. `algorithm` and `bound` choose the method together,
/// so either one overrules both flags.
fn overrule<'a>(options: &mut Options, mut keys: impl Iterator<Item = &'a Key>) -> Result<()> {
    if keys.any(|key| matches!(key.name(), "algorithm" | "bound")) {
        options.set_text("algorithm", &["auto"])?;
        options.set_json("bound", "null")?;
    }
    Ok(())
}
