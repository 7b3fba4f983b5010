//! Tile layers and tilesets of Tiled maps, in XML and JSON.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use gridswarm::formats::{FormatError, MapOptions, load_map};
use gridswarm::{Grid, Rect};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;

use super::support::{assert_refused, load, picture, walls};
use crate::cli::folder::Folder;

pub fn tmx(attributes: &str, layers: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<map version=\"1.10\" {attributes} tilewidth=\"8\" tileheight=\"8\">\n\
        <tileset firstgid=\"1\" source=\"absent.tsx\"/>\n{layers}\n</map>\n"
    )
}

pub fn finite(layers: &str) -> String {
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

pub fn csv(name: &str, tiles: &str) -> String {
    layer(name, &format!("<data encoding=\"csv\">\n{tiles}\n</data>"))
}

fn base64_of(compression: &str, tiles: &[u32]) -> String {
    let plain: Vec<_> = tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let mut bytes = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut bytes, Compression::fast()).write_all(&plain).unwrap(),
        "gzip" => GzEncoder::new(&mut bytes, Compression::fast()).write_all(&plain).unwrap(),
        "zstd" => bytes = compress_to_vec(&plain[..], CompressionLevel::Fastest),
        _ => bytes = plain,
    }
    BASE64_STANDARD.encode(bytes)
}

fn packed(compression: &str, tiles: &[u32]) -> String {
    let mut text = base64_of(compression, tiles);
    text.insert_str(10, "\n   ");
    layer(
        "walls",
        &format!(r#"<data encoding="base64" compression="{compression}"> {text} </data>"#),
    )
}

pub fn load_tmx(text: &str, solid: &[&str]) -> Result<Grid, FormatError> {
    load("m.tmx", text, &solid.iter().copied().fold(MapOptions::new(), MapOptions::solid_layer))
}

#[test]
fn every_tiled_encoding_gives_the_same_walls() {
    let flipped = 1 << 31;
    let mut layers = ["", "zlib", "gzip", "zstd"]
        .map(|name| packed(name, &[0, 7, 0, 0, 0, flipped | 2]))
        .to_vec();
    layers.push(csv("walls", "0,7,0,\n0,0,2"));
    layers.push(csv("walls", "<![CDATA[0,7,0,0,0,2]]>"));
    let tiles = r#"<tile/><tile gid="7"/><tile/> <tile gid="0"/><tile/><tile gid="2"/>"#;
    layers.push(layer("walls", &format!("<data>\n{tiles}\n</data>")));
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
    let listed = r#"["mud", "spawns", "things", "rocks & logs", "deep", "trees"]"#;
    folder.run("path m.tmx 0,0 1,1").assert_refused(&[
        "no layer is named",
        listed,
        "--solid-layer",
    ]);
    folder.run("path m.tmx 0,0 1,1 --solid-layer wall").assert_refused(&["\"wall\"", listed]);
    folder.run("path m.tmx 0,0 1,1 --solid-layer spawns").assert_refused(&["absent.tx is needed"]);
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
        (finite(&packed("zstd", &[0; 100_000])), "too many tiles"),
        (finite(&packed("lzma", &[0; 6])), "compressed as \"lzma\""),
        (finite(&layer("walls", "<data><tile gid=\"1\"/></data>")), "1 tiles are too few"),
        (finite(&("<group>".repeat(99) + &"</group>".repeat(99))), "nested"),
        (finite(&csv("walls", "0,0,0,0,0,0").repeat(257)), "at most 256 layers"),
        (good.replace("orthogonal", "hexagonal"), "hexagonal"),
        (sized("=\"1000000000\""), "m.tmx:2: a side of 1000000000 cells"),
        (sized("=\"16384\""), "more than 67108864 cells"),
        (infinite(&[(0, 0, "1,1"), (20_000, 0, "1,1")]), "a side of 20002 cells"),
        (infinite(&[(i32::MAX, 0, "1,1")]), "a chunk's x"),
        (infinite(&[(0, 0, "0,0")]), "no tiles"),
        ("<tileset/>".into(), "no Tiled map"),
    ] {
        assert_refused(load_tmx(&text, &["walls"]), message);
    }
    for length in 0..=good.rfind("</map>").unwrap() {
        assert!(load_tmx(&good[..length], &["walls"]).is_err());
    }
}

