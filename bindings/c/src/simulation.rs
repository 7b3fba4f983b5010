//! A whole game's movement: making it, stepping it and keeping it.

use std::io::Read;

use gridswarm::front_end::{decoded, wait_for_discards};
use gridswarm::{Error, Playback, Simulation};

use crate::arguments::{Growable, array, create, free, output, shared, unique, write};
use crate::bytes::GsBytes;
use crate::error::{Failure, GsResult, guard, misuse};
use crate::grid::GsGrid;
use crate::solver::GsSolver;

/// Grids, a queue and units that step together. Peers that give it the same commands before the
/// same steps have the same digest, in any host.
pub struct GsSimulation(pub(crate) Simulation);

/// Makes one with no units, on a clone of `grid`, which is its grid 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_new(
    grid: *const GsGrid,
    out: *mut *mut GsSimulation,
) -> GsResult {
    guard(|| unsafe {
        create(out, || Ok(GsSimulation(Simulation::new(shared(grid, "grid")?.0.clone()))))
    })
}

/// Makes one with exactly the same future, to roll back to. They share what neither changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_clone(
    simulation: *const GsSimulation,
    out: *mut *mut GsSimulation,
) -> GsResult {
    guard(|| unsafe {
        create(out, || Ok(GsSimulation(shared(simulation, "simulation")?.0.clone())))
    })
}

/// Frees it. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_free(simulation: *mut GsSimulation) {
    unsafe { free(simulation) };
    wait_for_discards();
}

/// Adds a clone of `grid`, such as a team's view of the map, and gives its number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_add_grid(
    simulation: *mut GsSimulation,
    grid: *const GsGrid,
    number: *mut u32,
) -> GsResult {
    guard(|| unsafe {
        let (number, grid) = (output(number, "number")?, shared(grid, "grid")?.0.clone());
        number.write(unique(simulation, "simulation")?.0.add_grid(grid));
        Ok(())
    })
}

/// Makes a clone of one of its grids as that is now, to search on or to read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_grid(
    simulation: *const GsSimulation,
    number: u32,
    out: *mut *mut GsGrid,
) -> GsResult {
    guard(|| unsafe {
        create(out, || Ok(GsGrid(shared(simulation, "simulation")?.0.grid(number)?.clone())))
    })
}

/// Sets how much time a step is, in the unit of speeds. It is 0.05 at first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_set_step_time(
    simulation: *mut GsSimulation,
    time: f64,
) -> GsResult {
    guard(|| unsafe { Ok(unique(simulation, "simulation")?.0.set_step_time(time)?) })
}

/// Sets the most work that a step spends on searches. Units then set off a step or more after their
/// order. With GS_UNLIMITED, as at first, each has its path at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_set_budget(
    simulation: *mut GsSimulation,
    budget: u64,
) -> GsResult {
    let work = Some(budget).filter(|&work| work != u64::MAX);
    guard(|| unsafe { unique(simulation, "simulation").map(|it| it.0.set_work_a_step(work)) })
}

/// Moves the units by one step, on the solver's threads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_step(
    simulation: *mut GsSimulation,
    solver: *mut GsSolver,
) -> GsResult {
    guard(|| unsafe {
        unique(simulation, "simulation")?.0.step(&mut unique(solver, "solver")?.solver);
        Ok(())
    })
}

/// Plays the bytes of a script as `gridswarm simulate` does: its lines, and then on until the units
/// have come to rest, but for no more than `most_steps` in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_play(
    simulation: *mut GsSimulation,
    solver: *mut GsSolver,
    script: *const u8,
    length: usize,
    most_steps: u64,
) -> GsResult {
    guard(|| unsafe {
        let (GsSimulation(simulation), mut text) =
            (unique(simulation, "simulation")?, String::new());
        let GsSolver { solver, pool, .. } = unique(solver, "solver")?;
        let read = decoded(array(script, length, "script")?).read_to_string(&mut text);
        read.map_err(|_| misuse("`script` is not text"))?;
        let lines: Vec<_> =
            (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).collect();
        let at = |index: usize, error: Error| Failure::from(error).at_line(lines[index].0);
        let parsed =
            (0..lines.len()).map(|index| lines[index].1.parse().map_err(|why| at(index, why)));
        let mut playback = Playback::new(parsed.collect::<Result<_, _>>()?, most_steps);
        // On a clone, so that a line that is refused changes nothing.
        let mut played = simulation.clone();
        let finished = pool.install(|| playback.finish(&mut played, solver));
        finished.map_err(|why| at(playback.lines_played(), why))?;
        *simulation = played;
        Ok(())
    })
}

/// How a simulation stands.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GsSimulationInfo {
    pub size: usize,
    /// The steps so far.
    pub steps: u64,
    /// How many units there are.
    pub units: usize,
    /// How many events the last step had.
    pub events: usize,
}

unsafe impl Growable for GsSimulationInfo {}

/// Counts its steps, units and events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_info(
    simulation: *const GsSimulation,
    info: *mut GsSimulationInfo,
) -> GsResult {
    guard(|| unsafe {
        let GsSimulation(simulation) = shared(simulation, "simulation")?;
        let (agents, events) = (simulation.agents(), simulation.events().len());
        write(
            info,
            "info",
            GsSimulationInfo { size: 0, steps: agents.steps(), units: agents.len(), events },
        )
    })
}

/// A hash for peers to compare, which is cheap enough for every step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_digest(
    simulation: *const GsSimulation,
    digest: *mut u64,
) -> GsResult {
    guard(|| unsafe {
        output(digest, "digest")?.write(shared(simulation, "simulation")?.0.digest());
        Ok(())
    })
}

/// Saves it as a snapshot, and disturbs nothing. Suspended searches are not stored, so when a peer
/// joins from it, all others apply {"restart": true} before the same step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_save(
    simulation: *const GsSimulation,
    bytes: *mut GsBytes,
) -> GsResult {
    guard(|| unsafe {
        unique(bytes, "bytes")?.0 = shared(simulation, "simulation")?.0.save();
        Ok(())
    })
}

/// Makes the simulation that any host saved. An index is built again on the solver's threads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_restore(
    data: *const u8,
    length: usize,
    solver: *mut GsSolver,
    out: *mut *mut GsSimulation,
) -> GsResult {
    guard(|| unsafe {
        create(out, || {
            let (bytes, solver) = (array(data, length, "data")?, &unique(solver, "solver")?.solver);
            Ok(GsSimulation(solver.install(|| Simulation::restore(bytes))?))
        })
    })
}
