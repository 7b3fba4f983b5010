//! Whether a tick keeps its time under requests that are chosen to break it.
//!
//! `cargo bench --bench hostile [WORD…]` runs the cases whose line has all the words. Each prints
//! its longest tick over the median tick of plain requests, on the same map with the same budget.

mod cases;
#[path = "../common/mod.rs"]
mod common;
mod land;

use std::hint::black_box;
use std::sync::{Arc, Barrier};

use gridswarm::{Budget, Cell, Method, Request, RequestQueue, Solver, Submission};

use self::cases::{CASES, Case};
use self::common::{fastest_ticks, seconds};
use self::land::Land;

const BUDGET: Budget = Budget::work(30_000);
const ROUNDS: usize = 5;
/// A case is played to its end, or for this many ticks.
const MOST_TICKS: usize = 1500;

/// The seconds of each tick, its edit included. The solver and the queue are new, so that all the
/// memory that they need is first touched within a tick.
fn play(case: &Case, most_ticks: usize) -> Vec<f64> {
    let (mut grid, mut queue, mut ticks) = (case.grid.clone(), RequestQueue::new(), Vec::new());
    let (mut solver, gate) = if case.is_pool_busy { held_solver() } else { (lone_solver(), None) };
    for request in &case.requests {
        queue.submit(request.clone()).expect("a free slot");
    }
    let mut pending = 1;
    while pending > 0 && ticks.len() < most_ticks {
        ticks.push(seconds(|| {
            (case.edit)(&mut grid, ticks.len());
            pending = queue.tick(&mut solver, &grid, &(), BUDGET).pending;
        }));
        black_box(queue.drain().count());
    }
    gate.map(|gate| gate.wait());
    ticks
}

fn lone_solver() -> Solver {
    Solver::with_threads(1).expect("a thread")
}

/// A solver whose pool's two threads both wait at the gate.
fn held_solver() -> (Solver, Option<Arc<Barrier>>) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().expect("threads");
    let gate = Arc::new(Barrier::new(3));
    for gate in [Arc::clone(&gate), Arc::clone(&gate)] {
        pool.spawn(move || (0..2).for_each(|_| _ = gate.wait()));
    }
    gate.wait();
    (Solver::with_pool(Arc::new(pool)), Some(gate))
}

fn median<T: Copy + PartialOrd>(mut values: Vec<T>) -> T {
    values.sort_by(|one, other| one.partial_cmp(other).expect("numbers"));
    values[values.len() / 2]
}

fn compare(title: &str, land: &Land, case: &Case) {
    let plain = Case::new(case.grid.clone(), land.trips(3000));
    let rounds = [(); ROUNDS].map(|()| [play(&plain, 25), play(case, MOST_TICKS)]);
    let [plain, ticks] = [0, 1].map(|way| fastest_ticks(rounds.iter().map(|at| at[way].clone())));
    let longest = (0..ticks.len()).max_by(|&one, &other| ticks[one].total_cmp(&ticks[other]));
    let (longest, plain) = (longest.expect("a tick"), median(plain));
    println!(
        "{title:<52} {:>5.2} at tick {longest:>4} of {:>4}; median {:>4.2}; plain {:>4.0} µs",
        ticks[longest] / plain,
        ticks.len(),
        median(ticks.clone()) / plain,
        plain * 1e6,
    );
}

/// Prints how long a trip of 120×100 cells waits, if one is submitted every ten ticks beside a
/// search of the whole map.
fn fair_turns(title: &str, land: &Land) {
    let (grid, mut solver, mut queue) = (land.weighted(), lone_solver(), RequestQueue::new());
    queue.submit(land.map_wide().method(Method::Dijkstra)).expect("a free slot");
    let mut waits = Vec::new();
    for (tick, start) in land.places(1, 10_000).enumerate() {
        if tick % 10 == 0 {
            let start = land.free(Cell::new(start.x / 2, start.y / 2));
            let trip = Request::new(start, land.free(Cell::new(start.x + 120, start.y + 100)));
            queue.submit(Submission::new(trip).key(1)).expect("a free slot");
        }
        queue.tick(&mut solver, &grid, &(), BUDGET);
        let (trips, huge): (Vec<_>, Vec<_>) = queue.drain().partition(|done| done.key() == 1);
        waits.extend(trips.iter().map(|done| done.waited()));
        if !huge.is_empty() {
            break;
        }
    }
    let (count, longest) = (waits.len(), waits.iter().copied().max().unwrap_or(0));
    println!("{title}: {count} wait {} ticks in the median, {longest} at most", median(waits));
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for side in [2048, 4096] {
        let land = Land::new(side);
        let wanted = |name| {
            Some(format!("{side}² {name}"))
                .filter(|title| words.iter().all(|word| title.contains(word)))
        };
        for (name, make) in CASES {
            wanted(*name).inspect(|title| compare(title, &land, &make(&land)));
        }
        wanted("trips beside a huge search").inspect(|title| fair_turns(title, &land));
    }
}
