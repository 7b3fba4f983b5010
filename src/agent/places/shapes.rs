//! The spots that each kind of site offers, and in what order.

use std::f64::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use super::flood::Flood;
use super::ledger::Tenure;
use super::{Deal, Picker, Seeker};
use crate::crowd::{Vector, Walls, floor};
use crate::geometry::Cell;
use crate::sorting::{rising, sort_by_number};

/// The room between the edges of neighbours, in cells.
pub(super) const ELBOW_ROOM: f64 = 0.1;
/// The share of a blob's circle that its bodies fill.
const PACKING: f64 = 0.7;
/// A goal is looked along until the walk is this much longer than to the last of it that was seen.
const GAP_IN_GOAL: f64 = 12.0;
/// Those who wait for a place in a goal stand this far off, to let others come and go.
const QUEUE_GAP: f64 = 2.5;
/// What a cell of walking counts for in a queue, against a cell of distance from the goal.
const QUEUE_BIAS: f64 = 0.35;
/// The places of a formation that are tried for each member, where walls take some away.
const PLACES_TRIED: usize = 16;
/// A chaser stands this far inside its range, or half of a shorter one.
const INSIDE_RANGE: f64 = 0.4;
/// The most rings round a quarry that are in range, and the most spots on one.
const MOST_RINGS: usize = 4;
const MOST_SPOTS_A_RING: f64 = 4096.0;

/// The radius of a blob of bodies whose squared radii add up to `area`.
pub(in crate::agent) fn blob_radius(area: f64) -> f64 {
    (area / PACKING).sqrt()
}

#[derive(Clone, Copy)]
pub(in crate::agent) enum Shape<'a> {
    /// A honeycomb round the centre, for bodies whose squared radii add up to `area`. A cell of
    /// walking counts for `bias` cells of distance from the centre.
    Blob { area: f64, bias: f64 },
    /// Rows round the centre. Those for whom walls leave no place join a blob.
    Formation(Lattice, f64),
    /// The middles of the positions that pass this test.
    Goal(&'a dyn Fn(Cell) -> bool),
    /// Round a quarry at the centre, from where they pass this test of sight.
    Rings(Rings, &'a dyn Fn(Vector) -> bool),
}

/// The places of a formation, in cells.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::agent) struct Lattice {
    pub centre: Vector,
    /// From one row to the one in front of it.
    pub forward: Vector,
    pub columns: u32,
    pub members: u32,
}

impl Lattice {
    fn rows(self) -> u32 {
        self.members.div_ceil(self.columns)
    }

    /// From its centre to a corner.
    pub fn extent(self) -> f64 {
        let sides = Vector::new(f64::from(self.columns - 1), f64::from(self.rows().max(1) - 1));
        sides.length() * self.forward.length() / 2.0
    }

    pub fn is_sound(self) -> bool {
        self.centre.is_sound() && self.forward.length() < 1e5 && self.columns > 0
    }

    /// Row by row from the front, and on behind the last row without end.
    fn points(self) -> impl Iterator<Item = Vector> {
        let (Self { centre, forward, columns, members }, rows) = (self, self.rows());
        (0..u32::MAX).flat_map(move |row| {
            let count = if row + 1 == rows { members - row * columns } else { columns };
            let middle = centre + forward * (f64::from(rows) / 2.0 - 0.5 - f64::from(row));
            let aside = move |column| f64::from(column) + 0.5 - f64::from(count) / 2.0;
            (0..count).map(move |column| middle + forward.right() * aside(column))
        })
    }
}

/// The distances from a quarry's middle at which a chaser touches it, and is just in range.
#[derive(Clone, Copy)]
pub(in crate::agent) struct Rings {
    pub touching: f64,
    pub farthest: f64,
}

impl Rings {
    /// The outermost that is in range.
    pub fn first(self) -> f64 {
        self.farthest - ((self.farthest - self.touching) / 2.0).min(INSIDE_RANGE)
    }

