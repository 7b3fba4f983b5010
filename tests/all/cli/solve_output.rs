//! What `gridswarm solve` prints and writes.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::cli::folder::{Folder, outcomes};

const TWO: &str = r#"{"start": [0, 0], "goal": [2, 0], "id": "scout"}
{"start": [0, 0], "goal": [3, 0]}"#;

#[test]
fn the_three_formats_hold_the_same_columns() {
    let folder = Folder::with_map("...@");
    let rows = folder.solve("--paths", TWO);
    let work = &rows[0]["work"];
    assert_eq!(
        rows[0],
        json!({"id": "scout", "status": "found", "cost": 2.0, "work": work, "path": [[0, 0], [2, 0]]})
    );
    assert_eq!(rows[1], json!({"status": "unreachable", "cost": null, "work": 0, "path": []}));

    let csv = folder.pipe("solve - --map m.map --paths --format csv", TWO).out;
    assert_eq!(
        csv,
        format!(
            "id,status,cost,work,path\nscout,found,2.0,{work},\"[[0,0],[2,0]]\"\n,unreachable,,0,[]\n"
        )
    );

    let table = folder.pipe("solve - --map m.map --paths", TWO);
    let words: Vec<_> = table.out.split_whitespace().collect();
    assert_eq!(
        words.join(" "),
        format!(
            "id status cost work path scout found 2.0000 {work} [[0,0],[2,0]] - unreachable - 0 []"
        )
    );
    assert!(table.err.starts_with("2 requests: 1 found, 1 unreachable\n"), "{}", table.err);
}

#[test]
fn stats_give_each_start_its_ends_counts_and_time() {
    let request = r#"{"starts": [[0, 0], [0, 2]], "goal": {"rect": [2, 0, 1, 1], "max": 0.5}}"#;
    let rows = Folder::with_map(".@./.@./...").solve("--stats --algorithm astar", request);
    assert_eq!((&rows[0]["start"], &rows[1]["start"]), (&json!([0, 0]), &json!([0, 2])));
    assert_eq!(rows[0]["goal"], json!({"rect": [2, 0, 1, 1], "max": 0.5}));
    assert!(rows[0]["method"].is_string() && rows[0]["scanned"].is_u64());
    for key in ["expanded", "generated", "nanoseconds"] {
        assert!(rows[0][key].as_u64().unwrap() > 0, "{key}");
    }
    assert_eq!(rows[0].get("bucket"), None);
}

