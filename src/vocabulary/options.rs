//! Every option, and what it does. A new one is a row of the table, and a line in the function
//! of its scope; flags, JSON keys, CSV columns and help follow from the row.

use std::collections::BTreeMap;

use super::key::{Form, Key, Scope, options};
use super::names::{cost_map, layer, link_kind};
use super::target::Target;
use super::value::{AtLeast, Size, Value};
use crate::{
    Cell, Charge, Corners, CostMapId, DistanceRequest, Error, FlowRequest, Goal, Grid,
    IndexOptions, Method, Metric, Mover, Rect, Request, Rule,
};

type Cells = Vec<Cell>;
type Names = Vec<String>;
type Factors = BTreeMap<String, f32>;

options! {
    /// When a diagonal step is allowed: strict (default), relaxed, always or never
    Mover corners: Corners = Corners::Strict, Single "RULE";
    /// The length of a diagonal step: euclidean (default) or octile √2, manhattan 2, chebyshev 1
    Mover metric: Metric = Metric::Euclidean, Single "NAME";
    /// A cell's height divided by its width (default: as the map says)
    Mover cell_aspect: Option<AtLeast<0>> = None, Single "RATIO";
    /// The unit's width and height in cells (default 1)
    Mover size: Size = Size(1, 1), Single "W,H";
    /// A layer that the unit cannot enter
    Mover blocked_by: Names = Names::new(), Repeated "LAYER";
    /// A layer that the unit can cross although it is solid
    Mover crosses: Names = Names::new(), Repeated "LAYER";
    /// A layer that the unit cannot leave
    Mover confined_to: Names = Names::new(), Repeated "LAYER";
    /// What a layer multiplies the unit's step costs by
    Mover layer_cost: Factors = Factors::new(), Repeated "LAYER=COST";
    /// What a step pays for: the cell entered (default), or the mean of both cells
    Mover charge: Charge = Charge::Entered, Single "RULE";
    /// The most height that the unit can gain in a step
    Mover max_climb: Option<AtLeast<0>> = None, Single "HEIGHT";
    /// The most height that the unit can lose in a step
    Mover max_drop: Option<AtLeast<0>> = None, Single "HEIGHT";
    /// What each unit of height gained costs
    Mover climb_cost: AtLeast<0> = AtLeast(0.0), Single "COST";
    /// What each unit of height lost costs
    Mover drop_cost: AtLeast<0> = AtLeast(0.0), Single "COST";
    /// A kind of link that the unit does not take
    Mover skips: Names = Names::new(), Repeated "KIND";
    /// The unit flies: solid cells do not stop it, and every cell weighs 1
    Mover flies: bool = false, Switch;
    /// Whether preparing builds an index for this kind of unit (default true)
    Mover indexed: bool = true, Single "BOOL";

    /// How to search: auto (default), astar, jump, blocks or dijkstra, which are exact, or best-first, greedy or weighted-astar:FACTOR
    Request algorithm [method]: Method = Method::Auto, Single "NAME";
    /// Accept a path that costs up to this many times the cheapest
    Request bound: Option<AtLeast<1>> = None, Single "FACTOR";
    /// A layer to keep out of, except where the unit stands at the start
    Request avoid: Names = Names::new(), Repeated "LAYER";
    /// A cell to keep out of, except where the unit stands at the start
    Request avoid_cells: Cells = Cells::new(), Repeated "X,Y";
    /// A cell to leave out of a goal's list or layer
    Request skip_targets: Cells = Cells::new(), Repeated "X,Y";
    /// A cost map whose values, times the factor, add to the weights
    Request pays: Factors = Factors::new(), Repeated "NAME=FACTOR";
    /// Where there is no path, go as near to the goal as possible
    Request partial: bool = false, Switch;
    /// Let a unit step out of a blocked start
    Request escape: bool = false, Switch;
    /// Give up on paths that cost more
    Request max_cost: Option<AtLeast<0>> = None, Single "COST";
    /// Give up after this much work
    Request max_work: Option<u64> = None, Single "N";
    /// Give up when the search holds this many nodes
    Request max_nodes: Option<u64> = None, Single "N";
    /// If `max_work` or `max_nodes` stops the search, give its best path so far
    Request best_so_far: bool = false, Switch;
    /// A rectangle that the search may not leave
    Request area: Option<Rect> = None, Single "X,Y,W,H";

    /// End at least this far from the target; without a `max`, the unit flees
    Goal min: Option<AtLeast<0>> = None, Single "DISTANCE";
    /// End at most this far from the target; 1.5 is next to it
    Goal max: Option<AtLeast<0>> = None, Single "DISTANCE";
    /// End where the unit also sees a cell of the target within `max`
    Goal sight: bool = false, Switch;
    /// A layer whose solid cells do not block sight
    Goal see_through: Names = Names::new(), Repeated "LAYER";

    /// A layer whose solid cells can be opened with no mending of the index
    Index removable: Names = Names::new(), Repeated "LAYER";
    /// The most memory that the index may take
    Index max_index_bytes: Option<u64> = None, Single "BYTES";
    /// Build hub labels too, which answer without a search on even ground until a cell is opened
    Index labels: bool = false, Switch;
}

