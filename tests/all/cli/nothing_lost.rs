//! The rule for files that every command writes. Links, pipes and limits make these tests Unix's.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::process::{Command, Stdio};

use gridswarm::{Grid, Simulation};

use crate::cli::folder::{Folder, map_text};

const BINARY: &str = env!("CARGO_BIN_EXE_gridswarm");

/// Each way to write a file: a command that ends in the flag, the output's extension, and all that
/// the command reads.
const WRITERS: &[(&str, &str, &[&str])] = &[
    ("solve v.scen --summary", "json", &["v.scen", "m.map", "m.legend"]),
    ("solve d.scen --summary", "json", &["d.scen", "d.patch"]),
    ("solve r.csv --map m.map --summary", "json", &["r.csv", "m.map", "m.legend"]),
    (
        "solve v.scen --heights h.pgm --cost-map a=c.pgm --climb-cost 1 --pays a=1 --summary",
        "json",
        &["h.pgm", "c.pgm"],
    ),
    ("analyze v.scen d.scen --report", "html", &["v.scen", "m.map", "m.legend", "d.patch"]),
    ("render m.map --output", "png", &["m.map", "m.legend"]),
    ("render v.scen --traffic --output", "png", &["v.scen", "m.map", "m.legend"]),
    ("render m.map --clearance --output", "npy", &["m.map", "m.legend"]),
    ("generate scenario m.map --queries 3 --output", "scen", &["m.map", "m.legend"]),
    ("simulate u.csv --map m.map --trace", "csv", &["u.csv", "m.map", "m.legend"]),
    ("simulate u.csv --map m.map --summary", "json", &["u.csv", "m.map", "m.legend"]),
    ("simulate u.csv --map m.map --output", "gif", &["u.csv", "m.map", "m.legend"]),
    ("simulate u.csv --resume g.snapshot --save", "snapshot", &["u.csv", "g.snapshot"]),
    ("path m.map 0,0 3,1 --output", "geojson", &["m.map", "m.legend"]),
    ("distances p.csv --to q.csv --map m.map --output", "csv", &["p.csv", "q.csv", "m.map"]),
    ("render m.map --allocation --sources p.csv --output", "npy", &["p.csv"]),
    ("generate rts --size 32 --output", "map", &[]),
    ("generate rooms --size 32 --output", "map", &[]),
    ("generate maze --size 32 --output", "map", &[]),
    ("generate random --size 32 --output", "map", &[]),
    #[cfg(feature = "flamegraph")]
    ("solve v.scen --repeat 5000 --flamegraph", "svg", &["v.scen", "m.map", "m.legend"]),
    #[cfg(feature = "flamegraph")]
    ("analyze v.scen --repeat 5000 --flamegraph", "svg", &["v.scen", "m.map", "m.legend"]),
];

/// The flags that name a file to read, and so need no row above.
const READERS: &[&str] = &["--map", "--heights", "--resume", "--sources", "--to"];

fn inputs() -> Folder {
    let folder = Folder::new();
    folder.write("m.map", map_text(".F../...."));
    folder.write("m.legend", "F=2\n");
    folder.write("v.scen", "version 1\n0 m.map 4 2 0 1 3 1 3\n");
    for name in ["h.pgm", "c.pgm"] {
        folder.write(name, "P2 4 2 9 0 1 2 3 4 5 6 7\n");
    }
    folder.write("r.csv", "start_x,start_y,goal_x,goal_y\n0,0,3,0\n");
    folder.write("u.csv", "x,y,radius,speed,goal_x,goal_y\n0.5,1.5,0.4,9,3.5,1.5\n");
    for name in ["p.csv", "q.csv"] {
        folder.write(name, "x,y\n0,0\n3,1\n");
    }
    folder.write("g.snapshot", Simulation::new(Grid::new(4, 2).unwrap()).save());
    let header = "version 2\nheight 2\nwidth 4\ncost 1 octile\npatch d.patch\ncommands\n";
    folder.write("d.scen", format!("{header}P 0 0 1 0\nQ 0 0 1 3 1 3\n"));
    folder.write("d.patch", "type patch\npatches 1\npatch 0\nheight 1\nwidth 1\nmap\n@\n");
    folder
}

