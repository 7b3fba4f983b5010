//! Random submissions, withdrawals, edits and ticks against a model that knows no scheduling.

use std::collections::{BTreeMap, BTreeSet};

use gridswarm::{
    Budget, Cell, Error, Finished, Method, Priority, Progress, QueueOptions, RequestQueue,
    Revision, Route, Solver, Status, Ticket,
};

use super::Asked;
use crate::reference::{ModelRequest, Random, Scene, close, seeds};

/// What the model knows of a request that holds a slot.
struct Held {
    tag: usize,
    starts: Vec<Cell>,
    priority: Priority,
    result: Option<Finished>,
}

struct Model {
    queue: RequestQueue,
    slots: u32,
    scene: Scene,
    history: BTreeMap<Revision, Scene>,
    questions: Vec<ModelRequest>,
    issued: Vec<Ticket>,
    held: BTreeMap<Ticket, Held>,
    ticks: u64,
    /// The statuses delivered, and whether each was for an earlier revision.
    seen: BTreeSet<(Status, bool)>,
}

impl Model {
    fn new(random: &mut Random) -> Self {
        let (mut scene, slots) = (Scene::random(random), random.pick(&[2, 6, 20]));
        scene.add_random(random);
        let options = QueueOptions::new().slots(slots).max_suspended(random.pick(&[2, 64]));
        let history = [(scene.grid.revision(), scene.clone())].into();
        let (questions, issued, held, seen) = Default::default();
        let queue = RequestQueue::with_options(options);
        Self { queue, slots, scene, history, questions, issued, held, ticks: 0, seen }
    }

    fn pending(&self) -> impl Iterator<Item = (Ticket, &Held)> {
        self.held.iter().filter(|(_, held)| held.result.is_none()).map(|(&at, held)| (at, held))
    }

    fn submit(&mut self, random: &mut Random) {
        let (tag, unit) = (self.questions.len(), random.below(2));
        let ask = random.pick(&[ModelRequest::plain, ModelRequest::random]);
        self.questions.push(ask(random, &self.scene, unit));
        let mut starts = vec![self.questions[tag].start];
        starts.extend(random.chance(0.2).then(|| self.scene.place(random, unit)));
        let (key, replace) = (random.below(5) as u64, random.chance(0.2));
        let priority = Priority(random.pick(&[5, 10, 10, 10]));
        if replace {
            self.held.retain(|ticket, held| ticket.key() != key || held.result.is_some());
        }
        let submission = Asked(&self.questions, &self.scene).submission(tag, &starts);
        let ticket = self.queue.submit(submission.key(key).replace(replace).priority(priority));
        if self.held.len() == self.slots as usize {
            return assert_eq!(ticket, Err(Error::QueueFull { slots: self.slots }));
        }
        let ticket = ticket.unwrap();
        assert!(!self.issued.contains(&ticket));
        self.issued.push(ticket);
        self.held.insert(ticket, Held { tag, starts, priority, result: None });
    }

    fn withdraw(&mut self, random: &mut Random) {
        let Some(&ticket) = self.issued.iter().rev().nth(random.below(8)) else { return };
        let result = self.held.get(&ticket).map(|held| held.result.clone());
        let gone = match random.below(3) {
            0 => self
                .queue
                .take(ticket)
                .inspect(|done| assert_eq!(result, Some(Some(done.clone()))))
                .is_some(),
            1 => self.queue.cancel(ticket).inspect(|done| self.check_cancelled(done)).is_some(),
            _ => {
                assert_eq!(self.queue.release(ticket), result.is_some());
                true
            }
        };
        if gone {
            self.held.remove(&ticket);
        }
    }

    fn check_cancelled(&self, done: &Finished) {
        let held = &self.held[&done.ticket()];
        assert!(held.result.is_none());
        let statuses: Vec<_> = done.routes().iter().map(Route::status).collect();
        assert_eq!(statuses, vec![Status::Cancelled; held.starts.len()]);
    }

    /// The results that the queue has and the model has not.
    fn news(&self) -> Vec<Finished> {
        let polled = self.pending().map(|(ticket, _)| self.queue.poll(ticket));
        let finished =
            |at| if let Progress::Finished(done) = at { Some(done.clone()) } else { None };
        polled.filter_map(finished).collect()
    }

