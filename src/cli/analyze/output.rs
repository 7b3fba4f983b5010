//! Printing findings as they come: tables, one CSV table, or one JSON object.

use std::io::{self, Write};

use anyhow::Result;
use clap::ValueEnum;
use gridswarm::analysis::{Analysis, Entry, Grain, Record, Value};
use gridswarm::front_end::Run;
use serde::Serialize;

use super::comparison::Comparison;
use super::findings::{Findings, label};
use super::{AnalyzeArgs, views};
use crate::cli::text::spreadsheet_text;

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
}

pub struct Output<'a> {
    sink: Sink<'a>,
    analysis: &'a Analysis,
    grain: Grain,
}

enum Sink<'a> {
    Table(&'a mut dyn Write),
    Csv(Box<csv::Writer<&'a mut dyn Write>>),
    Json { out: &'a mut dyn Write, has_run: bool },
}

impl<'a> Output<'a> {
    /// Prints what comes before the scenarios. The maps must have been surveyed.
    pub fn begin(
        out: &'a mut dyn Write,
        args: &AnalyzeArgs,
        analysis: &'a Analysis,
        findings: &Findings,
    ) -> Result<Self> {
        let sink = match args.format {
            Format::Table => Sink::Table(out),
            Format::Csv => {
                let mut out = csv::Writer::from_writer(out);
                out.write_record(analysis.columns())?;
                Sink::Csv(Box::new(out))
            }
            Format::Json => {
                open_object(out, &findings.provenance)?;
                list(out, "maps", findings.maps.values())?;
                write!(out, ",\n\"scenarios\":[")?;
                Sink::Json { out, has_run: false }
            }
        };
        Ok(Self { sink, analysis, grain: args.grain() })
    }

    /// Whether it prints anything before the end.
    pub fn streams(&self) -> bool {
        self.grain != Grain::Run || !matches!(self.sink, Sink::Table(_))
    }

    pub fn entry(&mut self, entry: &Entry, runs: &[Run], findings: &Findings) -> Result<()> {
        let map = entry.map.as_ref().and_then(|path| findings.maps.get(path));
        if let (Sink::Csv(out), None, Some(_)) = (&mut self.sink, &entry.scenario, map) {
            csv_rows(out, self.analysis.rows_of(map, None))?;
        }
        runs.iter().try_for_each(|run| self.run(map, run, findings))
    }

    fn run(&mut self, map: Option<&Record>, run: &Run, findings: &Findings) -> Result<()> {
        match (&mut self.sink, self.grain) {
            (Sink::Table(_), Grain::Run) => {}
            (Sink::Table(out), grain) => {
                let summary = run.summary();
                let name = findings.names.get(summary.get("scenario"));
                writeln!(out, "{name} ({})", label(&summary))?;
                if grain == Grain::Bucket { views::buckets(run) } else { views::queries(run) }
                    .print(out)?;
            }
            (Sink::Csv(out), _) => csv_rows(out, self.analysis.rows_of(map, Some(run)))?,
            (Sink::Json { out, has_run }, grain) => {
                #[derive(Serialize)]
                struct Heading<'a> {
                    map: Option<&'a Value>,
                    #[serde(flatten)]
                    run: Record,
                }
                writeln!(out, "{}", if std::mem::replace(has_run, true) { "," } else { "" })?;
                open_object(
                    out,
                    &Heading { map: map.map(|map| map.get("map")), run: run.summary() },
                )?;
                list(out, "buckets", run.buckets())?;
                write!(out, ",\n\"costs\":")?;
                serde_json::to_writer(&mut **out, &run.costs().collect::<Vec<_>>())
                    .map_err(io::Error::from)?;
                if grain == Grain::Query {
                    list(out, "rows", run.queries())?;
                }
                write!(out, "}}")?;
            }
        }
        Ok(())
    }

    pub fn finish(self, findings: &Findings) -> Result<()> {
        match self.sink {
            Sink::Table(out) => {
                for view in [
                    views::maps,
                    views::bases,
                    views::runs,
                    views::families,
                    views::methods,
                    views::changes,
                ] {
                    view(findings).print(out)?;
                }
                writeln!(out, "{}", findings.origin())?;
            }
            Sink::Csv(mut out) => out.flush()?,
            Sink::Json { out, .. } => {
                write!(out, "]")?;
                list(out, "methods", Comparison::all(findings))?;
                list(out, "families", Comparison::by_family(findings))?;
                if let Some(baseline) = &findings.baseline {
                    list(out, "changes", &baseline.changes)?;
                }
                list(out, "errors", &findings.problems)?;
                writeln!(out, "}}")?;
            }
        }
        Ok(())
    }
}

fn csv_rows(out: &mut csv::Writer<impl Write>, rows: impl Iterator<Item = Record>) -> Result<()> {
    for row in rows {
        out.write_record(row.iter().map(|(_, value)| match value {
            Value::Text(text) => spreadsheet_text(text).into_owned(),
            other => other.to_string(),
        }))?;
    }
    Ok(())
}

/// Writes a JSON object without its closing brace, so that lists can be streamed into it.
fn open_object(out: &mut dyn Write, record: &impl Serialize) -> io::Result<()> {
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
