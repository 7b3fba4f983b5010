//! What a step tells the game.

use crate::geometry::Cell;
use crate::ids::AgentId;
use crate::route::Route;
use crate::status::Status;

/// Something that happened to an agent in a step. An order ends in one `Arrived` or one `Failed`,
/// unless another replaces it first.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AgentEvent {
    /// One of its requests for a path on a grid was answered.
    #[non_exhaustive]
    Answered {
        /// Who asked.
        agent: AgentId,
        /// The answer, with or without a path.
        route: Route,
        /// The ticks that the request [waited](crate::Finished::waited) in a queue.
        waited: u64,
    },
    /// It reached its target.
    Arrived(AgentId),
    /// It gave up, with the status that stopped it, and asks no more.
    Failed(AgentId, Status),
    /// Its [persistent](crate::Destination::persist) order would have failed with this status,
    /// and waits instead. This comes once, until it has had a whole path again.
    Stalled(AgentId, Status),
    /// It had arrived, and a building has put it out of its goal. It has its order again, which
    /// will end once more.
    Displaced(AgentId),
    /// On an order to [engage](crate::Destination::engage), it has turned on this enemy.
    Noticed(AgentId, AgentId),
    /// That enemy has come within range, and it stands.
    Engaged(AgentId, AgentId),
    /// That enemy is out of range again, or gone.
    Disengaged(AgentId, AgentId),
    /// It is after no enemy any more, and goes on with its order.
    Resumed(AgentId),
    /// It took a [link](crate::Link), and now stands at or beside the far end.
    #[non_exhaustive]
    TookLink {
        /// Who did.
        agent: AgentId,
        /// The position that it left.
        from: Cell,
        /// The link's other end.
        to: Cell,
    },
}
