//! Requests as plain data, which both the engine and the model can be asked.

use gridswarm::{Cell, Goal, Method, Rect, Request, Rule, Step};

use super::{Random, Scene};

#[derive(Clone, Debug)]
pub enum Shape {
    Cells(Vec<Cell>),
    Rect(Rect),
    Layer(usize),
}

#[derive(Clone, Debug)]
pub enum ModelGoal {
    Cell(Cell),
    Target { shape: Shape, min: Option<f64>, max: Option<f64> },
    Predicate { passing: Vec<Cell>, next_to: bool, hint: Option<Cell> },
}

impl ModelGoal {
    pub fn random(random: &mut Random, scene: &Scene, unit: usize) -> Self {
        let bounds = scene.world.bounds;
        let cells = |random: &mut Random| {
            let count = random.pick(&[0, 1, 1, 2, 3, 3, 5, 20]);
            (0..count).map(|_| random.cell_near(bounds, 3)).collect()
        };
        let shape = match random.below(10) {
            0 => return Self::Cell(random.cell_near(bounds, 1)),
            1 | 2 => return Self::Cell(scene.place(random, unit)),
            3 => {
                let hint = Some(random.cell_near(bounds, 3));
                return Self::Predicate {
                    passing: cells(random),
                    next_to: random.chance(0.5),
                    hint,
                };
            }
            4 | 5 => Shape::Cells(cells(random)),
            6 | 7 => Shape::Rect(random.rect(bounds, 6)),
            _ => Shape::Layer(random.below(2)),
        };
        let distances =
            [0.0, 0.5, 1.0, 2.0_f64.sqrt(), 1.5, 2.0, 5.0_f64.sqrt(), 3.0, 5.0, 9.5, 70.0];
        let (one, other) = (random.pick(&distances), random.pick(&distances));
        let (low, high) = (Some(one.min(other)), Some(one.max(other)));
        let (min, max) = random.pick(&[(None, None), (None, low), (high, None), (low, high)]);
        Self::Target { shape, min, max }
    }

    pub fn goal(&self, scene: &Scene) -> Goal<'static> {
        match self.clone() {
            Self::Cell(cell) => Goal::cell(cell),
            Self::Target { shape, min, max } => {
                let goal = match shape {
                    Shape::Cells(cells) => Goal::cells(cells),
                    Shape::Rect(rect) => Goal::rect(rect),
                    Shape::Layer(layer) => Goal::layer(scene.layers[layer]),
                };
                max.into_iter().fold(min.into_iter().fold(goal, Goal::at_least), Goal::within)
            }
            Self::Predicate { passing, next_to, hint } => {
                let test = move |cell| passing.contains(&cell);
                let goal = if next_to { Goal::next_to(test) } else { Goal::predicate(test) };
                hint.into_iter().fold(goal, Goal::hint)
            }
        }
    }
}

/// A rule. The number in each but the first decides what its callback says.
#[derive(Clone, Copy, Debug)]
pub enum ModelRule {
    Avoid(usize),
    Filter(u64),
    Permit(u64),
    Cost(u64),
    Height(u64),
    Occupation(u64),
}

impl ModelRule {
    pub fn random(random: &mut Random) -> Self {
        let kinds = [Self::Filter, Self::Permit, Self::Cost, Self::Height, Self::Occupation];
        if random.chance(0.25) {
            Self::Avoid(random.below(2))
        } else {
            random.pick(&kinds)(random.bits())
        }
    }

    /// A fraction for each step.
    pub(super) fn roll(salt: u64, from: Cell, to: Cell) -> f64 {
        Random::at(Random::at(salt, from).bits(), to).fraction()
    }

    /// A whole number from 0 to 9 for each cell.
    pub(super) fn level(salt: u64, cell: Cell) -> f64 {
        Random::at(salt, cell).below(10) as f64
    }

