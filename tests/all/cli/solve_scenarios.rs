//! `gridswarm solve` on scenarios: finding the map, published lengths, patches and preparing again.

use crate::cli::folder::{Folder, map_text, outcomes};

/// A version 1 scenario on a 3×3 map, each row given as `sx sy gx gy length`.
fn scenario(map: &str, rows: &[&str]) -> String {
    rows.iter().fold("version 1\n".into(), |text, row| format!("{text}7 {map} 3 3 {row}\n"))
}

#[test]
fn the_map_is_found_by_its_path_or_its_base_name_or_the_flag() {
    for (place, flag) in [
        ("in/maps/a b.map", ""),
        ("in/a b.map", ""),
        ("maps/a b.map", ""),
        ("x.map", "--map x.map"),
    ] {
        let folder = Folder::new();
        folder.write("in/s.scen", scenario("maps/a b.map", &["0 0 2 2 4"]));
        folder.run("solve in/s.scen").assert_refused(&["s.scen:2:", "a b.map", "--map"]);
        folder.write(place, map_text(".../.@./..."));
        assert_eq!(
            outcomes(&folder.run(&format!("solve in/s.scen --format jsonl {flag}")).rows()),
            ["found 4"]
        );
    }
}

#[test]
fn a_map_of_another_size_is_refused() {
    let folder = Folder::with_map("..../....");
    folder.write("s.scen", scenario("m.map", &["0 0 1 0 1"]));
    folder.run("solve s.scen").assert_refused(&["s.scen:2:", "3×3", "4×2"]);
}

#[test]
fn unreachable_rows_and_solid_ends_are_no_differences() {
    let folder = Folder::with_map("..@/..@/@@.");
    folder.write(
        "s.scen",
        scenario("m.map", &["0 0 1 1 1.41", "0 0 2 2 0", "0 0 0 0 0", "2 0 0 0 2", "0 0 2 0 2"]),
    );
    let rows = folder.run("solve s.scen --format jsonl --stats --summary s.json").rows();
    assert_eq!(
        outcomes(&rows),
        ["found 1.4142", "unreachable", "found 0", "start_blocked", "unreachable"]
    );
    assert!(
        rows[0]["bucket"] == 7 && rows[0]["published"] == 1.41 && rows[1]["published"].is_null()
    );
    let summary = folder.json("s.json");
    assert_eq!(["compared", "differences", "solid_ends"].map(|key| &summary[key]), [3, 0, 2]);
}

#[test]
fn a_difference_fails_the_run_only_under_the_published_rules() {
    let folder = Folder::with_map(".../.@./...");
    folder.write("s.scen", scenario("m.map", &["0 0 2 0 2", "0 0 2 2 3.41421356"]));
    let run = folder.run("solve s.scen --format jsonl");
    assert_eq!((run.status, run.out.lines().count()), (1, 2));
    assert!(run.err.contains("s.scen:3: found 4.0000, published 3.4142"), "{}", run.err);

    let status = |flags| folder.run(&format!("solve s.scen {flags}")).status;
    assert_eq!(["--algorithm dijkstra", "--metric octile", "--prepare"].map(status), [1; 3]);
    assert_eq!(
        ["--no-check", "--corners never", "--algorithm best-first", "--bound 2", "--max-cost 3"]
            .map(status),
        [0; 5]
    );
}

#[test]
fn the_legend_flag_wins_over_the_legend_file() {
    let folder = Folder::with_map(".ab/@@@/@@@");
    folder.write("m.legend", "a=2,b=3\n");
    folder.write("s.scen", scenario("m.map", &["0 0 2 0 5"]));
    let outcome =
        |flags| outcomes(&folder.run(&format!("solve s.scen --format jsonl {flags}")).rows());
    assert_eq!([outcome(""), outcome("--no-check --legend b=0.5")], [["found 5"], ["found 2.5"]]);
}

/// A folder with `d.scen` on a 32×32 map. Patch 0 is a wall of 31 cells, 1 a solid cell and 2 an
/// open one.
fn dynamic(commands: &str) -> Folder {
    let folder = Folder::new();
    let patch = |id, rows: &str| map_text(rows).replace("type octile", &format!("patch {id}"));
    folder.write(
        "d.patch",
        format!(
            "type patch\npatches 3\n{}{}{}",
            patch(0, &["@"; 31].join("/")),
            patch(1, "@"),
            patch(2, ".")
        ),
    );
    folder.write("d.scen", format!("version 2\nheight 32\nwidth 32\ncost 2 other octile\npatch d.patch\ncommands\n{commands}"));
    folder
}

#[test]
fn patches_close_and_open_cells_between_queries() {
    let folder = dynamic(
        "Q 0 0 0 2 0 9 2\nP 0 0 1 0\nQ 0 0 0 2 0 9 64\nP 0 1 1 31\nQ 0 0 0 2 0 9 -1\nP 0 2 1 1\nQ 0 0 0 2 0 9 4\n",
    );
    for flags in ["", "--prepare --repeat 2"] {
        let rows =
            folder.run(&format!("solve d.scen --format jsonl --summary s.json {flags}")).rows();
        assert_eq!(outcomes(&rows), ["found 2", "found 64", "unreachable", "found 4"]);
        assert_eq!(folder.json("s.json")["compared"], 4);
    }
    folder.write("m.map", map_text("."));
    folder.run("solve d.scen --map m.map").assert_refused(&["starts all open"]);
}

#[test]
fn a_dynamic_scenario_is_prepared_again_only_where_that_pays() {
    let preparations = |commands: String| {
        let folder = dynamic(&format!("P 0 0 16 0\nQ 0 0 0 31 0 0 0\n{commands}"));
        folder.run("solve d.scen --format jsonl --prepare --no-check --algorithm astar --summary s.json").rows();
        folder.json("s.json")["preparations"].as_u64().unwrap()
    };
    let (query, block, open) = ("Q 0 0 0 31 0 0 0\n", "P 0 1 3 3\n", "P 0 2 16 30\n");
    let reopen = format!("P 0 1 16 30\n{open}");
    assert_eq!(preparations(query.repeat(300)), 1, "nothing changes");
    assert_eq!(preparations(format!("{open}{query}")), 1, "one query is not worth it");
    assert_eq!(preparations(format!("{open}{}", query.repeat(300))), 2, "a long batch is");
    assert_eq!(
        preparations(format!("{open}{}", format!("{block}{query}").repeat(300))),
        2,
        "so are many short ones"
    );
    assert_eq!(
        preparations(format!("{reopen}{query}").repeat(300)),
        1,
        "unless cells keep opening"
    );
}
