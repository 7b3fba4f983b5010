//! What later releases keep: the API, the answers and the snapshots.

mod api;
mod golden;
mod imports;
mod snapshot;
