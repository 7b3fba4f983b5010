//! Finding agents by where they are.

use super::roster::Roster;
use crate::crowd::{Bins, Circle, Slot, Vector};
use crate::geometry::Point;

/// The side of a bin, in cells.
const BIN_WIDTH: f64 = 3.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Locus {
    pub centre: Vector,
    pub radius: f64,
    pub slot: Slot,
    pub team: u32,
}

impl Circle for Locus {
    fn centre(&self) -> Vector {
        self.centre
    }

    fn radius(&self) -> f64 {
        self.radius
    }
}

/// Where the agents stood when it was made, in cells.
#[derive(Debug, Default)]
pub(super) struct Whereabouts {
    bins: Bins<Locus>,
    /// How many rows the roster had then.
    pub rows: usize,
}

impl Whereabouts {
    pub fn new(roster: &Roster) -> Self {
        let locus = |slot: Slot| {
            let (centre, radius) = (roster.bodies.position[slot], roster.bodies.build[slot].radius);
            Locus { centre, radius, slot, team: roster.bodies.build[slot].team }
        };
        let mut bins = Bins::default();
        bins.fill(BIN_WIDTH, &roster.slots().map(locus).collect::<Vec<_>>());
        Self { bins, rows: roster.ids.len() }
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
            self.bins.visit_near(centre, reach, |locus| measure(locus.slot));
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
        self.bins.visit_bins(position, reach + build.radius, |loci| {
            for other in loci.iter().filter(|other| other.team != build.team) {
                let gap = other.centre.distance(position) - other.radius - build.radius;
                if gap <= reach && !bodies.are_allies(build.team, other.team) {
                    visit(other.slot, gap);
                }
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
        mut visit: impl FnMut(&Locus),
    ) {
        let builds = &roster.bodies.build;
        self.bins.visit_near(point, reach, |other| {
            if other.slot != slot
                && other.radius > 0.0
                && builds[other.slot].group == builds[slot].group
            {
                visit(other);
            }
        });
    }
}
