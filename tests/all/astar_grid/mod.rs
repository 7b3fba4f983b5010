//! The port of Godot's `AStarGrid2D`.

mod paths;
mod settings;
