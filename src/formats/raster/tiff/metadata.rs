//! The tags that GeoTIFF and GDAL add to TIFF.

use tiff::TiffError;
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::{TiffFile, damaged};
use crate::formats::error::{FormatError, FormatErrorKind};
use crate::formats::georeference::{Crs, GeoKeys};
use crate::formats::raster::Coding;
use crate::formats::raster::sidecars::{Metadata, check_item, number};
use crate::formats::xml;

const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// The key that says whether coordinates are of a cell's corner (1) or of its centre (2).
const RASTER_TYPE: u16 = 1025;

impl TiffFile {
    pub fn metadata(&mut self) -> Result<Metadata, FormatError> {
        let directory = self.get(Tag::GeoKeyDirectoryTag, Value::into_u16_vec)?;
        let mut keys = GeoKeys {
            keys: directory.as_chunks().0.iter().skip(1).copied().collect(),
            numbers: self.get(Tag::GeoDoubleParamsTag, Value::into_f64_vec)?,
            text: self.get(Tag::GeoAsciiParamsTag, Value::into_string)?,
        };
        let mut transform = self.transform()?;
        if let (Some([x, a, b, y, d, e]), Some(2)) = (&mut transform, keys.get(RASTER_TYPE)) {
            (*x, *y) = (*x - (*a + *b) / 2.0, *y - (*d + *e) / 2.0);
        }
        keys.keys.retain(|key| key[0] != RASTER_TYPE);
        Ok(Metadata { transform, crs: Crs::of_keys(keys), codings: self.codings()? })
    }

    fn transform(&mut self) -> Result<Option<[f64; 6]>, FormatErrorKind> {
        let size = self.get(Tag::ModelPixelScaleTag, Value::into_f64_vec)?;
        let tie_point = self.get(Tag::ModelTiepointTag, Value::into_f64_vec)?;
        let matrix = self.get(Tag::ModelTransformationTag, Value::into_f64_vec)?;
        Ok(match (&size[..], &tie_point[..], &matrix[..]) {
            (&[width, height, ..], tie_point, _) if width != 0.0 && height != 0.0 => {
                let [column, row, _, x, y] = tie_point.first_chunk().copied().unwrap_or_default();
                // GDAL takes north to be up, whatever the sign says.
                let height = height.abs();
                Some([x - column * width, width, 0.0, y + row * height, 0.0, -height])
            }
            (_, _, &[a, b, _, x, d, e, _, y, ..]) => Some([x, a, b, y, d, e]),
            _ => None,
        })
    }

    fn codings(&mut self) -> Result<Vec<(usize, Coding)>, FormatError> {
        let mut codings = Vec::new();
        let no_data = self.get(Tag::GdalNodata, Value::into_string)?;
        if !no_data.trim().is_empty() {
            let no_data = Some(number("the no-data value", &no_data)?);
            let bands = 0..self.number(Tag::SamplesPerPixel, 1)?.min(u16::MAX.into()) as usize;
            codings.extend(bands.map(|band| (band, Coding { no_data, ..Coding::default() })));
        }
        let items = self.get(GDAL_METADATA, Value::into_string)?;
        if items.trim().is_empty() {
            return Ok(codings);
        }
        xml::parse(&items, |root| {
            for item in root.all("Item") {
                check_item(item.get("name").unwrap_or_default())?;
                let mut coding = Coding::default();
                match item.text_of("role").to_lowercase().as_str() {
                    "scale" => coding.scale = Some(number("the scale", &item.text())?),
                    "offset" => coding.offset = Some(number("the offset", &item.text())?),
                    _ => continue,
                }
                codings.push((item.whole("sample")?, coding));
            }
            Ok(codings)
        })
    }

    /// It is empty if the tag is missing.
    fn get<T: Default>(
        &mut self,
        tag: Tag,
        convert: fn(Value) -> Result<T, TiffError>,
    ) -> Result<T, FormatErrorKind> {
        let value = self.decoder.read_directory_tags(&self.directory).find_tag(tag);
        value.and_then(|value| value.map_or(Ok(T::default()), convert)).map_err(damaged)
    }
}
