//! Finding what a grid holds by its name.

use super::error::{OptionError, excerpt};
use crate::{Grid, LayerId};

/// The layer called `name`, or an error that lists the layers there are.
pub fn layer(grid: &Grid, name: &str) -> Result<LayerId, OptionError> {
    grid.layer(name).ok_or_else(|| unknown("layer", name, grid.layers()))
}

fn unknown<'a, Id>(
    what: &'static str,
    name: &str,
    known: impl Iterator<Item = (Id, &'a str)>,
) -> OptionError {
    let known = known.map(|(_, name)| name.to_owned()).collect();
    OptionError::UnknownName { what, given: excerpt(name), known }
}
