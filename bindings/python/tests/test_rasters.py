"""Rasters are read as GDAL reads them, and written where GDAL finds them."""

import itertools
import json
import pickle
import warnings
from pathlib import Path

import gridswarm
import numpy as np
import pytest
import rasterio
from rasterio.crs import CRS
from rasterio.transform import Affine

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")

PLACE = Affine(10, 0, 500_000, 0, -30, 4_200_000)
TYPES = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "int64", "float32", "float64"]
COMPRESSIONS = ["none", "deflate", "lzw", "zstd", "packbits", "lzma"]
MASKS = ["none", "internal", "sidecar", "alpha"]


def write(path, array, transform=PLACE, driver="GTiff", **profile):
    bands = array.reshape(-1, *array.shape[-2:])
    count, height, width = bands.shape
    size = {"count": count, "height": height, "width": width, "dtype": array.dtype}
    with rasterio.open(path, "w", driver, transform=transform, **size, **profile) as file:
        file.write(bands)
    return path


def as_gdal_reads(path, band=1):
    with warnings.catch_warnings(action="ignore"), rasterio.open(path) as file:
        values = file.read(band, masked=True).astype(float)
        scaled = values * file.scales[band - 1] + file.offsets[band - 1]
    return scaled.filled(np.nan).astype(np.float32)


@pytest.mark.parametrize("dtype", TYPES)
def test_each_kind_of_geotiff_is_read_as_gdal_does_or_refused(dtype, tmp_path):
    random, either = np.random.default_rng(TYPES.index(dtype)), [False, True]
    read = 0
    for number, case in enumerate(itertools.product(COMPRESSIONS, MASKS, *[either] * 4)):
        compress, mask, tiled, sparse, has_no_data, scaled = case
        bands = 2 if mask == "alpha" else int(random.choice([1, 1, 3]))
        band = 1 if mask == "alpha" else int(random.integers(1, bands + 1))
        shape, no_data = (bands, 37, 41), 99 if dtype[0] == "u" else -99
        values = random.uniform(0 if dtype[0] == "u" else -90, 90, shape).astype(dtype)
        hidden = random.random(shape[1:]) < 0.2
        # Half the time, a mask and a no-data value disagree.
        agrees = random.random() < 0.5
        if has_no_data:
            values[:, hidden if agrees else ~hidden & (random.random(shape[1:]) < 0.1)] = no_data
        if sparse:
            values[:, :16, : 16 if tiled else None] = no_data if has_no_data else 0
            hidden[:16, : 16 if tiled else None] = True
        profile = {
            "compress": compress,
            "tiled": tiled,
            "blockxsize": 16,
            "blockysize": 16,
            "sparse_ok": sparse,
            "nodata": no_data if has_no_data else None,
            "interleave": random.choice(["band", "pixel"]),
            "endianness": random.choice(["little", "big"]),
            "bigtiff": random.choice(["yes", "no"]),
        }
        if compress in ("deflate", "lzw", "zstd"):
            profile["predictor"] = random.integers(1, 4 if dtype[0] == "f" else 3)
        if mask == "alpha":
            values[1], profile["alpha"] = np.where(hidden, 0, 100), "yes"
        path = tmp_path / f"{number}.tif"
        size = {"count": bands, "height": 37, "width": 41, "dtype": dtype, "transform": PLACE}
        with (
            rasterio.Env(GDAL_TIFF_INTERNAL_MASK=mask == "internal"),
            rasterio.open(path, "w", "GTiff", **size, **profile) as file,
        ):
            file.write(values)
            if mask in ("internal", "sidecar"):
                file.write_mask(~hidden)
            if scaled:
                file.scales, file.offsets = random.uniform(0.1, 3, (2, bands))

        expected, cause = as_gdal_reads(path, band), None
        has_data = ~np.isnan(expected)
        if compress == "lzma":
            cause = "compressed by LZMA"
        elif has_no_data and (has_data & (values[band - 1] == no_data)).any():
            cause = "has the no-data value, but the mask"
        elif mask == "alpha" and (has_data & hidden).any():
            cause = "the alpha band hides"
        chosen = band if bands == 3 else None
        if cause:
            with pytest.raises(ValueError, match=cause):
                gridswarm.load_raster(path, chosen)
        else:
            found = gridswarm.load_raster(path, chosen)
            assert np.array_equal(found, expected, equal_nan=True), (case, profile)
            read += 1
    assert read > 180


