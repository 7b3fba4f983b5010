//! The header of a CSV request file: where it is, and what its columns mean.

use anyhow::{Context, Result, ensure};
use gridswarm::vocabulary::{Key, Scope};

use crate::cli::text::excerpt;

pub const COORDINATES: [&str; 4] = ["start_x", "start_y", "goal_x", "goal_y"];
pub const EXPECTED: &str = "the header must name start_x, start_y, goal_x and goal_y";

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
}

impl Layout {
    /// The header is the first line that names a coordinate, or else the first line.
    pub fn of(opening: &[u8]) -> Self {
        let (mut offset, mut lines_above, mut has_title) = (0, 0, false);
        let mut stated = None;
        let line_end = if opening.contains(&b'\n') { b'\n' } else { b'\r' };
        for line in opening.split_inclusive(|&byte| byte == line_end) {
            let coordinates = |separator: &u8| {
                let fields = line.split(|byte| byte == separator).map(String::from_utf8_lossy);
                let names = fields.map(|field| column_name(field.trim().trim_matches('"')));
                names.filter(|name| COORDINATES.contains(&name.as_str())).count()
            };
            let separator = stated.into_iter().chain(SEPARATORS).rev().max_by_key(coordinates);
            if let Some(separator) = separator.filter(|separator| coordinates(separator) > 0) {
                return Self { separator, offset, lines_above, has_title };
            }
            match line.strip_prefix(b"\"").unwrap_or(line) {
                [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', byte, ..] => stated = Some(*byte),
                _ => has_title |= line.iter().any(u8::is_ascii_alphanumeric),
            }
            (offset, lines_above) = (offset + line.len(), lines_above + 1);
        }
        Self { separator: b',', offset: 0, lines_above: 0, has_title: false }
    }
}

/// Where each column lies in a row.
pub struct Columns {
    pub coordinates: [usize; 4],
    pub id: Option<usize>,
    pub options: Vec<(usize, &'static Key)>,
    /// The columns that mean nothing here, and their names, which may be empty.
    pub unread: Vec<(usize, String)>,
    pub count: usize,
}

impl Columns {
    pub fn of(header: &[&str]) -> Result<Self> {
        let names: Vec<_> = header.iter().copied().map(column_name).collect();
        let find = |wanted: &str| names.iter().position(|name| name == wanted);
        let (mut options, mut unread) = (Vec::new(), Vec::new());
        for (at, name) in names.iter().enumerate() {
            // An alias gives way: beside `algorithm`, `analyze` prints the `method` that was used.
            let is_read = |key: &&Key| {
                key.scope() != Scope::Index && (key.name() == name || find(key.name()).is_none())
            };
            if let Some(key) = Key::named(name).ok().filter(is_read) {
                options.push((at, key));
            } else if name != "id" && !COORDINATES.contains(&name.as_str()) {
                unread.push((at, excerpt(header[at]).into_owned()));
                continue;
            }
            ensure!(find(name) == Some(at), "the column {name} is given twice");
        }
        let mut coordinates = [0; 4];
        for (at, name) in coordinates.iter_mut().zip(COORDINATES) {
            *at =
                find(name).with_context(|| format!("the column {name} is missing; {EXPECTED}"))?;
        }
        Ok(Self { coordinates, id: find("id"), options, unread, count: header.len() })
    }

    pub fn is_read(&self, at: usize) -> bool {
        let options = self.options.iter().map(|(at, _)| at);
        self.coordinates.iter().chain(&self.id).chain(options).any(|&read| read == at)
    }
}

fn column_name(field: &str) -> String {
    field.to_ascii_lowercase().replace([' ', '-'], "_")
}
