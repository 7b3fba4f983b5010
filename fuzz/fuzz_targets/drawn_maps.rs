//! Images, rasters, ROS maps and Tiled maps. In a fuzzing build the `png` crate ignores checksums.

#![no_main]

use gridswarm::formats::{MapOptions, RasterValues, load_map};
use gridswarm_fuzz::{accepted, files, search, write};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [text, second] = files(input);
    // Both stand for whatever a map refers to: a tileset, a template or an image.
    write("t", second);
    write("t.pgm", second);
    let path = match input {
        [0x89, ..] => write("m.png", input),
        [0x93, ..] => write("m.npy", input),
        [b'B', ..] => write("m.bmp", input),
        [b'n', ..] => write("m.asc", text),
        [b'0'..=b'9', ..] => write("m.csv", text),
        [b'P', ..] => write("m.pgm", input),
        [b'I', b'I', ..] | [b'M', b'M', ..] => write("m.tif", input),
        [b'<', ..] => write("m.tmx", text),
        [b'{', ..] => write("m.tmj", text),
        _ => write("m.yaml", text),
    };
    let options = MapOptions::new().solid_layer("walls");
    let options = match input.len() % 5 {
        0 => options.legend("#004000=2.5,#aabbff=solid,#808080=0".parse().unwrap()),
        1 => options.values(RasterValues::Weights).solid_tiles(2..=3),
        2 => options.solid_property("collides"),
        3 => options.solid_shapes(true).band(2),
        _ => options,
    };
    accepted(load_map(path, &options)).as_ref().map(search);
});
