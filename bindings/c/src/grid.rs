//! Grids, their edits and their index.

use std::ffi::c_char;

use gridswarm::formats::{MapOptions, load_map};
use gridswarm::{Budget, Cell, Error, Grid, Rect, Tile};

use crate::arguments::{
    Growable, array, create, free, output, outputs, shared, text, unique, write,
};
use crate::bytes::GsBytes;
use crate::error::{GsResult, Outcome, guard};
use crate::options::GsOptions;
use crate::solver::GsSolver;
use crate::values::{GsCell, GsRect};

/// A rectangle of cells, with its layers, terrain and kinds of unit.
pub struct GsGrid(pub(crate) Grid);

fn ensure_one_a_cell(given: usize, rect: Rect) -> Outcome {
    let cells = rect.area();
    if given as u64 == cells { Ok(()) } else { Err(Error::ValueCount { given, cells }.into()) }
}

/// The tile of each cell of `rect`, from `weights`, row by row.
fn tiles(rect: Rect, weights: &[f32]) -> Outcome<impl Fn(Cell) -> Tile> {
    ensure_one_a_cell(weights.len(), rect)?;
    Ok(move |Cell { x, y }| {
        let index = y.abs_diff(rect.y) as usize * rect.width as usize + x.abs_diff(rect.x) as usize;
        if weights[index] == f32::INFINITY { Tile::SOLID } else { Tile::weighted(weights[index]) }
    })
}

/// Makes a grid from a weight for each cell, row by row: from 0 to 1,000,000, or INFINITY where it
/// is solid. With a `count` of 0, every cell is open and weighs 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_grid_new(
    bounds: GsRect,
    weights: *const f32,
    count: usize,
    out: *mut *mut GsGrid,
) -> GsResult {
    guard(|| unsafe {
        create(out, || {
            Ok(GsGrid(match array(weights, count, "weights")? {
                [] => Grid::with_bounds(bounds.into())?,
                weights => Grid::from_fn(bounds.into(), tiles(bounds.into(), weights)?)?,
            }))
        })
    })
}

/// Reads a map file, in the format that its extension names. `legend` is NULL, or says what symbols
/// mean, as "F=1.5,W=solid" does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_grid_load(
    path: *const c_char,
    legend: *const c_char,
    out: *mut *mut GsGrid,
) -> GsResult {
    guard(|| unsafe {
        create(out, || {
            let mut options = MapOptions::new();
            if !legend.is_null() {
                options = options.legend(text(legend, "legend")?.parse()?);
            }
            Ok(GsGrid(load_map(text(path, "path")?, &options)?))
        })
    })
}

/// Makes a grid that is edited apart from this one. It is cheap: they share what neither changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_grid_clone(grid: *const GsGrid, out: *mut *mut GsGrid) -> GsResult {
    guard(|| unsafe { create(out, || Ok(GsGrid(shared(grid, "grid")?.0.clone()))) })
}

/// Frees it. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_grid_free(grid: *mut GsGrid) {
    unsafe { free(grid) }
}

/// How a grid stands.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GsGridInfo {
    pub size: usize,
    pub bounds: GsRect,
    /// It rises with every edit.
    pub revision: u64,
}

unsafe impl Growable for GsGridInfo {}

/// Its bounds and its revision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_grid_info(grid: *const GsGrid, info: *mut GsGridInfo) -> GsResult {
    guard(|| unsafe {
        let GsGrid(grid) = shared(grid, "grid")?;
        let (bounds, revision) = (grid.bounds().into(), grid.revision().into());
        write(info, "info", GsGridInfo { size: 0, bounds, revision })
    })
}

/// Reads the weight of each cell of `rect`, row by row. It is INFINITY for a cell that is solid or
/// outside the grid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_grid_read(
    grid: *const GsGrid,
    rect: GsRect,
    weights: *mut f32,
    count: usize,
) -> GsResult {
    guard(|| unsafe {
        let (GsGrid(grid), rect) = (shared(grid, "grid")?, Rect::from(rect));
        ensure_one_a_cell(count, rect)?;
        if rect.cells().count() != count {
            return Err(Error::PastLastCoordinate(rect).into());
        }
        for (weight, cell) in outputs(weights, count, "weights")?.iter_mut().zip(rect.cells()) {
            weight.write(
                grid.tile(cell).filter(|it| !it.solid).map_or(f32::INFINITY, |it| it.weight),
            );
        }
        Ok(())
    })
}

/// Whether a unit can stand at both positions and get from the first to the second. It takes no
/// search. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_grid_connected(
    grid: *const GsGrid,
    options: *const GsOptions,
    from: GsCell,
    to: GsCell,
    connected: *mut bool,
) -> GsResult {
    guard(|| unsafe {
        let GsGrid(grid) = shared(grid, "grid")?;
        let mover = GsOptions::on(options, grid)?.mover;
        output(connected, "connected")?.write(grid.connected(mover, from, to));
        Ok(())
    })
}

