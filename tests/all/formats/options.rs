//! What holds for maps of every format: choosing the reader, warnings, and the files that are read.

use std::sync::{Arc, Mutex};

use gridswarm::formats::{Legend, MapFormat, MapOptions, MapWarning, Scenario};

use super::support::{assert_refused, load, load_with_warnings, walls};
use crate::cli::folder::{Folder, map_text};

#[test]
fn an_unknown_extension_is_tried_as_a_moving_ai_map() {
    let options = MapOptions::new();
    assert_eq!(walls(&load("m.txt", map_text(".@"), &options).unwrap()), ".#");
    assert_refused(load("m.txt", map_text(".@/."), &options), "m.txt:6: the row has 1 cells");
    for content in [&b"\xff\xd8\xff\xe0"[..], b"ncols 4\n", b""] {
        let known =
            "no known format; the formats are Moving AI (.map), PNG (.png), PGM (.pgm), Tiled";
        assert_refused(load("m.xyz", content, &options), known);
    }
}

#[test]
fn a_map_without_an_open_cell_and_an_unused_option_are_warnings() {
    let warnings = |rows, options| load_with_warnings("m.map", map_text(rows), options).1;
    assert_eq!(warnings("@T/W@", MapOptions::new()), [MapWarning::NoOpenCell]);
    assert_eq!(warnings("@T/W.", MapOptions::new().legend("F=2".parse().unwrap())), []);
    let unused = |option| [MapWarning::UnusedOption { option, format: MapFormat::MovingAi }];
    assert_eq!(warnings(".", MapOptions::new().solid_tiles(1..=2)), unused("solid_tiles"));
    assert_eq!(
        warnings(".", MapOptions::new().legend("#102030=2".parse().unwrap())),
        unused("legend")
    );

    let run = Folder::with_map("@@").run("path m.map 0,0 1,0 --solid-layer walls");
    let expected = "warning: this --solid-layer does not apply to a Moving AI map\n\
        warning: m.map: the map has no open cell\n";
    assert_eq!((run.status, run.err.as_str()), (0, expected));
}

#[test]
fn the_listener_hears_of_every_file_that_is_read() {
    let folder = Folder::with_map("..");
    folder.write("m.legend", "F=2");
    folder.write("m.scen", "version 1\n0 m.map 2 1 0 0 1 0 1\n");
    let read = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&read);
    let options =
        MapOptions::new().on_read(move |path| heard.lock().unwrap().push(path.to_owned()));
    Scenario::open(folder.path().join("m.scen"), &options).unwrap().grid().unwrap();
    assert_eq!(
        *read.lock().unwrap(),
        ["m.scen", "m.map", "m.legend"].map(|name| folder.path().join(name))
    );
}

#[test]
fn a_legend_may_have_comments() {
    let text = "# Weights, as of May\n#======\n#terrain\nF=1.5 # forest, a=b\n#W=3\n# = solid\n#40a040=2, # grass\n#";
    assert_eq!(text.parse::<Legend>().unwrap().to_string(), "#=solid,F=1.5,#40a040=2");
    for mistake in ["#4a4=2", "#40a04g=2", "#40a040 solid"] {
        assert!(mistake.parse::<Legend>().is_err(), "{mistake}");
    }
}
