//! Requests as CSV: a header, then a start and a goal a row.

use std::io::BufRead;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use gridswarm::vocabulary::{Form, Key, Options, Scope};
use gridswarm::{Cell, Point};

use super::{Action, Ask, Id, Instruction, at_line, overrule};
use crate::cli::table::{self, Header, Required, Row, is_no_value};
use crate::cli::units::{Location, Units};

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
    text: &mut dyn BufRead,
    path: &Path,
    defaults: &Arc<Options>,
    layers: &[String],
    units: &Units,
    visit: &mut dyn FnMut(Instruction) -> Result<()>,
) -> Result<()> {
    table::read(text, path, COORDINATES, Columns::of, |columns, row, line| {
        let ask = at_line(ask(columns, row, layers, units, defaults.clone()), path, line)?;
        visit(Instruction { line, action: Action::Ask(ask) })
    })
}

/// `layers` are the map's, one of which may have a name such as `NA`.
fn ask(
    columns: &Columns,
    row: &Row,
    layers: &[String],
    units: &Units,
    mut options: Arc<Options>,
) -> Result<Ask> {
    let number = |column: usize| row.whole(COORDINATES[column], columns.coordinates[column]);
    let on_map = |column: usize| row.number(COORDINATES[column], columns.coordinates[column]);
    let cell = |x: usize| match units.are_cells() {
        true => Ok(Cell::new(number(x)?, number(x + 1)?)),
        false => units.cell(Location(Point::new(on_map(x)?, on_map(x + 1)?))),
    };
    let (start, goal) = (cell(0)?, cell(2)?);
    let id = columns.id.map(|at| row.text(at)).transpose()?.filter(|id| !id.is_empty());

    let fields = columns.options.iter().map(|&(at, key)| Ok((key, row.text(at)?)));
    let mut given = fields.collect::<Result<Vec<_>>>()?;
    for (key, _) in given.iter().filter(|&&(_, text)| text == "null") {
        // As in JSON, it switches off an option that can be off, and otherwise says nothing.
        Arc::make_mut(&mut options).set_json(key.name(), "null").ok();
    }
    let is_layer = |key: &Key, text: &str| {
        key.form() == Form::Repeated && layers.iter().any(|name| name == text)
    };
    given.retain(|&(key, text)| !is_no_value(text) || is_layer(key, text));
    if !given.is_empty() {
        let options = Arc::make_mut(&mut options);
        overrule(options, given.iter().map(|(key, _)| *key))?;
        given.into_iter().try_for_each(|(key, text)| set(options, key, text, row))?;
    }
    if !units.are_cells() {
        options = Arc::new(units.options(&options));
    }
    Ok(Ask { id: id.map(|id| Id::Text(id.to_owned())), ..Ask::between(start, goal, options) })
}

/// A field holds what follows the option's flag. Several items are JSON, or have commas between.
fn set(options: &mut Options, key: &Key, text: &str, row: &Row) -> Result<()> {
    Ok(match key.form() {
        // pandas writes a list as Python shows it.
        Form::Repeated if text.starts_with(['[', '{']) && !text.contains('"') => {
            options.set_json(key.name(), &text.replace('\'', "\""))
        }
        Form::Repeated if text.starts_with(['[', '{']) => options.set_json(key.name(), text),
        Form::Repeated => {
            options.set_text(key.name(), &text.split(',').map(str::trim).collect::<Vec<_>>())
        }
        _ => options.set_text(key.name(), &[text]).or_else(|refusal| {
            let Some(number) = row.with_decimal_point(text) else { return Err(refusal) };
            options.set_text(key.name(), &[&number]).map_err(|_| refusal)
        }),
    }?)
}
