//! What a game reads of a simulation's units, into arrays of its own.

use gridswarm::{Agent, AgentEvent, AgentId, AgentState, Error, Status};

use crate::arguments::{Growable, output, outputs, read, shared};
use crate::error::{GsResult, Outcome, guard, misuse};
use crate::simulation::GsSimulation;
use crate::values::{GsCell, GsPoint, GsStatus};

/// The header's `GS_NO_UNIT`.
pub(crate) const NO_UNIT: u64 = u64::MAX;

/// What a unit is doing.
#[repr(u8)]
#[derive(Clone, Copy)]
pub enum GsUnitState {
    /// It has no order.
    Idle = 0,
    /// It stands until it has a path or a place.
    Waiting = 1,
    /// It is on its way.
    Moving = 2,
    /// It stands within range of the enemy that it is after.
    Engaged = 3,
    /// It has met its order.
    Arrived = 4,
    /// It has given up, and an event has said why.
    Failed = 5,
}

impl From<AgentState> for GsUnitState {
    fn from(state: AgentState) -> Self {
        match state {
            AgentState::Waiting => Self::Waiting,
            AgentState::Moving => Self::Moving,
            AgentState::Engaged => Self::Engaged,
            AgentState::Arrived => Self::Arrived,
            AgentState::Failed(_) => Self::Failed,
            _ => Self::Idle,
        }
    }
}

/// Arrays for a simulation's units, which come in the order of their ids. Any may be NULL.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GsUnitColumns {
    pub size: usize,
    /// How many items each has room for.
    pub capacity: usize,
    pub ids: *mut u64,
    pub positions: *mut GsPoint,
    pub velocities: *mut GsPoint,
    /// In degrees from +x towards +y.
    pub headings: *mut f64,
    pub states: *mut GsUnitState,
    /// The enemy that each is after, or GS_NO_UNIT.
    pub enemies: *mut u64,
    pub tags: *mut u64,
}

unsafe impl Growable for GsUnitColumns {}

fn ensure_room(capacity: usize, count: usize, what: &str) -> Outcome {
    let refusal = || misuse(format!("there is room for {capacity} {what}, and there are {count}"));
    (count <= capacity).then_some(()).ok_or_else(refusal)
}

unsafe fn fill<T>(
    column: *mut T,
    of: &GsSimulation,
    item: impl Fn(AgentId, &Agent) -> T,
) -> Outcome {
    if !column.is_null() {
        let slots = unsafe { outputs(column, of.0.agents().len(), "a column") }?;
        slots
            .iter_mut()
            .zip(of.0.agents().iter())
            .for_each(|(slot, (id, unit))| _ = slot.write(item(id, unit)));
    }
    Ok(())
}

/// Fills the arrays with every unit, and gives their count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_units(
    simulation: *const GsSimulation,
    columns: *const GsUnitColumns,
    count: *mut usize,
) -> GsResult {
    guard(|| unsafe {
        let (all, columns) = (shared(simulation, "simulation")?, read(columns, "columns")?);
        ensure_room(
            columns.capacity,
            *output(count, "count")?.write(all.0.agents().len()),
            "units",
        )?;
        fill(columns.ids, all, |id, _| id.into())?;
        fill(columns.positions, all, |_, unit| unit.position().into())?;
        fill(columns.velocities, all, |_, unit| unit.velocity().into())?;
        fill(columns.headings, all, |_, unit| unit.heading())?;
        fill(columns.states, all, |_, unit| unit.state().into())?;
        fill(columns.enemies, all, |_, unit| unit.enemy().map_or(NO_UNIT, u64::from))?;
        fill(columns.tags, all, |_, unit| unit.tag())
    })
}

/// What happened to a unit. An order ends in one ARRIVED or one FAILED, unless another replaces it.
#[repr(u8)]
#[derive(Clone, Copy)]
pub enum GsEventKind {
    /// A request for its path was answered, with the `status`.
    Answered = 0,
    /// It met its order.
    Arrived = 1,
    /// It gave up, with the `status`.
    Failed = 2,
    /// Its persistent order would have failed with the `status`, and waits.
    Stalled = 3,
    /// A building put it out of its goal, and it has its order again.
    Displaced = 4,
    /// It turned on the `enemy`.
    Noticed = 5,
    /// The `enemy` came within range.
    Engaged = 6,
    /// The `enemy` is out of range again, or gone.
    Disengaged = 7,
    /// It is after no enemy any more, and goes on with its order.
    Resumed = 8,
    /// It took the link between `from` and `to`.
    TookLink = 9,
}

