//! Measurements of maps, against the naive model and on maps whose answer is plain to see.

mod allocation;
mod arrays;
mod bases;
mod choke_points;
mod shared_trips;
