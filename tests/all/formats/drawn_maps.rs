//! Maps from PNG images and from Tiled.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use gridswarm::formats::{FormatError, FormatErrorKind, Legend, MapOptions, load_map};
use gridswarm::{Cell, Grid, Rect, Tile};
use png::{BitDepth, ColorType};

use crate::cli::folder::Folder;

fn load(name: &str, content: impl AsRef<[u8]>, options: &MapOptions) -> Result<Grid, FormatError> {
    let folder = Folder::new();
    folder.write(name, content);
    load_map(folder.path().join(name), options)
}

/// Rows separated by `/`, with `#` where `test` holds.
fn picture(grid: &Grid, test: impl Fn(Cell) -> bool) -> String {
    let cells: Vec<_> = grid.bounds().cells().map(|at| if test(at) { "#" } else { "." }).collect();
    cells.chunks(grid.bounds().width as usize).map(<[_]>::concat).collect::<Vec<_>>().join("/")
}

fn walls(grid: &Grid) -> String {
    picture(grid, |cell| grid.is_solid(cell))
}

/// An image of 2×2 pixels.
fn image(colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 2);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[250, 250, 200, 0, 0, 90]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

#[test]
fn dark_pixels_are_solid_in_every_colour_type() {
    use {BitDepth::*, ColorType::*};
    for file in [
        image(Grayscale, One, &[0b1000_0000, 0b1100_0000]),
        image(Grayscale, Eight, &[128, 127, 255, 200]),
        image(Grayscale, Sixteen, &[255, 0, 0, 255, 200, 0, 130, 0]),
        image(GrayscaleAlpha, Eight, &[0, 0, 0, 255, 0, 100, 255, 255]),
        image(Indexed, Eight, &[0, 1, 0, 0]),
        image(Rgb, Eight, &[0, 255, 0, 0, 0, 255, 255, 255, 0, 255, 255, 255]),
        image(Rgba, Eight, &[0, 0, 0, 0, 9, 9, 9, 255, 255, 255, 255, 255, 0, 0, 0, 60]),
    ] {
        assert_eq!(walls(&load("m.PNG", file, &MapOptions::new()).unwrap()), ".#/..");
    }
}

#[test]
fn a_legend_gives_colours_their_meanings_and_layers() {
    let file =
        image(ColorType::Rgb, BitDepth::Eight, &[0, 64, 0, 0, 0, 0, 255, 255, 255, 170, 187, 255]);
    let by =
        |legend: &str| load("m.png", &file, &MapOptions::new().legend(legend.parse().unwrap()));
    let grid = by("#004000=2.5, #AABBFF=solid, #=1").unwrap();
    assert_eq!((walls(&grid), grid.tile((0, 0))), (".#/.#".into(), Some(Tile::weighted(2.5))));
    assert_eq!(picture(&grid, |cell| grid.in_layer(grid.layer("#aabbff").unwrap(), cell)), "../.#");
    let error = by("#004000=2.5").unwrap_err().to_string();
    assert!(error.ends_with("m.png: unknown colour #aabbff at (1, 1)"), "{error}");
    assert_eq!("#AABBFF=3,#=1".parse::<Legend>().unwrap().to_string(), "#=1,#aabbff=3");

    let folder = Folder::new();
    folder.write("m.png", &file);
    folder.write("m.legend", "#004000=2.5\n#aabbff=3\n");
    assert!(folder.run("path m.png 0,0 1,1").out.starts_with("found, cost 4.0000"));
}

#[test]
fn an_image_that_is_too_large_or_cut_short_is_refused() {
    let mut header = Vec::new();
    drop(png::Encoder::new(&mut header, 1_000_000_000, 3).write_header().unwrap());
    let error = load("m.png", header, &MapOptions::new()).unwrap_err();
    assert!(matches!(error.kind(), FormatErrorKind::TooLarge(1_000_000_000)), "{error}");
    let file = image(ColorType::Grayscale, BitDepth::Eight, &[0; 4]);
    for length in 0..file.len() - 20 {
        assert!(load("m.png", &file[..length], &MapOptions::new()).is_err());
    }
}

fn tmx(attributes: &str, layers: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<map version=\"1.10\" {attributes} tilewidth=\"8\" tileheight=\"8\">\n\
        <tileset firstgid=\"1\" source=\"absent.tsx\"/>\n{layers}\n</map>\n"
    )
}

