//! Steps under a request's own rules.

use super::Pages;
use crate::error::Invalid;
use crate::geometry::Direction;
use crate::request::StepRules;
use crate::search::{Expander, Frontier, Node, SearchGoal, Via};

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
        for (far, cost) in self.rules.links(node.pos()) {
            frontier.offer(far, node.cost + cost, Via::LINK);
        }
    }
}
