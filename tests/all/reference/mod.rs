//! A naive model of the rules in `f64`, for other tests to hold the engine against.
//!
//! Of the library it uses the plain values alone (cells, rectangles, the names of options), and
//! none of the logic. [`Scene`] keeps a [`World`] and a real grid in step, and [`ModelRequest`] makes
//! a request and judges the answer.

mod judge;
mod random;
mod request;
mod scene;
mod terrain;
mod walker;
mod world;

pub use self::random::{Random, seeds};
pub use self::request::{ModelGoal, ModelRequest, ModelRule, Shape};
pub use self::scene::Scene;
pub use self::terrain::{Climbing, Terrain, sees};
pub use self::walker::{Costs, Walker, close, same_cost};
pub use self::world::{Unit, World};