@pytest.mark.parametrize("bits", [1, 2, 4, 7, 12])
@pytest.mark.parametrize("photometric", ["minisblack", "miniswhite", "palette"])
def test_values_are_as_they_are_stored_whatever_they_look_like(bits, photometric, tmp_path):
    values = np.random.default_rng(bits).integers(0, 2**bits, (21, 19))
    values = values.astype(np.uint8 if bits < 8 else np.uint16)
    path = write(tmp_path / "a.tif", values, nbits=bits, photometric=photometric, compress="lzw")
    assert np.array_equal(gridswarm.load_raster(path), values)


@pytest.mark.parametrize("compress", ["lzw", "deflate", "zstd", "packbits"])
@pytest.mark.parametrize("tiled", [False, True])
def test_a_large_raster(compress, tiled, tmp_path):
    values = np.random.default_rng(1).integers(0, 9, (700, 600)).repeat(2, axis=1).astype("float32")
    path = write(tmp_path / "a.tif", values, compress=compress, tiled=tiled, blockysize=512)
    assert np.array_equal(gridswarm.load_raster(path), values)


def test_a_cloud_optimised_geotiff_has_its_own_mask_and_not_an_overviews(tmp_path):
    values = np.arange(600 * 600, dtype="float32").reshape(600, 600)
    size = {"count": 1, "height": 600, "width": 600, "dtype": "float32", "transform": PLACE}
    with rasterio.open(tmp_path / "a.tif", "w", "COG", blocksize=128, **size) as file:
        file.write(values, 1)
        file.write_mask(values % 7 > 0)
    expected = np.where(values % 7 > 0, values, np.nan)
    assert np.array_equal(gridswarm.load_raster(tmp_path / "a.tif"), expected, equal_nan=True)


def test_the_file_beside_a_raster_wins(tmp_path):
    path = write(tmp_path / "a.tif", np.array([[1, 2, 3]], "int16"), nodata=1)
    Path(f"{path}.aux.xml").write_text(
        "<PAMDataset><GeoTransform>5, 2, 0, 9, 0, -2</GeoTransform><PAMRasterBand band='1'>"
        "<NoDataValue>2</NoDataValue><Offset>1</Offset><Scale>10</Scale></PAMRasterBand></PAMDataset>"
    )
    assert np.array_equal(gridswarm.load_raster(path), as_gdal_reads(path), equal_nan=True)
    assert gridswarm.load(path).cost.tolist() == [[11, np.inf, 31]]
    assert gridswarm.load(path).geotransform == (5, 2, 0, 9, 0, -2)


@pytest.mark.parametrize(
    ("name", "profile", "transform"),
    [
        ("a.tif", {}, PLACE),
        ("a.tif", {}, PLACE * Affine.scale(3, 1) * Affine.rotation(30)),
        ("a.tif", {}, PLACE * Affine.scale(1, -1)),
        ("a.tif", {"profile": "baseline", "tfw": "yes"}, PLACE),
        ("a.asc", {"driver": "AAIGrid"}, PLACE),
        ("a.png", {"driver": "PNG"}, PLACE),
    ],
)
@pytest.mark.parametrize("crs", ["EPSG:32633", "+proj=laea +lat_0=41 +lon_0=13 +ellps=GRS80"])
def test_written_rasters_lie_where_the_input_does(name, profile, transform, crs, tmp_path):
    weights = np.array([[2, 3, 0], [4, 5, 6]], "uint8")
    source = write(tmp_path / name, weights, transform, nodata=0, crs=crs, **profile)
    grid = pickle.loads(pickle.dumps(gridswarm.load(source, values="weights"))).copy()
    assert grid.cost.tolist() == [[2, 3, np.inf], [4, 5, 6]]
    assert np.allclose(grid.xy((1, 2)), transform * (2.5, 1.5), rtol=0, atol=1e-6)
    assert grid.index(transform * (2.9, 1.1)).tolist() == [1, 2]
    for array in (grid.cost_field((0, 0)).cost, grid.regions(), grid.cost, grid.solid):
        grid.save_raster(tmp_path / "out.tif", array)
        with rasterio.open(tmp_path / "out.tif") as file:
            assert file.transform.almost_equals(transform, 1e-6)
            assert file.crs.to_dict() == CRS.from_user_input(crs).to_dict()
            saved = file.read(1, masked=True)
        assert saved.mask.sum() == (array.dtype != bool)
        assert (saved == array).all()


