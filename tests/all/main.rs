//! Every integration test, in one crate so that they link once.

mod agents;
mod api;
mod astar_grid;
mod astar_grid_paths;
mod chunk_definition;
mod chunk_flat;
mod chunk_leases;
mod chunk_world;
#[cfg(feature = "cli")]
mod cli_analyze;
#[cfg(feature = "cli")]
mod cli_folder;
#[cfg(feature = "cli")]
mod cli_generate;
#[cfg(feature = "cli")]
mod cli_pictures;
#[cfg(feature = "cli")]
mod cli_solve;
#[cfg(feature = "cli")]
mod cli_solve_input;
#[cfg(feature = "cli")]
mod cli_solve_output;
#[cfg(feature = "cli")]
mod cli_solve_scenarios;
mod datasets;
#[cfg(feature = "cli")]
mod drawn_maps;
mod formats;
mod graph;
mod layout;
mod rts_server;

mod batches;
mod cases;
mod extremes;
mod flow;
mod golden;
mod grid;
mod prepared;
mod queue;
mod reference;
mod regressions;
mod routes;
mod search;
mod snapshot;
