//! Maps from PNG and PGM images.

use gridswarm::Tile;
use gridswarm::formats::{Legend, MapOptions, RasterValues};
use png::{BitDepth, ColorType};

use super::support::{assert_refused, load, picture, walls};
use crate::cli::folder::Folder;

/// An image of 2×2 pixels.
pub fn image(colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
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
    assert_refused(load("m.png", header, &MapOptions::new()), "a side of 1000000000 cells");
    let file = image(ColorType::Grayscale, BitDepth::Eight, &[0; 4]);
    for length in 0..file.len() - 20 {
        assert!(load("m.png", &file[..length], &MapOptions::new()).is_err());
    }
}

#[test]
fn greys_are_weights_on_request() {
    use {BitDepth::*, ColorType::*};
    let options = MapOptions::new().values(RasterValues::Weights);
    let weights = |name, file: &[u8]| {
        let grid = load(name, file, &options).unwrap();
        let tiles = grid.bounds().cells().map(|cell| grid.tile(cell).unwrap());
        tiles.map(|tile| if tile.solid { -1.0 } else { tile.weight }).collect::<Vec<_>>()
    };
    for (file, expected) in [
        (image(Grayscale, Two, &[0b0001_0000, 0b1011_0000]), [0.0, 1.0, 2.0, 3.0]),
        (image(Grayscale, Sixteen, &[1, 2, 0, 7, 255, 255, 0, 0]), [258.0, 7.0, 65535.0, 0.0]),
        (image(GrayscaleAlpha, Eight, &[9, 0, 9, 255, 4, 1, 200, 255]), [-1.0, 9.0, 4.0, 200.0]),
        (image(Rgb, Eight, &[1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4]), [1.0, 2.0, 3.0, 4.0]),
    ] {
        assert_eq!(weights("m.png", &file), expected);
    }
    assert_eq!(weights("m.pgm", b"P2 2 1 1000 3 999"), [3.0, 999.0]);
    assert_eq!(weights("m.pgm", b"P5 2 1 1000 \x00\x03\x03\xe7"), [3.0, 999.0]);
    let coloured = image(Rgb, Eight, &[1, 1, 1, 2, 2, 2, 3, 3, 9, 4, 4, 4]);
    assert_refused(load("m.png", coloured, &options), "the pixel at (0, 1) is not grey");
}

#[test]
fn a_pgm_image_is_read_in_both_forms_and_refused_with_its_cause() {
    for file in [
        &b"P5\n# by a robot\n3 1\n255\n\x0a\xfe\x20"[..],
        b"P5\r\n3 1\r\n255\r\n\x0a\xfe\x20",
        b"P5 3 1 255 \x0a\xfe\x20\n",
        b"P2\r# size\r3 1\r15\r7 8 0",
        b"\xef\xbb\xbfP2\r\n3 1 # size\r\n15\r\n\r\n7 8\r\n 0",
    ] {
        assert_eq!(walls(&load("m.pgm", file, &MapOptions::new()).unwrap()), "#.#");
    }
    for (file, message) in [
        ("P6 1 1 255 abc", "must open with P2 or P5"),
        ("P5 1000000000 1 255 a", "a side of 1000000000 cells"),
        ("P5 16384 16384 255 ab", "ends after 2 of 268435456 pixels"),
        ("P5 1 1 0 a", "the greatest grey"),
        ("P5 2 1 97 ab", "the pixel at (1, 0) is above the greatest grey, 97"),
        ("P2 2 1 9 1 256", "the pixel at (1, 0) is above"),
        ("P2 2 1 9 1", "at (1, 0)"),
        ("P2 2 1 9 1 2 3", "too many pixels"),
    ] {
        assert_refused(load("m.pgm", file, &MapOptions::new()), message);
    }
}
