//! Peers that are given the same orders stay in step.

use gridswarm::{
    Budget, Finished, Goal, Grid, IndexOptions, Method, Mover, MoverId, Priority, QueueOptions,
    Rect, Request, RequestQueue, Solver, Submission, Tile,
};

use super::{Server, keyed, short};
use crate::reference::Random;

const MAP: Rect = Rect::new(-20, -20, 90, 70);

fn server(threads: usize) -> Server {
    let mut random = Random::new(1);
    let mut grid = Grid::from_fn(MAP, |cell| Tile {
        solid: random.chance(0.1),
        weight: if cell.x % 30 < 4 { 2.5 } else { 1.0 },
    })
    .unwrap();
    let trees = grid.add_layer("trees").unwrap();
    grid.paste_layer(trees, MAP, |_| random.chance(0.005)).unwrap();
    grid.add_mover(Mover::new().size(2, 1).blocked_by(trees)).unwrap();
    grid.install_index(grid.build_index(&IndexOptions::new().removable(trees)).unwrap()).unwrap();
    let options = QueueOptions::new().ageing(5).max_suspended(4).max_suspended_bytes(900_000);
    let (solver, queue) = (Solver::with_threads(threads), RequestQueue::with_options(options));
    Server { grid, solver: solver.unwrap(), queue }
}

/// Plays one tick, in which `orders` are given, and returns all that a peer could notice.
fn play(server: &mut Server, orders: usize, budget: u64) -> (Vec<Finished>, u64, u64) {
    let tick = server.queue.stats().ticks;
    let (mut random, trees) = (Random::new(tick), server.grid.layer("trees").unwrap());
    // Edits that the index survives: it then differs from one that is built from the cells.
    let spot = Rect::from(random.cell(MAP));
    match random.below(8) {
        0 => server.grid.fill_solid(spot, true),
        1 => server.grid.fill_weight(spot, 3.0).unwrap(),
        _ => server.grid.fill_layer(trees, spot, random.chance(0.2)).unwrap(),
    }
    let movers: Vec<_> = server.grid.movers().map(|(id, _)| id).collect();
    for _ in 0..orders {
        let [start, other, end] = [(); 3].map(|()| random.cell(MAP));
        let request = match random.below(8) {
            0 => Request::new(start, end).method(Method::Dijkstra),
            1 => Request::group([start, other], end),
            2 => Request::new(start, Goal::layer(trees).within(1.5)),
            _ => Request::new(start, end).partial(true),
        };
        let submission = keyed(request.mover(random.pick(&movers)), random.below(200) as u64);
        let priority = Priority(random.pick(&[8, 10, 10, 10]));
        server.submit(submission.priority(priority).replace(random.chance(0.5)));
    }
    server.tick(budget);
    (server.queue.drain().collect(), server.queue.digest(), server.grid.digest())
}

#[test]
fn every_thread_count_gives_the_same_results_on_the_same_ticks() {
    let game = |threads| {
        let (mut server, mut suspended) = (server(threads), 0);
        let ticks = (0..40).map(|tick| {
            suspended = server.queue.stats().suspended.max(suspended);
            play(&mut server, 20, [500, 8000, 25_000, 60_000][tick % 4])
        });
        (ticks.collect::<Vec<_>>(), suspended)
    };
    let alone = game(1);
    assert_eq!(alone.1, 4, "the game reaches the limit on suspended searches");
    assert!(alone.0.iter().map(|(results, ..)| results.len()).sum::<usize>() > 500);
    for threads in [2, 3, 8] {
        assert!(game(threads) == alone, "{threads} threads");
    }
}

#[test]
fn a_peer_that_rejoins_has_the_same_next_thousand_ticks() {
    let (mut host, mut bystander) = (server(1), server(2));
    for _ in 0..30 {
        assert!(play(&mut host, 4, 2500) == play(&mut bystander, 4, 2500));
    }
    for server in [&mut host, &mut bystander] {
        server.submit(Submission::new(short()).priority(Priority(99)));
        server.tick(2500);
        server.queue.submitter().submit(short()).unwrap();
    }
    let stats = host.queue.stats();
    assert!(stats.suspended > 0 && stats.pending > stats.suspended && stats.finished > 0);
    let mut guest = Server {
        grid: Grid::restore(&host.grid.save()).unwrap(),
        queue: RequestQueue::restore(&host.queue.save()).unwrap(),
        solver: Solver::with_threads(3).unwrap(),
    };
    assert_ne!(bystander.queue.digest(), guest.queue.digest());
    bystander.queue.restart_searches();
    assert_eq!(bystander.queue.digest(), guest.queue.digest());
    let mut delivered = 0;
    for tick in 0..1000 {
        let expected = play(&mut host, 1, 1500);
        assert!(play(&mut guest, 1, 1500) == expected, "tick {tick}");
        delivered += expected.0.len();
    }
    assert!(delivered > 900 && guest.grid.is_prepared(MoverId::DEFAULT));
}

