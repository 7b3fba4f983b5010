//! Agents with bodies, and the orders of an army.

mod bodies;
mod chases;
mod claims;
mod model;
mod passages;
mod persistence;
mod scene;
mod squads;
mod terrain;
mod throughput;
