//! The values in a row of a CSV file.

use anyhow::{Context, Result, anyhow, ensure};
use csv::ByteRecord;
use gridswarm::front_end::{boolean, doubtful_mark, excerpt, whole};

/// What R, pandas, NumPy, spreadsheets and databases write where there is no value.
const NO_VALUE: [&str; 9] = ["", "NA", "<NA>", "N/A", "#N/A", "NaN", "None", "NULL", "\\N"];

pub fn is_no_value(text: &str) -> bool {
    NO_VALUE.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// The decimal mark that some numbers show, if they show one and agree.
pub(super) fn decimal_mark<'a>(numbers: impl Iterator<Item = &'a str> + Clone) -> Option<char> {
    let shows = |mark: char| {
        let is_number = |text: &str| text.trim().replace(mark, ".").parse::<f64>().is_ok();
        numbers.clone().any(|it| it.contains(mark) && is_number(it) && doubtful_mark(it).is_none())
    };
    match (shows('.'), shows(',')) {
        (true, false) => Some('.'),
        (false, true) => Some(','),
        _ => None,
    }
}

pub struct Row<'a> {
    pub(super) fields: &'a ByteRecord,
    /// The file's, if its first rows show it.
    pub(super) decimal_mark: Option<char>,
}

impl<'a> Row<'a> {
    /// A field without the space round it. One that a short row lacks is empty.
    pub fn text(&self, at: usize) -> Result<&'a str> {
        let text = str::from_utf8(self.fields.get(at).unwrap_or_default()).map(str::trim);
        text.map_err(|_| anyhow!("field {} is not UTF-8 text; save the file as UTF-8", at + 1))
    }

    /// The same for a column of names that the file may lack. R writes `NA` for no name.
    pub fn optional(&self, at: Option<usize>) -> Result<&'a str> {
        at.map_or(Ok(""), |at| self.text(at)).map(|text| if text == "NA" { "" } else { text })
    }

    /// Whether there is no number or switch in a column that the file may lack.
    pub fn lacks(&self, at: Option<usize>) -> Result<bool> {
        self.optional(at).map(is_no_value)
    }

    pub fn number(&self, name: &str, at: usize) -> Result<f64> {
        self.value(name, at, "a number", |text| text.parse().ok().filter(|it: &f64| it.is_finite()))
    }

    pub fn whole(&self, name: &str, at: usize) -> Result<i32> {
        self.value(name, at, "a whole number of 32 bits", whole)
    }

    /// It is off if it has no value.
    pub fn switch(&self, name: &str, at: Option<usize>) -> Result<bool> {
        match at {
            Some(column) if !self.lacks(at)? => self.value(name, column, "1 or 0", boolean),
            _ => Ok(false),
        }
    }

    /// A number with a decimal point that cannot be mistaken, unless its mark may stand for thousands.
    pub fn with_decimal_point(&self, text: &str) -> Option<String> {
        match doubtful_mark(text) {
            None => Some(text.replace(',', ".")),
            mark => (mark == self.decimal_mark).then(|| text.replace(',', ".") + "0"),
        }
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
        // Among decimal commas, the point of `1.250` is no decimal point.
        let as_it_is =
            parse(text).filter(|_| self.decimal_mark != Some(',') || doubtful_mark(text).is_none());
        as_it_is.or_else(|| parse(&self.with_decimal_point(text)?)).with_context(|| {
            let doubt = doubtful_mark(text).filter(|&mark| Some(mark) != self.decimal_mark);
            let advice = doubt.map(|mark| {
                format!("; its `{mark}` may mark thousands, so leave that out or write two or four decimals")
            });
            format!("{name} must be {expected}, not {:?}{}", excerpt(text), advice.unwrap_or_default())
        })
    }
}
