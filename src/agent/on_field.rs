//! A trip down a flow field, which is read afresh at each cell.

use serde::{Deserialize, Serialize};

use super::motion::{Course, Heading};
use crate::flow_field::FlowField;
use crate::geometry::{Cell, Direction};
use crate::grid::Grid;
use crate::layout::Layout;
use crate::route::PathValidator;
use crate::status::Status;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OnField {
    pub number: u32,
    /// The step in hand: the cell that it leaves, and its direction.
    step: Option<(Cell, Direction)>,
    pub moving: bool,
}

impl OnField {
    pub fn new(number: u32) -> Self {
        Self { number, step: None, moving: false }
    }

    pub fn is_moving(&self) -> bool {
        self.moving
    }
}

pub(super) struct FieldCourse<'a> {
    pub trip: &'a mut OnField,
    pub field: &'a FlowField,
    pub grid: &'a Grid,
    pub layout: &'a Layout,
    /// The agent's cell.
    pub cell: Cell,
}

impl Course for FieldCourse<'_> {
    fn heading(&mut self) -> Heading {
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
        let heading = match (next, offered, field.cost(cell)) {
            (Some(next), ..) => Heading::Via(layout.centre(next)),
            (None, Some(_), _) => Heading::Wait,
            _ if !grid.can_stand(field.mover(), cell) => Heading::Fail(Status::StartBlocked),
            (None, None, Some(_)) => match field.next(cell) {
                Some(exit) if has_link(exit) => Heading::Link([cell, exit]),
                Some(_) => Heading::Wait,
                None => Heading::End(layout.centre(cell), Ok(())),
            },
            (None, None, None) => Heading::Fail(Status::Unreachable),
        };
        self.trip.moving = !matches!(heading, Heading::Wait);
        heading
    }

    fn pass(&mut self) -> Option<Cell> {
        let (from, direction) = self.trip.step.take()?;
        self.cell = from.step(direction)?;
        Some(self.cell)
    }
}