fn files(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder.path()).unwrap().map(Result::unwrap);
    let content = |entry: fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap_or_default())
    };
    entries.map(content).collect()
}

/// Runs a line of shell, in which `$0` is the binary.
fn shell(folder: &Folder, line: &str) -> (Option<i32>, String) {
    let mut command = Command::new("sh");
    let run = command.args(["-c", line, BINARY]).current_dir(folder.path()).output().unwrap();
    (run.status.code(), String::from_utf8(run.stderr).unwrap())
}

#[test]
fn every_flag_that_names_a_file_is_tested_here() {
    let (folder, mut commands) = (Folder::new(), vec![String::new()]);
    while let Some(command) = commands.pop() {
        let help = folder.run(&format!("{command} -h")).out;
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let names = listed.map_while(|line| line.split_whitespace().next());
        commands.extend(names.filter(|name| *name != "help").map(|n| format!("{command}{n} ")));

        let words: Vec<_> = help.split_whitespace().collect();
        for &[flag, value] in words.array_windows() {
            let is_built = flag != "--flamegraph" || cfg!(feature = "flamegraph");
            if value.starts_with("<FILE") && flag.starts_with("--") && is_built {
                let is_tested =
                    WRITERS.iter().any(|row| row.0.starts_with(&command) && row.0.ends_with(flag));
                assert!(is_tested || READERS.contains(&flag), "{command}{flag} has no row");
            }
        }
    }
}

#[test]
fn no_input_is_written_under_any_name() {
    for (command, extension, read) in WRITERS {
        for input in *read {
            let folder = inputs();
            let [soft, hard] = ["soft", "hard"].map(|name| format!("{name}.{extension}"));
            symlink(input, folder.path().join(&soft)).unwrap();
            fs::hard_link(folder.path().join(input), folder.path().join(&hard)).unwrap();
            let before = files(&folder);
            for name in [&soft, &hard, &format!("./{input}")] {
                let run = folder.run(&format!("{command} {name}"));
                assert_eq!(run.status, 2, "{command} {name} for {input}");
                let is_misnamed = name.starts_with("./") && run.err.contains(extension);
                assert!(run.err.contains("is an input") || is_misnamed, "{command}: {}", run.err);
                assert!(files(&folder) == before, "{command} {name} changed {input}");
            }
        }
    }
}

#[test]
fn a_redirected_stream_is_a_name_too() {
    let folder = inputs();
    let before = files(&folder);
    for line in [
        "solve - --map m.map --summary r.csv < r.csv",
        "solve r.csv --map m.map >> r.csv",
        "analyze v.scen >> m.map",
        "path m.map 0,0 1,1 >> m.legend",
    ] {
        let (status, err) = shell(&folder, &format!("$0 {line}"));
        assert!(status == Some(2) && err.contains("is an input"), "{line}: {err}");
        assert!(files(&folder) == before, "{line}");
    }
}

#[test]
fn an_unwritable_output_is_found_before_the_run() {
    for (command, extension, _) in WRITERS {
        let folder = inputs();
        fs::create_dir(folder.path().join(format!("folder.{extension}"))).unwrap();
        for name in ["gone/out", "m.map/out", "folder"] {
            let run = folder.run(&format!("{command} {name}.{extension}"));
            run.assert_refused(&["cannot write", name]);
            assert_eq!(run.err.lines().count(), 1, "{}", run.err);
        }
    }
    let folder = inputs();
    fs::create_dir(folder.path().join("new.legend")).unwrap();
    folder.run("generate rts --size 32 -o new.map").assert_refused(&["new.legend"]);
    assert!(!folder.path().join("new.map").exists());
}

#[test]
fn a_write_that_fails_leaves_the_old_file_and_no_other() {
    for (command, extension, _) in WRITERS {
        let (folder, name) = (inputs(), format!("old.{extension}"));
        folder.write(&name, "the old result");
        let before = files(&folder);
        // No file may grow, as on a full disk.
        let (status, err) =
            shell(&folder, &format!("trap '' XFSZ; ulimit -f 0; $0 {command} {name}"));
        assert_eq!(status, Some(2), "{command}: {err}");
        assert!(files(&folder) == before, "{command}");
    }
}

