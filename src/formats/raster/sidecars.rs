//! The files that GDAL reads beside a raster: `.aux.xml`, a world file, `.prj` and `.msk`.

use std::path::{Path, PathBuf};

use super::Coding;
use crate::formats::error::{FormatError, FormatErrorKind, malformed, quoted};
use crate::formats::georeference::Crs;
use crate::formats::lines::read_text;
use crate::formats::{Georeference, MapOptions};

const MAX_FILE_MIB: u64 = 64;

/// What a file says about a raster, other than its numbers.
#[derive(Default)]
pub(super) struct Metadata {
    pub transform: Option<[f64; 6]>,
    pub crs: Option<Crs>,
    /// Each with its band's index.
    pub codings: Vec<(usize, Coding)>,
}

impl Metadata {
    /// What `NAME.aux.xml` says. It wins over the raster's own file.
    pub fn beside(raster: &Path, options: &MapOptions) -> Result<Self, FormatError> {
        let Some(path) = appended(raster, "aux.xml") else { return Ok(Self::default()) };
        let text = read_text(&path, options, MAX_FILE_MIB)?;
        from_xml(&text).map_err(|error| error.in_file(&path))
    }

    pub fn coding(&self, band: usize) -> Coding {
        let own = self.codings.iter().filter(|(index, _)| *index == band);
        own.fold(Coding::default(), |all, (_, coding)| coding.or(all))
    }

    /// Where the raster lies, if this is what its own file says.
    pub fn georeference(
        self,
        raster: &Path,
        options: &MapOptions,
    ) -> Result<Option<Georeference>, FormatError> {
        let beside = Self::beside(raster, options)?;
        let transform = match beside.transform.or(self.transform) {
            None => world_file(raster, options)?,
            known => known,
        };
        let Some(transform) = transform else { return Ok(None) };
        let mut place = Georeference::new(transform)?;
        place.crs = beside.crs.or(self.crs);
        if let (None, Some(path)) = (&place.crs, existing(raster, "prj")) {
            place = place.with_crs(&read_text(&path, options, MAX_FILE_MIB)?);
        }
        Ok(Some(place))
    }
}

#[cfg(feature = "tiff")]
fn from_xml(text: &str) -> Result<Metadata, FormatError> {
    use crate::formats::xml::{self, Element};

    let coding = |band: Element| {
        let value = |name| band.first(name).map(|value| number(name, &value.text())).transpose();
        let coding = Coding {
            no_data: value("NoDataValue")?,
            scale: value("Scale")?,
            offset: value("Offset")?,
        };
        Ok((band.whole::<usize>("band")?.wrapping_sub(1), coding))
    };
    xml::parse(text, |root| {
        let items = root.all("Metadata").flat_map(|list| list.all("MDI"));
        items.filter_map(|item| item.get("key")).try_for_each(check_item)?;
        let transform = root.first("GeoTransform").map(|list| six_numbers(list.text().split(',')));
        Ok(Metadata {
            transform: transform.transpose()?,
            crs: root.first("SRS").and_then(|wkt| Crs::of_text(&wkt.text())),
            codings: root.all("PAMRasterBand").map(coding).collect::<Result<_, FormatError>>()?,
        })
    })
}

#[cfg(not(feature = "tiff"))]
fn from_xml(_: &str) -> Result<Metadata, FormatError> {
    Err(crate::formats::MapFormat::Tiff.missing_feature().into())
}

/// Refuses the one item of GDAL's metadata that masks cells.
#[cfg(feature = "tiff")]
pub(super) fn check_item(name: &str) -> Result<(), FormatErrorKind> {
    match name {
        "NODATA_VALUES" => Err(crate::formats::error::unsupported!(
            "NODATA_VALUES masks cells by all their bands together; save one band with a no-data value"
        )),
        _ => Ok(()),
    }
}

/// That of `NAME.tif` is `NAME.tfw`, `NAME.tifw` or `NAME.wld`.
fn world_file(raster: &Path, options: &MapOptions) -> Result<Option<[f64; 6]>, FormatError> {
    let own = raster.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let ends: String = own.chars().take(1).chain(own.chars().last()).collect();
    let extensions = [ends + "w", own + "w", "wld".into()];
    let Some(path) = extensions.iter().find_map(|extension| existing(raster, extension)) else {
        return Ok(None);
    };
    let text = read_text(&path, options, MAX_FILE_MIB)?.replace(',', ".");
    let [a, d, b, e, x, y] =
        six_numbers(text.split_whitespace()).map_err(|kind| kind.in_file(&path))?;
    // It gives the centre of the first cell.
    Ok(Some([x - (a + b) / 2.0, a, b, y - (d + e) / 2.0, d, e]))
}

/// The file whose name is the raster's and then `suffix`, if there is one.
pub(super) fn appended(raster: &Path, suffix: &str) -> Option<PathBuf> {
    existing(&raster.with_added_extension("_"), suffix)
}

fn existing(raster: &Path, extension: &str) -> Option<PathBuf> {
    let paths = [extension, &extension.to_uppercase()].map(|case| raster.with_extension(case));
    paths.into_iter().find(|path| path.is_file())
}

fn six_numbers<'a>(texts: impl Iterator<Item = &'a str>) -> Result<[f64; 6], FormatErrorKind> {
    let numbers = texts.take(7).map(|text| number("the georeference", text));
    (numbers.collect::<Result<Vec<_>, _>>()?.try_into())
        .map_err(|_| malformed!("a georeference must be six numbers"))
}

pub(super) fn number(name: &str, text: &str) -> Result<f64, FormatErrorKind> {
    text.trim().parse().map_err(|_| malformed!("{name} {} is no number", quoted(text)))
}
