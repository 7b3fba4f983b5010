//! A graph in format 2.

use serde::{Deserialize, Serialize};

use super::values::Point;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Graph {
    /// In the order of adding.
    points: Vec<GraphPoint>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct GraphPoint {
    id: u64,
    position: Point,
    weight: f32,
    enabled: bool,
    /// The ids of the points that it leads to.
    links: Vec<u64>,
}
