//! Sharing bodies out among jobs, so that all that could touch are in the same one.
//!
//! The sets are a physics engine's islands, found by union-find.

use super::RUN;

const ALONE: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(super) struct Partition {
    /// For each body, one of its island with a lower index, or itself.
    parents: Vec<u32>,
    /// For the first body of each island, how many it has, and later its job.
    sizes: Vec<u32>,
    /// For each body, its job and its place in that.
    places: Vec<(u32, u32)>,
    jobs: Vec<Vec<u32>>,
    job_count: usize,
}

impl Partition {
    /// Divides `count` bodies. One without `contacts` is in no job.
    pub fn divide<Contacts: Iterator<Item = u32>>(
        &mut self,
        count: usize,
        contacts: impl Fn(u32) -> Contacts,
    ) {
        let Self { parents, sizes, places, jobs, job_count } = self;
        parents.clear();
        parents.extend(0..count as u32);
        for index in 0..count as u32 {
            let mut own = root(parents, index);
            for other in contacts(index) {
                let other = root(parents, other);
                parents[own.max(other) as usize] = own.min(other);
                own = own.min(other);
            }
        }
        sizes.clear();
        sizes.resize(count, 0);
        for index in 0..count {
            parents[index] = parents[parents[index] as usize];
            sizes[parents[index] as usize] += 1;
        }

        jobs.iter_mut().for_each(Vec::clear);
        places.clear();
        *job_count = 0;
        let mut room = 0_usize;
        for (index, &first) in (0..).zip(&*parents) {
            let size = sizes[first as usize] as usize;
            let job = match first == index {
                true if size == 1 => {
                    places.push((ALONE, 0));
                    continue;
                }
                true => {
                    if room == 0 {
                        (room, *job_count) = (RUN, *job_count + 1);
                        jobs.resize_with(jobs.len().max(*job_count), Vec::new);
                    }
                    room = room.saturating_sub(size);
                    *job_count as u32 - 1
                }
                false => places[first as usize].0,
            };
            places.push((job, jobs[job as usize].len() as u32));
            jobs[job as usize].push(index);
        }
    }

    pub fn job_count(&self) -> usize {
        self.job_count
    }

    pub fn members(&self, job: usize) -> &[u32] {
        &self.jobs[job]
    }

    /// A body's job and its place in that, unless it can touch no other.
    #[inline]
    pub fn place(&self, index: u32) -> Option<(usize, usize)> {
        let (job, place) = self.places[index as usize];
        (job != ALONE).then_some((job as usize, place as usize))
    }
}

#[inline]
fn root(parents: &mut [u32], mut index: u32) -> u32 {
    while parents[index as usize] != index {
        parents[index as usize] = parents[parents[index as usize] as usize];
        index = parents[index as usize];
    }
    index
}
