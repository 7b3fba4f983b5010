//! Findings as tables for people.

use gridswarm::analysis::Record;
use gridswarm::front_end::Run;
use indicatif::HumanBytes;

use super::comparison::Comparison;
use super::findings::{Findings, count, is_prepared};
use super::tables::{Field, Table, percent, time};

pub fn maps(findings: &Findings) -> Table<'_> {
    let maps: Vec<_> = findings.maps.values().collect();
    let columns = maps.first().into_iter().flat_map(|map| map.iter());
    let sizes: Vec<_> = columns.filter_map(|(name, _)| name.strip_prefix("reach_")).collect();
    let reach: String =
        sizes.iter().map(|size| format!(",reach {}", size.replace('x', "×"))).collect();
    Table::new("map", &format!("size,open,regions,largest{reach}"), maps.len(), move |index| {
        let map = maps[index];
        let [width, height] = ["width", "height"].map(|side| count(map, side));
        let mut row = vec![
            findings.names.get(map.get("map")).into(),
            Field::number(Some((width * height) as f64), |_| format!("{width}×{height}")),
            field(map, "open_share", percent),
            field(map, "regions", whole),
            field(map, "largest_share", percent),
        ];
        row.extend(sizes.iter().map(|size| field(map, &format!("reach_{size}"), percent)));
        row
    })
}

pub fn runs(findings: &Findings) -> Table<'_> {
    let runs: Vec<_> = findings.runs().collect();
    let numbers =
        format!("queries,found,unreachable,other,differ,{EFFORT},total,prepare,memory,{EXCESS}");
    let table = Table::new("scenario,algorithm,corners", &numbers, runs.len(), move |index| {
        let run = runs[index];
        let mut row = vec![findings.names.get(run.get("scenario")).into()];
        row.extend(["algorithm", "corners"].map(|name| Field::from(run.get(name).to_string())));
        let [all, found, unreachable] = ["queries", "found", "unreachable"].map(|n| count(run, n));
        let counts = [all, found, unreachable, all - found - unreachable];
        row.extend(counts.map(|count| Field::number(Some(count as f64), whole)));
        let only_if = |applies: bool, name| run.get(name).number().filter(|_| applies);
        row.push(Field::number(only_if(count(run, "compared") > 0, "differences"), whole));
        row.extend(effort(run));
        row.push(field(run, "solve_seconds", time));
        row.push(Field::number(only_if(is_prepared(run), "prepare_seconds"), time));
        let bytes: u64 =
            ["grid_bytes", "index_bytes", "search_bytes"].map(|n| count(run, n)).iter().sum();
        row.push(Field::number(Some(bytes as f64), |_| HumanBytes(bytes).to_string()));
        row.extend(["mean_excess", "max_excess"].map(|name| field(run, name, percent)));
        row
    });
    without_idle_excess(table, findings)
}

/// It has no rows unless there are methods to compare.
pub fn methods(findings: &Findings) -> Table<'_> {
    let all = Comparison::all(findings);
    let numbers = format!("scenarios,queries,median speed,least,most,total speed,work,{EXCESS}");
    let table =
        Table::new("method", &numbers, if all.len() > 1 { all.len() } else { 0 }, move |index| {
            let one = &all[index];
            let mut row = vec![one.label.clone().into()];
            row.extend(
                [one.scenarios as f64, one.queries as f64].map(|n| Field::number(Some(n), whole)),
            );
            let ratios = [one.speed, one.min_speed, one.max_speed, one.total_speed, one.work_ratio];
            row.extend(ratios.map(|ratio| Field::number(ratio, times)));
            row.extend(
                [one.mean_excess, one.max_excess].map(|share| Field::number(share, percent)),
            );
            row
        });
    without_idle_excess(table, findings)
}

pub fn buckets(run: &Run) -> Table<'_> {
    let buckets: Vec<_> = run.buckets().collect();
    Table::new("", &format!("bucket,queries,{EFFORT}"), buckets.len(), move |index| {
        let names = ["bucket", "queries"].map(|name| field(&buckets[index], name, whole));
        names.into_iter().chain(effort(&buckets[index])).collect()
    })
}

pub fn queries(run: &Run) -> Table<'_> {
    let numbers = "line,bucket,cost,published,work,expanded,generated,scanned,time";
    Table::streamed("start,goal,status,method", numbers, || run.queries().map(query_row))
}

fn query_row(query: Record) -> Vec<Field> {
    let cell = |[x, y]: [&str; 2]| Field::from(format!("{},{}", query.get(x), query.get(y)));
    let mut row = [["start_x", "start_y"], ["goal_x", "goal_y"]].map(cell).to_vec();
    row.extend(["status", "method"].map(|name| Field::from(query.get(name).to_string())));
    row.extend(["line", "bucket"].map(|name| field(&query, name, whole)));
    row.extend(["cost", "published"].map(|name| field(&query, name, |cost| format!("{cost:.4}"))));
    row.extend(["work", "expanded", "generated", "scanned"].map(|name| field(&query, name, whole)));
    row.push(field(&query, "nanoseconds", nanoseconds));
    row
}

const EFFORT: &str = "mean cost,mean work,p50,p90,p99,max";
/// These end a table, and are left out if every method is exact.
const EXCESS: &str = "mean excess,worst excess";

fn without_idle_excess<'a>(mut table: Table<'a>, findings: &Findings) -> Table<'a> {
    if findings.runs().all(|run| run.get("max_excess").number().is_none()) {
        table.header.truncate(table.header.len() - EXCESS.split(',').count());
    }
    table
}

fn effort(group: &Record) -> impl Iterator<Item = Field> {
    let cost = field(group, "mean_cost", |cost| format!("{cost:.1}"));
    let times = ["p50_nanoseconds", "p90_nanoseconds", "p99_nanoseconds", "max_nanoseconds"];
    let times = times.map(|name| field(group, name, nanoseconds));
    [cost, Field::number(mean_work(group), whole)].into_iter().chain(times)
}

pub fn mean_work(group: &Record) -> Option<f64> {
    count(group, "work").checked_div(count(group, "queries")).map(|work| work as f64)
}

fn field(record: &Record, name: &str, text: impl Fn(f64) -> String) -> Field {
    Field::number(record.get(name).number(), text)
}

pub fn whole(number: f64) -> String {
    number.to_string()
}

pub fn nanoseconds(nanos: f64) -> String {
    time(nanos / 1e9)
}

/// A ratio in three digits or so.
fn times(ratio: f64) -> String {
    let decimals = (2.0 - ratio.log10().floor()).clamp(0.0, 5.0) as usize;
    format!("{ratio:.decimals$}×")
}
