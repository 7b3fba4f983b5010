//! The values in a row of a CSV file.

use anyhow::{Context, Result, anyhow, ensure};
use csv::ByteRecord;
use gridswarm::front_end::{boolean, excerpt, whole};

pub struct Row<'a>(pub(super) &'a ByteRecord);

impl<'a> Row<'a> {
    /// A field without the space round it. One that a short row lacks is empty.
    pub fn text(&self, at: usize) -> Result<&'a str> {
        let text = str::from_utf8(self.0.get(at).unwrap_or_default()).map(str::trim);
        text.map_err(|_| anyhow!("field {} is not UTF-8 text; save the file as UTF-8", at + 1))
    }

    /// The same for a column that the file may lack. R writes `NA` for an empty field.
    pub fn optional(&self, at: Option<usize>) -> Result<&'a str> {
        at.map_or(Ok(""), |at| self.text(at)).map(|text| if text == "NA" { "" } else { text })
    }

    pub fn number(&self, name: &str, at: usize) -> Result<f64> {
        self.value(name, at, "a number", |text| text.parse().ok().filter(|it: &f64| it.is_finite()))
    }

    pub fn whole(&self, name: &str, at: usize) -> Result<i32> {
        self.value(name, at, "a whole number of 32 bits", whole)
    }

    /// It is off if its field is empty.
    pub fn switch(&self, name: &str, at: Option<usize>) -> Result<bool> {
        match at {
            Some(at) if !self.optional(Some(at))?.is_empty() => {
                self.value(name, at, "1 or 0", boolean)
            }
            _ => Ok(false),
        }
    }

    /// A number that has a decimal comma, unless that could as well mark thousands.
    pub fn with_decimal_point(&self, text: &str) -> Option<String> {
        let (whole, decimals) = text.split_once(',').filter(|(_, decimals)| decimals.len() != 3)?;
        Some(format!("{whole}.{decimals}"))
    }

    fn value<T>(
        &self,
        name: &str,
        at: usize,
        expected: &str,
        parse: fn(&str) -> Option<T>,
    ) -> Result<T> {
        let text = self.text(at)?;
        ensure!(!text.is_empty(), "{name} is missing");
        let value = parse(text).or_else(|| parse(&self.with_decimal_point(text)?));
        value.with_context(|| format!("{name} must be {expected}, not {:?}", excerpt(text)))
    }
}
