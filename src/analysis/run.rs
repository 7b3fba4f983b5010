//! One run of a scenario, and its statistics.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Record, Tally, columns};
use crate::formats::Query;
use crate::{Corners, Method, Stats, Status};

/// A scenario as one method answered it, under one corner rule, prepared or not.
#[derive(Debug)]
pub struct Run {
    pub(super) scenario: PathBuf,
    pub(super) family: String,
    pub(super) setup: Setup,
    /// The wall time in searches of each pass, from the least.
    pub(super) pass_seconds: Vec<f64>,
    pub(super) tally: Tally,
    /// What the workers' arenas grew to.
    pub(super) search_bytes: usize,
    pub(super) answers: Vec<Sample>,
    /// One for each answer if rows are queries, and otherwise none.
    pub(super) details: Vec<Detail>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Setup {
    pub method: Method,
    pub corners: Corners,
    pub is_prepared: bool,
}

/// What is kept of every answer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub bucket: u32,
    pub cost: Option<f64>,
    /// The cost that an exact method finds.
    pub cheapest: Option<f64>,
    pub work: u64,
    pub nanos: u64,
}

#[derive(Debug)]
pub(super) struct Detail {
    pub line: u64,
    pub query: Query,
    pub status: Status,
    pub stats: Stats,
}

/// Some answers in a few numbers.
pub(super) struct Group {
    pub queries: usize,
    /// Of those that have a path.
    pub mean_cost: Option<f64>,
    pub work: u64,
    /// The nanoseconds of a query at each of `PERCENTILES`, if there is a query.
    pub times: Option<[u64; 4]>,
}

const PERCENTILES: [usize; 4] = [50, 90, 99, 100];

impl Group {
    pub fn of(answers: &[Sample]) -> Self {
        let mut nanos: Vec<_> = answers.iter().map(|answer| answer.nanos).collect();
        nanos.sort_unstable();
        let time = |percent: usize| nanos[(nanos.len() * percent).div_ceil(100) - 1];
        Self {
            queries: answers.len(),
            mean_cost: mean(answers.iter().filter_map(|answer| answer.cost)),
            work: answers.iter().map(|answer| answer.work).sum(),
            times: (!nanos.is_empty()).then(|| PERCENTILES.map(time)),
        }
    }
}

pub(super) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0_u64), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / count as f64)
}

impl Run {
    /// The columns for the whole run.
    pub fn summary(&self) -> Record {
        columns::run(Some(self))
    }

    /// The columns for each bucket.
    pub fn buckets(&self) -> impl Iterator<Item = Record> + use<> {
        let mut buckets = BTreeMap::<_, Vec<_>>::new();
        self.answers
            .iter()
            .for_each(|answer| buckets.entry(answer.bucket).or_default().push(*answer));
        buckets.into_iter().map(|(bucket, all)| columns::bucket(Some((bucket, &Group::of(&all)))))
    }

    /// The columns for each query. Unless the grain is [`Grain::Query`](super::Grain::Query), only
    /// `bucket`, `cost`, `cheapest`, `work` and `nanoseconds` are filled.
    pub fn queries(&self) -> impl Iterator<Item = Record> {
        let answers = self.answers.iter().enumerate();
        answers.map(|(index, answer)| columns::query(Some((answer, self.details.get(index)))))
    }

    /// The counts and times of its fastest pass.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// Each query's cost, or `None` without a path.
    pub fn costs(&self) -> impl Iterator<Item = Option<f64>> {
        self.answers.iter().map(|answer| answer.cost)
    }

    pub(super) fn median_seconds(&self) -> f64 {
        let (all, count) = (&self.pass_seconds, self.pass_seconds.len());
        all[(count - 1) / 2].midpoint(all[count / 2])
    }

    /// The share by which the slowest pass took longer than the fastest, if there are several.
    pub(super) fn spread(&self) -> Option<f64> {
        let [least, .., most] = self.pass_seconds[..] else { return None };
        (least > 0.0).then(|| most / least - 1.0)
    }

    /// For an inexact method, the share by which each path costs more than a cheapest that is not free.
    pub(super) fn excesses(&self) -> impl Iterator<Item = f64> {
        self.answers.iter().filter(|_| !self.setup.method.is_exact()).filter_map(|answer| {
            let ratio = answer.cost? / answer.cheapest.filter(|cheapest| *cheapest > 0.0)?;
            // Methods round differently, so an equally cheap path can come out a hair cheaper.
            Some((ratio - 1.0).max(0.0))
        })
    }
}
