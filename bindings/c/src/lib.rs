//! gridswarm for C. Each `gs_` function checks its pointers, calls the library and reports.
//!
//! The doc comments of the public items are those of the header, and the contract of every
//! function is in `cbindgen.toml`.

mod arguments;
mod bytes;
mod commands;
mod error;
mod field;
mod grid;
mod options;
mod queue;
mod routes;
mod simulation;
mod solver;
mod units;
mod values;

use std::ffi::c_char;

/// Rises only when a program that was built with an earlier header would no longer work.
pub const GS_ABI_VERSION: u32 = 1;

/// The priority that the library's other hosts give a request by default.
pub const GS_DEFAULT_PRIORITY: i32 = 10;

/// The release, such as "0.2.0".
#[unsafe(no_mangle)]
pub extern "C" fn gs_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The GS_ABI_VERSION that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn gs_abi_version() -> u32 {
    GS_ABI_VERSION
}

/// Peers in a lockstep game, and a replay and its player, must agree on this.
#[unsafe(no_mangle)]
pub extern "C" fn gs_algorithm_version() -> u32 {
    gridswarm::ALGORITHM_VERSION
}

/// The format that snapshots are written in. All earlier ones are read.
#[unsafe(no_mangle)]
pub extern "C" fn gs_snapshot_version() -> u32 {
    gridswarm::SNAPSHOT_VERSION.into()
}
