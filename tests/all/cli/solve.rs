//! `gridswarm solve` on request files: goals, options, edits and preparing.

use serde_json::json;

use crate::cli::folder::{Folder, outcomes};

#[test]
fn every_goal_kind_is_met_and_names_its_target() {
    let rows = Folder::with_map(".....T.").solve(
        "",
        r#"{"start": [0, 0], "goal": [3, 0]}
        {"start": [0, 0], "goal": {"rect": [2, 0, 2, 1]}}
        {"start": [0, 0], "goal": {"layer": "T", "max": 1}}
        {"start": [2, 0], "goal": {"cells": [[1, 0]], "min": 3}}
        {"start": [0, 0], "goal": {"cells": [[9, 0]], "min": 6, "max": 7}}
        {"start": [0, 0], "goal": {"layer": "W"}}
        {"starts": [[0, 0], [5, 0], [6, 0], [7, 0]], "goal": [1, 0]}
        {"starts": [], "goal": [1, 0]}"#,
    );
    let singles = ["found 3", "found 2", "found 4", "found 2", "found 2", "unreachable"];
    let group = ["found 1", "start_blocked", "unreachable", "out_of_bounds"];
    assert_eq!(outcomes(&rows), [&singles[..], &group].concat());
    assert_eq!(rows[0].get("target"), None);
    assert_eq!((&rows[1]["target"], &rows[2]["target"]), (&json!([2, 0]), &json!([5, 0])));
}

