//! The answers of a batch, in flat buffers.

use std::ops::Range;

use super::{Outcome, Route, RouteRef};
use crate::geometry::Cell;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Answer {
    pub outcome: Outcome,
    pub waypoints: Range<usize>,
}

/// Answers and the waypoints that they point into.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Answers {
    pub list: Vec<Answer>,
    pub waypoints: Vec<Cell>,
}

impl Answers {
    pub fn clear(&mut self) {
        self.list.clear();
        self.waypoints.clear();
    }

    pub fn route(&self, answer: &Answer) -> RouteRef<'_> {
        Route { outcome: answer.outcome, waypoints: &self.waypoints[answer.waypoints.clone()] }
    }

    pub fn routes(&self, range: Range<usize>) -> RoutesIter<'_> {
        RoutesIter { answers: self, left: self.list[range].iter() }
    }

    pub fn push_pathless(&mut self, outcome: Outcome, count: usize) {
        self.list.resize(self.list.len() + count, Answer { outcome, waypoints: 0..0 });
    }

    pub fn push(&mut self, route: RouteRef) {
        let first = self.waypoints.len();
        self.waypoints.extend_from_slice(route.waypoints);
        self.list.push(Answer { outcome: route.outcome, waypoints: first..self.waypoints.len() });
    }
}

/// The routes of a batch: one for each start, in the order of the requests.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Routes {
    answers: Answers,
    /// Where each request's routes end.
    request_ends: Vec<usize>,
}

impl Routes {
    /// The number of routes.
    pub fn len(&self) -> usize {
        self.answers.list.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.answers.list.is_empty()
    }

    /// One route. Without groups, its index is its request's.
    pub fn get(&self, index: usize) -> Option<RouteRef<'_>> {
        self.answers.list.get(index).map(|answer| self.answers.route(answer))
    }

    /// Every route.
    pub fn iter(&self) -> RoutesIter<'_> {
        self.answers.routes(0..self.len())
    }

    /// The routes of one request, in the order of its starts; none if there is no such request.
    pub fn of_request(&self, index: usize) -> RoutesIter<'_> {
        let end_of = |index| self.request_ends.get(index).copied().unwrap_or(self.len());
        self.answers.routes(index.checked_sub(1).map_or(0, end_of)..end_of(index))
    }

    pub(crate) fn clear(&mut self) {
        self.answers.clear();
        self.request_ends.clear();
    }

    pub(crate) fn push_request<'a>(&mut self, routes: impl Iterator<Item = RouteRef<'a>>) {
        routes.for_each(|route| self.answers.push(route));
        self.request_ends.push(self.len());
    }
}

impl<'a> IntoIterator for &'a Routes {
    type Item = RouteRef<'a>;
    type IntoIter = RoutesIter<'a>;

    fn into_iter(self) -> RoutesIter<'a> {
        self.iter()
    }
}

/// Goes through some of a batch's [`Routes`] in order.
#[derive(Clone, Debug)]
#[must_use]
pub struct RoutesIter<'a> {
    answers: &'a Answers,
    left: std::slice::Iter<'a, Answer>,
}

impl<'a> Iterator for RoutesIter<'a> {
    type Item = RouteRef<'a>;

    #[inline]
    fn next(&mut self) -> Option<RouteRef<'a>> {
        self.left.next().map(|answer| self.answers.route(answer))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}

impl ExactSizeIterator for RoutesIter<'_> {}
