//! The optional index that speeds searches up and survives edits.

mod build;
mod landmarks;
mod ranks;

pub(crate) use self::build::build_landmarks;
pub(crate) use self::landmarks::{DirectionalBounds, LANES, LandmarkRange, Landmarks};
use self::ranks::Ranks;
