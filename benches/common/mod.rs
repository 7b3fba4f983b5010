//! What the benches share: the maps, the baseline, and timing that stands up to a noisy machine.

// Each bench uses its own part of this.
#![allow(dead_code)]

pub mod baseline;
mod cases;
mod random;
mod timing;

#[allow(unused_imports)]
pub use self::{cases::*, random::Random, timing::*};
