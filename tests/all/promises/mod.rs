//! What later releases keep: the API, the answers and the snapshots.

mod api;
mod format_2;
mod golden;
mod imports;
mod snapshot;
