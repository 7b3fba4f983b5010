//! Chunked worlds.

mod definition;
mod edits;
mod flat;
mod leases;
mod world;
