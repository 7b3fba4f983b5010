//! Requests as CSV: a header, then a start and a goal a row.

use std::io::{BufRead, Read};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use csv::{ByteRecord, Position, ReaderBuilder};
use gridswarm::Cell;
use gridswarm::vocabulary::{Form, Key, Options};

use super::csv_header::{COORDINATES, Columns, EXPECTED, Layout};
use super::{Action, Ask, Id, Step, at_line, overrule};
use crate::cli::messages::note;
use crate::cli::text::{counted, excerpt};

pub const MAX_ROW_BYTES: u64 = 1 << 20;
/// How far the reader runs ahead of its row, and how far the header is sought.
const BUFFER_BYTES: usize = 8 << 10;

pub fn read(
    mut text: impl BufRead,
    path: &Path,
    defaults: &Arc<Options>,
    mut visit: impl FnMut(Step) -> Result<()>,
) -> Result<()> {
    let mut opening = Vec::new();
    (&mut text).take(BUFFER_BYTES as u64).read_to_end(&mut opening)?;
    let Layout { separator, offset, lines_above, has_title } = Layout::of(&opening);
    if has_title {
        let lines = counted(lines_above, "line");
        note(&format!("{}: passed over {lines} above the header", path.display()));
    }
    let opening = &opening[offset..];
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
            let line = lines_above + reader.position().line() - line_feeds(&row);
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
        let line = lines_above + first_line(&row, reader.position(), line_end == b"\r");
        ensure!(
            !has_open_quote(&row, columns.as_ref(), separator),
            "{}:{line}: a quote is never closed on its line",
            path.display()
        );
        match &mut columns {
            None => columns = Some(at_line(header(&row), path, line)?),
            Some(columns) => {
                note_unread(columns, &row, path);
                let ask = at_line(ask(columns, &row, defaults.clone()), path, line)?;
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

/// An open quote would swallow the rows after it without a word. So a field may span lines only
/// where it is not read, and if none of its later lines could be a row.
fn has_open_quote(row: &ByteRecord, columns: Option<&Columns>, separator: u8) -> bool {
    let could_be_row = |line: &[u8]| {
        let fields = line.split(|&byte| byte == separator);
        fields.filter(|field| field.iter().any(u8::is_ascii_digit)).count() >= COORDINATES.len()
    };
    line_feeds(row) > 0
        && row.iter().enumerate().filter(|(_, field)| field.contains(&b'\n')).any(|(at, field)| {
            columns.is_none_or(|columns| columns.is_read(at))
                || field.split(|&byte| byte == b'\n').skip(1).any(could_be_row)
        })
}

fn header(row: &ByteRecord) -> Result<Columns> {
    let names: Vec<_> = row.iter().map(String::from_utf8_lossy).collect();
    Columns::of(&names.iter().map(|name| name.trim()).collect::<Vec<_>>())
}

/// Names each unread column once. One without a name is worth a word only if it holds something.
fn note_unread(columns: &mut Columns, row: &ByteRecord, path: &Path) {
    let unread = columns.unread.extract_if(.., |(at, name)| {
        !name.is_empty() || row.get(*at).is_some_and(|value| !value.trim_ascii().is_empty())
    });
    let names: Vec<_> = unread
        .map(|(at, name)| match name.is_empty() {
            true => format!("column {} (unnamed)", at + 1),
            false => format!("column {name:?}"),
        })
        .collect();
    if !names.is_empty() {
        note(&format!("{}: not an option, so not read: {}", path.display(), names.join(", ")));
    }
}

fn ask(columns: &Columns, row: &ByteRecord, mut options: Arc<Options>) -> Result<Ask> {
    for at in columns.count..row.len() {
        let value = field(row, at)?;
        ensure!(
            value.is_empty(),
            "field {} holds {:?}, but the header names no such column",
            at + 1,
            excerpt(value)
        );
    }
    let number =
        |column: usize| coordinate(COORDINATES[column], field(row, columns.coordinates[column])?);
    let (start, goal) = (Cell::new(number(0)?, number(1)?), Cell::new(number(2)?, number(3)?));
    let id = columns.id.map(|at| field(row, at)).transpose()?.filter(|id| !id.is_empty());

    let fields = columns.options.iter().map(|&(at, key)| Ok((key, field(row, at)?)));
    let mut given = fields.collect::<Result<Vec<_>>>()?;
    // R writes `NA` for an empty field.
    given.retain(|(key, text)| !text.is_empty() && (*text != "NA" || key.form() == Form::Repeated));
    if !given.is_empty() {
        let options = Arc::make_mut(&mut options);
        overrule(options, given.iter().map(|(key, _)| *key))?;
        given.into_iter().try_for_each(|(key, text)| set(options, key, text))?;
    }
    Ok(Ask { id: id.map(|id| Id::Text(id.to_owned())), ..Ask::between(start, goal, options) })
}

/// A field holds what follows the option's flag. Several items are JSON, or have commas between.
fn set(options: &mut Options, key: &Key, text: &str) -> Result<()> {
    Ok(match key.form() {
        _ if text == "null" => options.set_json(key.name(), text),
        Form::Repeated if text.starts_with(['[', '{']) => options.set_json(key.name(), text),
        Form::Repeated => {
            options.set_text(key.name(), &text.split(',').map(str::trim).collect::<Vec<_>>())
        }
        _ => options.set_text(key.name(), &[text]).or_else(|refusal| {
            // A decimal comma, unless it could as well mark thousands.
            let number = text.split_once(',').filter(|(_, decimals)| decimals.len() != 3);
            let Some((whole, decimals)) = number else { return Err(refusal) };
            options.set_text(key.name(), &[&format!("{whole}.{decimals}")]).map_err(|_| refusal)
        }),
    }?)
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
