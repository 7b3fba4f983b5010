//! Positions, and the planes and arrays that hold a value for each.

mod frame;
mod plane;
mod pos;
mod span;

pub(crate) use self::frame::Frame;
pub(crate) use self::plane::{BitPlane, transpose};
pub(crate) use self::pos::{Pos, SECTOR, Sector, SectorBits, bit_range, ones};
pub(crate) use self::span::Span;
