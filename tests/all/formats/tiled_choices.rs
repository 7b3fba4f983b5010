//! Tiled's properties, classes, collision shapes, offsets and thin walls.

use gridswarm::formats::{MapOptions, load_map};
use gridswarm::{Corners, Mover, Request, Status};
use serde_json::json;

use super::support::{assert_refused, layer_cells, load, walls};
use super::tiled::{csv, finite};
use crate::cli::folder::Folder;
use crate::reference::seeds;

const HARD: &str = r#"<properties><property name="hard" type="bool" value="true"/></properties>"#;

/// The walls of a map of 3×2 cells of 8×8 pixels, whose `tiles` count from the id 2.
fn solid(tiles: &str, layers: &str, options: MapOptions) -> String {
    let set = format!(r#"<tileset firstgid="2" tilewidth="8" tileheight="8">{tiles}</tileset>"#);
    walls(&load("m.tmx", finite(&(set + layers)), &options).unwrap())
}

fn objects(attributes: &str, objects: &str) -> String {
    format!(r#"<objectgroup name="things" {attributes}>{objects}</objectgroup>"#)
}

#[test]
fn an_object_has_its_tiles_properties_and_class_unless_it_has_its_own() {
    let tiles = format!(r#"<tile id="0" type="Rock">{HARD}</tile>"#);
    let layers = objects(
        "",
        &format!(
            r#"<object gid="2" y="8"/><object gid="2" x="8" y="8" class="Bush">{}</object>
            <object x="16" y="8" width="8" height="8" type="Bush">{HARD}</object>"#,
            HARD.replace("true", "false")
        ),
    );
    let by = |options| solid(&tiles, &layers, options);
    assert_eq!(by(MapOptions::new().solid_property("hard")), "#../..#");
    assert_eq!(by(MapOptions::new().solid_class("Rock")), "#../...");
    assert_eq!(by(MapOptions::new().solid_class("Bush")), ".#./..#");
    assert_eq!(by(MapOptions::new().solid_tiles(2..=2)), "##./...");
    let by_layer = objects(r#"class="Rock""#, r#"<object width="8" height="16"/>"#)
        + &csv("ground", "0,0,2,0,0,3");
    assert_eq!(solid(&tiles, &by_layer, MapOptions::new().solid_class("Rock")), "#.#/#..");

    let folder = Folder::new();
    folder.write(
        "rock.tx",
        format!(r#"<template><object width="8" height="8">{HARD}</object></template>"#),
    );
    folder.write("m.tmx", finite(&objects("", r#"<object template="rock.tx" x="8"/>"#)));
    let grid = load_map(folder.path().join("m.tmx"), &MapOptions::new().solid_property("hard"));
    assert_eq!(walls(&grid.unwrap()), ".#./...");
    for (flags, message) in [
        ("--solid-property soft", r#"has the property "soft"; there are ["hard"]"#),
        ("--solid-class Rock", r#"has the class "Rock""#),
        ("--solid-shapes", "has a collision shape"),
    ] {
        folder.run(&format!("path m.tmx 0,0 0,1 {flags}")).assert_refused(&[message]);
    }
}

#[test]
fn collision_shapes_lie_where_their_tile_is_drawn() {
    // A tile of 2×2 cells, whose top left quarter is solid, or else its top right.
    let tiles = r#"<tile id="0"><image width="16" height="16"/><objectgroup><object width="8" height="8"/></objectgroup></tile>
        <tile id="1"><image width="16" height="16"/><objectgroup><object x="8" width="8" height="8"/></objectgroup></tile>"#;
    let shapes = |layers: &str| solid(tiles, layers, MapOptions::new().solid_shapes(true));
    for (gid, expected) in [
        (2_u32, ".#./..."),
        (2 | 1 << 31, "..#/..."),
        (2 | 1 << 30, ".../.#."),
        (3, "..#/..."),
        (3 | 1 << 29, ".../.#."),
    ] {
        assert_eq!(shapes(&csv("ground", &format!("0,0,0,0,{gid},0"))), expected, "{gid:x}");
    }
    let stretched = r#"<object gid="2" x="0" y="16" width="32" height="16"/>"#;
    assert_eq!(shapes(&objects("", stretched)), "##./...");

    let tile =
        json!({"id": 0, "type": "Wall", "objectgroup": {"objects": [{"width": 16, "height": 8}]}});
    let map = json!({
        "orientation": "isometric", "width": 2, "height": 2, "tilewidth": 16, "tileheight": 8,
        "tilesets": [{"firstgid": 1, "tilewidth": 16, "tileheight": 8, "tiles": [tile]}],
        "layers": [{"type": "tilelayer", "name": "ground", "data": [0, 0, 0, 1]}],
    });
    let by = |options| load("m.tmj", map.to_string(), &options).unwrap();
    assert_eq!(walls(&by(MapOptions::new().solid_class("Wall"))), "../.#");
    assert!(by(MapOptions::new().solid_shapes(true)).is_solid((1, 1)));
}

#[test]
fn offsets_move_walls_to_where_they_are_drawn() {
    let things = || MapOptions::new().solid_layer("things");
    let square = r#"<object width="8" height="8"/>"#;
    let nested = format!(r#"<group offsety="8">{}</group>"#, objects(r#"offsetx="16""#, square));
    assert_eq!(solid("", &nested, things()), ".../..#");
    let tile = objects("", r#"<object gid="2" x="16" y="8"/>"#);
    assert_eq!(solid(r#"<tileoffset x="-8" y="8"/>"#, &tile, things()), ".../.#.");

    let moved = |by: &str| {
        finite(&csv("things", "1,0,1,0,0,0").replace("<layer ", &format!("<layer {by} ")))
    };
    for (by, expected) in
        [(r#"offsetx="3.9""#, "#.#/..."), (r#"offsetx="5" offsety="8""#, ".../.#.")]
    {
        let grid = load("m.tmx", moved(by), &things()).unwrap();
        assert_eq!([walls(&grid), layer_cells(&grid, "things")], [expected; 2]);
    }
    assert_refused(load("m.tmx", moved(r#"offsetx="1e30""#), &things()), "offset, is past");
}

#[test]
fn no_path_crosses_a_wall_that_is_thinner_than_a_cell() {
    for mut random in seeds(60) {
        // From above the map to below it.
        let [top, bottom] = [(); 2].map(|()| 30.0 + 100.0 * random.fraction());
        let (width, turn) = (random.fraction() * 7.0, (top - bottom).atan2(140.0).to_degrees());
        let corners =
            json!([{"x": 0, "y": 0}, {"x": bottom - top, "y": 140}, {"x": width, "y": 0}]);
        let mut object = random.pick(&[
            json!({"width": width, "height": 200, "rotation": turn}),
            json!({"polyline": corners}),
            json!({"polygon": corners}),
        ]);
        (object["x"], object["y"]) = (json!(top), json!(-10));
        let map = json!({
            "orientation": "orthogonal", "width": 20, "height": 15, "tilewidth": 8, "tileheight": 8,
            "layers": [{"type": "objectgroup", "name": "walls", "objects": [object]}],
        });
        let mut grid =
            load("m.tmj", map.to_string(), &MapOptions::new().solid_layer("walls")).unwrap();
        let mover = grid.add_mover(Mover::new().corners(Corners::Relaxed)).unwrap();
        let route = grid.solve(&Request::new((0, 7), (19, 7)).mover(mover));
        assert_eq!(route.status(), Status::Unreachable, "{object}");
        assert!(walls(&grid).matches('#').count() <= 45, "{object}");
    }
}
