//! `gridswarm analyze`, end to end.

use std::collections::HashMap;

use gridswarm::Corners;
use serde_json::{Value, json};

use crate::cli::folder::{Folder, Run, map_text};
use crate::reference::{Unit, Walker, World};

/// A room of 3×3, a door, a room of 2×3, and a closet of three cells.
const MAP: &str = "...@..@./......@./...@..@.";

fn scenario(map: &str, first_length: f64) -> String {
    let rows = [
        (0, "0 1 5 1", first_length),
        (0, "0 0 1 1", std::f64::consts::SQRT_2),
        (1, "0 0 7 0", 0.0),
        (1, "3 0 0 0", 3.0),
    ];
    let row = |(bucket, ends, length)| format!("{bucket} {map} 8 3 {ends} {length}\n");
    format!("version 1\n{}", rows.map(row).concat())
}

fn dataset() -> Folder {
    let folder = Folder::new();
    folder.write("set/a/m.map", map_text(MAP));
    folder.write("set/a/m.map.scen", scenario("m.map", 5.0));
    folder.write("set/b/lone.MAP", map_text("../.."));
    folder.write("set/notes.txt", "not a map");
    folder.write("set/.hidden/old.map", "not a map");
    folder
}

fn json(run: &Run) -> Value {
    serde_json::from_str(&run.out).unwrap()
}

