//! Sharing bodies out among jobs, so that all that could touch are in the same one.
//!
//! The sets are a physics engine's islands, found by union-find.

use super::neighbours::Neighbour;
use super::{RUN, Slot};
use crate::union_find::UnionFind;

/// Where a body's move is worked out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Seat {
    /// It does not move in this step.
    #[default]
    Absent,
    /// It can touch no other.
    Alone,
    Member {
        job: u32,
        index: u32,
    },
}

/// The islands of one run of slots, as far as it can tell by itself. Runs find theirs in parallel, which
/// leaves little to do for all together.
#[derive(Debug, Default)]
pub(super) struct Islets {
    /// Each mover, the first of its islet, and whether it could touch anything.
    movers: Vec<(Slot, Slot, bool)>,
    /// Its contacts with other runs.
    ties: Vec<[Slot; 2]>,
}

impl Islets {
    /// The `movers` are those of one run, in order, each with those that it could touch.
    pub fn find<'a>(&mut self, movers: impl Iterator<Item = (Slot, &'a [Neighbour])> + Clone) {
        const ROWS: u32 = RUN as u32;
        let (mut islets, mut moves) = (UnionFind::new(RUN), [false; RUN]);
        movers.clone().for_each(|(slot, _)| moves[slot.0 as usize % RUN] = true);
        self.ties.clear();
        for (slot, contacts) in movers.clone() {
            let mut own = islets.root(slot.0 % ROWS);
            for &Neighbour { slot: other, .. } in contacts {
                let row = other.0 % ROWS;
                if other.0 / ROWS != slot.0 / ROWS {
                    self.ties.push([slot, other]);
                } else if !islets.is_under(row, own) && moves[row as usize] {
                    islets.unite(own, row);
                    own = islets.root(own);
                }
            }
        }
        self.movers.clear();
        self.movers.extend(movers.map(|(slot, contacts)| {
            let first = Slot(slot.0 / ROWS * ROWS + islets.root(slot.0 % ROWS));
            (slot, first, !contacts.is_empty())
        }));
    }
}

#[derive(Debug, Default)]
pub(super) struct Partition {
    /// Those that move, in order.
    movers: Vec<Slot>,
    /// Each is named by its first body. The entries of those who do not move mean nothing.
    islands: UnionFind,
    /// For the first body of each island, how many it has, or 0 if it touches nothing.
    sizes: Vec<u32>,
    pub seats: Vec<Seat>,
    jobs: Vec<Vec<Slot>>,
    job_count: usize,
}

impl Partition {
    /// Divides the movers of some `runs` among `rows` slots, in a time that follows their number alone.
    pub fn divide<'a>(&mut self, rows: usize, runs: impl Iterator<Item = &'a Islets> + Clone) {
        let Self { movers, islands, sizes, seats, jobs, job_count } = self;
        movers.drain(..).for_each(|slot| seats[slot] = Seat::Absent);
        seats.resize(rows, Seat::Absent);
        sizes.resize(rows, 0);
        if islands.len() != rows {
            *islands = UnionFind::new(rows);
        }
        for run in runs.clone() {
            for &(slot, first, touches) in &run.movers {
                movers.push(slot);
                islands.attach(slot.0, first.0);
                (seats[slot], sizes[slot]) = (Seat::Alone, touches.into());
            }
        }
        for run in runs {
            for &[one, other] in run.ties.iter().filter(|tie| matches!(seats[tie[1]], Seat::Alone))
            {
                islands.unite(one.0, other.0);
            }
        }
        for &slot in &*movers {
            let first = Slot(islands.root(slot.0));
            islands.attach(slot.0, first.0);
            sizes[first] += u32::from(first != slot);
        }

        jobs.iter_mut().for_each(Vec::clear);
        *job_count = 0;
        let mut room = 0_usize;
        for &slot in &*movers {
            let job = match seats[Slot(islands.root(slot.0))] {
                Seat::Member { job, .. } => job,
                _ if sizes[slot] == 0 => continue,
                _ => {
                    if room == 0 {
                        (room, *job_count) = (RUN, *job_count + 1);
                        jobs.resize_with(jobs.len().max(*job_count), Vec::new);
                    }
                    room = room.saturating_sub(sizes[slot] as usize);
                    *job_count as u32 - 1
                }
            };
            seats[slot] = Seat::Member { job, index: jobs[job as usize].len() as u32 };
            jobs[job as usize].push(slot);
        }
    }

    pub fn jobs(&self) -> &[Vec<Slot>] {
        &self.jobs[..self.job_count]
    }
}
