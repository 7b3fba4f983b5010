//! Finding agents by where they are.

use super::roster::Roster;
use crate::crowd::{Bins, Bodies, Build, Slot, Vector};
use crate::geometry::Point;
use crate::raster::ones;

/// The side of a bin, in cells.
const BIN_WIDTH: f64 = 3.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Locus {
    pub centre: Vector,
    pub radius: f64,
    pub slot: Slot,
    pub team: u32,
    group: u32,
}

/// Where the agents stood when it was made, in cells.
#[derive(Debug, Default)]
pub(super) struct Whereabouts {
    bins: Bins,
    loci: Vec<Locus>,
    largest_radius: f64,
    /// How many rows the roster had then.
    pub rows: usize,
}

impl Whereabouts {
    pub fn new(roster: &Roster) -> Self {
        let (Bodies { position, build, .. }, slots) =
            (&roster.bodies, Vec::from_iter(roster.slots()));
        let (mut bins, mut loci) = (Bins::default(), vec![Locus::default(); slots.len()]);
        let indices = bins.sort(BIN_WIDTH, slots.iter().map(|&slot| position[slot]));
        let mut largest_radius = 0.0;
        for (&slot, &index) in slots.iter().zip(indices) {
            let Build { radius, team, group, .. } = build[slot];
            loci[index as usize] = Locus { centre: position[slot], radius, slot, team, group };
            largest_radius = if radius > largest_radius { radius } else { largest_radius };
        }
        Self { bins, loci, largest_radius, rows: roster.ids.len() }
    }

    /// Visits each agent that is `wanted` and whose edge is at most `reach` from `point`. The test
    /// has no branch, since no processor could predict one.
    #[inline(always)]
    fn visit_near(
        &self,
        (point, reach): (Vector, f64),
        wanted: impl Fn(&Locus) -> bool,
        mut visit: impl FnMut(&Locus),
    ) {
        self.bins.visit(point, reach + self.largest_radius, |run| {
            for loci in self.loci[run].chunks(64) {
                let found = loci.iter().rev().fold(0, |found, locus| {
                    let most = reach + locus.radius;
                    let is_near = (locus.centre - point).length_squared() <= most * most;
                    found << 1 | u64::from(is_near & wanted(locus))
                });
                ones(found).for_each(|index| visit(&loci[index as usize]));
            }
        });
    }

    /// Visits the agents that are at most `distance` from a point of the world, with that distance.
    /// It allows for those who have been added or removed since it was made.
    pub fn visit_in_world(
        &self,
        roster: &Roster,
        (point, distance): (Point, f64),
        mut visit: impl FnMut(Slot, f64),
    ) {
        let (layout, centre) = (&roster.layout, roster.layout.in_cells(point));
        let reach = distance / layout.narrowest_cell() * (1.0 + 1e-9) + 1e-6;
        let mut measure = |slot: Slot| {
            let agent = &roster.agents[slot];
            let gap = agent.position.distance(point) - agent.options.radius;
            if gap <= distance && roster.flags[slot].is_live {
                visit(slot, gap);
            }
        };
        if distance >= 0.0 {
            self.visit_near((centre, reach), |_| true, |locus| measure(locus.slot));
            (self.rows..roster.ids.len()).for_each(|row| measure(Slot(row as u32)));
        }
    }

    /// Visits the enemies of `slot` whose edge is within `reach` of its own, with the gap, in cells.
    #[inline]
    pub fn visit_enemies(
        &self,
        (roster, slot): (&Roster, Slot),
        reach: f64,
        mut visit: impl FnMut(Slot, f64),
    ) {
        let (bodies, build) = (&roster.bodies, &roster.bodies.build[slot]);
        let position = bodies.position[slot];
        let is_of_other_team = |other: &Locus| other.team != build.team;
        self.visit_near((position, reach + build.radius), is_of_other_team, |other| {
            if !bodies.are_allies(build.team, other.team) {
                visit(other.slot, other.centre.distance(position) - other.radius - build.radius);
            }
        });
    }

    /// Visits the bodies that `slot` collides with and whose edge is within `reach` of `point`.
    #[inline]
    pub fn visit_bodies(
        &self,
        (roster, slot): (&Roster, Slot),
        point: Vector,
        reach: f64,
        visit: impl FnMut(&Locus),
    ) {
        let group = roster.bodies.build[slot].group;
        let collides = |it: &Locus| (it.slot != slot) & (it.radius > 0.0) & (it.group == group);
        self.visit_near((point, reach), collides, visit);
    }
}
