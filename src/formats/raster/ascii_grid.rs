//! Esri's ASCII grids: a header of keys and values, then the numbers, from the top row down.

use std::collections::HashMap;
use std::fs::File;

use super::Coding;
use super::sidecars::{Metadata, number};
use crate::formats::error::{FormatError, FormatErrorKind, malformed, quoted};
use crate::formats::header::checked_bounds;
use crate::formats::lines::Lines;
use crate::{Raster, Rect};

const KEYS: &str =
    "ncols nrows xllcorner yllcorner xllcenter yllcenter cellsize dx dy nodata_value";

pub(super) struct AsciiGrid {
    lines: Lines<File>,
    header: HashMap<String, f64>,
    bounds: Rect,
}

impl AsciiGrid {
    /// Reads the header.
    pub fn open(mut lines: Lines<File>) -> Result<Self, FormatError> {
        let mut header = HashMap::new();
        while lines.advance()? {
            let (key, value) = lines.key_and_value();
            if cell_value(&key).is_ok() {
                lines.hold();
                break;
            }
            if !KEYS.split(' ').any(|known| known == key) {
                let found = quoted(lines.text());
                return Err(lines.error(malformed!("expected one of `{KEYS}`, found {found}")));
            }
            let value = cell_value(value).map_err(|kind| lines.error(kind))?;
            if header.insert(key.clone(), value).is_some() {
                return Err(lines.error(malformed!("`{key}` is given twice")));
            }
        }
        let side = |key| match header.get(key) {
            Some(&side) if side.fract() == 0.0 => Ok(side as u64),
            _ => Err(malformed!("the header needs `{key}`, with a whole number")),
        };
        let bounds = checked_bounds(side("ncols")?, side("nrows")?)?;
        Ok(Self { lines, header, bounds })
    }

    pub fn metadata(&self) -> Result<Metadata, FormatErrorKind> {
        let get = |key: &str| self.header.get(key).copied();
        let (width, height) = (get("dx").zip(get("dy")))
            .or(get("cellsize").map(|side| (side, side)))
            .ok_or_else(|| malformed!("the header needs `cellsize`, or `dx` and `dy`"))?;
        let edge = |axis: char, side: f64| {
            let by_centre = get(&format!("{axis}llcenter")).map(|centre| centre - side / 2.0);
            get(&format!("{axis}llcorner")).or(by_centre).unwrap_or(0.0)
        };
        let top = edge('y', height) + height * f64::from(self.bounds.height);
        let transform = Some([edge('x', width), width, 0.0, top, 0.0, -height]);
        Ok(Metadata { transform, ..Metadata::default() })
    }

    /// Line ends mean nothing among the numbers. Memory grows with those that are really there.
    pub fn read(mut self, coding: Coding) -> Result<Raster, FormatError> {
        let own = Coding { no_data: self.header.get("nodata_value").copied(), ..Coding::default() };
        let (decode, count) = (coding.or(own).decoder(true), self.bounds.area() as usize);
        let mut values = Vec::new();
        while values.len() <= count && self.lines.advance()? {
            for text in self.lines.text().split_whitespace() {
                values.push(decode(cell_value(text).map_err(|kind| self.lines.error(kind))?));
            }
        }
        let Rect { width, height, .. } = self.bounds;
        let amount = if values.len() < count { "few" } else { "many" };
        Raster::new(self.bounds, values).map_err(|_| {
            self.lines.error(malformed!("there are too {amount} values for {width}×{height}"))
        })
    }
}

/// Nothing groups digits in this format, so a comma is a decimal one, as GDAL takes it.
fn cell_value(text: &str) -> Result<f64, FormatErrorKind> {
    text.parse().or_else(|_| number("the value", &text.replace(',', ".")))
}
