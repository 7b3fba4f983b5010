//! Running a request file against a grid.
//!
//! A file is read once to check it, which also finds its layers and movers, and once more for
//! each pass. So bad input is refused before the first answer, and memory does not grow with the
//! file's length.

mod pass;

use std::sync::Arc;

use anyhow::{Context, Result};
use gridswarm::front_end::{Replay, Tally};
use gridswarm::vocabulary::Options;
use gridswarm::{Cell, Edit, Grid, IndexOptions, Request, RouteRef, Solver};

use super::options::{CLIMBING, changes_any, match_published_rules};
use super::requests::{Action, Ask, RequestFile, at_line};
use pass::Pass;

/// How to run a file.
#[derive(Clone, Default)]
pub struct Settings {
    /// What the flags say, for the lines that do not say otherwise.
    pub defaults: Arc<Options>,
    /// Prepare before the first request, and in a dynamic scenario again where that pays.
    pub prepare: bool,
    /// Leave published lengths uncompared even where the rules are theirs.
    pub no_check: bool,
}

/// What a file holds, known before it runs.
#[derive(Clone, Copy, Default)]
pub struct Contents {
    pub answers: u64,
    pub has_ids: bool,
    pub has_targets: bool,
    pub has_limits: bool,
    pub has_scenario_rows: bool,
    pub has_prepare: bool,
    pub has_links: bool,
    pub has_levels: bool,
    /// Whether a request cares about heights.
    pub has_climbing: bool,
    pub has_pays: bool,
}

/// The result for one start.
pub struct Answer<'a> {
    pub ask: &'a Ask,
    pub request: &'a Request<'static>,
    pub start: Cell,
    pub route: RouteRef<'a>,
    /// As it was when the request was answered.
    pub grid: &'a Grid,
}

/// Whoever takes a pass's answers, in input order.
pub trait Listener {
    fn answer(&mut self, answer: &Answer) -> Result<()>;

    /// Whether someone is watching, so that answers should come in small, steady portions.
    fn is_impatient(&self) -> bool {
        false
    }

    /// Called after each portion of answers.
    fn pause(&mut self) -> Result<()> {
        Ok(())
    }
}

/// A checked file, and the grid that each pass starts from.
pub struct Job<'f> {
    file: &'f mut RequestFile,
    grid: Grid,
    settings: Settings,
    contents: Contents,
    /// The index that `Settings::prepare` asks for.
    index: Option<IndexOptions>,
}

impl<'f> Job<'f> {
    /// Checks every line of `file`, and gives `grid` the layers and movers that the lines use.
    pub fn check(file: &'f mut RequestFile, mut grid: Grid, settings: Settings) -> Result<Self> {
        let path = file.path().to_owned();
        let mut contents = Contents::default();
        // A mover takes time and memory by the cell, so the lines are tried on a grid of one cell.
        let mut stand_in = Grid::new(1, 1)?;
        copy_definitions(&grid, &mut stand_in)?;
        let mut linked = grid.clone();
        file.for_each(&settings.defaults, &mut |step| {
            at_line(contents.check(&step.action, &mut stand_in, &mut linked), &path, step.line)
        })?;
        copy_definitions(&stand_in, &mut grid)?;
        let index = settings.prepare.then(|| settings.defaults.index(&grid));
        let index = index.transpose().context("--removable")?;
        Ok(Self { file, grid, settings, contents, index })
    }

    /// The map as it was loaded.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn contents(&self) -> Contents {
        self.contents
    }

    /// Runs the whole file once, from the map as it was loaded.
    pub fn run(&mut self, solver: &mut Solver, listener: &mut dyn Listener) -> Result<Tally> {
        let compare = !self.settings.no_check && match_published_rules(&self.settings.defaults);
        let replay = Replay::new(self.grid.clone(), self.index.clone(), compare);
        let mut pass = Pass::new(replay, solver, listener);
        self.file.for_each(&self.settings.defaults, &mut |step| pass.take(step))?;
        pass.finish()
    }
}

/// Gives `to` the layers, cost maps, link kinds and movers of `from`. They keep their order, and so their ids.
fn copy_definitions(from: &Grid, to: &mut Grid) -> Result<()> {
    to.set_cell_aspect(from.cell_aspect())?;
    from.layers().try_for_each(|(_, name)| to.add_layer(name).map(drop))?;
    from.cost_maps().try_for_each(|(_, name)| to.add_cost_map(name).map(drop))?;
    from.link_kinds().try_for_each(|(_, name)| to.add_link_kind(name).map(drop))?;
    from.movers().try_for_each(|(_, mover)| to.add_mover(mover.clone()).map(drop))?;
    Ok(())
}

impl Contents {
    /// `grid` stands in for the map. `linked` is a copy of the map, on which links are tried.
    fn check(&mut self, action: &Action, grid: &mut Grid, linked: &mut Grid) -> Result<()> {
        match action {
            Action::Ask(ask) => {
                _ = ask.valid_request(grid)?;
                self.answers += ask.starts().len() as u64;
                self.has_ids |= ask.id.is_some();
                self.has_targets |= ask.has_target();
                self.has_limits |= ask.has_limit();
                self.has_climbing |= changes_any(&ask.options, CLIMBING);
                self.has_pays |= changes_any(&ask.options, &["pays"]);
                self.has_scenario_rows |= ask.query.is_some();
            }
            Action::Edit(edit) if edit.rect().is_some() => {
                grid.apply(edit)?;
                self.has_levels |= matches!(edit, Edit::Level { .. });
            }
            Action::Edit(edit) => {
                linked.apply(edit)?;
                if let Edit::Link { kind: Some(kind), .. } = edit {
                    grid.add_link_kind(kind)?;
                }
                self.has_links = true;
            }
            Action::Patch(_) => {}
            Action::Prepare(options) => {
                _ = options.index(grid)?;
                self.has_prepare = true;
            }
        }
        Ok(())
    }
}
