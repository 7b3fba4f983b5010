//! Chunked worlds.

mod definition;
mod flat;
mod leases;
mod world;
