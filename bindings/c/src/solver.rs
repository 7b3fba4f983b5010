//! Threads that end with their handle, batches and tables.

use std::sync::Arc;
use std::thread::JoinHandle;

use gridswarm::vocabulary::Target;
use gridswarm::{Cell, DistanceRequest, Error, Request, Solver};

use crate::arguments::{array, clear_for, create, free, output, outputs, shared, unique};
use crate::error::{GsResult, Outcome, guard, misuse};
use crate::grid::GsGrid;
use crate::options::{GsGoal, GsOptions};
use crate::routes::GsRoutes;
use crate::values::GsCell;

/// Threads, and the memory that they search in. Keep one, and pass it to every call that takes one.
/// No answer depends on its number of threads.
pub struct GsSolver {
    pub(crate) solver: Solver,
    pub(crate) pool: Arc<rayon::ThreadPool>,
    requests: Vec<Request<'static>>,
    /// It is dropped after the pool, which tells the threads to end.
    _threads: Threads,
}

/// Waits for its threads when it is dropped. The library runs on these alone, and never starts
/// rayon's global pool, which could not be stopped.
struct Threads(Vec<JoinHandle<()>>);

impl Drop for Threads {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| _ = thread.join());
        gridswarm::front_end::wait_for_discards();
    }
}

impl GsSolver {
    fn new(count: u32) -> Outcome<Self> {
        const MOST: u32 = 1024;
        if count > MOST {
            return Err(misuse(format!("`threads` is at most {MOST}, not {count}")));
        }
        let mut threads = Threads(Vec::new());
        let pool = (rayon::ThreadPoolBuilder::new().num_threads(count as usize))
            .spawn_handler(|thread| {
                let builder =
                    std::thread::Builder::new().name(format!("gridswarm-{}", thread.index()));
                builder.spawn(|| thread.run()).map(|handle| threads.0.push(handle))
            })
            .build()
            .map_err(|error| Error::Threads(error.to_string()))?;
        let pool = Arc::new(pool);
        Ok(Self {
            solver: Solver::with_pool(Arc::clone(&pool)),
            pool,
            requests: Vec::new(),
            _threads: threads,
        })
    }

    fn solve(&mut self, grid: &GsGrid, routes: &mut GsRoutes) {
        routes.clear();
        self.solver.solve(&grid.0, &self.requests).iter().for_each(|route| routes.push(&route));
    }
}

/// Makes a solver that works on so many threads, the calling one included. 0 means one a core.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_solver_new(threads: u32, out: *mut *mut GsSolver) -> GsResult {
    guard(|| unsafe { create(out, || GsSolver::new(threads)) })
}

/// Frees it, and returns once its threads have ended. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_solver_free(solver: *mut GsSolver) {
    unsafe { free(solver) }
}

/// How many threads it works on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_solver_threads(solver: *const GsSolver, threads: *mut u32) -> GsResult {
    guard(|| unsafe {
        output(threads, "threads")?.write(shared(solver, "solver")?.solver.threads() as u32);
        Ok(())
    })
}

/// Finds a path from each start to the goal beside it, in parallel. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_solve(
    solver: *mut GsSolver,
    grid: *const GsGrid,
    options: *const GsOptions,
    starts: *const GsCell,
    goals: *const GsCell,
    count: usize,
    routes: *mut GsRoutes,
) -> GsResult {
    guard(|| unsafe {
        let (solver, routes) = (unique(solver, "solver")?, unique(routes, "routes")?);
        let grid = shared(grid, "grid")?;
        let options = GsOptions::on(options, &grid.0)?;
        let trips = array(starts, count, "starts")?.iter().zip(array(goals, count, "goals")?);
        clear_for(&mut solver.requests, count)?;
        for (&start, &goal) in trips {
            let goal = options.named.goal(&Target::Cell(goal.into()), &grid.0)?;
            solver.requests.push(options.apply(Request::new(start, goal)));
        }
        solver.solve(grid, routes);
        Ok(())
    })
}

/// Finds a path from each start to one goal of any kind, by a search that they share. `options` may
/// be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_solve_group(
    solver: *mut GsSolver,
    grid: *const GsGrid,
    options: *const GsOptions,
    starts: *const GsCell,
    count: usize,
    goal: *const GsGoal,
    routes: *mut GsRoutes,
) -> GsResult {
    guard(|| unsafe {
        let (solver, routes) = (unique(solver, "solver")?, unique(routes, "routes")?);
        let grid = shared(grid, "grid")?;
        let request = request(options, grid, array(starts, count, "starts")?, goal)?;
        solver.requests.clear();
        solver.requests.push(request);
        solver.solve(grid, routes);
        Ok(())
    })
}

/// Fills `costs` with what the cheapest path from each source to each target costs, a row a source.
/// It is infinite without a path. `cost_count` is the product of the other two counts. `options` may
/// be NULL; a table takes those of a mover, `pays` and `max_cost`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_distances(
    solver: *mut GsSolver,
    grid: *const GsGrid,
    options: *const GsOptions,
    sources: *const GsCell,
    source_count: usize,
    targets: *const GsCell,
    target_count: usize,
    costs: *mut f64,
    cost_count: usize,
) -> GsResult {
    guard(|| unsafe {
        let (solver, GsGrid(grid)) = (&mut unique(solver, "solver")?.solver, shared(grid, "grid")?);
        if source_count.checked_mul(target_count) != Some(cost_count) {
            let shape = format!("{source_count} by {target_count}");
            return Err(misuse(format!("a table of {shape} does not have {cost_count} costs")));
        }
        let request = DistanceRequest::new(
            array(sources, source_count, "sources")?.iter().copied(),
            array(targets, target_count, "targets")?.iter().copied(),
        );
        // The grid has their mover already, so its clone gains nothing.
        let request = GsOptions::on(options, grid)?.named.distances(request, &mut grid.clone())?;
        let costs = outputs(costs, cost_count, "costs")?;
        costs.write_copy_of_slice(solver.distances(grid, &request)?.values());
        Ok(())
    })
}

/// The request of a lone start or of a group.
pub(crate) unsafe fn request(
    options: *const GsOptions,
    GsGrid(grid): &GsGrid,
    starts: &[GsCell],
    goal: *const GsGoal,
) -> Outcome<Request<'static>> {
    let options = unsafe { GsOptions::on(options, grid) }?;
    let goal = options.named.goal(&unsafe { GsGoal::target(goal) }?, grid)?;
    Ok(options.apply(match *starts {
        [start] => Request::new(start, goal),
        _ => Request::group(starts.iter().copied().map(Cell::from), goal),
    }))
}
