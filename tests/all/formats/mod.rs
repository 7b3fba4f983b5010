//! Reading and writing files.

pub mod datasets;
#[cfg(feature = "cli")]
mod drawn_maps;
#[cfg(feature = "cli")]
mod options;
#[cfg(feature = "cli")]
mod rasters;
#[cfg(feature = "cli")]
mod ros;
#[cfg(feature = "cli")]
mod support;
mod text;
#[cfg(feature = "cli")]
mod text_rasters;
mod tiled;
mod tiled_choices;
#[cfg(feature = "cli")]
mod tiled_objects;
