//! The kernel against a plain relaxation that shares none of its code.

use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, any, prop_oneof};
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;
use crate::cpu::Vectors;
use crate::geometry::{Direction, Rect};
use crate::movement::{Corners, Metric};
use crate::raster::{Frame, ValuePlane};

/// It lies in four sectors.
const BLOCK: Block = Block { x: 4, y: 4 };

#[derive(Debug)]
struct Case {
    weights: Vec<f32>,
    open: Mask,
    seeds: Vec<InBlock>,
    corners: Corners,
    charge: Charge,
    entry: Side,
}

impl Case {
    /// Where the step in `direction` into `to` comes from, and its units.
    fn step(&self, direction: Direction, to: InBlock) -> Option<(InBlock, u64)> {
        let (dx, dy) = direction.offset();
        let back =
            |at: usize, by: i32| usize::try_from(at as i32 - by).ok().filter(|&at| at < SIDE);
        let from = (back(to.0, dx)?, back(to.1, dy)?);
        let sides =
            self.corners.allows(self.open.get((from.0, to.1)), self.open.get((to.0, from.1)));
        let [left, entered] = [from, to].map(|(column, row)| self.weights[row * SIDE + column]);
        let weight = match self.charge {
            Charge::Entered => entered,
            Charge::Left => left,
            Charge::Mean => left * 0.5 + entered * 0.5,
            Charge::Lesser => left.min(entered),
        };
        let length = if direction.is_diagonal() { std::f32::consts::SQRT_2 } else { 1.0 };
        (self.open.get(to) && (sides || !direction.is_diagonal()))
            .then_some((from, (weight * (length * 262_144.0) + 0.5) as u64))
    }

    fn costs(&self, starts: impl Iterator<Item = (u64, InBlock)>) -> [[Option<u64>; SIDE]; SIDE] {
        let mut costs = [[None; SIDE]; SIDE];
        let mut open: std::collections::BTreeSet<_> = starts.collect();
        while let Some((cost, (column, row))) = open.pop_first() {
            if costs[row][column].is_some() {
                continue;
            }
            costs[row][column] = Some(cost);
            for direction in Direction::ALL {
                let (dx, dy) = direction.offset();
                let to = ((column as i32 + dx) as usize, (row as i32 + dy) as usize);
                if to.0 < SIDE && to.1 < SIDE {
                    open.extend(self.step(direction, to).map(|(_, step)| (cost + step, to)));
                }
            }
        }
        costs
    }

    fn check(&self, kernel: &mut Kernel) {
        let frame = Frame(Rect::new(0, 0, 90, 90));
        let mut weights = ValuePlane::ones(frame);
        weights.copy_from(BLOCK.span(), &self.weights);
        let rules = (self.corners, Metric::Octile);
        let pricing =
            Pricing::new(frame, Some(&weights), rules, self.charge, Scale::for_search(1.0));
        let (mut seeds, expected) =
            (Seeds::default(), self.costs(self.seeds.iter().map(|&seed| (0, seed))));
        self.seeds.iter().for_each(|&seed| seeds.free.set(seed));
        let mut settled = Settled::UNREACHED;
        settled.arrivals.0 = [Mask([u16::MAX; SIDE]); 8];
        kernel.load(&pricing, BLOCK, self.open);
        kernel.relax([&Edge::UNREACHED; 4], &seeds, self.entry);
        self.compare(kernel, &mut settled, &expected);
        // Seeds on the edges may as well come as edges that no other block has evened out.
        let mut lines = [[UNREACHED; SIDE]; 4];
        for &(column, row) in &self.seeds {
            let on =
                [(row == 0, column), (row == 15, column), (column == 0, row), (column == 15, row)];
            if let Some(side) =
                on.iter().position(|it| it.0).filter(|_| self.weights.iter().all(|&it| it < 9.0))
            {
                lines[side][on[side].1] = 0;
                seeds.free.0[row] &= !(1 << column);
                kernel.relax_lines(lines, &seeds, self.entry);
                self.compare(kernel, &mut settled, &expected);
            }
        }
        self.seeds.iter().for_each(|&seed| seeds.free.set(seed));
        kernel.relax([&Edge::UNREACHED; 4], &seeds, self.entry);
        // Its own edges leave nothing to improve, in either width.
        let mut edges = [Edge::UNREACHED; 4];
        kernel.improved_sides().for_each(|side| kernel.write_edge(side, &mut edges[side as usize]));
        for widely in [false, true] {
            match widely {
                false => kernel.relax(edges.each_ref(), &seeds, self.entry),
                true => kernel.relax_widely(edges.each_ref(), &seeds),
            }
            self.compare(kernel, &mut settled, &expected);
            assert_eq!(kernel.improved_sides().next(), None);
        }
        // With nothing behind the edge opposite the entry, a sweep is left out.
        edges[self.entry.opposite() as usize] = Edge::UNREACHED;
        let starts = Side::ALL.into_iter().flat_map(|side| {
            let local = move |along| BLOCK.locate(BLOCK.edge(side).pos(along)).unwrap();
            edges[side as usize].reached().map(move |(along, units)| (units, local(along)))
        });
        let expected = self.costs(starts);
        if expected.as_flattened().iter().any(Option::is_some) {
            kernel.relax(edges.each_ref(), &Seeds::default(), self.entry);
            self.compare(kernel, &mut settled, &expected);
        }
    }

