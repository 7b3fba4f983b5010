//! What the command line and the bindings share. It is no part of the API, and changes freely.

#[cfg(feature = "analysis")]
pub use crate::analysis::{dataset::shared_ending, replay::Replay, run::Run, tally::Tally};
pub use crate::portions::Portions;
pub use crate::queue::{ticket_of, words_of};
use crate::request::{Goal, Request};
pub use crate::search::wait_for_discards;
pub use crate::text::{decoded, excerpt};
pub use crate::vocabulary::value::{boolean, doubtful_mark, whole};

/// The starts and the goal of `request`, with all else from `model`, whose lists it shares.
pub fn with_options_of<'a>(request: Request<'a>, model: &Request<'a>) -> Request<'a> {
    Request {
        goal: Goal { skipped: model.goal.skipped.clone(), ..request.goal },
        starts: request.starts,
        options: model.options,
        rules: model.rules.clone(),
        avoided_cells: model.avoided_cells.clone(),
        pays: model.pays.clone(),
    }
}
