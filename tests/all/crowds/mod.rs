//! Agents with bodies, and the orders of an army.

mod attack_move;
mod bodies;
mod chases;
mod claims;
mod model;
mod passages;
mod persistence;
mod places;
mod scene;
mod squads;
mod terrain;
mod throughput;
mod vehicles;
mod waypoints;
