//! `gridswarm analyze` for a pool of maps and for a paper: bases, folders, families and baselines.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::cli::folder::{Folder, map_text};

fn analyze(folder: &Folder, flags: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("analyze {flags} --format json")).out).unwrap()
}

fn columns(rows: &Value, keys: &str) -> Value {
    let pick = |row: &Value| keys.split(' ').map(|key| row[key].clone()).collect::<Value>();
    rows.as_array().unwrap().iter().map(pick).collect()
}

/// Two queries along a row of five cells.
fn scenario(map: &str) -> String {
    format!("version 1\n0 {map} 5 1 0 0 4 0 4\n0 {map} 5 1 0 0 1 0 1\n")
}

#[test]
fn bases_are_snapped_to_open_ground_and_measured() {
    let folder = Folder::with_map("@@..........@.");
    let keys = "bases bases_moved min_rush mean_rush max_rush cut_off_rushes nearest_fairness";
    for text in [
        "0,0\n4,0\n11,0\n",
        "\u{feff}# starts\r\n\r\n0.5 0.5\r\n4.9 0\r\n11 0",
        "Name;Y;X\nwest end;0;0,5\nmiddle;0;4\neast;0;11\n",
        "# x y\n0.0e+00 0\n4.0e+00 0\n1.1e+01 0\n",
    ] {
        folder.write("m.bases", text);
        let expected = json!([[3, 2.0, 2.0, 6.0, 9.0, 0, 2.0 / 7.0]]);
        assert_eq!(columns(&analyze(&folder, ".")["maps"], keys), expected, "{text}");
    }
    assert!(folder.run("analyze .").out.contains("28.6%"));
    folder.write("m.bases", "2,0\n5,0\n13,0\n");
    assert_eq!(
        columns(&analyze(&folder, ".")["maps"], "max_rush cut_off_rushes"),
        json!([[3.0, 4]])
    );

    for (text, cause) in [
        ("2,0\n14,0", "m.bases:2: the base (14, 0) is outside"),
        ("0,0\n1,0", "m.bases:2: the base (1, 0) comes to stand on (2, 0)"),
        ("1,2,0", "m.bases:1: a line holds x and y"),
        ("2", "m.bases:1: x and y must be numbers"),
        ("1,000;0", "may mark thousands"),
        ("x,y\n", "no base"),
    ] {
        folder.write("m.bases", text);
        let run = folder.run("analyze .");
        assert!(run.status == 2 && run.err.contains(cause), "{}", run.err);
    }
}

#[test]
fn a_scenario_finds_its_map_in_another_folder_and_results_come_by_family() {
    let folder = Folder::new();
    folder.write("maps/open/m.map", map_text("....."));
    folder.write("shut-map/m.map", map_text("..@.."));
    folder.write("scen/open/a.scen", scenario("m.map"));
    folder.write("scen/b.scen", scenario("data/open/m.map"));
    folder.write("shut-scen/a.scen", scenario("m.map"));
    let found = analyze(&folder, ". --no-check --algorithm auto,astar");
    assert_eq!(found["errors"], json!([]));
    let expected = json!([
        ["open", "auto", 2, 4],
        ["open", "astar", 2, 4],
        ["shut", "auto", 1, 2],
        ["shut", "astar", 1, 2]
    ]);
    assert_eq!(columns(&found["families"], "family algorithm scenarios queries"), expected);
    assert_eq!(columns(&found["scenarios"], "found"), json!([[2], [2], [2], [2], [1], [1]]));
    assert!(folder.run("analyze . --no-check").out.contains("\nshut    auto, strict"));

    folder.write("other/c.scen", scenario("m.map"));
    let run = folder.run("analyze . --no-check");
    assert!(run.status == 2 && run.err.contains("c.scen: its map could be"), "{}", run.err);
}

#[test]
fn repeats_give_a_spread() {
    let folder = Folder::with_map(".....");
    folder.write("m.scen", scenario("m.map"));
    let found = analyze(&folder, "m.scen --repeat 5");
    let run = &found["scenarios"][0];
    let [least, median, most, spread] =
        ["solve_seconds", "median_solve_seconds", "max_solve_seconds", "spread"]
            .map(|key| run[key].as_f64().unwrap());
    assert!(run["passes"] == 5 && least <= median && median <= most);
    assert!((spread - (most / least - 1.0)).abs() < 1e-9);
    assert!(analyze(&folder, "m.scen")["scenarios"][0]["spread"].is_null());
    let processor = found["processor"].as_str().unwrap();
    assert!(!processor.is_empty() && folder.run("analyze m.scen").out.contains(processor));
}

