//! ROS occupancy maps.

use gridswarm::formats::{FormatError, MapOptions, load_map};
use gridswarm::{Grid, Tile};

use super::support::{assert_refused, layer_cells, walls};
use crate::cli::folder::Folder;

const SETTINGS: &str = "image: images/floor.pgm
resolution: 0.05
origin: [-1.0, 2.5, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
";

fn folder(settings: &str) -> Folder {
    let folder = Folder::new();
    folder.write("images/floor.pgm", "P2 5 1 255 254 205 254 0 50");
    folder.write("m.yaml", settings);
    folder
}

fn load(settings: &str) -> Result<Grid, FormatError> {
    load_map(folder(settings).path().join("m.yaml"), &MapOptions::new())
}

#[test]
fn unknown_space_is_solid_and_a_layer() {
    let by_hand = "\u{feff}---\r\n# The lab\r\norigin:\r\n  - 0\r\n  - image\r\nFree_Thresh: .196 # low\r\n\
        occupied_thresh:   0.65\r\nimage: \"images/floor.pgm\"\r\nnegate: False";
    for settings in [SETTINGS, by_hand] {
        let grid = load(settings).unwrap();
        assert_eq!(walls(&grid), ".#.##");
        assert_eq!(
            ["unknown", "occupied"].map(|name| layer_cells(&grid, name)),
            [".#...", "...##"]
        );
    }
    let run = |flags| folder(SETTINGS).run(&format!("path m.yaml 0,0 2,0 {flags}")).out;
    assert!(run("").starts_with("unreachable"));
    assert!(run("--crosses unknown").starts_with("found, cost 2.0000"));

    // Nav2 saves this threshold, by which the grey of unknown space would be free.
    assert_eq!(walls(&load(&SETTINGS.replace("0.196", "0.25")).unwrap()), ".#.##");
}

#[test]
fn thresholds_include_their_ends() {
    let widest = SETTINGS.replace("0.196", "0.0").replace("0.65", "1.0");
    assert_eq!(walls(&load(&format!("{widest}mode: scale")).unwrap()), "...#.");
    let folder = folder(&widest);
    folder.write("images/floor.pgm", "P2 2 1 255 255 254");
    assert_eq!(walls(&load_map(folder.path().join("m.yaml"), &MapOptions::new()).unwrap()), ".#");
}

#[test]
fn the_image_may_be_a_bitmap() {
    // 2×2 pixels of 24 bits, the bottom row first, of which only the top left is black.
    let header = [70, 0, 54, 40, 2, 2, 1 | 24 << 16, 0, 16, 0, 0, 0, 0].map(u32::to_le_bytes);
    let pixels = [[254; 8], [0, 0, 0, 254, 254, 254, 0, 0]];
    let folder = folder(&SETTINGS.replace("images/floor.pgm", "floor.BMP"));
    folder.write("floor.BMP", [b"BM", header.as_flattened(), pixels.as_flattened()].concat());
    for name in ["m.yaml", "floor.BMP"] {
        assert_eq!(
            walls(&load_map(folder.path().join(name), &MapOptions::new()).unwrap()),
            "#./.."
        );
    }
    let header = [70, 0, 62, 40, 2, 2, 1 | 1 << 16, 0, 8, 0, 0, 2, 0, 0, 0xffffff, 0, 0]
        .map(u32::to_le_bytes);
    folder.write("floor.BMP", [b"BM", header.as_flattened()].concat());
    assert_refused(
        load_map(folder.path().join("m.yaml"), &MapOptions::new()),
        "not 1; save it as PNG",
    );
}

#[test]
fn negate_and_the_modes_change_what_a_grey_means() {
    let negated = load(&SETTINGS.replace("negate: 0", "negate: 1")).unwrap();
    assert_eq!(walls(&negated), "###.#");
    let scaled = SETTINGS.replace("0.196", "0.0").replace("0.65", "0.5") + "mode: scale";
    let scaled = load(&scaled).unwrap();
    assert_eq!(walls(&scaled), "...##");
    assert!((scaled.tile((1, 0)).unwrap().weight - (1.0 + 100.0 / 255.0)).abs() < 1e-6);
    let raw = load(&format!("{SETTINGS}mode: raw")).unwrap();
    assert_eq!((walls(&raw), raw.tile((4, 0))), ("###..".into(), Some(Tile::weighted(1.5))));
}

#[test]
fn a_bad_ros_map_is_refused_with_its_cause() {
    for (settings, message) in [
        ("name: ci".into(), "no ROS map: it has no `image`"),
        (SETTINGS.replace("free_thresh", "free"), "no `free_thresh`"),
        (
            SETTINGS.replace("0.65", "65"),
            "m.yaml:5: `occupied_thresh` must be a number from 0 to 1",
        ),
        (format!("{SETTINGS}mode: fancy"), "trinary, scale or raw"),
        (SETTINGS.replace("floor", "absent"), "absent.pgm: "),
        (SETTINGS.replace(']', ""), "the YAML is damaged"),
    ] {
        assert_refused(load(&settings), message);
    }
}
