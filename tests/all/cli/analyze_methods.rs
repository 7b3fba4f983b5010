//! How `gridswarm analyze` compares methods, and the library's rows beside the command's.

use std::f64::consts::SQRT_2;

use gridswarm::Method;
use gridswarm::analysis::{Analysis, Entry, Grain};
use serde_json::{Value, json};

use crate::cli::folder::{Folder, map_text};

fn rooms() -> Folder {
    let folder = Folder::new();
    for (name, seed) in [("a", 1), ("b", 2)] {
        folder.write(&format!("set/{name}/notes.txt"), "");
        folder.run(&format!("generate rooms --size 24 --room 5 --seed {seed} -o set/{name}/m.map"));
        folder
            .run(&format!("generate scenario set/{name}/m.map --queries 20 -o set/{name}/m.scen"));
    }
    folder.write("set/lone.map", map_text("../.."));
    folder
}

fn analyze(folder: &Folder, flags: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("analyze {flags} --format json")).out).unwrap()
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn the_library_gives_the_rows_that_the_command_prints() {
    let folder = rooms();
    let set = folder.path().join("set");
    for (grain, flag) in [(Grain::Run, ""), (Grain::Bucket, "--buckets"), (Grain::Query, "--stats")]
    {
        let flags = format!("--algorithm jump,best-first --also-prepared --format csv {flag}");
        let run = folder.run(&format!("analyze {} {flags}", set.display()));
        let mut table = csv::Reader::from_reader(run.out.as_bytes());

        let analysis = Analysis::new().methods([Method::Jump, Method::BestFirst]);
        let analysis = analysis.prepared([false, true]).grain(grain);
        assert_eq!(*table.headers().unwrap(), analysis.columns());
        let entries = analysis.find([&set]).entries;
        let rows: Vec<_> = entries.iter().flat_map(|entry| analysis.rows(entry).unwrap()).collect();
        let printed: Vec<_> = table.records().map(Result::unwrap).collect();
        assert!(rows.len() == printed.len() && rows.len() > 8);
        for (row, printed) in rows.iter().zip(&printed) {
            assert!(row.iter().map(|(name, _)| name).eq(analysis.columns()));
            for ((name, value), printed) in row.iter().zip(printed) {
                let varies = name.ends_with("seconds") || ["search_bytes", "flags"].contains(&name);
                assert!(varies || value.to_string() == printed, "{name}: {value} or {printed}");
            }
        }
    }
}

#[test]
fn the_library_refuses_a_bad_file_or_method() {
    let folder = rooms();
    let entry = |name| Entry::new(Some(folder.path().join(name)), None);
    let error = Analysis::new().rows(&entry("set/lone.map")).unwrap_err();
    assert_eq!((error.file().unwrap().ends_with("lone.map"), error.line()), (true, Some(1)));
    for bad in [Analysis::new().methods([Method::Bounded(0.5)]), Analysis::new().sizes([0])] {
        assert!(bad.validate().is_err() && bad.rows(&entry("set/a/m.scen")).is_err());
    }
}

#[test]
fn a_sample_is_spread_evenly_and_repeats_count_once() {
    let folder = rooms();
    let rows = |flags| analyze(&folder, &format!("set/a --stats {flags}"))["scenarios"][0].clone();
    assert_eq!(column(&rows("--sample 4")["rows"], "line"), json!([4, 9, 14, 19]));
    let (once, thrice) = (rows("--sample 900"), rows("--repeat 3"));
    assert_eq!((&once["queries"], &once["work"]), (&json!(20), &thrice["work"]));
    assert_eq!(column(&once["rows"], "cost"), column(&thrice["rows"], "cost"));
}

#[test]
fn a_sample_keeps_every_patch() {
    let folder = Folder::new();
    folder.write("d.patch", "type patch\npatches 1\npatch 0\nheight 1\nwidth 1\nmap\n@\n");
    let header = "version 2\nheight 1\nwidth 3\ncost 1 octile\npatch d.patch\ncommands\n";
    let queries = "Q 0 0 0 2 0 -1\n".repeat(5);
    folder.write("d.scen", format!("{header}P 0 0 1 0\n{queries}"));
    let run = &analyze(&folder, "d.scen --sample 2")["scenarios"][0];
    assert_eq!([&run["edits"], &run["unreachable"], &run["differences"]], [1, 2, 0]);
}

