//! CSV and JSON request files, checked and run as `gridswarm solve` does it.

#![no_main]

use std::cell::RefCell;
use std::sync::LazyLock;

use anyhow::Result;
use gridswarm::formats::SymbolMap;
use gridswarm::{Grid, Solver};
use gridswarm_fuzz::{accepted, write};

use cli::job::{Answer, Job, Listener, Settings};
use cli::output::{Column, Format, PathForm, Rows};
use cli::requests::RequestFile;

#[allow(dead_code, unused_imports)]
#[path = "../../src/cli"]
mod cli {
    pub mod files;
    pub mod job;
    pub mod map_args;
    pub mod options;
    pub mod output;
    pub mod requests;
    pub mod table;
    pub mod text;
    pub mod units;

    /// Silent, as each new message would be printed and remembered.
    pub mod messages {
        pub fn note(_: &str) {}
        pub fn warn(_: &str) {}
    }
}

/// Two blocks wide, with walls, trees and a swamp.
static GRID: LazyLock<Grid> = LazyLock::new(|| {
    let map =
        SymbolMap::from_fn(70, 12, &"S=2.5".parse().unwrap(), |cell| match (cell.x, cell.y) {
            (7 | 40, 2..) | (60, _) => '@',
            (x, y) if (x * 7 + y * 3) % 23 == 5 => 'T',
            (10..20, 4..8) => 'S',
            _ => '.',
        });
    map.unwrap().to_grid().unwrap()
});

thread_local! {
    static SOLVER: RefCell<Solver> = RefCell::new(Solver::with_threads(1).unwrap());
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let path = write(if input.contains(&b'{') { "r.json" } else { "r.csv" }, input);
    let mut file = RequestFile::open(&path, &Default::default()).unwrap();
    let Some(mut job) = accepted(Job::check(&mut file, GRID.clone(), Settings::default())) else {
        return;
    };
    // A file that passed its check runs to its end, with one row a start.
    let (mut json, contents) = (Vec::new(), job.contents());
    let rows = Rows::begin(
        &mut json,
        Format::Jsonl,
        Column::all_for(contents, true, Some(PathForm::Smooth)),
        Default::default(),
    );
    let mut printer = Printer(rows.unwrap());
    SOLVER.with_borrow_mut(|solver| job.run(solver, &mut printer)).unwrap();
    printer.0.flush().unwrap();
    drop(printer);
    let rows = str::from_utf8(&json).unwrap().lines();
    let rows = rows.map(|row| serde_json::from_str::<serde::de::IgnoredAny>(row).unwrap());
    assert_eq!(rows.count() as u64, contents.answers);
});

struct Printer<'a>(Rows<&'a mut Vec<u8>>);

impl Listener for Printer<'_> {
    fn answer(&mut self, answer: &Answer) -> Result<()> {
        self.0.write(answer)
    }
}
