//! What the queue adds to plain batches, how even its ticks are under overload, what threads gain,
//! and what digests and clones cost.
//!
//! `cargo bench --bench queue` runs on every map that `common::cases` finds, prepared.

mod common;

use std::hint::black_box;

use gridswarm::{Budget, Grid, Method, Rect, Request, RequestQueue, Solver, Submission};

use self::common::{Case, cases, fastest, fastest_ticks, seconds};

const REQUESTS_A_TICK: usize = 500;
const EDITS_A_TICK: usize = 5;
const ROUNDS: usize = 5;

/// A game on one map: each tick, buildings go up and down, and units ask for paths.
struct Game {
    grid: Grid,
    requests: Vec<Request<'static>>,
    /// Open ground, so that the index survives the buildings' removal.
    sites: Vec<Rect>,
}

impl Game {
    fn new(case: &Case) -> Self {
        let mut grid = case.grid.clone();
        grid.prepare();
        let sites = case.queries.iter().map(|(start, _)| Rect::new(start.x + 2, start.y + 2, 3, 3));
        let sites = sites.filter(|site| !site.cells().any(|cell| grid.is_solid(cell))).collect();
        // Scenarios are sorted by length, and a game's requests are not.
        let all = case.requests();
        let mixed = (0..REQUESTS_A_TICK).map(|unit| unit * 211 % REQUESTS_A_TICK);
        let requests = mixed.map(|unit| all[unit * all.len() / REQUESTS_A_TICK].clone()).collect();
        Self { grid, requests, sites }
    }

    /// Each building stands for about two ticks.
    fn edit(&self, grid: &mut Grid, tick: usize) {
        for edit in (tick * EDITS_A_TICK..).take(EDITS_A_TICK) {
            let (building, rises) = (edit / 2, edit % 2 == 0);
            let site = (building + if rises { EDITS_A_TICK } else { 0 }) * 37;
            if let Some(site) = site.checked_rem(self.sites.len()) {
                grid.fill_solid(self.sites[site], rises);
            }
        }
    }

    fn by_batches(&self, solver: &mut Solver, ticks: usize) -> Played {
        let (mut grid, mut played) = (self.grid.clone(), Played::default());
        for tick in 0..ticks {
            played.tick(|| {
                self.edit(&mut grid, tick);
                solver.solve(&grid, &self.requests).iter().map(|route| route.work()).sum()
            });
        }
        played
    }

    /// Plays until every request is answered.
    fn by_queue(
        &self,
        solver: &mut Solver,
        queue: &mut RequestQueue,
        ticks: usize,
        budget: Budget,
    ) -> Played {
        let (mut grid, mut played, mut pending) = (self.grid.clone(), Played::default(), 0);
        while let tick = played.ticks.len()
            && (tick < ticks || pending > 0)
        {
            played.tick(|| {
                if tick < ticks {
                    self.edit(&mut grid, tick);
                    for (unit, request) in (0..).zip(&self.requests) {
                        let submission = Submission::new(request.clone()).key(unit);
                        queue.submit(submission).expect("a free slot");
                    }
                }
                pending = queue.tick(solver, &grid, &(), budget).pending;
                queue.drain().map(|done| done.routes()[0].work()).sum()
            });
        }
        played
    }

    /// The seconds of each tick, edits and submissions included. Every unit repeats its order
    /// each eighth tick, which keeps the queue deep.
    fn overloaded(&self, solver: &mut Solver, ticks: usize, budget: Budget) -> Vec<f64> {
        let (mut grid, mut queue) = (self.grid.clone(), RequestQueue::new());
        let mut play = |tick: usize| {
            self.edit(&mut grid, tick);
            for (unit, request) in ((tick % 8 * REQUESTS_A_TICK) as u64..).zip(&self.requests) {
                let submission = Submission::new(request.clone()).key(unit).replace(true);
                queue.submit(submission).expect("a free slot");
            }
            assert!(queue.tick(solver, &grid, &(), budget).pending > 0, "an overload");
            black_box(queue.drain().count());
        };
        (0..ticks).map(|tick| seconds(|| play(tick))).collect()
    }
}

