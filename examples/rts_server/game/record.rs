//! What the run reports, in memory that does not grow with its length.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub trees_felled: u64,
    pub links_taken: u64,
    pub deaths: u64,
    /// The ticks that each unit waited for each of its paths.
    pub waits: Histogram,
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
