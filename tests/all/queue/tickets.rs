//! Slots, tickets, and what a queue refuses.

use std::panic::{AssertUnwindSafe, catch_unwind};

use gridswarm::{
    Budget, Cell, Context, Error, Goal, Grid, Invalid, Mover, Progress, QueueOptions, Rect,
    Request, RequestQueue, Rule, Status, Submission,
};

use super::{Server, keyed, map_wide, only, short};

fn with_slots(slots: u32) -> Server {
    Server::new(RequestQueue::with_options(QueueOptions::new().slots(slots)))
}

#[test]
fn a_slot_is_held_until_the_result_is_taken() {
    let mut server = with_slots(1);
    let ticket = server.submit(Submission::new(short()).key(3).tag(77));
    assert_eq!(server.queue.poll(ticket), Progress::Waiting);
    assert_eq!(server.queue.take(ticket), None);
    for _ in 0..1000 {
        server.tick(1000);
    }
    assert_eq!(server.queue.submit(short()), Err(Error::QueueFull { slots: 1 }));
    assert_eq!(server.queue.cancel(ticket), None);
    let done = server.queue.take(ticket).unwrap();
    assert_eq!((done.ticket(), done.key(), done.tag(), done.tick()), (ticket, 3, 77, 0));
    assert_eq!(done.into_routes(), [server.grid.solve(&short())]);
    server.submit(short());
}

#[test]
fn a_stale_ticket_does_nothing() {
    let mut server = with_slots(1);
    let stale = server.submit(short());
    assert_eq!(only(&server.queue.cancel(stale).unwrap()).status(), Status::Cancelled);
    let next = server.submit(map_wide());
    for budget in [0, 100, u64::MAX] {
        server.tick(budget);
        let before = server.queue.digest();
        assert_eq!(server.queue.poll(stale), Progress::Gone);
        assert_eq!((server.queue.cancel(stale), server.queue.take(stale)), (None, None));
        assert!(!server.queue.release(stale));
        let Server { grid, solver, queue } = &mut server;
        let waited = queue.run_until(stale, solver, grid, &(), Budget::UNLIMITED);
        assert_eq!((waited, queue.digest()), (Err(Error::StaleTicket), before));
    }
    assert_eq!(only(&server.queue.take(next).unwrap()).status(), Status::Found);
}

#[test]
fn cancelling_a_suspended_search_frees_all_that_it_held() {
    let mut server = with_slots(1);
    let ticket = server.submit(map_wide());
    server.tick(5000);
    assert_eq!(server.queue.poll(ticket), Progress::Searching);
    assert!(server.queue.release(ticket));
    let stats = server.queue.stats();
    assert_eq!((stats.pending, stats.suspended, stats.suspended_bytes), (0, 0, 0));
    assert_eq!(server.tick(5000), 0);
    server.submit(short());
}

#[test]
fn a_replacement_takes_the_slot_of_the_pending_request_with_its_key() {
    let mut server = with_slots(3);
    let finished = server.submit(keyed(short(), 1));
    server.tick(u64::MAX);
    let (old, other) = (server.submit(keyed(map_wide(), 1)), server.submit(keyed(short(), 2)));
    let refused = server.queue.submit(keyed(short(), 3).replace(true));
    assert_eq!(refused, Err(Error::QueueFull { slots: 3 }));
    let new = server.submit(keyed(short(), 1).replace(true));
    assert_eq!(server.queue.poll(old), Progress::Gone);
    server.tick(u64::MAX);
    let delivered: Vec<_> = server.queue.drain().map(|done| done.ticket()).collect();
    assert_eq!(delivered, [finished, new, other]);
}

#[test]
fn a_change_of_scene_cancels_everything_pending() {
    let mut server = with_slots(4);
    server.submit(keyed(short(), 1));
    server.submit(keyed(map_wide(), 2));
    server.tick(5000);
    server.submit(keyed(Request::group([(0, 0), (1, 1)], (5, 5)), 3));
    server.queue.submitter().submit(keyed(short(), 4)).unwrap();
    assert_eq!(server.queue.cancel_all(), 3);
    assert_eq!(server.tick(u64::MAX), 0);
    let routes = server.queue.drain().flat_map(|done| done.into_routes());
    let statuses: Vec<_> = routes.map(|route| route.status()).collect();
    assert_eq!(statuses, [&[Status::Found][..], &[Status::Cancelled; 4]].concat());
}