    /// Offsets round a ring, close enough together for bodies of this radius to pack it. They
    /// include the four along the axes, which are all that a lane has.
    pub fn round(distance: f64, radius: f64) -> impl Iterator<Item = Vector> {
        let quarter = (TAU * distance / (2.0 * radius)).min(MOST_SPOTS_A_RING / 4.0) as u32 + 1;
        let turn = Vector::at_angle(0.25 / f64::from(quarter));
        let first = Vector::new(distance, 0.0);
        let offsets = std::iter::successors(Some(first), move |last| Some(last.turned(turn)));
        offsets.take(quarter as usize).flat_map(|at| [at, at.right(), -at, -at.right()])
    }
}

/// What was learnt of a site while its spots were offered.
#[derive(Default)]
pub(super) struct Survey<'a> {
    /// The ground round a point, and how far from it a blob may reach as the crow flies.
    blob: Option<(Flood<'a>, f64)>,
    /// The positions of a goal that were seen.
    goal: Vec<Cell>,
}

/// The points of a site, with what each costs and the length of the walk to it.
type Priced = Vec<(f64, Vector, f64)>;

fn offer_cheapest(spots: &mut Priced, elbow_room: f64, picker: &mut Picker) {
    sort_by_number(spots, |spot| rising(spot.0));
    spots.iter().all(|&(_, point, walk)| picker.offer(point, walk, elbow_room));
}

/// A blob is met within a little less than twice the radius that it could pack into.
fn blob_reach(area: f64, radius: f64) -> f64 {
    (1.9 * (area / 0.9069).sqrt()).max(2.9) - radius
}

