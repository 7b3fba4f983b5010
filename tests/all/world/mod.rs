//! Grids, graphs and layouts, without the searches on a grid.

mod edits;
mod graph;
mod grid;
mod layout;
mod vocabulary;
