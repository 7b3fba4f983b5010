//! Discs that share the ground. Nothing here knows of grids, orders or searches.
//!
//! A pass is a row of phases over the [columns](Bodies), each of which reads what those before it
//! have written:
//!
//! | Phase | Finds | In parallel over |
//! | --- | --- | --- |
//! | [bins] | where the bodies are | |
//! | [vicinity], [neighbours], [steering], [fan], [driving] | those near each body, and the move that it chooses | runs of slots |
//! | [islands] | the sets of bodies that could touch in this pass | runs, in part |
//! | [contacts] | the move that each body makes | islands |
//!
//! No result depends on how bodies are shared out, so any thread count gives the same bits.

mod bins;
mod bodies;
mod contacts;
mod driving;
mod fan;
mod half_plane;
mod islands;
mod lookahead;
mod neighbours;
mod steering;
mod vector;
mod vicinity;
mod walls;

use parking_lot::Mutex;

pub(crate) use self::bins::{Bins, Torus};
pub(crate) use self::bodies::{Bodies, Build, Gait, GivingWay, Site, Slot, Stance, Wish};
use self::bodies::{Columns, MOST_STRIDES};
use self::contacts::{Islands, Move, Steered};
pub(crate) use self::half_plane::HalfPlane;
use self::half_plane::nearest_within;
use self::islands::{Islets, Partition, Seat};
pub(crate) use self::lookahead::{Lookahead, Priced};
use self::neighbours::Neighbour;
pub(crate) use self::steering::Choice;
use self::steering::Steering;
pub(crate) use self::vector::{Vector, floor};
use self::vicinity::{Noticed, Vicinity};
pub(crate) use self::walls::{WallLimits, Walls};
use crate::cpu::{Vectors, vectorized, with_best_instructions};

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
    /// The same for all the neighbours of each, near and far.
    noticed: Noticed,
    noticed_ends: Vec<[usize; 2]>,
    /// For each slot of the run that moves, its index among the movers.
    indices: Vec<u8>,
    /// The sleepers that they disturb.
    woken: Vec<Slot>,
    islets: Islets,
}

impl Run {
    fn notice(&mut self, bodies: &Bodies, wishes: &[Wish], vicinities: &[Vicinity; 2]) {
        let Self { movers, noticed, noticed_ends, .. } = self;
        noticed.near.clear();
        noticed.far.clear();
        noticed_ends.clear();
        vectorized!(Vectors::widest(), |simd| {
            let columns = Columns::new(bodies, wishes);
            for &(slot, _) in &*movers {
                for vicinity in vicinities.iter().filter(|vicinity| !vicinity.is_empty()) {
                    vicinity.notice(simd, columns.row(slot), noticed);
                }
                noticed_ends.push([noticed.near.len(), noticed.far.len()]);
            }
        })
    }

    #[inline(always)]
    fn steer(&mut self, columns: Columns) {
        let Self { movers, choices, contacts, ends, noticed, noticed_ends, indices, woken, .. } =
            self;
        let (mut obstacles, mut first) = (Vec::new(), [0, 0]);
        let (near, far) = (&mut Vec::new(), &mut Vec::new());
        choices.clear();
        contacts.clear();
        ends.clear();
        indices.resize(RUN, 0);
        for (index, ((slot, walls), &end)) in movers.iter().zip(&*noticed_ends).enumerate() {
            let (body, woken_before) = (columns.row(*slot), woken.len());
            columns.measure(*body.position, &noticed.near[first[0]..end[0]], near);
            columns.measure(*body.position, &noticed.far[first[1]..end[1]], far);
            let mut choice = Steering { body, walls, near, far, columns }.choose(
                &mut obstacles,
                #[inline(always)]
                |near, other, is_near| {
                    if is_near && near.gap < MOST_STRIDES * (body.wish.stride + other.wish.stride) {
                        contacts.push(near);
                    }
                    if other.wish.is_asleep() && (near.yields || near.is_stacked) {
                        woken.push(near.slot);
                    }
                },
            );
            driving::drive(body, first == end, &mut choice);
            if !choice.restless && body.wish.last_shift == Vector::ZERO {
                woken.truncate(woken_before);
            }
            (indices[slot.0 as usize % RUN], first) = (index as u8, end);
            ends.push(contacts.len() as u32);
            choices.push(choice);
        }
    }

