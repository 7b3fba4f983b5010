//! Rasters in ASCII grids and CSV, and the files beside a raster.

use gridswarm::formats::{FormatError, MapOptions, load_georeference, load_map, load_raster};

use super::support::{assert_refused, load, walls};
use crate::cli::folder::Folder;

const HEADER: &str =
    "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 40\ncellsize 10\nNODATA_value -9999\n";

/// With -1 for no data.
fn values(name: &str, text: &str) -> Result<Vec<f32>, FormatError> {
    let folder = Folder::new();
    folder.write(name, text);
    let raster = load_raster(folder.path().join(name), &MapOptions::new())?;
    Ok(raster.map(|value| if value.is_nan() { -1.0 } else { value }).into_values())
}

#[test]
fn a_table_as_any_program_saves_it_has_the_same_values() {
    for text in [
        "2,,1.5\n4,5,6\n",
        "\u{feff}sep=;\r\n2;NA;1,5\r\n\r\n4;5;6",
        "2,,1.5,\n4,5,6,\n,,,\n",
        "2\t\t1.5\n4\t5\t6\n",
        "# friction\n2.0e+00 nan 1.5e+00\n4 5 6\n",
        ",0,1,2\n0,2.0,,1.5\n1,4.0,5.0,6.0\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",2,NA,1.5\n\"2\",4,5,6\n",
        "V1,V2,V3\n2, NaN ,1.5\n4,5,6\n",
    ] {
        assert_eq!(values("m.csv", text).unwrap(), [2.0, -1.0, 1.5, 4.0, 5.0, 6.0], "{text}");
    }
    assert_eq!(
        values("m.tsv", "\t2\t\n\t\t\n3\t\t4\n").unwrap(),
        [-1.0, 2.0, -1.0, -1.0, -1.0, -1.0, 3.0, -1.0, 4.0]
    );
    for (text, message) in [
        ("0,1,2\n4,5,6\n", "m.csv:1: the first row counts from 0"),
        ("x,y,z\n1,2,3\n", "\"x\" is no number"),
        ("1;1,250\n", "may group digits"),
        ("1,2\n3\n", "m.csv:2: the row has 1 values, but the first has 2"),
        ("", "at least 1"),
    ] {
        assert_refused(load("m.csv", text, &MapOptions::new()), message);
    }
}

#[test]
fn an_ascii_grid_has_no_data_and_a_place() {
    let clean = format!("{HEADER}2 -9999 1.5\n4 5 6\n");
    let by_hand = "NROWS 2\r\nNCOLS 3\r\nXLLCENTER 105\r\nYLLCENTER 45,0\r\nDX 10\r\nDY 10\r\n\r\n2 nan\r\n1,5 4 5 6";
    for text in [&clean[..], by_hand] {
        assert_eq!(values("m.asc", text).unwrap(), [2.0, -1.0, 1.5, 4.0, 5.0, 6.0]);
        let folder = Folder::new();
        folder.write("m.asc", text);
        let place = load_georeference(folder.path().join("m.asc"), &MapOptions::new()).unwrap();
        assert_eq!(place.unwrap().transform(), [100.0, 10.0, 0.0, 60.0, 0.0, -10.0]);
    }
    for (text, message) in [
        (format!("{HEADER}1 2 3\n4 5\n"), "too few values for 3×2"),
        (format!("{clean}7"), "too many values"),
        (clean.replace("1.5", "x"), "m.asc:7: the value \"x\""),
        (clean.replace("ncols 3", "ncols 1000000000"), "past the limit"),
        (clean.replace("cellsize 10\n", ""), "needs `cellsize`"),
    ] {
        assert_refused(load("m.asc", text, &MapOptions::new()), message);
    }
}

#[test]
fn the_files_beside_a_raster_count() {
    let folder = Folder::new();
    let loaded = |name| load_map(folder.path().join(name), &MapOptions::new());
    folder.write("m.asc", format!("{HEADER}2 3 4\n5 6 7\n"));
    let band =
        r#"<PAMRasterBand band="1"><NoDataValue>3</NoDataValue><Scale>2</Scale></PAMRasterBand>"#;
    folder.write("m.asc.aux.xml", format!("<PAMDataset>{band}</PAMDataset>"));
    let grid = loaded("m.asc").unwrap();
    assert_eq!((walls(&grid), grid.tile((0, 0)).unwrap().weight), (".#./...".into(), 4.0));
    folder.write("m.prj", r#"GEOGCS["GCS_WGS_1984",UNIT["Degree",0.0174532925199433]]"#);
    assert_refused(loaded("m.asc"), "in degrees, and their width varies by 34.7%");
    folder.write("m.asc.aux.xml", "<PAMDataset>");
    assert_refused(loaded("m.asc"), "m.asc.aux.xml: the XML");

    folder.write("i.pgm", "P2 1 2 255 255 255");
    folder.write("i.wld", "2\n0\n0\n-6\n1\n-3\n");
    assert_eq!(loaded("i.pgm").unwrap().find_path((0, 0), (0, 1)).cost(), Some(3.0));
    folder.write("i.wld", "2\n0\n1\n-6\n1\n-3\n");
    assert_refused(loaded("i.pgm"), "not rectangles");
}
