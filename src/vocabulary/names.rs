//! Finding what a grid holds by its name.

use crate::error::Error;
use crate::{CostMapId, Grid, LayerId, LinkKindId};

/// The layer called `name`, or an error that lists the layers there are.
pub fn layer(grid: &Grid, name: &str) -> Result<LayerId, Error> {
    grid.layer(name).ok_or_else(|| unknown("layer", name, grid.layers()))
}

/// The same for a cost map.
pub fn cost_map(grid: &Grid, name: &str) -> Result<CostMapId, Error> {
    grid.cost_map(name).ok_or_else(|| unknown("cost map", name, grid.cost_maps()))
}

/// The same for a kind of link.
pub(super) fn link_kind(grid: &Grid, name: &str) -> Result<LinkKindId, Error> {
    grid.link_kind(name).ok_or_else(|| unknown("link kind", name, grid.link_kinds()))
}

fn unknown<'a, Id>(
    what: &'static str,
    name: &str,
    known: impl Iterator<Item = (Id, &'a str)>,
) -> Error {
    let known: Vec<_> = known.map(|(_, name)| name).collect();
    Error::unknown(what, name, &format!("one that the grid has: {known:?}"))
}
