//! The ways to search.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::Error;

/// How a request is searched. All but best-first and bounded give a cheapest path, and differ only in speed and
/// in which of several equally cheap paths they pick.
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
    /// Always goes on from the position that looks nearest. The path may cost any amount more.
    #[serde(rename = "best-first")]
    BestFirst,
    /// A* with an inflated estimate: the path costs at most this factor times the cheapest.
    Bounded(f64),
    /// A* over blocks of 16×16 positions, each solved whole by vector sweeps. It is the fastest on
    /// uneven or cluttered ground.
    Blocks,
}

impl Method {
    const NAMED: [(&str, Self); 6] = [
        ("auto", Self::Auto),
        ("astar", Self::AStar),
        ("jump", Self::Jump),
        ("blocks", Self::Blocks),
        ("dijkstra", Self::Dijkstra),
        ("best-first", Self::BestFirst),
    ];

    /// Whether it always gives a cheapest path.
    pub fn is_exact(self) -> bool {
        !matches!(self, Self::BestFirst | Self::Bounded(_))
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bounded(factor) => f.pad(&format!("bounded:{factor}")),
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
        let bounded = || word.strip_prefix("bounded:")?.parse().ok().map(Self::Bounded);
        named.or_else(bounded).ok_or_else(|| {
            Error::unknown(
                "method",
                text,
                "auto, astar, jump, blocks, dijkstra, best-first or bounded:FACTOR",
            )
        })
    }
}
