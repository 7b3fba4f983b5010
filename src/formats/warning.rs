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
    /// The numbers of a raster look like a mask, but were read as weights.
    #[error(
        "every value is 0 or 1, and they are read as weights, so none is a wall; \
        give walls as NaN, or save booleans that are true where open"
    )]
    MaskAsWeights,
    /// This Tiled layer gives walls, and is drawn away from its cells.
    #[error("the offset of the layer {0:?} is ignored")]
    LayerOffset(String),
    /// This name matches tile layers, so the object layers that it matches too are not solid.
    #[error("{0:?} names tile layers, so the object layers under that name are not solid")]
    ObjectsPassedOver(String),
    /// Objects of a solid layer are points, lines or text, or hold no cell's centre.
    #[error("{count} of the objects in {layer:?} hold no cell's centre, so they block nothing")]
    ObjectsWithoutCells {
        /// The layer's name.
        layer: String,
        /// How many.
        count: usize,
    },
    /// No tile of a Tiled map has a property that was named as solid.
    #[error("no tile in the map has the property {name:?}; its tiles have {found:?}")]
    PropertyNotFound {
        /// The property.
        name: String,
        /// The properties that are set on the map's tiles.
        found: Vec<String>,
    },
    /// A ROS map's threshold makes free space of the grey in which unknown space is saved.
    #[error(
        "by its `free_thresh`, the grey 205 of unknown space is free; 0.196 would keep it unknown"
    )]
    UnknownSpaceIsFree,
}
