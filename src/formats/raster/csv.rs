//! A table of numbers alone, with a row of cells on each line.

use std::fs::File;

use super::coding::narrowed;
use crate::Raster;
use crate::formats::error::{FormatError, FormatErrorKind, malformed, quoted};
use crate::formats::header::checked_bounds;
use crate::formats::lines::Lines;

pub(super) fn read(mut lines: Lines<File>) -> Result<Raster, FormatError> {
    let mut table = Table::default();
    while lines.advance_to(|lines| !lines.untrimmed().is_empty())? {
        table.add(lines.untrimmed()).map_err(|kind| lines.error(kind))?;
    }
    let (width, height) = table.written;
    let bounds = checked_bounds(width as u64, height)?;
    let rows = table.values.chunks(table.width.unwrap_or(width)).take(height as usize);
    Ok(Raster::new(bounds, rows.flat_map(|row| &row[..width]).copied().collect())?)
}

#[derive(Default)]
struct Table {
    separator: Option<char>,
    /// The columns and rows up to the last that has any text, which a spreadsheet may leave empty
    /// ones after. Under a header, all count.
    written: (usize, u64),
    has_header: bool,
    /// Whether each row begins with its own number.
    has_index: bool,
    width: Option<usize>,
    height: u64,
    values: Vec<f32>,
}

impl Table {
    fn add(&mut self, line: &str) -> Result<(), FormatErrorKind> {
        // NumPy writes a comment, and Excel names its separator.
        if line.starts_with("# ") || line.starts_with("sep=") {
            return Ok(());
        }
        if self.width.is_none() {
            self.separator = [';', '\t', '|', ','].into_iter().find(|&mark| line.contains(mark));
        }
        let mut fields: Vec<_> = match self.separator {
            Some(mark) => line.split(mark).map(|field| field.trim().trim_matches('"')).collect(),
            None => line.split_whitespace().collect(),
        };
        if self.width.is_none() && self.take_header(&fields)? {
            return Ok(());
        }
        fields.drain(..usize::from(self.has_index));
        let (count, width) = (fields.len(), *self.width.get_or_insert(fields.len()));
        if count != width {
            return Err(malformed!("the row has {count} values, but the first has {width}"));
        }
        self.height += 1;
        checked_bounds(width as u64, self.height)?;
        if let Some(last) = fields.iter().rposition(|field| self.has_header || !field.is_empty()) {
            self.written = (self.written.0.max(last + 1), self.height);
        }
        fields.into_iter().try_for_each(|field| value(field).map(|value| self.values.push(value)))
    }

    /// Says whether the first row only numbers the columns, as pandas and R do.
    fn take_header(&mut self, fields: &[&str]) -> Result<bool, FormatErrorKind> {
        let has_index = fields[0].is_empty();
        let names = &fields[usize::from(has_index)..];
        let counts = |prefix: &str, first: usize| {
            names.iter().zip(first..).all(|(name, number)| *name == format!("{prefix}{number}"))
        };
        let by_pandas = names.len() > 2 && counts("", 0);
        if by_pandas && !has_index {
            return Err(malformed!(
                "the first row counts from 0, so it may name the columns; \
                save the table with header=False, or write these values as 0.0, 1.0 and so on"
            ));
        }
        let is_header = by_pandas || (!names.is_empty() && (counts("V", 1) || counts("X", 1)));
        if is_header {
            (self.has_header, self.has_index, self.width) = (true, has_index, Some(names.len()));
        }
        Ok(is_header)
    }
}

fn value(text: &str) -> Result<f32, FormatErrorKind> {
    if ["", "NA", "N/A", "#N/A", "NULL"].iter().any(|none| text.eq_ignore_ascii_case(none)) {
        return Ok(f32::NAN);
    }
    let number = match text.split_once(',') {
        Some((whole @ ("0" | "-0"), decimals)) => format!("{whole}.{decimals}").parse(),
        Some((_, digits)) if digits.len() == 3 => {
            let text = quoted(text);
            return Err(malformed!("the comma in {text} may group digits; write it with a point"));
        }
        Some((whole, decimals)) => format!("{whole}.{decimals}").parse(),
        None => text.parse(),
    };
    number.map(narrowed).map_err(|_| {
        malformed!("{} is no number; a raster in CSV holds numbers alone", quoted(text))
    })
}