fn finite(layers: &str) -> String {
    tmx(r#"orientation="orthogonal" width="3" height="2""#, layers)
}

fn infinite(chunks: &[(i32, i32, &str)]) -> String {
    let chunk = |(x, y, tiles): &_| {
        format!(r#"<chunk x="{x}" y="{y}" width="2" height="1">{tiles}</chunk>"#)
    };
    let data =
        format!(r#"<data encoding="csv">{}</data>"#, chunks.iter().map(chunk).collect::<String>());
    tmx(r#"orientation="isometric" width="9" height="9" infinite="1""#, &layer("walls", &data))
}

fn layer(name: &str, data: &str) -> String {
    format!(r#"<layer name="{name}" width="3" height="2">{data}</layer>"#)
}

fn csv(name: &str, tiles: &str) -> String {
    layer(name, &format!("<data encoding=\"csv\">\n{tiles}\n</data>"))
}

fn packed(compression: &str, tiles: &[u32]) -> String {
    let plain: Vec<_> = tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let mut bytes = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut bytes, Compression::fast()).write_all(&plain).unwrap(),
        "gzip" => GzEncoder::new(&mut bytes, Compression::fast()).write_all(&plain).unwrap(),
        _ => bytes = plain,
    }
    let text = BASE64_STANDARD.encode(bytes);
    layer(
        "walls",
        &format!(r#"<data encoding="base64" compression="{compression}"> {text} </data>"#),
    )
}

fn load_tmx(text: &str, solid: &[&str]) -> Result<Grid, FormatError> {
    load("m.tmx", text, &solid.iter().copied().fold(MapOptions::new(), MapOptions::solid_layer))
}

#[test]
fn every_tiled_encoding_gives_the_same_walls() {
    let flipped = 1 << 31;
    let mut layers =
        ["", "zlib", "gzip"].map(|name| packed(name, &[0, 7, 0, 0, 0, flipped | 2])).to_vec();
    layers.push(csv("walls", "0,7,0,\n0,0,2"));
    for text in layers.iter().map(|layer| finite(layer)) {
        let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for text in [text, from_windows] {
            assert_eq!(walls(&load_tmx(&text, &["walls"]).unwrap()), ".#./..#");
        }
    }
}

#[test]
fn tiled_layers_and_groups_are_chosen_by_name() {
    let text = finite(&format!(
        r#"{}<objectgroup name="spawns"><object template="absent.tx"/></objectgroup>
        <group name="things">{}<group name="deep">{}</group></group>{}"#,
        csv("mud", "1,0,0,0,0,0"),
        csv("rocks &amp; logs", "0,1,0,0,0,0"),
        csv("trees", "0,0,1,0,0,0"),
        csv("mud", "0,0,0,1,0,0"),
    ));
    let solid = |names| walls(&load_tmx(&text, names).unwrap());
    assert_eq!(solid(&["things"]), ".##/...");
    assert_eq!(solid(&["mud", "rocks & logs"]), "##./#..");
    let grid = load_tmx(&text, &["trees"]).unwrap();
    assert_eq!(picture(&grid, |cell| grid.in_layer(grid.layer("mud").unwrap(), cell)), "#../#..");

    let folder = Folder::new();
    folder.write("m.tmx", &text);
    let listed = r#"["mud", "things", "rocks & logs", "deep", "trees"]"#;
    folder.run("path m.tmx 0,0 1,1").assert_refused(&[
        "no layer is named",
        listed,
        "--solid-layer",
    ]);
    folder.run("path m.tmx 0,0 1,1 --solid-layer spawns").assert_refused(&["\"spawns\"", listed]);
    let run = folder.run("path m.tmx 0,0 0,1 --solid-layer things --layer-cost mud=3");
    assert!(run.out.starts_with("found, cost 3.0000"), "{}", run.err);
}

#[test]
fn an_infinite_map_spans_its_tiles_and_works_in_every_command() {
    let text = infinite(&[(-3, -1, "0,1"), (0, 1, "1,1")]);
    let grid = load_tmx(&text, &["walls"]).unwrap();
    assert_eq!((grid.bounds(), walls(&grid)), (Rect::new(-2, -1, 4, 3), "#.../..../..##".into()));

    let folder = Folder::new();
    folder.write("m.tmx", text);
    for command in [
        "generate scenario m.tmx --queries 9 -o m.scen",
        "solve m.scen",
        "analyze . --report r.html",
        "render m.scen --traffic --routes -o m.png",
        "path m.tmx -2,1 1,-1",
    ] {
        let run = folder.run(&format!("{command} --solid-layer walls"));
        assert_eq!(run.status, 0, "{command}: {}", run.err);
    }
}

#[test]
fn a_bad_tiled_file_is_refused_with_its_cause() {
    let good = finite(&csv("walls", "0,0,0,0,0,0"));
    let sized = |side: &str| good.replace("=\"3\"", side).replace("=\"2\"", side);
    for (text, message) in [
        (finite(&csv("walls", "0,0,0")), "m.tmx:4: 3 tiles are too few for 3×2"),
        (finite(&csv("walls", "0,0,x,0,0,0")), "a tile must be a whole number"),
        (finite(&packed("zlib", &[0; 100_000])), "too many tiles"),
        (finite(&packed("zstd", &[0; 6])), "stored as \"zstd\""),
        (finite(&layer("walls", "<data><tile gid=\"1\"/></data>")), "stored as \"XML\""),
        (finite(&"<group>".repeat(99)), "nested"),
        (finite(&csv("walls", "0,0,0,0,0,0").repeat(257)), "at most 256 layers"),
        (good.replace("orthogonal", "hexagonal"), "hexagonal"),
        (sized("=\"1000000000\""), "m.tmx:2: a side of 1000000000 cells"),
        (sized("=\"16384\""), "more than 67108864 cells"),
        (infinite(&[(0, 0, "1,1"), (20_000, 0, "1,1")]), "a side of 20002 cells"),
        (infinite(&[(i32::MAX, 0, "1,1")]), "a chunk's x"),
        (infinite(&[(0, 0, "0,0")]), "no tiles"),
        ("<tileset/>".into(), "no Tiled map"),
    ] {
        let error = load_tmx(&text, &["walls"]).unwrap_err().to_string();
        assert!(error.contains(message), "{message:?} is not in: {error}");
    }
    for length in 0..=good.rfind("</map>").unwrap() {
        assert!(load_tmx(&good[..length], &["walls"]).is_err());
    }
}
