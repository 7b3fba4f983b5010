//! What the right answer to a question is, and whether a route is one.

use gridswarm::{Cell, Limit, Method, Rect, Route, Status};

use super::walker::same_cost;
use super::walker::{STEPS, walk};
use super::{Costs, ModelGoal, ModelRequest, ModelRule, Scene, Shape, Walker, close, sees};

/// A question and what the model knows about it.
pub struct Judge<'a> {
    scene: &'a Scene,
    question: &'a ModelRequest,
    walker: Walker,
    /// The target's cells, or those that pass the predicate.
    targets: Vec<Cell>,
    /// The status, if it is decided before any search.
    refusal: Option<Status>,
    /// Where a path may end, cheapest first.
    ends: Vec<(Cell, f64)>,
}

impl ModelRequest {
    pub fn judge<'a>(&'a self, scene: &'a Scene) -> Judge<'a> {
        let (world, start, mut walker) =
            (&scene.world, self.start, scene.walker(self.unit).paying(&scene.world, &self.pays));
        let (stands, size) = (walker.stands(start), walker.unit.size);
        for rule in &self.rules {
            if let &ModelRule::Avoid(layer) = rule {
                walker.avoid(world, |cell| {
                    world.in_layer(layer, cell) && distance(start, size, cell) > 0.0
                });
            }
        }
        let targets = match &self.aim {
            ModelGoal::Cell(cell) => vec![*cell],
            ModelGoal::Target { shape: Shape::Cells(cells), .. } => cells.clone(),
            ModelGoal::Target { shape: Shape::Rect(rect), .. } => rect.cells().collect(),
            ModelGoal::Target { shape: Shape::Layer(layer), .. } => {
                world.cells().filter(|&cell| world.in_layer(*layer, cell)).collect()
            }
            ModelGoal::Predicate { passing, .. } => {
                passing.iter().copied().filter(|&cell| world.index(cell).is_some()).collect()
            }
        };
        let mut judge =
            Judge { scene, question: self, walker, targets, refusal: None, ends: vec![] };
        let can_escape =
            || self.escape && STEPS.iter().any(|&(dx, dy)| judge.step(start, dx, dy).is_some());
        if !judge.inside(start) || matches!(self.aim, ModelGoal::Cell(cell) if !judge.inside(cell))
        {
            judge.refusal = Some(Status::OutOfBounds);
        } else if !stands && !can_escape() {
            judge.refusal = Some(Status::StartBlocked);
        } else {
            let mut links = judge.walker.links();
            links.retain(|link| judge.inside(link.1));
            let costs =
                Costs::spread(world.bounds, [start], &links, |at, dx, dy| judge.step(at, dx, dy));
            judge.ends = costs.reached.into_iter().skip(usize::from(!stands)).collect();
        }
        judge
    }

    /// Asks the scene's grid by every method, and panics unless each answer is right and the
    /// exact ones cost the same. Returns the default method's.
    pub fn check(&self, scene: &Scene) -> Route {
        let (judge, request) = (self.judge(scene), self.request(scene));
        let default = scene.grid.solve(&request);
        for method in self.methods(scene) {
            let route = scene.grid.solve(&request.clone().method(method));
            judge.check(method, &route);
            if method.is_exact() {
                assert!(same_cost(route.cost(), default.cost()), "{method} on {self:?}");
            }
        }
        default
    }
}

