//! Taking a body through a link.

use super::super::step::StepInProgress;
use super::intent::radius_in_cells;
use super::{GridGround, Walker, position_in_cells, position_in_world};
use crate::crowd::{Crowd, Vector, Walls};
use crate::geometry::Cell;
use crate::route::PathValidator;

/// The rings of places round a link's exit that a body may come out on, each a radius farther.
const RINGS: u32 = 6;
/// More than a body can have moved since the crowd was sorted into bins, in cells.
const DRIFT: f64 = 1.0;

impl StepInProgress<'_> {
    /// Puts the body at `index` on the nearest free place at the far end of `link`. Without one it
    /// waits. `emerged` has those that came out of links since the crowd was sorted.
    pub(super) fn send_through(
        &mut self,
        walkers: &mut [Walker],
        crowd: &Crowd,
        emerged: &mut Vec<usize>,
        (index, link @ [entrance, exit]): (usize, [Cell; 2]),
    ) {
        let (layout, agent) = (&self.layout, &*walkers[index].1);
        let (ground, radius) =
            (GridGround::of(agent, &self.surroundings), radius_in_cells(agent, layout));
        if ground
            .view
            .is_none_or(|view| PathValidator::new(view).link_cost(entrance, exit).is_none())
        {
            return;
        }
        let (centre, mut near) = (ground.centre(exit), emerged.clone());
        crowd
            .visit_near(centre, f64::from(RINGS + 1) * radius + DRIFT, |other, _| near.push(other));
        near.retain(|&other| {
            other != index && crowd.bodies[other].group == crowd.bodies[index].group
        });
        let is_free = |&place: &Vector| {
            let is_apart = |&other: &usize| {
                let there = position_in_cells(layout, walkers[other].1.position);
                there.distance(place) >= radius + crowd.bodies[other].radius
            };
            near.iter().all(is_apart)
                && ground.fits(place, radius)
                && ground.is_direct(centre, place, radius / 2.0)
                && ground.is_direct(place, centre, radius / 2.0)
        };
        let ring = |ring| Vector::COMPASS.map(|way| centre + way * (f64::from(ring) * radius));
        let Some(place) = [centre].into_iter().chain((1..=RINGS).flat_map(ring)).find(is_free)
        else {
            return;
        };
        let Ok(position) = position_in_world(layout, place).in_range() else { return };
        let (id, agent) = &mut walkers[index];
        self.take_link(*id, agent, link, position);
        (agent.cell, agent.body) = (ground.locate(place), Default::default());
        emerged.push(index);
    }
}
