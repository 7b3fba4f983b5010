//! The paths of a group that have passed their check, filed by the sectors that they cross, so that
//! an edit finds those that it comes near without a look at the others.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::geometry::Rect;
use crate::grid::{Grid, Revision};
use crate::raster::{Frame, Sector, Span};
use crate::route::Route;

/// Routes that are right for one grid at one revision. A route is named by its index in the group.
#[derive(Clone, Debug)]
pub(super) struct Checked {
    pub bounds: Rect,
    pub revision: Revision,
    pub members: BTreeSet<usize>,
    /// The routes that have ever been among them. A route only gets shorter, so it is filed once.
    filed: BTreeSet<usize>,
    sections: BTreeMap<Sector, Vec<Section>>,
}

/// Waypoints of one route, between which it goes by steps.
#[derive(Clone, Debug)]
struct Section {
    member: usize,
    waypoints: Range<usize>,
}

impl Checked {
    pub fn new(grid: &Grid) -> Self {
        let (members, filed, sections) = Default::default();
        Self { bounds: grid.bounds(), revision: grid.revision(), members, filed, sections }
    }

    pub fn insert(&mut self, member: usize, route: &Route) {
        self.members.insert(member);
        if !self.filed.insert(member) {
            return;
        }
        let (frame, mut hops) = (Frame(self.bounds), route.hops().peekable());
        let mut arrives_by_step = false;
        for (index, &cell) in route.waypoints().iter().enumerate() {
            // Each waypoint is filed with the steps that lead to it, of which there may be none.
            let first = index - usize::from(arrives_by_step);
            let (from, to) = (frame.span(route.waypoints()[first]), frame.span(cell));
            for sector in from.hull(to).sectors().filter(|sector| enters(from, to, sector.span())) {
                let sections = self.sections.entry(sector).or_default();
                match sections.last_mut() {
                    Some(last) if last.member == member && last.waypoints.end == first + 1 => {
                        last.waypoints.end = index + 1;
                    }
                    _ => sections.push(Section { member, waypoints: first..index + 1 }),
                }
            }
            arrives_by_step = hops.next_if_eq(&index).is_none();
        }
    }

    /// Moves the routes that may have a position in `area` to `unchecked`. Returns how many
    /// waypoints it looked at.
    pub fn evict(&mut self, area: Span, routes: &[Route], unchecked: &mut Vec<usize>) -> u64 {
        let (frame, mut looked_at) = (Frame(self.bounds), 0);
        for sector in frame.clip(area).sectors() {
            for Section { member, waypoints } in self.sections.get(&sector).into_iter().flatten() {
                let all = routes[*member].waypoints();
                // A route that was cut back has lost its later waypoints, and ends within a leg.
                let section = all.get(waypoints.start..waypoints.end.min(all.len())).unwrap_or(&[]);
                let points = section.iter().map(|&cell| frame.span(cell));
                let mut legs = points.clone().take(1).chain(points.clone()).zip(points);
                looked_at += 1 + section.len() as u64;
                if legs.any(|(from, to)| enters(from, to, area)) && self.members.remove(member) {
                    unchecked.push(*member);
                }
            }
        }
        looked_at
    }
}

/// Whether the straight or 45° line between two points has a position in `area`.
fn enters(from: Span, to: Span, area: Span) -> bool {
    // Along a diagonal, x − y or x + y stays the same.
    let in_line = match (to.left - from.left, to.top - from.top) {
        (dx, dy) if dx == dy => {
            (area.left - area.bottom..=area.right - area.top).contains(&(to.left - to.top))
        }
        (dx, dy) if dx == -dy => {
            (area.left + area.top..=area.right + area.bottom).contains(&(to.left + to.top))
        }
        _ => true,
    };
    in_line && from.hull(to).gaps(area) == (0, 0)
}