/// The seconds of each tick, and the work of the routes.
#[derive(Default)]
struct Played {
    ticks: Vec<f64>,
    work: u64,
}

impl Played {
    fn tick(&mut self, play: impl FnOnce() -> u64) {
        self.ticks.push(seconds(|| self.work += play()));
    }
}

/// Prints the queue's time over that of batches, and returns the work of a mean tick.
fn overhead(game: &Game, threads: usize) -> u64 {
    const TICKS: usize = 8;
    let (mut solver, mut queue) = (solver(threads), RequestQueue::new());
    let work = game.by_batches(&mut solver, TICKS).work;
    let demand = work / TICKS as u64;
    let budgets = [Budget::UNLIMITED, Budget::work(2 * demand), Budget::work(demand * 9 / 10)];
    let rounds = [(); 8 * ROUNDS].map(|()| {
        let [unlimited, ample, tight] =
            budgets.map(|budget| game.by_queue(&mut solver, &mut queue, TICKS, budget));
        assert_eq!([unlimited.work, ample.work], [work; 2], "the same searches");
        [game.by_batches(&mut solver, TICKS), unlimited, ample, tight]
    });
    let [batches, queued @ ..] = [0, 1, 2, 3].map(|way| {
        fastest_ticks(rounds.iter().map(|round| round[way].ticks.clone())).iter().sum::<f64>()
    });
    let [unlimited, ample, tight] = queued.map(|queued| queued / batches);
    println!(
        "  {threads} threads: batches take {:.2} ms and {demand} work a tick ({:.0} work/µs)",
        batches * 1e3 / TICKS as f64,
        work as f64 / batches / 1e6,
    );
    println!(
        "    queue ÷ batches: {unlimited:.2} unlimited, {ample:.2} at twice the demand, \
         {tight:.2} at nine tenths of it"
    );
    demand
}

/// Prints the 99th percentile tick over the median, without noise and in the last round as it was.
fn evenness(game: &Game, threads: usize, budget: u64) {
    const TICKS: usize = 400;
    let mut solver = solver(threads);
    let rounds = [(); ROUNDS].map(|()| game.overloaded(&mut solver, TICKS, Budget::work(budget)));
    let last = rounds[ROUNDS - 1].clone();
    let [(median, ratio), (_, raw)] =
        [fastest_ticks(rounds.into_iter()), last].map(|mut ticks: Vec<f64>| {
            ticks.sort_by(f64::total_cmp);
            (ticks[TICKS / 2], ticks[TICKS * 99 / 100] / ticks[TICKS / 2])
        });
    println!(
        "    overload at a budget of {budget}: median {:.0} µs, p99 ÷ median {ratio:.2} \
         ({raw:.2} in a single run)",
        median * 1e6
    );
}

/// Prints what two threads make of one game, against two games at once that share no state.
fn two_threads(game: &Game, demand: u64) {
    const TICKS: usize = 8;
    for (name, budget) in
        [("no limit", Budget::UNLIMITED), ("9/10 of the demand", Budget::work(demand * 9 / 10))]
    {
        let [mut one, mut two, mut left, mut right] = [1, 2, 1, 1].map(|threads| {
            let (mut solver, mut queue) = (solver(threads), RequestQueue::new());
            move || _ = game.by_queue(&mut solver, &mut queue, TICKS, budget)
        });
        let mut apart = || {
            std::thread::scope(|scope| {
                scope.spawn(&mut left);
                right();
            })
        };
        let [one, two, apart] = fastest(4 * ROUNDS, [&mut one, &mut two, &mut apart]);
        println!(
            "  {name}: two threads are {:.2} times as fast as one, and {:.2} of two games at once",
            one / two,
            apart / 2.0 / two,
        );
    }
}