fn csv(run: &Run) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(run.out.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn pick(object: &Value, keys: &str) -> Value {
    keys.split(' ').map(|key| object[key].clone()).collect()
}

#[test]
fn maps_and_scenarios_are_measured() {
    let run = dataset().run("analyze set --format json --threads 3");
    assert_eq!(run.status, 0, "{}", run.err);
    let found = json(&run);
    assert_eq!(
        pick(&found, "version flags threads errors"),
        json!([env!("CARGO_PKG_VERSION"), "analyze set --format json --threads 3", 3, []])
    );
    assert_eq!(found["maps"].as_array().unwrap().len(), 2);
    assert_eq!(
        pick(
            &found["maps"][0],
            "width height open_share regions largest_region regions_2x2 reach_2x2 reach_4x4"
        ),
        json!([8, 3, 19.0 / 24.0, 2, 16, 2, 0.25, 0.0])
    );
    let run = &found["scenarios"][0];
    assert_eq!(
        pick(
            run,
            "queries found unreachable start_blocked compared differences solid_ends index_bytes"
        ),
        json!([4, 2, 1, 1, 3, 0, 1, 0])
    );
    assert_eq!(run["map"], found["maps"][0]["map"]);
    assert_eq!(pick(&run["buckets"][1], "bucket queries mean_cost"), json!([1, 2, null]));
}

#[test]
fn regions_are_those_of_the_reference() {
    let folder = Folder::new();
    folder.run("generate random --size 70,40 --solid 18 -o m.map");
    let rows: Vec<_> = folder.read("m.map").lines().skip(4).map(str::to_owned).collect();
    let world = World::parse(&rows.join("/").replace('@', "#"));
    for corners in [Corners::Strict, Corners::Always] {
        let found = json(
            &folder.run(&format!("analyze m.map --format json --sizes 2 --corners {corners}")),
        );
        let [(regions, largest), (regions_2, largest_2)] = [1, 2].map(|side| {
            let unit = Unit { size: (side, side), corners, ..Unit::default() };
            let mut sizes = HashMap::<_, u32>::new();
            for region in Walker::new(&world, &unit).regions().into_iter().flatten() {
                *sizes.entry(region).or_default() += 1;
            }
            (sizes.len(), sizes.into_values().max().unwrap())
        });
        assert_eq!(
            pick(&found["maps"][0], "regions largest_region regions_2x2 reach_2x2"),
            json!([regions, largest, regions_2, f64::from(largest_2) / f64::from(largest)])
        );
    }
}

#[test]
fn percentiles_and_work_are_those_of_the_rows() {
    let folder = Folder::new();
    folder.run("generate rooms --size 24 --room 5 -o m.map");
    folder.run("generate scenario m.map --queries 200 -o m.scen");
    let run = &json(&folder.run("analyze m.scen --format json --stats --prepare"))["scenarios"][0];
    let column =
        |key| run["rows"].as_array().unwrap().iter().map(move |row| row[key].as_u64().unwrap());
    let mut times: Vec<_> = column("nanoseconds").collect();
    times.sort_unstable();
    assert_eq!(
        pick(run, "p50_nanoseconds p90_nanoseconds p99_nanoseconds max_nanoseconds work"),
        json!([times[99], times[179], times[197], times[199], column("work").sum::<u64>()])
    );
    let solved = folder.run("solve m.scen --prepare --format jsonl").rows();
    assert!(column("work").eq(solved.iter().map(|row| row["work"].as_u64().unwrap())));
    assert!(run["index_bytes"].as_u64() > Some(0) && run["prepare_seconds"].as_f64() > Some(0.0));
}

#[test]
fn each_method_runs_under_each_rule_and_only_default_rules_are_compared() {
    let run = dataset()
        .run("analyze set --format csv --algorithm jump,best-first --corners strict,never");
    let line = |row: &HashMap<_, String>| {
        ["width", "algorithm", "corners", "compared"].map(|key| &*row[key]).join(" ")
    };
    assert_eq!(
        csv(&run).iter().map(line).collect::<Vec<_>>(),
        [
            "8 jump strict 3",
            "8 best-first strict 0",
            "8 jump never 0",
            "8 best-first never 0",
            "2   "
        ]
    );
    assert_eq!(csv(&run)[2]["mean_cost"], "3.5");
}

#[test]
fn finer_rows_come_in_csv_and_in_tables() {
    let folder = dataset();
    let queries = csv(&folder.run("analyze set --format csv --stats"));
    let statuses: Vec<_> = queries.iter().map(|row| &row["status"]).collect();
    assert_eq!(statuses, ["found", "found", "unreachable", "start_blocked"]);
    assert_eq!(queries[0]["flags"], "analyze set --format csv --stats");
    assert_eq!(csv(&folder.run("analyze set --format csv --buckets")).len(), 2);

    let words = |flags| {
        let table = folder.run(&format!("analyze set {flags}")).out;
        table.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert!(words("").contains("m.map 8×3 79.2% 2 84.2% 25.0% 0.0%"));
    assert!(words("").contains("m.map.scen auto strict 4 2 1 1 0 3.2"));
    assert!(words("--buckets").contains("p99 max 0 2 3.2"));
    assert!(words("--stats").contains("0,0 7,0 unreachable - 4 1 - -"));
}

#[test]
fn a_file_that_is_reached_twice_counts_once() {
    let found =
        json(&dataset().run("analyze set/a/m.map.scen ./set/a set/b/../a/m.map --format json"));
    assert_eq!(["maps", "scenarios"].map(|key| found[key].as_array().unwrap().len()), [1, 1]);
}

#[test]
fn a_dynamic_scenario_is_played_with_its_edits() {
    let folder = Folder::new();
    folder.write("d.patch", "type patch\npatches 1\npatch 0\nheight 1\nwidth 1\nmap\n@\n");
    let header = "version 2\nheight 1\nwidth 3\ncost 1 octile\npatch d.patch\ncommands\n";
    folder.write("d.scen", format!("{header}Q 0 0 0 2 0 2\nP 0 0 1 0\nQ 0 0 0 2 0 -1\n"));
    let found = json(&folder.run("analyze . --format json"));
    assert_eq!(
        pick(&found["scenarios"][0], "map edits found unreachable differences"),
        json!([null, 1, 1, 1, 0])
    );
}

#[test]
fn a_difference_exits_with_1() {
    let folder = dataset();
    folder.write("set/a/m.map.scen", scenario("m.map", 6.0));
    let run = folder.run("analyze set");
    assert_eq!(run.status, 1);
    assert!(run.err.contains("m.map.scen:2: auto found 5.0000, published 6.0000"), "{}", run.err);
    assert_eq!(folder.run("analyze set --no-check").status, 0);
}

#[test]
fn bad_files_are_reported_and_the_rest_go_on() {
    let folder = dataset();
    folder.write("set/0/bad.map", map_text(".x"));
    folder.write("set/0/bad.scen", "version 1\n0 bad.map 2 1 0 0 1 0 1\n");
    folder.write("set/0/lost.scen", scenario("lost.map", 5.0));
    folder.write("set/a/cut.scen", scenario("m.map", 5.0) + "0 m.map 8\n");
    folder.write("empty/notes.txt", "");
    let run = folder.run("analyze set nowhere empty --format json");
    assert_eq!(run.status, 2);
    for part in [
        "bad.map:5: unknown symbol 'x'",
        "lost.scen:2:",
        "cut.scen:6:",
        "nowhere:",
        "empty: no .map",
    ] {
        assert_eq!(run.err.matches(part).count(), 1, "{part} in {}", run.err);
    }
    let found = json(&run);
    assert_eq!(
        ["maps", "scenarios", "errors"].map(|key| found[key].as_array().unwrap().len()),
        [2, 1, 5]
    );
}

#[test]
fn bad_flags_are_refused() {
    for (flags, message) in [
        ("--algorithm auto,quick", "quick"),
        ("--algorithm bounded:0.5", "from 1 up"),
        ("--corners loose", "loose"),
        ("--sizes 0", "--sizes"),
        ("--report set/a/m.map", "must end in .html"),
        ("--report nowhere/r.html", "cannot write nowhere/r.html"),
    ] {
        dataset().run(&format!("analyze set {flags}")).assert_refused(&[message]);
    }
}

#[test]
fn the_report_stands_alone() {
    let folder = dataset();
    folder.write("set/none.scen", "version 1\n");
    assert_eq!(folder.run("analyze set --algorithm auto,astar --report r.html").status, 0);
    let page = folder.read("r.html");
    let count = |part| page.matches(part).count();
    assert_eq!([count("src="), count("src=\"data:image/png;base64,iVBOR")], [2, 2]);
    assert_eq!([count("<svg"), count("<polyline"), count("<rect")], [2, 2, 4]);
    assert_eq!([count("href"), count("<script>"), count("NaN")], [0, 1, 0]);
}

#[cfg(unix)]
#[test]
fn names_stay_text() {
    let (folder, name) = (Folder::new(), "=1+1,<u>&\u{1b}.map");
    folder.write(name, map_text(".."));
    folder.write("<u>.scen", "version 1\n0 m.map 2 1 0 0 1 0 7\n");
    folder.write("m.map", map_text(".."));
    folder.write("<u>.tmx", "<u>");
    let run = folder.run(&format!("analyze {name} <u>.scen <u>.tmx --report r.html --format csv"));
    assert_eq!(csv(&run)[1]["map"], format!("'{name}"));
    let page = folder.read("r.html");
    assert!(page.contains("=1+1,&lt;u&gt;&amp;") && !page.contains("<u>"));
    assert!(!folder.run(&format!("analyze {name}")).out.contains('\u{1b}'));
}

#[test]
fn a_flame_graph_is_drawn_or_its_feature_is_named() {
    let folder = Folder::new();
    folder.run("generate rooms --size 100 -o m.map");
    folder.run("generate scenario m.map --queries 90 -o m.scen");
    for command in ["solve", "analyze"] {
        let run = folder
            .run(&format!("{command} m.scen --algorithm dijkstra --flamegraph {command}.svg"));
        if cfg!(all(unix, feature = "flamegraph")) {
            assert!(folder.read(&format!("{command}.svg")).contains("gridswarm::s"), "{}", run.err);
        } else {
            run.assert_refused(&["--features flamegraph"]);
        }
    }
}
