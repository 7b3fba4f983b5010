//! What a tick costs with ten thousand bodies: marching, idle and in battle, and with rollback.
//!
//! A crowd changes as it is stepped, so these time a run of steps, in turn, and give the median.
//! Arguments pick the sections to run by name; without any, all run.

mod army;
mod battle;
#[path = "../common/mod.rs"]
mod common;

use army::{Army, DT, SOLDIER};
use battle::Battle;
use common::{Random, seconds};
use gridswarm::{AgentOptions, Agents, Destination, Goal, Grid, Rect, Solver};

const BODIES: usize = 10_000;
/// Contenders take so many turns, each of so many steps.
const TURNS: (usize, usize) = (20, 20);

type Section = fn(&Grid);

const SECTIONS: [(&str, Section); 4] =
    [("steps", steps), ("rollback", rollback), ("threads", threads), ("scale", scale)];

fn main() {
    let names: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wanted = |name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);
    for mut case in common::cases() {
        println!("{}", case.name);
        case.grid.prepare();
        SECTIONS.iter().filter(|(name, _)| wanted(name)).for_each(|(_, run)| run(&case.grid));
    }
    if wanted("extremes") {
        println!("open ground");
        heaps();
        claims();
    }
}

/// Each contender does one step and returns the seconds that count. Prints them beside the first's.
fn race<const N: usize>(mut contenders: [(&str, &mut dyn FnMut() -> f64); N]) {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..TURNS.0 {
        for (times, (_, step)) in times.iter_mut().zip(&mut contenders) {
            times.extend((0..TURNS.1).map(|_| step()));
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    let at = |times: &[f64], percent: usize| times[times.len() * percent / 100];
    for ((name, _), own) in contenders.iter().zip(&times) {
        let (median, ratio) = (at(own, 50), at(own, 50) / at(&times[0], 50));
        println!(
            "  {name:<32} {:>9.3} ms = {ratio:>6.3} of the first; 99th percentile {:.1} times that",
            median * 1e3,
            at(own, 99) / median
        );
    }
}

fn steps(grid: &Grid) {
    let (mut marching, mut idle) =
        (Army::marching(grid, BODIES, 1), Army::idle(grid, BODIES, 1, 1));
    let (mut battle, mut with_fast) = (Battle::new(grid, BODIES), Army::marching(grid, BODIES, 1));
    let fast = AgentOptions::new(1000.0).radius(0.4).collision_group(1);
    with_fast.agents.add(with_fast.squads[0].goal, fast).expect("a body");
    let mut fight = || {
        battle.strike();
        seconds(|| battle.army.step())
    };
    (0..40).for_each(|_| _ = fight());
    race([
        ("marching", &mut || seconds(|| marching.step())),
        ("the same and one of speed 1,000", &mut || seconds(|| with_fast.step())),
        ("idle", &mut || seconds(|| idle.step())),
        ("on attack-move", &mut fight),
    ]);
    let (bodies, engaged) = (battle.army.agents.len(), battle.strike());
    println!("  of {bodies} bodies, {engaged} are engaged and {} have fallen", battle.deaths);
}

fn rollback(grid: &Grid) {
    let [mut stepped, mut hashed, mut cloned] = [(); 3].map(|()| Army::marching(grid, BODIES, 1));
    race([
        ("a marching step", &mut || seconds(|| stepped.step())),
        ("a digest", &mut || {
            hashed.step();
            seconds(|| hashed.agents.digest())
        }),
        ("a clone", &mut || {
            cloned.step();
            seconds(|| cloned.agents.clone())
        }),
    ]);
    println!(
        "  a snapshot has {} bytes a body",
        stepped.agents.save().len() / stepped.agents.len()
    );
}

fn threads(grid: &Grid) {
    let [mut one, mut two, mut left, mut right] =
        [1, 2, 1, 1].map(|threads| Army::marching(grid, BODIES, threads));
    let mut apart = || {
        let both = || std::thread::scope(|scope| _ = (scope.spawn(|| left.step()), right.step()));
        seconds(both) / 2.0
    };
    race([
        ("marching on one thread", &mut || seconds(|| one.step())),
        ("on two", &mut || seconds(|| two.step())),
        ("two armies on a thread each", &mut apart),
    ]);
}

/// Ten times the bodies on ten copies of the map, against one on one.
fn scale(grid: &Grid) {
    let Rect { width, height, .. } = grid.bounds();
    let mut wide = Grid::new(5 * width, 2 * height).expect("a grid");
    for cell in wide.bounds().cells() {
        let is_solid = grid.is_solid((cell.x % width as i32, cell.y % height as i32));
        wide.fill_solid(Rect::new(cell.x, cell.y, 1, 1), is_solid);
    }
    wide.prepare();
    let (mut few, mut many) =
        (Army::marching(grid, BODIES, 1), Army::marching(&wide, 10 * BODIES, 1));
    race([
        ("marching", &mut || seconds(|| few.step())),
        ("ten times as many", &mut || seconds(|| many.step())),
    ]);
}

/// Prints the seconds of some work at a size and at ten times that.
fn tenfold(what: &str, size: usize, work: impl Fn(usize) -> f64) {
    let [small, large] = [size, 10 * size].map(work);
    println!(
        "  {size} {what}: {:.1} ms, and {:.1} times that for ten times as many",
        small * 1e3,
        large / small
    );
}

fn heaps() {
    tenfold("bodies on one point, 20 steps", 2000, |count| {
        let (grid, mut agents) = (Grid::new(256, 256).expect("a grid"), Agents::default());
        let mut solver = Solver::with_threads(1).expect("a thread");
        (0..count).for_each(|_| _ = agents.add((128.0, 128.0), SOLDIER).expect("a body"));
        seconds(|| (0..20).for_each(|_| _ = agents.step(DT, &grid, &mut solver).expect("a step")))
    });
}

fn claims() {
    tenfold("persistent workers for a quarter as many trees, 200 steps", 500, |count| {
        let side = (count as u32 * 50).isqrt();
        let (mut grid, mut agents) = (Grid::new(side, side).expect("a grid"), Agents::default());
        let (mut solver, mut random) = (Solver::with_threads(1).expect("a thread"), Random(3));
        let trees = grid.add_layer("trees").expect("a layer");
        for _ in 0..count / 4 {
            let cell = random.open_cell(&grid);
            grid.fill_solid(Rect::new(cell.x, cell.y, 1, 1), true);
            grid.fill_layer(trees, Rect::new(cell.x, cell.y, 1, 1), true).expect("a layer");
        }
        for _ in 0..count {
            let place = agents.layout().centre(random.open_cell(&grid));
            let order = Destination::goal(Goal::layer(trees).within(1.5)).claim(true).persist(true);
            let id = agents.add(place, SOLDIER).expect("a body");
            agents.set_target(id, order).expect("an order");
        }
        seconds(|| (0..200).for_each(|_| _ = agents.step(DT, &grid, &mut solver).expect("a step")))
    });
}
