//! Snapshot format 2, which release 0.1.1 wrote. It is frozen.
//!
//! Its body is MessagePack, with fields and variants by name. The names that this module reads must
//! never change, and it imports nothing of the live types. A field with a default is one that
//! format 1 lacks.
//!
//! Migrating is reading a body as these types and writing it under the names of format 3.

pub(crate) mod agents;
mod flow_field;
mod graph;
mod grid;
mod queue;
pub(crate) mod values;

use serde::{Deserialize, Serialize};

use super::{Kind, UNDECODABLE, decode, encode};
use crate::error::SnapshotError;

/// The body in format 3 that holds what `body` does. Agents have a migration of their own.
pub(super) fn migrate(kind: Kind, body: &[u8]) -> Result<Vec<u8>, SnapshotError> {
    match kind {
        Kind::Grid => rewrite::<grid::Grid>(body),
        Kind::Queue => rewrite::<queue::Queue>(body),
        Kind::Agents | Kind::Simulation => Err(UNDECODABLE),
        Kind::Graph => rewrite::<graph::Graph>(body),
        Kind::Chunk => rewrite::<grid::Chunk>(body),
        Kind::EditedChunks => rewrite::<Vec<grid::Chunk>>(body),
        Kind::FlowField => rewrite::<flow_field::FlowField>(body),
    }
}

fn rewrite<'a, T: Deserialize<'a> + Serialize>(body: &'a [u8]) -> Result<Vec<u8>, SnapshotError> {
    Ok(encode(&decode::<T>(body)?, Vec::new()))
}