impl Options {
    /// The kind of unit that they describe.
    pub fn mover(&self, grid: &Grid) -> Result<Mover, Error> {
        let mut mover = Mover::new().size(self.size.0, self.size.1).indexed(self.indexed);
        mover =
            mover.corners(self.corners).metric(self.metric).charge(self.charge).flies(self.flies);
        let own = Some(grid.cell_aspect()).filter(|&aspect| aspect != 1.0);
        mover.cell_aspect = self.cell_aspect.map(|AtLeast(aspect)| aspect as f32).or(own);
        for name in &self.blocked_by {
            mover = mover.blocked_by(layer(grid, name)?);
        }
        for name in &self.crosses {
            mover = mover.crosses(layer(grid, name)?);
        }
        for name in &self.confined_to {
            mover = mover.confined_to(layer(grid, name)?);
        }
        for (name, cost) in &self.layer_cost {
            mover = mover.layer_cost(layer(grid, name)?, *cost);
        }
        if let Some(AtLeast(height)) = self.max_climb {
            mover = mover.max_climb(height as f32);
        }
        if let Some(AtLeast(height)) = self.max_drop {
            mover = mover.max_drop(height as f32);
        }
        for name in &self.skips {
            mover = mover.skips(link_kind(grid, name)?);
        }
        Ok(mover.climb_cost(self.climb_cost.0 as f32).drop_cost(self.drop_cost.0 as f32))
    }