#[test]
fn ids_come_back_as_given_and_stay_text_in_a_spreadsheet_and_a_terminal() {
    let ids = [
        r#""=1+1""#,
        r#"" @x""#,
        "-7",
        "123456789012345678901234567890",
        r#""a,\"b\"\n\u001b[2J""#,
    ];
    let requests =
        ids.map(|id| format!(r#"{{"start": [0, 0], "goal": [0, 0], "id": {id}}}"#)).join("\n");
    let folder = Folder::with_map(".");
    let print =
        |format| folder.pipe(&format!("solve - --map m.map --format {format}"), &*requests).out;

    for (line, id) in print("jsonl").lines().zip(ids) {
        assert!(line.starts_with(&format!(r#"{{"id":{id},"#)), "{line}");
    }
    let csv = print("csv");
    let read: Vec<_> = csv::Reader::from_reader(csv.as_bytes())
        .records()
        .map(|row| row.unwrap()[0].to_owned())
        .collect();
    assert_eq!(read, ["'=1+1", "' @x", "-7", ids[3], "a,\"b\"\n\x1b[2J"]);
    let table = print("table");
    assert!(table.lines().count() == 6 && !table.contains('\x1b'), "{table}");
}

#[test]
fn the_summary_counts_one_pass() {
    let folder = Folder::with_map("....");
    let lines = r#"{"starts": [[0, 0], [1, 0]], "goal": [3, 0]}
        {"block": [2, 0, 1, 1]}
        {"start": [0, 0], "goal": [3, 0]}"#;
    assert_eq!(folder.solve("--threads 3 --repeat 4 --prepare --summary s.json", lines).len(), 3);
    let summary = folder.json("s.json");
    for (key, count) in
        [("requests", 3), ("threads", 3), ("passes", 4), ("edits", 1), ("preparations", 1)]
    {
        assert_eq!(summary[key], count, "{key}");
    }
    assert_eq!(summary["statuses"], json!({"found": 2, "unreachable": 1}));
    for key in ["solve_seconds", "edit_seconds", "prepare_seconds"] {
        assert!(summary[key].as_f64().unwrap() > 0.0, "{key}");
    }

    assert!(folder.solve("--summary s.json", "").is_empty());
    let summary = folder.json("s.json");
    assert_eq!((&summary["requests"], &summary["solve_seconds"]), (&json!(0), &json!(0.0)));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::with_map("..");
    folder.write("r.csv", format!("start_x,start_y,goal_x,goal_y\n{}", "0,0,1,0\n".repeat(20_000)));
    for format in ["table", "csv", "jsonl"] {
        let mut child = Command::new(env!("CARGO_BIN_EXE_gridswarm"))
            .args(["solve", "r.csv", "--map", "m.map", "--paths", "--format", format])
            .current_dir(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), &*String::from_utf8_lossy(&output.stderr)),
            (Some(0), ""),
            "{format}"
        );
    }
}

#[test]
fn help_has_an_example() {
    let run = Folder::new().run("solve --help");
    assert!(run.status == 0 && run.out.contains("Examples:\n  gridswarm solve "), "{}", run.out);
}

#[test]
fn a_path_comes_as_waypoints_as_cells_or_smoothed() {
    let folder = Folder::with_map("..../..../...@");
    let requests = r#"{"start": [0, 0], "goal": [3, 0]}
{"start": [0, 0], "goal": [3, 1]}
{"start": [0, 0], "goal": [3, 2]}"#;
    let path = |flag| folder.solve(flag, requests)[0]["path"].clone();
    assert_eq!(path("--paths"), json!([[0, 0], [3, 0]]));
    assert_eq!(path("--cells"), json!([[0, 0], [1, 0], [2, 0], [3, 0]]));

    let rows = folder.solve("--smooth", requests);
    assert_eq!(rows[1]["path"], json!([[0, 0], [3, 1]]));
    assert_eq!(outcomes(&rows)[1], "found 3.4142");
    assert!((rows[1]["smooth_cost"].as_f64().unwrap() - 10_f64.sqrt()).abs() < 1e-6);
    assert_eq!((&rows[2]["path"], &rows[2]["smooth_cost"]), (&json!([]), &json!(null)));
}

#[test]
fn a_smoothed_path_keeps_out_of_what_its_request_avoids() {
    let request = r#"{"start": [0, 0], "goal": [4, 0], "avoid": "S"}"#;
    let row = &Folder::with_map("..S../.....").solve("--smooth", request)[0];
    assert!(row["smooth_cost"].as_f64() > Some(4.4), "{row}");
}

/// `script`, of util-linux, gives the command a terminal.
#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_a_screenful_unless_a_format_is_named() {
    let folder = Folder::with_map("....");
    folder.write("m.scen", format!("version 1\n{}", "0 m.map 4 1 0 0 3 0 3\n".repeat(50)));
    let screen = |flags: &str| {
        let line = format!("'{}' solve m.scen {flags}", env!("CARGO_BIN_EXE_gridswarm"));
        let mut script = Command::new("script");
        let run = script.args(["-qec", &line, "/dev/null"]).current_dir(folder.path()).output();
        String::from_utf8(run.unwrap().stdout).unwrap()
    };
    let preview = screen("");
    assert!(preview.lines().count() <= 24 && preview.contains("one row in 4"), "{preview}");
    assert_eq!(preview.matches("[0,0]        [3,0]        found").count(), 13, "{preview}");
    assert_eq!(screen("--format table").matches("3.0000").count(), 50);
    assert_eq!(folder.run("solve m.scen").out.lines().count(), 51);
}
