//! Every integration test, in one crate so that they link once.

#[cfg(feature = "cli")]
mod cli_folder;
#[cfg(feature = "cli")]
mod cli_solve;
#[cfg(feature = "cli")]
mod cli_solve_input;
#[cfg(feature = "cli")]
mod cli_solve_output;
#[cfg(feature = "cli")]
mod cli_solve_scenarios;
mod formats;
mod graph;
mod layout;

mod reference;
mod search;
