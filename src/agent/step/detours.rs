//! Asking for a way round other bodies when steering will not find one, and giving up.

use std::collections::BTreeSet;

use super::context::Step;
use crate::agent::course::Mode;
use crate::agent::roster::Roster;
use crate::agent::route::{Asking, Detour, Target};
use crate::crowd::{Slot, Vector, floor};
use crate::geometry::Cell;
use crate::sorting::sort_in_rows;
use crate::status::Status;

/// How far from a body, in cells, those who stand in its way are taken into account.
const OBSTACLES_WITHIN: f64 = 24.0;
/// The same for those who make up a jam.
const JAM_WITHIN: f64 = 1.5;
/// A cell is avoided if its middle is this near to the edge of such a body, or of one in a jam.
const MARGIN: f64 = 0.35;
const JAM_MARGIN: f64 = 0.2;
/// The time between a body's first detour and its second. Each later wait is longer.
const DETOUR_TIME: f32 = 6.0;
/// A detour keeps the cells of the one before, so that it does not lead back to them, up to this many.
const MOST_KEPT: usize = 4096;
/// The work that a way round a jam is worth, besides twice that of the last path.
const JAM_WORK: u64 = 2000;
/// Those who have come no nearer for this long are in the jam that another gives up in.
const IN_THE_JAM: f32 = 20.0;

#[inline]
pub(super) fn stands_in_the_way(step: &Step, slot: Slot, other: Slot) -> bool {
    let Roster { bodies, courses, agents, .. } = &*step.roster;
    let stands = || matches!(courses[other].mode, Mode::Stand) && !agents[other].trip.is_moving();
    !bodies.may_push(slot, other) && (!bodies.awake[other] || stands())
}

/// Has a body that is about to cross more standing bodies than it can steer round search instead.
pub(super) fn ask_if_needed(step: &mut Step, slot: Slot, to: Vector) {
    let (roster, mut crossed) = (&*step.roster, 0);
    let (from, build) = (roster.bodies.position[slot], &roster.bodies.build[slot]);
    // A path may go anywhere between its ends.
    let is_straight = roster.agents[slot].trip.asking == Asking::No;
    let (middle, reach) = (from.towards(to, 0.5), from.distance(to) / 2.0 + build.radius);
    step.whereabouts().visit_bodies((roster, slot), middle, reach, |other| {
        let passing = other.centre.nearest_between(from, to).distance(other.centre);
        let is_crossed = !is_straight || passing < build.radius + other.radius - 0.05;
        crossed += usize::from(is_crossed && stands_in_the_way(step, slot, other.slot));
    });
    if crossed > 2 {
        step.roster.courses[slot].finish = to;
        ask(step, slot, false);
    }
}

/// Has a body ask for a path round what holds it up, and keep walking meanwhile. Its squad would
/// meet the same standing bodies, so those who are behind it ask with it.
pub(super) fn ask(step: &mut Step, slot: Slot, by_jam: bool) {
    let roster = &*step.roster;
    let (agent, course) = (&roster.agents[slot], &roster.courses[slot]);
    let Some(order) = agent.task.in_hand().filter(|_| course.progress.until_detour == 0.0) else {
        return;
    };
    let (position, radius) = (roster.bodies.position[slot], roster.bodies.build[slot].radius);
    let (mut cells, mut askers, remaining) = (Vec::new(), vec![slot], roster.remaining(slot));
    let to_finish = 4.0 + 2.0 * position.distance(course.finish);
    let within =
        if by_jam { JAM_WITHIN + radius } else { OBSTACLES_WITHIN.min(to_finish.max(remaining)) };
    step.whereabouts().visit_bodies((roster, slot), position, within, |other| {
        let (theirs, offset) = (&roster.agents[other.slot].task, other.centre - position);
        let is_mate = order.squad.is_some()
            && roster.bodies.build[other.slot].site == roster.bodies.build[slot].site
            && theirs.in_hand().is_some_and(|it| std::ptr::eq(it, order));
        let is_behind = || roster.remaining(other.slot) > remaining - 2.0;
        if is_mate && !by_jam && agent.task.place.or(theirs.place).is_none() && is_behind() {
            askers.push(other.slot);
        }
        let obstructs = match by_jam {
            true => !is_mate && offset.dot(course.aim - position) > 0.0,
            false => stands_in_the_way(step, slot, other.slot),
        };
        if obstructs {
            let reach = other.radius + if by_jam { JAM_MARGIN } else { MARGIN };
            cover(other.centre, reach, &mut cells);
            if !by_jam {
                cover_narrows(other.centre, reach, position.cell(), &mut cells);
            }
            // A search may leave the cells under its start, so one that starts against this body
            // would lead straight through it.
            if !by_jam && offset.length() < radius + reach && agent.task.place.is_none() {
                cover(other.centre + offset.unit() * reach, reach, &mut cells);
            }
        }
    });
    let earlier = agent.trip.detour.as_ref().filter(|detour| detour.max_work.is_none());
    cells.extend(earlier.iter().flat_map(|detour| &*detour.cells).take(MOST_KEPT));
    // The goal itself stays open, or the search would flood the map to find that it is not.
    let is_one_cell =
        agent.task.place.is_some() || !order.is_for_area() && agent.task.chase().is_none();
    cells.retain(|&cell| !is_one_cell || middle(cell).distance(course.finish) > radius + 0.5);
    sort_in_rows(&mut cells);
    let jam_work = agent.trip.last_work.saturating_mul(2).saturating_add(JAM_WORK);
    let is_local = by_jam || agent.task.place.is_some();
    let detour = Detour { cells: cells.into(), max_work: is_local.then_some(jam_work) };

    for slot in askers {
        let (place, roster) = (step.roster.place(slot), &mut *step.roster);
        let (agent, progress) = (&mut roster.agents[slot], &mut roster.courses[slot].progress);
        progress.detours = progress.detours.saturating_add(1);
        progress.until_detour = DETOUR_TIME * f32::from(progress.detours);
        let trip = &mut agent.trip;
        let is_on_the_grid = trip.trail().is_some() || trip.is_direct || trip.asking != Asking::No;
        if trip.ticket().is_some() || detour.cells.is_empty() || !is_on_the_grid {
            continue;
        }
        if roster.bodies.build[slot].quarry.is_some() {
            let Some(place) = place else { continue };
            trip.target = Target::Point(roster.layout.in_world(place));
        }
        trip.detour = Some(detour.clone());
        trip.renew(step.now);
        roster.attend_at[slot] = 0;
    }
}

