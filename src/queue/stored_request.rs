//! Requests without closures, which can wait and be saved.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Context;
use crate::error::Error;
use crate::geometry::{Cell, Rect};
use crate::grid::{LayerId, Payment};
use crate::request::{CellList, CellSet, Effect, Goal, Options, Request, Rule, Starts, Target};

#[derive(Clone, Debug, Serialize, Deserialize)]
enum StoredTarget {
    Cell(Cell),
    Cells(Arc<CellList>),
    Rect(Rect),
    Layer(LayerId),
    Context { next_to: bool },
}

/// A [`Request`] whose callbacks, if any, are a [`Context`]'s.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredRequest {
    pub starts: Starts,
    target: StoredTarget,
    min: Option<f64>,
    max: Option<f64>,
    hint: Option<Cell>,
    pub options: Options,
    pub avoided: Vec<LayerId>,
    avoided_cells: CellSet,
    skipped: CellSet,
    pub pays: Vec<Payment>,
    sight: bool,
    see_through: Vec<LayerId>,
}

impl StoredRequest {
    /// Refuses a request that has closures of its own.
    pub fn new(request: &Request) -> Result<Self, Error> {
        let Goal { ref target, min, max, hint, ref skipped, sight, ref see_through, from_context } =
            request.goal;
        let target = match *target {
            Target::Cell(cell) => StoredTarget::Cell(cell),
            Target::Cells(ref cells) => StoredTarget::Cells(Arc::clone(cells)),
            Target::Rect(rect) => StoredTarget::Rect(rect),
            Target::Layer(layer) => StoredTarget::Layer(layer),
            Target::Predicate { next_to, .. } if from_context => StoredTarget::Context { next_to },
            Target::Predicate { .. } => return Err(Error::QueuedClosure),
        };
        if request.has(|effect| !matches!(effect, Effect::Avoid(_))) {
            return Err(Error::QueuedClosure);
        }
        let (starts, avoided) = (request.starts.clone(), request.avoided().collect());
        let (avoided_cells, skipped) = (request.avoided_cells.clone(), skipped.clone());
        let (options, pays, see_through) =
            (request.options, request.pays.clone(), see_through.clone());
        Ok(Self {
            starts,
            target,
            min,
            max,
            hint,
            options,
            avoided,
            avoided_cells,
            skipped,
            pays,
            sight,
            see_through,
        })
    }

    /// Its goal, with the predicate that `context` has for `tag`.
    pub fn goal<'a>(&self, context: &'a dyn Context, tag: u64) -> Goal<'a> {
        let target = match self.target {
            StoredTarget::Cell(cell) => Target::Cell(cell),
            StoredTarget::Cells(ref cells) => Target::Cells(Arc::clone(cells)),
            StoredTarget::Rect(rect) => Target::Rect(rect),
            StoredTarget::Layer(layer) => Target::Layer(layer),
            StoredTarget::Context { next_to } => {
                let test = Arc::new(move |cell| context.is_goal(tag, cell));
                Target::Predicate { test, next_to }
            }
        };
        let (skipped, sight, see_through) =
            (self.skipped.clone(), self.sight, self.see_through.clone());
        Goal {
            min: self.min,
            max: self.max,
            hint: self.hint,
            skipped,
            sight,
            see_through,
            ..Goal::new(target)
        }
    }

    /// The request with the callbacks that `context` has for `tag`.
    pub fn bind<'a>(&self, context: &'a dyn Context, tag: u64) -> Request<'a> {
        let avoided = self.avoided.iter().map(|&layer| Rule::avoid(layer));
        Request {
            starts: self.starts.clone(),
            goal: self.goal(context, tag),
            options: self.options,
            avoided_cells: self.avoided_cells.clone(),
            pays: self.pays.clone(),
            rules: avoided.chain(context.rules(tag)).collect(),
        }
    }

    /// The request as it was given, which a queue accepts again.
    pub fn unbound(&self) -> Request<'static> {
        let mut request = self.bind(&(), 0);
        request.goal.from_context = request.goal.is_predicate();
        request
    }

    /// Changes the request that it stands for. `change` must add no closure.
    pub fn amend(&mut self, change: impl FnOnce(Request<'static>) -> Request<'static>) {
        *self = Self::new(&change(self.unbound())).expect("plain data can be stored");
    }

    /// Whether its goal is one position.
    pub fn is_for_position(&self) -> bool {
        matches!((&self.target, self.min, self.max), (StoredTarget::Cell(_), None, None))
    }

    /// Whether an edit can change where its goal is met.
    pub fn reads_the_grid(&self) -> bool {
        self.sight || matches!(self.target, StoredTarget::Layer(_))
    }

    /// Whether that can change at any time.
    pub fn asks_the_context(&self) -> bool {
        matches!(self.target, StoredTarget::Context { .. })
    }

    /// Equal for requests with equal goals.
    pub fn goal_digest(&self) -> u64 {
        crate::snapshot::digest(&(&self.target, self.min, self.max, self.sight, &self.see_through))
    }

    /// How many routes it gives.
    pub fn route_count(&self) -> usize {
        if let Starts::Group(starts) = &self.starts { starts.len() } else { 1 }
    }
}
