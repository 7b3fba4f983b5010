//! Flow fields.

use gridswarm::{FlowField, FlowRequest};

use crate::arguments::{array, create, free, output, outputs, shared, unique};
use crate::error::{GsResult, guard};
use crate::grid::GsGrid;
use crate::options::{GsGoal, GsOptions};
use crate::solver::GsSolver;
use crate::values::GsCell;

/// The cheapest cost between a source and every position, and the way. It never changes.
pub struct GsField(FlowField);

/// Computes the costs of going to `source` or, if `outwards`, of coming from it. `options` may be
/// NULL; their `max_cost` leaves out all that costs more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_field_new(
    solver: *mut GsSolver,
    grid: *const GsGrid,
    options: *const GsOptions,
    source: *const GsGoal,
    outwards: bool,
    out: *mut *mut GsField,
) -> GsResult {
    guard(|| unsafe {
        create(out, || {
            let (GsGrid(grid), solver) =
                (shared(grid, "grid")?, &mut unique(solver, "solver")?.solver);
            let options = &GsOptions::on(options, grid)?.named;
            let begin = if outwards { FlowRequest::from_sources } else { FlowRequest::towards };
            let request = begin(options.goal(&GsGoal::target(source)?, grid)?);
            // The grid has their mover already, so its clone gains nothing.
            let request = options.flow(request, &mut grid.clone())?;
            Ok(GsField(solver.flow_fields(grid, &[request]).remove(0)?))
        })
    })
}

/// Frees it. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_field_free(field: *mut GsField) {
    unsafe { free(field) }
}

/// Gives each position's cost, which is infinite without a path, and the position that is one move
/// nearer to the source, which is itself on the source and without a path. Either output may be
/// NULL, and neither may overlap `positions`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_field_read(
    field: *const GsField,
    positions: *const GsCell,
    count: usize,
    costs: *mut f64,
    next: *mut GsCell,
) -> GsResult {
    guard(|| unsafe {
        let (GsField(field), positions) =
            (shared(field, "field")?, array(positions, count, "positions")?);
        let wanted = |is_null| if is_null { 0 } else { count };
        for (cost, &at) in
            outputs(costs, wanted(costs.is_null()), "costs")?.iter_mut().zip(positions)
        {
            cost.write(field.cost(at).unwrap_or(f64::INFINITY));
        }
        for (next, &at) in outputs(next, wanted(next.is_null()), "next")?.iter_mut().zip(positions)
        {
            next.write(field.next(at).map_or(at, GsCell::from));
        }
        Ok(())
    })
}

/// Whether no edit to the grid that it was computed on can have changed it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_field_is_current(
    field: *const GsField,
    grid: *const GsGrid,
    current: *mut bool,
) -> GsResult {
    guard(|| unsafe {
        let (field, grid) = (shared(field, "field")?, shared(grid, "grid")?);
        output(current, "current")?.write(field.0.is_current(&grid.0));
        Ok(())
    })
}