impl Judge<'_> {
    /// Panics unless `route` is an answer that `method` may give.
    pub fn check<W: AsRef<[Cell]>>(&self, method: Method, route: &Route<W>) {
        // A cost within rounding of `max_cost` may fall on either side of it.
        let cap = self.question.max_cost.unwrap_or(f64::INFINITY);
        let verdict = |cap| self.verdict(method, &route.to_route(), cap);
        if let Err(fault) = verdict(cap).or_else(|_| verdict(cap * (1.0 + 1e-5) + 1e-5)) {
            let (question, unit, bounds) =
                (self.question, &self.walker.unit, self.scene.world.bounds);
            panic!("{fault}\n{method} on {bounds}\n{question:?}\n{unit:?}\n{:?}", route.to_route());
        }
    }

    pub fn meets(&self, at: Cell) -> bool {
        match self.question.aim {
            ModelGoal::Predicate { .. } => self.targets.iter().any(|&cell| self.passes(at, cell)),
            _ => self.shortfall(at) == 0.0 && self.targets.iter().any(|&cell| self.sees(at, cell)),
        }
    }

    /// Whether a unit at `at` sees `target`, or need not.
    fn sees(&self, at: Cell, target: Cell) -> bool {
        let (Some(clear), &ModelGoal::Target { max: Some(max), .. }) =
            (&self.question.sight, &self.question.aim)
        else {
            return true;
        };
        let (width, height) = self.walker.unit.size;
        Rect::new(at.x, at.y, width, height).cells().any(|eye| {
            distance(eye, (1, 1), target) <= max && sees(&self.scene.world, eye, target, clear)
        })
    }

    /// What it costs to meet each target by itself, cheapest first, for those that can be met.
    pub fn target_costs(&self) -> Vec<(Cell, f64)> {
        let meets = |at, target| match self.question.aim {
            ModelGoal::Target { min, max, .. } => {
                let band = min.unwrap_or(0.0)..=max.unwrap_or(0.0);
                band.contains(&distance(at, self.walker.unit.size, target)) && self.sees(at, target)
            }
            _ => self.passes(at, target),
        };
        let cheapest =
            |&target| Some((target, self.ends.iter().find(|end| meets(end.0, target))?.1));
        let mut costs: Vec<_> = self.targets.iter().filter_map(cheapest).collect();
        costs.sort_by(|one, other| one.1.total_cmp(&other.1).then(one.0.cmp(&other.0)));
        costs.dedup();
        costs
    }

    fn passes(&self, at: Cell, cell: Cell) -> bool {
        match self.question.aim {
            ModelGoal::Predicate { next_to: true, .. } => {
                (1.0..1.5).contains(&distance(at, self.walker.unit.size, cell))
            }
            _ => at == cell,
        }
    }

    fn to_target(&self, at: Cell) -> f64 {
        let distances = self.targets.iter().map(|&cell| distance(at, self.walker.unit.size, cell));
        distances.fold(f64::INFINITY, f64::min)
    }

    /// What a partial path makes as small as it can.
    fn shortfall(&self, at: Cell) -> f64 {
        match self.question.aim {
            ModelGoal::Cell(cell) | ModelGoal::Predicate { hint: Some(cell), .. } => {
                distance(at, (1, 1), cell)
            }
            ModelGoal::Target { min, max, .. } if !self.targets.is_empty() => {
                let max = max.unwrap_or(if min.is_some() { f64::INFINITY } else { 0.0 });
                let distance = self.to_target(at);
                (min.unwrap_or(0.0) - distance).max(distance - max).max(0.0)
            }
            _ => f64::INFINITY,
        }
    }

    fn inside(&self, cell: Cell) -> bool {
        self.scene.world.index(cell).is_some()
            && self.question.area.is_none_or(|area| area.contains(cell))
    }

    fn step(&self, from: Cell, dx: i32, dy: i32) -> Option<f64> {
        let mut cost = self.walker.price(from, dx, dy)?;
        let (to, mut allowed) =
            (Cell::new(from.x + dx, from.y + dy), self.walker.allows(from, dx, dy));
        for &rule in &self.question.rules {
            match rule {
                ModelRule::Avoid(_) => {}
                ModelRule::Filter(salt) => allowed &= ModelRule::roll(salt, from, to) < 0.8,
                ModelRule::Permit(salt) => allowed |= ModelRule::roll(salt, from, to) < 0.3,
                ModelRule::Cost(salt) => cost = cost * ModelRule::roll(salt, from, to) + 0.125,
                ModelRule::Height(salt) => {
                    let (here, there) = (ModelRule::level(salt, from), ModelRule::level(salt, to));
                    allowed &= there >= 1.0 && (here - there).abs() <= 6.0;
                }
                ModelRule::Occupation(salt) => allowed &= ModelRule::level(salt, to) <= 7.0,
            }
        }
        (allowed && self.inside(to)).then_some(cost)
    }

    /// The least shortfall within `cap`, and the least cost of an end that has it.
    fn nearest(&self, cap: f64) -> Option<(f64, f64)> {
        let within = self.ends.iter().filter(|&&(_, cost)| cost <= cap);
        let ends = within.map(|&(at, cost)| (self.shortfall(at), cost));
        let nearest = ends.reduce(|best, end| if end.0 < best.0 - 1e-9 { end } else { best });
        nearest.filter(|end| end.0.is_finite() && self.question.partial)
    }

    fn verdict(&self, method: Method, route: &Route, cap: f64) -> Result<(), String> {
        let (status, revision) = (route.status(), self.scene.grid.revision());
        let factor = match method {
            Method::BestFirst | Method::Greedy => f64::INFINITY,
            Method::Bounded(factor) | Method::WeightedAStar(factor) => factor,
            _ => 1.0,
        };
        let allowed = |least: f64| if factor.is_finite() { least * factor } else { factor };
        let cheapest = self.ends.iter().find(|&&(at, _)| self.meets(at)).map(|end| end.1);
        // An inexact search may miss the goal when the path it is allowed would be over the cap.
        let found = cheapest
            .filter(|&least| allowed(least) <= cap || (least <= cap && status == Status::Found));
        let nearest = if found.is_none() { self.nearest(cap) } else { None };
        let right = match self.refusal {
            Some(refusal) => refusal,
            None if found.is_some() => Status::Found,
            None if nearest.is_some() => Status::Partial,
            None if cheapest.is_some() => Status::OverLimit,
            None if cap.is_finite() && status == Status::OverLimit => status,
            None => Status::Unreachable,
        };
        ensure(status == right, || format!("{right} is right, at {found:?} or {nearest:?}"))?;
        ensure(route.revision() == revision, || format!("the revision is {revision:?}"))?;
        let expansions = route.stats().expanded / self.scene.world.tiles.len() as u64;
        ensure(expansions < 8, || format!("each cell was expanded {expansions} times"))?;
        let limit = (status == Status::OverLimit).then_some(Limit::Cost);
        ensure(route.limit() == limit, || format!("the limit is {limit:?}"))?;
        let Some(least) = found.or(nearest.map(|end| end.1)) else {
            let bare = route.waypoints().is_empty() && route.cost().is_none();
            return ensure(bare && route.target().is_none(), || "a failure has a path".into());
        };
        let (end, cost) = self.follow(route)?;
        let most = allowed(least).min(cap);
        ensure(cost <= most || close(cost, most), || format!("the cheapest costs {least}"))?;
        if let Some((shortfall, _)) = nearest {
            let is_nearest = (self.shortfall(end) - shortfall).abs() <= 1e-9;
            return ensure(is_nearest && route.target().is_none(), || {
                format!("{shortfall} is nearest")
            });
        }
        ensure(self.meets(end), || "the end does not meet the goal".into())?;
        let names_target = route.target().is_some_and(|cell| {
            self.targets.contains(&cell)
                && match self.question.aim {
                    ModelGoal::Target { .. } => {
                        let away = |cell| distance(end, self.walker.unit.size, cell);
                        let is_nearer = |&other| away(other) < away(cell) && self.sees(end, other);
                        self.sees(end, cell) && !self.targets.iter().any(is_nearer)
                    }
                    _ => self.passes(end, cell),
                }
        });
        ensure(names_target, || "that is not the target met".into())
    }

    /// Walks a path, and returns its end and its cost.
    pub fn follow(&self, route: &Route) -> Result<(Cell, f64), String> {
        let (mut cells, mut heading) = (vec![self.question.start], None);
        ensure(route.waypoints().first() == cells.first(), || "the start is elsewhere".into())?;
        let mut cost = 0.0;
        for (leg, &[from, to]) in route.waypoints().array_windows().enumerate() {
            if route.hops().any(|hop| hop == leg) {
                cost +=
                    self.walker.link(from, to).filter(|_| self.inside(to)).ok_or("no such link")?;
                cells.push(to);
                heading = None;
                continue;
            }
            let (run, rise) = (to.x - from.x, to.y - from.y);
            let (dx, dy, length) = (run.signum(), rise.signum(), run.abs().max(rise.abs()));
            let turns = heading.replace((dx, dy)) != Some((dx, dy)) && length > 0;
            ensure(turns && (dx * length, dy * length) == (run, rise), || {
                format!("the leg to {to}")
            })?;
            cells.extend((1..=length).map(|n| Cell::new(from.x + n * dx, from.y + n * dy)));
            let steps = &cells[cells.len() - 1 - length as usize..];
            cost +=
                walk(steps, |at, dx, dy| self.step(at, dx, dy)).ok_or("a step is not allowed")?;
        }
        ensure(route.cells().eq(cells.iter().copied()), || "cells and waypoints differ".into())?;
        let reported = route.cost().is_some_and(|reported| close(reported, cost));
        ensure(reported, || format!("the path costs {cost}"))?;
        let end = cells[cells.len() - 1];
        ensure(self.ends.iter().any(|&(at, _)| at == end), || "no path may end there".into())?;
        Ok((end, cost))
    }
}

fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

/// From the nearest cell of a unit at `at` to `cell`.
fn distance(at: Cell, (width, height): (u32, u32), cell: Cell) -> f64 {
    let gap = |first: i32, count: u32, to: i32| {
        let past = to as f64 - first as f64;
        if past < 0.0 { past } else { (past - (count as f64 - 1.0)).max(0.0) }
    };
    let (dx, dy) = (gap(at.x, width, cell.x), gap(at.y, height, cell.y));
    (dx * dx + dy * dy).sqrt()
}
