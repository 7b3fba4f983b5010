//! The kinds of map file, and the extensions that name them.

use std::fmt;
use std::path::Path;

use super::error::{FormatErrorKind, unsupported};

/// A kind of map file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MapFormat {
    /// `.map`: one symbol a cell. See [`SymbolMap`](super::SymbolMap).
    MovingAi,
    /// `.png`, with the `png` feature. Dark pixels are solid, unless the
    /// [`Legend`](super::Legend) names colours or [values](super::MapOptions::values) are asked for.
    Png,
    /// `.pgm`: a grey image, read as a PNG is.
    Pgm,
    /// `.tmx`, `.tmj` or `.json`, with the `tiled` feature. The options say what is solid: see
    /// [`MapOptions::solid_layer`](super::MapOptions::solid_layer).
    Tiled,
    /// `.npy`, with the `npy` feature: an array of weights, or of booleans that are true where open.
    Npy,
    /// `.tif` or `.tiff`, with the `tiff` feature: one band of weights.
    Tiff,
    /// `.yaml` or `.yml`, with the `ros` feature: a ROS occupancy map, whose unknown space is solid.
    Ros,
    /// `.bmp`, with the `bmp` feature: an image, read as a PNG is.
    Bmp,
    /// `.asc`: weights in Esri's ASCII grid.
    AsciiGrid,
    /// `.csv` or `.tsv`: weights in a table of numbers alone.
    Csv,
}

impl MapFormat {
    const ALL: [Self; 10] = [
        Self::MovingAi,
        Self::Png,
        Self::Pgm,
        Self::Tiled,
        Self::Npy,
        Self::Tiff,
        Self::Ros,
        Self::Bmp,
        Self::AsciiGrid,
        Self::Csv,
    ];

    /// The format that the extension of `path` names, in any letter case.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        let own = path.as_ref().extension()?;
        let has_it =
            |format: &Self| format.extensions().iter().any(|e| own.eq_ignore_ascii_case(e));
        Self::ALL.into_iter().find(has_it)
    }

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::MovingAi => &["map"],
            Self::Png => &["png"],
            Self::Pgm => &["pgm"],
            Self::Tiled => &["tmx", "tmj", "json"],
            Self::Npy => &["npy"],
            Self::Tiff => &["tif", "tiff"],
            Self::Ros => &["yaml", "yml"],
            Self::Bmp => &["bmp"],
            Self::AsciiGrid => &["asc"],
            Self::Csv => &["csv", "tsv"],
        }
    }

    /// The feature that it needs, and whether that is on.
    fn feature(self) -> (&'static str, bool) {
        match self {
            Self::Bmp => ("bmp", cfg!(feature = "bmp")),
            Self::Npy => ("npy", cfg!(feature = "npy")),
            Self::Png => ("png", cfg!(feature = "png")),
            Self::Ros => ("ros", cfg!(feature = "ros")),
            Self::Tiff => ("tiff", cfg!(feature = "tiff")),
            Self::Tiled => ("tiled", cfg!(feature = "tiled")),
            _ => ("", true),
        }
    }

    pub(super) fn is_built(self) -> bool {
        self.feature().1
    }

    pub(super) fn missing_feature(self) -> FormatErrorKind {
        unsupported!("this needs the `{}` feature", self.feature().0)
    }

    /// Every format with its extensions, for a message.
    pub(super) fn list() -> String {
        Self::ALL.map(|format| format!("{format} (.{})", format.extensions().join(" ."))).join(", ")
    }
}

impl fmt::Display for MapFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MovingAi => "Moving AI",
            Self::Png => "PNG",
            Self::Pgm => "PGM",
            Self::Tiled => "Tiled",
            Self::Npy => "NumPy",
            Self::Tiff => "TIFF",
            Self::Ros => "ROS",
            Self::Bmp => "BMP",
            Self::AsciiGrid => "ASCII grid",
            Self::Csv => "CSV",
        })
    }
}
