//! What a pass did, in numbers.

use std::collections::BTreeMap;
use std::time::Duration;

use gridswarm::{Grid, Status};

use super::Answer;

/// How many differences are kept to be shown.
const EXAMPLES: usize = 5;

#[derive(Default)]
pub struct Tally {
    pub statuses: BTreeMap<Status, u64>,
    pub work: u64,
    pub edits: u64,
    pub preparations: u64,
    pub solve_time: Duration,
    pub edit_time: Duration,
    pub prepare_time: Duration,
    /// The grid's memory at the end.
    pub grid_bytes: usize,
    /// The memory of the largest index.
    pub index_bytes: usize,
    /// Whether costs are held against published lengths.
    pub compares: bool,
    pub compared: u64,
    pub differences: u64,
    pub first_differences: Vec<Difference>,
    /// Scenario rows that start or end on a solid cell. They are not compared.
    pub solid_ends: u64,
}

/// A cost that is not the published length. `None` means no path.
pub struct Difference {
    pub line: u64,
    pub cost: Option<f64>,
    pub published: Option<f64>,
}

impl Tally {
    pub(super) fn new(compares: bool) -> Self {
        Self { compares, ..Self::default() }
    }

    pub fn answers(&self) -> u64 {
        self.statuses.values().sum()
    }

    /// The tally of the pass that took less time.
    pub fn or_faster(self, other: Option<Self>) -> Self {
        other.filter(|other| other.total_time() < self.total_time()).unwrap_or(self)
    }

    fn total_time(&self) -> Duration {
        self.solve_time + self.edit_time + self.prepare_time
    }

    pub(super) fn count(&mut self, answer: &Answer, grid: &Grid) {
        *self.statuses.entry(answer.route.status()).or_default() += 1;
        self.work += answer.route.work();

        let Some(query) = answer.ask.query else { return };
        let is_solid = |cell| grid.tile(cell).is_some_and(|tile| tile.solid);
        if is_solid(query.start()) || is_solid(query.goal()) {
            self.solid_ends += 1;
        } else if let Some(published) = query.published().filter(|_| self.compares) {
            self.compared += 1;
            let cost = answer.route.cost();
            if !published.agrees_with(cost) {
                self.differences += 1;
                if self.first_differences.len() < EXAMPLES {
                    self.first_differences.push(Difference {
                        line: answer.line,
                        cost,
                        published: published.length(),
                    });
                }
            }
        }
    }
}
