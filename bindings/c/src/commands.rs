//! What a game tells a simulation.

use std::ffi::c_char;

use gridswarm::vocabulary::Options;
use gridswarm::{AgentId, AgentOptions, Aim, Command, Dispatch, Edit, Formation, Recruit};

use crate::arguments::{Growable, array, output, read, text, unique};
use crate::error::{GsResult, Outcome, guard, misuse};
use crate::options::{GsGoal, GsOptions};
use crate::simulation::GsSimulation;
use crate::solver::GsSolver;
use crate::units::NO_UNIT;
use crate::values::{GsPoint, GsRect};

unsafe fn apply(simulation: *mut GsSimulation, command: impl Into<Command>) -> Outcome<u64> {
    let added = unsafe { unique(simulation, "simulation") }?.0.apply(&command.into())?;
    Ok(added.map_or(NO_UNIT, u64::from))
}

unsafe fn ids(units: *const u64, count: usize) -> Outcome<Vec<AgentId>> {
    Ok(unsafe { array(units, count, "units") }?.iter().map(|&unit| unit.into()).collect())
}

unsafe fn named(options: *const GsOptions) -> Options {
    unsafe { options.as_ref() }.map_or(Options::new(), |options| options.named.clone())
}

/// Carries out any command, given as a line of a script, such as {"ally": [1, 2]}. The solver's
/// threads build an index. `added` is NULL, or gets the id of the unit that it adds, or GS_NO_UNIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_apply(
    simulation: *mut GsSimulation,
    solver: *mut GsSolver,
    json: *const c_char,
    added: *mut u64,
) -> GsResult {
    guard(|| unsafe {
        let (GsSimulation(simulation), solver) =
            (unique(simulation, "simulation")?, unique(solver, "solver")?);
        let unit = match text(json, "json")?.parse()? {
            command @ Command::Prepare(..) => solver.pool.install(|| simulation.apply(&command)),
            command => simulation.apply(&command),
        }?;
        if let Ok(added) = output(added, "added") {
            added.write(unit.map_or(NO_UNIT, u64::from));
        }
        Ok(())
    })
}

/// A unit to add. Lengths are in cells, angles in degrees from +x towards +y, and rates by the second.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GsUnit {
    pub size: usize,
    pub position: GsPoint,
    /// With 0 it has no body, and passes through others.
    pub radius: f64,
    pub speed: f64,
    pub heading: f64,
    /// NULL, or options of a mover. Unless they give a size, it is as wide as the body.
    pub mover: *const GsOptions,
    /// Any number of the game's own.
    pub tag: u64,
    pub team: u32,
    /// A lighter body does not push it. 0 stands for 1.
    pub mass: f32,
    /// 0 is no limit.
    pub turn_rate: f32,
    /// 0 is no limit.
    pub acceleration: f32,
    /// Bodies collide only within one group.
    pub collision_group: u32,
    /// The number of the grid that it plans on.
    pub grid: u32,
    /// That of the grid whose walls stop it, if `collides_apart`.
    pub collides_with: u32,
    pub collides_apart: bool,
    /// Whether it holds position, and is never pushed.
    pub hold: bool,
    /// Whether dearer ground slows it.
    pub slowed_by_weights: bool,
}

unsafe impl Growable for GsUnit {}

/// Adds a unit and gives its id. Ids count up from 0, and are never used twice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_add(
    simulation: *mut GsSimulation,
    unit: *const GsUnit,
    id: *mut u64,
) -> GsResult {
    guard(|| unsafe {
        let (unit, id) = (read(unit, "unit")?, output(id, "id")?);
        let given = |number: f32| Some(number).filter(|&number| number != 0.0).into_iter();
        let mut options =
            AgentOptions::new(unit.speed).radius(unit.radius).tag(unit.tag).team(unit.team);
        options = options.collision_group(unit.collision_group).grid(unit.grid).hold(unit.hold);
        options = options.slowed_by_weights(unit.slowed_by_weights);
        options = given(unit.mass).fold(options, AgentOptions::mass);
        options = given(unit.turn_rate).fold(options, AgentOptions::turn_rate);
        options = given(unit.acceleration).fold(options, AgentOptions::acceleration);
        if unit.collides_apart {
            options = options.collides_with(unit.collides_with);
        }
        let mut recruit = Recruit::new(unit.position, options);
        (recruit.heading, recruit.mover) = (unit.heading, named(unit.mover));
        id.write(apply(simulation, recruit)?);
        Ok(())
    })
}

/// Where an order leads.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum GsAim {
    /// To its `point`.
    Point = 0,
    /// To its `goal`.
    Goal = 1,
    /// To within `distance` of the `other` unit, edge to edge.
    Chase = 2,
    /// To `distance` from the `other` unit.
    Flee = 3,
}