#[test]
fn a_request_from_another_thread_is_known_at_once() {
    let mut server = with_slots(2);
    let (submitter, old) = (server.queue.submitter(), server.submit(keyed(short(), 1)));
    let new = submitter.submit(keyed(short(), 1).replace(true)).unwrap();
    assert_eq!(submitter.submit(short()), Err(Error::QueueFull { slots: 2 }));
    assert_eq!([old, new].map(|at| server.queue.poll(at)), [Progress::Gone, Progress::Waiting]);
    let before = (server.queue.stats(), server.queue.digest());
    assert_eq!((before.0.pending, server.queue.cancel(old)), (1, None));
    assert_eq!((server.queue.stats(), server.queue.digest()), before);
    assert_eq!(only(&server.finish(new, 10)).status(), Status::Found);
    drop(server);
    assert_eq!(submitter.submit(short()), Err(Error::QueueDropped));
}

#[test]
fn closures_are_refused_and_change_nothing() {
    let mut server = with_slots(1);
    let before = server.queue.digest();
    for request in [
        Request::new((0, 0), Goal::predicate(|_| true)),
        Request::new((0, 0), Goal::next_to(|_| true)),
        short().rule(Rule::filter(|_| true)),
        short().rule(Rule::estimate(|_| 0.0)),
    ] {
        assert_eq!(server.queue.submit(request), Err(Error::QueuedClosure));
    }
    assert_eq!(server.queue.digest(), before);
    let outside = server.grid.find_path((0, 0), Goal::context_predicate());
    assert_eq!(outside.invalid(), Some(Invalid::NoContext));
}

#[test]
fn an_avoided_layer_needs_no_context() {
    let mut server = with_slots(1);
    let crowd = server.grid.add_layer("crowd").unwrap();
    server.grid.fill_layer(crowd, Rect::new(1, 0, 1, 3), true).unwrap();
    let ticket = server.submit(Request::new((0, 0), (2, 0)).rule(Rule::avoid(crowd)));
    assert_eq!(only(&server.finish(ticket, 5)).cost(), Some(8.0));
}

#[test]
fn nonsense_is_answered_as_invalid() {
    let mut server = with_slots(1);
    let foreign = server.grid.clone().add_mover(Mover::new().size(2, 2)).unwrap();
    for (submission, why) in [
        (Submission::new(short().max_cost(f64::NAN)), Invalid::MaxCost),
        (Submission::new(short().mover(foreign)), Invalid::ForeignMover),
        (Submission::new(short()).grid(1), Invalid::NoSuchGrid),
    ] {
        let ticket = server.submit(submission);
        assert_eq!(only(&server.finish(ticket, 1)).invalid(), Some(why));
    }
    let nobody = server.submit(Request::group([(0, 0); 0], (1, 1)));
    let Server { grid, solver, queue } = &mut server;
    assert_eq!(queue.run_until(nobody, solver, grid, &(), Budget::work(0)), Err(Error::NoBudget));
    assert_eq!(server.finish(nobody, 1).routes(), []);
}

#[test]
fn one_budget_serves_several_grids() {
    let Server { mut solver, mut queue, .. } = with_slots(2);
    let mut views = vec![Grid::new(9, 1).unwrap(); 2];
    views[1].set_solid((4, 0), true).unwrap();
    for team in [0, 1] {
        queue.submit(Submission::new(Request::new((0, 0), (8, 0))).grid(team)).unwrap();
    }
    queue.tick(&mut solver, &views, &(), Budget::work(10_000));
    let statuses: Vec<_> = queue.drain().map(|done| only(&done).status()).collect();
    assert_eq!(statuses, [Status::Found, Status::Unreachable]);
}

#[test]
fn nothing_is_lost_when_a_callback_panics() {
    struct Faulty;
    impl Context for Faulty {
        fn is_goal(&self, _: u64, _: Cell) -> bool {
            panic!("a fault in the game")
        }
    }
    let mut server = with_slots(2);
    let sound = server.submit(map_wide());
    server.tick(5000);
    let faulty = server.submit(Request::new((0, 0), Goal::context_predicate()));
    let Server { grid, solver, queue } = &mut server;
    catch_unwind(AssertUnwindSafe(|| queue.tick(solver, grid, &Faulty, Budget::UNLIMITED)))
        .unwrap_err();
    assert!(server.queue.release(faulty));
    assert_eq!(*only(&server.finish(sound, 5000)), server.grid.solve(&map_wide()));
}
