//! The command line, run as a process.

mod analyze;
mod analyze_methods;
mod analyze_pools;
mod data_frames;
pub mod folder;
mod generate;
mod map_units;
mod measure;
mod nothing_lost;
mod pictures;
mod simulate;
mod solve;
mod solve_input;
mod solve_output;
mod solve_scenarios;
mod terrain;
