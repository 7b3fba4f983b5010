//! TIFF and GeoTIFF files, read as GDAL reads them.
//!
//! The `tiff` crate reads the tags, but the pixels are decoded here. The crate refuses palettes
//! and masks, inverts values if 0 is white, takes a tile that is left out for one at the start of
//! the file, and needs a C compiler for Zstandard.

mod compression;
mod image;
mod metadata;
mod write;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use tiff::decoder::Decoder;
use tiff::tags::Tag;
use tiff::{Directory, TiffError};

use super::sidecars::{Metadata, appended};
use super::{Band, chosen_band};
use crate::formats::MapOptions;
use crate::formats::error::{FormatError, FormatErrorKind, malformed, unsupported};
use crate::{Cell, Raster};
use image::Image;
pub use write::write_geotiff;

/// Images after the first are looked at only to find its mask.
const MAX_IMAGES: usize = 1024;

pub(super) struct TiffFile {
    decoder: Decoder<BufReader<File>>,
    /// The tags of the image in hand.
    directory: Directory,
}

impl TiffFile {
    pub fn open(path: &Path, options: &MapOptions) -> Result<Self, FormatError> {
        let mut decoder = Decoder::new(BufReader::new(options.open(path)?)).map_err(damaged)?;
        let first = decoder.ifd_pointer().ok_or_else(|| malformed!("the file has no image"))?;
        Ok(Self { directory: decoder.read_directory(first).map_err(damaged)?, decoder })
    }

    fn numbers(&mut self, tag: Tag) -> Result<Vec<u64>, FormatErrorKind> {
        let mut tags = self.decoder.read_directory_tags(&self.directory);
        Ok(tags.find_tag_unsigned_vec(tag).map_err(damaged)?.unwrap_or_default())
    }

    fn number(&mut self, tag: Tag, default: u64) -> Result<u64, FormatErrorKind> {
        Ok(self.numbers(tag)?.first().copied().unwrap_or(default))
    }

    /// Goes on to the mask of the first image, if the file has one.
    fn find_mask(&mut self) -> Result<bool, FormatErrorKind> {
        /// That of an overview has the lowest bit set too.
        const MASK: u64 = 4;
        for _ in 0..MAX_IMAGES {
            let Some(next) = self.directory.next() else { break };
            self.directory = self.decoder.read_directory(next).map_err(damaged)?;
            if self.number(Tag::NewSubfileType, 0)? & (MASK | 1) == MASK {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A band of the image in hand, with 0 for each cell that it hides.
    fn mask(&mut self, band: usize) -> Result<Raster, FormatErrorKind> {
        let image = Image::of(self)?;
        image.read(self, if image.bands == 1 { 0 } else { band }, 0.0, |stored| stored as f32)
    }
}

pub(super) fn read(path: &Path, options: &MapOptions) -> Result<Band, FormatError> {
    let mut file = TiffFile::open(path, options)?;
    let (image, own) = (Image::of(&mut file)?, file.metadata()?);
    let band = chosen_band(options, image.bands, image.alpha)?;
    let coding = Metadata::beside(path, options)?.coding(band).or(own.coding(band));
    let left_out = own.coding(band).no_data.unwrap_or(0.0);
    let mut raster = image.read(&mut file, band, left_out, coding.decoder(image.is_float()))?;
    let alpha = image.alpha.filter(|&alpha| alpha != band);
    let alpha = alpha.map(|alpha| file.mask(alpha)).transpose()?;
    let mask =
        if file.find_mask()? { Some(file.mask(band)?) } else { sidecar(path, band, options)? };

    // GDAL obeys only the first that a file has of a mask, a no-data value and an alpha band. If
    // another hides more, then either a route would cross it or the raster would differ from GDAL's.
    if let Some(mask) = &mask {
        if coding.no_data.is_some_and(|value| !value.is_nan())
            && let Some(cell) = first_where(&raster, mask, |has_data, shown| !has_data && shown)
        {
            let cause = unsupported!(
                "the cell {cell} has the no-data value, but the mask says that it has data; remove one of the two"
            );
            return Err(cause.into());
        }
        hide(&mut raster, mask)?;
    }
    if let Some(alpha) = &alpha {
        if mask.is_none() && coding.no_data.is_none() && image.has_mask_in_alpha() {
            hide(&mut raster, alpha)?;
        }
        if let Some(cell) = first_where(&raster, alpha, |has_data, shown| has_data && !shown) {
            let cause = unsupported!(
                "the alpha band hides the cell {cell}, which GDAL reads as data; give such cells a no-data value"
            );
            return Err(cause.into());
        }
    }
    Ok(Band { raster, is_mask: image.bits == 1 })
}

/// The first cell that passes `test`, given whether it has data and whether `mask` shows it.
fn first_where(raster: &Raster, mask: &Raster, test: fn(bool, bool) -> bool) -> Option<Cell> {
    let mut cells = raster.values().iter().zip(mask.values());
    cells.position(|(value, &shown)| test(!value.is_nan(), shown != 0.0)).map(|at| raster.cell(at))
}

/// The mask in `NAME.msk`, which GDAL reads beside a raster of any format.
pub(super) fn sidecar(
    raster: &Path,
    band: usize,
    options: &MapOptions,
) -> Result<Option<Raster>, FormatError> {
    let Some(path) = appended(raster, "msk") else { return Ok(None) };
    let mask = TiffFile::open(&path, options).and_then(|mut file| Ok(file.mask(band)?));
    mask.map(Some).map_err(|error| error.in_file(&path))
}

pub(super) fn hide(raster: &mut Raster, mask: &Raster) -> Result<(), FormatErrorKind> {
    if mask.bounds() != raster.bounds() {
        return Err(malformed!("the mask covers {}, not {}", mask.bounds(), raster.bounds()));
    }
    let cells = raster.values_mut().iter_mut().zip(mask.values());
    cells.filter(|(_, shown)| **shown == 0.0).for_each(|(value, _)| *value = f32::NAN);
    Ok(())
}

fn damaged(error: TiffError) -> FormatErrorKind {
    malformed!("the file cannot be read as a TIFF image: {error}")
}
