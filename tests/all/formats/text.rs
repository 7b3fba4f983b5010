//! Reading and writing maps, legends and scenarios.

use std::fs;
use std::sync::Arc;

use gridswarm::formats::{
    FormatError, FormatErrorKind, Legend, MapOptions, Patch, Query, Scenario, ScenarioStep,
    SymbolMap, load_map, write_dynamic_scenario, write_scenario,
};
use gridswarm::{Cell, Rect, Tile};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

const MAP: &str = "type octile\nheight 2\nwidth 3\nmap\n.TS\n@.W\n";
const SCENARIO: &str = "version 1\n3\tm.map\t3\t2\t0\t0\t2\t1\t2.5\n";
const DYNAMIC: &str = "version 2\nheight 2\nwidth 3\ncost 1 octile\npatch d.patch\ncommands\nP 1 7 2 0\nQ 4 0 0 1 1 -1\n";
const PATCHES: &str = "type patch\npatches 1\npatch 7\nheight 1\nwidth 2\nmap\n@.\n";

fn map(text: impl AsRef<[u8]>) -> Result<SymbolMap, FormatError> {
    SymbolMap::from_reader(text.as_ref(), &Legend::new())
}

/// Reads the scenario `d.scen` beside the patch file `d.patch`.
fn steps(
    scenario: impl AsRef<[u8]>,
    patches: impl AsRef<[u8]>,
) -> Result<Vec<ScenarioStep>, FormatError> {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("d.patch"), patches).unwrap();
    Scenario::from_reader(scenario.as_ref(), folder.path().join("d.scen"), &MapOptions::new())?
        .collect()
}

fn as_people_save(text: &str) -> Vec<Vec<u8>> {
    let swap_sides =
        text.replace("height 2\nwidth 3", "WIDTH\t3\nHeight  2").replace("map\n", "Map\n");
    let texts = [
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        format!("\n{}", text.replace('\n', " \t\n\n  ")),
        text.trim_end()
            .replace('\t', "  ")
            .replace("version", "Version")
            .replace("type octile", "TYPE Octile"),
        swap_sides,
    ];
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    texts.map(String::into_bytes).into_iter().chain([utf16]).collect()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, FormatError>, line: u64, cause: &str) {
    let error = result.unwrap_err();
    assert!(
        error.line() == Some(line) && error.to_string().contains(cause),
        "{line}, {cause}: {error}"
    );
}

#[test]
fn symbols_become_tiles_and_layers() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("m.map");
    fs::write(&path, MAP.replace('@', "f")).unwrap();
    fs::write(folder.path().join("m.legend"), "\u{feff}f = 2.5, S=9\r\nW=3,\r\n").unwrap();
    let grid = load_map(&path, &MapOptions::new().legend("S=Solid".parse().unwrap())).unwrap();

    let tiles: Vec<_> = grid.bounds().cells().map(|cell| grid.tile(cell).unwrap()).collect();
    assert_eq!(
        tiles,
        [
            Tile::OPEN,
            Tile::SOLID,
            Tile::SOLID,
            Tile::weighted(2.5),
            Tile::OPEN,
            Tile::weighted(3.0)
        ]
    );
    let members = |name| -> Vec<[i32; 2]> {
        let layer = grid.layer(name).unwrap();
        grid.bounds().cells().filter(|&cell| grid.in_layer(layer, cell)).map(Into::into).collect()
    };
    assert_eq!(
        [".", "T", "f", "@"].map(members),
        [&[[0, 0], [1, 1]][..], &[[1, 0]], &[[0, 1]], &[]]
    );
    assert_eq!(grid.layer("x"), None);

    fs::write(folder.path().join("m.legend"), "f=1\nS").unwrap();
    assert_refused(load_map(&path, &MapOptions::new()), 2, "m.legend");
}

#[test]
fn layers_of_a_large_map_hold_exactly_their_symbols() {
    let symbol = |Cell { x, y }| match (x, y) {
        (..70, ..66) | (128.., 128..) => 'W',
        _ if x * y % 7 == 1 => 'T',
        _ => '.',
    };
    let grid = SymbolMap::from_fn(131, 129, &Legend::new(), symbol).unwrap().to_grid().unwrap();
    for (layer, name) in grid.layers() {
        for cell in grid.bounds().cells() {
            assert_eq!(
                grid.in_layer(layer, cell),
                name.starts_with(symbol(cell)),
                "{name} at {cell}"
            );
        }
    }
}

#[test]
fn legends_round_trip_and_refuse_what_is_unclear() {
    let legend: Legend = ",=0,==1000000,W=solid,f=0.1".parse().unwrap();
    assert_eq!([',', '='].map(|symbol| legend.tile(symbol).unwrap().weight), [0.0, 1e6]);
    assert_eq!(legend.to_string(), ",=0,==1000000,W=solid,f=0.1");
    for bad in ["F", "F=", "FF=2", "F=-1", "F=NaN", "F=1e7", "F=1,5", "é=1", "F=1,F=2"] {
        assert!(bad.parse::<Legend>().is_err(), "{bad}");
    }
}

#[test]
fn saved_files_give_the_clean_result() {
    for text in as_people_save(MAP) {
        assert_eq!(map(text).unwrap().to_string(), MAP);
    }
    for text in as_people_save(SCENARIO) {
        assert_eq!(steps(text, "").unwrap(), steps(SCENARIO, "").unwrap());
    }
    for (text, patches) in as_people_save(DYNAMIC).into_iter().zip(as_people_save(PATCHES)) {
        assert_eq!(steps(text, patches).unwrap(), steps(DYNAMIC, PATCHES).unwrap());
    }
}

