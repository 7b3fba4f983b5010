//! Answers as rows: a table for people, CSV or JSON Lines, all with the same columns.

mod columns;

use std::fmt::Write as _;
use std::io::{BufWriter, Write};

use anyhow::Result;
use clap::ValueEnum;
use gridswarm::SmoothPath;
use gridswarm::formats::GeoJsonWriter;
use serde::{Serialize, Serializer};

use super::job::Answer;
use super::text::{printable, spreadsheet_text};
use super::units::Units;
use columns::Field;

pub use columns::{Column, PathForm};

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Jsonl,
    /// Each path as a line on the map, with the other columns as its properties
    Geojson,
}

pub struct Rows<W: Write> {
    columns: Vec<Column>,
    sink: Sink<W>,
    units: Units,
    /// The text of one field or row, kept for its memory.
    text: String,
}

enum Sink<W: Write> {
    Table(BufWriter<W>),
    Csv(Box<csv::Writer<W>>),
    Jsonl(BufWriter<W>),
    Geojson(Box<GeoJsonWriter<BufWriter<W>>>),
}

const BUFFER_BYTES: usize = 1 << 16;

impl<W: Write> Rows<W> {
    /// Writes the header, if the format has one.
    pub fn begin(out: W, format: Format, columns: Vec<Column>, units: Units) -> Result<Self> {
        let names = columns.iter().map(|column| column.name());
        let sink = match format {
            Format::Table => {
                let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
                let header: String =
                    columns.iter().zip(names).map(|(column, name)| column.pad(name)).collect();
                writeln!(out, "{}", header.trim_end())?;
                Sink::Table(out)
            }
            Format::Csv => {
                let mut out =
                    csv::WriterBuilder::new().buffer_capacity(BUFFER_BYTES).from_writer(out);
                out.write_record(names)?;
                Sink::Csv(Box::new(out))
            }
            Format::Jsonl => Sink::Jsonl(BufWriter::with_capacity(BUFFER_BYTES, out)),
            Format::Geojson => {
                let out = BufWriter::with_capacity(BUFFER_BYTES, out);
                Sink::Geojson(Box::new(GeoJsonWriter::new(out, &units.place_of_routes()?)?))
            }
        };
        Ok(Self { columns, sink, units, text: String::new() })
    }

    pub fn write(&mut self, answer: &Answer) -> Result<()> {
        let smooth = self
            .columns
            .contains(&Column::SmoothCost)
            .then(|| answer.route.smooth_for(answer.grid, answer.request))
            .flatten();
        let field = |column: Column| column.field(answer, smooth.as_ref()).in_units(&self.units);
        let fields = self.columns.iter().map(|&column| (column, field(column)));
        match &mut self.sink {
            Sink::Table(out) => {
                self.text.clear();
                for (column, field) in fields {
                    self.text += &column.pad(&match field {
                        Field::Absent | Field::Null => "-".into(),
                        Field::Number(number) => format!("{number:.4}"),
                        field => printable(&field.to_string()).into_owned(),
                    });
                }
                writeln!(out, "{}", self.text.trim_end())?;
            }
            Sink::Csv(out) => {
                for (_, field) in fields {
                    self.text.clear();
                    match field {
                        Field::Text(text) => self.text += &spreadsheet_text(&text),
                        field => write!(self.text, "{field}")?,
                    }
                    out.write_field(&self.text)?;
                }
                out.write_record(None::<&[u8]>)?;
            }
            Sink::Jsonl(out) => {
                let mut opening = b"{\"";
                for (column, field) in fields.filter(|(_, field)| !matches!(field, Field::Absent)) {
                    [opening, column.name().as_bytes(), b"\":"]
                        .iter()
                        .try_for_each(|part| out.write_all(part))?;
                    serde_json::to_writer(&mut *out, &field).map_err(std::io::Error::from)?;
                    opening = b",\"";
                }
                out.write_all(b"}\n")?;
            }
            Sink::Geojson(out) => {
                let is_property = |(column, field): &(Column, Field)| {
                    !matches!(column, Column::Path(_)) && !matches!(field, Field::Absent)
                };
                let properties: Vec<_> = fields.filter(is_property).collect();
                let line = smooth.as_ref().map_or(answer.route.waypoints(), SmoothPath::waypoints);
                out.add(line, &Properties(&properties))?;
            }
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        match &mut self.sink {
            Sink::Table(out) | Sink::Jsonl(out) => Ok(out.flush()?),
            Sink::Csv(out) => Ok(out.flush()?),
            // It is of no use until it is whole.
            Sink::Geojson(_) => Ok(()),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        match self.sink {
            Sink::Geojson(out) => Ok(out.finish()?),
            _ => self.flush(),
        }
    }
}

struct Properties<'a>(&'a [(Column, Field<'a>)]);

impl Serialize for Properties<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(column, field)| (column.name(), field)))
    }
}
