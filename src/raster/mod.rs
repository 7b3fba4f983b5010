//! Positions, and the planes and arrays that hold a value for each.

mod array;
mod bands;
mod digests;
mod frame;
mod pieces;
mod plane;
mod pos;
mod span;
mod values;

pub use self::array::Raster;
pub(crate) use self::bands::{BAND, Bands, load_word, merge_word};
pub(crate) use self::frame::Frame;
pub(crate) use self::pieces::{Pieces, ensure_memory};
pub(crate) use self::plane::{BitPlane, transpose};
pub(crate) use self::pos::{Pos, SECTOR, Sector, SectorBits, bit_range, ones};
pub(crate) use self::span::Span;
pub(crate) use self::values::{SectorValues, ValuePlane};
