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
    let (mut turns, frame, mut node) = (Turns::default(), view.frame, open.node(last));
    let mut count = 0;
    loop {
        count += 1;
        let (pos, way) = (node.pos(), node.arrival().map(Way::Step));
        if node.parent == NodeId::NONE {
            turns.pass(frame, pos, None, waypoints);
            return count;
        }
        node = open.node(node.parent);
        let from = node.pos();
        turns.pass(frame, pos, way.or(Some(Way::Link { from })), waypoints);
        // A jump is a sweep and then a ray, and either may be missing.
        let (dx, dy) = (pos.x().abs_diff(from.x()), pos.y().abs_diff(from.y()));
        if let Some(Way::Step(arrival)) = way
            && dx != 0
            && dy != 0
            && !arrival.is_diagonal()
        {
            let ray = if view.mover.corners == Corners::Never { dx } else { dx.abs_diff(dy) };
            let turn = pos.ahead(arrival.opposite(), ray);
            let sweep = Direction::towards(frame.cell(from), frame.cell(turn));
            turns.pass(frame, turn, sweep.map(Way::Step), waypoints);
        }
    }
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
