//! `gridswarm simulate`: move a crowd of units over a map.

mod units;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Args;
use gridswarm::{AgentState, Agents, Grid, Point};

use self::units::Units;
use super::files::{OutputFile, has_extension};
use super::map_args::MapArgs;
use super::picture::{Animation, Figure, Picture, Terrain, Zoom};
use super::progress::Progress;
use super::text::counted;
use super::{ThreadArgs, tell};

const SECONDS_A_STEP: f64 = 0.05;
/// A run ends after this many steps in which no unit moved or had an order.
const QUIET_STEPS: u64 = 40;
/// The least and the most pixels along the longer side of an animation, unless a scale is given.
const SIDE: (u32, u32) = (720, 1024);

const EXAMPLES: &str =
    "UNITS has a row a unit, in cells and cells a second. Only the first four columns are needed:
  x,y,radius,speed,goal_x,goal_y,squad,team,hold
  3.5,4.5,0.4,4,40,12,knights,0,0

Example:
  gridswarm simulate units.csv --map arena.map --trace trace.csv -o battle.gif";

/// Move a crowd of units over a map, at 20 steps a second
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct SimulateArgs {
    /// A CSV file of units
    units: PathBuf,

    /// The map
    #[arg(long, value_name = "FILE")]
    map: PathBuf,

    /// Stop after this many steps, if the units have not come to rest by then
    #[arg(long, value_name = "N", default_value_t = 72_000)]
    steps: u64,

    #[command(flatten)]
    threads: ThreadArgs,

    /// Write each change of a unit's position or state to this CSV file
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,

    /// Write counts, the time and a digest to this file, as one JSON object
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,

    /// Write an animation to this GIF file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Pixels a cell in the animation [default: whatever makes it about 720 across]
    #[arg(long, value_name = "N", requires = "output", value_parser = clap::value_parser!(u32).range(1..))]
    scale: Option<u32>,

    /// Steps from one frame of the animation to the next; 1 plays in real time
    #[arg(long, value_name = "N", default_value_t = 2, requires = "output", value_parser = clap::value_parser!(u64).range(1..))]
    frame_steps: u64,

    #[command(flatten)]
    map_args: MapArgs,
}

pub fn run(args: &SimulateArgs) -> Result<ExitCode> {
    let mut solver = args.threads.solver()?;
    let mut grid = args.map_args.load(&args.map)?;
    let Units { mut agents, sides } = Units::read(&args.units, &mut grid)?;
    let background = args.output.as_deref().map(|path| background(path, &grid, args.scale));
    let background = background.transpose()?;
    let reserve = |path: &Option<PathBuf>| path.as_deref().map(OutputFile::reserve).transpose();
    let (trace, summary) = (reserve(&args.trace)?, reserve(&args.summary)?);
    let gif = reserve(&args.output)?.map(OutputFile::begin).transpose()?;
    let mut trace = trace.map(OutputFile::begin).transpose()?;
    let animation = gif.zip(background).map(|(out, picture)| Animation::new(out, &picture));
    let mut animation = animation.transpose()?;

    let orders = count(&agents, is_under_way);
    let progress = Progress::new(orders, "orders");
    let (mut steps, mut quiet_steps, mut step_time) = (0, 0, Duration::ZERO);
    let mut last_seen = vec![None; agents.len()];
    loop {
        let changed = note_changes(&agents, &mut last_seen, steps, trace.as_mut())?;
        let under_way = count(&agents, is_under_way);
        progress.set(orders - under_way);
        quiet_steps = if changed || under_way > 0 { 0 } else { quiet_steps + 1 };
        if steps == args.steps || quiet_steps == QUIET_STEPS {
            break;
        }
        if let Some(animation) = &mut animation
            && quiet_steps == 0
            && steps.is_multiple_of(args.frame_steps)
        {
            animation.frame(figures(&agents, &sides))?;
        }
        let began = Instant::now();
        agents.step(SECONDS_A_STEP, &grid, &mut solver)?;
        (steps, step_time) = (steps + 1, step_time + began.elapsed());
    }
    drop(progress);

    let arrived = count(&agents, |state| state == AgentState::Arrived);
    let failed = count(&agents, |state| matches!(state, AgentState::Failed(_)));
    let report = serde_json::json!({
        "steps": steps,
        "units": agents.len(),
        "orders": orders,
        "arrived": arrived,
        "failed": failed,
        "searches": agents.searches(),
        "threads": solver.threads(),
        "step_seconds": step_time.as_secs_f64(),
        "digest": format!("{:016x}", agents.digest()),
    });
    let gif = animation.map(|animation| animation.finish(figures(&agents, &sides))).transpose()?;
    let summary = summary.map(|file| file.draft(|out| Ok(writeln!(out, "{report}")?)));
    for draft in [trace, gif, summary.transpose()?].into_iter().flatten() {
        draft.finish()?;
    }
    tell(&format!(
        "{} in {:.3} s: of {}, {arrived} arrived, {failed} failed and {} are on their way",
        counted(steps, "step"),
        step_time.as_secs_f64(),
        counted(orders, "order"),
        orders - arrived - failed,
    ));
    Ok(ExitCode::SUCCESS)
}

fn background(path: &Path, grid: &Grid, scale: Option<u32>) -> Result<Picture> {
    let bounds = grid.bounds();
    let is_misnamed = path.extension().is_some() && !has_extension(path, &["gif"]);
    ensure!(!is_misnamed, "{}: the animation is a GIF, so name it .gif", path.display());
    ensure!(!bounds.is_empty(), "the map has no cells to draw");
    let fitted = Zoom::between(SIDE.0, SIDE.1, bounds);
    let zoom = scale.map_or(Ok(fitted), |scale| Zoom::exactly(scale, bounds)).context("--scale")?;
    let terrain = Terrain::of(grid);
    Ok(Picture::of(bounds, zoom, |cell| terrain.colour(cell)))
}

fn is_under_way(state: AgentState) -> bool {
    matches!(state, AgentState::Waiting | AgentState::Moving)
}

fn count(agents: &Agents, test: impl Fn(AgentState) -> bool) -> u64 {
    agents.iter().filter(|(_, agent)| test(agent.state())).count() as u64
}

/// Traces the units that are not as they were last seen, and says whether there are any.
fn note_changes(
    agents: &Agents,
    last_seen: &mut [Option<(Point, AgentState)>],
    step: u64,
    mut trace: Option<&mut impl Write>,
) -> Result<bool> {
    if let (0, Some(trace)) = (step, &mut trace) {
        writeln!(trace, "step,unit,x,y,state")?;
    }
    let mut changed = false;
    for (unit, ((_, agent), seen)) in agents.iter().zip(last_seen).enumerate() {
        let now = (agent.position(), agent.state());
        if seen.replace(now) == Some(now) {
            continue;
        }
        changed = true;
        let state = match now.1 {
            AgentState::Waiting => "waiting",
            AgentState::Moving => "moving",
            AgentState::Arrived => "arrived",
            AgentState::Failed(_) => "failed",
            _ => "idle",
        };
        if let Some(trace) = &mut trace {
            writeln!(trace, "{step},{unit},{},{},{state}", now.0.x, now.0.y)?;
        }
    }
    Ok(changed)
}

fn figures(agents: &Agents, sides: &[Option<usize>]) -> impl Iterator<Item = Figure> {
    agents.iter().zip(sides).map(|((_, agent), &hue)| Figure {
        centre: agent.position(),
        radius: agent.radius(),
        hue,
        hollow: agent.holds() || matches!(agent.state(), AgentState::Failed(_)),
    })
}