impl Shape<'_> {
    pub(super) fn is_round_a_point(&self) -> bool {
        matches!(self, Self::Blob { .. } | Self::Formation(..))
    }

    pub(super) fn has_queue(&self) -> bool {
        !self.is_round_a_point()
    }

    pub(super) fn is_met_at_centre(&self, deal: &Deal) -> bool {
        match self {
            Self::Blob { .. } => true,
            Self::Goal(meets) => meets(deal.ground.position_at(deal.centre)),
            Self::Formation(..) | Self::Rings(..) => false,
        }
    }

    /// How far beyond the seekers, and a point that they gather round, its spots may lie.
    pub(super) fn reach(&self, deal: &Deal) -> f64 {
        let in_a_row = deal.radius * deal.wanted as f64;
        let way = deal.seekers[0].remaining.min(16.0) + 2.0 * deal.radius;
        match *self {
            Self::Blob { area, .. } => 2.0 * blob_reach(area, 0.0) + in_a_row.min(16.0),
            Self::Formation(lattice, area) => 2.0 * (lattice.extent() + blob_reach(area, 0.0)),
            Self::Goal(_) => way + GAP_IN_GOAL + 1.5 * in_a_row,
            Self::Rings(rings, _) => way + 3.0 + (2.0 * rings.farthest).min(4.0 + in_a_row),
        }
    }

    /// Floods `walks` from the seekers, and offers the spots where the order is met.
    pub(super) fn offer_spots<'a>(
        &self,
        walks: &mut Flood<'a>,
        picker: &mut Picker<'a>,
    ) -> Survey<'a> {
        let (deal, mut survey) = (picker.deal, Survey::default());
        let Deal { ground, radius, centre, .. } = *deal;
        if let Self::Goal(meets) = self {
            let across = floor(0.5 / radius.max(0.125)).max(1) as u32;
            let mut last_seen = deal.seekers[0].remaining.min(16.0);
            walks.spread(&mut deal.starts(), &mut |position, walk| {
                if !meets(position) || !ground.can_stand(position) {
                    return walk < last_seen + GAP_IN_GOAL;
                }
                last_seen = walk;
                survey.goal.push(position);
                let share = |index: u32| (f64::from(index) + 0.5) / f64::from(across) - 0.5;
                (0..across * across).all(|index| {
                    let offset = Vector::new(share(index % across), share(index / across));
                    picker.offer(ground.centre(position) + offset, walk, 0.0)
                })
            });
            return survey;
        }
        walks.spread(&mut deal.starts(), &mut |_, _| true);
        match *self {
            Self::Blob { area, bias } => {
                survey.blob = Some(offer_blob((area, bias), walks, picker))
            }
            Self::Formation(lattice, area) => {
                let is_open = |&point: &Vector| {
                    let ends = [(centre, point), (point, centre)];
                    ground.fits(point, radius.max(0.01))
                        && ends.iter().all(|&(from, to)| ground.is_direct(from, to, 0.1))
                };
                let tried = PLACES_TRIED * (picker.wanted + 4) + lattice.members as usize;
                let mut points = lattice.points().take(tried.min(1 << 22)).filter(is_open);
                let is_far = |point| !walks.window.contains(ground.locate(point));
                let wants_more = points.all(|point| match walk_to(point, walks, deal) {
                    None if is_far(point) => picker.offer(point, f64::INFINITY, 0.0),
                    walk => walk.is_none_or(|walk| picker.offer(point, walk, 0.0)),
                });
                survey.blob = wants_more.then(|| offer_blob((area, 0.0), walks, picker));
            }
            Self::Rings(rings, sees) => {
                let inwards =
                    (0..MOST_RINGS).map(|ring| rings.first() - ring as f64 * spacing(deal));
                let distances = inwards.take_while(|&distance| distance > rings.touching);
                let mut spots = ring_spots(distances, walks, deal, 0.0, 1.0);
                spots.retain(|spot| sees(spot.1));
                offer_cheapest(&mut spots, ELBOW_ROOM / 2.0, picker);
            }
            Self::Goal(_) => {}
        }
        survey
    }

    /// Whether a seeker had best stay where it is, given the `best` spot that is free.
    pub(super) fn may_stay(
        &self,
        deal: &Deal,
        survey: &Survey,
        seeker: &Seeker,
        best: Option<Vector>,
    ) -> bool {
        let Seeker { position, failures, .. } = *seeker;
        let (ground, distance) = (&deal.ground, position.distance(deal.centre));
        let in_blob = |(region, reach): &(Flood, f64)| {
            distance <= *reach && region.length(ground.locate(position)).is_some()
        };
        let is_met = match self {
            Self::Goal(meets) => {
                failures > u8::from(best.is_some_and(|best| best.distance(position) < 0.75))
                    && meets(ground.position_at(position))
            }
            Self::Rings(rings, sees) => {
                (failures > 0 || deal.wanted == 1) && distance <= rings.farthest && sees(position)
            }
            Self::Formation(lattice, _) if survey.blob.is_none() => {
                let ends = [(deal.centre, position), (position, deal.centre)];
                (failures > 1 && distance <= lattice.extent() + f64::from(failures) / 2.0)
                    && ends.iter().all(|&(from, to)| ground.is_direct(from, to, 0.1))
            }
            Self::Blob { .. } | Self::Formation(..) => {
                let slack = f64::from(failures) * (0.3 + deal.radius);
                ((failures > 0 || deal.is_passing) && survey.blob.as_ref().is_some_and(in_blob))
                    && best.is_none_or(|best| distance <= best.distance(deal.centre) + slack)
            }
        };
        // The last to come out of a link need not leave it clear, if they are hemmed in.
        let is_last = failures > 0 && deal.wanted == deal.seekers.len();
        is_met && (failures > 3 || deal.allows(position) || is_last && deal.permits(position))
    }

    /// Offers the spots to wait on.
    pub(super) fn offer_queue(&self, survey: &Survey, walks: &Flood, picker: &mut Picker) {
        let (deal, mut spots) = (picker.deal, Vec::new());
        if picker.wanted == 0 {
            return;
        } else if let Self::Rings(rings, _) = self {
            let outwards = 1..picker.deal.wanted.isqrt() + 4;
            let distances = outwards.map(|ring| rings.first() + ring as f64 * spacing(deal));
            spots = ring_spots(distances, walks, deal, 1.0, QUEUE_BIAS);
        } else {
            let mut from_goal = Flood::new(walks.window, deal.ground);
            from_goal.spread(&mut survey.goal.iter().copied(), &mut |position, distance| {
                let is_off = distance >= QUEUE_GAP + 2.0 * deal.radius - 0.8;
                let walk = walks.length(position).filter(|_| is_off && !walks.is_blocked(position));
                let point = deal.ground.centre(position);
                spots.extend(walk.map(|walk| (distance + QUEUE_BIAS * walk, point, walk)));
                true
            });
        }
        offer_cheapest(&mut spots, ELBOW_ROOM / 2.0, picker);
    }
}

