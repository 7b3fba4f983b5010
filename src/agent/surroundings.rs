//! What a step borrows from the game.

use std::fmt;

use super::options::AgentOptions;
use crate::flow_field::FlowField;
use crate::geometry::Cell;
use crate::graph::Graph;
use crate::grid::Grid;
use crate::queue::{Context, Grids};

/// What agents move through. A lone [`Grid`] or [`Graph`] converts to it. An agent whose grid,
/// field or graph is missing fails as [`Invalid`](crate::Status::Invalid).
#[derive(Clone, Copy)]
#[must_use]
pub struct Surroundings<'a> {
    grids: Option<&'a dyn Grids>,
    pub(super) context: &'a dyn Context,
    pub(super) fields: &'a [FlowField],
    pub(super) graph: Option<&'a Graph>,
}

impl Default for Surroundings<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> Surroundings<'a> {
    /// Nothing at all.
    pub const fn new() -> Self {
        Self { grids: None, context: &(), fields: &[], graph: None }
    }

    /// One grid, several, or a [chunked world](crate::chunks::ChunkWorld). With a queue, pass the
    /// same ones to its ticks.
    pub fn grids(self, grids: &'a impl Grids) -> Self {
        Self { grids: Some(grids), ..self }
    }

    /// The agents' predicates and rules, by [tag](crate::AgentOptions::tag). With a queue, pass
    /// the same one to its ticks.
    pub fn context(self, context: &'a impl Context) -> Self {
        Self { context, ..self }
    }

    /// The flow fields that agents [follow](crate::Agents::follow_field), numbered from 0. Each
    /// must be for the mover of the agents that follow it.
    pub fn fields(self, fields: &'a [FlowField]) -> Self {
        Self { fields, ..self }
    }

    /// The waypoint graph.
    pub fn graph(self, graph: &'a Graph) -> Self {
        Self { graph: Some(graph), ..self }
    }

    /// The grid that an agent is on.
    pub(super) fn grid_at(&self, options: &AgentOptions, cell: Cell) -> Option<&'a Grid> {
        self.grids?.grid_for(options.grid, cell)
    }

    /// The grid that has this number, unless that stands for a world of several.
    pub(super) fn whole_grid(&self, number: u32) -> Option<&'a Grid> {
        self.grids?.grid(number)
    }

    /// Whether `number` names `grid` itself, rather than a world of which it is one part.
    pub(super) fn names(&self, number: u32, grid: &Grid) -> bool {
        self.whole_grid(number).is_some_and(|own| std::ptr::eq(own, grid))
    }
}

impl<'a> From<&'a Grid> for Surroundings<'a> {
    fn from(grid: &'a Grid) -> Self {
        Self::new().grids(grid)
    }
}

impl<'a> From<&'a Graph> for Surroundings<'a> {
    fn from(graph: &'a Graph) -> Self {
        Self::new().graph(graph)
    }
}

impl fmt::Debug for Surroundings<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Surroundings").field("fields", &self.fields))
            .field("graph", &self.graph)
            .finish_non_exhaustive()
    }
}
