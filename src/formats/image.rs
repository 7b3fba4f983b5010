//! PNG images as maps: one pixel a cell.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use png::{Decoder, DecodingError, Transformations};

use super::error::{FormatError, FormatErrorKind, malformed};
use super::header::checked_side;
use super::legend::{Colour, Legend};
use crate::{Cell, Grid, Rect, Tile};

pub(super) fn load(path: &Path, legend: &Legend) -> Result<Grid, FormatError> {
    let image = Image::read(path)?;
    let legend = legend.over_file_beside(path)?;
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

struct Image {
    bounds: Rect,
    /// Grey or red, green and blue, and perhaps alpha: a byte each.
    channels: usize,
    bytes: Vec<u8>,
}

impl Image {
    fn read(path: &Path) -> Result<Self, FormatErrorKind> {
        let mut decoder = Decoder::new(BufReader::new(File::open(path)?));
        decoder.set_transformations(Transformations::normalize_to_color8());
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
        let width = checked_side("width", width.into())?;
        let bounds = Rect::new(0, 0, width, checked_side("height", height.into())?);

        let mut reader = decoder.read_info().map_err(damaged)?;
        // Zeroed pages cost nothing until they are filled, so a header cannot claim memory.
        let mut bytes = (reader.output_buffer_size())
            .and_then(|size| bytemuck::allocation::try_zeroed_vec(size).ok())
            .ok_or(io::Error::from(io::ErrorKind::OutOfMemory))?;
        let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
        if (frame.width, frame.height) != (bounds.width, bounds.height) {
            return Err(malformed!("the image's first frame does not fill it"));
        }
        Ok(Self { bounds, channels: frame.color_type.samples(), bytes })
    }

    /// What a pixel looks like on white paper.
    fn colour(&self, cell: Cell) -> Colour {
        let index = cell.y as usize * self.bounds.width as usize + cell.x as usize;
        let (colour, alpha) = match self.bytes[index * self.channels..][..self.channels] {
            [grey] => ([grey; 3], u8::MAX),
            [grey, alpha] => ([grey; 3], alpha),
            [red, green, blue] => ([red, green, blue], u8::MAX),
            [red, green, blue, alpha] => ([red, green, blue], alpha),
            _ => unreachable!("a PNG has one to four channels"),
        };
        Colour(colour.map(|level| 255 - (u16::from(255 - level) * u16::from(alpha) / 255) as u8))
    }

    /// A grid with a layer for each colour of the legend, named as `#rrggbb`.
    fn to_grid_by(&self, legend: &Legend) -> Result<Grid, FormatError> {
        let (mut present, mut unknown) = (BTreeSet::new(), None);
        let mut grid = Grid::from_fn(self.bounds, |cell| {
            let colour = self.colour(cell);
            legend.colour_tile(colour).inspect(|_| _ = present.insert(colour)).unwrap_or_else(
                || {
                    unknown
                        .get_or_insert(FormatErrorKind::UnknownColour { colour: colour.0, cell });
                    Tile::SOLID
                },
            )
        })?;
        if let Some(kind) = unknown {
            return Err(kind.into());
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

fn damaged(error: DecodingError) -> FormatErrorKind {
    malformed!("the file cannot be read as a PNG image: {error}")
}
