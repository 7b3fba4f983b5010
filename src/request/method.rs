//! The ways to search.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::Error;

/// How a request is searched. The [exact](Self::is_exact) ones differ only in speed and in which of
/// several equally cheap paths they pick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[doc(alias = "algorithm")]
#[non_exhaustive]
pub enum Method {
    /// The fastest exact method for this request on this grid.
    #[default]
    Auto,
    /// A* over single steps.
    #[serde(rename = "astar")]
    AStar,
    /// Jump point search. It stops wherever weights change, so it is exact with them too.
    Jump,
    /// Single steps with no estimate, spreading evenly from the start.
    Dijkstra,
    /// The quickest way to any path, which may cost any amount more. Where an exact method is as
    /// quick it is that, and the route [says so](crate::Stats::method).
    #[serde(rename = "best-first")]
    BestFirst,
    /// The quickest way to a path that costs at most this factor times the cheapest. But for step
    /// callbacks and hints, that is an exact method.
    Bounded(f64),
    /// A* over blocks of 16×16 positions, each solved whole by vector sweeps. It is the fastest on
    /// uneven or cluttered ground.
    Blocks,
    /// The textbook's best-first search, for comparisons: single steps, always from the position that
    /// looks nearest.
    Greedy,
    /// The textbook's bounded search, for comparisons: A* over single steps, with its estimate times
    /// this factor.
    #[serde(rename = "weighted-astar")]
    WeightedAStar(f64),
    /// What a route reports if [hub labels](crate::IndexOptions::labels) gave it. A request cannot ask
    /// for it: [`Auto`](Self::Auto) tries them wherever they hold.
    Labels,
}

impl Method {
    pub(crate) const CHOICES: &str = "auto, astar, jump, blocks, dijkstra, best-first, bounded:FACTOR, greedy or weighted-astar:FACTOR";
    const NAMED: [(&str, Self); 7] = [
        ("auto", Self::Auto),
        ("astar", Self::AStar),
        ("jump", Self::Jump),
        ("blocks", Self::Blocks),
        ("dijkstra", Self::Dijkstra),
        ("best-first", Self::BestFirst),
        ("greedy", Self::Greedy),
    ];

    /// Whether it always gives a cheapest path.
    pub fn is_exact(self) -> bool {
        !matches!(self, Self::BestFirst | Self::Bounded(_) | Self::Greedy | Self::WeightedAStar(_))
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bounded(factor) => f.pad(&format!("bounded:{factor}")),
            Self::WeightedAStar(factor) => f.pad(&format!("weighted-astar:{factor}")),
            Self::Labels => f.pad("labels"),
            _ => f.pad(
                Self::NAMED.iter().find(|(_, method)| method == self).map_or("", |named| named.0),
            ),
        }
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let word = text.to_ascii_lowercase();
        let named = Self::NAMED.iter().find(|(name, _)| *name == word).map(|named| named.1);
        let factor = |name| word.strip_prefix(name)?.parse().ok();
        let bounded = factor("bounded:").map(Self::Bounded);
        let weighted = factor("weighted-astar:").map(Self::WeightedAStar);
        named.or(bounded).or(weighted).ok_or_else(|| Error::unknown("method", text, Self::CHOICES))
    }
}
