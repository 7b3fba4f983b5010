//! What later releases keep: the API, the layout and the snapshots.

mod api;
mod imports;
mod kept_files;
mod numbers;
mod snapshot;
