//! `gridswarm generate`, end to end.

use gridswarm::formats::{MapOptions, load_map};
use gridswarm::{Grid, MoverId, Rect};

use crate::cli::folder::Folder;
use crate::formats::datasets::check_lengths;

fn generate(folder: &Folder, flags: &str) -> Grid {
    let run = folder.run(&format!("generate {flags} -o m.map"));
    assert_eq!(run.status, 0, "{}", run.err);
    load_map(folder.path().join("m.map"), &MapOptions::new()).unwrap()
}

fn open_cells(grid: &Grid) -> usize {
    grid.bounds().cells().filter(|&cell| !grid.is_solid(cell)).count()
}

#[test]
fn every_kind_has_the_size_asked_for_and_follows_its_seed() {
    let folder = Folder::new();
    for kind in ["rts", "rooms", "maze", "random"] {
        for (width, height) in [(1, 1), (1, 9), (2, 2), (65, 33)] {
            let grid = generate(&folder, &format!("{kind} --size {width}x{height}"));
            assert_eq!(grid.bounds(), Rect::new(0, 0, width, height));
        }
        let [one, again, other] = [5, 5, 6].map(|seed| {
            generate(&folder, &format!("{kind} --size 48 --seed {seed}"));
            folder.read("m.map")
        });
        assert!(one == again && one != other, "{kind}");
    }
}

#[test]
fn rooms_and_mazes_are_connected_at_any_size() {
    let folder = Folder::new();
    for kind in ["rooms --room 1", "rooms --room 6", "maze --corridor 3", "maze --corridor 99"] {
        for size in ["28,28", "29,15", "30,8"] {
            let grid = generate(&folder, &format!("{kind} --size {size}"));
            let reached = |&cell: &_| grid.connected(MoverId::DEFAULT, (0, 0), cell);
            assert_eq!(grid.bounds().cells().filter(reached).count(), open_cells(&grid), "{kind}");
        }
    }
}

#[test]
fn a_maze_has_no_loop() {
    // A tree over 10×10 chambers has 99 passages.
    assert_eq!(open_cells(&generate(&Folder::new(), "maze --corridor 1 --size 19")), 199);
}

#[test]
fn a_random_map_has_about_the_solid_share_asked_for() {
    let open = |solid| {
        open_cells(&generate(&Folder::new(), &format!("random --size 100 --solid {solid}")))
    };
    assert_eq!((open(0), open(100)), (10_000, 0));
    assert!((6800..7200).contains(&open(30)));
}

#[test]
fn a_battlefield_is_symmetric_and_its_bases_are_joined() {
    let folder = Folder::new();
    for seed in 0..6 {
        let grid = generate(&folder, &format!("rts --size 101,80 --seed {seed}"));
        assert!(
            grid.bounds().cells().all(|at| grid.tile(at) == grid.tile((100 - at.x, 79 - at.y)))
        );
        assert!(grid.connected(MoverId::DEFAULT, (12, 9), (88, 70)));
    }
    assert_eq!(folder.read("m.legend"), "B=1.5,H=2,S=3\n");
}

#[test]
fn a_scenario_has_exact_lengths_on_any_thread_count() {
    let folder = Folder::with_map("..F..@./.@FF.@./.@.@..@/MM.@F../...M..F");
    let legend = "F=1.3,M=0.1";
    let [one, three] = [1, 3].map(|threads| {
        let flags = format!("--legend {legend} --queries 150 --threads {threads}");
        assert_eq!(folder.run(&format!("generate scenario m.map {flags} -o m.scen")).status, 0);
        folder.read("m.scen")
    });
    assert_eq!(one, three);
    assert_eq!(check_lengths(&folder.read("m.map"), legend, &one), 150);
}

#[test]
fn a_scenario_in_another_folder_finds_its_map() {
    let folder = Folder::with_map("..../.@../....");
    folder.write("runs/keep", "");
    folder.run("generate scenario m.map --queries 5 -o runs/m.scen");
    assert!(folder.read("runs/m.scen").contains("\t../m.map\t4\t3\t"));
    assert_eq!(folder.run("solve runs/m.scen --format jsonl").rows().len(), 5);
}

#[test]
fn bad_input_is_refused_and_writes_nothing() {
    let folder = Folder::with_map(".@./@@@/.@.");
    let map = folder.read("m.map");
    for (arguments, message) in [
        ("rts --size 0 -o x.map", "from 1 to 16384"),
        ("rts --size 5,16385 -o x.map", "from 1 to 16384"),
        ("random --solid 101 -o x.map", "101"),
        ("maze -o x.png", "ends in .map"),
        ("maze --size 9 -o nowhere/x.map", "cannot write nowhere/x.map"),
        ("scenario m.map -o x.scen", "m.map: no two open cells are connected"),
        ("scenario m.map --legend .=0,@=0 -o x.scen", "cost nothing"),
        ("scenario m.map -o ./m.map", "is an input"),
        ("scenario none.map -o x.scen", "none.map"),
    ] {
        folder.run(&format!("generate {arguments}")).assert_refused(&[message]);
    }
    assert_eq!((folder.path().read_dir().unwrap().count(), folder.read("m.map")), (1, map));
}

#[test]
fn every_commands_help_has_an_example() {
    for command in ["solve", "path", "analyze", "render", "generate", "generate maze"] {
        let help = Folder::new().run(&format!("{command} --help")).out;
        let examples = help.split_once("Example").unwrap().1;
        assert!(examples.contains(&format!("  gridswarm {command} ")), "{help}");
    }
}