    fn find_islets(&mut self) {
        let (contacts, mut first) = (&self.contacts, 0);
        self.islets.find(self.movers.iter().zip(&self.ends).map(move |(&(slot, _), &end)| {
            (slot, &contacts[std::mem::replace(&mut first, end) as usize..end as usize])
        }));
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
    /// For each job of islands, what became of its members' moves.
    moves: Vec<Vec<Move>>,
    /// Only as many as are in use at once, so that they stay in the cache.
    spare_islands: Mutex<Vec<Islands>>,
}

impl Crowd {
    /// Makes room for `rows` slots.
    pub fn fit(&mut self, rows: usize) {
        self.wishes.resize(rows, Wish::ASLEEP);
        self.runs.resize_with(rows.div_ceil(RUN), Run::default);
    }

    /// Works out a move for each of the runs' movers.
    pub fn solve(&mut self, bodies: &Bodies, pass: Pass, threads: &mut impl Threads) {
        let Self { wishes, runs, vicinities, fast, partition, moves, spare_islands } = self;
        let all = (0..).map(Slot).zip(&bodies.build).filter(|(_, build)| build.radius > 0.0);
        let slots = |is_fast: Option<bool>| {
            let is_wanted = move |build| is_fast.is_none_or(|is| is == (pass.count_for(build) > 1));
            all.clone().filter_map(move |(slot, build)| is_wanted(build).then_some(slot))
        };
        if pass.number < 2 {
            let is_later = pass.number == 1;
            vicinities[0].fill(Columns::new(bodies, wishes), slots(is_later.then_some(false)));
            fast.clear();
            fast.extend(is_later.then(|| slots(Some(true))).into_iter().flatten());
        }
        vicinities[1].fill(Columns::new(bodies, wishes), fast.iter().copied());

        let busy = runs.iter_mut().filter(|run| !run.movers.is_empty());
        threads.for_each(busy, |run| {
            run.notice(bodies, wishes, vicinities);
            with_best_instructions(
                #[inline(always)]
                || run.steer(Columns::new(bodies, wishes)),
            );
            run.find_islets();
        });
        let busy = runs.iter().filter(|run| !run.movers.is_empty());
        partition.divide(wishes.len(), busy.map(|run| &run.islets));

        moves.resize_with(moves.len().max(partition.jobs().len()), Vec::new);
        // A jam is one island, which must not be left for last.
        let mut jobs: Vec<_> = moves.iter_mut().zip(partition.jobs()).collect();
        if let Some(largest) = (0..jobs.len()).max_by_key(|&job| jobs[job].1.len()) {
            jobs[..=largest].rotate_right(1);
        }
        threads.for_each(jobs.into_iter(), |(moves, members)| {
            let mut islands = spare_islands.lock().pop().unwrap_or_default();
            let steered = |&slot: &Slot| runs[slot.0 as usize / RUN].steered(slot, wishes);
            let (members, seats): (Vec<_>, _) =
                (members.iter().map(steered).collect(), &partition.seats[..]);
            let index_of = |slot: Slot| match seats[slot.0 as usize] {
                Seat::Member { index, .. } => Some(index),
                Seat::Absent | Seat::Alone => None,
            };
            with_best_instructions(
                #[inline(always)]
                || islands.solve(&members, Columns::new(bodies, wishes), index_of),
            );
            moves.clear();
            moves.extend(islands.moves());
            spare_islands.lock().push(islands);
        });
    }

    /// What the movers of one run chose, with the moves that they really make.
    #[inline]
    pub fn outcomes(&self, run: usize) -> impl Iterator<Item = (Slot, Choice)> {
        let Run { movers, choices, .. } = &self.runs[run];
        movers.iter().zip(choices).map(|((slot, walls), choice)| {
            let Move { shift, is_pushed } = match self.partition.seats[*slot] {
                Seat::Member { job, index } => self.moves[job as usize][index as usize],
                _ => Move {
                    shift: nearest_within(walls, choice.shift, Vector::ZERO),
                    is_pushed: false,
                },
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
