//! Agents with bodies.

mod passages;
mod scene;