#[test]
fn a_baseline_fails_on_another_cost_or_too_much_work() {
    let folder = Folder::new();
    folder.write("set/m.map", map_text("....."));
    folder.write("set/m.scen", scenario("m.map"));
    let old = analyze(&folder, "set --algorithm dijkstra");
    let against = |change: &dyn Fn(&mut Value), flags: &str| {
        let mut old = old.clone();
        change(&mut old["scenarios"][0]);
        folder.write("old.json", old.to_string());
        let flags = format!("--algorithm dijkstra --baseline old.json --format json {flags}");
        let run = folder.run(&format!("analyze {}/set {flags}", folder.path().display()));
        let mut changes = serde_json::from_str::<Value>(&run.out).unwrap()["changes"].clone();
        changes.as_array_mut().unwrap().retain(|change| change["measure"] != "p50_nanoseconds");
        (run.status, columns(&changes, "measure fails"))
    };
    assert_eq!(against(&|_| {}, ""), (0, json!([])));
    assert_eq!(against(&|run| run["costs"][0] = json!(4.00001), ""), (0, json!([])));
    // The mean is the same.
    let swapped = against(&|run| run["costs"] = json!([1, 4]), "");
    assert_eq!(swapped, (1, json!([["cost of query 1, and 1 more", true]])));
    assert_eq!(against(&|run| run["costs"][1] = json!(null), "").0, 1);
    assert_eq!(against(&|_| {}, "--sample 1"), (1, json!([["queries", true]])));

    let scale =
        |by: f64| move |run: &mut Value| run["work"] = json!(run["work"].as_f64().unwrap() * by);
    assert_eq!(against(&scale(0.9), ""), (1, json!([["work", true]])));
    assert_eq!(against(&scale(0.9), "--work-tolerance 12"), (0, json!([["work", false]])));
    assert_eq!(against(&scale(2.0), ""), (0, json!([["work", false]])));
    assert_eq!(against(&|run| run["algorithm"] = json!("jump"), "").0, 2);
    let only_a_mean = |run: &mut Value| (run["costs"], run["mean_cost"]) = (json!(null), json!(2));
    assert_eq!(against(&only_a_mean, ""), (1, json!([["mean_cost", true]])));

    folder.write("old.json", old.to_string());
    folder.write("set/m.map", map_text("..@.."));
    let run = folder.run("analyze set --algorithm dijkstra --no-check --baseline old.json");
    assert!(
        run.status == 1 && run.out.contains("regions") && run.out.contains("FAILS"),
        "{}",
        run.out
    );
    folder.write("old.json", "[]");
    folder.run("analyze set --baseline old.json").assert_refused(&["old.json", "--format json"]);
}

#[test]
fn no_two_methods_share_a_colour_or_a_label() {
    let folder = Folder::with_map(".....");
    folder.write("m.scen", scenario("m.map"));
    let methods = "auto,astar,jump,blocks,dijkstra,best-first,bounded:1.5,bounded:2,auto";
    let flags =
        format!("--algorithm {methods} --corners strict,relaxed,always,never --also-prepared");
    folder.run(&format!("analyze m.scen {flags} --report r.html"));
    let page = folder.read("r.html");
    let colours: Vec<_> =
        page.split("<polyline stroke=\"").skip(1).map(|rest| &rest[..7]).collect();
    assert_eq!((colours.len(), BTreeSet::from_iter(&colours).len()), (64, 64));
    let rows = page.lines().filter(|line| line.contains(">m.scen</td>"));
    let labels: BTreeSet<_> = rows.map(|row| row.split("<td data").next()).collect();
    assert_eq!(labels.len(), 64);
}

#[test]
fn a_preview_is_no_map_unless_it_is_named() {
    let folder = Folder::with_map(".....");
    for name in ["m.png", "m.map.png", "M_preview.png", "m2.png"] {
        assert_eq!(folder.run(&format!("render m.map --scale 1 -o {name}")).status, 0);
    }
    let maps = |flags| columns(&analyze(&folder, flags)["maps"], "map");
    assert_eq!(maps("."), json!([["./m.map"], ["./m2.png"]]));
    assert_eq!(maps(". m.png").as_array().unwrap().len(), 3);
    assert!(folder.run("analyze .").err.contains("passed over 3 preview pictures"));
}
