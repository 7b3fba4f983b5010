//! Options, goals and edits by name, as the command line's flags, JSON keys and CSV columns spell them.
//!
//! A front end lists the options with [`Key::all`], hands over each value as JSON or as typed
//! text, and gets a mover, a goal or a request for a grid. Layers are named too, so options can be
//! read before there is a grid.
//!
//! ```
//! use gridswarm::vocabulary::{Options, Target};
//! use gridswarm::{Grid, Request};
//!
//! let mut grid = Grid::new(16, 16)?;
//! let trees = grid.add_layer("trees")?;
//! grid.set_layer(trees, (9, 4), true)?;
//!
//! let mut options = Options::new();
//! options.set_text("corners", &["never"])?;
//! options.set_json("max", "1")?;
//! let goal = options.goal(&Target::Layer("trees".into()), &grid)?;
//! let request = options.request(Request::new((0, 0), goal), &mut grid)?;
//! assert_eq!(grid.solve(&request).cost(), Some(12.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod edit;
mod key;
mod names;
mod object;
mod options;
mod target;
pub(crate) mod value;

pub use edit::Edit;
pub use key::{Form, Key, Scope};
pub use names::{cost_map, layer};
pub use object::JsonObject;
pub(crate) use object::{JsonLine, deserialize_line, serialize_line};
pub use options::Options;
pub use target::Target;
pub use value::from_json;