fn spacing(deal: &Deal) -> f64 {
    (2.0 * deal.radius + ELBOW_ROOM).max(0.2)
}

/// The length of the walk to `point`. A flood counts from cell to cell, so the straight line from
/// the nearest seeker decides between points that are close together.
fn walk_to(point: Vector, walks: &Flood, deal: &Deal) -> Option<f64> {
    let flooded = walks.length(deal.ground.locate(point))?;
    Some(0.8 * flooded + 0.2 * deal.seekers[0].position.distance(point))
}

/// Those that fit and can be reached, at a price for each cell of distance and of walking.
fn ring_spots(
    distances: impl Iterator<Item = f64>,
    walks: &Flood,
    deal: &Deal,
    distance_price: f64,
    walk_price: f64,
) -> Priced {
    let mut spots = Vec::new();
    for distance in distances {
        for point in Rings::round(distance, deal.radius).map(|offset| deal.centre + offset) {
            if let Some(walk) = walk_to(point, walks, deal)
                && deal.ground.fits(point, deal.radius)
                && deal.ground.is_back_from_cliffs(point, deal.radius)
            {
                spots.push((distance_price * distance + walk_price * walk, point, walk));
            }
        }
    }
    spots
}

/// Offers a honeycomb on the ground round the centre, and returns that with the blob's reach.
fn offer_blob<'a>(
    (area, bias): (f64, f64),
    walks: &Flood,
    picker: &mut Picker<'a>,
) -> (Flood<'a>, f64) {
    let deal @ &Deal { ground, radius, centre, .. } = picker.deal;
    let mut region = Flood::new(walks.window, ground);
    let reach = blob_reach(area, radius);
    let (mut positions_left, mut farthest) = (PI * (reach + 1.0) * (reach + 1.0), 0.0);
    region.is_two_way = true;
    region.spread(&mut [ground.locate(centre)].into_iter(), &mut |_, length| {
        (positions_left, farthest) = (positions_left - 1.0, length);
        positions_left > 0.0
    });
    // Among walls it takes as much ground as it would in the open, and so reaches farther.
    let reach = reach.max(0.9 * farthest - 1.5);

    let (across, mut spots) = (spacing(deal), Vec::new());
    let down = across * 0.75_f64.sqrt();
    for row in -floor(reach / down)..=floor(reach / down) {
        for column in -floor(reach / across) - 1..=floor(reach / across) {
            let x = (column as f64 + (row & 1) as f64 / 2.0) * across;
            let point = centre + Vector::new(x, row as f64 * down);
            if point.distance(centre) <= reach
                && region.length(ground.position_at(point)).is_some()
                && let Some(point) = ground.pushed_out(point, radius.max(0.01))
                && let Some(way_round) = region.length(ground.locate(point))
                && let Some(walk) = walk_to(point, walks, deal)
                && (point == centre || ground.is_back_from_cliffs(point, radius))
            {
                let distance = point.distance(centre).max(0.9 * way_round - 1.5);
                spots.push((distance + bias * walk, point, walk));
            }
        }
    }
    offer_cheapest(&mut spots, 0.0, picker);
    if picker.spots.len() < deal.seekers.len() {
        picker.tenure = Tenure::Intruding;
        offer_cheapest(&mut spots, 0.0, picker);
    }
    (region, reach)
}