def test_coordinates_may_be_of_a_cells_centre(tmp_path):
    path = write(tmp_path / "a.tif", np.full((2, 2), 2.0), crs="EPSG:32633")
    with rasterio.open(path, "r+") as file:
        file.update_tags(AREA_OR_POINT="Point")
    with rasterio.open(path) as file:
        assert gridswarm.load(path).geotransform == file.transform.to_gdal()
        gridswarm.load(path).save_raster(tmp_path / "b.tif", np.ones((2, 2)))
        with rasterio.open(tmp_path / "b.tif") as saved:
            assert saved.transform == file.transform


def test_routes_are_saved_in_the_maps_coordinates(tmp_path):
    cost = np.array([[2, 2, 2, np.nan, 2.0]])
    grid = gridswarm.load(write(tmp_path / "a.tif", cost, crs="EPSG:32633"))
    goals = [(500_025, 4_199_985), (500_045, 4_199_985)]
    grid.save_routes(tmp_path / "r.geojson", grid.paths((500_001, 4_199_999), goals, units="map"))
    saved = json.loads((tmp_path / "r.geojson").read_text())
    assert CRS.from_user_input(saved["crs"]["properties"]["name"]) == CRS.from_epsg(32633)
    found, cut_off = saved["features"]
    assert found["geometry"]["coordinates"] == [[500_005, 4_199_985], [500_025, 4_199_985]]
    assert found["properties"] == {"status": "found", "cost": 40}
    assert (cut_off["geometry"], cut_off["properties"]["cost"]) == (None, None)


def test_cells_in_degrees_have_their_shape_at_the_middle_latitude(tmp_path):
    from pyproj import Geod

    degrees = Affine(0.01, 0, 10, 0, -0.01, 60.1)
    grid = gridswarm.load(write(tmp_path / "a.tif", np.ones((20, 20)), degrees, crs="EPSG:4326"))
    for start, goal in [((10.005, 60.005), (10.195, 60.005)), ((10.1, 60.095), (10.1, 59.905))]:
        metres = Geod(ellps="WGS84").inv(*start, *goal)[2]
        assert grid.path(start, goal, units="map").cost == pytest.approx(metres, rel=2e-4)

    tall = write(tmp_path / "b.tif", np.ones((100, 2)), degrees, crs="EPSG:4326")
    with pytest.raises(ValueError, match=r"varies by 2\.9% .* `cell_size`"):
        gridswarm.load(tall)
    assert gridswarm.load(tall, cell_size=(1100, 550)).path((0, 0), (3, 0)).cost == 6
    assert gridswarm.load_raster(tall).shape == (100, 2)


def test_an_array_of_rioxarray_is_read_as_its_file_is(tmp_path):
    import rioxarray

    path = write(tmp_path / "a.tif", np.array([[4, -1, 6], [2, 2, 2]], "int16"), nodata=-1)
    with rasterio.open(path, "r+") as file:
        file.scales = (0.5,)
    loaded = gridswarm.load(path)
    for how in ({}, {"mask_and_scale": True}, {"chunks": 2}):
        with rioxarray.open_rasterio(path, **how) as array:
            grid = gridswarm.Grid(array)
        assert grid.cost.tolist() == loaded.cost.tolist() == [[2, np.inf, 3], [1, 1, 1]]
        assert (grid.geotransform, grid.cell_size) == (loaded.geotransform, (30, 10))
