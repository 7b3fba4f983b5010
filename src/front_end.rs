//! What the command line and the bindings share. It is no part of the API, and changes freely.

#[cfg(feature = "analysis")]
pub use crate::analysis::{dataset::shared_ending, replay::Replay, run::Run, tally::Tally};
pub use crate::portions::Portions;
pub use crate::text::{decoded, excerpt};
pub use crate::vocabulary::value::{boolean, doubtful_mark, whole};
