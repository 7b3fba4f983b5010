//! The methods of [`Grid`](crate::Grid) that need modules above `grid`. All its others are there.

mod find_path;
mod prepare;

pub use self::prepare::{Index, IndexOptions};
