//! Who stands where round a point, a goal or a quarry. Nothing here knows of orders or searches.
//!
//! Places are dealt as bodies come near. Each [shape](Shape) offers spots, the best first. Of as
//! many free ones as there are bodies still to come, those who are here take the farthest, so that
//! early settlers do not wall the rest out. They are then matched so that no two ways cross.

mod assault;
mod flood;
mod ledger;
mod shapes;

use serde::{Deserialize, Serialize};

pub(super) use self::assault::Assault;
use self::flood::Flood;
pub(super) use self::ledger::{Ledger, Tenure};
pub(super) use self::shapes::{Lattice, Rings, Shape, blob_radius};
use super::ground::Ground;
use crate::crowd::{Bodies, Slot, Vector};
use crate::geometry::{Cell, Rect};
use crate::sorting::{rising, sort_by_number};

/// Matching looks this far along the row of seekers for one to swap with, and goes over it this often.
const MATCHED_WITHIN: usize = 96;
const MATCHING_ROUNDS: usize = 4;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Place {
    /// From the `centre`, or from the quarry if there is one.
    pub offset: Vector,
    pub centre: Vector,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Role {
    /// The order is met there.
    InGoal,
    /// It waits there for one where it is.
    InQueue,
    /// It is round the end of a partial path.
    Short,
}

/// A body that asks for a place.
#[derive(Clone, Copy)]
pub(super) struct Seeker {
    pub slot: Slot,
    pub position: Vector,
    /// The length of its way to the site.
    pub remaining: f64,
    /// The places that it has failed to reach. Each makes it readier to stay where it is.
    pub failures: u8,
    /// Whether it has a place in the queue, and asks only for a better one.
    pub is_waiting: bool,
}

/// One dealing, to friends of one size.
pub(super) struct Deal<'a> {
    pub shape: Shape<'a>,
    pub centre: Vector,
    pub ground: Ground<'a>,
    /// Places keep inside this.
    pub area: Option<Rect>,
    pub bodies: &'a Bodies,
    pub radius: f64,
    /// The nearest first.
    pub seekers: &'a [Seeker],
    /// How many places the seekers and those behind them need.
    pub wanted: usize,
    /// Whether others come to the site too, who need the ends of links kept clear.
    pub is_shared: bool,
    /// Whether nobody has stayed there, so that no room need be left for those behind.
    pub is_passing: bool,
}

/// What a dealing gave.
#[derive(Default)]
pub(super) struct Dealt {
    pub places: Vec<(Slot, Vector, Role)>,
    /// Whether the site has any spot that they could come to, taken or not.
    pub has_spots: bool,
}

/// A free spot, with the length of the walk to it.
#[derive(Clone, Copy)]
struct Spot {
    point: Vector,
    walk: f64,
}

/// Takes the spots that are offered while they are free, until it has enough.
struct Picker<'a> {
    deal: &'a Deal<'a>,
    ledger: &'a mut Ledger,
    tenure: Tenure,
    wanted: usize,
    spots: Vec<Spot>,
    has_spots: bool,
}

impl Picker<'_> {
    /// Says whether it wants more. `elbow_room` is kept from the places of others.
    fn offer(&mut self, point: Vector, walk: f64, elbow_room: f64) -> bool {
        let (Deal { bodies, radius, .. }, slot) = (self.deal, self.deal.seekers[0].slot);
        if self.spots.len() < self.wanted && self.deal.allows(point) {
            self.has_spots = true;
            if self.ledger.is_free(bodies, (slot, self.tenure), point, radius + elbow_room) {
                self.ledger.enter(bodies, slot, point, self.tenure);
                self.spots.push(Spot { point, walk });
            }
        }
        self.spots.len() < self.wanted
    }
}