#[test]
fn bad_maps_are_refused_at_their_line() {
    for (from, to, line, cause) in [
        ("octile", "octile-corner", 1, "another format"),
        ("\n", "\r", 1, "CR alone"),
        ("height 2", "height two", 2, "whole number"),
        ("height 2", "height 0", 2, "at least 1"),
        ("width 3", "width 1000000000", 3, "16384"),
        ("width 3", "height 3", 3, "twice"),
        ("width 3\n", "", 3, "no `width`"),
        ("map\n", "", 4, "expected"),
        ("@.W", "@.", 6, "2 cells"),
        ("@.W", "@.é", 6, "'é' at x = 2"),
        ("@.W\n", "", 5, "1 of 2 rows"),
        ("@.W\n", "@.W\n\n...", 8, "more rows"),
    ] {
        assert_refused(map(MAP.replace(from, to)), line, cause);
    }
    assert_refused(map(vec![b'.'; 2 << 20]), 1, "1 MiB");
    assert!(matches!(
        map(MAP.replace('S', "s")).unwrap_err().kind(),
        FormatErrorKind::UnknownSymbol { symbol: 's', x: 2 }
    ));
}

#[test]
fn bad_scenarios_are_refused_at_their_line() {
    for (from, to, line, cause) in [
        ("version 1", "version 3", 1, "only 1 and 2"),
        ("version 1\n", "", 1, "expected `version 1`"),
        ("\t2.5", "", 2, "8 fields"),
        ("2.5", "2,5", 2, "the length"),
        ("2.5", "inf", 2, "the length"),
        ("2.5\n", "2.5\n0 other.map 3 2 0 0 1 1 1", 3, "one map"),
    ] {
        assert_refused(steps(SCENARIO.replace(from, to), ""), line, cause);
    }
    for (from, to, line, cause) in [
        ("height 2", "height 99999", 2, "16384"),
        ("cost 1", "cost 2", 4, "announces 2"),
        ("d.patch", "e.patch", 5, "not found"),
        ("P 1 7", "P 1 8", 7, "no patch 8"),
        (" -1", "", 8, "expected"),
        ("patches 1", "patches 2", 2, "d.patch"),
        ("@.", "@x", 7, "d.patch"),
    ] {
        assert_refused(steps(DYNAMIC.replace(from, to), PATCHES.replace(from, to)), line, cause);
    }
}

#[test]
fn published_lengths_allow_for_their_rounding_and_no_more() {
    let agrees = |length: &str, cost| match &steps(SCENARIO.replace("2.5", length), "").unwrap()[0]
    {
        ScenarioStep::Query(query) => query.published().unwrap().agrees_with(cost),
        other => panic!("{other:?}"),
    };
    assert!(agrees("2.41", Some(2.41421)) && !agrees("2.42", Some(2.41421)));
    assert!(agrees("12345.7", Some(12345.66)) && !agrees("12345.7", Some(12346.0)));
    assert!(agrees("2.41421356", Some(2.41421)) && !agrees("2.41000000", Some(2.41421)));
    assert!(agrees("0", None) && !agrees("0", Some(3.0)) && !agrees("3", None));
}

#[test]
fn written_scenarios_read_back_the_same() {
    let queries = [Query::new(3, (0, 1), (2, 0), Some(2.5)), Query::new(0, (0, 0), (1, 1), None)];
    let mut text = Vec::new();
    write_scenario(&mut text, "my maps/m.map", (3, 2), queries).unwrap();
    assert_eq!(steps(&text, "").unwrap(), queries.map(ScenarioStep::Query));
    assert!(write_scenario(Vec::new(), "two\nlines", (3, 2), queries).is_err());

    let cells = Arc::new(
        SymbolMap::from_fn(2, 1, &Legend::new(), |cell| ['@', '.'][cell.x as usize]).unwrap(),
    );
    let patch = |x| ScenarioStep::Patch(Patch::new(1, (x, 0), cells.clone()));
    let written =
        [patch(-1), ScenarioStep::Query(queries[0]), patch(2), ScenarioStep::Query(queries[1])];
    let (mut text, mut patches) = (Vec::new(), Vec::new());
    write_dynamic_scenario(&mut text, &mut patches, "d.patch", (3, 2), written.clone()).unwrap();
    assert_eq!(patches, PATCHES.replace("patch 7", "patch 0").as_bytes());
    assert_eq!(steps(text, patches).unwrap(), written);
}

#[test]
fn a_patch_is_clipped_wherever_it_lies() {
    let cells = Arc::new(map(MAP).unwrap());
    let mut grid = gridswarm::Grid::new(2, 2).unwrap();
    for origin in [(-1, 1), (i32::MAX, i32::MAX), (i32::MIN, i32::MIN)] {
        Patch::new(0, origin, cells.clone()).apply(&mut grid).unwrap();
    }
    let solid: Vec<_> = Rect::new(0, 0, 2, 2).cells().filter(|&cell| grid.is_solid(cell)).collect();
    assert_eq!(solid, [Cell::new(0, 1)]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_is_read_or_refused_with_a_line(at in 0..1000usize, cut in 0..4usize, junk in "[-0-9 \n\t.@Pé]{0,3}") {
        let damage = |text: &str| {
            let at = at % text.len();
            format!("{}{junk}{}", &text[..at], &text[text.len().min(at + cut)..])
        };
        let errors = [
            map(damage(MAP)).and_then(|map| map.to_grid()).err(),
            steps(damage(SCENARIO), "").err(),
            steps(damage(DYNAMIC), PATCHES).err(),
            steps(DYNAMIC, damage(PATCHES)).err(),
        ];
        for error in errors.into_iter().flatten() {
            prop_assert!(error.line().is_some(), "{error}");
        }
    }
}
