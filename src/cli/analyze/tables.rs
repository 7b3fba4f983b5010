//! Tables for people, in a terminal or on a page.

use std::io::{self, Write};
use std::time::Duration;

const NOTHING: &str = "-";

/// Rows are made when they are wanted, so that a long table takes no memory.
pub struct Table<'a> {
    pub header: Vec<String>,
    /// How many of the first columns are words. The rest are numbers.
    pub word_columns: usize,
    rows: Box<dyn Fn() -> Rows<'a> + 'a>,
}

type Rows<'a> = Box<dyn Iterator<Item = Vec<Field>> + 'a>;

#[derive(Clone)]
pub struct Field {
    pub text: String,
    /// What it sorts by, if that is not its text.
    pub value: Option<f64>,
}

impl Field {
    pub fn number(value: Option<f64>, text: impl Fn(f64) -> String) -> Self {
        Self { text: value.map_or(NOTHING.into(), text), value }
    }
}

impl From<String> for Field {
    fn from(text: String) -> Self {
        Self { text: if text.is_empty() { NOTHING.into() } else { text }, value: None }
    }
}

impl<'a> Table<'a> {
    /// `words` and `numbers` name the columns, with commas between.
    pub fn new<F: Into<Field>>(
        words: &str,
        numbers: &str,
        length: usize,
        row: impl Fn(usize) -> Vec<F> + 'a,
    ) -> Self {
        let row = std::rc::Rc::new(row);
        Self::streamed(words, numbers, move || {
            let row = row.clone();
            (0..length).map(move |index| row(index).into_iter().map(F::into).collect())
        })
    }

    /// The same for rows that can only be made in order.
    pub fn streamed<I: Iterator<Item = Vec<Field>> + 'a>(
        words: &str,
        numbers: &str,
        rows: impl Fn() -> I + 'a,
    ) -> Self {
        let words = words.split_terminator(',');
        let header = words.clone().chain(numbers.split(',')).map(str::to_owned).collect();
        Self { header, word_columns: words.count(), rows: Box::new(move || Box::new(rows())) }
    }

    /// The table without those of these columns of numbers that hold none.
    pub fn without_empty(self, columns: &str) -> Self {
        let is_kept = |(at, name): (usize, &String)| {
            !columns.split(',').any(|column| column == name)
                || self.rows().any(|row| row[at].value.is_some())
        };
        let kept: std::rc::Rc<[bool]> = self.header.iter().enumerate().map(is_kept).collect();
        let Self { header, word_columns, rows } = self;
        let header = only(header, &kept);
        let rows = move || -> Rows<'a> {
            let kept = kept.clone();
            Box::new(rows().map(move |row| only(row, &kept)))
        };
        Self { header, word_columns, rows: Box::new(rows) }
    }

    pub fn is_empty(&self) -> bool {
        self.rows().next().is_none()
    }

    pub fn rows(&self) -> Rows<'a> {
        (self.rows)()
    }

    /// Prints it in columns, and a blank line after it. Without rows it prints nothing.
    pub fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let texts = |row: Vec<Field>| row.into_iter().map(|field| field.text).collect();
        let lines = || [self.header.clone()].into_iter().chain(self.rows().map(texts));
        let mut widths = vec![0; self.header.len()];
        for line in lines() {
            let columns = widths.iter_mut().zip(line);
            columns.for_each(|(width, text)| *width = text.chars().count().max(*width));
        }
        for line in lines() {
            for (column, (text, &width)) in line.iter().zip(&widths).enumerate() {
                let gap = if column == 0 { "" } else { "  " };
                if column < self.word_columns {
                    write!(out, "{gap}{text:<width$}")?;
                } else {
                    write!(out, "{gap}{text:>width$}")?;
                }
            }
            writeln!(out)?;
        }
        writeln!(out)
    }
}

fn only<T>(items: Vec<T>, kept: &[bool]) -> Vec<T> {
    items.into_iter().zip(kept).filter_map(|(item, is_kept)| is_kept.then_some(item)).collect()
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

pub fn time(seconds: f64) -> String {
    format!("{:.1?}", Duration::from_secs_f64(seconds))
}
