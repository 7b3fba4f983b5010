//! PNG, PGM and BMP images: one pixel a cell.

#[cfg(feature = "bmp")]
mod bmp;
mod pgm;
#[cfg(feature = "png")]
mod png;

use std::collections::BTreeSet;
use std::io::BufReader;
use std::path::Path;

use super::error::{FormatError, FormatErrorKind, unsupported};
use super::legend::{Colour, Legend};
use super::{MapFormat, MapOptions};
use crate::{Cell, Grid, Raster, Rect, Tile};

/// Reads an image as a drawing, whose colours say what each cell is.
pub(super) fn load(path: &Path, options: &MapOptions) -> Result<Grid, FormatError> {
    let image = Image::open(path, options)?;
    let legend = Legend::of_map(path, options)?;
    if legend.colours().next().is_some() {
        return image.to_grid_by(&legend);
    }
    let tile = |cell| if is_dark(image.colour(cell)) { Tile::SOLID } else { Tile::OPEN };
    Ok(Grid::from_fn(image.bounds, tile)?)
}

/// Whether its luma is below half.
fn is_dark(Colour([red, green, blue]): Colour) -> bool {
    299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) < 128_000
}

pub(super) struct Image {
    pub bounds: Rect,
    /// The value of a channel at its brightest, or opaque. Above 255, a value takes two bytes.
    pub white: u16,
    /// Grey or red, green and blue, and perhaps alpha.
    channels: usize,
    /// Row by row, the high byte of a value first.
    bytes: Vec<u8>,
}

impl Image {
    pub fn open(path: &Path, options: &MapOptions) -> Result<Self, FormatError> {
        let file = BufReader::new(options.open(path)?);
        match MapFormat::of(path) {
            Some(MapFormat::Pgm) => pgm::read(file),
            #[cfg(feature = "png")]
            Some(MapFormat::Png) => png::read(file),
            #[cfg(feature = "bmp")]
            Some(MapFormat::Bmp) => bmp::read(file),
            Some(format) if !format.is_built() => Err(format.missing_feature()),
            _ => Err(unsupported!("the image must be a .pgm, .png or .bmp file")),
        }
        .map_err(|kind| kind.in_file(path))
    }

    /// A pixel's red, green, blue and alpha, each from 0 to `white`.
    pub fn pixel(&self, cell: Cell) -> [u16; 4] {
        let first =
            (cell.y as usize * self.bounds.width as usize + cell.x as usize) * self.channels;
        let value = |channel: usize| match (first + channel, self.white) {
            (at, ..=255) => u16::from(self.bytes[at]),
            (at, _) => u16::from_be_bytes([self.bytes[2 * at], self.bytes[2 * at + 1]]),
        };
        let [red, green, blue] =
            if self.channels < 3 { [value(0); 3] } else { [0, 1, 2].map(value) };
        let has_alpha = self.channels.is_multiple_of(2);
        [red, green, blue, if has_alpha { value(self.channels - 1) } else { self.white }]
    }

    /// Each pixel's grey as it is stored, or its red, green or blue if that is the `band`. It is NaN
    /// where the pixel is wholly transparent.
    pub fn greys(&self, band: Option<usize>) -> Result<Raster, FormatErrorKind> {
        let mut coloured = None;
        let greys = Raster::from_fn(self.bounds, |cell| match self.pixel(cell) {
            [.., 0] => f32::NAN,
            pixel @ [red, green, blue, _] => {
                if band.is_none() && (red != green || red != blue) {
                    coloured.get_or_insert(cell);
                }
                f32::from(pixel[band.unwrap_or(0)])
            }
        });
        coloured.map_or(Ok(greys), |cell| {
            Err(unsupported!("the pixel at {cell} is not grey, so it is no one number"))
        })
    }

    /// What a pixel looks like on white paper.
    fn colour(&self, cell: Cell) -> Colour {
        let [colour @ .., alpha] = self.pixel(cell).map(|value| match self.white {
            255 => value,
            u16::MAX => value >> 8,
            white => (u32::from(value) * 255 / u32::from(white)) as u16,
        });
        Colour(colour.map(|level| 255 - ((255 - level) * alpha / 255) as u8))
    }

    /// A grid with a layer for each colour of the legend, named as `#rrggbb`.
    fn to_grid_by(&self, legend: &Legend) -> Result<Grid, FormatError> {
        let (mut present, mut unknown) = (BTreeSet::new(), None);
        let mut grid = Grid::from_fn(self.bounds, |cell| {
            let colour = self.colour(cell);
            let tile = legend.colour_tile(colour).inspect(|_| _ = present.insert(colour));
            unknown = unknown.or(tile.is_none().then_some((colour.0, cell)));
            tile.unwrap_or(Tile::SOLID)
        })?;
        if let Some((colour, cell)) = unknown {
            return Err(FormatErrorKind::UnknownColour { colour, cell }.into());
        }
        for colour in legend.colours() {
            let layer = grid.add_layer(&colour.to_string())?;
            if present.contains(&colour) {
                grid.paste_layer(layer, self.bounds, |cell| self.colour(cell) == colour)?;
            }
        }
        Ok(grid)
    }
}
