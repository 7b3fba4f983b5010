//! `gridswarm simulate`: move a crowd of units over a map.

mod script;
mod units;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Args;
use gridswarm::{
    AgentEvent, AgentId, AgentState, Agents, Command, Grid, Playback, Point, ScriptLine,
    Simulation, UnitRecord,
};

use self::script::Script;
use super::files::{OutputFile, has_extension, note_read};
use super::map_args::MapArgs;
use super::picture::{Animation, Figure, Picture, Terrain, Zoom};
use super::progress::Progress;
use super::requests::at_line;
use super::text::counted;
use super::{ThreadArgs, tell};

/// The least and the most pixels along the longer side of an animation, unless a scale is given.
const SIDE: (u32, u32) = (720, 1024);

const EXAMPLES: &str = r#"UNITS has a row a unit, in cells and cells a second. Only the first four columns are needed:
  x,y,radius,speed,goal_x,goal_y,squad,team,hold
  3.5,4.5,0.4,4,40,12,knights,0,0

Or it is a script, whose lines apply in order:
  {"add": [3.5, 4.5], "radius": 0.4, "speed": 4, "team": 1}
  {"send": [0], "to": [40, 12], "engage": {"notice": 8, "range": 0.3}}
  {"steps": 20}
  {"block": [20, 8, 3, 3]}

Example:
  gridswarm simulate units.csv --map arena.map --trace trace.csv -o battle.gif"#;

/// Move a crowd of units over a map, at 20 steps a second
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct SimulateArgs {
    /// A CSV file of units, or a script in JSON Lines
    units: PathBuf,

    /// The map
    #[arg(long, value_name = "FILE", required_unless_present = "resume")]
    map: Option<PathBuf>,

    /// Go on from a simulation that was saved, in place of a map
    #[arg(long, value_name = "FILE", conflicts_with = "map")]
    resume: Option<PathBuf>,

    /// Save the simulation to this file as the run ends
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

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
    let mut simulation = match (&args.map, &args.resume) {
        (Some(map), _) => Simulation::new(args.map_args.load(map)?),
        (None, snapshot) => restore(snapshot.as_deref().context("give a map with --map")?)?,
    };
    anyhow::ensure!(
        simulation.grids().iter().all(|grid| grid.cell_aspect() == 1.0),
        "units need square cells; --cell-size 1 takes them as such"
    );
    let Script { lines, line_numbers, is_table } = Script::read(&args.units)?;
    let background =
        args.output.as_deref().map(|path| background(path, &simulation.grids()[0], args.scale));
    let background = background.transpose()?;
    let reserve = |path: &Option<PathBuf>| path.as_deref().map(OutputFile::reserve).transpose();
    let (trace, summary, save) =
        (reserve(&args.trace)?, reserve(&args.summary)?, reserve(&args.save)?);
    let gif = reserve(&args.output)?.map(OutputFile::begin).transpose()?;
    let mut trace = trace.map(OutputFile::begin).transpose()?;
    let animation = gif.zip(background).map(|(out, picture)| Animation::new(out, &picture));
    let mut animation = animation.transpose()?;
    if let Some(trace) = &mut trace {
        writeln!(trace, "step,unit,x,y,state{}", if is_table { "" } else { ",heading" })?;
    }

    let sent = |line: &ScriptLine| match line {
        ScriptLine::Command(Command::Send(dispatch)) => dispatch.units.len() as u64,
        _ => 0,
    };
    let orders = lines.iter().map(sent).sum();
    let (progress, mut hues) = (Progress::new(orders, "orders"), Hues::default());
    let (mut playback, mut step_time, mut ended) =
        (Playback::new(lines, args.steps), Duration::ZERO, 0);
    loop {
        let goes_on = playback.catch_up(&mut simulation);
        let line = line_numbers.get(playback.lines_played()).copied().unwrap_or(0);
        let goes_on = at_line(goes_on, &args.units, line)?;
        trace.iter_mut().try_for_each(|trace| write_changes(trace, &playback, is_table))?;
        if !goes_on {
            break;
        } else if let Some(animation) = &mut animation
            && playback.changes().len() > 0
            && playback.steps().is_multiple_of(args.frame_steps)
        {
            animation.frame(hues.figures(simulation.agents()))?;
        }
        let began = Instant::now();
        let events = simulation.step(&mut solver);
        step_time += began.elapsed();
        let is_ending =
            |event: &&_| matches!(event, AgentEvent::Arrived(_) | AgentEvent::Failed(..));
        ended += events.iter().filter(is_ending).count() as u64;
        progress.set(ended.min(orders));
    }
    drop(progress);

    let (agents, steps) = (simulation.agents(), playback.steps());
    let count = |test: fn(AgentState) -> bool| {
        agents.iter().filter(|(_, agent)| test(agent.state())).count()
    };
    let arrived = count(|state| state == AgentState::Arrived);
    let failed = count(|state| matches!(state, AgentState::Failed(_)));
    let report = serde_json::json!({
        "steps": steps,
        "units": playback.units().len(),
        "orders": orders,
        "arrived": arrived,
        "failed": failed,
        "searches": agents.searches(),
        "threads": solver.threads(),
        "step_seconds": step_time.as_secs_f64(),
        "digest": format!("{:016x}", simulation.digest()),
    });
    let gif = animation.map(|animation| animation.finish(hues.figures(agents))).transpose()?;
    let summary = summary.map(|file| file.draft(|out| Ok(writeln!(out, "{report}")?)));
    let save = save.map(|file| file.draft(|out| Ok(out.write_all(&simulation.save())?)));
    for draft in [trace, gif, summary.transpose()?, save.transpose()?].into_iter().flatten() {
        draft.finish()?;
    }
    tell(&format!(
        "{} in {:.3} s: of {}, {arrived} arrived, {failed} failed and {} are on their way",
        counted(steps, "step"),
        step_time.as_secs_f64(),
        counted(orders, "order"),
        count(AgentState::is_under_way),
    ));
    Ok(ExitCode::SUCCESS)
}

