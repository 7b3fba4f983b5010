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
pub(super) struct Whereabouts(Bins<Locus>);

impl Whereabouts {
    pub fn new(roster: &Roster) -> Self {
        let locus = |slot: Slot| {
            let (centre, radius) = (roster.bodies.position[slot], roster.bodies.build[slot].radius);
            Locus { centre, radius, slot, team: roster.bodies.build[slot].team }
        };
        let mut bins = Bins::default();
        bins.fill(BIN_WIDTH, &roster.slots().map(locus).collect::<Vec<_>>());
        Self(bins)
    }

    /// Visits the agents that are at most `distance` from a point of the world, with that distance.
    pub fn visit_in_world(
        &self,
        roster: &Roster,
        (point, distance): (Point, f64),
        mut visit: impl FnMut(Slot, f64),
    ) {
        let (layout, centre) = (&roster.layout, roster.layout.in_cells(point));
        let reach = distance / layout.narrowest_cell() * (1.0 + 1e-9) + 1e-6;
        if distance >= 0.0 {
            self.0.visit_near(centre, reach, |&Locus { slot, .. }| {
                let agent = &roster.agents[slot];
                let gap = agent.position.distance(point) - agent.options.radius;
                if gap <= distance {
                    visit(slot, gap);
                }
            });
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
        self.0.visit_bins(position, reach + build.radius, |loci| {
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
        self.0.visit_near(point, reach, |other| {
            if other.slot != slot
                && other.radius > 0.0
                && builds[other.slot].group == builds[slot].group
            {
                visit(other);
            }
        });
    }
}
