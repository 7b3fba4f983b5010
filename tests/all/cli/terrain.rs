//! Cost maps, heights, links and sight on the command line.

use gridswarm::formats::write_npy;
use gridswarm::{Raster, Rect};
use serde_json::json;

use crate::cli::folder::{Folder, outcomes};

const ACROSS: &str = r#"{"start": [0, 0], "goal": [3, 0]}"#;

fn write_row(folder: &Folder, name: &str, values: &[f32]) {
    let raster = Raster::new(Rect::new(0, 0, values.len() as u32, 1), values.to_vec()).unwrap();
    let mut file = Vec::new();
    write_npy(&mut file, &raster).unwrap();
    folder.write(name, file);
}

#[test]
fn each_option_is_a_flag_a_key_and_a_column() {
    let folder = Folder::with_map("....");
    write_row(&folder, "h.npy", &[0.0, 2.0, 2.0, 1.0]);
    write_row(&folder, "c.npy", &[9.0, 4.0, 0.0, 1.0]);
    let rasters = "--heights h.npy --cost-map threat=c.npy";
    for (key, text, json, expected) in [
        ("max_climb", "1.5", "1.5", "unreachable"),
        ("max_drop", "0.5", "0.5", "unreachable"),
        ("max_drop", "1", "1", "found 3"),
        ("climb_cost", "3", "3", "found 9"),
        ("drop_cost", "0.25", "0.25", "found 3.25"),
        ("pays", "threat=0.5", r#"{"threat": 0.5}"#, "found 5.5"),
    ] {
        let flag = format!("{rasters} --{} {text}", key.replace('_', "-"));
        let line = format!(r#"{{"start": [0, 0], "goal": [3, 0], "{key}": {json}}}"#);
        let table = format!("start_x,start_y,goal_x,goal_y,{key}\n0,0,3,0,{text}");
        for (flags, requests) in [(&*flag, ACROSS), (rasters, &line), (rasters, &table)] {
            assert_eq!(outcomes(&folder.solve(flags, requests)), [expected], "{flags} {requests}");
        }
    }
    let mean = folder.solve(&format!("{rasters} --pays threat=1 --charge mean"), ACROSS);
    assert_eq!(outcomes(&mean), ["found 12"]);
}

#[test]
fn edits_paint_level_link_and_unlink_in_order() {
    let requests = [
        r#"{"paint": [1, 0, 99, 1], "cost_map": "threat", "value": 4}"#,
        r#"{"start": [0, 0], "goal": [3, 0], "pays": {"threat": 1.5}}"#,
        r#"{"level": [2, -5, 1, 9], "height": 2}"#,
        r#"{"start": [0, 0], "goal": [3, 0], "max_climb": 1}"#,
        r#"{"link": [[1, 0], [3, 0]], "cost": 0.5, "one_way": true, "kind": "portal"}"#,
        r#"{"start": [0, 0], "goal": [3, 0], "max_climb": 1}"#,
        r#"{"start": [3, 0], "goal": [0, 0]}"#,
        r#"{"start": [0, 0], "goal": [3, 0], "skips": ["portal"]}"#,
        r#"{"unlink": [[3, 0], [1, 0]]}"#,
        r#"{"unlink": [[0, 0], [1, 0]]}"#,
        ACROSS,
        r#"{"link": [[0, 0], [3, 0]], "cost": 1}"#,
        r#"{"start": [3, 0], "goal": [0, 0], "skips": "portal"}"#,
    ];
    let rows = Folder::with_map("....").solve("", &requests.join("\n"));
    let expected =
        ["found 21", "unreachable", "found 1.5", "found 3", "found 3", "found 3", "found 1"];
    assert_eq!(outcomes(&rows), expected);
}

#[test]
fn hops_index_whichever_path_is_printed() {
    let requests = r#"{"link": [[2, 0], [4, 0]], "cost": 1}
{"start": [0, 0], "goal": [6, 0]}
{"start": [0, 0], "goal": [1, 0]}"#;
    let folder = Folder::with_map("...@...");
    for (flag, hop) in [("--paths", 1), ("--cells", 2), ("--smooth", 1)] {
        let rows = folder.solve(flag, requests);
        assert_eq!((&rows[0]["hops"], rows[1].get("hops")), (&json!([hop]), None), "{flag}");
        assert_eq!(
            [&rows[0]["path"][hop], &rows[0]["path"][hop + 1]],
            [&json!([2, 0]), &json!([4, 0])]
        );
    }
    assert_eq!(folder.solve("", requests)[0].get("hops"), None);
    let table = folder.pipe("solve - --map m.map --format csv --paths", requests).out;
    assert!(table.starts_with("status,cost,work,hops,path\n"), "{table}");
}

#[test]
fn sight_is_a_key_of_a_goal_and_a_flag() {
    let folder = Folder::with_map("..W..");
    let goal = |keys| format!(r#"{{"start": [0, 0], "goal": {{"cell": [4, 0], "max": 3{keys}}}}}"#);
    let all = ["", r#", "sight": true"#, r#", "sight": true, "see_through": ["W"]"#].map(goal);
    assert_eq!(outcomes(&folder.solve("", &all.join("\n"))), ["found 1", "unreachable", "found 1"]);
    assert_eq!(outcomes(&folder.solve("--sight", &all[0])), ["unreachable"]);
    assert_eq!(outcomes(&folder.solve("--sight --see-through W", &all[0])), ["found 1"]);
}

#[test]
fn a_bad_line_is_refused_before_any_answer() {
    for (line, message) in [
        (r#"{"paint": [0, 0, 1, 1], "cost_map": "a", "value": -1}"#, "-1"),
        (r#"{"paint": [0, 0, 1, 1], "value": 1}"#, "needs a `cost_map`"),
        (r#"{"level": [0, 0, 1, 1], "height": 1e7}"#, "height"),
        (r#"{"link": [[0, 0], [4, 0]], "cost": 1}"#, "outside"),
        (r#"{"link": [[0, 0], [0, 0]], "cost": 1}"#, "link"),
        (r#"{"link": [[0, 0], [3, 0]], "cost": -1}"#, "cost"),
        (r#"{"link": [[0, 0], [3, 0]]}"#, "needs a `cost`"),
        (r#"{"link": [0, 0, 3, 0], "cost": 1}"#, "`link` must be"),
        (r#"{"unlink": [[0, 0], [3, 0]], "kind": "a"}"#, "unknown key `kind`"),
        (r#"{"start": [0, 0], "goal": [3, 0], "pays": {"a": 1}}"#, "unknown cost map \"a\""),
        (r#"{"start": [0, 0], "goal": [3, 0], "skips": "a"}"#, "unknown link kind \"a\""),
        (r#"{"start": [0, 0], "goal": [3, 0], "max_drop": -1}"#, "`max_drop` must be"),
        (r#"{"start": [0, 0], "goal": {"cell": [3, 0], "sight": true}}"#, "sight"),
    ] {
        let run = Folder::with_map("....").pipe("solve - --map m.map", format!("{ACROSS}\n{line}"));
        run.assert_refused(&["<stdin>:2:", message]);
    }
}

#[test]
fn a_gap_in_a_raster_is_solid_and_a_bad_one_is_refused_with_its_place() {
    let folder = Folder::with_map("....");
    write_row(&folder, "gap.npy", &[1.0, f32::NAN, 3.0, 7.0]);
    write_row(&folder, "low.npy", &[0.0, 0.0, -2.0, 0.0]);
    write_row(&folder, "short.npy", &[0.0; 3]);
    for flag in ["--heights gap.npy", "--cost-map a=gap.npy"] {
        assert_eq!(outcomes(&folder.solve(flag, ACROSS)), ["unreachable"]);
    }
    let alone = folder.run("path gap.npy 2,0 3,0 --values heights --climb-cost 2").out;
    assert!(alone.contains("cost 9.0000") && alone.contains(".#SG"), "{alone}");
    for (flags, message) in [
        ("--cost-map a=low.npy", "low.npy: the value -2.0 at (2, 0)"),
        ("--heights short.npy", "short.npy: the raster is 3×1, but the map is 4×1"),
        ("--heights gone.npy", "gone.npy"),
        ("--cost-map gap.npy", "threat=threat.npy"),
        ("--cost-map a=gap.npy --cost-map a=gap.npy", "given twice"),
    ] {
        folder.run(&format!("path m.map 0,0 3,0 {flags}")).assert_refused(&[message]);
    }
}

#[test]
fn terrain_that_nothing_uses_gets_a_warning() {
    let folder = Folder::with_map("....");
    write_row(&folder, "r.npy", &[0.0, 1.0, 2.0, 3.0]);
    for (flag, completion) in [
        ("--heights r.npy", "--max-climb 1"),
        ("--max-climb 1", "--heights r.npy"),
        ("--cost-map a=r.npy", "--pays a=1"),
    ] {
        for command in ["path m.map 0,0 3,0", "solve - --map m.map", "bases m.map --base 0,0"] {
            let errors = |more| folder.pipe(&format!("{command} {flag} {more}"), ACROSS).err;
            assert!(errors("").contains("does nothing") && !errors(completion).contains("warning"));
        }
    }
}