fn restore(path: &Path) -> Result<Simulation> {
    note_read(path);
    let restore = || Ok::<_, anyhow::Error>(Simulation::restore(&std::fs::read(path)?)?);
    restore().with_context(|| path.display().to_string())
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

/// A table's trace has no headings. No unit of one turns without moving.
fn write_changes(trace: &mut impl Write, playback: &Playback, is_table: bool) -> Result<()> {
    for &UnitRecord { id, position: Point { x, y }, heading, state, .. } in playback.changes() {
        write!(trace, "{},{id},{x},{y},", playback.steps())?;
        match state {
            Some(state) => write!(trace, "{state}")?,
            None => write!(trace, "removed")?,
        }
        if is_table { writeln!(trace) } else { writeln!(trace, ",{heading}") }?;
    }
    Ok(())
}

/// The colour of each unit: that of its team, or with only one team, that of its first squad.
#[derive(Default)]
struct Hues {
    teams: Vec<u32>,
    squads: BTreeMap<AgentId, usize>,
}

impl Hues {
    fn figures(&mut self, agents: &Agents) -> impl Iterator<Item = Figure> {
        for (id, agent) in agents.iter() {
            if !self.teams.contains(&agent.team()) {
                self.teams.push(agent.team());
            }
            if let Some(order) = agent.order() {
                self.squads.entry(id).or_insert(order.squad().unwrap_or(0) as usize);
            }
        }
        agents.iter().map(|(id, agent)| Figure {
            centre: agent.position(),
            radius: agent.radius(),
            heading: agent.heading(),
            hue: match self.teams[..] {
                [_] => self.squads.get(&id).copied(),
                ref teams => teams.iter().position(|&team| team == agent.team()),
            },
            hollow: agent.holds() || matches!(agent.state(), AgentState::Failed(_)),
            strikes: (agent.enemy().filter(|_| agent.state() == AgentState::Engaged))
                .and_then(|enemy| Some(agents.get(enemy)?.position())),
        })
    }
}
