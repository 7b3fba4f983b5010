//! What a request file says, whichever its format: requests, edits and calls to prepare.

mod csv_rows;
mod file;
mod json_lines;
mod json_object;

use std::slice;
use std::sync::Arc;

use anyhow::Result;
use gridswarm::formats::{Patch, Query};
use gridswarm::{Cell, Goal, Grid, Rect, Request};
use serde::Serialize;
use serde_json::value::RawValue;

use super::options::{IndexArgs, Options, layer};

pub use file::{RequestFile, at_line};

/// What the flags say, for the lines that do not say otherwise.
#[derive(Clone, Default)]
pub struct Defaults {
    pub options: Arc<Options>,
    pub index: IndexArgs,
}

/// One line of a request file.
pub struct Step {
    pub line: u64,
    pub action: Action,
}

pub enum Action {
    Ask(Ask),
    Edit(Edit),
    Prepare(IndexArgs),
}

/// A request as a file states it.
pub struct Ask {
    pub starts: Starts,
    pub goal: GoalSpec,
    pub options: Arc<Options>,
    pub id: Option<Id>,
    /// The scenario row that it came from.
    pub query: Option<Query>,
}

pub enum Starts {
    One(Cell),
    Group(Vec<Cell>),
}

/// A goal as a file states it, and as `--stats` gives it back.
#[derive(Serialize)]
#[serde(untagged)]
pub enum GoalSpec {
    Cell(Cell),
    Band(Box<Band>),
}

#[derive(Serialize)]
pub struct Band {
    #[serde(flatten)]
    target: Target,
    #[serde(skip_serializing_if = "Option::is_none")]
    min: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<f64>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Target {
    Cells(Vec<Cell>),
    Rect(Rect),
    Layer(String),
}

/// The caller's name for a request, which comes back as it was given.
pub enum Id {
    Text(String),
    /// Any other JSON value, kept as written so that a long number loses no digit.
    Json(Box<RawValue>),
}

pub enum Edit {
    Solid(Rect, bool),
    Weigh(Rect, f32),
    Mark(Rect, String),
    Unmark(Rect, String),
    Patch(Patch),
}

impl Ask {
    fn between(start: Cell, goal: Cell, defaults: &Defaults) -> Self {
        let (starts, goal) = (Starts::One(start), GoalSpec::Cell(goal));
        Self { starts, goal, options: defaults.options.clone(), id: None, query: None }
    }

    pub fn starts(&self) -> &[Cell] {
        match &self.starts {
            Starts::One(start) => slice::from_ref(start),
            Starts::Group(starts) => starts,
        }
    }

    /// How many cells it lists, as a measure of the memory that it takes.
    pub fn listed_cells(&self) -> usize {
        let targets = match &self.goal {
            GoalSpec::Band(band) if let Target::Cells(cells) = &band.target => cells.len(),
            _ => 0,
        };
        self.starts().len().max(1) + targets
    }

    /// The request for `grid`, which gains the mover if that is new.
    pub fn request(&self, grid: &mut Grid) -> Result<Request<'static>> {
        let goal = match &self.goal {
            GoalSpec::Cell(cell) => Goal::cell(*cell),
            GoalSpec::Band(band) => band.goal(grid)?,
        };
        let request = match &self.starts {
            Starts::One(start) => Request::new(*start, goal),
            Starts::Group(starts) => Request::group(starts.iter().copied(), goal),
        };
        self.options.apply(request, grid)
    }
}

impl Band {
    fn goal(&self, grid: &Grid) -> Result<Goal<'static>> {
        let mut goal = match &self.target {
            Target::Cells(cells) => Goal::cells(cells.iter().copied()),
            Target::Rect(rect) => Goal::rect(*rect),
            Target::Layer(name) => Goal::layer(layer(grid, name)?),
        };
        if let Some(min) = self.min {
            goal = goal.at_least(min);
        }
        if let Some(max) = self.max {
            goal = goal.within(max);
        }
        Ok(goal)
    }
}

impl Edit {
    /// Refuses what `apply` would refuse, and changes no cell. `mark` creates its layer here.
    pub fn check(&self, grid: &mut Grid) -> Result<()> {
        match self {
            Self::Weigh(_, weight) => grid.fill_weight(Rect::default(), *weight)?,
            Self::Mark(_, name) => _ = grid.add_layer(name)?,
            Self::Unmark(_, name) => _ = layer(grid, name)?,
            Self::Solid(..) | Self::Patch(_) => {}
        }
        Ok(())
    }

    pub fn apply(&self, grid: &mut Grid) -> Result<()> {
        match self {
            Self::Solid(rect, solid) => grid.fill_solid(*rect, *solid),
            Self::Weigh(rect, weight) => grid.fill_weight(*rect, *weight)?,
            Self::Mark(rect, name) => grid.fill_layer(layer(grid, name)?, *rect, true)?,
            Self::Unmark(rect, name) => grid.fill_layer(layer(grid, name)?, *rect, false)?,
            Self::Patch(patch) => patch.apply(grid)?,
        }
        Ok(())
    }
}