#[test]
fn a_replaced_file_keeps_its_links_and_permissions() {
    for (command, extension, _) in WRITERS {
        let (folder, link) = (inputs(), format!("link.{extension}"));
        let (old, mode) = (folder.path().join("kept/old"), fs::Permissions::from_mode(0o640));
        folder.write("kept/old", "old");
        fs::set_permissions(&old, mode).unwrap();
        symlink("kept/old", folder.path().join(&link)).unwrap();
        assert_eq!(folder.run(&format!("{command} {link}")).status, 0, "{command}");
        assert!(folder.path().join(link).is_symlink());
        let new = fs::metadata(&old).unwrap();
        assert!(new.len() > 3 && new.permissions().mode() & 0o777 == 0o640, "{command}");
    }
}

#[test]
fn pipes_and_devices_are_written_in_place() {
    for (command, extension, _) in WRITERS {
        let (folder, name) = (inputs(), format!("pipe.{extension}"));
        let line = format!("mkfifo {name}; cat {name} > copy & $0 {command} {name} && wait $!");
        assert_eq!(shell(&folder, &line).0, Some(0), "{command}");
        assert!(fs::metadata(folder.path().join(name)).unwrap().file_type().is_fifo());
        assert!(fs::metadata(folder.path().join("copy")).unwrap().len() > 0, "{command}");
    }
    let folder = inputs();
    assert_eq!(folder.run("solve v.scen --summary /dev/null").status, 0);
    shell(&folder, "$0 solve v.scen --format jsonl --summary /dev/stdout > both");
    let both = folder.read("both");
    assert!(both.contains(r#""status":"found""#) && both.contains(r#""requests":1"#), "{both}");
}

#[test]
fn an_endless_line_on_standard_input_is_refused_at_the_limit() {
    let folder = inputs();
    for (opening, message) in [
        ("start_x,start_y,goal_x,goal_y\n", "<stdin>:2: the line is longer than 1 MiB"),
        ("version 1\n\n", "<stdin>:3: the line is longer than 1 MiB"),
        ("{\"id\": \"", "<stdin>:1: the line is longer than 64 MiB"),
    ] {
        let mut child = Command::new(BINARY)
            .args(["solve", "-", "--map", "m.map"])
            .current_dir(folder.path())
            .stdin(Stdio::piped())
            .stderr(File::create(folder.path().join("err")).unwrap())
            .spawn()
            .unwrap();
        let mut pipe = child.stdin.take().unwrap();
        pipe.write_all(opening.as_bytes()).unwrap();
        let megabyte = vec![b'7'; 1 << 20];
        let taken = (0..100).take_while(|_| pipe.write_all(&megabyte).is_ok()).count();
        drop(pipe);
        assert!(child.wait().unwrap().code() == Some(2) && taken < 100);
        assert!(folder.read("err").contains(message), "{}", folder.read("err"));
    }
}

#[test]
fn a_flag_that_does_not_apply_gives_a_warning() {
    let folder = inputs();
    for (command, flag, applies) in [
        ("solve r.csv --map m.map", "--no-check", "solve v.scen"),
        ("solve v.scen", "--indexed false", "solve v.scen --prepare"),
        ("analyze m.map", "--sample 2", "analyze v.scen"),
        ("render m.map -o a.png", "--size 2", "render m.map -o a.png --regions"),
        ("render v.scen -o a.png --regions", "--partial", "render v.scen -o a.png --routes"),
    ] {
        let (idle, name) = (folder.run(&format!("{command} {flag}")), flag.split(' ').next());
        let warning = format!("warning: {} does nothing", name.unwrap());
        assert!(idle.status == 0 && idle.err.contains(&warning), "{command}: {}", idle.err);
        let used = folder.run(&format!("{applies} {flag}"));
        assert!(used.status == 0 && !used.err.contains("warning"), "{applies}: {}", used.err);
    }
}