/// An event. Its kind says which other fields count; pass over a kind that you do not know.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GsEvent {
    pub unit: u64,
    pub enemy: u64,
    pub from: GsCell,
    pub to: GsCell,
    pub kind: GsEventKind,
    pub status: GsStatus,
}

impl GsEvent {
    fn of(event: &AgentEvent) -> Option<Self> {
        use GsEventKind::*;
        let (from, to, status) = (GsCell::default(), GsCell::default(), GsStatus::Found);
        let plain = |kind, unit: AgentId| Self {
            unit: unit.into(),
            enemy: NO_UNIT,
            from,
            to,
            kind,
            status,
        };
        let ended =
            |kind, unit, status: Status| Self { status: status.into(), ..plain(kind, unit) };
        let with = |kind, unit, enemy: AgentId| Self { enemy: enemy.into(), ..plain(kind, unit) };
        Some(match *event {
            AgentEvent::Answered { agent, ref route, .. } => ended(Answered, agent, route.status()),
            AgentEvent::Arrived(unit) => plain(Arrived, unit),
            AgentEvent::Failed(unit, status) => ended(Failed, unit, status),
            AgentEvent::Stalled(unit, status) => ended(Stalled, unit, status),
            AgentEvent::Displaced(unit) => plain(Displaced, unit),
            AgentEvent::Noticed(unit, enemy) => with(Noticed, unit, enemy),
            AgentEvent::Engaged(unit, enemy) => with(Engaged, unit, enemy),
            AgentEvent::Disengaged(unit, enemy) => with(Disengaged, unit, enemy),
            AgentEvent::Resumed(unit) => plain(Resumed, unit),
            AgentEvent::TookLink { agent, from, to, .. } => {
                Self { from: from.into(), to: to.into(), ..plain(TookLink, agent) }
            }
            _ => return None,
        })
    }
}

/// Fills an array with the events of the last step, and gives their count. `event_size` is
/// sizeof(GsEvent).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_events(
    simulation: *const GsSimulation,
    events: *mut GsEvent,
    event_size: usize,
    capacity: usize,
    count: *mut usize,
) -> GsResult {
    guard(|| unsafe {
        let (all, count) = (shared(simulation, "simulation")?.0.events(), output(count, "count")?);
        if !(size_of::<GsEvent>()..=4096).contains(&event_size) {
            return Err(misuse("`event_size` is sizeof(GsEvent)"));
        }
        let count = count.write(all.len());
        ensure_room(capacity, all.len(), "events")?;
        let slots =
            outputs(events.cast::<u8>(), all.len() * event_size, "events")?.chunks_mut(event_size);
        *count = 0;
        for (slot, event) in slots.zip(all.iter().filter_map(GsEvent::of)) {
            slot.as_mut_ptr().cast::<GsEvent>().write_unaligned(event);
            *count += 1;
        }
        Ok(())
    })
}

/// Finds the units whose bodies are at most `distance` from `point`, in an order that is the same on
/// every peer. `count` gets how many there are, of which `units` gets as many as fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_near(
    simulation: *const GsSimulation,
    point: GsPoint,
    distance: f64,
    units: *mut u64,
    capacity: usize,
    count: *mut usize,
) -> GsResult {
    guard(|| unsafe {
        let (agents, units) =
            (shared(simulation, "simulation")?.0.agents(), outputs(units, capacity, "units")?);
        let count = output(count, "count")?.write(0);
        agents.for_each_near(point, distance, None, |id, _, _| {
            if let Some(slot) = units.get_mut(*count) {
                slot.write(id.into());
            }
            *count += 1;
        });
        Ok(())
    })
}

/// Gives the enemy whose edge is nearest to a unit's own and within `distance`, or GS_NO_UNIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_simulation_nearest_enemy(
    simulation: *const GsSimulation,
    unit: u64,
    distance: f64,
    enemy: *mut u64,
) -> GsResult {
    guard(|| unsafe {
        let (agents, unit) = (shared(simulation, "simulation")?.0.agents(), unit.into());
        agents.get(unit).ok_or(Error::UnknownAgent(unit))?;
        output(enemy, "enemy")?
            .write(agents.nearest_enemy(unit, distance).map_or(NO_UNIT, u64::from));
        Ok(())
    })
}
