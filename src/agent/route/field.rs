//! A trip down a flow field, which is read afresh at each cell.

use serde::{Deserialize, Serialize};

use super::stride::{Next, Waypoints};
use crate::flow_field::FlowField;
use crate::geometry::{Cell, Direction};
use crate::grid::Grid;
use crate::layout::Layout;
use crate::route::PathValidator;
use crate::status::Status;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::agent) struct OnField {
    pub number: u32,
    /// The step in hand: the cell that it leaves, and its direction.
    pub step: Option<(Cell, Direction)>,
    pub moving: bool,
}

impl OnField {
    pub fn new(number: u32) -> Self {
        Self { number, step: None, moving: false }
    }
}

pub(in crate::agent) struct DownField<'a> {
    pub trip: &'a mut OnField,
    pub field: &'a FlowField,
    pub grid: &'a Grid,
    pub layout: &'a Layout,
    /// The agent's cell.
    pub cell: Cell,
}

impl Waypoints for DownField<'_> {
    fn next(&mut self) -> Next {
        let Self { field, grid, layout, cell, .. } = *self;
        let validator = grid.view(field.mover()).map(PathValidator::new);
        let open = |&(from, way): &(Cell, Direction)| {
            validator.is_ok_and(|validator| validator.step_cost(from, way).is_some())
        };
        let has_link =
            |exit| validator.is_ok_and(|validator| validator.link_cost(cell, exit).is_some());
        let offered = field.direction(cell).map(|direction| (cell, direction));
        self.trip.step = self.trip.step.filter(open).or(offered.filter(open));
        let next = self.trip.step.and_then(|(from, direction)| from.step(direction));
        let ahead = match (next, offered, field.cost(cell)) {
            (Some(next), ..) => Next::Via(layout.centre(next)),
            (None, Some(_), _) => Next::Wait,
            _ if !grid.can_stand(field.mover(), cell) => Next::Fail(Status::StartBlocked),
            (None, None, Some(_)) => match field.next(cell) {
                Some(exit) if has_link(exit) => Next::Link([cell, exit]),
                Some(_) => Next::Wait,
                None => Next::End(layout.centre(cell), Ok(())),
            },
            (None, None, None) => Next::Fail(Status::Unreachable),
        };
        self.trip.moving = !matches!(ahead, Next::Wait);
        ahead
    }

    fn pass(&mut self) -> Option<Cell> {
        let (from, direction) = self.trip.step.take()?;
        self.cell = from.step(direction)?;
        Some(self.cell)
    }
}
