//! Plain values, laid out for C.

use gridswarm::{Cell, Point, Rect, Status};

/// A cell, or the position of a unit, which is its top-left cell. x is the column and y the row.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct GsCell {
    pub x: i32,
    pub y: i32,
}

/// A point, in cells: the cell (0, 0) runs from 0 to 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct GsPoint {
    pub x: f64,
    pub y: f64,
}

/// A rectangle of cells.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct GsRect {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

/// How a request or an order ended.
#[repr(u8)]
#[derive(Clone, Copy, Debug)]
pub enum GsStatus {
    /// There is a path.
    Found = 0,
    /// There is none, and this one comes nearest.
    Partial = 1,
    /// The request makes no sense for its grid.
    Invalid = 2,
    /// The start or the goal is outside the grid.
    OutOfBounds = 3,
    /// The unit cannot stand at its start.
    StartBlocked = 4,
    /// A limit on cost, work or nodes stopped the search.
    OverLimit = 5,
    /// No path exists.
    Unreachable = 6,
    /// It was withdrawn from a queue.
    Cancelled = 7,
    /// Edits broke its path twice, and this is the part that can be walked.
    Stale = 8,
    /// Other units are in the way.
    Blocked = 9,
    /// The unit that it chased or fled was removed.
    QuarryGone = 10,
}

impl From<Status> for GsStatus {
    fn from(status: Status) -> Self {
        match status {
            Status::Found => Self::Found,
            Status::Partial => Self::Partial,
            Status::OutOfBounds => Self::OutOfBounds,
            Status::StartBlocked => Self::StartBlocked,
            Status::OverLimit => Self::OverLimit,
            Status::Unreachable => Self::Unreachable,
            Status::Cancelled => Self::Cancelled,
            Status::Stale => Self::Stale,
            Status::Blocked => Self::Blocked,
            Status::QuarryGone => Self::QuarryGone,
            _ => Self::Invalid,
        }
    }
}

macro_rules! same_fields {
    ($ours:ident, $theirs:ident { $($field:ident),* }) => {
        impl From<$ours> for $theirs {
            fn from($ours { $($field),* }: $ours) -> Self {
                Self { $($field),* }
            }
        }

        impl From<$theirs> for $ours {
            fn from($theirs { $($field),* }: $theirs) -> Self {
                Self { $($field),* }
            }
        }
    };
}

same_fields!(GsCell, Cell { x, y });
same_fields!(GsPoint, Point { x, y });
same_fields!(GsRect, Rect { x, y, width, height });

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_status_has_its_name() {
        for status in Status::ALL {
            assert_eq!(format!("{status:?}"), format!("{:?}", GsStatus::from(*status)));
        }
    }
}
