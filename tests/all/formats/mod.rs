//! Reading and writing files.

pub mod datasets;
#[cfg(feature = "cli")]
mod drawn_maps;
mod text;
