//! Who goes first, and that nobody starves.

use gridswarm::{Priority, Progress, QueueOptions, RequestQueue, Submission};

use super::{Server, keyed, map_wide, short};

#[test]
fn priority_then_tick_then_key_then_submission_decide() {
    for budget in [1, 300, 20_000, u64::MAX] {
        let mut server = Server::new(RequestQueue::new());
        let request =
            |priority, key, tag| keyed(short(), key).priority(Priority(priority)).tag(tag);
        server.submit(request(i32::MIN, 0, 7));
        server.submit(Submission::new(short()).key(9).tag(2));
        server.tick(0);
        for (priority, key, tag) in [(9, 0, 6), (10, 2, 4), (10, 2, 5), (10, 1, 3), (11, 50, 1)] {
            server.submit(request(priority, key, tag));
        }
        server.submit(request(i32::MAX, u64::MAX, 0));
        while server.tick(budget) > 0 {}
        let tags: Vec<_> = server.queue.drain().map(|done| done.tag()).collect();
        assert_eq!(tags, [0, 1, 2, 3, 4, 5, 6, 7], "budget {budget}");
    }
}

#[test]
fn a_long_search_of_higher_priority_has_the_whole_budget() {
    let mut server = Server::new(RequestQueue::new());
    server.submit(keyed(short(), 1));
    let urgent = server.submit(keyed(map_wide(), 2).priority(Priority(11)));
    while server.tick(10_000) > 0 && server.queue.poll(urgent) == Progress::Searching {
        assert_eq!(server.queue.stats().finished, 0);
    }
    assert_eq!(server.drain_keys(), [2, 1]);
}

/// The bound in the manual, for `ahead` requests that have not yet proved long.
#[test]
fn a_short_request_behind_five_map_wide_ones_is_soon_answered() {
    let ahead = 5;
    for (budget, places, ageing) in [(500, 64, 0), (4000, 2, 0), (4000, 64, 1), (30_000, 64, 0)] {
        let options = QueueOptions::new().max_suspended(places).ageing(ageing);
        let mut server = Server::new(RequestQueue::with_options(options));
        for key in 0..ahead {
            server.submit(keyed(map_wide(), key));
        }
        let ticket = server.submit(keyed(short(), ahead));
        let waited = server.finish(ticket, budget).waited();
        assert!(waited <= 2 * (ahead + 1) * 2200 / budget + 1, "{waited} ticks of {budget}");
        assert_eq!(server.queue.stats().pending, 5);
        // Now that they are known to be long, they hold nobody up for more than a tick.
        let ticket = server.submit(short());
        assert!(server.finish(ticket, budget).waited() <= 1);
    }
}

#[test]
fn a_flood_of_short_requests_leaves_long_ones_half_the_budget() {
    let mut server = Server::new(RequestQueue::new());
    let (long, needs) = (server.submit(map_wide()), server.grid.solve(&map_wide()).work());
    for _ in 0..=2 * needs / 4000 + 1 {
        for _ in 0..300 {
            server.submit(keyed(short(), 1));
        }
        server.tick(4000);
    }
    assert!(server.queue.take(long).is_some());
    assert!(server.queue.stats().pending > 300);
}

#[test]
fn ageing_ends_starvation() {
    let waited = |ageing| {
        let mut server =
            Server::new(RequestQueue::with_options(QueueOptions::new().ageing(ageing)));
        let humble = server.submit(Submission::new(short()).priority(Priority(7)));
        let each = server.grid.solve(&short()).work() + 8;
        for _ in 0..50 {
            server.submit(short());
            server.tick(each);
        }
        server.queue.take(humble).map(|done| done.waited())
    };
    assert_eq!([0, 1, 4].map(waited), [None, Some(3), Some(12)]);
}
