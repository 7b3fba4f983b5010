//! `gridswarm solve` on files as people save them, and on bad input.

use crate::cli::folder::{Folder, map_text, outcomes};

const HEADER: &str = "start_x,start_y,goal_x,goal_y";

#[test]
fn saved_csv_files_give_the_clean_result() {
    let folder = Folder::with_map("..../....");
    let clean = "id,start_x,start_y,goal_x,goal_y\né,0,1,3,1\nb,1,0,2,0\n";
    let expected = folder.solve("", clean);
    assert_eq!(outcomes(&expected), ["found 3", "found 1"]);
    assert_eq!(expected[0]["id"], "é");

    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        format!("\n \n{}", clean.replace('\n', "\n\n,,,,\n")),
        clean.trim_end().to_owned(),
        clean.replace(',', ";"),
        clean.replace(',', "\t"),
        clean.replace(',', " , ").replace('\n', ",\n"),
        "Goal Y,GOAL_X,start-y,\"start_x\",ID\r\n1.0,3.00e+00,1,0,\"é\"\r\n0,2,0,1,\"b\""
            .to_owned(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        folder.write("r.csv", &bytes);
        let from_file = folder.run("solve r.csv --map m.map --format jsonl");
        let from_pipe = folder.pipe("solve - --map m.map --format jsonl", &*bytes);
        assert_eq!(
            [from_file.rows(), from_pipe.rows()],
            [&*expected; 2],
            "{:?}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn saved_json_lines_give_the_clean_result() {
    let text = "\u{feff}\r\n  { \"goal\" : [ 2.0, 0 ], \"start\": [0,0.0], \"max_work\": 1e6 }  \r\n\r\n{\"start\":[0,0],\"goal\":[1,0]}";
    assert_eq!(outcomes(&Folder::with_map("...").solve("", text)), ["found 2", "found 1"]);
}

#[test]
fn a_bad_csv_row_is_named_by_its_line() {
    let folder = Folder::with_map("..");
    for (text, place, cause) in [
        (String::new(), "r.csv:", "empty"),
        ("0,0,1,0\n".into(), "r.csv:1:", "the header must name"),
        ("\nstart_x,start_y,goal_x\n".into(), "r.csv:2:", "goal_y is missing"),
        (format!("Trips\n\n{HEADER},size\n0,0,1,0,big\n"), "r.csv:4:", "`size` must be"),
        (format!("{HEADER},notes\n0,0,1,0,\"a\n0,0,1,0,b\"\n"), "r.csv:2:", "never closed"),
        (format!("{HEADER},max_cost\n0,0,1,0,\"1,500\"\n"), "r.csv:2:", "1,500"),
        (format!("{HEADER},Goal_X\n"), "r.csv:1:", "given twice"),
        (format!("{HEADER}\n\n\n0,0,1"), "r.csv:4:", "goal_y is missing"),
        (format!("{HEADER}\r\n0,0,1,0\r\n\r\n0,0,1.5,0\r\n"), "r.csv:4:", "\"1.5\""),
        (format!("{HEADER}\n0,0,1.000,0\n"), "r.csv:2:", "whole number"),
        (format!("{HEADER}\n0,0,1,0,7\n"), "r.csv:2:", "field 5"),
        (format!("{HEADER}\n0,0,4294967296,0\n"), "r.csv:2:", "32 bits"),
        (format!("{HEADER}\r0,0,1,0\r0,x,1,0"), "r.csv:3:", "start_y"),
        (format!("{HEADER},id\n\n0,0,1,0,\"a\n0,0,1,0,\"b\n"), "r.csv:3:", "never closed"),
        (format!("{HEADER},id\n0,0,1,0,\"open\n0,0,1,0,next\n"), "r.csv:2:", "never closed"),
    ] {
        folder.write("r.csv", text);
        folder.run("solve r.csv --map m.map").assert_refused(&[place, cause]);
    }
}

#[test]
fn a_bad_json_line_is_refused_before_any_answer() {
    let folder = Folder::with_map("..");
    let request = |keys: &str| format!(r#"{{"start": [0, 0], {keys}}}"#);
    let option = |key: &str| request(&format!(r#""goal": [1, 0], {key}"#));
    for (line, cause) in [
        (r#"{"start": [0, 0], "goal""#.into(), "one JSON object"),
        ("[1, 2]".into(), "one JSON object"),
        ("{}".into(), "empty"),
        (r#"{"blok": [0, 0, 1, 1]}"#.into(), "unknown key `blok`"),
        (r#"{"goal": [0, 0]}"#.into(), "`start` or `starts`"),
        (r#"{"start": [0, 0]}"#.into(), "needs a `goal`"),
        (request(r#""gaol": [1, 0]"#), "unknown key `gaol`"),
        (request(r#""goal": [1, 0, 0]"#), "`goal` must be [x, y]"),
        (request(r#""goal": [0.5, 0]"#), "whole numbers"),
        (request(r#""goal": [1e30, 0]"#), "32 bits"),
        (request(r#""goal": {"max": 1}"#), "exactly one of"),
        (request(r#""goal": {"layer": "T", "near": 1}"#), "unknown key `near`"),
        (request(r#""goal": {"layer": "T", "min": 3, "max": 1}"#), "`min` is above"),
        (request(r#""goal": {"layer": "ore"}"#), "unknown layer \"ore\""),
        (option(r#""starts": [[0, 0]]"#), "`start` or `starts`"),
        (option(r#""goal": [0, 0]"#), "given twice"),
        (option(r#""corners": "loose""#), "relaxed"),
        (option(r#""size": [0, 1]"#), "at least 1"),
        (option(r#""partial": "yes""#), "true or false"),
        (option(r#""max_cost": -1"#), "max_cost"),
        (option(r#""bound": 0.5"#), "from 1 up"),
        (option(r#""bound": 2, "algorithm": "jump""#), "auto or astar"),
        (option(r#""layer_cost": {"S": -1}"#), "-1"),
        (option(r#""block": [0, 0, 1, 1]"#), "unknown key `block`"),
        (r#"{"block": [0, 0, -1, 1]}"#.into(), "no negative side"),
        (r#"{"block": [0, 0, 1, 1], "weight": 2}"#.into(), "unknown key `weight`"),
        (r#"{"weigh": [0, 0, 1, 1]}"#.into(), "needs a `weight`"),
        (r#"{"weigh": [9, 9, 1, 1], "weight": 2e6}"#.into(), "1000000"),
        (r#"{"unmark": [0, 0, 1, 1], "layer": "ore"}"#.into(), "unknown layer"),
        (r#"{"prepare": true, "removable": "ore"}"#.into(), "unknown layer"),
    ] {
        let (before, after) = (option(r#""id": 1"#), r#"{"mark": [0, 0, 1, 1], "layer": "ore"}"#);
        folder
            .write("r.jsonl", format!("{before}\n{{\"open\": [0, 0, 1, 1]}}\n\n{line}\n{after}\n"));
        folder.run("solve r.jsonl --map m.map").assert_refused(&["r.jsonl:4:", cause]);
    }
}

#[test]
fn bad_arguments_name_their_flag_or_file() {
    let folder = Folder::with_map("..");
    folder.write("r.csv", format!("{HEADER}\n0,0,1,0\n"));
    folder.write("odd.map", map_text("../.s"));
    for (arguments, parts) in [
        ("r.csv", &["--map"][..]),
        ("m.map", &["this is a map"]),
        ("gone.csv --map m.map", &["gone.csv"]),
        ("r.csv --map gone.map", &["gone.map"]),
        ("r.csv --map odd.map", &["odd.map:6:", "'s'", "--legend"]),
        ("r.csv --map m.map --legend F=heavy", &["--legend", "heavy"]),
        ("r.csv --map m.map --threads 0", &["--threads"]),
        ("r.csv --map m.map --repeat 0", &["--repeat"]),
        ("r.csv --map m.map --max-cost NaN", &["--max-cost"]),
        ("r.csv --map m.map --algorithm jump --bound 2", &["auto or astar"]),
        ("r.csv --map m.map --removable T", &["--prepare"]),
        ("r.csv --map m.map --prepare --removable ore", &["--removable", "unknown layer"]),
    ] {
        folder.run(&format!("solve {arguments}")).assert_refused(parts);
    }
}

#[test]
fn a_csv_row_has_a_limit_but_the_file_has_none() {
    let folder = Folder::with_map("..");
    let row = format!("0,0,1,0,{}\n", "a".repeat(1_000_000));
    folder.write("r.csv", format!("{HEADER},id\n{}", row.repeat(3)));
    assert_eq!(folder.run("solve r.csv --map m.map --format jsonl").rows().len(), 3);
    for (opening, filler) in [("", "1"), ("", ","), ("\"", "0,0,1,0\n")] {
        let endless = filler.repeat((2 << 20) / filler.len());
        folder.write("r.csv", format!("{HEADER}\n0,0,1,0\n\n{opening}{endless}"));
        folder.run("solve r.csv --map m.map").assert_refused(&["r.csv:4:", "longer than 1 MiB"]);
    }
}

#[test]
fn other_csv_columns_are_options_or_are_passed_over_with_a_note() {
    let folder = Folder::with_map(".S../....");
    for (text, note) in [
        (format!("{HEADER},Notes,notes\n0,1,3,1,a,b\n"), r#"column "Notes", column "notes""#),
        (format!(",{HEADER}\n0,0,1,3,1\n"), "column 1 (unnamed)"),
        (format!("{HEADER},algorithm,method\n0,1,3,1,astar,direct\n"), r#"column "method""#),
        (format!("Trips; June\n\n{HEADER}\n0,1,3,1\n"), "2 lines above the header"),
        ("\"a,b\";start_x;start_y;goal_x;goal_y\n1,5;0;1;3;1\n".into(), r#"column "a,b""#),
        ("sep=;\r\nstart_x;start_y;goal_x;goal_y;\r\n0;1;3;1;\r\n".into(), ""),
        (format!("{HEADER},notes\n0,1,3,1,\"north,\nthen 2 east\"\n"), r#"column "notes""#),
        ("start_x;start_y;goal_x;goal_y;max_cost;size\n0;1;3;1;3,5;NA\n".into(), ""),
        ("SEP=:\nstart_x:start_y:goal_x:goal_y\n0:1:3:1\n".into(), ""),
    ] {
        let run = folder.pipe("solve - --map m.map --format jsonl --repeat 2", &*text);
        assert_eq!(outcomes(&run.rows()), ["found 3"], "{text}");
        assert_eq!(run.err.matches("note: ").count(), usize::from(!note.is_empty()), "{}", run.err);
        assert!(run.err.contains(note), "{}", run.err);
    }

    let text = format!(
        r#"{HEADER},Corners,partial,max-cost,layer_cost,size,max
0,0,1,1,,,,,,
0,0,1,1,strict,,,,,
0,0,3,0,,TRUE,2.5,,,
0,0,2,0,,,,"S=0.5, T=2",,
0,0,2,0,,,,"{{""S"": 1.5}}",,
0,0,3,0,,False,,,2.0,
0,0,3,0,,,,,,2
"#
    );
    assert_eq!(
        outcomes(&folder.solve("--corners never", &text)),
        [
            "found 2",
            "found 1.4142",
            "partial 2",
            "found 1.5",
            "found 2.5",
            "unreachable",
            "found 1"
        ]
    );
}

#[test]
fn a_json_array_is_read_like_its_elements_on_lines() {
    let folder = Folder::with_map("...");
    let (trip, wall) = (r#"{"start": [0, 0], "goal": [2, 0]}"#, r#"{"block": [1, 0, 1, 1]}"#);
    let array = format!("[{trip}, {wall}, {trip}]");
    for text in [array.clone(), format!("\u{feff}\r\n{}\r\n", array.replace(", ", ",\r\n  "))] {
        assert_eq!(outcomes(&folder.solve("", &text)), ["found 2", "unreachable"]);
    }
    assert!(folder.solve("", "[ ]").is_empty());
    for (text, place, cause) in [
        (format!("[\n{trip},\n{{\n\"blok\": 1\n}}\n]"), "r.json:3:", "unknown key `blok`"),
        (format!("[\n{trip}\n{trip}]"), "r.json:3:", "expected `,`"),
        (format!("[{trip},\n"), "r.json:2:", "EOF"),
        (format!("[{trip}]\n[{trip}]"), "r.json:2:", "one array"),
        ("[[0, 0, 2, 0]]".into(), "r.json:1:", "object"),
    ] {
        folder.write("r.json", text);
        folder.run("solve r.json --map m.map").assert_refused(&[place, cause]);
    }
}

/// The 63 movers before it would take over a gigabyte on this map.
#[cfg(target_os = "linux")]
#[test]
fn a_mover_too_many_is_refused_before_any_is_built() {
    let folder = Folder::with_map(&vec![".".repeat(1 << 14); 256].join("/"));
    let line =
        |cost| format!(r#"{{"start": [0, 0], "goal": [1, 0], "layer_cost": {{".": {cost}}}}}"#);
    folder.write("r.jsonl", (2..70).map(line).collect::<Vec<_>>().join("\n"));
    let script = "ulimit -d 400000; $0 solve r.jsonl --map m.map --threads 1";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_gridswarm")]).current_dir(folder.path());
    let err = String::from_utf8(shell.output().unwrap().stderr).unwrap();
    assert!(err.contains("r.jsonl:64: a grid has at most 64"), "{err}");
}