    fn record(&mut self, done: Finished) {
        let held = self.held.get_mut(&done.ticket()).unwrap();
        assert_eq!((done.tag(), done.tick()), (held.tag as u64, self.ticks));
        held.result = Some(done);
    }

    fn cancel_all(&mut self) {
        assert_eq!(self.queue.cancel_all(), self.pending().count());
        for done in self.news() {
            self.check_cancelled(&done);
            self.record(done);
        }
        assert_eq!(self.pending().count(), 0);
    }

    fn drain(&mut self) {
        for done in self.queue.drain() {
            assert_eq!(self.held.remove(&done.ticket()).unwrap().result, Some(done));
        }
        assert_eq!(self.pending().count(), self.held.len());
    }

    fn tick(&mut self, solver: &mut Solver, budget: u64) {
        let asked = Asked(&self.questions, &self.scene);
        let report = self.queue.tick(solver, &self.scene.grid, &asked, Budget::work(budget));
        assert!(report.work <= budget.saturating_add(Budget::OVERSHOOT));
        assert!(report.work >= budget || report.pending == 0);
        let news = self.news();
        assert_eq!(report.delivered, news.len());
        let least = news.iter().map(|done| self.held[&done.ticket()].priority).min();
        for done in news {
            let held = &self.held[&done.ticket()];
            assert_eq!(done.routes().len(), held.starts.len());
            for (route, &start) in done.routes().iter().zip(&held.starts) {
                self.check(&ModelRequest { start, ..self.questions[held.tag].clone() }, route);
                self.seen.insert((route.status(), route.revision() != self.scene.grid.revision()));
            }
            self.record(done);
        }
        assert!(self.pending().all(|(_, held)| least.is_none_or(|least| held.priority <= least)));
        self.ticks += 1;
    }

    /// The route is right for the revision that it names, and good on the grid as it is now.
    fn check(&self, question: &ModelRequest, route: &Route) {
        let (walker, cells) = (self.scene.walker(question.unit), Vec::from_iter(route.cells()));
        let cost = walker.walk(&cells);
        if let Some(&start) = cells.first() {
            assert!(cost.is_some() && start == question.start);
            assert!(
                walker.stands(start)
                    || (question.escape && route.status() == Status::Stale)
                    || (question.escape && cells.len() > 1)
            );
        }
        if route.status() == Status::Stale {
            assert_eq!(route.revision(), self.scene.grid.revision());
            return assert!(cells.is_empty() || close(route.cost().unwrap(), cost.unwrap()));
        }
        question.judge(&self.history[&route.revision()]).check(Method::Auto, route);
        if route.status() == Status::Found {
            assert!(question.judge(&self.scene).meets(cells[cells.len() - 1]));
        }
    }

    fn compare(&self) {
        for ticket in &self.issued {
            match (self.queue.poll(*ticket), self.held.get(ticket).map(|held| &held.result)) {
                (Progress::Gone, None) | (Progress::Waiting | Progress::Searching, Some(None)) => {}
                (Progress::Finished(done), Some(Some(result))) => assert_eq!(done, result),
                differing => panic!("{differing:?}"),
            }
        }
        let (stats, pending) = (self.queue.stats(), self.pending().count());
        assert_eq!((stats.pending, stats.finished), (pending, self.held.len() - pending));
    }
}

#[test]
fn the_queue_agrees_with_the_model() {
    let (mut solver, mut seen) = (Solver::with_threads(2).unwrap(), BTreeSet::new());
    for mut random in seeds(30) {
        let mut model = Model::new(&mut random);
        for _ in 0..250 {
            match random.below(100) {
                0..12 => model.submit(&mut random),
                12..16 => model.withdraw(&mut random),
                16..20 => model.drain(),
                20 if random.chance(0.3) => model.cancel_all(),
                21 => model.queue = RequestQueue::restore(&model.queue.save()).unwrap(),
                22..60 => {
                    model.scene.edit(&mut random);
                    model.history.insert(model.scene.grid.revision(), model.scene.clone());
                }
                _ => model.tick(&mut solver, random.pick(&[0, 1, 3, 7, 7, 7, 20, 20, 60, 300])),
            }
            model.compare();
        }
        model.tick(&mut solver, u64::MAX);
        seen.append(&mut model.seen);
    }
    let hard = [(Status::Found, true), (Status::Partial, true), (Status::Stale, false)];
    assert!(seen.is_superset(&hard.into()), "{seen:?}");
}
