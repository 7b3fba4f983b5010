//! Rooms and mazes: square chambers between walls one cell thick, with openings in some walls.

use gridswarm::{Cell, Direction, Rect};

use super::dice::Dice;
use super::sketch::{GROUND, Sketch};

/// The chance of a door in a wall that needs none to keep the rooms connected.
const SPARE_DOOR_PERCENT: u32 = 45;
const WIDEST_DOOR: u32 = 3;

pub fn draw_maze(sketch: &mut Sketch, dice: &mut Dice, corridor: u32) {
    let lattice = Lattice::carve(sketch, corridor);
    lattice.join_all(dice, |wall, _| open(sketch, wall));
}

pub fn draw_rooms(sketch: &mut Sketch, dice: &mut Dice, room: u32) {
    let lattice = Lattice::carve(sketch, room);
    lattice.join_all(dice, |wall, dice| open(sketch, door_in(wall, dice)));
    for chamber in lattice.chambers.cells() {
        for side in [Direction::East, Direction::South] {
            let Some(other) = lattice.neighbour(chamber, side) else { continue };
            let wall = lattice.wall_between(chamber, other);
            let has_door = wall.cells().any(|cell| sketch.symbol(cell) == GROUND);
            if !has_door && dice.chance(SPARE_DOOR_PERCENT) {
                open(sketch, door_in(wall, dice));
            }
        }
    }
}

fn open(sketch: &mut Sketch, area: Rect) {
    sketch.repaint(area, |_, _| GROUND);
}

fn door_in(wall: Rect, dice: &mut Dice) -> Rect {
    let length = wall.width.max(wall.height);
    let width = 1 + dice.below(WIDEST_DOOR.min(length.div_ceil(2)));
    let offset = dice.below(length - width + 1) as i32;
    if wall.width == 1 {
        Rect { y: wall.y + offset, height: width, ..wall }
    } else {
        Rect { x: wall.x + offset, width, ..wall }
    }
}

struct Lattice {
    map: Rect,
    /// One cell for each chamber. Those in the last row and column may be cut short by the map.
    chambers: Rect,
    side: u32,
}

impl Lattice {
    fn carve(sketch: &mut Sketch, side: u32) -> Self {
        let map = sketch.bounds();
        let chambers = Rect::new(0, 0, map.width.div_ceil(side + 1), map.height.div_ceil(side + 1));
        let lattice = Self { map, chambers, side };
        chambers.cells().for_each(|chamber| open(sketch, lattice.floor(chamber)));
        lattice
    }

    fn floor(&self, chamber: Cell) -> Rect {
        let pitch = self.side as i32 + 1;
        Rect::new(chamber.x * pitch, chamber.y * pitch, self.side, self.side).intersection(self.map)
    }

    fn neighbour(&self, chamber: Cell, side: Direction) -> Option<Cell> {
        chamber.step(side).filter(|&other| self.chambers.contains(other))
    }

    fn wall_between(&self, one: Cell, other: Cell) -> Rect {
        let floor = self.floor(one.max(other));
        if one.y == other.y {
            Rect { x: floor.x - 1, width: 1, ..floor }
        } else {
            Rect { y: floor.y - 1, height: 1, ..floor }
        }
    }

    /// Hands `breach` the walls of a random spanning tree. Depth first gives long, winding ways.
    fn join_all(&self, dice: &mut Dice, mut breach: impl FnMut(Rect, &mut Dice)) {
        let index = |chamber: Cell| (chamber.y * self.chambers.width as i32 + chamber.x) as usize;
        let mut joined = vec![false; self.chambers.area() as usize];
        let (mut trail, mut choices) = (vec![Cell::default()], Vec::new());
        while let Some(&chamber) = trail.last() {
            joined[index(chamber)] = true;
            let sides = Direction::ALL.into_iter().filter(|side| !side.is_diagonal());
            choices.clear();
            choices.extend(sides.filter_map(|side| self.neighbour(chamber, side)));
            choices.retain(|&other| !joined[index(other)]);
            match dice.pick(&choices) {
                Some(&next) => {
                    breach(self.wall_between(chamber, next), dice);
                    trail.push(next);
                }
                None => _ = trail.pop(),
            }
        }
    }
}