#[test]
fn tiled_json_gives_what_its_xml_does() {
    let base64 = base64_of("zstd", &[0, 7, 0, 0, 0, 2]);
    let layer = |tiles: serde_json::Value| {
        let mut layer = json!({"type": "tilelayer", "name": "rocks", "width": 3, "height": 2});
        layer.as_object_mut().unwrap().extend(tiles.as_object().unwrap().clone());
        json!([{"type": "imagelayer"}, {"type": "group", "name": "walls", "layers": [layer]}])
    };
    let options = MapOptions::new().solid_layer("walls");
    for (name, tiles) in [
        ("m.tmj", json!({"data": [0, 7, 0, 0, 0, 2_u32 | 1 << 31]})),
        ("m.JSON", json!({"data": base64, "encoding": "base64", "compression": "zstd"})),
    ] {
        let map =
            json!({"orientation": "oblique", "width": 3, "height": 2, "layers": layer(tiles)});
        let text = format!("\u{feff}{map:#}").replace('\n', "\r\n").replace('/', "\\/");
        assert_eq!(walls(&load(name, text, &options).unwrap()), ".#./..#");
    }
    let chunks = json!({"chunks": [{"x": -2, "y": 5, "width": 3, "height": 1, "data": [1, 0, 1]}]});
    let map = json!({"orientation": "orthogonal", "infinite": true, "layers": layer(chunks)});
    let grid = load("m.tmj", map.to_string(), &options).unwrap();
    assert_eq!((grid.bounds(), walls(&grid)), (Rect::new(-2, 5, 3, 1), "#.#".into()));
    assert_refused(load("m.json", r#"{"start": [0, 0]}"#, &options), "no Tiled map");
    assert_refused(load("m.json", "{\n\"width\": x", &options), "at line 2");
}

#[test]
fn tiles_are_solid_by_id_or_property_in_every_layer() {
    let tile = |id, value| {
        format!(
            r#"<tile id="{id}"><properties><property name="hard" value="{value}"/></properties></tile>"#
        )
    };
    let folder = Folder::new();
    folder
        .write("sets/a.tsx", format!("<tileset>{}{}</tileset>", tile(0, "true"), tile(1, "false")));
    folder.write(
        "sets/b.tsj",
        r#"{"tiles": [{"id": 1, "properties": [{"name": "hard", "value": 1}]}]}"#,
    );
    folder.write("sets/c.json", r#"{"tiles": {"0": {}}, "tileproperties": {"0": {"hard": true}}}"#);
    let sets = format!(
        r#"<tileset firstgid="10" source="sets/a.tsx"/><tileset firstgid="20" source="sets\b.tsj"/>
        <tileset firstgid="30" source="sets/c.json"/><tileset firstgid="40">{}{}</tileset>"#,
        tile(0, "0"),
        tile(1, "yes"),
    );
    let layers = csv("ground", "10,11,20,0,40,0") + &csv("top", "0,0,0,2147483669,0,30");
    folder.write("m.tmx", finite(&(sets.clone() + &layers)));
    let solid = |options| load_map(folder.path().join("m.tmx"), &options).map(|grid| walls(&grid));
    assert_eq!(solid(MapOptions::new().solid_property("hard")).unwrap(), "#../#.#");
    assert_eq!(solid(MapOptions::new().solid_tiles(11..=21)).unwrap(), ".##/#..");
    let run = folder.run("path m.tmx 1,0 1,1 --solid-tiles 10,20-30");
    assert!(run.out.ends_with("#S#\n#G#\n"), "{}{}", run.out, run.err);
    folder.run("path m.tmx 0,0 1,1 --solid-tiles 0").assert_refused(&["start at 1"]);

    // A tileset's file is needed only for the properties of tiles that the map uses.
    folder.write("m.tmx", finite(&(sets + &csv("ground", "1,0,0,0,0,41"))));
    assert_eq!(solid(MapOptions::new().solid_tiles(1..=1)).unwrap(), "#../...");
    let error = solid(MapOptions::new().solid_property("hard")).unwrap_err().to_string();
    assert!(error.contains("absent.tsx is needed"), "{error}");
}
