//! The searches and measurements that the flags ask for.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use gridswarm::measure::{self, ChokePoint, ChokePoints, Sources, Traffic};
use gridswarm::vocabulary::{Options, Scope, Target};
use gridswarm::{Cell, FlowField, FlowRequest, Grid, Raster, Route, Solver};

use super::values::Values;
use super::{RenderArgs, sources};
use crate::cli::measure::bases;
use crate::cli::path::{ask, describe};
use crate::cli::tell;
use crate::cli::text::excerpt;
use crate::cli::trips::{Survey, Trips, check_bases};

pub struct Findings {
    pub values: Option<Values>,
    pub routes: Vec<Route>,
    /// In order of rank.
    pub choke_points: Vec<ChokePoint>,
}

impl Findings {
    pub fn gather(
        args: &RenderArgs,
        survey: &mut Survey,
        trips: Trips,
        solver: &mut Solver,
    ) -> Result<Self> {
        let (grid, mut routes) = (&mut survey.grid, Vec::new());
        let mover = grid.add_mover(survey.options.mover(grid)?)?;
        check_bases(&survey.bases, grid, mover)?;
        let mut traffic = args.traffic.then(|| Traffic::new(grid));
        let mut choke_points = args.choke_points.then(|| ChokePoints::new(grid, mover));
        if args.has_trips() {
            let share = args.traffic || args.choke_points;
            trips.solve((survey, &args.options), solver, share, &mut |route, trip| {
                routes.extend(args.routes.then(|| route.clone()));
                traffic.iter_mut().for_each(|traffic| traffic.add(trip));
                choke_points.iter_mut().for_each(|points| points.add_trip(trip));
            })?;
        }
        let sources =
            args.sources.as_ref().map(|path| sources::read(path, args, survey)).transpose()?;
        sources.iter().try_for_each(|sources| sources.check(&survey.grid, mover))?;
        let Survey { grid, units, options, bases } = &mut *survey;
        let mut explored = HashMap::<Cell, u32>::new();
        let goal = args.to.map(|goal| units.cell(goal)).transpose()?;
        for (start, goal) in units.cells(&args.from)?.into_iter().zip(goal.into_iter().cycle()) {
            let request = ask(start, goal, options, grid)?;
            let (route, touched) = grid.explore(&request);
            tell(&format!("{start} to {goal}: {}", describe(&route, units)));
            touched
                .into_iter()
                .filter(|_| args.explored)
                .for_each(|cell| *explored.entry(cell).or_default() += 1);
            routes.push(route);
        }

        let values = match (traffic, sources) {
            (Some(traffic), _) => Some(Values::Traffic(traffic.into_raster())),
            (_, Some(sources)) if args.allocation => {
                let field = field_from(&sources, survey)?;
                Some(Values::Allocation(sources.allocate(&survey.grid, &field)))
            }
            _ if args.explored => {
                let counts =
                    grid.bounds().cells().map(|cell| explored.get(&cell).map_or(0, |&n| n));
                Some(Values::Explored(Raster::new(grid.bounds(), counts.collect())?))
            }
            _ if args.regions => Some(Values::Regions(measure::regions(grid, mover))),
            _ if args.clearance => {
                let in_units = |cells: f32| units.length(cells.into()) as f32;
                Some(Values::Clearance(measure::clearance(grid, mover).map(in_units)))
            }
            (_, sources) if args.cost_field => Some(cost_field(args, sources, survey)?),
            _ if args.territories => {
                Some(Values::Territories(bases::measure(bases, options, grid, solver)?))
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

fn field_from(sources: &Sources, Survey { grid, options, .. }: &mut Survey) -> Result<FlowField> {
    let request = options.flow(FlowRequest::from_sources(sources.goal()), grid)?;
    Ok(grid.flow_field(&request)?)
}

fn cost_field(args: &RenderArgs, sources: Option<Sources>, survey: &mut Survey) -> Result<Values> {
    let (field, label) = match sources {
        Some(sources) => (field_from(&sources, survey)?, "cost from the nearest source".into()),
        None => field_of_point(args, survey)?,
    };
    let costs = measure::costs(&survey.grid, &field).map(|cost| survey.units.length(cost));
    Ok(Values::Costs(costs, label))
}

/// With the words that say where it is measured from or to.
fn field_of_point(args: &RenderArgs, survey: &mut Survey) -> Result<(FlowField, String)> {
    let Survey { grid, units, options, .. } = survey;
    let (source, way, request) = match (args.to, &args.from[..]) {
        (Some(goal), _) => {
            let cell = units.cell(goal)?;
            (cell, "to", FlowRequest::towards(options.goal(&Target::Cell(cell), grid)?))
        }
        (None, &[start]) => {
            args.options.warn_of_idle("without --to", |key| key.scope() == Scope::Goal);
            let cell = units.cell(start)?;
            (cell, "from", FlowRequest::from_start(cell))
        }
        _ => bail!("--cost-field needs --to, one --from, or --sources"),
    };
    let request = options.flow(request, grid)?;
    let (field, source) = (grid.flow_field(&request)?, units.text(source).replace(',', ", "));
    ensure!(!field.bounds().is_empty(), "the unit cannot stand at ({source})");
    Ok((field, format!("cost {way} ({source})")))
}
