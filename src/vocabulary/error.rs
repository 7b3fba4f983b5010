//! Why an option was refused.

/// Why an option or a target was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("unknown key `{given}`; the keys are {}", known.join(", "))]
    #[non_exhaustive]
    UnknownKey {
        /// The start of the name.
        given: String,
        /// The names there are.
        known: Vec<&'static str>,
    },
    /// A value is of the wrong kind, or out of range.
    #[error("`{key}` must be {expected}, not {given}")]
    #[non_exhaustive]
    Value {
        /// The option.
        key: &'static str,
        /// What its values look like.
        expected: &'static str,
        /// The start of the value.
        given: String,
    },
    /// The grid has nothing of this name.
    #[error("unknown {what} {given:?}; the {what}s are {known:?}")]
    #[non_exhaustive]
    UnknownName {
        /// What it was to name, such as a layer.
        what: &'static str,
        /// The start of the name.
        given: String,
        /// The names that the grid has.
        known: Vec<String>,
    },
    /// Options that are each right do not go together, or with what is asked for.
    #[error("{0}")]
    Conflict(String),
    /// The grid refused what the options describe.
    #[error(transparent)]
    Grid(#[from] crate::Error),
}

/// The start of a caller's text, short enough for a message.
pub(super) fn excerpt(text: &str) -> String {
    let mut letters = text.chars();
    let start: String = letters.by_ref().take(60).collect();
    if letters.next().is_some() { start + "…" } else { start }
}