/// Makes any edit, given as a line of a request file, such as
/// {"link": [[3, 4], [90, 70]], "cost": 2}. In every edit, a rectangle is clipped to the grid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_grid_apply(grid: *mut GsGrid, json: *const c_char) -> GsResult {
    guard(|| unsafe { Ok(unique(grid, "grid")?.0.apply(&text(json, "json")?.parse()?)?) })
}

/// Makes a rectangle solid or open. Its cells keep their weights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_grid_fill_solid(
    grid: *mut GsGrid,
    rect: GsRect,
    solid: bool,
) -> GsResult {
    guard(|| unsafe { unique(grid, "grid").map(|grid| grid.0.fill_solid(rect.into(), solid)) })
}

/// Sets the weight of a rectangle, solid cells included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_grid_fill_weight(
    grid: *mut GsGrid,
    rect: GsRect,
    weight: f32,
) -> GsResult {
    guard(|| unsafe { Ok(unique(grid, "grid")?.0.fill_weight(rect.into(), weight)?) })
}

/// Replaces the cells of a rectangle, from weights as gs_grid_new() takes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_grid_paste(
    grid: *mut GsGrid,
    rect: GsRect,
    weights: *const f32,
    count: usize,
) -> GsResult {
    guard(|| unsafe {
        let tiles = tiles(rect.into(), array(weights, count, "weights")?)?;
        Ok(unique(grid, "grid")?.0.paste(rect.into(), tiles)?)
    })
}

/// Sets the height of each cell of a rectangle, row by row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_grid_paste_heights(
    grid: *mut GsGrid,
    rect: GsRect,
    heights: *const f32,
    count: usize,
) -> GsResult {
    guard(|| unsafe {
        Ok(unique(grid, "grid")?.0.paste_heights(rect.into(), array(heights, count, "heights")?)?)
    })
}

/// Sets the value of each cell of a rectangle in a cost map, row by row. The edit `paint` creates a
/// cost map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_grid_paste_costs(
    grid: *mut GsGrid,
    cost_map: *const c_char,
    rect: GsRect,
    costs: *const f32,
    count: usize,
) -> GsResult {
    guard(|| unsafe {
        let GsGrid(grid) = unique(grid, "grid")?;
        let map = gridswarm::vocabulary::cost_map(grid, text(cost_map, "cost_map")?)?;
        Ok(grid.paste_costs(map, rect.into(), array(costs, count, "costs")?)?)
    })
}

/// Builds an index for each of its movers, which speeds searches up and survives every edit.
/// `options` may be NULL; of them it reads those of an index, such as `removable` and `labels`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_grid_prepare(
    grid: *mut GsGrid,
    solver: *mut GsSolver,
    options: *const GsOptions,
) -> GsResult {
    guard(|| unsafe {
        let (GsGrid(grid), solver) = (unique(grid, "grid")?, &unique(solver, "solver")?.solver);
        let options = GsOptions::on(options, grid)?.named.index(grid)?;
        Ok(solver.install(|| grid.install_index(grid.build_index(&options)?))?)
    })
}

/// Spends up to `budget` on the repairs that edits have left in the index, and says whether it is
/// whole again. Searches are exact without this, only slower.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_grid_mend_index(
    grid: *mut GsGrid,
    solver: *mut GsSolver,
    budget: u64,
    whole: *mut bool,
) -> GsResult {
    guard(|| unsafe {
        let (GsGrid(grid), solver) = (unique(grid, "grid")?, &unique(solver, "solver")?.solver);
        let (whole, budget) = (output(whole, "whole")?, Budget::work(budget));
        // Only an unlimited budget uses threads.
        let mut mend = || grid.mend_index(budget);
        whole.write(if budget == Budget::UNLIMITED { solver.install(mend) } else { mend() });
        Ok(())
    })
}

/// A hash for peers to compare, which is cheap enough for every tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_grid_digest(grid: *const GsGrid, digest: *mut u64) -> GsResult {
    guard(|| unsafe {
        output(digest, "digest")?.write(shared(grid, "grid")?.0.digest());
        Ok(())
    })
}

/// Saves it as a snapshot, which any host, machine and later release can restore.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_grid_save(grid: *const GsGrid, bytes: *mut GsBytes) -> GsResult {
    guard(|| unsafe {
        unique(bytes, "bytes")?.0 = shared(grid, "grid")?.0.save();
        Ok(())
    })
}

/// Makes the grid that was saved. An index that was in use is built again on the solver's threads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_grid_restore(
    data: *const u8,
    length: usize,
    solver: *mut GsSolver,
    out: *mut *mut GsGrid,
) -> GsResult {
    guard(|| unsafe {
        create(out, || {
            let (bytes, solver) = (array(data, length, "data")?, &unique(solver, "solver")?.solver);
            Ok(GsGrid(solver.install(|| Grid::restore(bytes))?))
        })
    })
}
