//! The options of a request and of an index. Each is a flag, and a JSON key of the same name.

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{ArgAction, Args};
use gridswarm::{Corners, Grid, IndexOptions, LayerId, Method, Metric, Mover, Rect, Request, Rule};

/// How a unit moves and how its path is sought. Layers are named, as no grid is loaded yet.
#[derive(Args, Clone, Debug, PartialEq)]
#[command(next_help_heading = "Request options (defaults; a JSON key of the same name wins)")]
pub struct Options {
    /// When a diagonal step is allowed: strict, relaxed, always or never
    #[arg(long, value_name = "RULE", default_value_t)]
    pub corners: Corners,

    /// How to search: auto, astar, jump or dijkstra (all exact), or best-first
    #[arg(long, visible_alias = "method", value_name = "NAME", default_value = "auto")]
    pub algorithm: Method,

    /// Accept a path that costs up to this many times the cheapest
    #[arg(long, value_name = "FACTOR", value_parser = factor, allow_negative_numbers = true)]
    pub bound: Option<f64>,

    /// The length of a diagonal step: euclidean or octile (√2), manhattan (2), chebyshev (1)
    #[arg(long, value_name = "NAME", default_value_t)]
    pub metric: Metric,

    /// The unit's width and height in cells
    #[arg(long, value_name = "W,H", value_parser = size, default_value = "1,1")]
    pub size: (u32, u32),

    /// A layer that the unit cannot enter (repeatable)
    #[arg(long, value_name = "LAYER")]
    pub blocked_by: Vec<String>,

    /// A layer that the unit can cross although it is solid (repeatable)
    #[arg(long, value_name = "LAYER")]
    pub crosses: Vec<String>,

    /// A layer that the unit cannot leave (repeatable)
    #[arg(long, value_name = "LAYER")]
    pub confined_to: Vec<String>,

    /// What a layer multiplies the unit's step costs by (repeatable)
    #[arg(long, value_name = "LAYER=COST", value_parser = layer_cost)]
    pub layer_cost: Vec<(String, f32)>,

    /// A layer to keep out of, except where the unit stands at the start (repeatable)
    #[arg(long, value_name = "LAYER")]
    pub avoid: Vec<String>,

    /// Where there is no path, go as near to the goal as possible
    #[arg(long)]
    pub partial: bool,

    /// Let a unit step out of a blocked start
    #[arg(long)]
    pub escape: bool,

    /// Give up on paths that cost more
    #[arg(long, value_name = "COST", value_parser = cost, allow_negative_numbers = true)]
    pub max_cost: Option<f64>,

    /// Give up after this much work
    #[arg(long, value_name = "N")]
    pub max_work: Option<u64>,

    /// Give up when the search holds this many nodes
    #[arg(long, value_name = "N")]
    pub max_nodes: Option<u64>,

    /// A rectangle that the search may not leave
    #[arg(long, value_name = "X,Y,W,H", value_parser = rect, allow_hyphen_values = true)]
    pub area: Option<Rect>,

    /// Whether preparing builds an index for this kind of unit
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, default_value_t = true)]
    pub indexed: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            corners: Corners::default(),
            algorithm: Method::Auto,
            bound: None,
            metric: Metric::default(),
            size: (1, 1),
            blocked_by: Vec::new(),
            crosses: Vec::new(),
            confined_to: Vec::new(),
            layer_cost: Vec::new(),
            avoid: Vec::new(),
            partial: false,
            escape: false,
            max_cost: None,
            max_work: None,
            max_nodes: None,
            area: None,
            indexed: true,
        }
    }
}

impl Options {
    /// Gives `request` these options, adding its mover to `grid` if that is new.
    pub fn apply<'a>(&self, request: Request<'a>, grid: &mut Grid) -> Result<Request<'a>> {
        let mover = self.mover(grid)?;
        let mut request = request.mover(grid.add_mover(mover)?).method(self.method()?);
        request = request.partial(self.partial).escape(self.escape);
        if let Some(cost) = self.max_cost {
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
        for name in &self.avoid {
            request = request.rule(Rule::avoid(layer(grid, name)?));
        }
        Ok(request)
    }

    pub fn mover(&self, grid: &Grid) -> Result<Mover> {
        let mut mover = Mover::new().size(self.size.0, self.size.1).indexed(self.indexed);
        mover = mover.corners(self.corners).metric(self.metric);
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
        Ok(mover)
    }

    pub fn method(&self) -> Result<Method> {
        match (self.algorithm, self.bound) {
            (method, None) => Ok(method),
            (Method::Auto | Method::AStar, Some(factor)) => Ok(Method::Bounded(factor)),
            (method, Some(_)) => {
                bail!("a bound goes with the algorithm auto or astar, not {method}")
            }
        }
    }

    pub fn has_limit(&self) -> bool {
        self.max_cost.is_some() || self.max_work.is_some() || self.max_nodes.is_some()
    }

    /// Whether answers must equal a scenario's published lengths: default rules, exact search.
    pub fn match_published_rules(&self) -> bool {
        let Self { algorithm, bound, metric, indexed, .. } = *self;
        matches!(metric, Metric::Euclidean | Metric::Octile)
            && self.method().is_ok_and(|method| method.is_exact())
            && *self == Self { algorithm, bound, metric, indexed, ..Self::default() }
    }
}

/// How an index is built.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Index options (defaults; a JSON key of the same name wins)")]
pub struct IndexArgs {
    /// A layer whose solid cells can be opened without switching the index off (repeatable)
    #[arg(long, value_name = "LAYER")]
    pub removable: Vec<String>,

    /// The most memory that the index may take
    #[arg(long, value_name = "BYTES")]
    pub max_index_bytes: Option<usize>,
}

impl IndexArgs {
    pub fn resolve(&self, grid: &Grid) -> Result<IndexOptions> {
        let mut options = IndexOptions::new();
        for name in &self.removable {
            options = options.removable(layer(grid, name)?);
        }
        if let Some(bytes) = self.max_index_bytes {
            options = options.max_bytes(bytes);
        }
        Ok(options)
    }
}

/// The layer called `name`, or an error that lists the layers there are.
pub fn layer(grid: &Grid, name: &str) -> Result<LayerId> {
    grid.layer(name).ok_or_else(|| {
        let known: Vec<_> = grid.layers().map(|(_, name)| name).collect();
        anyhow!("unknown layer {name:?}; the layers are {known:?}, and `mark` creates one")
    })
}

fn factor(text: &str) -> Result<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|factor| (1.0..=f64::MAX).contains(factor))
        .context("expected a number from 1 up")
}

fn cost(text: &str) -> Result<f64> {
    text.trim().parse().ok().filter(|cost| *cost >= 0.0).context("expected a number from 0 up")
}

fn size(text: &str) -> Result<(u32, u32)> {
    let (width, height) = text.split_once([',', 'x', 'X']).unwrap_or((text, text));
    let size = (width.trim().parse()?, height.trim().parse()?);
    ensure!(size.0 > 0 && size.1 > 0, "a unit is at least 1 cell a side");
    Ok(size)
}

fn layer_cost(text: &str) -> Result<(String, f32)> {
    let (name, cost) =
        text.rsplit_once('=').context("expected a layer and a cost, such as S=2.5")?;
    Ok((name.trim().to_owned(), cost.trim().parse()?))
}

fn rect(text: &str) -> Result<Rect> {
    match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [x, y, width, height] => {
            Ok(Rect::new(x.parse()?, y.parse()?, width.parse()?, height.parse()?))
        }
        _ => bail!("expected x, y, width and height, such as 0,0,64,64"),
    }
}
