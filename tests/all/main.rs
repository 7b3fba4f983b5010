//! Every integration test, in one crate so that they link once. Each folder is one subject.

mod agents;
mod astar_grid;
mod chunks;
#[cfg(feature = "cli")]
mod cli;
mod crowds;
mod engine;
mod formats;
mod measure;
mod promises;
mod queue;
mod reference;
mod simulation;
mod terrain;
mod world;
