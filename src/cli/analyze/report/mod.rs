//! `--report`: one HTML page that needs no other file, no script and no network.

mod plot;

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use gridswarm::Grid;
use quick_xml::escape::escape;

use super::Findings;
use super::survey::Survey;
use super::tables::{Table, name, percent};
use super::trial::Trial;
use crate::cli::files::{OutputFile, has_extension};
use crate::cli::picture::{Picture, Terrain};
use crate::cli::text::counted;

const THUMBNAIL_SIDE: u32 = 240;
const HEAD: &str = concat!(
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<title>gridswarm analysis</title>\n<style>\n",
    include_str!("style.css"),
    "</style>\n<h1>gridswarm analysis</h1>"
);

/// The page opens with totals, so its long parts wait in temporary files.
pub struct Report {
    file: OutputFile,
    gallery: BufWriter<File>,
    plots: BufWriter<File>,
}

/// A small PNG of a map.
pub fn thumbnail(grid: &Grid) -> Result<Vec<u8>> {
    let (terrain, mut png) = (Terrain::of(grid), Vec::new());
    Picture::thumbnail(grid.bounds(), THUMBNAIL_SIDE, |cell| terrain.colour(cell))
        .write_png(&mut png)?;
    Ok(png)
}

impl Report {
    /// Finds out now, not after a long run, whether the page can be written.
    pub fn create(path: &Path) -> Result<Self> {
        ensure!(has_extension(path, &["html", "htm"]), "the report's name must end in .html");
        let file = OutputFile::reserve(path)?;
        let spool = || tempfile::tempfile().map(BufWriter::new).context("no temporary file");
        Ok(Self { file, gallery: spool()?, plots: spool()? })
    }

    pub fn add_map(&mut self, map: &Survey, thumbnail: &[u8]) -> io::Result<()> {
        writeln!(
            self.gallery,
            "<figure><img alt=\"\" src=\"data:image/png;base64,{}\">\
            <figcaption><b>{}</b><br>{}×{}, {} open, {}</figcaption></figure>",
            BASE64_STANDARD.encode(thumbnail),
            escape(&name(&map.path)),
            map.bounds.width,
            map.bounds.height,
            percent(map.open_share()),
            counted(map.ground.count, "region"),
        )
    }

    /// Adds the plots for the runs of one scenario.
    pub fn add_scenario(&mut self, trials: &[Trial]) -> io::Result<()> {
        let Some(first) = trials.first().filter(|trial| !trial.samples.is_empty()) else {
            return Ok(());
        };
        let out = &mut self.plots;
        writeln!(out, "<h3>{}</h3>\n<div class=\"row\">", escape(&name(&first.summary.scenario)))?;
        plot::time_against_length(out, trials)?;
        plot::side_by_side(out, trials)?;
        writeln!(out, "</div>")
    }

    pub fn finish(self, findings: &Findings) -> Result<()> {
        self.file.write(|out| {
            writeln!(out, "{HEAD}\n<p>{}.</p>", findings.verdict())?;
            writeln!(out, "<p><code>{}</code></p>", escape(&findings.provenance()))?;
            let differences = findings.runs.iter().filter_map(|run| run.first_difference());
            for problem in findings.problems.iter().cloned().chain(differences) {
                writeln!(out, "<p class=\"problem\">{}</p>", escape(&problem))?;
            }
            if !findings.maps.is_empty() {
                writeln!(out, "<h2>Maps</h2>\n<div class=\"row\">")?;
                pour(self.gallery, out)?;
                writeln!(out, "</div>\n<p>{MAPS_KEY}</p>")?;
                write_table(out, &Table::maps(findings))?;
            }
            if !findings.runs.is_empty() {
                writeln!(out, "<h2>Scenarios</h2>\n<p>{RUNS_KEY}</p>")?;
                write_table(out, &Table::runs(&findings.runs))?;
                pour(self.plots, out)?;
            }
            Ok(writeln!(out, "</html>")?)
        })
    }
}

const MAPS_KEY: &str = "<i>Largest</i> is the share of open cells in the largest region. \
    <i>Reach</i> is a larger unit's largest region, as a share of that one.";
const RUNS_KEY: &str = "<i>Differ</i> counts costs that are not the published length. \
    <i>p50</i> to <i>max</i> are times of one query, and <i>total</i> is the wall time of all. \
    In the plots, a line is the median time and its band reaches the 90th percentile.";

fn pour(spool: BufWriter<File>, out: &mut dyn Write) -> io::Result<()> {
    let mut file = spool.into_inner()?;
    file.rewind()?;
    io::copy(&mut file, out).map(drop)
}

fn write_table(out: &mut dyn Write, table: &Table) -> io::Result<()> {
    writeln!(out, "<div class=\"scroll\"><table>")?;
    for (tag, row) in
        [("th", table.header.clone())].into_iter().chain(table.rows().map(|row| ("td", row)))
    {
        write!(out, "<tr>")?;
        for (column, text) in row.iter().enumerate() {
            let class = if column < table.word_columns { " class=\"word\"" } else { "" };
            write!(out, "<{tag}{class}>{}</{tag}>", escape(text))?;
        }
        writeln!(out, "</tr>")?;
    }
    writeln!(out, "</table></div>")
}
