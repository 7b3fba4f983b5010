//! Findings as tables for people.

use gridswarm::analysis::{Record, Value};
use gridswarm::front_end::Run;
use indicatif::HumanBytes;

use super::baseline::Change;
use super::comparison::Comparison;
use super::findings::{Findings, count, is_prepared};
use super::tables::{Field, Table, percent, time};
use crate::cli::text::printable;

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
        format!("queries,found,unreachable,other,differ,{EFFORT},total,prepare,memory,{SOMETIMES}");
    let table = Table::new("scenario,algorithm,corners", &numbers, runs.len(), move |index| {
        let run = runs[index];
        let mut row = vec![findings.names.get(run.get("scenario")).into()];
        let algorithm =
            format!("{}{}", run.get("algorithm"), if is_prepared(run) { ", prepared" } else { "" });
        row.extend([algorithm, run.get("corners").to_string()].map(Field::from));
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
        row.extend(["spread", "mean_excess", "max_excess"].map(|name| field(run, name, percent)));
        row
    });
    table.without_empty(SOMETIMES)
}

/// It has no rows unless there are methods to compare.
pub fn methods(findings: &Findings) -> Table<'_> {
    let all = Comparison::all(findings);
    comparisons("method", if all.len() > 1 { all } else { Vec::new() })
}

/// It has no rows unless there are several families.
pub fn families(findings: &Findings) -> Table<'_> {
    let all = Comparison::by_family(findings);
    let are_several = all.iter().any(|one| one.family != all[0].family);
    comparisons("family,method", if are_several { all } else { Vec::new() })
}

fn comparisons<'a>(words: &str, all: Vec<Comparison<'a>>) -> Table<'a> {
    let numbers = format!(
        "scenarios,queries,p50,mean work,median speed,least,most,total speed,work,{SOMETIMES}"
    );
    let table = Table::new(words, &numbers, all.len(), move |index| {
        let one = &all[index];
        let family = one.family.iter().map(|name| printable(name).into_owned());
        let mut row: Vec<_> = family.chain([one.label.clone()]).map(Field::from).collect();
        row.extend(
            [one.scenarios as f64, one.queries as f64].map(|n| Field::number(Some(n), whole)),
        );
        row.push(Field::number(one.p50_nanoseconds, nanoseconds));
        row.push(Field::number(one.work.checked_div(one.queries).map(|work| work as f64), whole));
        let ratios = [one.speed, one.min_speed, one.max_speed, one.total_speed, one.work_ratio];
        row.extend(ratios.map(|ratio| Field::number(ratio, times)));
        row.extend(
            [one.spread, one.mean_excess, one.max_excess]
                .map(|share| Field::number(share, percent)),
        );
        row
    });
    table.without_empty(SOMETIMES)
}

/// The maps that have a file of bases.
pub fn bases(findings: &Findings) -> Table<'_> {
    let maps: Vec<_> = findings.maps.values().filter(|map| count(map, "bases") > 0).collect();
    let numbers =
        "bases,moved,fair territory,fair nearest,fair mean,least rush,mean rush,most rush,cut off";
    Table::new("map", numbers, maps.len(), move |index| {
        let (map, cost) = (maps[index], |cost: f64| format!("{cost:.1}"));
        let mut row = vec![findings.names.get(map.get("map")).into(), field(map, "bases", whole)];
        row.push(field(map, "bases_moved", cost));
        row.extend(
            ["territory_fairness", "nearest_fairness", "mean_fairness"]
                .map(|name| field(map, name, percent)),
        );
        row.extend(["min_rush", "mean_rush", "max_rush"].map(|name| field(map, name, cost)));
        row.push(field(map, "cut_off_rushes", whole));
        row
    })
}

/// What differs from the baseline, if there is one.
pub fn changes(findings: &Findings) -> Table<'_> {
    let changes = findings.baseline.as_ref().map_or(&[][..], |baseline| &baseline.changes);
    Table::new("file,method,what,verdict", "before,after,change", changes.len(), |index| {
        let Change { file, method, measure, before, after, fails } = &changes[index];
        let verdict = if *fails { "FAILS" } else { "" };
        let file = findings.names.get(&Value::Text(file.clone()));
        let words = [file, method.clone().unwrap_or_default(), measure.clone(), verdict.into()];
        let mut row = words.map(Field::from).to_vec();
        row.extend(
            [before, after]
                .map(|&value| Field::number(value, |it| whole((it * 1e4).round() / 1e4))),
        );
        let share = before.zip(*after).map(|(before, after)| after / before - 1.0);
        row.push(Field::number(share.filter(|it| it.is_finite()), |it| {
            format!("{:+.1}%", it * 100.0)
        }));
        row
    })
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
/// These are left out without repeats, or if every method is exact.
const SOMETIMES: &str = "spread,mean excess,worst excess";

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
