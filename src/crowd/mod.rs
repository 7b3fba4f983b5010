//! Discs that share the ground. Nothing here knows of grids, orders or searches.
//!
//! A pass is a row of phases over the [columns](Bodies), each of which reads what those before it
//! have written:
//!
//! | Phase | Finds | In parallel over |
//! | --- | --- | --- |
//! | [bins] | where the bodies are | |
//! | [neighbours], [steering], [driving] | those near each body, and the move that it chooses | runs of slots |
//! | [islands] | the sets of bodies that could touch in this pass | |
//! | [contacts] | the move that each body makes | islands |
//!
//! No result depends on how bodies are shared out, so any thread count gives the same bits.

mod bins;
mod bodies;
mod contacts;
mod driving;
mod half_plane;
mod islands;
mod lookahead;
mod neighbours;
mod steering;
mod vector;
mod walls;

pub(crate) use self::bins::{Bins, Circle, Torus};
use self::bodies::MOST_STRIDES;
pub(crate) use self::bodies::{Bodies, Build, Gait, GivingWay, Site, Slot, Stance, Wish};
use self::contacts::{Islands, Steered};
pub(crate) use self::half_plane::HalfPlane;
use self::half_plane::nearest_within;
use self::islands::{Partition, Seat};
pub(crate) use self::lookahead::{Lookahead, Priced};
use self::neighbours::{Neighbour, Vicinity};
pub(crate) use self::steering::Choice;
use self::steering::Steering;
pub(crate) use self::vector::{Vector, floor};
pub(crate) use self::walls::{WallLimits, Walls};

/// The slots of one parallel job.
pub(crate) const RUN: usize = 128;
/// No stride is longer than this, in cells: a body that would go farther takes several passes.
pub(crate) const LONGEST_STRIDE: f64 = 0.75;
const MOST_PASSES: f64 = 64.0;

/// How far beyond its edge a body with this stride must know the walls.
pub(crate) fn wall_reach(stride: f64) -> f64 {
    (MOST_STRIDES * stride).max(0.6)
}

/// Whatever shares jobs out among threads.
pub(crate) trait Threads {
    /// Calls `job` once for each item, in no set order.
    fn for_each<T: Send>(&mut self, items: impl Iterator<Item = T>, job: impl Fn(T) + Sync);
}

/// One of the parts that a step is cut into. Only those who are fast enough to need it take part.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pass {
    pub number: u32,
    /// Of the whole step.
    pub time: f64,
}

impl Pass {
    /// How many a body takes part in.
    #[inline]
    pub fn count_for(self, build: &Build) -> u32 {
        match build.speed * self.time {
            ..=LONGEST_STRIDE => 1,
            reach => (reach / LONGEST_STRIDE).ceil().min(MOST_PASSES) as u32,
        }
    }
}

/// What the phases find for one run of slots.
#[derive(Debug, Default)]
pub(crate) struct Run {
    /// Those that move in this pass, in order, and the walls near each.
    pub movers: Vec<(Slot, WallLimits)>,
    choices: Vec<Choice>,
    /// The neighbours that each could touch, one mover after another, and where each one's end.
    contacts: Vec<Neighbour>,
    ends: Vec<u32>,
    /// For each slot of the run that moves, its index among the movers.
    indices: Vec<u8>,
    /// The sleepers that they disturb.
    woken: Vec<Slot>,
}

impl Run {
    fn steer(&mut self, bodies: &Bodies, wishes: &[Wish], vicinities: &[Vicinity]) {
        let Self { movers, choices, contacts, ends, indices, woken } = self;
        let (mut found, mut neighbours) = (Vec::new(), Vec::new());
        choices.clear();
        contacts.clear();
        ends.clear();
        indices.resize(RUN, 0);
        for (index, (slot, walls)) in movers.iter().enumerate() {
            let body = bodies.row(*slot, wishes);
            found.clear();
            vicinities.iter().for_each(|vicinity| vicinity.notice(body, &mut found));
            neighbours::relate(body, &found, bodies, &mut neighbours);
            let mut choice =
                Steering { body, walls, neighbours: &neighbours, bodies, wishes }.choose();
            driving::drive(body, neighbours.is_empty(), &mut choice);
            let stirs = choice.restless || body.wish.last_shift != Vector::ZERO;
            for near in &neighbours {
                let stride = wishes[near.slot.0 as usize].stride;
                if near.gap < MOST_STRIDES * (body.wish.stride + stride) {
                    contacts.push(*near);
                }
                if stirs && !bodies.awake[near.slot] && (near.yields || near.is_stacked) {
                    woken.push(near.slot);
                }
            }
            indices[slot.0 as usize % RUN] = index as u8;
            ends.push(contacts.len() as u32);
            choices.push(choice);
        }
    }

