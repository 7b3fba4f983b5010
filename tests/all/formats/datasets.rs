//! The files in `datasets/`: the generator makes them, and a plain Dijkstra agrees with them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use gridswarm::{Cell, Rect, Tile};
use rayon::prelude::*;

use crate::reference::{Unit, Walker, World};

fn read(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("datasets").join(name)).unwrap()
}

/// The map, read without the library's reader.
fn world(map: &str, legend: &str) -> World {
    let weights: BTreeMap<char, f32> = (legend.trim().split_terminator(','))
        .map(|entry| (entry.chars().next().unwrap(), entry[2..].parse().unwrap()))
        .collect();
    let rows: Vec<_> = map.lines().skip(4).collect();
    let tile = |symbol| match symbol {
        '.' => Tile::OPEN,
        '@' | 'T' | 'W' => Tile::SOLID,
        _ => Tile::weighted(weights[&symbol]),
    };
    let bounds = Rect::new(0, 0, rows[0].len() as u32, rows.len() as u32);
    World { tiles: rows.concat().chars().map(tile).collect(), ..World::open(bounds) }
}

/// Checks each length to its eight decimals, and says how many there are.
pub fn check_lengths(map: &str, legend: &str, scenario: &str) -> usize {
    let walker = Walker::new(&world(map, legend), &Unit::default());
    let mut by_start = BTreeMap::<_, Vec<_>>::new();
    for row in scenario.lines().skip(1) {
        let fields: Vec<_> = row.split('\t').collect();
        let cell =
            |at: usize| Cell::new(fields[at].parse().unwrap(), fields[at + 1].parse().unwrap());
        let length: f64 = fields[8].parse().unwrap();
        assert_eq!(fields[0].parse(), Ok((length / 4.0) as u32), "{row}");
        by_start.entry(cell(4)).or_default().push((cell(6), length));
    }
    by_start.par_iter().for_each(|(&start, goals)| {
        let costs = walker.costs_from(start);
        for &(goal, length) in goals {
            let exact = costs.get(goal).unwrap();
            assert!((length - exact).abs() < 0.55e-8, "{start} to {goal}: {length}, not {exact}");
        }
    });
    by_start.values().map(Vec::len).sum()
}

#[test]
fn every_length_is_the_reference_dijkstras() {
    for (name, legend) in [("rts", &*read("rts.legend")), ("rooms", ""), ("maze", "")] {
        let (map, scenario) = (read(&format!("{name}.map")), read(&format!("{name}.map.scen")));
        assert_eq!(check_lengths(&map, legend, &scenario), 1000);
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_commands_in_the_readme_make_the_files() {
    let folder = crate::cli::folder::Folder::new();
    for arguments in read("README.md").lines().filter_map(|line| line.strip_prefix("gridswarm ")) {
        let run = folder.run(arguments);
        assert_eq!(run.status, 0, "{}", run.err);
    }
    let made: Vec<_> = fs::read_dir(folder.path()).unwrap().map(Result::unwrap).collect();
    assert_eq!(made.len(), 7);
    for file in made {
        let name = file.file_name().into_string().unwrap();
        assert!(folder.read(&name) == read(&name), "{name} differs");
    }
}
