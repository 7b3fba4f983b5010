//! Which legs of a path are links.
//!
//! A route is one list of cells, so that a batch needs one buffer and a [`RouteRef`](super::RouteRef)
//! stays `Copy`. The list holds the waypoints and then a cell for each hop, whose `x` is the index of
//! the waypoint that it leaves. While a path is being put together, and may still be reversed, a
//! marker stands between the two ends of each link instead.

use crate::geometry::{Cell, Direction};
use crate::raster::Frame;

/// One move along a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// A step to a neighbouring position.
    Step(Direction),
    /// A [link](crate::Link) to this position.
    Link(Cell),
}

/// The way from one waypoint to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub from: Cell,
    pub to: Cell,
    pub is_link: bool,
}

impl Leg {
    /// The legs between `waypoints`, of which those that begin at `hops`, in order, are links.
    pub fn all(
        waypoints: &[Cell],
        hops: impl IntoIterator<Item = usize>,
    ) -> impl Iterator<Item = Self> {
        let mut hops = hops.into_iter().peekable();
        waypoints.array_windows().enumerate().map(move |(index, &[from, to])| Self {
            from,
            to,
            is_link: hops.next_if_eq(&index).is_some(),
        })
    }

    /// How many moves it takes.
    pub fn length(self) -> u32 {
        let Self { from, to, is_link } = self;
        if is_link { 1 } else { from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)) }
    }

    pub fn moves(self) -> impl Iterator<Item = Move> {
        let step = || Direction::towards(self.from, self.to).map(Move::Step);
        let one = if self.is_link { Some(Move::Link(self.to)) } else { step() };
        one.into_iter().flat_map(move |one| std::iter::repeat_n(one, self.length() as usize))
    }
}

/// What stands between the ends of a link. It is outside the grid, so it is no waypoint.
pub(crate) fn link_marker(frame: Frame) -> Cell {
    Cell::new(frame.0.x.wrapping_sub(1), frame.0.y)
}

/// Turns the path in `cells[first..]`, which has markers, into a route's list. Returns its hops.
pub(crate) fn pack_hops(frame: Frame, cells: &mut Vec<Cell>, first: usize) -> u32 {
    let mut hops = Vec::new();
    for cell in cells.split_off(first) {
        match cell == link_marker(frame) {
            true => hops.push(Cell::new((cells.len() - first - 1) as i32, 0)),
            false => cells.push(cell),
        }
    }
    cells.extend_from_slice(&hops);
    hops.len() as u32
}
