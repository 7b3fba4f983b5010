//! A scratch folder in which to run the binary, and what a run gave.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub struct Folder(TempDir);

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// The text of a map file whose rows are separated by `/`.
pub fn map_text(rows: &str) -> String {
    let rows: Vec<_> = rows.split('/').collect();
    format!(
        "type octile\nheight {}\nwidth {}\nmap\n{}\n",
        rows.len(),
        rows[0].len(),
        rows.join("\n")
    )
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder that holds `m.map`.
    pub fn with_map(rows: &str) -> Self {
        let folder = Self::new();
        folder.write("m.map", map_text(rows));
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path().join(name)).unwrap()).unwrap()
    }

    /// Runs `gridswarm` with arguments separated by spaces.
    pub fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &str, input: impl Into<Vec<u8>>) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gridswarm"));
        command.current_dir(self.path()).args(arguments.split_whitespace());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, input) = (command.spawn().unwrap(), input.into());
        let mut pipe = child.stdin.take().unwrap();
        // A run that is refused need not read its input.
        std::thread::spawn(move || _ = pipe.write_all(&input));
        let output = child.wait_with_output().unwrap();
        Run {
            status: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The answers to `requests` on `m.map`.
    #[track_caller]
    pub fn solve(&self, flags: &str, requests: &str) -> Vec<Value> {
        self.pipe(&format!("solve - --map m.map --format jsonl {flags}"), requests).rows()
    }
}

impl Run {
    /// The JSON lines that a successful run printed.
    #[track_caller]
    pub fn rows(&self) -> Vec<Value> {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Asserts that the run was refused with no result, by a message that holds each of `parts`.
    #[track_caller]
    pub fn assert_refused(&self, parts: &[&str]) {
        assert_eq!((self.status, self.out.as_str()), (2, ""), "{}", self.err);
        for part in parts {
            assert!(self.err.contains(part), "{part:?} is not in: {}", self.err);
        }
    }
}

/// Each row as its status, and its cost to four decimals if it has one.
pub fn outcomes(rows: &[Value]) -> Vec<String> {
    let outcome = |row: &Value| {
        let status = row["status"].as_str().unwrap();
        row["cost"]
            .as_f64()
            .map_or(status.to_owned(), |cost| format!("{status} {}", (cost * 1e4).round() / 1e4))
    };
    rows.iter().map(outcome).collect()
}
