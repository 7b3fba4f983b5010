//! Discs that share the ground. Nothing here knows of grids, orders or searches.
//!
//! A step is a row of phases, each of which fills arrays of its own from those before it:
//!
//! | Phase | Fills | In parallel over |
//! | --- | --- | --- |
//! | [bins] | a spatial hash of the bodies | |
//! | [steering] | each body's neighbours, and the move that it chooses | runs of bodies |
//! | [islands] | the sets of bodies that could touch in this step | |
//! | [contacts] | the move that each body makes | islands |
//!
//! No result depends on how bodies are shared out, so any thread count gives the same bits.

mod bins;
mod body;
mod contacts;
mod half_plane;
mod islands;
mod lookahead;
mod steering;
mod vector;
mod walls;

pub(crate) use self::bins::Bins;
pub(crate) use self::body::{Body, Choice, Gait};
use self::body::{MOST_STRIDES, Neighbour};
use self::contacts::{Islands, are_stacked};
pub(crate) use self::half_plane::HalfPlane;
use self::half_plane::nearest_within;
use self::islands::Partition;
pub(crate) use self::lookahead::{Ground, Lookahead};
pub(crate) use self::vector::{Vector, floor};
pub(crate) use self::walls::{WallLimits, Walls};

/// The bodies of one parallel job.
pub(crate) const RUN: usize = 128;
/// No stride is longer than this, in cells: a longer step is cut into several.
pub(crate) const LONGEST_STRIDE: f64 = 0.75;
/// A walker steers round the bodies whose edge is this near to its own.
const NOTICED_GAP: f64 = 1.2;
/// A body comes apart from this many at a time, so that a heap needs no more memory than a crowd.
const MOST_STACKED: usize = 12;

/// How far beyond its edge a body with this stride must know the walls.
pub(crate) fn wall_reach(stride: f64) -> f64 {
    (MOST_STRIDES * stride).max(0.6)
}

/// Whatever shares jobs out among threads.
pub(crate) trait Threads {
    /// Calls `job` once for each item, in no set order.
    fn for_each<T: Send>(&mut self, items: impl Iterator<Item = T>, job: impl Fn(T) + Sync);
}

/// What steering found for one run of bodies.
#[derive(Debug, Default)]
struct Run {
    choices: Vec<Choice>,
    /// The neighbours that each body could touch in this step, one body after another.
    contacts: Vec<Neighbour>,
    /// Where each body's contacts begin, and then where the last one's end.
    starts: Vec<u32>,
    neighbours: Vec<Neighbour>,
}

/// The arrays of a step, kept only to reuse their memory.
#[derive(Debug, Default)]
pub(crate) struct Crowd {
    pub bodies: Vec<Body>,
    bins: Bins,
    runs: Vec<Run>,
    partition: Partition,
    jobs: Vec<Islands>,
}

impl Crowd {
    /// Works out a move for each of the `bodies`.
    pub fn step(&mut self, threads: &mut impl Threads) {
        let Self { bodies, bins, runs, partition, jobs } = self;
        bins.fill(2.0, bodies.iter().map(|body| (body.position, body.radius)));
        let longest = bodies.iter().fold(0.0, |longest, body| body.stride.max(longest));

        runs.resize_with(bodies.len().div_ceil(RUN), Run::default);
        threads.for_each(runs.iter_mut().enumerate(), |(number, run)| {
            run.steer(number * RUN, bodies, bins, longest);
        });

        let contacts = |index: u32| runs[index as usize / RUN].contacts_of(index as usize % RUN);
        partition.divide(bodies.len(), |index| contacts(index).iter().map(|near| near.index));

        jobs.resize_with(partition.job_count(), Islands::default);
        threads.for_each(jobs.iter_mut().enumerate(), |(job, islands)| {
            islands.clear();
            for &index in partition.members(job) {
                let Choice { shift, gait, .. } =
                    runs[index as usize / RUN].choices[index as usize % RUN];
                let rank = gait.giving_way.map_or(bodies[index as usize].rank, |way| way.rank);
                let place = |index| partition.place(index).map_or(0, |(_, place)| place);
                islands.add((index, bodies), (shift, rank), contacts(index), place);
            }
            islands.solve(bodies);
        });
    }

    /// Visits the bodies whose edge was within `reach` of `point` as the last step began.
    pub fn visit_near(&self, point: Vector, reach: f64, mut visit: impl FnMut(usize, &Body)) {
        let visit =
            |disc: &bins::Disc| visit(disc.index as usize, &self.bodies[disc.index as usize]);
        self.bins.visit_near(point, reach, visit);
    }

    /// What the body at `index` chose in the last step, with the move that it really makes.
    #[inline]
    pub fn outcome(&self, index: usize) -> Choice {
        let choice = self.runs[index / RUN].choices[index % RUN];
        let shift = match self.partition.place(index as u32) {
            Some((job, place)) => self.jobs[job].shift(place),
            None => nearest_within(&self.bodies[index].walls, choice.shift, Vector::ZERO),
        };
        Choice { shift, ..choice }
    }
}

impl Run {
    fn steer(&mut self, first: usize, bodies: &[Body], bins: &Bins, longest_stride: f64) {
        let Self { choices, contacts, starts, neighbours } = self;
        choices.clear();
        contacts.clear();
        starts.clear();
        starts.push(0);
        for (index, body) in (first as u32..).zip(bodies[first..].iter().take(RUN)) {
            let noticed = if body.walks() { NOTICED_GAP } else { NOTICED_GAP / 2.0 };
            let reach = noticed.max(MOST_STRIDES * (body.stride + longest_stride) + 1e-6);
            let mut stacked = 0;
            neighbours.clear();
            bins.visit_near(body.position, body.radius + reach, |disc| {
                let other = &bodies[disc.index as usize];
                if disc.index == index || other.group != body.group {
                    return;
                }
                let (offset, summed_radii) =
                    (disc.centre - body.position, body.radius + disc.radius);
                let distance = offset.length();
                let gap = distance - summed_radii;
                if are_stacked(gap, summed_radii) {
                    stacked += 1;
                    if stacked > MOST_STACKED {
                        return;
                    }
                }
                let normal = if distance > 1e-9 {
                    offset * (1.0 / distance)
                } else {
                    parting(index, disc.index)
                };
                let near = Neighbour { index: disc.index, normal, gap };
                neighbours.push(near);
                if gap < MOST_STRIDES * (body.stride + other.stride) {
                    contacts.push(near);
                }
            });
            starts.push(contacts.len() as u32);
            choices.push(steering::steer(body, neighbours, bodies));
        }
    }

    #[inline]
    fn contacts_of(&self, place: usize) -> &[Neighbour] {
        &self.contacts[self.starts[place] as usize..self.starts[place + 1] as usize]
    }
}

/// A direction from one body to another on the same spot: as if each lay at a point of its own
/// in an evenly scattered (R2) sequence, so that a heap opens out in every direction.
fn parting(from: u32, to: u32) -> Vector {
    let scattered = |index: u32| {
        let share = |step: u32| f64::from(index.wrapping_mul(step)) / f64::from(u32::MAX);
        Vector::new(share(0xc13f_a9a9), share(0x91e1_0da5))
    };
    (scattered(to) - scattered(from)).unit()
}
