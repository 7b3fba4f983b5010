//! Snapshot format 1, which release 0.1.0 wrote. It is frozen.
//!
//! Its body is postcard, which stores fields and variants by their order and has no names. So the
//! order and the types in this module must never change, and it imports nothing of the live types.
//!
//! The names here are those of format 2. Migrating is reading a body by order and writing it by
//! name, after which every field that format 1 lacks takes its default.

mod agents;
mod grid;
mod queue;
mod values;

use serde::{Deserialize, Serialize};

use super::{Kind, UNDECODABLE, encode};
use crate::error::SnapshotError;

/// The body in format 2 that holds what `body` does.
pub(super) fn migrate(kind: Kind, body: &[u8]) -> Result<Vec<u8>, SnapshotError> {
    match kind {
        Kind::Grid => with_names::<grid::Grid>(body),
        Kind::Queue => with_names::<queue::Queue>(body),
        Kind::Agents => with_names::<agents::Agents>(body),
        _ => Err(UNDECODABLE),
    }
}

fn with_names<'a, T: Deserialize<'a> + Serialize>(
    body: &'a [u8],
) -> Result<Vec<u8>, SnapshotError> {
    match postcard::take_from_bytes::<T>(body) {
        Ok((value, [])) => Ok(encode(&value, Vec::new())),
        _ => Err(UNDECODABLE),
    }
}
