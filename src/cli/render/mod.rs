//! `gridswarm render`: a picture of a map and of what searches do on it, or the numbers behind it.

mod findings;
mod overlay;
mod sources;
mod values;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args, value_parser};
use gridswarm::vocabulary::Scope;

use super::files::{OutputFile, has_extension};
use super::map_args::MapArgs;
use super::messages::warn;
use super::options::OptionArgs;
use super::path::write_routes;
use super::picture::{Colour, KeyEntry, Picture, Terrain, Trail, Zoom};
use super::text::{counted, printable};
use super::trips::{Survey, TripArgs, Trips};
use super::units::Location;
use super::{ThreadArgs, tell};
use findings::Findings;
use overlay::Overlay;

const GATE: Colour = Colour::hex(0x0b57d0);

const EXAMPLES: &str = "Examples:
  gridswarm render rts.map -o terrain.png
  gridswarm render rts.map --from 30,30 --to 225,225 --explored --algorithm astar -o search.png
  gridswarm render rts.map --regions --size 3 -o regions.png
  gridswarm render rts.map --cost-field --to 30,30 -o field.png -o field.npy
  gridswarm render rts.map --territories --base 30,30 --base 225,225 -o territories.png
  gridswarm render friction.tif --allocation --sources clinics.csv --units map -o nearest.tif
  gridswarm render rts.map.scen --traffic --choke-points -o choke-points.png";

/// Draw a map as a PNG with routes, costs, regions, traffic and more, or save those as an array, a GeoTIFF or GeoJSON
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(group = ArgGroup::new("overlay").args(["explored", "regions", "clearance", "cost_field", "territories", "allocation", "traffic"]))]
pub struct RenderArgs {
    #[command(flatten)]
    trips: TripArgs,

    /// The picture (.png) to write, the array (.npy, .tif) of what it would colour, or its routes (.geojson) (repeatable)
    #[arg(short, long, required = true, value_name = "FILE")]
    output: Vec<PathBuf>,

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
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    from: Vec<Location>,

    /// The goal of the routes
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    to: Option<Location>,

    /// Draw the route of every request in the file, or those between the bases
    #[arg(long)]
    routes: bool,

    /// Shade the cells that the searches from --from to --to made nodes for
    #[arg(long, requires_all = ["from", "to"])]
    explored: bool,

    /// Give each connected region a colour
    #[arg(long)]
    regions: bool,

    /// Colour each cell by the cost from there to --to, or else from --from or the nearest of --sources to there
    #[arg(long)]
    cost_field: bool,

    /// Colour each cell by its distance from the nearest wall
    #[arg(long)]
    clearance: bool,

    /// Colour each cell by the --base that reaches it most cheaply
    #[arg(long, requires = "bases")]
    territories: bool,

    /// Colour each cell by the nearest of --sources, however many they are
    #[arg(long, requires = "sources")]
    allocation: bool,

    /// Points in a CSV file with the columns x and y, or a raster whose numbers above 0 label patches
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    sources: Option<PathBuf>,

    /// Colour each cell by how many trips cross it
    #[arg(long)]
    traffic: bool,

    /// Mark the choke points that are most crowded with trips, each with its rank
    #[arg(long)]
    choke_points: bool,

    /// How many choke points to mark
    #[arg(long, value_name = "N", default_value = "30", requires = "choke_points")]
    top: usize,

    #[command(flatten)]
    map_args: MapArgs,

    #[command(flatten)]
    threads: ThreadArgs,

    #[command(flatten)]
    options: OptionArgs,
}

pub fn run(args: &RenderArgs) -> Result<ExitCode> {
    args.check_flags()?;
    let (mut survey, trips) = args.trips.open(&args.map_args, &args.options)?;
    ensure!(
        !args.routes || !matches!(trips, Trips::Spread(_)),
        "--routes needs a scenario, a request file with --map, or two of --base"
    );
    let reserve = |path: &PathBuf| OutputFile::reserve(path);
    let outputs = args.output.iter().map(reserve).collect::<Result<Vec<_>>>()?;
    args.warn_of_idle_options(&trips);
    let bounds = survey.grid.bounds();
    let zoom = match args.scale {
        Some(scale) => Zoom::exactly(scale, bounds).context("--scale")?,
        None => Zoom::between(1024, 4096, bounds),
    };
    let mut solver = args.threads.solver()?;
    let findings = Findings::gather(args, &mut survey, trips, &mut solver)?;

    let (mut drafts, mut messages) = (Vec::new(), Vec::new());
    for (output, path) in outputs.into_iter().zip(&args.output) {
        let size = match findings.values.as_ref().filter(|_| is_array(path)) {
            Some(values) => {
                let (is_npy, place) = (has_extension(path, &["npy"]), survey.units.place.as_ref());
                drafts.push(output.draft(|out| Ok(values.write(out, is_npy, place)?))?);
                format!("{} rows of {} cells", bounds.height, bounds.width)
            }
            None if has_extension(path, &["geojson"]) => {
                drafts
                    .push(output.draft(|out| write_routes(out, &findings.routes, &survey.units))?);
                counted(findings.routes.len() as u64, "route")
            }
            None => {
                let overlay = findings.values.as_ref().map(Overlay::of);
                let picture =
                    solver.install(|| draw(args, &survey, zoom, &findings, overlay.as_ref()));
                drafts.push(output.draft(|out| picture.write_png(out))?);
                messages.extend(overlay.map(|overlay| overlay.caption));
                format!("{}×{} pixels", picture.size().0, picture.size().1)
            }
        };
        messages.push(format!("wrote {}: {size}", printable(&path.to_string_lossy())));
    }
    drafts.into_iter().try_for_each(|draft| draft.finish())?;
    messages.iter().for_each(|message| tell(message));
    Ok(ExitCode::SUCCESS)
}

