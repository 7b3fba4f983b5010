//! The searches and measurements that the flags ask for.

use anyhow::{Result, bail, ensure};
use gridswarm::measure::{self, ChokePoint, ChokePoints, Traffic};
use gridswarm::vocabulary::{Options, Scope, Target};
use gridswarm::{FlowRequest, Grid, Raster, Solver};

use super::RenderArgs;
use super::values::Values;
use crate::cli::measure::bases;
use crate::cli::path::{ask, describe};
use crate::cli::picture::Trail;
use crate::cli::tell;
use crate::cli::text::excerpt;
use crate::cli::trips::{Trips, check_bases};

pub struct Findings {
    pub values: Option<Values>,
    pub routes: Vec<Trail>,
    /// In order of rank.
    pub choke_points: Vec<ChokePoint>,
}

impl Findings {
    pub fn gather(
        args: &RenderArgs,
        grid: &mut Grid,
        trips: Trips,
        solver: &mut Solver,
    ) -> Result<Self> {
        let (options, mut routes) = (&*args.options, Vec::new());
        let mover = grid.add_mover(options.mover(grid)?)?;
        check_bases(&args.trips.bases, grid, mover)?;
        let mut traffic = args.traffic.then(|| Traffic::new(grid));
        let mut choke_points = args.choke_points.then(|| ChokePoints::new(grid, mover));
        if args.has_trips() {
            trips.solve(options, grid, solver, |route| {
                routes.extend(args.routes.then(|| Trail::of(&route)));
                traffic.iter_mut().for_each(|traffic| traffic.add(route.cells()));
                choke_points.iter_mut().for_each(|points| points.add_trip(route.cells()));
            })?;
        }
        let mut explored = args.explored.then(|| Traffic::new(grid));
        for (&start, goal) in args.from.iter().zip(args.to.into_iter().cycle()) {
            let request = ask(start, goal, options, grid)?;
            let (route, touched) = grid.explore(&request);
            tell(&format!("{start} to {goal}: {}", describe(&route)));
            explored.iter_mut().for_each(|counts| counts.add(touched.iter().copied()));
            routes.push(Trail::of(&route));
        }

        let values = match (traffic, explored) {
            (Some(traffic), _) => Some(Values::Traffic(traffic.into_raster())),
            (_, Some(explored)) => Some(Values::Explored(explored.into_raster())),
            _ if args.regions => Some(Values::Regions(measure::regions(grid, mover))),
            _ if args.clearance => Some(Values::Clearance(measure::clearance(grid, mover))),
            _ if args.cost_field => Some(cost_field(args, grid)?),
            _ if args.territories => {
                Some(Values::Territories(bases::measure(&args.trips.bases, options, grid, solver)?))
            }
            _ => cost_maps(options, grid)?,
        };
        let ranked = choke_points.iter().flat_map(ChokePoints::ranked);
        Ok(Self { values, routes, choke_points: ranked.take(args.top).collect() })
    }
}

/// What the cost maps add to each cell: those that are paid, or all of them if none is.
fn cost_maps(options: &Options, grid: &Grid) -> Result<Option<Values>> {
    let mut shown = options.paid(grid)?;
    if shown.is_empty() {
        shown.extend(grid.cost_maps().map(|(map, _)| (map, 1.0)));
    }
    let term = |&(map, factor): &_| {
        let name = grid.cost_maps().find(|(id, _)| *id == map).map_or("", |(_, name)| name);
        if factor == 1.0 { name.to_owned() } else { format!("{factor} x {name}") }
    };
    let label = shown.iter().map(term).collect::<Vec<_>>().join(" + ");
    let sum = |cell| {
        let terms = shown.iter().filter(|_| !grid.is_solid(cell));
        terms.filter_map(|&(map, factor)| Some(factor * grid.cost_at(map, cell)?)).sum()
    };
    let costs = || Raster::new(grid.bounds(), grid.bounds().cells().map(sum).collect());
    let costs = (!shown.is_empty()).then(costs).transpose()?;
    Ok(costs.map(|costs| Values::CostMaps(costs, format!("cost map: {}", excerpt(&label)))))
}

fn cost_field(args: &RenderArgs, grid: &mut Grid) -> Result<Values> {
    let (source, way, request) = match (args.to, &args.from[..]) {
        (Some(goal), _) => {
            (goal, "to", FlowRequest::towards(args.options.goal(&Target::Cell(goal), grid)?))
        }
        (None, &[start]) => {
            args.options.warn_of_idle("without --to", |key| key.scope() == Scope::Goal);
            (start, "from", FlowRequest::from_start(start))
        }
        _ => bail!("--cost-field needs --to, or one --from"),
    };
    let request = args.options.flow(request, grid)?;
    let costs = measure::costs(grid, &grid.flow_field(&request)?);
    ensure!(
        costs.values().iter().any(|cost| cost.is_finite()),
        "the unit cannot stand at {source}"
    );
    Ok(Values::Costs(costs, format!("cost {way} {source}")))
}
