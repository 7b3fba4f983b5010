//! Discs that share the ground. Nothing here knows of grids, orders or searches.
//!
//! A step is a row of phases, each of which fills arrays of its own from those before it:
//!
//! | Phase | Fills | In parallel over |
//! | --- | --- | --- |
//! | [bins] | a spatial hash of the bodies | |
//! | [neighbours], [steering] | those near each body, and the move that it chooses | runs of bodies |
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
mod neighbours;
mod steering;
mod vector;
mod walls;

pub(crate) use self::bins::{Bins, Disc};
use self::body::MOST_STRIDES;
pub(crate) use self::body::{Body, Choice, Gait};
use self::contacts::Islands;
pub(crate) use self::half_plane::HalfPlane;
use self::half_plane::nearest_within;
use self::islands::Partition;
pub(crate) use self::lookahead::{Ground, Lookahead};
use self::neighbours::Run;
pub(crate) use self::vector::{Vector, floor};
pub(crate) use self::walls::{WallLimits, Walls};

/// In cells. A walker of the usual size then looks into three by three bins.
const BIN_WIDTH: f64 = 2.0;
/// The bodies of one parallel job.
pub(crate) const RUN: usize = 128;
/// No stride is longer than this, in cells: a longer step is cut into several.
pub(crate) const LONGEST_STRIDE: f64 = 0.75;

/// How far beyond its edge a body with this stride must know the walls.
pub(crate) fn wall_reach(stride: f64) -> f64 {
    (MOST_STRIDES * stride).max(0.6)
}

/// Whatever shares jobs out among threads.
pub(crate) trait Threads {
    /// Calls `job` once for each item, in no set order.
    fn for_each<T: Send>(&mut self, items: impl Iterator<Item = T>, job: impl Fn(T) + Sync);
}

/// The arrays of a step, kept only to reuse their memory.
#[derive(Debug, Default)]
pub(crate) struct Crowd {
    pub bodies: Vec<Body>,
    /// The [`disc`](Body::disc) of each.
    pub discs: Vec<Disc>,
    bins: Bins,
    runs: Vec<Run>,
    partition: Partition,
    jobs: Vec<Islands>,
}

impl Crowd {
    /// Works out a move for each of the `bodies`.
    pub fn step(&mut self, threads: &mut impl Threads) {
        let Self { bodies, discs, bins, runs, partition, jobs } = self;
        bins.fill(BIN_WIDTH, discs);

        runs.resize_with(bodies.len().div_ceil(RUN), Run::default);
        threads.for_each(runs.iter_mut().enumerate(), |(number, run)| {
            run.steer(number * RUN, bodies, bins);
        });

        let contacts = |index: u32| runs[index as usize / RUN].contacts_of(index as usize % RUN);
        // Both bodies know of a contact, unless they are in a heap.
        partition.divide(bodies.len(), |index| {
            let once =
                contacts(index).iter().filter(move |near| near.index < index || near.gap < 0.0);
            once.map(|near| near.index)
        });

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
        let visit = |disc: &Disc| visit(disc.index as usize, &self.bodies[disc.index as usize]);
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
