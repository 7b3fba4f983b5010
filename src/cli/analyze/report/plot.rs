//! The report's plots, as inline SVG. They hold no text from a file.

use std::io::{self, Write};
use std::time::Duration;

use gridswarm::analysis::Record;
use gridswarm::front_end::Run;

use crate::cli::analyze::findings::{count, label};
use crate::cli::analyze::views::{mean_work, nanoseconds, whole};
use crate::cli::picture::Colour;

const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 290.0;
/// The edges of the area inside the axes.
const LEFT: f64 = 56.0;
const RIGHT: f64 = WIDTH - 20.0;
const TOP: f64 = 30.0;
const BOTTOM: f64 = HEIGHT - 42.0;
/// Queries are grouped into this many spans of length.
const SPANS: usize = 32;
/// Fewer spans are made if they would hold fewer queries than this, on average.
const LEAST_IN_SPAN: usize = 8;

/// The times of the queries whose paths are about `length` long, in nanoseconds.
struct Point {
    length: f64,
    median: f64,
    p90: f64,
}

/// A line for each run, on a logarithmic axis of time. The first run places the queries for all.
pub fn time_against_length(out: &mut impl Write, runs: &[Run]) -> io::Result<()> {
    let lengths: Vec<_> = runs[0].queries().map(|query| query.get("cheapest").number()).collect();
    let Some(longest) = lengths.iter().flatten().copied().reduce(f64::max) else { return Ok(()) };
    let longest = longest.max(1.0);
    let lines: Vec<_> = runs.iter().map(|run| points(run, &lengths, longest)).collect();
    let all = lines.iter().flatten();
    let low = all.clone().map(|point| point.median.log10()).fold(f64::MAX, f64::min).floor();
    let high = all.map(|point| point.p90.log10()).fold(low + 1.0, f64::max).ceil();
    let x = |length: f64| LEFT + (RIGHT - LEFT) * length / longest;
    let y = |nanos: f64| BOTTOM - (BOTTOM - TOP) * (nanos.log10() - low) / (high - low);

    open(out, HEIGHT, "Time against path length")?;
    for nanos in (low as u32..=high as u32).map(|power| 10_u64.pow(power)) {
        let (y, label) = (y(nanos as f64), Duration::from_nanos(nanos));
        write!(out, r#"<line x1="{LEFT}" x2="{RIGHT}" y1="{y:.1}" y2="{y:.1}"/>"#)?;
        text(out, (LEFT - 6.0, y + 4.0), "end", &format!("{label:?}"))?;
    }
    let step = round_step(longest);
    for length in (0..=(longest / step) as u32).map(|tick| f64::from(tick) * step) {
        let x = x(length);
        write!(out, r#"<line x1="{x:.1}" x2="{x:.1}" y1="{TOP}" y2="{BOTTOM}"/>"#)?;
        text(out, (x, BOTTOM + 16.0), "middle", &length.to_string())?;
    }
    text(out, ((LEFT + RIGHT) / 2.0, HEIGHT - 8.0), "middle", "cost of the cheapest path")?;

    let place = |length, nanos| format!("{:.1},{:.1} ", x(length), y(nanos));
    for (index, line) in lines.iter().enumerate() {
        let colour = Colour::distinct(index);
        let medians: String = line.iter().map(|point| place(point.length, point.median)).collect();
        let back: String = line.iter().rev().map(|point| place(point.length, point.p90)).collect();
        write!(out, r#"<polygon fill="{colour}" points="{medians}{back}"/>"#)?;
        write!(out, r#"<polyline stroke="{colour}" points="{medians}"/>"#)?;
        if let [only] = &line[..] {
            let (x, y) = (x(only.length), y(only.median));
            write!(out, r#"<circle fill="{colour}" cx="{x:.1}" cy="{y:.1}" r="3"/>"#)?;
        }
    }
    writeln!(out, "</svg>")
}

/// Bars of median time and mean work for the runs' summaries. Their colours are the key to the lines.
pub fn side_by_side(out: &mut impl Write, runs: &[Record]) -> io::Result<()> {
    const ROW: f64 = 22.0;
    let nanos = |run: &Record| count(run, "p50_nanoseconds") as f64;
    let work = |run: &Record| mean_work(run).unwrap_or(0.0);
    let rows =
        || runs.iter().enumerate().map(|(row, run)| (row, TOP + 18.0 + ROW * row as f64, run));

    open(out, TOP + 24.0 + ROW * runs.len() as f64, "Methods side by side")?;
    for (_, y, run) in rows() {
        text(out, (0.0, y + 12.0), "start", &label(run))?;
    }
    let mut bars =
        |left: f64, heading, value: &dyn Fn(&Record) -> f64, label: fn(f64) -> String| {
            text(out, (left, TOP + 10.0), "start", heading)?;
            let most = runs.iter().map(value).fold(1.0, f64::max);
            rows().try_for_each(|(row, y, run)| {
                let (width, colour) = (4.0 + 120.0 * value(run) / most, Colour::distinct(row));
                write!(
                    out,
                    r#"<rect fill="{colour}" x="{left}" y="{y}" width="{width:.1}" height="16"/>"#
                )?;
                text(out, (left + width + 5.0, y + 12.0), "start", &label(value(run)))
            })
        };
    bars(210.0, "median time", &nanos, nanoseconds)?;
    bars(405.0, "mean work", &work, whole)?;
    writeln!(out, "</svg>")
}

fn points(run: &Run, lengths: &[Option<f64>], longest: f64) -> Vec<Point> {
    let last = (lengths.len() / LEAST_IN_SPAN).clamp(1, SPANS) - 1;
    let mut spans = vec![(0.0, Vec::new()); last + 1];
    for (query, length) in run.queries().zip(lengths) {
        let Some(length) = length else { continue };
        let (sum, times) = &mut spans[last.min((length / longest * (last + 1) as f64) as usize)];
        *sum += length;
        times.push(count(&query, "nanoseconds").max(1));
    }
    let point = |(sum, mut times): (f64, Vec<u64>)| {
        times.sort_unstable();
        let time = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1] as f64;
        Point { length: sum / times.len() as f64, median: time(50), p90: time(90) }
    };
    spans.into_iter().filter(|(_, times)| !times.is_empty()).map(point).collect()
}

/// 1, 2 or 5 times a power of ten, such that at most eight steps reach `end`.
fn round_step(end: f64) -> f64 {
    let steps = (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
    steps.into_iter().find(|step| end / step <= 8.0).unwrap_or(end)
}

fn open(out: &mut impl Write, height: f64, title: &str) -> io::Result<()> {
    write!(
        out,
        r#"<svg width="{WIDTH}" viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{title}">"#
    )?;
    write!(out, r#"<text class="title" y="14">{title}</text>"#)
}

fn text(out: &mut impl Write, (x, y): (f64, f64), anchor: &str, text: &str) -> io::Result<()> {
    write!(out, r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{text}</text>"#)
}
