//! The header of a CSV file: where it is, and which of its columns are read.

use anyhow::{Context, Result, ensure};

use crate::cli::text::excerpt;

/// The columns that every file of one kind has.
pub type Required<const N: usize = 4> = [&'static str; N];

const SEPARATORS: [u8; 4] = *b",;\t|";

/// What the start of a file says of its layout.
pub struct Layout {
    pub separator: u8,
    /// The bytes before the header's line.
    pub offset: usize,
    /// The lines before it.
    pub lines_above: u64,
    /// Whether those hold more than blanks and Excel's `sep=`.
    pub has_title: bool,
    /// Whether the header is behind a `#`, as NumPy writes it. `offset` is then past that.
    pub is_commented: bool,
}

impl Layout {
    /// The header is the first line that names a required column, or else the first line.
    pub fn of(opening: &[u8], required: &[&str]) -> Self {
        let (mut offset, mut lines_above, mut has_title) = (0, 0, false);
        let mut stated = None;
        let line_end = if opening.contains(&b'\n') { b'\n' } else { b'\r' };
        for line in opening.split_inclusive(|&byte| byte == line_end) {
            let names = match line {
                [b'#', b' ', names @ ..] => names,
                [b'#', names @ ..] if names.first().is_some_and(u8::is_ascii_alphabetic) => names,
                _ => line,
            };
            let named = |separator: &u8| {
                let fields = names.split(|byte| byte == separator).map(String::from_utf8_lossy);
                let names = fields.map(|field| column_name(field.trim().trim_matches('"')));
                names.filter(|name| required.contains(&name.as_str())).count()
            };
            let separator = stated.into_iter().chain(SEPARATORS).rev().max_by_key(named);
            // Any title has spaces, so they separate only where they give every column.
            let spaces = Some(b' ').filter(|space| named(space) >= required.len());
            if let Some(separator) = separator.filter(|separator| named(separator) > 0).or(spaces) {
                let (offset, is_commented) = (offset + line.len() - names.len(), names != line);
                return Self { separator, offset, lines_above, has_title, is_commented };
            }
            match line.strip_prefix(b"\"").unwrap_or(line) {
                [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', byte, ..] => stated = Some(*byte),
                _ => has_title |= line.iter().any(u8::is_ascii_alphanumeric),
            }
            (offset, lines_above) = (offset + line.len(), lines_above + 1);
        }
        Self { separator: b',', offset: 0, lines_above: 0, has_title: false, is_commented: false }
    }
}

/// The columns of a file.
pub struct Header {
    names: Vec<String>,
    read: Vec<usize>,
    /// The other columns that are yet to be mentioned, with their names as typed.
    pub(super) unread: Vec<(usize, String)>,
}

impl Header {
    pub(super) fn new(fields: &[&str]) -> Self {
        let unread = fields.iter().map(|field| excerpt(field)).enumerate().collect();
        Self { names: fields.iter().copied().map(column_name).collect(), read: Vec::new(), unread }
    }

    /// In lower case, with underscores between words.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Where the column of this name lies, if there is one. It counts as read from now on.
    pub fn take(&mut self, name: &str) -> Result<Option<usize>> {
        let mut places = (0..self.names.len()).filter(|&at| self.names[at] == name);
        let place = places.next();
        ensure!(places.next().is_none(), "the column {name} is given twice");
        self.read.extend(place);
        self.unread.retain(|&(at, _)| Some(at) != place);
        Ok(place)
    }

    pub fn take_required<const N: usize>(&mut self, required: Required<N>) -> Result<[usize; N]> {
        let mut places = [0; N];
        for (at, name) in places.iter_mut().zip(required) {
            let missing = || format!("the column {name} is missing; {}", expected(&required));
            *at = self.take(name)?.with_context(missing)?;
        }
        Ok(places)
    }

    pub(super) fn is_read(&self, at: usize) -> bool {
        self.read.contains(&at)
    }
}

pub(super) fn expected(required: &[&str]) -> String {
    let (others, last) = required.split_at(required.len() - 1);
    format!("the header must name {} and {}", others.join(", "), last[0])
}

fn column_name(field: &str) -> String {
    field.to_ascii_lowercase().replace([' ', '-'], "_")
}
