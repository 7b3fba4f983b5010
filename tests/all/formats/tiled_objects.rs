//! Object layers of Tiled maps as walls.

use gridswarm::formats::{MapOptions, MapWarning, load_map};
use serde_json::json;

use super::support::{assert_refused, layer_cells, load, load_with_warnings, picture, walls};
use super::tiled::{csv, finite, load_tmx, tmx};
use crate::cli::folder::Folder;
use crate::reference::Random;

fn group(objects: &str) -> String {
    format!(r#"<objectgroup name="walls">{objects}</objectgroup>"#)
}

/// A map of 5×4 tiles of 8×8 pixels.
fn map(orientation: &str, objects: &str) -> String {
    let tilesets = r#"<tileset firstgid="5" tilewidth="8" tileheight="16"/>
        <tileset firstgid="9" objectalignment="center"/>"#;
    let attributes = format!(r#"orientation="{orientation}" skewx="8" width="5" height="4""#);
    tmx(&attributes, &format!("{tilesets}{}", group(objects)))
}

#[test]
fn a_cell_is_solid_if_its_centre_is_in_an_object() {
    for (object, expected) in [
        (r#"x="8" y="8" width="16" height="8">"#, "...../.##../...../....."),
        // Edges through centres: the left and top ones count.
        (r#"x="4" y="4" width="8" height="8">"#, "#..../...../...../....."),
        (r#"x="-80" y="24" width="9000" height="80">"#, "...../...../...../#####"),
        (r#"x="12" y="4" width="24" height="8" rotation="90">"#, "#..../#..../#..../....."),
        (r#"width="40" height="32"><ellipse/>"#, ".###./#####/#####/.###."),
        (r#"width="32" height="32"><capsule/>"#, ".##../####./####./.##.."),
        (r#"width="40" height="16"><capsule/>"#, "#####/#####/...../....."),
        (r#"x="8"><polygon points="0,0 25,0 0,25"/>"#, ".###./.##../.#.../....."),
        (
            r#"><polygon points="0,0 24,0 24,16 16,16 16,8 8,8 8,16 0,16"/>"#,
            "###../#.#../...../.....",
        ),
        (r#"gid="5" x="8" y="24">"#, "...../.#.../.#.../....."),
        (r#"gid="2147483657" x="16" y="16" width="16" height="16">"#, "...../.##../.##../....."),
    ] {
        let grid = load_tmx(&map("orthogonal", &format!("<object {object}</object>")), &["walls"])
            .unwrap();
        assert_eq!([walls(&grid), layer_cells(&grid, "walls")], [expected; 2], "{object}");
    }
}

#[test]
fn objects_lie_on_the_ground_of_isometric_and_oblique_maps() {
    let wide = |orientation, object| {
        map(orientation, object).replacen(r#"tilewidth="8""#, r#"tilewidth="16""#, 1)
    };
    let solid =
        |orientation, object| walls(&load_tmx(&wide(orientation, object), &["walls"]).unwrap());
    let rectangle = r#"<object x="16" y="8" width="16" height="8"/>"#;
    assert_eq!(solid("isometric", rectangle), "...../..##./...../.....");
    assert_eq!(solid("oblique", rectangle), "...../.#.../...../.....");
    // A tile stands upright on the bottom corner of cell (2, 2), and hides the cell above it too.
    assert_eq!(solid("isometric", r#"<object gid="5" x="24" y="24"/>"#), "...../.#.../..#../.....");
}

#[test]
fn turned_shapes_agree_with_a_test_of_each_centre() {
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let [x, y, width, height, rotation] =
            [160, 120, 150, 90, 360].map(|most| random.below(most * 16) as f64 / 16.0 + 0.013);
        // A shape that is thinner than a cell has more cells.
        let (width, height) = (width + 10.0, height + 10.0);
        let is_ellipse = seed % 2 == 0;
        let object = json!({"x": x, "y": y, "width": width, "height": height, "rotation": rotation, "ellipse": is_ellipse});
        let map = json!({
            "orientation": "orthogonal", "width": 16, "height": 20, "tilewidth": 10, "tileheight": 6,
            "layers": [{"type": "objectgroup", "name": "walls", "objects": [object]}],
        });
        let grid = load("m.tmj", map.to_string(), &MapOptions::new().solid_layer("walls")).unwrap();
        let (sin, cos) = rotation.to_radians().sin_cos();
        let expected = picture(&grid, |cell| {
            let (dx, dy) = (f64::from(cell.x) * 10.0 + 5.0 - x, f64::from(cell.y) * 6.0 + 3.0 - y);
            let u = (dx * cos + dy * sin) / width - 0.5;
            let v = (dy * cos - dx * sin) / height - 0.5;
            (if is_ellipse { u.hypot(v) } else { u.abs().max(v.abs()) }) < 0.5
        });
        assert_eq!(walls(&grid), expected, "{object}");
    }
}

#[test]
fn an_object_takes_from_its_template_what_it_leaves_out() {
    let folder = Folder::new();
    folder.write(
        "t/round.tx",
        r#"<template><object width="32" height="8"><ellipse/></object></template>"#,
    );
    folder.write("t/tree.tj", r#"{"tileset": {"source": "trees.tsx"}, "object": {"gid": 1}}"#);
    folder.write("t/trees.tsx", r#"<tileset tilewidth="8" tileheight="8"/>"#);
    let objects =
        r#"<object template="t/round.tx" height="32"/><object template="t/tree.tj" x="32" y="8"/>"#;
    folder.write("m.tmx", map("orthogonal", objects));
    let grid =
        load_map(folder.path().join("m.tmx"), &MapOptions::new().solid_layer("walls")).unwrap();
    assert_eq!(walls(&grid), ".##.#/####./####./.##..");
}

#[test]
fn objects_that_block_nothing_are_a_warning() {
    let options = || MapOptions::new().solid_layer("walls");
    let objects = r#"<object x="4" y="4"><point/></object><object width="2" height="99"/>
        <object><polyline points="0,0 40,0 40,40"/></object><object width="8" height="8"/>"#;
    let (grid, warnings) = load_with_warnings("m.tmx", finite(&group(objects)), options());
    assert_eq!(walls(&grid), "#../...");
    assert_eq!(warnings, [MapWarning::ObjectsWithoutCells { layer: "walls".into(), count: 3 }]);

    let both = finite(&(group(objects) + &csv("walls", "0,0,0,0,0,1")));
    let (grid, _) = load_with_warnings("m.tmx", both, options());
    assert_eq!([walls(&grid), layer_cells(&grid, "walls")], ["#../..#"; 2]);
}

#[test]
fn a_bad_object_is_refused_only_if_it_is_solid() {
    let text = finite(
        &(group(r#"<object x="1,5" width="8" height="8"/>"#) + &csv("rocks", "1,0,0,0,0,0")),
    );
    assert_refused(
        load_tmx(&text, &["walls"]),
        "m.tmx:4: an object's place, size or rotation is no number",
    );
    assert_eq!(walls(&load_tmx(&text, &["rocks"]).unwrap()), "#../...");
}
