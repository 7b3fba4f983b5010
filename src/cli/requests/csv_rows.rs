//! Requests as CSV: a header, then a start and a goal a row.

use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::{ByteRecord, Position, ReaderBuilder};
use gridswarm::Cell;

use super::{Action, Ask, Defaults, Id, Step, at_line};
use crate::cli::text::excerpt;

const COORDINATES: [&str; 4] = ["start_x", "start_y", "goal_x", "goal_y"];
const EXPECTED: &str = "the header must name start_x, start_y, goal_x, goal_y and, if you like, id";

const MAX_ROW_BYTES: u64 = 1 << 20;
/// How far the reader runs ahead of its row.
const BUFFER_BYTES: usize = 8 << 10;

pub fn read(
    mut text: impl BufRead,
    path: &Path,
    defaults: &Defaults,
    mut visit: impl FnMut(Step) -> Result<()>,
) -> Result<()> {
    let mut opening = Vec::new();
    (&mut text).take(4096).read_to_end(&mut opening)?;
    // No column's name holds a separator, so the first one in the file is the header's.
    let separator = opening.iter().copied().find(|byte| b",;\t|".contains(byte)).unwrap_or(b',');
    let line_end = if opening.contains(&b'\r') { b"\r" } else { b"\n" };
    let mut reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(BUFFER_BYTES)
        .from_reader(opening.chain(text).chain(&line_end[..]).take(0));

    let (mut row, mut columns) = (ByteRecord::new(), None::<Columns>);
    loop {
        // The reader holds a whole row however long it is, so each row has its own allowance.
        reader.get_mut().set_limit(MAX_ROW_BYTES + BUFFER_BYTES as u64);
        let more = reader.read_byte_record(&mut row).with_context(|| path.display().to_string())?;
        if reader.get_ref().limit() == 0 {
            let line = reader.position().line() - line_feeds(&row);
            let too_long =
                anyhow!("the row is longer than 1 MiB, or a quote in it is never closed");
            return at_line(Err(too_long), path, line);
        }
        if !more {
            break;
        }
        if row.as_slice().trim_ascii().is_empty() {
            continue;
        }
        let line = first_line(&row, reader.position(), line_end == b"\r");
        // An open quote would swallow the rows after it without a word.
        ensure!(
            !row.as_slice().contains(&b'\n'),
            "{}:{line}: a quote is never closed on its line",
            path.display()
        );
        match &columns {
            None => columns = Some(at_line(Columns::of_header(&row), path, line)?),
            Some(columns) => {
                let ask = at_line(columns.ask(&row, defaults), path, line)?;
                visit(Step { line, action: Action::Ask(ask) })?;
            }
        }
    }
    ensure!(columns.is_some(), "{}: the file is empty; {EXPECTED}", path.display());
    Ok(())
}

/// The line on which `row` begins. The row's own position lies before any blank lines above it, so
/// this counts back from its `end`. The reader counts `\n` alone, and stops before one after `\r`.
fn first_line(row: &ByteRecord, end: &Position, carriage_returns: bool) -> u64 {
    let past_line_end = !carriage_returns && !row.as_slice().ends_with(b"\n");
    (end.line() - line_feeds(row) - u64::from(past_line_end)).max(end.record())
}

fn line_feeds(row: &ByteRecord) -> u64 {
    row.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64
}

/// Where each column lies in a row.
struct Columns {
    coordinates: [usize; 4],
    id: Option<usize>,
}

impl Columns {
    fn of_header(header: &ByteRecord) -> Result<Self> {
        let names: Vec<_> = (0..header.len())
            .map(|at| Ok(field(header, at)?.to_ascii_lowercase().replace([' ', '-'], "_")))
            .collect::<Result<_>>()?;
        let find = |wanted: &str| names.iter().position(|name| name == wanted);
        for (at, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            if name != "id" && !COORDINATES.contains(&name.as_str()) {
                bail!("unknown column {:?}; {EXPECTED}", excerpt(field(header, at)?));
            }
            ensure!(find(name) == Some(at), "the column {name} is given twice");
        }
        let mut coordinates = [0; 4];
        for (at, name) in coordinates.iter_mut().zip(COORDINATES) {
            *at =
                find(name).with_context(|| format!("the column {name} is missing; {EXPECTED}"))?;
        }
        Ok(Self { coordinates, id: find("id") })
    }

    fn ask(&self, row: &ByteRecord, defaults: &Defaults) -> Result<Ask> {
        for at in (0..row.len()).filter(|at| !self.coordinates.contains(at) && self.id != Some(*at))
        {
            let value = field(row, at)?;
            ensure!(
                value.is_empty(),
                "field {} holds {:?}, but the header names no such column",
                at + 1,
                excerpt(value)
            );
        }
        let number =
            |column: usize| coordinate(COORDINATES[column], field(row, self.coordinates[column])?);
        let (start, goal) = (Cell::new(number(0)?, number(1)?), Cell::new(number(2)?, number(3)?));
        let id = self.id.map(|at| field(row, at)).transpose()?.filter(|id| !id.is_empty());
        Ok(Ask { id: id.map(|id| Id::Text(id.to_owned())), ..Ask::between(start, goal, defaults) })
    }
}

/// A field without the space round it. One that a short row lacks is empty.
fn field(row: &ByteRecord, at: usize) -> Result<&str> {
    let text = str::from_utf8(row.get(at).unwrap_or_default());
    Ok(text
        .map_err(|_| anyhow!("field {} is not UTF-8 text; save the file as UTF-8", at + 1))?
        .trim())
}

fn coordinate(name: &str, text: &str) -> Result<i32> {
    ensure!(!text.is_empty(), "{name} is missing");
    // Data frames write whole numbers as `3.0` or `3.00e+00`. `1.000` may mean a thousand.
    let as_float = || {
        let number = text
            .parse::<f64>()
            .ok()
            .filter(|_| text.ends_with(".0") || text.contains(['e', 'E']))?;
        Some(number as i32).filter(|&whole| f64::from(whole) == number)
    };
    let whole = text.parse().ok().or_else(as_float);
    whole.with_context(|| {
        format!("{name} must be a whole number of 32 bits, not {:?}", excerpt(text))
    })
}
