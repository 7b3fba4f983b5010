//! The expanders and the heuristic that put the search loop on a grid.

mod flood;
mod heuristic;
mod jumps;
mod path;
mod ruled;
mod runs;
mod steps;

pub(crate) use self::flood::{flood, typical_step};
pub(crate) use self::heuristic::Heuristic;
pub(crate) use self::jumps::{Jump, Jumps, RayGoal};
pub(crate) use self::path::append_waypoints;
pub(crate) use self::ruled::RuledSteps;
pub(crate) use self::runs::{RunGoal, Runs};
pub(crate) use self::steps::{Charge, Steps};
pub(crate) use crate::request::StepRules;
