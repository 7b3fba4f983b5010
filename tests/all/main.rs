//! Every integration test, in one crate so that they link once.

mod formats;
