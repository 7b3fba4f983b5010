//! Options and targets by name.

use gridswarm::vocabulary::{Form, Key, Options, Target};
use gridswarm::{Cell, Error, Grid, Request};

/// A text that is not the default, by what help calls it.
fn sample(key: &Key) -> &'static str {
    match (key.name(), key.placeholder()) {
        _ if key.form() == Form::Switch => "true",
        ("corners", _) => "never",
        ("metric", _) => "manhattan",
        ("charge", _) => "mean",
        ("algorithm", _) => "astar",
        (_, "BOOL") => "false",
        (_, "LAYER" | "KIND") => "a",
        (_, "X,Y") => "2,-3",
        (_, "X,Y,W,H") => "-1,0,4,4",
        (_, placeholder) if placeholder.contains('=') => "a=2.5",
        _ => "3",
    }
}

fn grid() -> Grid {
    let mut grid = Grid::new(4, 4).unwrap();
    grid.add_layer("a").unwrap();
    grid.add_cost_map("a").unwrap();
    grid.add_link_kind("a").unwrap();
    grid
}

/// All that the options make.
fn effects(options: &Options) -> String {
    let mut grid = grid();
    let goal = options.goal(&Target::Cell(Cell::new(1, 1)), &grid).unwrap();
    let request = options.request(Request::new((0, 0), goal), &mut grid).unwrap();
    format!("{request:?} {:?}", options.index(&grid).unwrap())
}

#[test]
fn every_option_has_an_effect_and_reads_the_same_from_text_and_json() {
    for key in Key::all() {
        let (mut typed, mut from_json) = (Options::new(), Options::new());
        typed.set_text(key.name(), &[sample(key)]).unwrap();
        assert_eq!(typed.changed().map(Key::name).collect::<Vec<_>>(), [key.name()]);
        assert_ne!(effects(&typed), effects(&Options::new()), "{}", key.name());

        from_json.set_json(key.name(), &typed.json(key.name()).unwrap()).unwrap();
        assert_eq!(from_json, typed);
        from_json.set_json(key.name(), &Options::new().json(key.name()).unwrap()).unwrap();
        assert_eq!(from_json, Options::new());
    }
}

#[test]
fn every_option_is_in_the_manual() {
    let page = include_str!("../../../docs/command-line.md");
    for key in Key::all() {
        let flag = format!("`--{}", key.name().replace('_', "-"));
        assert!(page.contains(&format!("`\"{}\":", key.name())) && page.contains(&flag), "{flag}");
    }
}

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    let mut options = Options::new();
    for (key, json, message) in [
        ("speed", "1", "unknown key `speed`; the keys are corners, "),
        ("max_work", "1.5", "`max_work` must be a whole number from 0 up, not 1.5"),
        ("method", "3", "`algorithm` must be auto, "),
        ("size", "[2, 0]", "`size` must be [width, height]"),
    ] {
        let refusal = options.set_json(key, json).unwrap_err().to_string();
        assert!(refusal.starts_with(message), "{refusal}");
    }
    assert!(options.set_text("max_cost", &["NaN"]).is_err());
    assert!(options.set_text("max_cost", &["1", "2"]).is_err());
    assert_eq!(options, Options::new());

    options.set_text("size", &["2"]).unwrap();
    options.set_text("avoid", &["a", "b"]).unwrap();
    let mut grid = grid();
    let refusal = options.request(Request::new((0, 0), (1, 1)), &mut grid).unwrap_err();
    assert!(matches!(refusal, Error::UnknownName { given, .. } if given == "b"));
    assert_eq!(grid.movers().count(), 1);
}
