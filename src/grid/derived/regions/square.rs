//! A square of the grid as its neighbours see it, and joining squares into a larger one.

use crate::union_find::UnionFind;

/// How many squares along each side make up one of the next level.
pub(super) const FAN: usize = 4;

/// Positions in a row along a side of a square, which are open and in one component.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stretch {
    /// The grid's columns along a top or bottom side, and its rows along the others.
    pub first: u16,
    pub last: u16,
    pub component: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

/// The components of a square that touch its sides. They are numbered from 0 in the order that
/// they appear there, so an edit that changes nothing for the neighbours leaves this equal.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Outline {
    stretches: Box<[Stretch]>,
    /// Where each side's stretches begin, and where the last one's end.
    starts: [u32; 5],
    /// How many components touch a side.
    pub outer: u32,
}

impl Outline {
    /// Numbers the components of `sets`, and returns each member's number and how many there are.
    /// `side` adds the stretches of one side in order, naming each by any of its members.
    pub fn new(
        mut sets: UnionFind,
        mut side: impl FnMut(Side, &mut Vec<Stretch>),
    ) -> (Self, Vec<u32>, u32) {
        const UNSEEN: u32 = u32::MAX;
        let members = sets.len();
        let (mut numbers, mut count) = (vec![UNSEEN; members], 0);
        let mut number = |member: u32| {
            let root = sets.root(member) as usize;
            if numbers[root] == UNSEEN {
                (numbers[root], count) = (count, count + 1);
            }
            numbers[member as usize] = numbers[root];
            numbers[root]
        };
        let (mut stretches, mut starts, mut outer) = (Vec::<Stretch>::new(), [0; 5], 0);
        let mut given = Vec::new();
        for which in [Side::Top, Side::Bottom, Side::Left, Side::Right] {
            side(which, &mut given);
            for stretch in given.drain(..) {
                let component = number(stretch.component);
                outer = outer.max(component + 1);
                match stretches[starts[which as usize] as usize..].last_mut() {
                    Some(last) if last.component == component && last.last + 1 == stretch.first => {
                        last.last = stretch.last;
                    }
                    _ => stretches.push(Stretch { component, ..stretch }),
                }
            }
            starts[which as usize + 1] = stretches.len() as u32;
        }
        (0..members as u32).for_each(|member| _ = number(member));
        (Self { stretches: stretches.into(), starts, outer }, numbers, count)
    }

    fn side(&self, side: Side) -> &[Stretch] {
        &self.stretches
            [self.starts[side as usize] as usize..self.starts[side as usize + 1] as usize]
    }

    pub fn memory(&self) -> usize {
        size_of_val(&*self.stretches)
    }
}

/// [`FAN`]² squares joined into one.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Square {
    /// Where each part's outer components begin in `components`.
    firsts: [u32; FAN * FAN],
    components: Box<[u32]>,
    pub outline: Outline,
}

impl Square {
    /// Joins `parts`, given row by row. With `diagonal`, positions that touch at a corner join.
    pub fn new(parts: [&Outline; FAN * FAN], diagonal: bool) -> Self {
        let mut members = 0;
        let firsts = parts.map(|part| {
            members += part.outer;
            members - part.outer
        });
        // One side of a whole row or column of parts.
        let edge = |side: Side, line: usize, edge: &mut Vec<Stretch>| {
            for along in 0..FAN {
                let across = matches!(side, Side::Top | Side::Bottom);
                let part = if across { line * FAN + along } else { along * FAN + line };
                edge.extend(parts[part].side(side).iter().map(|&stretch| Stretch {
                    component: firsts[part] + stretch.component,
                    ..stretch
                }));
            }
        };
        let (mut sets, mut one, mut other) =
            (UnionFind::new(members as usize), Vec::new(), Vec::new());
        for seam in 1..FAN {
            for (before, after) in [(Side::Bottom, Side::Top), (Side::Right, Side::Left)] {
                edge(before, seam - 1, &mut one);
                edge(after, seam, &mut other);
                join(&mut sets, &one, &other, diagonal.into());
                one.clear();
                other.clear();
            }
        }
        let (outline, components, _) = Outline::new(sets, |side, stretches| {
            edge(side, if matches!(side, Side::Top | Side::Left) { 0 } else { FAN - 1 }, stretches);
        });
        Self { firsts, components: components.into(), outline }
    }

    /// The component that an outer `component` of one `part` belongs to.
    #[inline]
    pub fn component(&self, part: usize, component: u32) -> u32 {
        self.components[(self.firsts[part] + component) as usize]
    }

    pub fn memory(&self) -> usize {
        size_of_val(&*self.components) + self.outline.memory()
    }
}

/// Unites the stretches that face each other across a seam, or are at most `slack` apart along it.
fn join(sets: &mut UnionFind, one: &[Stretch], mut other: &[Stretch], slack: u16) {
    for near in one {
        while other.first().is_some_and(|far| far.last + slack < near.first) {
            other = &other[1..];
        }
        for far in other.iter().take_while(|far| far.first <= near.last + slack) {
            sets.unite(near.component, far.component);
        }
    }
}
