//! Reading a CSV file with a header, as people save one.

mod header;
mod row;

use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use csv::{ByteRecord, Position, ReaderBuilder};

pub use self::header::{Header, Required};
use self::header::{Layout, expected};
pub use self::row::{Row, is_no_value};
use super::messages::note;
use super::requests::at_line;
use super::text::{counted, excerpt};

pub const MAX_ROW_BYTES: u64 = 1 << 20;
/// How far the reader runs ahead of its row, and how far the header is sought.
const BUFFER_BYTES: usize = 8 << 10;

/// Gives the header to `columns_of`, and then each row and its line to `visit`.
pub fn read<Columns, const N: usize>(
    text: &mut dyn BufRead,
    path: &Path,
    required: Required<N>,
    columns_of: impl Fn(&mut Header) -> Result<Columns>,
    mut visit: impl FnMut(&Columns, &Row, u64) -> Result<()>,
) -> Result<()> {
    let mut opening = Vec::new();
    text.take(BUFFER_BYTES as u64).read_to_end(&mut opening)?;
    let Layout { separator, offset, lines_above, has_title, is_commented } =
        Layout::of(&opening, &required);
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

    let (mut row, mut columns) = (ByteRecord::new(), None::<(Header, Columns)>);
    let mut decimal_mark = None;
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
        let is_comment = is_commented && columns.is_some() && row[0].starts_with(b"#");
        if row.as_slice().trim_ascii().is_empty() || (is_comment && !has_numbers(row.iter(), N)) {
            continue;
        }
        let line = lines_above + first_line(&row, reader.position(), line_end == b"\r");
        ensure!(
            !has_open_quote(&row, columns.as_ref().map(|(header, _)| header), separator, N),
            "{}:{line}: a quote is never closed on its line",
            path.display()
        );
        match &mut columns {
            None => {
                let mut header = header(&row);
                let found = at_line(columns_of(&mut header), path, line)?;
                decimal_mark = shown_decimal_mark(
                    (opening, offset + opening.len() == BUFFER_BYTES),
                    separator,
                    &header,
                    &required,
                );
                columns = Some((header, found));
            }
            Some((header, columns)) => {
                note_unread(header, &row, path);
                at_line(check_width(header, &row), path, line)?;
                visit(columns, &Row { fields: &row, decimal_mark }, line)?;
            }
        }
    }
    ensure!(columns.is_some(), "{}: the file is empty; {}", path.display(), expected(&required));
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
fn has_open_quote(
    row: &ByteRecord,
    header: Option<&Header>,
    separator: u8,
    numbers: usize,
) -> bool {
    let could_be_row = |line: &[u8]| has_numbers(line.split(|&byte| byte == separator), numbers);
    line_feeds(row) > 0
        && row.iter().enumerate().filter(|(_, field)| field.contains(&b'\n')).any(|(at, field)| {
            header.is_none_or(|header| header.is_read(at))
                || field.split(|&byte| byte == b'\n').skip(1).any(could_be_row)
        })
}

/// Whether so many `fields` hold `numbers`, as a row has one for each required column.
fn has_numbers<'a>(fields: impl Iterator<Item = &'a [u8]>, numbers: usize) -> bool {
    fields.filter(|field| field.iter().any(u8::is_ascii_digit)).count() >= numbers
}

/// The decimal mark of the required columns, in the whole rows of `opening`.
fn shown_decimal_mark(
    (opening, is_cut): (&[u8], bool),
    separator: u8,
    header: &Header,
    required: &[&str],
) -> Option<char> {
    let end = opening.iter().rposition(|byte| b"\r\n".contains(byte));
    let rows = &opening[..end.filter(|_| is_cut).unwrap_or(opening.len())];
    let reader = ReaderBuilder::new().delimiter(separator).flexible(true).from_reader(rows);
    let rows: Vec<_> = reader.into_records().flatten().collect();
    let fields = rows.iter().flat_map(|row| header.names().iter().zip(row));
    row::decimal_mark(
        fields.filter(|(name, _)| required.contains(&name.as_str())).map(|(_, text)| text),
    )
}

fn header(row: &ByteRecord) -> Header {
    let names: Vec<_> = row.iter().map(String::from_utf8_lossy).collect();
    Header::new(&names.iter().map(|name| name.trim()).collect::<Vec<_>>())
}

/// Names each unread column once. One without a name is worth a word only if it holds something.
fn note_unread(header: &mut Header, row: &ByteRecord, path: &Path) {
    let unread = header.unread.extract_if(.., |(at, name)| {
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

fn check_width(header: &Header, row: &ByteRecord) -> Result<()> {
    for at in header.names().len()..row.len() {
        let value = Row { fields: row, decimal_mark: None }.text(at)?;
        ensure!(
            value.is_empty(),
            "field {} holds {:?}, but the header names no such column",
            at + 1,
            excerpt(value)
        );
    }
    Ok(())
}
