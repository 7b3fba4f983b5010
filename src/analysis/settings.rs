//! What an analysis measures.

use std::sync::Arc;

use crate::formats::MapOptions;
use crate::{Corners, Error, Grid, Method, Mover, Request, Solver};

/// What to measure on maps and scenarios. A scenario gets one run for each corner
/// rule, method and choice of preparing.
#[derive(Clone, Debug)]
#[must_use]
pub struct Analysis {
    pub(super) map_options: MapOptions,
    pub(super) all_formats: bool,
    pub(super) methods: Vec<Method>,
    pub(super) corners: Vec<Corners>,
    pub(super) prepared: Vec<bool>,
    pub(super) labels: bool,
    pub(super) sizes: Vec<u32>,
    pub(super) check: bool,
    pub(super) repeat: u32,
    pub(super) sample: u64,
    pub(super) grain: Grain,
    pub(super) flags: String,
    pool: Option<Arc<rayon::ThreadPool>>,
}

/// What a row stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Grain {
    /// A run of a scenario with its map, or a map that has no scenario.
    Run,
    /// The queries of a run that share a bucket.
    Bucket,
    /// One query of a run.
    Query,
}

impl Default for Analysis {
    fn default() -> Self {
        Self::new()
    }
}

impl Analysis {
    /// One unprepared run of every query, by the default method and rules.
    pub fn new() -> Self {
        Self {
            map_options: MapOptions::new(),
            all_formats: false,
            methods: vec![Method::Auto],
            corners: vec![Corners::Strict],
            prepared: vec![false],
            labels: false,
            sizes: vec![2, 4],
            check: true,
            repeat: 1,
            sample: u64::MAX,
            grain: Grain::Run,
            flags: String::new(),
            pool: None,
        }
    }

    /// How to read the maps.
    pub fn map_options(self, map_options: MapOptions) -> Self {
        Self { map_options, ..self }
    }

    /// Whether folders yield maps of every format, and not only `.map`, `.png` and `.tmx` files.
    pub fn all_formats(self, all_formats: bool) -> Self {
        Self { all_formats, ..self }
    }

    /// The methods to run.
    pub fn methods(self, methods: impl IntoIterator<Item = Method>) -> Self {
        Self { methods: distinct(methods), ..self }
    }

    /// The corner rules to run. Maps are measured by the first.
    pub fn corners(self, corners: impl IntoIterator<Item = Corners>) -> Self {
        Self { corners: distinct(corners), ..self }
    }

    /// Whether runs have an index: `[false]`, `[true]`, or `[false, true]` for a run of each.
    pub fn prepared(self, prepared: impl IntoIterator<Item = bool>) -> Self {
        Self { prepared: distinct(prepared), ..self }
    }

    /// Whether the runs that have an index ask for [hub labels](crate::IndexOptions::labels) in it.
    pub fn labels(self, labels: bool) -> Self {
        Self { labels, ..self }
    }

    /// The sides of the larger square units whose reach is measured, which are 2 and 4 at first.
    pub fn sizes(self, sides: impl IntoIterator<Item = u32>) -> Self {
        let mut sizes: Vec<_> = sides.into_iter().collect();
        sizes.sort_unstable();
        sizes.dedup();
        Self { sizes, ..self }
    }

    /// Whether to compare costs with published lengths, where the rules are theirs.
    pub fn check(self, check: bool) -> Self {
        Self { check, ..self }
    }

    /// Makes each run this many passes, and at least one. A query's time is then its least, and
    /// wall times are those of the fastest pass.
    pub fn repeat(self, passes: u32) -> Self {
        Self { repeat: passes.max(1), ..self }
    }

    /// Runs at most this many queries of a scenario, evenly spaced through it, and all its patches.
    pub fn sample(self, queries: u64) -> Self {
        Self { sample: queries, ..self }
    }

    /// What a row stands for.
    pub fn grain(self, grain: Grain) -> Self {
        Self { grain, ..self }
    }

    /// The text of the `flags` column: how the analysis was asked for, in the caller's words.
    pub fn flags(self, flags: impl Into<String>) -> Self {
        Self { flags: flags.into(), ..self }
    }

    /// Searches on this pool instead of rayon's global one.
    pub fn pool(self, pool: Arc<rayon::ThreadPool>) -> Self {
        Self { pool: Some(pool), ..self }
    }

    /// Refuses a bad method or size, which would otherwise be blamed on every file.
    pub fn validate(&self) -> Result<(), Error> {
        let grid = Grid::new(1, 1)?;
        for &method in &self.methods {
            Request::new((0, 0), (0, 0)).method(method).validate(&grid)?;
        }
        for &side in &self.sizes {
            grid.clone().add_mover(Mover::new().size(side, side))?;
        }
        Ok(())
    }

    pub(super) fn solver(&self) -> Solver {
        self.pool.clone().map_or_else(Solver::new, Solver::with_pool)
    }
}

/// Two runs of one kind could not be told apart.
fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut kept, item| {
        kept.extend((!kept.contains(&item)).then_some(item));
        kept
    })
}
