//! `gridswarm simulate`.

use std::fs::File;

use super::folder::Folder;

const MAP: &str = "......@...../......@...../............/............";
const UNITS: &str = "x,y,radius,speed,goal_x,goal_y,squad,team,hold
1.5,0.5,0.4,4,10,1,red,,
1.5,1.5,0.4,4,10,1,red,,
3.5,3.5,0.4,4,,,,blue,1
1,3,0.9,4,6.5,0.5,,,0
";

fn simulate(units: &str, flags: &str) -> (Folder, super::folder::Run) {
    let folder = Folder::with_map(MAP);
    folder.write("u.csv", units);
    let run = folder.run(&format!("simulate u.csv --map m.map {flags}"));
    (folder, run)
}

#[test]
fn the_trace_and_the_summary_tell_how_each_order_ended() {
    let (folder, run) = simulate(UNITS, "--trace t.csv --summary s.json");
    assert!(run.status == 0 && run.err.contains("2 arrived, 1 failed"), "{}", run.err);
    let (trace, summary) = (folder.read("t.csv"), folder.json("s.json"));
    let rows: Vec<Vec<_>> = trace.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows[0], ["step", "unit", "x", "y", "state"]);
    assert_eq!(rows[1], ["0", "0", "1.5", "0.5", "waiting"]);
    let last = |unit| rows.iter().rfind(|row| row[1] == unit).unwrap();
    assert_eq!(["0", "1", "3"].map(|unit| last(unit)[4]), ["arrived", "arrived", "failed"]);
    assert_eq!(last("2"), &["0", "2", "3.5", "3.5", "idle"]);

    let last_change: u64 = rows[rows.len() - 1][0].parse().unwrap();
    let counts = ["steps", "orders", "arrived", "failed"].map(|key| summary[key].as_u64().unwrap());
    assert_eq!(counts, [last_change + 40, 3, 2, 1]);
    let (other, _) = simulate(UNITS, "--summary s.json --threads 3");
    assert_eq!(other.json("s.json")["digest"], summary["digest"]);
}

#[test]
fn the_animation_has_a_frame_for_every_few_steps() {
    let (folder, run) = simulate(UNITS, "-o a.gif --scale 10 --steps 20 --frame-steps 5");
    assert!(run.err.contains("2 are on their way"), "{}", run.err);
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(File::open(folder.path().join("a.gif")).unwrap()).unwrap();
    let frames: Vec<_> = decoder.into_iter().map(Result::unwrap).collect();
    assert_eq!((frames.len(), frames[0].width, frames[0].height), (5, 120, 40));
    let pixel = |x: usize, y: usize| &frames[0].buffer[4 * (y * 120 + x)..][..4];
    assert_eq!([pixel(15, 5), pixel(65, 5)], [[0xd1, 0x34, 0x2f, 0xff], [0x3b, 0x3d, 0x45, 0xff]]);
}

#[test]
fn a_file_from_a_spreadsheet_gives_the_same_run() {
    let saved = UNITS.replace(',', "; ").replace('.', ",").replace('\n', "\r\n\r\n");
    let saved = format!("\u{feff}{}", saved.replace("goal_x", "Goal X"));
    let [clean, saved] =
        [UNITS, &saved].map(|units| simulate(units, "--trace t.csv").0.read("t.csv"));
    assert!(clean == saved);
}

#[test]
fn a_bad_row_is_named_by_file_line_and_cause() {
    for (row, cause) in [
        ("1,1,wide,4", "radius must be a number"),
        ("1,1,0.4", "speed is missing"),
        ("1,1,0.4,nan", "speed must be a number"),
        ("1,1,0.4,-1", "speed"),
        ("1,1,17,4", "radius must be from 0 to 16"),
        ("12,1,0.4,4", "the unit is at 12, 1, outside the map"),
        ("1,1,0.4,4,3,-1", "the goal is at 3, -1, outside the map"),
        ("1,1,0.4,4,3", "goal_y is missing"),
        ("1,1,0.4,0,3,3", "needs a speed above 0"),
        ("1,1,0.4,4,3,3,red", "another goal on line 2"),
        ("1,1,0.4,4,,,,,maybe", "hold must be 1 or 0"),
        ("1,1,0.4,4,,,,,,extra", "no such column"),
    ] {
        simulate(&format!("{UNITS}{row}\n"), "").1.assert_refused(&["u.csv:6", cause]);
    }
    simulate("x,y,speed\n", "").1.assert_refused(&["u.csv:1", "the column radius is missing"]);
    simulate(UNITS, "-o a.png").1.assert_refused(&["name it .gif"]);
}

