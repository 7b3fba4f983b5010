//! What a pass did, in numbers.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use crate::formats::Query;
use crate::{Grid, Method, RouteRef, Status};

/// How many differences are kept to be shown.
const EXAMPLES: usize = 5;

/// What a [`Replay`](super::Replay) did.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// The answers by status.
    pub statuses: BTreeMap<Status, u64>,
    /// The methods that really ran, in the order that they first did.
    pub methods: Vec<Method>,
    /// The work of all searches.
    pub work: u64,
    /// Edits and patches applied.
    pub edits: u64,
    /// Indexes built.
    pub preparations: u64,
    /// Wall time in searches.
    pub solve_time: Duration,
    /// Wall time in edits.
    pub edit_time: Duration,
    /// Wall time in building indexes.
    pub prepare_time: Duration,
    /// The grid's memory at the end.
    pub grid_bytes: usize,
    /// The memory of the largest index.
    pub index_bytes: usize,
    /// Whether costs are held against published lengths.
    pub compares: bool,
    /// Published lengths compared.
    pub compared: u64,
    /// Those that differ.
    pub differences: u64,
    /// The first few of them.
    pub first_differences: Vec<Difference>,
    /// Scenario rows that start or end on a solid cell. They are not compared.
    pub solid_ends: u64,
}

/// A cost that is not the published length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The scenario's line.
    pub line: u64,
    /// The cost found, or `None` for no path.
    pub cost: Option<f64>,
    /// The published length, likewise.
    pub published: Option<f64>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let length = |length: Option<f64>| length.map_or("no path".into(), |it| format!("{it:.4}"));
        write!(f, "found {}, published {}", length(self.cost), length(self.published))
    }
}

impl Tally {
    /// How many answers were given.
    pub fn answers(&self) -> u64 {
        self.statuses.values().sum()
    }

    /// The tally of the pass that took less time.
    #[must_use]
    pub fn or_faster(self, other: Option<Self>) -> Self {
        other.filter(|other| other.total_time() < self.total_time()).unwrap_or(self)
    }

    fn total_time(&self) -> Duration {
        self.solve_time + self.edit_time + self.prepare_time
    }

    pub(super) fn count(&mut self, route: &RouteRef, row: Option<(u64, Query)>, grid: &Grid) {
        *self.statuses.entry(route.status()).or_default() += 1;
        let new = route.stats().method.filter(|method| !self.methods.contains(method));
        self.methods.extend(new);
        self.work += route.work();

        let Some((line, query)) = row else { return };
        let is_solid = |cell| grid.tile(cell).is_some_and(|tile| tile.solid);
        if is_solid(query.start()) || is_solid(query.goal()) {
            self.solid_ends += 1;
        } else if let Some(published) = query.published().filter(|_| self.compares) {
            self.compared += 1;
            let cost = route.cost();
            if !published.agrees_with(cost) {
                self.differences += 1;
                if self.first_differences.len() < EXAMPLES {
                    let published = published.length();
                    self.first_differences.push(Difference { line, cost, published });
                }
            }
        }
    }
}
