//! Sharing bodies out among jobs, so that all that could touch are in the same one.
//!
//! The sets are a physics engine's islands, found by union-find.

use super::{RUN, Slot};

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

#[derive(Debug, Default)]
pub(super) struct Partition {
    /// Those that move, in order.
    movers: Vec<Slot>,
    /// For each of them, one of its island in a lower slot, or itself.
    parents: Vec<Slot>,
    /// For the first body of each island, how many it has, or 0 if it touches nothing.
    sizes: Vec<u32>,
    pub seats: Vec<Seat>,
    jobs: Vec<Vec<Slot>>,
    job_count: usize,
}

impl Partition {
    /// Divides the `movers` among `rows` slots, in a time that follows their number alone.
    pub fn divide<Contacts: ExactSizeIterator<Item = Slot>>(
        &mut self,
        (rows, movers_now): (usize, impl Iterator<Item = Slot>),
        contacts: impl Fn(Slot) -> Contacts,
    ) {
        let Self { movers, parents, sizes, seats, jobs, job_count } = self;
        movers.drain(..).for_each(|slot| seats[slot] = Seat::Absent);
        movers.extend(movers_now);
        seats.resize(rows, Seat::Absent);
        parents.resize(rows, Slot(0));
        sizes.resize(rows, 0);
        for &slot in &*movers {
            (seats[slot], parents[slot], sizes[slot]) = (Seat::Alone, slot, 0);
        }
        for &slot in &*movers {
            let mut own = root(parents, slot);
            for other in contacts(slot).filter(|&other| matches!(seats[other], Seat::Alone)) {
                let other = root(parents, other);
                parents[own.max(other)] = own.min(other);
                own = own.min(other);
            }
        }
        for &slot in &*movers {
            parents[slot] = parents[parents[slot]];
            sizes[parents[slot]] += u32::from(parents[slot] != slot || contacts(slot).len() > 0);
        }

        jobs.iter_mut().for_each(Vec::clear);
        *job_count = 0;
        let mut room = 0_usize;
        for &slot in &*movers {
            let job = match seats[parents[slot]] {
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

#[inline]
fn root(parents: &mut [Slot], Slot(mut at): Slot) -> Slot {
    while let Slot(parent) = parents[at as usize]
        && parent != at
    {
        parents[at as usize] = parents[parent as usize];
        at = parents[parent as usize].0;
    }
    Slot(at)
}