/// The same units and orders as `UNITS`.
const SCRIPT: &str = r#"{"add": [1.5, 0.5], "radius": 0.4, "speed": 4}
{"add": [1.5, 1.5]}
{"add": [3.5, 3.5], "team": 7, "hold": true}

{"add": [1, 3], "radius": 0.9}
{"send": [0, 1], "to": [10, 1]}
{"send": [3], "to": [6.5, 0.5]}
"#;

#[test]
fn a_script_and_a_table_of_the_same_units_give_the_same_run() {
    let script = format!("\u{feff}{}", SCRIPT.replace('\n', "\r\n"));
    let [table, script] =
        [UNITS, &script].map(|units| simulate(units, "--trace t.csv").0.read("t.csv"));
    assert_eq!(script.lines().next(), Some("step,unit,x,y,state,heading"));
    assert!(table.lines().eq(script.lines().map(|row| row.rsplit_once(',').unwrap().0)));
}

#[test]
fn a_run_that_is_saved_goes_on_to_the_same_digest() {
    let (folder, _) = simulate(SCRIPT, "--steps 10 --save half.snapshot");
    folder.write("rest.jsonl", "");
    folder.run("simulate rest.jsonl --resume half.snapshot --steps 30 --summary s.json");
    let (whole, _) = simulate(SCRIPT, "--steps 40 --summary s.json");
    assert_eq!(folder.json("s.json")["digest"], whole.json("s.json")["digest"]);
}

#[test]
fn a_bad_line_of_a_script_is_named_and_leaves_no_trace_file() {
    for (lines, cause) in [
        ("{\"steps\": 5}\n{\"send\": [4], \"to\": [1, 1]}", "no agent 4"),
        ("\n{\"steps\": -1}", "`steps` must be a whole number"),
        ("\n{\"add\": [1, 1], \"sped\": 3}", "unknown key `sped`"),
    ] {
        let (folder, run) = simulate(&format!("{SCRIPT}{lines}"), "--trace t.csv");
        run.assert_refused(&["u.csv:9", cause]);
        assert!(!folder.path().join("t.csv").exists());
    }
}

#[test]
fn a_battle_has_the_digest_that_the_library_gives_it() {
    use gridswarm::formats::{MapOptions, load_map};
    use gridswarm::{Playback, Simulation, Solver};

    let (folder, script) = (Folder::new(), include_str!("../../../datasets/battle.jsonl"));
    folder.write("m.map", include_str!("../../../datasets/pass.map"));
    folder.write("s.jsonl", script);
    assert!(folder.run("simulate s.jsonl --map m.map --steps 250 --summary s.json").status < 2);
    for threads in [1, 3] {
        let grid = load_map(folder.path().join("m.map"), &MapOptions::new()).unwrap();
        let (mut game, mut solver) =
            (Simulation::new(grid), Solver::with_threads(threads).unwrap());
        let lines = script.lines().map(|line| line.parse().unwrap());
        let mut playback = Playback::new(lines.collect(), 250);
        while playback.catch_up(&mut game).unwrap() {
            game.step(&mut solver);
        }
        assert_eq!(folder.json("s.json")["digest"], format!("{:016x}", game.digest()));
    }
}

#[test]
fn a_file_that_is_named_as_a_script_is_never_read_as_a_table() {
    let folder = Folder::with_map("....");
    folder.write("s.jsonl", "\"add\": [1.5, 0.5]}\n");
    folder.run("simulate s.jsonl --map m.map").assert_refused(&["s.jsonl:1", "JSON"]);
}
