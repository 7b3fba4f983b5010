//! Printing findings as they come: tables, one CSV table, or one JSON object.

use std::collections::HashSet;
use std::io::{self, Write};

use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;
use serde_json::Value;

use super::records::Record;
use super::tables::{Table, name};
use super::trial::Trial;
use super::{AnalyzeArgs, Findings};
use crate::cli::text::spreadsheet_text;

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
}

/// What the finest rows stand for.
#[derive(Clone, Copy, PartialEq)]
enum Grain {
    Run,
    Bucket,
    Query,
}

pub struct Output<'a> {
    sink: Sink<'a>,
    grain: Grain,
}

enum Sink<'a> {
    Table(&'a mut dyn Write),
    Csv(Box<csv::Writer<&'a mut dyn Write>>),
    Json { out: &'a mut dyn Write, has_run: bool },
}

impl<'a> Output<'a> {
    /// Prints what comes before the scenarios. The maps must have been surveyed.
    pub fn begin(out: &'a mut dyn Write, args: &AnalyzeArgs, findings: &Findings) -> Result<Self> {
        let grain = match (args.stats, args.buckets) {
            (true, _) => Grain::Query,
            (_, true) => Grain::Bucket,
            _ => Grain::Run,
        };
        let sink = match args.format {
            Format::Table => Sink::Table(out),
            Format::Csv => {
                let blanks = match grain {
                    Grain::Run => Record::map(None, &findings.sizes).and(Record::run(None)),
                    Grain::Bucket => Record::run_name(None).and(Record::bucket(None)),
                    Grain::Query => Record::run_name(None).and(Record::query(None)),
                };
                let (header, mut out) =
                    (blanks.and(Record::provenance(findings)), csv::Writer::from_writer(out));
                out.write_record(header.0.iter().map(|(name, _)| name.as_bytes()))?;
                Sink::Csv(Box::new(out))
            }
            Format::Json => {
                open_object(out, &Record::provenance(findings))?;
                let maps = findings.maps.iter().map(|map| Record::map(Some(map), &findings.sizes));
                list(out, "maps", maps)?;
                write!(out, ",\n\"scenarios\":[")?;
                Sink::Json { out, has_run: false }
            }
        };
        Ok(Self { sink, grain })
    }

    /// Whether it prints anything before the end.
    pub fn streams(&self) -> bool {
        self.grain != Grain::Run || !matches!(self.sink, Sink::Table(_))
    }

    pub fn trial(&mut self, trial: &Trial, findings: &Findings) -> Result<()> {
        let run = &trial.summary;
        let buckets = || trial.buckets().into_iter().map(|bucket| Record::bucket(Some(&bucket)));
        let queries = trial.samples.iter().zip(&trial.details).map(|row| Record::query(Some(row)));
        let named = |record| Record::run_name(Some(run)).and(record);
        match (&mut self.sink, self.grain) {
            (Sink::Table(_), Grain::Run) => {}
            (Sink::Table(out), grain) => {
                writeln!(out, "{} ({})", name(&run.scenario), run.label())?;
                if grain == Grain::Bucket { Table::buckets(trial) } else { Table::queries(trial) }
                    .print(out)?;
            }
            (Sink::Csv(out), Grain::Run) => {
                let map = run.map.as_deref().and_then(|path| findings.map(path));
                let record = Record::map(map, &findings.sizes).and(Record::run(Some(run)));
                csv_rows(out, [record], findings)?;
            }
            (Sink::Csv(out), Grain::Bucket) => csv_rows(out, buckets().map(named), findings)?,
            (Sink::Csv(out), Grain::Query) => csv_rows(out, queries.map(named), findings)?,
            (Sink::Json { out, has_run }, grain) => {
                writeln!(out, "{}", if std::mem::replace(has_run, true) { "," } else { "" })?;
                open_object(
                    out,
                    &Record::map_name(run.map.as_deref()).and(Record::run(Some(run))),
                )?;
                list(out, "buckets", buckets())?;
                if grain == Grain::Query {
                    list(out, "rows", queries)?;
                }
                write!(out, "}}")?;
            }
        }
        Ok(())
    }

    pub fn finish(self, findings: &Findings) -> Result<()> {
        match self.sink {
            Sink::Table(out) => {
                Table::maps(findings).print(out)?;
                Table::runs(&findings.runs).print(out)?;
                writeln!(out, "{}", findings.provenance())?;
            }
            Sink::Csv(mut out) => {
                if self.grain == Grain::Run {
                    let used: HashSet<_> = findings.runs.iter().flat_map(|run| &run.map).collect();
                    let idle = findings.maps.iter().filter(|map| !used.contains(&map.path));
                    let row = |map| Record::map(Some(map), &findings.sizes).and(Record::run(None));
                    csv_rows(&mut out, idle.map(row), findings)?;
                }
                out.flush()?;
            }
            Sink::Json { out, .. } => {
                write!(out, "]")?;
                list(out, "errors", &findings.problems)?;
                writeln!(out, "}}")?;
            }
        }
        Ok(())
    }
}

/// Each row says how it was made, so that it still does when tables are merged.
fn csv_rows(
    out: &mut csv::Writer<impl Write>,
    records: impl IntoIterator<Item = Record>,
    findings: &Findings,
) -> Result<()> {
    let provenance = Record::provenance(findings);
    for record in records {
        out.write_record(record.0.iter().chain(&provenance.0).map(|(_, value)| match value {
            Value::Null => String::new(),
            Value::String(text) => spreadsheet_text(text).into_owned(),
            number => number.to_string(),
        }))?;
    }
    Ok(())
}

/// Writes a JSON object without its closing brace, so that lists can be streamed into it.
fn open_object(out: &mut dyn Write, record: &Record) -> io::Result<()> {
    let text = serde_json::to_vec(record)?;
    out.write_all(&text[..text.len() - 1])
}

/// Adds a list to an open object, an item to a line.
fn list(
    out: &mut dyn Write,
    key: &str,
    items: impl IntoIterator<Item: Serialize>,
) -> io::Result<()> {
    write!(out, ",\n\"{key}\":[")?;
    for (index, item) in items.into_iter().enumerate() {
        writeln!(out, "{}", if index == 0 { "" } else { "," })?;
        serde_json::to_writer(&mut *out, &item)?;
    }
    write!(out, "]")
}