/// Prints at most what share of a batch and of a tick only the calling thread can do.
fn serial_shares(game: &Game) {
    let report = |name: &str, share: f64| {
        let (percent, speed) = (100.0 * share, 1.0 / (share + (1.0 - share) / 16.0));
        println!(
            "  serial share of {name}: {percent:.1}%, so 16 cores are {speed:.1} times as fast as one"
        );
    };
    let (mut solver, mut queue) = (solver(1), RequestQueue::new());
    solver.set_timed(true);
    let outside_searches = (0..8 * ROUNDS).map(|_| {
        let mut inside = 0;
        let whole = seconds(|| {
            inside =
                solver.solve(&game.grid, &game.requests).iter().map(|it| it.stats().nanos).sum();
        });
        1.0 - inside as f64 / 1e9 / whole
    });
    report("a batch", outside_searches.fold(1.0, f64::min));

    // A game whose units are all at their goals has the same edits and tickets, and no search.
    let stay = |request: &Request| Request::new(request.starts()[0], request.starts()[0]);
    let requests = game.requests.iter().map(stay).collect();
    let idle = Game { grid: game.grid.clone(), requests, sites: game.sites.clone() };
    let [whole, serial] = [game, &idle].map(|game| {
        let play = |_| game.by_queue(&mut solver, &mut queue, 8, Budget::UNLIMITED).ticks;
        fastest_ticks((0..4 * ROUNDS).map(play)).iter().sum::<f64>()
    });
    report("a tick, with its edits and submissions", serial / whole);
}

/// Prints what a game that checks for a desync and can roll back adds to a tick under overload.
fn lockstep(game: &Game, budget: u64) {
    const TICKS: usize = 64;
    let mut solver = solver(1);
    let rounds = [(); ROUNDS].map(|()| {
        let (mut grid, mut queue) = (game.grid.clone(), RequestQueue::new());
        let mut kept = (grid.clone(), queue.clone());
        let mut times = [const { Vec::new() }; 4];
        for tick in 0..TICKS {
            times[0].push(seconds(|| {
                game.edit(&mut grid, tick);
                for (unit, request) in (0..).zip(&game.requests) {
                    let method = if unit % 100 == 0 { Method::Dijkstra } else { Method::Auto };
                    let submission = Submission::new(request.clone().method(method));
                    let key = (tick % 8 * REQUESTS_A_TICK) as u64 + unit;
                    queue.submit(submission.key(key).replace(true)).expect("a free slot");
                }
                queue.tick(&mut solver, &grid, &(), Budget::work(budget));
                queue.drain().count()
            }));
            times[1].push(seconds(|| grid.digest()));
            times[2].push(seconds(|| queue.digest()));
            times[3].push(seconds(|| kept = (grid.clone(), queue.clone())));
        }
        black_box(kept);
        (times, queue.stats())
    });
    let [tick, grid, queue, clones] = [0, 1, 2, 3].map(|part| {
        let mut ticks = fastest_ticks(rounds.iter().map(|round| round.0[part].clone()));
        ticks.sort_by(f64::total_cmp);
        ticks[TICKS / 2] * 1e6
    });
    let stats = rounds[0].1;
    println!(
        "  with {} pending and {} suspended: a tick {tick:.0} µs, the grid's digest {grid:.1}, \
         the queue's {queue:.0}, a clone of both {clones:.0}",
        stats.pending, stats.suspended,
    );
}

fn solver(threads: usize) -> Solver {
    Solver::with_threads(threads).expect("threads")
}

fn main() {
    let mut thread_counts = vec![1, Solver::new().threads()];
    thread_counts.dedup();
    for case in cases().filter(|case| !case.queries.is_empty()) {
        println!("{}: {REQUESTS_A_TICK} requests and {EDITS_A_TICK} edits a tick", case.name);
        let game = Game::new(&case);
        for &threads in &thread_counts {
            let demand = overhead(&game, threads);
            evenness(&game, threads, demand / 4);
            match threads {
                1 => lockstep(&game, demand / 4),
                _ => two_threads(&game, demand),
            }
        }
        serial_shares(&game);
    }
}
