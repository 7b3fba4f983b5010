//! Whether a path that was found earlier can still be walked.

use super::Route;
use crate::geometry::{Cell, Direction};
use crate::grid::{Grid, MoverId, SCAN_WINDOW, View};
use crate::raster::Pos;

impl<W: AsRef<[Cell]>> Route<W> {
    /// Where the path is cut on `grid` as it is now, for a unit that has taken `from_step` steps
    /// along it: the index in [`cells`](Self::cells) of the last position it can still reach, or
    /// `None` if it can reach the end.
    ///
    /// Each remaining step is tested under the mover's size and corner rule. The position that
    /// the unit is on is not, so the blocked start of an escape is no break. Weights and the
    /// request's rules play no part, and a mover of another grid can take no step.
    ///
    /// ```
    /// use gridswarm::{Grid, MoverId};
    ///
    /// let mut grid = Grid::new(8, 1)?;
    /// let route = grid.find_path((0, 0), (7, 0));
    /// grid.set_solid((4, 0), true)?;
    /// assert_eq!(route.first_break(&grid, MoverId::DEFAULT, 0), Some(3));
    /// assert_eq!(route.first_break(&grid, MoverId::DEFAULT, 5), None);
    /// # Ok::<(), gridswarm::Error>(())
    /// ```
    pub fn first_break(&self, grid: &Grid, mover: MoverId, from_step: usize) -> Option<usize> {
        match grid.view(mover) {
            Ok(view) => first_break(&view, self.waypoints(), from_step),
            Err(_) => self.steps().nth(from_step).map(|_| from_step),
        }
    }
}

/// [`Route::first_break`] for bare waypoints.
pub(crate) fn first_break(view: &View, waypoints: &[Cell], from_step: usize) -> Option<usize> {
    let mut leg_start = 0_usize;
    for &[from, to] in waypoints.array_windows() {
        let Some(direction) = Direction::towards(from, to) else { continue };
        let length = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y));
        let behind = from_step.saturating_sub(leg_start).min(length as usize) as u32;
        if behind < length {
            let (dx, dy) = direction.offset();
            let ahead = |at: i32, by: i32| at.wrapping_add(by.wrapping_mul(behind as i32));
            let here = view.frame.pos(Cell::new(ahead(from.x, dx), ahead(from.y, dy)));
            let free = here.map_or(0, |here| free_steps(view, here, direction, length - behind));
            if behind + free < length {
                return Some(leg_start.saturating_add((behind + free) as usize));
            }
        }
        leg_start = leg_start.saturating_add(length as usize);
    }
    None
}

/// How many steps the mover can take from `from` in `direction`, up to `most`.
fn free_steps(view: &View, from: Pos, direction: Direction, most: u32) -> u32 {
    if direction.is_diagonal() {
        let blocked =
            |&taken: &u32| !view.legal_moves(from.ahead(direction, taken)).contains(direction);
        return (0..most).find(blocked).unwrap_or(most);
    }
    let rays = &view.planes.rays;
    let (mut cursor, mut taken) = (rays.cursor(direction, from), 0);
    loop {
        let run = (rays.open(cursor) >> 1).trailing_ones().min(SCAN_WINDOW);
        taken += run;
        if run < SCAN_WINDOW || taken >= most {
            return taken.min(most);
        }
        cursor = cursor.next_window();
    }
}
