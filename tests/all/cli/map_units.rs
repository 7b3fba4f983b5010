//! `--units map`, and the files that lie where their map does.

use gridswarm::formats::{MapOptions, load_georeference, load_raster};
use serde_json::{Value, json};

use crate::cli::folder::Folder;

/// 5×3 cells of 10 by 30 units, whose top left corner is at (1000, 590).
fn folder() -> Folder {
    let folder = Folder::new();
    let header = "ncols 5\nnrows 3\nxllcorner 1000\nyllcorner 500\ndx 10\ndy 30\nnodata_value -1\n";
    folder.write("m.asc", format!("{header}2 2 2 2 2\n2 2 -1 2 2\n2 2 -1 2 2\n"));
    folder.write("m.prj", r#"PROJCS["UTM 33N",GEOGCS["WGS 84"],AUTHORITY["EPSG","32633"]]"#);
    folder
}

fn printed(folder: &Folder, arguments: &str) -> String {
    let run = folder.run(arguments);
    assert_eq!(run.status, 0, "{arguments}: {}", run.err);
    run.out
}

#[test]
fn a_path_is_in_cell_widths_or_in_map_units() {
    let folder = folder();
    assert!(printed(&folder, "path m.asc 0,0 0,2").starts_with("found, cost 12.0000"));
    assert!(printed(&folder, "path m.asc 0,0 0,2 --cell-size 1").starts_with("found, cost 4.0000"));
    let command = "path m.asc 1001,589 1009.5,501 --units map";
    let out = printed(&folder, &format!("{command} -o r.geojson"));
    assert!(
        out.starts_with("found, cost 120.0000 in 2 steps\nwaypoints: 1005.0,575.0 1005.0,515.0"),
        "{out}"
    );
    let saved = folder.json("r.geojson");
    assert_eq!(saved["crs"]["properties"]["name"], "urn:ogc:def:crs:EPSG::32633");
    assert_eq!(
        saved["features"][0]["geometry"]["coordinates"],
        json!([[1005.0, 575.0], [1005.0, 515.0]])
    );
    assert!(printed(&folder, &format!("{command} --max-cost 119")).starts_with("over_limit"));
    assert!(
        printed(&folder, "path m.asc 0,0 0,2 --units map")
            .contains("from 1005.0,575.0 to 1045.0,515.0")
    );

    folder.run("path m.asc 0.5,0 0,2").assert_refused(&["--units map takes coordinates"]);
    folder.run("path m.asc 0,0 0,2 --max 2").assert_refused(&["square cells"]);
    Folder::with_map("..").run("path m.map 0,0 1,0 --units map").assert_refused(&["--cell-size"]);
}

#[test]
fn a_table_of_distances_is_in_map_units() {
    let folder = folder();
    folder.write("p.csv", "x,y\n1001,589\n1009.5,501\n");
    printed(&folder, "distances p.csv --map m.asc --units map -o d.csv");
    assert_eq!(folder.read("d.csv"), "x,y,to_0,to_1\n1005.0,575.0,0,120\n1005.0,515.0,120,0\n");
    printed(&folder, "distances p.csv --map m.asc --units map --max-cost 119 -o d.npy");
    let table = load_raster(folder.path().join("d.npy"), &MapOptions::new()).unwrap();
    assert_eq!(table.values(), [0.0, f32::INFINITY, f32::INFINITY, 0.0]);
}

#[test]
fn a_ros_maps_units_run_up_from_its_origin() {
    let folder = Folder::new();
    folder.write("m.pgm", "P2 4 2 255 0 254 254 254 254 254 254 254");
    let settings =
        "image: m.pgm\nresolution: 0.05\noccupied_thresh: 0.65\nfree_thresh: 0.25\norigin: ";
    for (origin, ends, waypoints) in [
        ("[-1, 2, 0]", "-0.99,2.01 -0.81,2.01", "-0.975,2.025 -0.825,2.025"),
        ("[0, 0, 1.5707963267948966]", "-0.01,0.01 -0.01,0.19", "-0.025,0.025 -0.025,0.175"),
    ] {
        folder.write("m.yaml", format!("{settings}{origin}"));
        let out = printed(&folder, &format!("path m.yaml {ends} --units map"));
        assert_eq!(
            out,
            format!("found, cost 0.1500 in 3 steps\nwaypoints: {waypoints}\n#...\nS**G\n")
        );
    }
}

#[test]
fn requests_and_bases_are_in_map_units() {
    let folder = folder();
    folder.write(
        "r.csv",
        "start_x,start_y,goal_x,goal_y,max_cost\n1001.5,589,1041,589,80\n1001,589,1041,589,79\n",
    );
    let command = "solve r.csv --map m.asc --units map";
    let rows = folder.run(&format!("{command} --format jsonl --paths")).rows();
    assert_eq!(
        (&rows[0]["cost"], &rows[0]["path"]),
        (&json!(80.0), &json!([[1005.0, 575.0], [1045.0, 575.0]]))
    );
    assert_eq!(rows[1]["status"], "over_limit");
    let lines: Value =
        serde_json::from_str(&printed(&folder, &format!("{command} --format geojson"))).unwrap();
    assert_eq!(lines["features"][0]["geometry"]["coordinates"], rows[0]["path"]);
    assert_eq!(lines["features"][0]["properties"]["cost"], 80.0);
    folder.write("r.jsonl", r#"{"start": [0, 0], "goal": [1, 0]}"#);
    folder.run("solve r.jsonl --map m.asc --units map").assert_refused(&["CSV"]);

    let bases =
        printed(&folder, "bases m.asc --base 1001,589 --base 1041,589 --units map --format csv");
    assert!(
        bases.lines().nth(1).unwrap().starts_with("0,1005.0,575.0,")
            && bases.ends_with(",80.0,0.0\n"),
        "{bases}"
    );
}

#[test]
fn allocation_and_costs_are_saved_where_the_map_lies() {
    let folder = folder();
    folder.write("s.csv", "name,y,x\nmill,589,1001\nford,589,1031\n");
    let header = folder.read("m.asc").lines().take(7).collect::<Vec<_>>().join("\n");
    folder.write("s.asc", format!("{header}\n8 0 0 3 0\n0 0 0 0 0\n0 0 0 0 -1\n"));
    let saved = |flags: &str| {
        printed(&folder, &format!("render m.asc --units map {flags} -o a.tif -o a.png"));
        let [own, map] = ["a.tif", "m.asc"].map(|name| {
            load_georeference(folder.path().join(name), &MapOptions::new()).unwrap().unwrap()
        });
        assert_eq!((own.transform(), own.crs()), (map.transform(), map.crs()));
        let raster = load_raster(folder.path().join("a.tif"), &MapOptions::new()).unwrap();
        assert!(raster.values()[7].is_nan());
        raster.values()[..5].to_vec()
    };
    assert_eq!(saved("--allocation --sources s.csv"), [0.0, 0.0, 1.0, 1.0, 1.0]);
    assert_eq!(saved("--allocation --sources s.asc"), [8.0, 8.0, 3.0, 3.0, 3.0]);
    assert_eq!(saved("--cost-field --sources s.csv"), [0.0, 20.0, 20.0, 0.0, 20.0]);

    folder.write("s.csv", "x,y\n1025,515\n");
    folder
        .run("render m.asc --units map --allocation --sources s.csv -o a.tif")
        .assert_refused(&["cannot stand at the source"]);
    folder.write("h.asc", folder.read("m.asc").replace("1000", "1010"));
    folder
        .run("path m.asc 0,0 1,0 --heights h.asc --max-climb 1")
        .assert_refused(&["h.asc", "resample"]);
}