/// The cells that these bodies keep another's middle from, by `margin`, row by row.
pub(super) fn cells_under(
    step: &Step,
    slots: impl Iterator<Item = Slot>,
    margin: f64,
) -> Vec<Cell> {
    let (bodies, mut cells) = (&step.roster.bodies, Vec::new());
    slots.for_each(|slot| {
        cover(bodies.position[slot], bodies.build[slot].radius + margin, &mut cells)
    });
    sort_in_rows(&mut cells);
    cells
}

/// Adds the cells whose middle is within `radius` of `centre`, and the one under it.
fn cover(centre: Vector, radius: f64, cells: &mut Vec<Cell>) {
    let under = centre.cell();
    if (middle(under) - centre).length_squared() > radius * radius {
        cells.push(under);
    }
    for y in middles_within(centre.y, radius) {
        let down = f64::from(y) + 0.5 - centre.y;
        let across = (radius * radius - down * down).abs().sqrt();
        cells.extend(middles_within(centre.x, across).map(|x| Cell::new(x, y)));
    }
}

/// The columns, or the rows, whose middle is within `reach` of `at`.
#[inline]
fn middles_within(at: f64, reach: f64) -> std::ops::Range<i32> {
    -floor(reach + 0.5 - at) as i32..(floor(at + reach - 0.5) + 1) as i32
}

/// Where a step passes within `radius` of `centre` though neither of its cells is so near, adds the
/// nearer one, or the other if that is the asker's `own`.
fn cover_narrows(centre: Vector, radius: f64, own: Cell, cells: &mut Vec<Cell>) {
    let squared = |point: Vector| (point - centre).length_squared();
    let mut look_at = |one: Cell, other: Cell| {
        let is_within = |point| squared(point) <= radius * radius;
        if is_within(middle(one).towards(middle(other), 0.5)) {
            let is_nearer = squared(middle(one)) < squared(middle(other));
            let (nearer, farther) = if is_nearer { (one, other) } else { (other, one) };
            let added = if nearer == own { farther } else { nearer };
            cells.extend((!is_within(middle(added))).then_some(added));
        }
    };
    // Such a step goes from one side of the centre to the other.
    let Cell { x: left, y: top } = (centre - Vector::new(0.5, 0.5)).cell();
    let (right, bottom) = (left.saturating_add(1), top.saturating_add(1));
    middles_within(centre.y, radius).for_each(|y| look_at(Cell::new(left, y), Cell::new(right, y)));
    middles_within(centre.x, radius).for_each(|x| look_at(Cell::new(x, top), Cell::new(x, bottom)));
}

pub(super) fn middle(cell: Cell) -> Vector {
    Vector::new(f64::from(cell.x) + 0.5, f64::from(cell.y) + 0.5)
}

/// Ends the order of a body that others have kept from its goal. Those who are pressed up with it
/// on their way to the same site would only find the same in turn, so they give up with it.
pub(super) fn give_up(step: &mut Step, slot: Slot) {
    let (roster, mut jam) = (&*step.roster, vec![slot]);
    let (bodies, mut seen) = (&roster.bodies, BTreeSet::from([slot]));
    let (mut done, site) = (0, bodies.build[slot].site);
    while let Some(&member) = jam.get(done).filter(|_| roster.courses[slot].is_under_way()) {
        let reach = 2.0 * bodies.build[member].radius + 1.5;
        step.whereabouts().visit_bodies(
            (roster, member),
            bodies.position[member],
            reach,
            |other| {
                let is_mate = bodies.build[other.slot].site == site
                    && bodies.are_friends(&bodies.build[slot], &bodies.build[other.slot])
                    && (roster.courses[other.slot].is_under_way()
                        && roster.flags[other.slot].role.is_none());
                jam.extend((is_mate && seen.insert(other.slot)).then_some(other.slot));
            },
        );
        done += 1;
    }
    let is_stuck =
        |&other: &Slot| other == slot || roster.courses[other].progress.fruitless > IN_THE_JAM;
    if 2 * jam.iter().filter(|other| is_stuck(other)).count() <= jam.len() {
        jam.truncate(1);
    }
    jam.into_iter().for_each(|slot| step.stop(slot, Status::Blocked, None));
}
