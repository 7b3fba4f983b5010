//! Steps under a request's own rules.

use super::{Pages, links};
use crate::error::Invalid;
use crate::geometry::Direction;
use crate::grid::Heading;
use crate::request::StepRules;
use crate::search::{Expander, Frontier, Node, SearchGoal, Sequel, Via};

pub(crate) struct RuledSteps<'a> {
    pub rules: StepRules<'a>,
    /// Set by a callback's nonsense, after which nothing has successors.
    pub fault: &'a mut Option<Invalid>,
}

impl<A: SearchGoal> Expander<A> for RuledSteps<'_> {
    type Costs = Pages;

    fn expand(&mut self, node: &Node, frontier: &mut Frontier<Pages, A>) {
        if self.fault.is_some() {
            return;
        }
        let moves = self.rules.moves(node.pos());
        for direction in Direction::ALL {
            match self.rules.price(node.pos(), direction, moves) {
                Ok(Some(cost)) => {
                    frontier.offer(node.pos().ahead(direction, 1), node.cost + cost, direction)
                }
                Ok(None) => {}
                Err(fault) => *self.fault = Some(fault),
            }
        }
        links::put_off(&self.rules.view, (node.pos(), node.cost), frontier);
    }

    /// No callback sees a link.
    fn resume(&mut self, sequel: Sequel, frontier: &mut Frontier<Pages, A>) {
        for (far, cost) in links::next_page(&self.rules.view, Heading::Forwards, sequel, frontier) {
            if !self.rules.avoids(sequel.from.into()) && !self.rules.avoids(far) {
                frontier.offer(far, sequel.cost + cost, Via::LINK);
            }
        }
    }
}