#[test]
fn an_inexact_method_has_its_excess_cost_even_when_it_runs_alone() {
    // Greedy search goes straight through the swamp, and the cheapest path round it.
    let folder = Folder::with_map("..S../.....");
    folder.write("m.scen", "version 1\n0 m.map 5 2 0 0 4 0 4.82842712\n0 m.map 5 2 0 1 4 1 4\n");
    let excess = 12.0 / (2.0 + 2.0 * SQRT_2) - 1.0;
    for methods in ["greedy", "greedy,astar"] {
        let found = analyze(&folder, &format!("m.scen --legend S=9 --algorithm {methods}"));
        for row in [&found["scenarios"][0], &found["methods"][0]] {
            let [mean, max] = ["mean_excess", "max_excess"].map(|key| row[key].as_f64().unwrap());
            assert!((max - excess).abs() < 1e-6 && (mean - excess / 2.0).abs() < 1e-6, "{row}");
        }
        assert!(found["scenarios"][1]["max_excess"].is_null());
    }
    let table = |flags| folder.run(&format!("analyze m.scen --legend S=9 {flags}")).out;
    assert!(table("--algorithm greedy").contains("148.5%") && !table("").contains("excess"));
}

#[test]
fn methods_are_compared_across_scenarios_by_geometric_means() {
    let found =
        analyze(&rooms(), "set --algorithm dijkstra --also-prepared --corners strict,never");
    assert_eq!(column(&found["methods"], "prepared"), json!([false, true, false, true]));
    assert_eq!(column(&found["methods"], "queries"), json!([40, 40, 40, 40]));
    let value = |run: usize, key| found["scenarios"][run][key].as_f64().unwrap();
    assert!(value(0, "index_bytes") == 0.0 && value(1, "index_bytes") > 0.0);
    let gain = |key| (value(0, key) / value(2, key) * value(4, key) / value(6, key)).sqrt();
    for (key, expected) in [("speed", gain("p50_nanoseconds")), ("work_ratio", 1.0 / gain("work"))]
    {
        assert!((found["methods"][2][key].as_f64().unwrap() / expected - 1.0).abs() < 1e-9);
    }
}

#[test]
fn every_line_of_a_plot_has_its_queries_at_the_same_places() {
    let folder = rooms();
    folder.run("analyze set/a --algorithm best-first,astar --corners strict,never --report r.html");
    let page = folder.read("r.html");
    let places = page.split("<polyline").skip(1).map(|line| {
        let points = line.split('"').nth(3).unwrap().split_whitespace();
        points.map(|point| point.split(',').next().unwrap()).collect::<Vec<_>>()
    });
    let places: Vec<_> = places.collect();
    assert!(places.len() == 4 && places[0].len() > 1 && places.iter().all(|one| *one == places[0]));
}

#[test]
fn people_read_names_only_as_long_as_they_must_be() {
    let table = rooms().run("analyze set --sample 1").out;
    let names = table.lines().filter_map(|line| line.split(' ').next());
    let names: Vec<_> = names.filter(|name| name.contains('.')).collect();
    assert_eq!(names, ["a/m.map", "b/m.map", "lone.map", "a/m.scen", "b/m.scen"]);
}

#[test]
fn folders_yield_the_other_formats_on_request() {
    let folder = Folder::new();
    folder.write("set/m.map", map_text(".."));
    folder.write("set/grey.pgm", "P2 2 1 255 255 0\n");
    folder.write("set/package.json", "{}");
    let maps = |flags| column(&analyze(&folder, flags)["maps"], "open_cells");
    assert_eq!([maps("set"), maps("set/grey.pgm")], [json!([2]), json!([1])]);
    assert_eq!(maps("set --all-formats"), json!([1, 2]));
    assert_eq!(folder.run("analyze set --all-formats").status, 0);
}
