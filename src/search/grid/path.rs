//! From a chain of nodes to waypoints.

use super::Way;
use crate::geometry::{Cell, Direction};
use crate::grid::View;
use crate::movement::Corners;
use crate::raster::{Frame, Pos};
use crate::route::link_marker;
use crate::search::{NodeId, Open};

/// Appends the waypoints from `last` back to where its path began: both ends and every turn,
/// with a marker between the ends of each link. Returns the number of nodes on the way.
pub(crate) fn append_waypoints(
    open: &Open,
    last: NodeId,
    view: &View,
    waypoints: &mut Vec<Cell>,
) -> u64 {
    let mut heading = None;
    let mut leg_ends = |waypoints: &mut Vec<Cell>, end: Pos, direction: Option<Direction>| {
        if direction != heading || direction.is_none() {
            waypoints.push(view.frame.cell(end));
        }
        heading = direction;
    };
    let mut count = 0;
    let mut nodes = open.ancestry(last).inspect(|_| count += 1).peekable();
    while let Some(node) = nodes.next() {
        leg_ends(waypoints, node.pos(), node.arrival());
        let Some(parent) = nodes.peek() else { break };
        let Some(arrival) = node.arrival() else {
            waypoints.push(link_marker(view.frame));
            continue;
        };
        // A jump is a sweep and then a ray, and either may be missing.
        let (dx, dy) =
            (node.pos().x().abs_diff(parent.pos().x()), node.pos().y().abs_diff(parent.pos().y()));
        if dx != 0 && dy != 0 && !arrival.is_diagonal() {
            let ray = if view.mover.corners == Corners::Never { dx } else { dx.abs_diff(dy) };
            let turn = node.pos().ahead(arrival.opposite(), ray);
            leg_ends(
                waypoints,
                turn,
                Direction::towards(view.frame.cell(parent.pos()), view.frame.cell(turn)),
            );
        }
    }
    drop(nodes);
    count
}

/// Picks the waypoints from a path that is given position by position, from either end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Turns {
    heading: Option<Direction>,
}

impl Turns {
    /// The direction of the last step.
    pub fn heading(&self) -> Option<Direction> {
        self.heading
    }

    /// Sees `pos`, and the way between it and the next position unless it is the last.
    #[inline]
    pub fn pass(&mut self, frame: Frame, pos: Pos, way: Option<Way>, waypoints: &mut Vec<Cell>) {
        let heading = if let Some(Way::Step(direction)) = way { Some(direction) } else { None };
        if heading.is_none() || heading != self.heading {
            waypoints.push(frame.cell(pos));
        }
        if let Some(Way::Link { .. }) = way {
            waypoints.push(link_marker(frame));
        }
        self.heading = heading;
    }
}
