//! PNG images and Tiled maps. In a fuzzing build the `png` crate ignores checksums.

#![no_main]

use gridswarm::formats::{MapOptions, load_map};
use gridswarm_fuzz::{accepted, search, write};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let path = write(if input.starts_with(b"\x89") { "m.png" } else { "m.tmx" }, input);
    let mut options = MapOptions::new().solid_layer("walls");
    if input.len().is_multiple_of(2) {
        options = options.legend("#004000=2.5,#aabbff=solid,#808080=0".parse().unwrap());
    }
    accepted(load_map(path, &options)).as_ref().map(search);
});
