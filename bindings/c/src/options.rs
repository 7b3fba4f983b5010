//! What a request asks for besides its ends.

use std::ffi::c_char;

use gridswarm::vocabulary::{JsonObject, Options, Target};
use gridswarm::{Cell, Grid, MoverId, Request};

use crate::arguments::{Growable, array, create, free, read, text};
use crate::error::{GsResult, Outcome, guard, misuse};
use crate::grid::GsGrid;
use crate::values::{GsCell, GsRect};

/// A kind of unit and how to search for it, for one grid and its clones. It never changes.
pub struct GsOptions {
    pub(crate) named: Options,
    pub(crate) mover: MoverId,
    /// A request that has them, with every name looked up, unless they were made without a grid.
    model: Option<Request<'static>>,
}

fn parse(json: &str) -> Outcome<Options> {
    let mut options = Options::new();
    JsonObject::parse(json)?.rest().try_for_each(|(key, value)| options.set_json(key, value))?;
    Ok(options)
}

impl GsOptions {
    /// The caller's options, if they are for `grid`, or the defaults.
    pub(crate) unsafe fn on<'a>(options: *const Self, grid: &Grid) -> Outcome<&'a Self> {
        static DEFAULTS: GsOptions =
            GsOptions { named: Options::new(), mover: MoverId::DEFAULT, model: None };
        let Some(options) = (unsafe { options.as_ref() }) else { return Ok(&DEFAULTS) };
        let model = options.model.as_ref();
        model
            .ok_or_else(|| misuse("options that were made without a grid are for a simulation"))?
            .validate(grid)?;
        Ok(options)
    }

    pub(crate) fn apply(&self, request: Request<'static>) -> Request<'static> {
        self.model.iter().fold(request, gridswarm::front_end::with_options_of)
    }
}

/// Reads options from a JSON object with the keys of a request file, such as
/// {"size": [2, 2], "blocked_by": ["water"], "max": 1.5, "partial": true}.
///
/// The grid gains their mover if it is new, so peers make the same options in the same order, and
/// before preparing. Options are refused by a grid that lacks their mover or layers.
///
/// `grid` is NULL for options that only a simulation's units and orders take.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_options_new(
    grid: *mut GsGrid,
    json: *const c_char,
    out: *mut *mut GsOptions,
) -> GsResult {
    guard(|| unsafe {
        create(out, || {
            let named = parse(text(json, "json")?)?;
            let Some(GsGrid(grid)) = grid.as_mut() else {
                return Ok(GsOptions { named, mover: MoverId::DEFAULT, model: None });
            };
            // On a clone, so that a refusal adds no mover. A list takes every option of a goal.
            let (mut gaining, cell) = (grid.clone(), Cell::default());
            let goal = named.goal(&Target::Cells(vec![cell]), grid)?;
            let model = named.request(Request::new(cell, goal), &mut gaining)?;
            model.validate(&gaining)?;
            named.index(grid).map(drop)?;
            let mover = gaining.add_mover(named.mover(grid)?)?;
            *grid = gaining;
            Ok(GsOptions { named, mover, model: Some(model) })
        })
    })
}

/// Frees them. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs_options_free(options: *mut GsOptions) {
    unsafe { free(options) }
}

/// Which field of a GsGoal counts.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum GsGoalKind {
    /// One position.
    Cell = 0,
    /// Any cell of a rectangle.
    Rect = 1,
    /// Any cell of a list.
    Cells = 2,
    /// Any cell of a layer.
    Layer = 3,
}

/// What a unit makes for. The options `min`, `max` and `sight` say how near it must come.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GsGoal {
    pub size: usize,
    /// A GsGoalKind.
    pub kind: u32,
    pub cell: GsCell,
    pub rect: GsRect,
    pub cells: *const GsCell,
    pub cell_count: usize,
    /// The layer's name.
    pub layer: *const c_char,
}

unsafe impl Growable for GsGoal {}

impl GsGoal {
    pub(crate) unsafe fn target(goal: *const Self) -> Outcome<Target> {
        use GsGoalKind::*;
        let goal = unsafe { read(goal, "goal") }?;
        Ok(match [Cell, Rect, Cells, Layer].get(goal.kind as usize) {
            Some(Cell) => Target::Cell(goal.cell.into()),
            Some(Rect) => Target::Rect(goal.rect.into()),
            Some(Cells) => {
                let cells = unsafe { array(goal.cells, goal.cell_count, "goal->cells") }?;
                Target::Cells(cells.iter().map(|&cell| cell.into()).collect())
            }
            Some(Layer) => Target::Layer(unsafe { text(goal.layer, "goal->layer") }?.into()),
            None => return Err(misuse(format!("{} is no GsGoalKind", goal.kind))),
        })
    }
}
