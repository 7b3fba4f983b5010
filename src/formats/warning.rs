//! What a reader passes over, or finds suspect, in a map that it loads all the same.

use super::MapFormat;

/// Something about a map that its user should hear of, although it loaded. See
/// [`MapOptions::on_warning`](super::MapOptions::on_warning).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MapWarning {
    /// Every cell is solid.
    #[error("the map has no open cell")]
    NoOpenCell,
    /// An option was set that this map is not read by.
    #[error("`{option}` does not apply to this {format} map")]
    UnusedOption {
        /// The name of the [`MapOptions`](super::MapOptions) method that set it.
        option: &'static str,
        /// The map's format.
        format: MapFormat,
    },
    /// Solid objects are points or text, or lie where no step from cell to cell meets them.
    #[error("{count} of the objects in {layer:?} are in no cell's way, so they block nothing")]
    ObjectsWithoutCells {
        /// The layer's name.
        layer: String,
        /// How many.
        count: usize,
    },
}