    pub fn rule(self, scene: &Scene) -> Rule<'static> {
        let roll = |salt, step: Step| {
            assert_eq!(step.from.step(step.direction), Some(step.to));
            Self::roll(salt, step.from, step.to)
        };
        match self {
            Self::Avoid(layer) => Rule::avoid(scene.layers[layer]),
            Self::Filter(salt) => Rule::filter(move |step| roll(salt, step) < 0.8),
            Self::Permit(salt) => Rule::permit(move |step| roll(salt, step) < 0.3),
            Self::Cost(salt) => Rule::cost(move |step, cost| cost * roll(salt, step) + 0.125),
            Self::Height(salt) => Rule::height(move |cell| Self::level(salt, cell), 1.0..=9.0, 6.0),
            Self::Occupation(salt) => {
                Rule::occupation(move |cell| Self::level(salt, cell), 2.0, 9.0)
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct ModelRequest {
    pub start: Cell,
    pub aim: ModelGoal,
    /// A place in the scene's `units`.
    pub unit: usize,
    pub partial: bool,
    pub escape: bool,
    pub max_cost: Option<f64>,
    pub area: Option<Rect>,
    pub rules: Vec<ModelRule>,
    pub pays: Vec<(usize, f32)>,
    /// If its target must be in sight, the layers that it sees through.
    pub sight: Option<Vec<usize>>,
}

impl ModelRequest {
    pub fn new(start: Cell, aim: ModelGoal, unit: usize) -> Self {
        let (partial, escape, max_cost, area) = (false, false, None, None);
        Self {
            start,
            aim,
            unit,
            partial,
            escape,
            max_cost,
            area,
            rules: Vec::new(),
            pays: Vec::new(),
            sight: None,
        }
    }

    /// From one cell to another, with no options.
    pub fn plain(random: &mut Random, scene: &Scene, unit: usize) -> Self {
        Self::new(scene.place(random, unit), ModelGoal::Cell(scene.place(random, unit)), unit)
    }

    /// Any goal and any options, but no rules.
    pub fn random(random: &mut Random, scene: &Scene, unit: usize) -> Self {
        let bounds = scene.world.bounds;
        let start = if random.chance(0.8) {
            scene.place(random, unit)
        } else {
            random.cell_near(bounds, 1)
        };
        let area = random.chance(0.15).then(|| {
            let [x, y] = [start.x, start.y].map(|at| at.saturating_sub(random.between(0, 20)));
            Rect::new(x, y, random.between(15, 70) as u32, random.between(15, 70) as u32)
        });
        Self {
            partial: random.chance(0.5),
            escape: random.chance(0.6),
            max_cost: random.chance(0.2).then(|| random.fraction() * 40.0),
            area,
            ..Self::new(start, ModelGoal::random(random, scene, unit), unit)
        }
    }

    pub fn goal(&self, scene: &Scene) -> Goal<'static> {
        let goal = self.aim.goal(scene).sight(self.sight.is_some());
        self.sight.iter().flatten().fold(goal, |goal, &at| goal.see_through(scene.layers[at]))
    }

    pub fn request(&self, scene: &Scene) -> Request<'static> {
        self.with_options(Request::new(self.start, self.goal(scene)), scene)
    }

    /// The same from each of `starts`.
    pub fn group(&self, scene: &Scene, starts: &[Cell]) -> Request<'static> {
        self.with_options(Request::group(starts.iter().copied(), self.goal(scene)), scene)
    }

    pub fn with_options(&self, request: Request<'static>, scene: &Scene) -> Request<'static> {
        let request =
            request.mover(scene.mover(self.unit)).partial(self.partial).escape(self.escape);
        let request = self.max_cost.into_iter().fold(request, Request::max_cost);
        let pay =
            |request: Request<'static>, &(map, factor)| request.pays(scene.cost_map(map), factor);
        let request = self.pays.iter().fold(request, pay);
        let request = self.area.into_iter().fold(request, Request::area);
        self.rules.iter().map(|rule| rule.rule(scene)).fold(request, Request::rule)
    }

    /// Every method that the request is valid with.
    pub fn methods(&self, scene: &Scene) -> Vec<Method> {
        use Method::{AStar, Auto, BestFirst, Bounded, Dijkstra, Greedy, Jump, WeightedAStar};
        use gridswarm::{Corners, Metric};
        let unit = &scene.units[self.unit].0;
        let jumps = self.rules.is_empty()
            && self.pays.is_empty()
            && unit.climbing.costs == (0.0, 0.0)
            && !matches!(self.aim, ModelGoal::Predicate { .. })
            && (unit.corners == Corners::Never
                || matches!(unit.metric, Metric::Euclidean | Metric::Octile));
        let mut methods = vec![Auto, AStar, Dijkstra, BestFirst, Greedy, Bounded(1.3)];
        methods.extend([WeightedAStar(1.0), WeightedAStar(1.3)]);
        methods.extend(jumps.then_some(Jump));
        let only_avoids = self.rules.iter().all(|rule| matches!(rule, ModelRule::Avoid(_)));
        methods.extend(only_avoids.then_some(Method::Blocks));
        methods
    }
}