    /// What `settled` held before must not show.
    fn compare(
        &self,
        kernel: &mut Kernel,
        settled: &mut Settled,
        expected: &[[Option<u64>; SIDE]; SIDE],
    ) {
        kernel.settle(settled);
        let cheap = settled.costs.below(5 << 18);
        for local in Mask([u16::MAX; SIDE]).ones() {
            let cost = expected[local.1][local.0];
            assert_eq!(settled.costs.get(local), cost, "{local:?}");
            assert_eq!(cheap.get(local), cost.is_some_and(|cost| cost < 5 << 18));
            for direction in Direction::ALL.into_iter().filter(|_| cost.is_some()) {
                let by_step = self
                    .step(direction, local)
                    .and_then(|(from, step)| Some(expected[from.1][from.0]? + step));
                assert_eq!(
                    settled.arrives(direction, local),
                    by_step == cost,
                    "{local:?} {direction:?}"
                );
            }
        }
    }
}

#[test]
fn a_block_gets_the_costs_and_steps_of_dijkstras_algorithm_on_every_instruction_set() {
    let weights = prop_oneof![
        select(&[1.0, 1.0, 2.5, 900.0][..]).prop_map(|weight| vec![weight; SIDE * SIDE]),
        vec(1.0_f32..9.0, SIDE * SIDE),
        vec(select(&[0.0, 1.0, 1.0, 2.5][..]), SIDE * SIDE),
        vec(select(&[1.0, 300.0, 300.0, 900.0][..]), SIDE * SIDE),
        vec(select(&[1.0, 1.0, 1e6, 1e12][..]), SIDE * SIDE),
    ];
    let open = prop_oneof![
        3 => any::<[[u16; 2]; SIDE]>().prop_map(|rows| Mask(rows.map(|[one, other]| one | other))),
        1 => Just(Mask([u16::MAX; SIDE])),
    ];
    let charges = select(&[Charge::Entered, Charge::Left, Charge::Mean, Charge::Lesser][..]);
    let rules = (select(&Corners::ALL[..]), charges, select(&Side::ALL[..]));
    let cases = (weights, open, vec((0..SIDE, 0..SIDE), 1..3), rules);
    let config = Config {
        rng_seed: RngSeed::Fixed(1),
        cases: 300,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let kernels = std::cell::RefCell::new(Vec::from_iter(Vectors::available().map(Kernel::using)));
    let outcome = TestRunner::new(config).run(
        &cases,
        |(weights, mut open, seeds, (corners, charge, entry))| {
            // Only a search in the direction of travel may begin on a closed position.
            seeds
                .iter()
                .filter(|_| matches!(charge, Charge::Left | Charge::Lesser))
                .for_each(|&seed| open.set(seed));
            let case = Case { weights, open, seeds, corners, charge, entry };
            kernels.borrow_mut().iter_mut().for_each(|kernel| case.check(kernel));
            Ok(())
        },
    );
    outcome.unwrap();
}
