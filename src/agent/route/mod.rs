//! Asking for, following and checking paths. Nothing here knows why a unit goes where it does.

mod field;
mod follow;
mod graph;
mod stride;
mod trail;
mod trip;
mod watch;

pub(super) use self::field::{DownField, OnField};
pub(super) use self::follow::{Follower, Look};
pub(super) use self::graph::{GraphGoal, OnGraph};
pub(super) use self::stride::{Ending, Stride};
pub(super) use self::trail::Trail;
pub(super) use self::trip::{Answer, Asking, Detour, Target, Trip, Way, back_off};
pub(super) use self::watch::{Seen, Watch};