/// A map, the ends of a request, a flag, the same as a key, a key that undoes it, and the outcome
/// without and with the option.
#[rustfmt::skip]
const OPTIONS: &[[&str; 7]] = &[
    [".../.@./...", "[0,0] [2,2]", "--corners relaxed", r#""corners": "relaxed""#, r#""corners": "strict""#, "found 4", "found 3.4142"],
    ["../..", "[0,0] [1,1]", "--metric chebyshev", r#""metric": "chebyshev""#, r#""metric": "octile""#, "found 1.4142", "found 1"],
    ["..../..@.", "[0,0] [2,0]", "--size 1,2", r#""size": [1, 2]"#, r#""size": [1, 1]"#, "found 2", "unreachable"],
    [".S.", "[0,0] [2,0]", "--blocked-by S", r#""blocked_by": "S""#, r#""blocked_by": []"#, "found 2", "unreachable"],
    [".TW.", "[0,0] [3,0]", "--crosses T --crosses W", r#""crosses": ["T", "W"]"#, r#""crosses": "T""#, "unreachable", "found 3"],
    ["S.S/SSS", "[0,0] [2,0]", "--confined-to S", r#""confined_to": ["S"]"#, r#""confined_to": []"#, "found 2", "found 4"],
    [".S.", "[0,0] [2,0]", "--layer-cost S=2.5", r#""layer_cost": {"S": 2.5}"#, r#""layer_cost": {}"#, "found 2", "found 3.5"],
    ["S.S.", "[0,0] [3,0]", "--avoid S", r#""avoid": "S""#, r#""avoid": []"#, "found 3", "unreachable"],
    ["..../....", "[0,0] [3,0]", "--avoid-cells 1,0 --avoid-cells 1,1", r#""avoid_cells": [[1, 0], [1, 1]]"#, r#""avoid_cells": []"#, "found 3", "unreachable"],
    ["...@", "[0,0] [3,0]", "--partial", r#""partial": true"#, r#""partial": false"#, "unreachable", "partial 2"],
    ["@..", "[0,0] [2,0]", "--escape", r#""escape": true"#, r#""escape": false"#, "start_blocked", "found 2"],
    ["....", "[0,0] [3,0]", "--max-cost 2.5", r#""max_cost": 2.5"#, r#""max_cost": null"#, "found 3", "over_limit"],
    ["....", "[0,0] [3,0]", "--area -1,0,4,1", r#""area": [-1, 0, 4, 1]"#, r#""area": null"#, "found 3", "out_of_bounds"],
    [WINDING, "[0,0] [6,0]", "--max-work 2", r#""max_work": 2"#, r#""max_work": null"#, "found 14", "over_limit"],
    [WINDING, "[0,0] [6,0]", "--max-nodes 0", r#""max_nodes": 0"#, r#""max_nodes": null"#, "found 14", "over_limit"],
];
const WINDING: &str = ".@...@./.@.@.@./...@...";

#[test]
fn each_option_is_a_flag_and_a_key_and_the_key_wins() {
    for &[map, ends, flag, key, undo, without, with] in OPTIONS {
        let folder = Folder::with_map(map);
        let (start, goal) = ends.split_once(' ').unwrap();
        let plain = format!(r#"{{"start": {start}, "goal": {goal}}}"#);
        let and = |key| format!("{plain}\n{}, {key}}}", plain.trim_end_matches('}'));
        assert_eq!(outcomes(&folder.solve("", &and(key))), [without, with], "{key}");
        assert_eq!(outcomes(&folder.solve(flag, &and(undo))), [with, without], "{flag}");
    }
}

#[test]
fn the_method_comes_from_either_key_before_either_flag() {
    let requests =
        [r#""id": 0"#, r#""algorithm": "dijkstra""#, r#""method": "greedy""#, r#""bound": 2"#]
            .map(|key| format!(r#"{{"start": [0, 0], "goal": [6, 0], {key}}}"#))
            .join("\n");
    for (flag, method) in
        [("--algorithm jump", "jump"), ("--algorithm astar --bound 1.5", "weighted-astar:1.5")]
    {
        let rows = Folder::with_map(WINDING).solve(&format!("--stats {flag}"), &requests);
        let methods: Vec<_> = rows.iter().map(|row| &row["method"]).collect();
        assert_eq!(methods, [method, "dijkstra", "greedy", "blocks"]);
    }
}

#[test]
fn targets_can_be_skipped_and_cells_avoided_in_a_column() {
    let folder = Folder::with_map(".S.S");
    let line = r#"{"start": [0, 0], "goal": {"layer": "S"}, "skip_targets": [[1, 0]]}"#;
    assert_eq!(folder.solve("", line)[0]["target"], json!([3, 0]));
    let table =
        "start_x,start_y,goal_x,goal_y,avoid_cells\n0,0,2,0,\"3,0, 9,9\"\n0,0,2,0,\"[[1,0]]\"";
    assert_eq!(outcomes(&folder.solve("", table)), ["found 2", "unreachable"]);
}

#[test]
fn a_stopped_search_gives_its_best_path_so_far_on_request() {
    let line = r#"{"start": [0, 0], "goal": [6, 0], "max_work": 2, "best_so_far": true}"#;
    let row = &Folder::with_map(WINDING).solve("", line)[0];
    assert_eq!([&row["status"], &row["limit"]], ["partial", "max_work"]);
}

#[test]
fn the_limit_that_stopped_a_search_is_named() {
    let requests = ["max_cost", "max_work", "max_nodes"]
        .map(|key| format!(r#"{{"start": [0, 0], "goal": [6, 0], "{key}": 2}}"#))
        .join("\n");
    let rows = Folder::with_map(WINDING).solve("--algorithm jump", &requests);
    assert_eq!(
        rows.iter().map(|row| &row["limit"]).collect::<Vec<_>>(),
        ["max_cost", "max_work", "max_nodes"]
    );
}

#[test]
fn edits_apply_in_order_and_each_changes_one_thing() {
    let trip = r#"{"start": [0, 0], "goal": [2, 0]}"#;
    let to_ore = r#"{"start": [0, 0], "goal": {"layer": "ore"}}"#;
    let lines = [
        r#"{"weigh": [1, -5, 1, 99], "weight": 3}"#,
        trip,
        r#"{"open": [1, 0, 1, 1]}"#,
        trip,
        r#"{"mark": [2, 0, 1, 1], "layer": "ore"}"#,
        to_ore,
        r#"{"unmark": [0, 0, 9, 9], "layer": "ore"}"#,
        to_ore,
        r#"{"block": [1, 0, 1, 1]}"#,
        trip,
    ];
    let rows = Folder::with_map(".T.").solve("--repeat 3", &lines.join("\n"));
    assert_eq!(
        outcomes(&rows),
        ["unreachable", "found 4", "found 4", "unreachable", "unreachable"]
    );
}

/// A map on which an index saves work: the straight way to the goal is a dead end full of pillars.
fn trap() -> Folder {
    let cell = |x: usize, y: usize| match (x, y) {
        (40, 0..=44) => '@',
        (5, 47) => 'T',
        _ if x % 4 == 3 && y % 4 == 3 && x < 36 && y < 40 => '@',
        _ => '.',
    };
    let rows: Vec<String> = (0..48).map(|y| (0..48).map(|x| cell(x, y)).collect()).collect();
    Folder::with_map(&rows.join("/"))
}

#[test]
fn preparing_indexes_movers_that_only_later_lines_use() {
    let work = |flags, before: &str, key: &str| {
        let request =
            format!(r#"{{"start": [0, 0], "goal": [45, 0], "corners": "relaxed" {key}}}"#);
        trap().solve(flags, &format!("{before}\n{request}"))[0]["work"].as_u64().unwrap()
    };
    let (prepare, fell) = (r#"{"prepare": true}"#, r#"{"open": [5, 47, 1, 1]}"#);
    let (plain, prepared) = (work("", "", ""), work("", prepare, ""));
    assert!(prepared < plain, "{prepared} against {plain}");
    assert_eq!(work("--prepare", "", ""), prepared);
    assert_eq!(work("", r#"{"prepare": false}"#, ""), plain);
    assert_eq!(work("--prepare", "", r#", "indexed": false"#), plain);
    assert_eq!(work("--prepare --max-index-bytes 10", "", ""), plain);
    assert_eq!(work("", r#"{"prepare": true, "max_index_bytes": 10}"#, ""), plain);

    let felled = work("", fell, "");
    assert!(work("", &format!("{prepare}\n{fell}"), "") < felled);
    assert!(work("--removable T", &format!("{prepare}\n{fell}"), "") < felled);
    assert!(
        work("", &format!("{}\n{fell}", r#"{"prepare": true, "removable": "T"}"#), "") < felled
    );
}

#[test]
fn a_file_of_several_batches_gives_equal_bytes_in_input_order_at_any_thread_count() {
    let folder = Folder::with_map(".....");
    let rows: String = (0..40_000).map(|id| format!("{id},0,0,{},0\n", id % 5)).collect();
    folder.write("r.csv", format!("id,start_x,start_y,goal_x,goal_y\n{rows}"));
    let run = |threads| {
        folder.run(&format!("solve r.csv --map m.map --format csv --threads {threads}")).out
    };
    let out = run(1);
    assert_eq!(out.lines().count(), 40_001);
    for (id, line) in out.lines().skip(1).enumerate() {
        assert!(line.starts_with(&format!("{id},found,{}.0,", id % 5)), "{line}");
    }
    assert!(out == run(3));

    folder.write("r.csv", format!("id,start_x,start_y,goal_x,goal_y\n{rows}last,0,0,x,0\n"));
    folder.run("solve r.csv --map m.map").assert_refused(&["r.csv:40002:", "goal_x"]);
}
