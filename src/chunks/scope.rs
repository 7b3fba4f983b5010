//! Scopes: the rows by which a service tells its programs what space they share.

use serde::{Deserialize, Serialize};

use super::{Bounds, ChunkCoord, ChunkError, ChunkGridDefinition};

/// What kind of space a scope is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ScopeKind {
    /// Its listed parts and no more, such as the rooms of a dungeon.
    Parts,
    /// A chunk grid, whose payload is the JSON of its definition.
    Grid,
}

/// One box that exists as soon as its scope does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScopePart {
    /// Its name within the scope; a chunk's is `c/x/y/z`.
    pub name: String,
    /// Its box in absolute world coordinates.
    pub bounds: Bounds,
}

/// What is needed to activate a scope.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScopeDefinition {
    /// How to read the payload.
    pub kind: ScopeKind,
    /// Whatever the kind needs besides the parts.
    pub payload: String,
    /// The parts that activation creates.
    pub parts: Vec<ScopePart>,
}

/// The row of an active scope.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScopeInfo {
    /// The name it was activated under.
    pub key: String,
    /// What it was activated with.
    pub definition: ScopeDefinition,
}

impl ChunkGridDefinition {
    /// The scope that activates this grid, if it is [valid](Self::validate). Its one part is the
    /// anchor.
    pub fn to_scope_definition(&self) -> Result<ScopeDefinition, ChunkError> {
        self.validate()?;
        let anchor @ ChunkCoord { x, y, z } = self.normalized_anchor();
        let part =
            ScopePart { name: format!("c/{x}/{y}/{z}"), bounds: self.absolute_bounds_of(anchor) };
        Ok(ScopeDefinition { kind: ScopeKind::Grid, payload: self.to_json(), parts: vec![part] })
    }

    /// The grid that a scope's row describes. There is none if the scope is of another kind, or
    /// if [`from_json`](Self::from_json) refuses its payload.
    pub fn of(scope: &ScopeInfo) -> Option<Self> {
        let ScopeDefinition { kind, payload, .. } = &scope.definition;
        Self::from_json(payload).ok().filter(|_| *kind == ScopeKind::Grid)
    }
}