    /// The goal of meeting `target` as they say.
    pub fn goal(&self, target: &Target, grid: &Grid) -> Result<Goal<'static>, Error> {
        let mut goal = target.goal(grid)?;
        if let Some(AtLeast(min)) = self.min {
            goal = goal.at_least(min);
        }
        if let Some(AtLeast(max)) = self.max {
            goal = goal.within(max);
        }
        for name in &self.see_through {
            goal = goal.see_through(layer(grid, name)?);
        }
        Ok(goal.sight(self.sight))
    }

    /// Gives `request` their mover and their options of the scope [`Scope::Request`]. The grid
    /// gains the mover if that is new.
    pub fn request<'a>(&self, request: Request<'a>, grid: &mut Grid) -> Result<Request<'a>, Error> {
        let mut request = request
            .method(self.method()?)
            .partial(self.partial)
            .escape(self.escape)
            .best_so_far(self.best_so_far);
        for name in &self.avoid {
            request = request.rule(Rule::avoid(layer(grid, name)?));
        }
        if !self.avoid_cells.is_empty() {
            request = request.avoid_cells(&self.avoid_cells);
        }
        if !self.skip_targets.is_empty() {
            request = request.skip_targets(&self.skip_targets);
        }
        request = self
            .paid(grid)?
            .into_iter()
            .fold(request, |request, (map, factor)| request.pays(map, factor));
        if let Some(AtLeast(cost)) = self.max_cost {
            request = request.max_cost(cost);
        }
        if let Some(work) = self.max_work {
            request = request.max_work(work);
        }
        if let Some(nodes) = self.max_nodes {
            request = request.max_nodes(nodes);
        }
        if let Some(area) = self.area {
            request = request.area(area);
        }
        Ok(request.mover(grid.add_mover(self.mover(grid)?)?))
    }

    /// The same for a flow field. Options that only steer or cut short one search mean nothing to
    /// a field. Those that would change its costs, and that it cannot obey, are refused.
    pub fn flow<'a>(
        &self,
        mut request: FlowRequest<'a>,
        grid: &mut Grid,
    ) -> Result<FlowRequest<'a>, Error> {
        let unobeyed = ["avoid", "avoid_cells", "skip_targets", "area"];
        if let Some(key) = self.changed().find(|key| unobeyed.contains(&key.name)) {
            return Err(Error::Unusable(format!("a cost field takes no `{}`", key.name)));
        }
        request = self
            .paid(grid)?
            .into_iter()
            .fold(request, |request, (map, factor)| request.pays(map, factor));
        if let Some(AtLeast(cost)) = self.max_cost {
            request = request.max_cost(cost);
        }
        Ok(request.mover(grid.add_mover(self.mover(grid)?)?))
    }

    /// The same options as the engine takes them, if their costs and distances are in the units of
    /// a map whose cells are `width` wide.
    #[must_use]
    pub fn in_cell_widths(&self, width: f64) -> Self {
        // A distance of three cells must not come out as 2.9999999999999996.
        let whole_if_near =
            |cells: f64| if (cells - cells.round()).abs() < 1e-9 { cells.round() } else { cells };
        let distance = |AtLeast(length)| AtLeast(whole_if_near(length / width));
        let cost = |AtLeast(cost)| AtLeast(cost / width);
        Self {
            climb_cost: cost(self.climb_cost),
            drop_cost: cost(self.drop_cost),
            max_cost: self.max_cost.map(cost),
            min: self.min.map(distance),
            max: self.max.map(distance),
            ..self.clone()
        }
    }

    /// The same for a table of distances, which obeys the mover's options, `pays` and `max_cost`.
    pub fn distances(
        &self,
        mut request: DistanceRequest,
        grid: &mut Grid,
    ) -> Result<DistanceRequest, Error> {
        if let Some(key) = self.changed().find(|key| !key.suits_a_table()) {
            return Err(Error::Unusable(format!("a table of distances takes no `{}`", key.name)));
        }
        for (map, factor) in self.paid(grid)? {
            request = request.pays(map, factor);
        }
        if let Some(AtLeast(cost)) = self.max_cost {
            request = request.max_cost(cost);
        }
        Ok(request.mover(grid.add_mover(self.mover(grid)?)?))
    }

    /// The cost maps that they pay, and the factor of each.
    #[doc(hidden)]
    pub fn paid(&self, grid: &Grid) -> Result<Vec<(CostMapId, f32)>, Error> {
        self.pays.iter().map(|(name, &factor)| Ok((cost_map(grid, name)?, factor))).collect()
    }

    /// How they say to build an index.
    pub fn index(&self, grid: &Grid) -> Result<IndexOptions, Error> {
        let mut index = IndexOptions::new().labels(self.labels);
        for name in &self.removable {
            index = index.removable(layer(grid, name)?);
        }
        if let Some(bytes) = self.max_index_bytes {
            index = index.max_bytes(bytes.try_into().unwrap_or(usize::MAX));
        }
        Ok(index)
    }

    /// The method that `algorithm` and `bound` choose together.
    pub fn method(&self) -> Result<Method, Error> {
        match (self.algorithm, self.bound) {
            (method, None) => Ok(method),
            (Method::Auto, Some(AtLeast(factor))) => Ok(Method::Bounded(factor)),
            (Method::AStar, Some(AtLeast(factor))) => Ok(Method::WeightedAStar(factor)),
            (method, Some(_)) => Err(Error::Unusable(format!(
                "a bound goes with the algorithm auto or astar, not {method}"
            ))),
        }
    }
}

impl Options {
    /// Replaces an option's value with one in JSON. `null` switches off one that is off by default.
    pub fn set_json(&mut self, name: &str, json: &str) -> Result<(), Error> {
        let key = Key::named(name)?;
        (key.set_json)(self, json).ok_or_else(|| Error::value(key.name, key.expected_json, json))
    }

    /// Replaces an option's value with one as people type it: one text, or one for each item of
    /// an option whose form is [`Form::Repeated`].
    pub fn set_text(&mut self, name: &str, texts: &[&str]) -> Result<(), Error> {
        let key = Key::named(name)?;
        let refuse =
            || Error::value(key.name, key.expected_text, &format!("{:?}", texts.join(" ")));
        (key.set_text)(self, texts).ok_or_else(refuse)
    }

    /// An option's value as JSON.
    pub fn json(&self, name: &str) -> Result<String, Error> {
        Ok((Key::named(name)?.json)(self))
    }

    /// The options that are not at their defaults.
    pub fn changed(&self) -> impl Iterator<Item = &'static Key> {
        static DEFAULTS: Options = Options::new();
        KEYS.iter().filter(|key| (key.differs)(self, &DEFAULTS))
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
