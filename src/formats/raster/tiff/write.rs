//! Writing GeoTIFF files.

use std::io::{self, Cursor, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use tiff::TiffResult;
use tiff::encoder::{DirectoryEncoder, TiffEncoder, TiffKindStandard};
use tiff::tags::Tag;

use crate::formats::Georeference;
use crate::formats::raster::RasterValue;
use crate::{Raster, Rect};

const STRIP_BYTES: usize = 1 << 18;

/// Writes `raster` as a TIFF file, which with a `place` is a GeoTIFF that lies there.
///
/// The no-data value of floats is NaN, which infinity becomes too. That of `i32` is -1, which
/// stands for no label, and `u32` has none.
pub fn write_geotiff<T: RasterValue>(
    mut out: impl Write,
    raster: &Raster<T>,
    place: Option<&Georeference>,
) -> io::Result<()> {
    let width = raster.bounds().width.max(1) as usize;
    let rows = (STRIP_BYTES / size_of::<T>()).div_ceil(width);
    let pack = |strip: &[T]| {
        let values: Vec<_> = strip.iter().map(|value| value.or_no_data()).collect();
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(bytemuck::cast_slice(&values)).and_then(|()| encoder.finish())
    };
    let strips = raster.values().chunks(rows * width).map(pack).collect::<io::Result<_>>()?;
    let image =
        Image { bounds: raster.bounds(), code: T::CODE, size: size_of::<T>(), rows, strips };
    out.write_all(&image.encode(place).map_err(io::Error::other)?)
}

struct Image {
    bounds: Rect,
    /// NumPy's name for the type, and its bytes.
    code: &'static str,
    size: usize,
    /// In a strip.
    rows: usize,
    strips: Vec<Vec<u8>>,
}

impl Image {
    fn encode(self, place: Option<&Georeference>) -> TiffResult<Vec<u8>> {
        const DEFLATE: u16 = 8;
        let mut file = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut file)?;
        let mut tags = encoder.image_directory()?;
        let (mut offsets, mut lengths) = (Vec::new(), Vec::new());
        for strip in self.strips {
            offsets.push(u32::try_from(tags.write_data(&strip[..])?)?);
            lengths.push(u32::try_from(strip.len())?);
        }
        tags.write_tag(Tag::StripOffsets, &offsets[..])?;
        tags.write_tag(Tag::StripByteCounts, &lengths[..])?;
        tags.write_tag(Tag::ImageWidth, self.bounds.width)?;
        tags.write_tag(Tag::ImageLength, self.bounds.height)?;
        tags.write_tag(Tag::RowsPerStrip, self.rows as u32)?;
        let (format, no_data) = match &self.code[..1] {
            "f" => (3, Some("nan")),
            "i" => (2, Some("-1")),
            _ => (1, None),
        };
        for (tag, value) in [
            (Tag::BitsPerSample, 8 * self.size as u16),
            (Tag::Compression, DEFLATE),
            (Tag::PhotometricInterpretation, 1),
            (Tag::SamplesPerPixel, 1),
            (Tag::SampleFormat, format),
        ] {
            tags.write_tag(tag, value)?;
        }
        no_data.map_or(Ok(()), |text| tags.write_tag(Tag::GdalNodata, text))?;
        place.map_or(Ok(()), |place| write_place(&mut tags, place))?;
        tags.finish()?;
        Ok(file.into_inner())
    }
}

fn write_place(
    tags: &mut DirectoryEncoder<&mut Cursor<Vec<u8>>, TiffKindStandard>,
    place: &Georeference,
) -> TiffResult<()> {
    match place.transform() {
        [x, width, 0.0, y, 0.0, height] if width > 0.0 && height < 0.0 => {
            tags.write_tag(Tag::ModelPixelScaleTag, &[width, -height, 0.0][..])?;
            tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, x, y, 0.0][..])?;
        }
        [x, a, b, y, d, e] => {
            let matrix = [[a, b, 0.0, x], [d, e, 0.0, y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
            tags.write_tag(Tag::ModelTransformationTag, matrix.as_flattened())?;
        }
    }
    let Some(mut keys) = place.crs.as_ref().map(|crs| crs.to_keys()) else { return Ok(()) };
    keys.keys.insert(0, [1, 1, 0, keys.keys.len() as u16]);
    tags.write_tag(Tag::GeoKeyDirectoryTag, keys.keys.as_flattened())?;
    if !keys.numbers.is_empty() {
        tags.write_tag(Tag::GeoDoubleParamsTag, &keys.numbers[..])?;
    }
    if !keys.text.is_empty() {
        // Keys count bytes, so each must stay one.
        let ascii =
            keys.text.bytes().map(|byte| char::from(if byte.is_ascii() { byte } else { b'_' }));
        tags.write_tag(Tag::GeoAsciiParamsTag, ascii.collect::<String>().as_str())?;
    }
    Ok(())
}
