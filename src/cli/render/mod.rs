//! `gridswarm render`: a picture of a map, and of what searches do on it.

mod overlay;
mod trips;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgGroup, Args, value_parser};
use gridswarm::vocabulary::{Scope, Target};
use gridswarm::{Cell, FlowRequest, Grid};

use super::files::{OutputFile, has_extension};
use super::map_args::MapArgs;
use super::options::OptionArgs;
use super::path::{ask, cell, describe};
use super::picture::{Colour, KeyEntry, Picture, Terrain, Zoom};
use super::requests::RequestFile;
use super::text::printable;
use super::{ThreadArgs, tell};
use overlay::{Counts, Overlay};
use trips::Trips;

const EXAMPLES: &str = "Examples:
  gridswarm render rts.map -o terrain.png
  gridswarm render rts.map --from 30,30 --to 225,225 --explored --algorithm astar -o search.png
  gridswarm render rts.map --regions --size 3 -o regions.png
  gridswarm render rts.map --cost-field --to 30,30 -o field.png
  gridswarm render rts.map.scen --traffic -o choke-points.png";

/// Draw a map as a PNG, with routes, searched cells, regions, a cost field or traffic
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(group = ArgGroup::new("overlay").args(["explored", "regions", "cost_field", "traffic"]))]
pub struct RenderArgs {
    /// A map (.map, .png or .tmx), a scenario, or a request file with --map
    input: PathBuf,

    /// The picture to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,

    /// The map of a request file [default: the one that the scenario names]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,

    /// Pixels along a cell's side [default: about 1,024 pixels in all, and at most 4,096]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    scale: Option<u32>,

    /// Put a key under the map [default: if colours stand for numbers or regions, but not with --scale]
    #[arg(long, overrides_with = "no_key")]
    key: bool,

    /// Draw the map alone
    #[arg(long)]
    no_key: bool,

    /// Draw the route from this cell to --to (repeatable)
    #[arg(long, value_name = "X,Y", value_parser = cell, allow_hyphen_values = true)]
    from: Vec<Cell>,

    /// The goal of the routes
    #[arg(long, value_name = "X,Y", value_parser = cell, allow_hyphen_values = true)]
    to: Option<Cell>,

    /// Draw the route of every request in the file
    #[arg(long)]
    routes: bool,

    /// Shade the cells that the searches from --from to --to made nodes for
    #[arg(long, requires_all = ["from", "to"])]
    explored: bool,

    /// Give each connected region a colour
    #[arg(long)]
    regions: bool,

    /// Colour each cell by the cost from there to --to, or else from --from to there
    #[arg(long)]
    cost_field: bool,

    /// Colour each cell by how many of the file's routes cross it
    #[arg(long)]
    traffic: bool,

    #[command(flatten)]
    map_args: MapArgs,

    #[command(flatten)]
    threads: ThreadArgs,

    #[command(flatten)]
    options: OptionArgs,
}

