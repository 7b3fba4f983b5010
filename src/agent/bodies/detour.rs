//! Asking for a way round other bodies, when steering has not found one.

use std::sync::Arc;

use super::super::on_grid::{Detour, Stage};
use super::super::unit::Activity;
use super::Walker;
use crate::crowd::{Crowd, Vector, floor};
use crate::geometry::Cell;

/// How far from a body, in cells, those who stand in its way are taken into account.
const OBSTACLES_WITHIN: f64 = 24.0;
/// The same for those who make up a jam.
const JAM_WITHIN: f64 = 1.5;
/// A cell is avoided if its middle is this near to the edge of such a body, or of one in a jam.
const MARGIN: f64 = 0.35;
const JAM_MARGIN: f64 = 0.2;
/// The time between a body's first detour and its second. Each later wait is longer.
const DETOUR_TIME: f64 = 6.0;
/// A detour keeps the cells of the one before, so that it does not lead back to them, up to this many.
const MOST_KEPT: usize = 4096;
/// The work that a way round a jam is worth, besides twice that of the last path.
const JAM_WORK: u64 = 2000;

/// Has the body at `index` ask for a path round what holds it up, and keep walking meanwhile. Its
/// squad would meet the same standing bodies, so those who are behind it ask with it.
pub(super) fn ask(
    walkers: &mut [Walker],
    crowd: &Crowd,
    index: usize,
    finish: Vector,
    by_jam: bool,
    now: u64,
) {
    let (body, agent) = (&crowd.bodies[index], &*walkers[index].1);
    let Activity::Grid(trip) = &agent.activity else { return };
    if !matches!(trip.stage, Stage::Walking(_)) || agent.body.progress.until_detour > 0.0 {
        return;
    }
    let (mut cells, mut askers) = (Vec::new(), vec![index]);
    let within = if by_jam { JAM_WITHIN + body.radius } else { OBSTACLES_WITHIN };
    crowd.visit_near(body.position, within, |at, other| {
        let is_mate = body.squad.is_some() && other.squad == body.squad;
        if at == index || other.group != body.group {
            return;
        }
        if is_mate && !by_jam && other.remaining > body.remaining - 2.0 {
            askers.push(at);
        }
        let obstructs = match by_jam {
            true => !is_mate && (other.position - body.position).dot(body.direction) > 0.0,
            false => !other.walks() && !body.may_push(other),
        };
        if obstructs {
            let radius = other.radius + if by_jam { JAM_MARGIN } else { MARGIN };
            cover(other.position, radius, &mut cells);
            // A search may leave the cells under its start, so one that starts against this body
            // would lead straight through it.
            let offset = other.position - body.position;
            if !by_jam && offset.length() < body.radius + radius {
                cover(other.position + offset.unit() * radius, radius, &mut cells);
            }
        }
    });
    let earlier = trip.detour.as_ref().filter(|detour| detour.max_work.is_none());
    cells.extend(earlier.iter().flat_map(|detour| &*detour.cells).take(MOST_KEPT));
    // The goal itself stays open, or the search would flood the map to find that it is not.
    let is_one_cell =
        trip.order.point.is_some() || trip.order.request.goal(&(), 0).as_position().is_some();
    let middle = |cell: &Cell| Vector::new(f64::from(cell.x) + 0.5, f64::from(cell.y) + 0.5);
    cells.retain(|cell| !is_one_cell || middle(cell).distance(finish) > body.radius + 0.5);
    cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
    cells.dedup();
    let max_work = by_jam.then_some(trip.last_work.saturating_mul(2).saturating_add(JAM_WORK));
    let detour = Detour { cells: Arc::from(cells), max_work };

    for at in askers {
        let agent = &mut *walkers[at].1;
        let Activity::Grid(trip) = &mut agent.activity else { continue };
        let progress = &mut agent.body.progress;
        progress.detours = progress.detours.saturating_add(1);
        progress.until_detour = DETOUR_TIME * f64::from(progress.detours);
        if matches!(trip.stage, Stage::Walking(_)) && !detour.cells.is_empty() {
            trip.detour = Some(detour.clone());
            trip.renew(now);
        }
    }
}

/// Adds the cells whose middle is within `radius` of `centre`, and the one under it.
fn cover(centre: Vector, radius: f64, cells: &mut Vec<Cell>) {
    let under = (floor(centre.x), floor(centre.y));
    for y in floor(centre.y - radius)..=floor(centre.y + radius) {
        for x in floor(centre.x - radius)..=floor(centre.x + radius) {
            let middle = Vector::new(x as f64 + 0.5, y as f64 + 0.5);
            if (x, y) == under || middle.distance(centre) <= radius {
                cells.push(Cell::new(x as i32, y as i32));
            }
        }
    }
}
