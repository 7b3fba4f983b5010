//! NumPy arrays and TIFF files.

use std::io::Cursor;

use gridswarm::formats::{MapOptions, load_raster, write_geotiff, write_npy};
use gridswarm::{Raster, Rect, Tile};
use tiff::encoder::{Compression, TiffEncoder, TiffValue, colortype};
use tiff::tags::Tag;

use super::support::{assert_refused, load, walls};
use crate::cli::folder::Folder;

fn npy(descr: &str, by_columns: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if by_columns { "True" } else { "False" };
    let header = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

/// An array of `f64`.
pub fn floats(shape: &str, values: &[f64]) -> Vec<u8> {
    npy(
        "'<f8'",
        false,
        shape,
        &values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>(),
    )
}

fn values(name: &str, content: &[u8]) -> Vec<f32> {
    let folder = Folder::new();
    folder.write(name, content);
    load_raster(folder.path().join(name), &MapOptions::new()).unwrap().into_values()
}

#[test]
fn every_numeric_type_and_byte_order_gives_the_same_values() {
    macro_rules! check {
        ($($code:literal $number:ty),*) => {$(
            let numbers = [1 as $number, 100 as $number];
            for (order, bytes) in [('<', numbers.map(<$number>::to_le_bytes)), ('>', numbers.map(<$number>::to_be_bytes))] {
                let file = npy(&format!("'{order}{}'", $code), false, "1, 2", &bytes.concat());
                assert_eq!(values("m.npy", &file), [1.0, 100.0], "{order}{}", $code);
            }
        )*};
    }
    check!("u1" u8, "u2" u16, "u4" u32, "u8" u64, "i1" i8, "i2" i16, "i4" i32, "i8" i64, "f4" f32, "f8" f64);
    assert_eq!(values("m.npy", &npy("'<f2'", false, "1, 2", &[0, 0x3c, 0, 0xc1])), [1.0, -2.5]);
}

#[test]
fn the_first_index_is_the_row_in_either_order() {
    let by_rows: Vec<u8> = (0..57).collect();
    let by_columns: Vec<u8> = (0..19).flat_map(|x| [x, x + 19, x + 38]).collect();
    for shape in ["3, 19", "1, 3, 19", "3, 19, 1"] {
        for file in [npy("'|u1'", false, shape, &by_rows), npy("'|u1'", true, shape, &by_columns)] {
            let grid = load("m.npy", &file, &MapOptions::new()).unwrap();
            assert_eq!(grid.bounds(), Rect::new(0, 0, 19, 3));
            assert!(values("m.npy", &file).into_iter().eq(by_rows.iter().copied().map(f32::from)));
        }
    }
}

#[test]
fn infinity_nan_and_false_are_solid() {
    let file = floats("1, 5", &[f64::NAN, 2.5, f64::INFINITY, 0.0, f64::NEG_INFINITY]);
    let grid = load("m.npy", file, &MapOptions::new()).unwrap();
    assert_eq!((walls(&grid), grid.tile((1, 0))), ("#.#.#".into(), Some(Tile::weighted(2.5))));
    let booleans = npy("'|b1'", false, "1, 3", &[1, 0, 1]);
    assert_eq!(walls(&load("m.npy", booleans, &MapOptions::new()).unwrap()), ".#.");
}

#[test]
fn numbers_that_look_like_a_mask_need_a_meaning() {
    let folder = Folder::new();
    for set in [1.0, 255.0] {
        folder.write("m.npy", floats("1, 4", &[set, 0.0, set, f64::NAN]));
        folder.run("path m.npy 0,0 2,0").assert_refused(&["weights or a mask", "--values open"]);
        let drawn = |values| folder.run(&format!("path m.npy 0,0 0,0 --values {values}")).out;
        assert!(drawn("open").ends_with("S#.#\n") && drawn("walls").ends_with("S.##\n"));
        let run = folder.run("path m.npy 0,0 2,0 --values weights");
        assert!(run.out.starts_with(&format!("found, cost {set:.4}")));
    }
    for values in [[0.0, 0.0, 0.0], [1.0, 1.0, 1.0], [0.0, 1.0, 255.0], [0.0, 2.0, 2.0]] {
        assert_eq!(
            walls(&load("m.npy", floats("1, 3", &values), &MapOptions::new()).unwrap()),
            "..."
        );
    }
}

#[test]
fn a_band_of_several_is_chosen() {
    let folder = Folder::new();
    folder.write("m.npy", floats("2, 1, 2", &[2.0, 3.0, 4.0, 5.0]));
    folder.write("m.tif", tiff_file::<colortype::RGB8>(&[1, 2, 3, 4, 5, 6, 7, 8, 9], None));
    for map in ["m.npy", "m.tif"] {
        let run = |flags| folder.run(&format!("path {map} 0,0 1,0 {flags}"));
        run("").assert_refused(&["none is chosen", "--band N"]);
        run("--band 4").assert_refused(&["no band 4"]);
        assert!(run("--band 2").out.starts_with("found, cost 5.0000"));
    }
    let run = folder.run("path m.tif 0,0 1,0 --band 1 --cost-map c=m.tif:3 --pays c=1");
    assert!(run.out.starts_with("found, cost 10.0000"), "{}", run.err);
}

#[test]
fn a_tiff_file_that_is_cut_short_or_damaged_does_no_harm() {
    let mut file = Vec::new();
    write_geotiff(
        &mut file,
        &Raster::new(Rect::new(0, 0, 3, 1), vec![2.0, f32::INFINITY, 4.0]).unwrap(),
        None,
    )
    .unwrap();
    assert_eq!(walls(&load("m.tif", &file, &MapOptions::new()).unwrap()), ".#.");
    for at in 0..file.len() {
        assert!(load("m.tif", &file[..at], &MapOptions::new()).is_err());
        for byte in [0, 7, 255] {
            let damaged = [&file[..at], &[byte], &file[at + 1..]].concat();
            assert!(
                load("m.tif", damaged, &MapOptions::new())
                    .map_or(true, |grid| grid.bounds().area() <= 7)
            );
        }
    }
}

#[test]
fn a_bad_array_is_refused_with_its_cause() {
    for (file, message) in [
        (floats("2, 2", &[1.0, 1.0, -3.0, -4.0]), "the value -3.0 at (0, 1) is outside"),
        (floats("1, 2", &[1.0, 1e300]), "at (1, 0) is outside 0 to 1000000"),
        (floats("1000000000, 1000000000", &[]), "a side of 1000000000 cells"),
        (floats("16384, 16384", &[1.0]), "ends after 1 of 268435456 values"),
        (floats(&"16384, ".repeat(9), &[]), "not rows and columns"),
        (floats("0, 3", &[]), "at least 1"),
        (floats("2,", &[1.0, 1.0]), "shape is [2]"),
        (floats("5, 2, 3", &[]), "shape is [5, 2, 3]"),
        (npy("'<c16'", false, "1, 1", &[0; 16]), "type is \"<c16\""),
        (npy("'|O'", false, "1, 1", &[]), "type is \"|O\""),
        (npy("[('a', '<f4')]", false, "1, 1", &[0; 4]), "records"),
        (b"PK, a zip archive".to_vec(), "no .npy array"),
    ] {
        assert_refused(load("m.npy", file, &MapOptions::new()), message);
    }
    let file = floats("1, 1", &[1.0]);
    assert!(
        (0..file.len()).all(|length| load("m.npy", &file[..length], &MapOptions::new()).is_err())
    );
}

#[test]
fn a_written_array_reads_back() {
    let raster = Raster::new(Rect::new(-4, 9, 3, 2), vec![0, -1, 2, 3, 4, 5]).unwrap();
    let mut file = Vec::new();
    write_npy(&mut file, &raster).unwrap();
    assert!(String::from_utf8_lossy(&file).contains("'shape': (2, 3"));
    assert_eq!(values("m.npy", &file), [0.0, -1.0, 2.0, 3.0, 4.0, 5.0]);
    assert!(Raster::new(Rect::new(0, 0, 3, 2), vec![0; 5]).is_err());
}

/// An image of 3×1 pixels.
fn tiff_file<C: colortype::ColorType>(data: &[C::Inner], no_data: Option<&str>) -> Vec<u8>
where
    [C::Inner]: TiffValue,
{
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap().with_compression(Compression::Lzw);
    let mut image = encoder.new_image::<C>(3, 1).unwrap();
    no_data.inspect(|text| image.encoder().write_tag(Tag::GdalNodata, *text).unwrap());
    image.write_data(data).unwrap();
    file.into_inner()
}

#[test]
fn the_no_data_value_of_a_geotiff_is_solid() {
    use colortype::{Gray8, Gray32Float, Gray64Float, GrayI16, RGB8};
    for file in [
        tiff_file::<Gray8>(&[7, 255, 2], Some("255")),
        tiff_file::<GrayI16>(&[7, -9999, 2], Some("-9999")),
        tiff_file::<Gray32Float>(&[7.0, -9999.9, 2.0], Some("-9999.9")),
        tiff_file::<Gray32Float>(&[7.0, f32::MIN, 2.0], Some("-3.40282e+38")),
        tiff_file::<Gray64Float>(&[7.0, f64::NAN, 2.0], Some("nan")),
    ] {
        let grid = load("m.tif", file, &MapOptions::new()).unwrap();
        assert_eq!((walls(&grid), grid.tile((0, 0))), (".#.".into(), Some(Tile::weighted(7.0))));
    }
    for (file, message) in [
        (tiff_file::<GrayI16>(&[7, -9999, 2], None), "m.tiff: the value -9999.0 at (1, 0)"),
        (tiff_file::<Gray8>(&[0; 3], Some("none")), "no-data value \"none\""),
        (tiff_file::<RGB8>(&[0; 9], None), "3 bands"),
        (b"II*".to_vec(), "cannot be read as a TIFF"),
    ] {
        assert_refused(load("m.tiff", file, &MapOptions::new()), message);
    }
}