#[test]
fn a_peer_that_rolls_back_six_ticks_on_every_tick_stays_in_step() {
    let (mut steady, mut rolling) = (server(1), server(3));
    let (mut expected, mut history, mut suspended) = (Vec::new(), Vec::new(), 0);
    for tick in 0..60_usize {
        expected.push(play(&mut steady, 3, 2500));
        suspended += usize::from(steady.queue.stats().suspended > 0);
        history.push((rolling.grid.clone(), rolling.queue.clone()));
        // A wrong guess at the orders, which leaves no trace.
        play(&mut rolling, 5, 4000);
        let first = tick.saturating_sub(6);
        rolling.grid = history[first].0.clone();
        rolling.queue.clone_from(&history[first].1);
        for again in first..=tick {
            history[again] = (rolling.grid.clone(), rolling.queue.clone());
            assert!(play(&mut rolling, 3, 2500) == expected[again], "tick {again} of {tick}");
        }
    }
    assert!(suspended > 50, "{suspended}");
}

#[test]
fn a_clone_has_what_was_sent_before_it_and_an_inbox_of_its_own() {
    let mut queue = RequestQueue::new();
    let submitter = queue.submitter();
    submitter.submit(short()).unwrap();
    let clone = queue.clone();
    let second = submitter.submit(short()).unwrap();
    assert_eq!([&queue, &clone].map(|it| it.stats().pending), [2, 1]);
    queue.clone_from(&clone);
    assert_eq!(queue.digest(), clone.digest());
    assert_eq!(submitter.submit(short()), Ok(second));
    assert_eq!([&queue, &clone].map(|it| it.stats().pending), [2, 1]);
}

#[test]
fn distinct_keys_make_the_order_of_threads_irrelevant() {
    let order = |key: u64| keyed(Request::new((key as i32 % 40, 0), (9, 30)), key / 2);
    let (mut serial, mut threaded) = (server(1), server(1));
    let tickets: Vec<_> = (0..400).map(|key| serial.submit(order(key))).collect();
    std::thread::scope(|scope| {
        for part in 0..4 {
            let (submitter, tickets) = (threaded.queue.submitter(), &tickets);
            scope.spawn(move || {
                for key in (0..400).filter(|key| key / 2 % 4 == part) {
                    assert_eq!(submitter.submit(order(key)), Ok(tickets[key as usize]));
                }
            });
        }
    });
    assert_eq!(threaded.queue.digest(), serial.queue.digest());
    for budget in [3000, 3000, u64::MAX] {
        assert!(play(&mut threaded, 0, budget) == play(&mut serial, 0, budget));
    }
}

#[test]
fn nothing_is_lost_that_is_submitted_during_ticks() {
    let Server { grid, mut solver, mut queue } = Server::new(RequestQueue::new());
    let submitter = queue.submitter();
    let sender = std::thread::spawn(move || {
        (0..2000).map(|_| submitter.submit(short()).unwrap()).collect::<Vec<_>>()
    });
    while !sender.is_finished() {
        queue.tick(&mut solver, &grid, &(), Budget::work(200));
    }
    queue.tick(&mut solver, &grid, &(), Budget::UNLIMITED);
    assert_eq!(queue.drain().map(|done| done.ticket()).collect::<Vec<_>>(), sender.join().unwrap());
}

#[test]
fn a_peer_that_autosaves_stays_in_step_and_each_save_plays_on() {
    let (mut saver, mut other, mut saved_while_searching) = (server(1), server(1), 0);
    for tick in 1..=200 {
        assert!(play(&mut saver, 3, 1500) == play(&mut other, 3, 1500), "tick {tick}");
        if tick % 50 == 0 {
            let stats = saver.queue.stats();
            saved_while_searching += usize::from(stats.suspended > 0);
            let mut loaded = Server {
                grid: Grid::restore(&saver.grid.save()).unwrap(),
                queue: RequestQueue::restore(&saver.queue.autosave()).unwrap(),
                solver: Solver::new(),
            };
            while loaded.tick(20_000) > 0 {}
            assert_eq!(loaded.queue.drain().count(), stats.pending);
        }
    }
    assert!(saved_while_searching > 0);
}

/// Region labels are brought up to date by whoever asks first, which must not show in the work.
#[test]
fn a_peer_that_asks_what_is_connected_stays_in_step() {
    let (mut asker, mut other) = (server(1), server(1));
    for tick in 0..100 {
        for server in [&mut asker, &mut other] {
            server.grid.fill_solid(Rect::new(30, -20, 1, 70), tick % 3 == 0);
        }
        for (mover, _) in asker.grid.movers() {
            std::hint::black_box(asker.grid.connected(mover, (0, 0), (60, 40)));
        }
        assert!(play(&mut asker, 3, 2500) == play(&mut other, 3, 2500), "tick {tick}");
    }
}
