//! Requests as CSV: a header, then a start and a goal a row.

use std::io::BufRead;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use csv::ByteRecord;
use gridswarm::Cell;
use gridswarm::vocabulary::{Form, Key, Options, Scope};

use super::{Action, Ask, Id, Step, at_line, overrule};
use crate::cli::table::{self, Header, Required, field, with_decimal_point};
use crate::cli::text::excerpt;

const COORDINATES: Required = ["start_x", "start_y", "goal_x", "goal_y"];

/// Where each column lies in a row.
struct Columns {
    coordinates: [usize; 4],
    id: Option<usize>,
    options: Vec<(usize, &'static Key)>,
}

impl Columns {
    fn of(header: &mut Header) -> Result<Self> {
        let (names, mut options) = (header.names().to_vec(), Vec::new());
        for name in &names {
            // An alias gives way: beside `algorithm`, `analyze` prints the `method` that was used.
            let is_read = |key: &&Key| {
                key.scope() != Scope::Index
                    && (key.name() == name || !names.iter().any(|other| other == key.name()))
            };
            if let Some(key) = Key::named(name).ok().filter(is_read) {
                options.extend(header.take(name)?.map(|at| (at, key)));
            }
        }
        Ok(Self {
            coordinates: header.take_required(COORDINATES)?,
            id: header.take("id")?,
            options,
        })
    }
}

pub fn read(
    text: impl BufRead,
    path: &Path,
    defaults: &Arc<Options>,
    mut visit: impl FnMut(Step) -> Result<()>,
) -> Result<()> {
    table::read(text, path, COORDINATES, Columns::of, |columns, row, line| {
        let ask = at_line(ask(columns, row, defaults.clone()), path, line)?;
        visit(Step { line, action: Action::Ask(ask) })
    })
}

fn ask(columns: &Columns, row: &ByteRecord, mut options: Arc<Options>) -> Result<Ask> {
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
            let Some(number) = with_decimal_point(text) else { return Err(refusal) };
            options.set_text(key.name(), &[&number]).map_err(|_| refusal)
        }),
    }?)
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