    #[inline]
    fn steered(&self, slot: Slot, wishes: &[Wish]) -> Steered<'_> {
        let index = usize::from(self.indices[slot.0 as usize % RUN]);
        let Choice { shift, gait, .. } = &self.choices[index];
        let first = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        Steered {
            slot,
            wanted: *shift,
            rank: gait.giving_way.map_or(wishes[slot.0 as usize].rank, |way| way.rank),
            walls: &self.movers[index].1,
            contacts: &self.contacts[first as usize..self.ends[index] as usize],
        }
    }
}

/// The arrays of a pass, kept only to reuse their memory.
#[derive(Debug, Default)]
pub(crate) struct Crowd {
    /// The caller fills in these two for those who move. Any other's wish is [`Wish::ASLEEP`].
    pub wishes: Vec<Wish>,
    pub runs: Vec<Run>,
    /// In a first pass, all and none. In later ones, the slow and the fast.
    vicinities: [Vicinity; 2],
    fast: Vec<Slot>,
    partition: Partition,
    jobs: Vec<Islands>,
}

impl Crowd {
    /// Makes room for `rows` slots.
    pub fn fit(&mut self, rows: usize) {
        self.wishes.resize(rows, Wish::ASLEEP);
        self.runs.resize_with(rows.div_ceil(RUN), Run::default);
    }

    /// Works out a move for each of the runs' movers.
    pub fn solve(&mut self, bodies: &Bodies, pass: Pass, threads: &mut impl Threads) {
        let Self { wishes, runs, vicinities, fast, partition, jobs } = self;
        let all = (0..).map(Slot).zip(&bodies.build).filter(|(_, build)| build.radius > 0.0);
        let slots = |is_fast: Option<bool>| {
            let is_wanted = move |build| is_fast.is_none_or(|is| is == (pass.count_for(build) > 1));
            all.clone().filter_map(move |(slot, build)| is_wanted(build).then_some(slot))
        };
        if pass.number < 2 {
            let is_later = pass.number == 1;
            vicinities[0].fill(bodies, wishes, slots(is_later.then_some(false)));
            fast.clear();
            fast.extend(is_later.then(|| slots(Some(true))).into_iter().flatten());
        }
        vicinities[1].fill(bodies, wishes, fast.iter().copied());

        let busy = runs.iter_mut().filter(|run| !run.movers.is_empty());
        threads.for_each(busy, |run| run.steer(bodies, wishes, vicinities));

        let steered = |slot: Slot| runs[slot.0 as usize / RUN].steered(slot, wishes);
        let movers = runs.iter().flat_map(|run| &run.movers).map(|&(slot, _)| slot);
        partition.divide((wishes.len(), movers), |slot| {
            steered(slot).contacts.iter().map(|near| near.slot)
        });

        jobs.resize_with(jobs.len().max(partition.jobs().len()), Islands::default);
        threads.for_each(jobs.iter_mut().zip(partition.jobs()), |(islands, members)| {
            let index_of = |slot| match partition.seats[slot] {
                Seat::Member { index, .. } => Some(index as usize),
                Seat::Absent | Seat::Alone => None,
            };
            islands.clear();
            members.iter().for_each(|&slot| islands.add(steered(slot), (bodies, wishes), index_of));
            islands.solve();
        });
    }

    /// What the movers of one run chose, with the moves that they really make.
    #[inline]
    pub fn outcomes(&self, run: usize) -> impl Iterator<Item = (Slot, Choice)> {
        let Run { movers, choices, .. } = &self.runs[run];
        movers.iter().zip(choices).map(|((slot, walls), choice)| {
            let (shift, is_pushed) = match self.partition.seats[*slot] {
                Seat::Member { job, index } => self.jobs[job as usize].shift(index as usize),
                _ => (nearest_within(walls, choice.shift, Vector::ZERO), false),
            };
            let restless = choice.restless || is_pushed || shift != Vector::ZERO;
            (*slot, Choice { shift, restless, ..*choice })
        })
    }

    /// Ends a pass: wakes those who were disturbed, and clears the wishes of those who sleep.
    pub fn finish(&mut self, awake: &mut [bool]) {
        for run in &mut self.runs {
            for (slot, _) in run.movers.drain(..).filter(|&(slot, _)| !awake[slot.0 as usize]) {
                self.wishes[slot] = Wish::ASLEEP;
            }
        }
        self.runs
            .iter_mut()
            .flat_map(|run| run.woken.drain(..))
            .for_each(|slot| awake[slot.0 as usize] = true);
    }
}