fn is_array(path: &Path) -> bool {
    has_extension(path, &["npy", "tif", "tiff"])
}

fn draw(
    args: &RenderArgs,
    Survey { grid, bases, .. }: &Survey,
    zoom: Zoom,
    findings: &Findings,
    overlay: Option<&Overlay>,
) -> Picture {
    let terrain = Terrain::of(grid);
    let colour = |cell| {
        let ground = terrain.colour(cell);
        overlay.map_or(ground, |overlay| overlay.over(ground, cell))
    };
    let mut picture = Picture::of(grid.bounds(), zoom, colour);
    let links = picture.links(grid);
    let trails: Vec<_> = findings.routes.iter().map(Trail::of).collect();
    picture.routes(&trails);
    findings.choke_points.iter().for_each(|point| picture.bar(point.ends, GATE));
    // The first in rank lies on top.
    for (index, point) in findings.choke_points.iter().enumerate().rev() {
        let end = point.ends.into_iter().max_by_key(|end| i64::from(end.x) - i64::from(end.y));
        picture.label(end.unwrap_or(point.place), &(index + 1).to_string(), GATE);
    }
    for (number, &base) in bases.iter().enumerate() {
        picture.bar([base; 2], Colour::of_base(number));
        picture.label(base, &format!("base {number}"), Colour::of_base(number));
    }

    let mut key: Vec<_> = overlay.iter().flat_map(|overlay| overlay.key.clone()).collect();
    key.extend(terrain.key());
    key.extend(links.clone());
    if findings.routes.iter().any(|route| !route.waypoints().is_empty()) {
        key.push(KeyEntry::route(Colour::distinct(0), "a route, from dot to ring"));
    }
    if !findings.choke_points.is_empty() {
        key.push(KeyEntry::swatch(GATE, "a choke point, with its rank"));
    }
    // --scale promises the picture's size.
    let needs_key = overlay.is_some()
        || links.is_some()
        || args.choke_points
        || key.iter().any(KeyEntry::is_bar);
    if args.key || (needs_key && !args.no_key && args.scale.is_none()) {
        picture = picture.with_key(&key);
    }
    picture
}

impl RenderArgs {
    fn check_flags(&self) -> Result<()> {
        for path in &self.output {
            ensure!(
                is_array(path) || has_extension(path, &["png", "geojson"]),
                "an output's name must end in .png, .npy, .tif or .geojson"
            );
            ensure!(
                !has_extension(path, &["geojson"])
                    || self.routes
                    || (self.to.is_some() && !self.from.is_empty()),
                "a GeoJSON file needs --routes, or --from and --to"
            );
            ensure!(
                !is_array(path) || self.explored || self.traffic || self.measures_ground(),
                "an array needs --cost-field, --regions, --clearance, --traffic, --territories, --allocation or --explored"
            );
        }
        ensure!(
            self.cost_field || self.from.is_empty() == self.to.is_none(),
            "a route needs both --from and --to"
        );
        ensure!(
            self.sources.is_none() || self.allocation || self.cost_field,
            "--sources needs --allocation or --cost-field"
        );
        Ok(())
    }

    fn has_trips(&self) -> bool {
        self.routes || self.traffic || self.choke_points
    }

    fn measures_ground(&self) -> bool {
        self.regions || self.clearance || self.cost_field || self.territories || self.allocation
    }

    fn warn_of_idle_options(&self, trips: &Trips) {
        if !self.has_trips() && matches!(trips, Trips::Spread(_)) {
            self.trips.warn_of_count("without --traffic or --choke-points");
        }
        if self.choke_points && self.output.iter().all(|path| is_array(path)) {
            warn("--choke-points does nothing in an array; `gridswarm choke-points` lists them");
        }
        let has_routes = self.has_trips() || (self.to.is_some() && !self.from.is_empty());
        let has_field = self.cost_field || self.territories || self.allocation;
        self.options.warn_of_idle("in this picture", |key| match (key.name(), key.scope()) {
            ("indexed", _) => true,
            ("pays", _) if !self.measures_ground() => false,
            _ if has_routes => false,
            (_, Scope::Mover) => !self.measures_ground(),
            (_, Scope::Goal) => !self.cost_field || self.sources.is_some(),
            (name, _) => !(has_field && ["max_cost", "pays"].contains(&name)),
        });
    }
}
