//! What the run reports, in memory that does not grow with its length.

use std::collections::BTreeMap;

use gridswarm::Route;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    /// The requests answered; a squad's is one.
    pub requests: u64,
    pub trees_felled: u64,
    pub waits: Histogram,
    /// A hash of every result and the tick that it came on.
    pub digest: u64,
}

impl Record {
    pub fn add(&mut self, tick: u64, asker: u64, waited: u64, routes: &[Route]) {
        let bytes = postcard::to_stdvec(&(tick, asker, routes)).expect("plain data serializes");
        self.digest = XxHash3_64::oneshot_with_seed(self.digest, &bytes);
        self.requests += 1;
        self.waits.add(waited);
    }
}

/// How often each value was seen.
#[derive(Default, Serialize, Deserialize)]
pub struct Histogram(BTreeMap<u64, u64>);

impl Histogram {
    pub fn add(&mut self, value: u64) {
        *self.0.entry(value).or_default() += 1;
    }

    /// The least value that `percent` in 100 of those seen do not exceed; 0 if there are none.
    pub fn percentile(&self, percent: u64) -> u64 {
        let (rank, mut seen) = ((self.0.values().sum::<u64>() * percent).div_ceil(100), 0);
        let reached = self.0.iter().find(|&(_, count)| {
            seen += count;
            seen >= rank
        });
        reached.map_or(0, |(&value, _)| value)
    }
}