/// How a squad stands at its end.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum GsFormation {
    /// As near to the point as each can.
    Blob = 0,
    /// Side by side.
    Line = 1,
    /// In rows and columns.
    Box = 2,
}

/// An order.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GsOrder {
    pub size: usize,
    /// A GsAim, which says which of the next four fields count.
    pub aim: u32,
    pub point: GsPoint,
    pub goal: *const GsGoal,
    pub other: u64,
    pub distance: f64,
    /// The points to go by first.
    pub via: *const GsPoint,
    pub via_count: usize,
    /// NULL, or options of a request and of a goal.
    pub options: *const GsOptions,
    /// With `engage`, the gap to an enemy within which a unit turns on it.
    pub notice: f64,
    /// The gap within which it then stands.
    pub range: f64,
    /// The way that a line or a box faces.
    pub facing: GsPoint,
    /// The distance between its members. 0 goes by their bodies.
    pub spacing: f64,
    /// A GsFormation.
    pub formation: u32,
    /// Whether it is an attack-move.
    pub engage: bool,
    /// Whether the units go round its points for ever.
    pub patrol: bool,
    /// Whether it waits for their earlier orders to end.
    pub after: bool,
    /// Whether they wait where it would fail.
    pub persist: bool,
    /// Whether each takes a cell of the goal for itself.
    pub claim: bool,
    /// Whether all go at the speed of the slowest.
    pub keep_together: bool,
}

unsafe impl Growable for GsOrder {}

impl GsOrder {
    unsafe fn aim(&self) -> Outcome<Aim> {
        use GsAim::*;
        Ok(match [Point, Goal, Chase, Flee].get(self.aim as usize) {
            Some(Point) => Aim::To(self.point.into()),
            Some(Goal) => Aim::Goal(unsafe { GsGoal::target(self.goal) }?),
            Some(Chase) => Aim::Chase(self.other.into(), self.distance),
            Some(Flee) => Aim::Flee(self.other.into(), self.distance),
            None => return Err(misuse(format!("{} is no GsAim", self.aim))),
        })
    }

    fn formation(&self) -> Outcome<Formation> {
        use GsFormation::*;
        let formation = match [Blob, Line, Box].get(self.formation as usize) {
            Some(Blob) if self.spacing == 0.0 => Formation::blob(),
            Some(Blob) => return Err(misuse("`spacing` is for a line or a box")),
            Some(Line) => Formation::line(self.facing),
            Some(Box) => Formation::boxed(self.facing),
            None => return Err(misuse(format!("{} is no GsFormation", self.formation))),
        };
        let formation =
            if self.spacing == 0.0 { formation } else { formation.spacing(self.spacing) };
        Ok(formation.keep_together(self.keep_together))
    }
}

/// Gives one unit an order, or several as a squad.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_send(
    simulation: *mut GsSimulation,
    units: *const u64,
    count: usize,
    order: *const GsOrder,
) -> GsResult {
    guard(|| unsafe {
        let order = read(order, "order")?;
        let mut dispatch = Dispatch::new(ids(units, count)?, order.aim()?);
        dispatch.via =
            array(order.via, order.via_count, "order->via")?.iter().map(|&at| at.into()).collect();
        (dispatch.formation, dispatch.options) = (order.formation()?, named(order.options));
        (dispatch.patrol, dispatch.after) = (order.patrol, order.after);
        (dispatch.persist, dispatch.claim) = (order.persist, order.claim);
        if order.engage {
            dispatch = dispatch.engage(order.notice, order.range);
        }
        apply(simulation, dispatch).map(drop)
    })
}

/// Makes units idle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_stop(
    simulation: *mut GsSimulation,
    units: *const u64,
    count: usize,
) -> GsResult {
    guard(|| unsafe { apply(simulation, Command::Stop(ids(units, count)?)).map(drop) })
}

/// Removes units.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_remove(
    simulation: *mut GsSimulation,
    units: *const u64,
    count: usize,
) -> GsResult {
    guard(|| unsafe { apply(simulation, Command::Remove(ids(units, count)?)).map(drop) })
}

/// Has units hold position, or releases them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_hold(
    simulation: *mut GsSimulation,
    units: *const u64,
    count: usize,
    hold: bool,
) -> GsResult {
    guard(|| unsafe { apply(simulation, Command::Hold(ids(units, count)?, hold)).map(drop) })
}

/// Makes a rectangle of one of its grids solid or open, as a building goes up or comes down.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_fill_solid(
    simulation: *mut GsSimulation,
    grid_number: u32,
    rect: GsRect,
    solid: bool,
) -> GsResult {
    let edit = if solid { Edit::Block } else { Edit::Open };
    guard(|| unsafe { apply(simulation, Command::Edit(grid_number, edit(rect.into()))).map(drop) })
}
