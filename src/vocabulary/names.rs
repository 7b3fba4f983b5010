//! Finding what a grid holds by its name.

use super::error::{OptionError, excerpt};
use crate::{CostMapId, Grid, LayerId, LinkKindId};

/// The layer called `name`, or an error that lists the layers there are.
pub fn layer(grid: &Grid, name: &str) -> Result<LayerId, OptionError> {
    grid.layer(name).ok_or_else(|| unknown("layer", name, grid.layers()))
}

/// The same for a cost map.
pub fn cost_map(grid: &Grid, name: &str) -> Result<CostMapId, OptionError> {
    grid.cost_map(name).ok_or_else(|| unknown("cost map", name, grid.cost_maps()))
}

/// The same for a kind of link.
pub fn link_kind(grid: &Grid, name: &str) -> Result<LinkKindId, OptionError> {
    grid.link_kind(name).ok_or_else(|| unknown("link kind", name, grid.link_kinds()))
}

fn unknown<'a, Id>(
    what: &'static str,
    name: &str,
    known: impl Iterator<Item = (Id, &'a str)>,
) -> OptionError {
    let known = known.map(|(_, name)| name.to_owned()).collect();
    OptionError::UnknownName { what, given: excerpt(name), known }
}