impl Deal<'_> {
    /// How far round the seekers it looks for places, and needs to know who stands there.
    pub fn window(&self) -> Rect {
        let (reach, corner) = (self.shape.reach(self), self.seekers[0].position);
        let points = self.seekers.iter().map(|seeker| seeker.position);
        let points = points.chain(self.shape.is_round_a_point().then_some(self.centre));
        Flood::window(corner, points, reach)
    }

    /// The one place that a lone seeker wants, if that is free and no survey is needed.
    pub fn lone(&self, ledger: &mut Ledger, standing: &[Slot]) -> Option<Dealt> {
        let (&[Seeker { slot, failures: 0, is_waiting: false, .. }], 1) =
            (self.seekers, self.wanted)
        else {
            return None;
        };
        let is_clear = |&other: &Slot| {
            let summed_radii = self.radius + self.bodies.build[other].radius;
            self.bodies.position[other].distance(self.centre) >= summed_radii
        };
        let is_free = self.shape.is_met_at_centre(self)
            && self.allows(self.centre)
            && standing.iter().all(is_clear)
            && ledger.is_free(self.bodies, (slot, Tenure::Own), self.centre, self.radius);
        is_free.then(|| {
            ledger.enter(self.bodies, slot, self.centre, Tenure::Own);
            Dealt { places: vec![(slot, self.centre, Role::InGoal)], has_spots: true }
        })
    }

    /// Deals among `standing` bodies that the seekers cannot push, and enters the places.
    pub fn run(&self, ledger: &mut Ledger, standing: &[Slot]) -> Dealt {
        let (bodies, entries) = (self.bodies, ledger.len());
        let mut walks = Flood::new(self.window(), self.ground);
        for &slot in standing {
            ledger.enter(bodies, slot, bodies.position[slot], Tenure::Standing);
            walks.block(bodies.position[slot], bodies.build[slot].radius + 0.9 * self.radius);
        }
        let (mut places, mut seekers) = (Vec::new(), self.seekers.to_vec());
        let mut picker = Picker {
            deal: self,
            ledger,
            tenure: Tenure::Own,
            wanted: self.wanted,
            spots: Vec::new(),
            has_spots: false,
        };
        let survey = self.shape.offer_spots(&mut walks, &mut picker);
        let best = picker.spots.first().map(|spot| spot.point);
        seekers.retain(|seeker| {
            let stays = self.shape.may_stay(self, &survey, seeker, best);
            places.extend(stays.then_some((seeker.slot, seeker.position, Role::InGoal)));
            !stays
        });

        let mut spots = std::mem::take(&mut picker.spots);
        let is_clear =
            |spot: &Spot| places.iter().all(|it| it.1.distance(spot.point) >= 2.0 * self.radius);
        spots.retain(is_clear);
        spots.truncate(self.wanted - places.len());
        let mut rest = seekers.split_off(spots.len().min(seekers.len()));
        places.extend(matched(&seekers, spots).map(|(slot, at)| (slot, at, Role::InGoal)));

        rest.retain(|seeker| !seeker.is_waiting);
        if picker.has_spots && self.shape.has_queue() {
            let stuck = rest.extract_if(.., |seeker| seeker.failures > 0);
            places.extend(stuck.map(|seeker| (seeker.slot, seeker.position, Role::InQueue)));
            (picker.tenure, picker.wanted) = (Tenure::Queuing, rest.len());
            self.shape.offer_queue(&survey, &walks, &mut picker);
            rest.truncate(picker.spots.len());
            let queue = matched(&rest, std::mem::take(&mut picker.spots));
            places.extend(queue.map(|(slot, at)| (slot, at, Role::InQueue)));
        }

        let has_spots = picker.has_spots;
        ledger.truncate(entries);
        for &(slot, point, role) in &places {
            ledger.enter(bodies, slot, point, Tenure::of(role));
        }
        Dealt { places, has_spots }
    }

    fn starts(&self) -> impl Iterator<Item = Cell> {
        self.seekers.iter().map(|seeker| self.ground.locate(seeker.position))
    }

    /// Whether the order lets a body stand at `point`.
    fn permits(&self, point: Vector) -> bool {
        let position = self.ground.locate(point);
        self.area.is_none_or(|area| area.contains(position)) && !self.ground.is_avoided(position)
    }

    /// The same, if that also leaves the links clear for others.
    fn allows(&self, point: Vector) -> bool {
        self.permits(point) && !(self.is_shared && self.ground.is_by_link(point, self.radius))
    }
}

/// Gives the seekers the farthest of the spots, such that the sum of their squared distances is
/// about the least. Then no two ways cross, and those in front go farthest.
fn matched(seekers: &[Seeker], mut spots: Vec<Spot>) -> impl Iterator<Item = (Slot, Vector)> {
    sort_by_number(&mut spots, |spot| rising(-spot.walk));
    spots.truncate(seekers.len());
    for _ in 0..MATCHING_ROUNDS {
        for one in 0..spots.len() {
            for other in (one + 1..spots.len()).take(MATCHED_WITHIN) {
                let apart = seekers[one].position - seekers[other].position;
                if apart.dot(spots[one].point - spots[other].point) < 0.0 {
                    spots.swap(one, other);
                }
            }
        }
    }
    seekers.iter().zip(spots).map(|(seeker, spot)| (seeker.slot, spot.point))
}
