//! What later releases keep: the API, the layout and the snapshots.

mod api;
mod format_2;
mod imports;
mod snapshot;
