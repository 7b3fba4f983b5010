//! Grids, graphs and layouts, without the searches on a grid.

mod graph;
mod grid;
mod layout;
mod vocabulary;
