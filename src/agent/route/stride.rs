//! Moving from waypoint to waypoint, by exactly rounded arithmetic alone.

use crate::geometry::{Cell, Point};
use crate::status::Status;

/// How a trip ends: with arrival, or with the status that stopped it.
pub(in crate::agent) type Ending = Result<(), Status>;

/// Where a way leads next.
pub(in crate::agent) enum Next {
    Via(Point),
    End(Point, Ending),
    /// The end of a path that is not the end of the trip.
    Pause(Point),
    /// It stands at the first of these ends of a link.
    Link([Cell; 2]),
    Wait,
    Fail(Status),
}

/// Something to follow.
pub(in crate::agent) trait Waypoints {
    fn next(&mut self) -> Next;

    /// Notes that the next point is reached, and says which cell that is, if any.
    fn pass(&mut self) -> Option<Cell>;

    /// Notes that the point of a pause is reached.
    fn pause(&mut self) {}
}

/// One agent's movement in one step.
pub(in crate::agent) struct Stride {
    pub position: Point,
    /// The last cell passed, or the one where it began.
    pub cell: Cell,
    /// The distance that it may still cover.
    pub reach: f64,
    /// The link that it has come to, which ends the stride.
    pub link: Option<[Cell; 2]>,
}

impl Stride {
    /// Goes as far along `way` as it can, turning `near` each waypoint but the last.
    pub fn follow(&mut self, mut way: impl Waypoints, near: f64) -> Option<Ending> {
        loop {
            let (point, ending) = match way.next() {
                Next::Via(point) => (point, None),
                Next::End(point, ending) => (point, Some(ending)),
                Next::Pause(point) => {
                    if self.approach(point, 0.0) {
                        self.cell = way.pass().unwrap_or(self.cell);
                        way.pause();
                    }
                    return None;
                }
                Next::Link(link) => {
                    self.link = Some(link);
                    return None;
                }
                Next::Wait => return None,
                Next::Fail(status) => return Some(Err(status)),
            };
            if point.in_range().is_err() {
                return Some(Err(Status::OutOfBounds));
            }
            if !self.approach(point, if ending.is_some() { 0.0 } else { near }) {
                return None;
            }
            self.cell = way.pass().unwrap_or(self.cell);
            if ending.is_some() {
                return ending;
            }
        }
    }

    /// Moves straight towards `point`, and says whether it came within `near` of it.
    fn approach(&mut self, point: Point, near: f64) -> bool {
        let distance = self.position.distance(point);
        let needed = (distance - near).max(0.0);
        let covered = needed.min(self.reach);
        self.reach -= covered;
        if covered == distance {
            self.position = point;
        } else {
            // The clamp keeps rounding from carrying it past the point.
            let along = |from: f64, to: f64| {
                (from + (to - from) / distance * covered).clamp(from.min(to), from.max(to))
            };
            self.position =
                Point::new(along(self.position.x, point.x), along(self.position.y, point.y));
        }
        covered == needed
    }
}
