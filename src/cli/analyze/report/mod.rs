//! `--report`: one HTML page that needs no other file and no network.

mod plot;

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use gridswarm::Grid;
use gridswarm::analysis::Record;
use gridswarm::front_end::Run;
use html_escape::encode_quoted_attribute as escape;

use super::findings::{Findings, count};
use super::names::ShortNames;
use super::tables::{Table, percent};
use super::views;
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
    pub file: OutputFile,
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

    pub fn add_map(
        &mut self,
        map: &Record,
        thumbnail: &[u8],
        names: &ShortNames,
    ) -> io::Result<()> {
        writeln!(
            self.gallery,
            "<figure><img alt=\"\" src=\"data:image/png;base64,{}\">\
            <figcaption><b>{}</b><br>{}×{}, {} open, {}</figcaption></figure>",
            BASE64_STANDARD.encode(thumbnail),
            escape(&names.get(map.get("map"))),
            map.get("width"),
            map.get("height"),
            percent(map.get("open_share").number().unwrap_or(0.0)),
            counted(count(map, "regions"), "region"),
        )
    }

    /// Adds the plots for the runs of one scenario.
    pub fn add_scenario(&mut self, runs: &[Run], names: &ShortNames) -> io::Result<()> {
        let summaries: Vec<_> = runs.iter().map(Run::summary).collect();
        let Some(first) = summaries.first().filter(|run| count(run, "queries") > 0) else {
            return Ok(());
        };
        let (out, name) = (&mut self.plots, names.get(first.get("scenario")));
        writeln!(out, "<h3>{}</h3>\n<div class=\"row\">", escape(&name))?;
        plot::time_against_length(out, runs)?;
        plot::side_by_side(out, &summaries)?;
        writeln!(out, "</div>")
    }

    pub fn finish(self, findings: &Findings) -> Result<()> {
        self.file.write(|out| {
            writeln!(out, "{HEAD}\n<p>{}.</p>", findings.verdict())?;
            writeln!(out, "<p><code>{}</code></p>", escape(&findings.origin()))?;
            for problem in findings.problems.iter().chain(&findings.differences) {
                writeln!(out, "<p class=\"problem\">{}</p>", escape(problem))?;
            }
            if let Some(baseline) = &findings.baseline {
                writeln!(out, "<p>{}.</p>", baseline.verdict())?;
            }
            write_section(out, "Changes", CHANGES_KEY, &views::changes(findings))?;
            write_section(out, "Methods", METHODS_KEY, &views::methods(findings))?;
            write_section(out, "Families", FAMILIES_KEY, &views::families(findings))?;
            write_section(out, "Bases", BASES_KEY, &views::bases(findings))?;
            if write_section(out, "Maps", MAPS_KEY, &views::maps(findings))? {
                write!(out, "<p class=\"key\">")?;
                for (colour, meaning) in Terrain::PALETTE {
                    write!(out, "<i style=\"background:{colour}\"></i>{meaning}")?;
                }
                writeln!(out, "</p>\n<div class=\"row\">")?;
                pour(self.gallery, out)?;
                writeln!(out, "</div>")?;
            }
            if write_section(out, "Scenarios", RUNS_KEY, &views::runs(findings))? {
                writeln!(out, "<p>{PLOTS_KEY}</p>")?;
                pour(self.plots, out)?;
            }
            Ok(writeln!(out, "<script>\n{}</script>\n</html>", include_str!("sort.js"))?)
        })
    }
}

const METHODS_KEY: &str = "Each method against the first, as a geometric mean over the scenarios. \
    <i>Median speed</i> is how many times as fast its median query is, with the <i>least</i> and \
    the <i>most</i> in one scenario; <i>total speed</i> is the same for the wall time of all \
    queries. Preparing is not counted. A click on a heading sorts any table.";
const CHANGES_KEY: &str = "What differs from the baseline. Another cost fails, as does work that \
    has grown past its tolerance. A median time is listed if it moved by over 10%.";
const FAMILIES_KEY: &str = "The scenarios of each folder. <i>p50</i> is the geometric mean of \
    their median times, and speeds are against the first method.";
const BASES_KEY: &str = "<i>Moved</i> is the farthest that a base was moved to open ground. A \
    figure of fairness is the least of any base over the greatest. A <i>rush</i> is the cost from \
    one base to another, and <i>cut off</i> counts those without a path.";
const MAPS_KEY: &str = "<i>Largest</i> is the share of open cells in the largest region. \
    <i>Reach</i> is a larger unit's largest region, as a share of that one.";
const RUNS_KEY: &str = "<i>Differ</i> counts costs that are not the published length. \
    <i>p50</i> to <i>max</i> are times of one query after a warm-up, and <i>total</i> is the wall \
    time of all. <i>Spread</i> is how much longer the slowest pass took than the fastest. \
    <i>Excess</i> is what an inexact method's path costs beyond the cheapest.";
const PLOTS_KEY: &str = "A line is the median time, and its band reaches the 90th percentile. \
    A query stands at its cheapest cost under the first corner rule, on every line.";

fn pour(spool: BufWriter<File>, out: &mut dyn Write) -> io::Result<()> {
    let mut file = spool.into_inner()?;
    file.rewind()?;
    io::copy(&mut file, out).map(drop)
}

/// Writes a heading and a table, unless the table is empty. It says whether it did.
fn write_section(out: &mut dyn Write, title: &str, key: &str, table: &Table) -> io::Result<bool> {
    if table.is_empty() {
        return Ok(false);
    }
    let class = |column| if column < table.word_columns { " class=\"word\"" } else { "" };
    write!(out, "<h2>{title}</h2>\n<p>{key}</p>\n<div class=\"scroll\"><table>\n<thead><tr>")?;
    for (column, heading) in table.header.iter().enumerate() {
        write!(out, "<th{}><button>{}</button></th>", class(column), escape(heading))?;
    }
    writeln!(out, "</tr></thead>")?;
    for row in table.rows() {
        write!(out, "<tr>")?;
        for (column, field) in row.iter().enumerate() {
            let value = field.value.map(|value| format!(" data-value=\"{value}\""));
            let (value, text) = (value.unwrap_or_default(), escape(&field.text));
            write!(out, "<td{}{value}>{text}</td>", class(column))?;
        }
        writeln!(out, "</tr>")?;
    }
    writeln!(out, "</table></div>").map(|()| true)
}