pub fn run(args: &RenderArgs) -> Result<ExitCode> {
    let mut file = args.request_file()?;
    let mut grid = match &mut file {
        Some(file) => file.grid(args.map.as_deref())?,
        None => args.map_args.load(&args.input)?,
    };
    let output = OutputFile::reserve(&args.output)?;
    args.warn_of_idle_options();
    let bounds = grid.bounds();
    let zoom = match args.scale {
        Some(scale) => Zoom::exactly(scale, bounds).context("--scale")?,
        None => Zoom::between(1024, 4096, bounds),
    };

    let mut solver = args.threads.solver()?;
    let mut trips = Trips::new(args.routes, args.traffic.then(|| Counts::new(bounds)));
    if let Some(file) = &mut file {
        trips.play(file, &Arc::new((*args.options).clone()), &mut grid, &mut solver)?;
    }
    let mut explored = args.explored.then(|| Counts::new(bounds));
    for (&start, goal) in args.from.iter().zip(args.to.into_iter().cycle()) {
        let request = ask(start, goal, &args.options, &mut grid)?;
        let (route, touched) = grid.explore(&request);
        tell(&format!("{start} to {goal}: {}", describe(&route)));
        explored.iter_mut().for_each(|counts| counts.add(touched.iter().copied()));
        trips.routes.push(route.waypoints().to_vec());
    }

    let mover = grid.add_mover(args.options.mover(&grid)?)?;
    let overlay = match (trips.traffic, explored) {
        (Some(traffic), _) => Some(Overlay::traffic(traffic)),
        (_, Some(explored)) => Some(Overlay::explored(explored)),
        _ if args.regions => Some(Overlay::regions(&grid, mover)),
        _ if args.cost_field => Some(args.cost_field(&mut grid)?),
        _ => None,
    };
    let terrain = Terrain::of(&grid);
    let colour = |cell| {
        let ground = terrain.colour(cell);
        overlay.as_ref().map_or(ground, |overlay| overlay.over(ground, cell))
    };
    let mut picture = solver.install(|| Picture::of(bounds, zoom, colour));
    picture.routes(&trips.routes);

    let mut key: Vec<_> = overlay.iter().flat_map(|overlay| overlay.key.clone()).collect();
    key.extend(terrain.key());
    if trips.routes.iter().any(|route| !route.is_empty()) {
        key.push(KeyEntry::route(Colour::distinct(0), "a route, from dot to ring"));
    }
    // --scale promises the picture's size.
    let needs_key = overlay.is_some() || key.iter().any(KeyEntry::is_bar);
    if args.key || (needs_key && !args.no_key && args.scale.is_none()) {
        picture = picture.with_key(&key);
    }

    output.write(|out| picture.write_png(out))?;
    overlay.inspect(|overlay| tell(&overlay.caption));
    let ((width, height), name) = (picture.size(), args.output.to_string_lossy());
    tell(&format!("wrote {}: {width}×{height} pixels", printable(&name)));
    Ok(ExitCode::SUCCESS)
}

impl RenderArgs {
    /// Checks that the flags go together, and opens the input unless it is a map.
    fn request_file(&self) -> Result<Option<RequestFile>> {
        ensure!(has_extension(&self.output, &["png"]), "the picture's name must end in .png");
        ensure!(
            self.cost_field || self.from.is_empty() == self.to.is_none(),
            "a route needs both --from and --to"
        );
        if self.map.is_some() || has_extension(&self.input, &["scen", "csv", "jsonl"]) {
            return RequestFile::open(&self.input, &self.map_args).map(Some);
        }
        ensure!(
            !self.routes && !self.traffic,
            "--routes and --traffic need a scenario, or a request file with --map"
        );
        Ok(None)
    }

    fn warn_of_idle_options(&self) {
        let has_routes =
            self.routes || self.traffic || (self.to.is_some() && !self.from.is_empty());
        self.options.warn_of_idle("in this picture", |key| match (key.name(), key.scope()) {
            ("indexed", _) => true,
            _ if has_routes => false,
            (_, Scope::Mover) => !self.regions && !self.cost_field,
            (_, Scope::Goal) => !self.cost_field,
            (name, _) => !(self.cost_field && name == "max_cost"),
        });
    }

    fn cost_field(&self, grid: &mut Grid) -> Result<Overlay<'static>> {
        let (source, request) = match (self.to, &self.from[..]) {
            (Some(goal), _) => {
                (goal, FlowRequest::towards(self.options.goal(&Target::Cell(goal), grid)?))
            }
            (None, &[start]) => {
                self.options.warn_of_idle("without --to", |key| key.scope() == Scope::Goal);
                (start, FlowRequest::from_start(start))
            }
            _ => bail!("--cost-field needs --to, or one --from"),
        };
        let request = self.options.flow(request, grid)?;
        let field = grid.flow_field(&request)?;
        let is_reached = field.bounds().cells().any(|cell| field.cost(cell).is_some());
        ensure!(is_reached, "the unit cannot stand at {source}");
        let way = if self.to.is_some() { "to" } else { "from" };
        Ok(Overlay::costs(field, format!("cost {way} {source}")))
    }
}
