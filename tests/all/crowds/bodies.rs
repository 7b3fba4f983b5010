//! One body, or a few.

use gridswarm::chunks::{ChunkGridDefinition, ChunkWorld, GeneratedChunks, LeaseOptions, Pawn};
use gridswarm::{
    AgentOptions, AgentState, Agents, CellShape, Corners, Error, Grid, Layout, Mover, Point, Rect,
    Solver, Status, Surroundings,
};

use super::scene::{DT, GHOST, Kind, SOLDIER, Scene, TANK, depth_in_walls, distance};
use crate::reference::{Random, seeds};

#[test]
fn a_lone_body_walks_one_straight_line_and_stops_exactly() {
    let mut scene = Scene::new(40, 20, Random::new(1));
    let (start, goal) = (Point::new(2.5, 2.5), Point::new(36.3, 15.1));
    let id = scene.add(start, SOLDIER);
    scene.agents.set_target(id, goal).unwrap();
    let stride = scene.agents.get(id).unwrap().max_speed() * DT;
    assert!(f64::from(scene.play(300)) < distance(start, goal) / stride + 2.0);
    assert_eq!(scene.position(id), goal);
}

#[test]
fn a_lone_body_rounds_a_corner_with_room_to_spare() {
    let mut scene = Scene::new(30, 20, Random::new(1));
    scene.grid.fill_solid(Rect::new(12, 0, 6, 12), true);
    let id = scene.add((4.0, 4.0), SOLDIER);
    scene.agents.set_target(id, Point::new(26.0, 4.0)).unwrap();
    while scene.state(id) != AgentState::Arrived {
        scene.step();
        assert!(scene.steps < 200 && depth_in_walls(&scene.grid, scene.position(id), 0.45) == 0.0);
    }
}

#[test]
fn a_click_beside_a_wall_works_for_a_large_body_from_either_side() {
    let mut scene = Scene::new(21, 12, Random::new(1));
    scene.grid.fill_solid(Rect::new(10, 3, 1, 9), true);
    let tank = scene.add((3.0, 8.0), TANK);
    for (click, stop) in [(9.8, 9.1), (11.2, 11.9)] {
        scene.agents.set_target(tank, Point::new(click, 8.0)).unwrap();
        scene.play(scene.steps + 150);
        assert_eq!(scene.state(tank), AgentState::Arrived);
        assert!(distance(scene.position(tank), Point::new(stop, 8.0)) < 0.01);
    }
}

#[test]
fn weights_slow_only_those_who_ask_for_it() {
    for kind in [SOLDIER, GHOST] {
        let steps = [false, true].map(|slowed| {
            let mut scene = Scene::new(21, 1, Random::new(1));
            scene.grid.fill_weight(scene.grid.bounds(), 3.0).unwrap();
            let id = scene.add((0.5, 0.5), kind);
            let options = scene.agents.get(id).unwrap().options();
            scene.agents.set_options(id, options.slowed_by_weights(slowed)).unwrap();
            scene.agents.set_target(id, Point::new(20.5, 0.5)).unwrap();
            scene.play(400)
        });
        assert!(steps[1].abs_diff(3 * steps[0]) <= 3, "{steps:?}");
    }
}

#[test]
fn bodies_collide_across_grids_but_not_across_groups() {
    for (group, collides) in [(0, true), (1, false)] {
        let grids = [(); 2].map(|()| Grid::new(12, 1).unwrap());
        let (mut agents, mut solver) = (Agents::default(), Solver::new());
        let options = AgentOptions::new(4.0).radius(0.4);
        agents.add((5.5, 0.5), options.team(1).grid(1).collision_group(group)).unwrap();
        let id = agents.add((0.5, 0.5), options).unwrap();
        agents.set_target(id, Point::new(11.5, 0.5)).unwrap();
        for _ in 0..500 {
            agents.step(DT, Surroundings::new().grids(&grids), &mut solver).unwrap();
        }
        let expected =
            if collides { AgentState::Failed(Status::Blocked) } else { AgentState::Arrived };
        assert_eq!(agents.get(id).unwrap().state(), expected);
    }
}

#[test]
fn a_heap_comes_apart_in_a_corner() {
    let mut scene = Scene::new(12, 12, Random::new(1));
    (0..30).for_each(|_| _ = scene.add((0.5, 0.5), SOLDIER));
    scene.come_to_rest();
    assert!(scene.positions().iter().all(|&place| scene.agents.near(place, 0.3).len() == 1));
}

#[test]
fn nobody_is_pushed_into_unloaded_land() {
    let definition = ChunkGridDefinition { cell_size: [16.0; 3], ..Default::default() };
    let leases = LeaseOptions::new().ring(0).interest_radius(0.0);
    let mut world = ChunkWorld::new(definition, leases, (16, 16)).unwrap();
    world.update(0.0, &[Pawn::at([8.0, 0.0, 8.0])], &mut GeneratedChunks::new(|_| Ok(()))).unwrap();
    let (mut agents, mut solver) = (Agents::default(), Solver::new());
    (0..12).for_each(|_| _ = agents.add((15.5, 8.0), AgentOptions::new(4.0).radius(0.4)).unwrap());
    for _ in 0..60 {
        agents.step(DT, Surroundings::new().grids(&world), &mut solver).unwrap();
        assert!(agents.iter().all(|(_, agent)| agent.position().x < 15.601));
    }
    assert!(agents.near((15.5, 8.0), 0.1).len() <= 2);
}

#[test]
fn bodies_keep_their_promises_in_any_layout_and_at_a_long_step() {
    let mut grid = Grid::new(20, 20).unwrap();
    grid.fill_solid(Rect::new(10, 0, 1, 15), true);
    for shape in [CellShape::Square, CellShape::IsometricDown] {
        let layout = Layout::new((32.0, 16.0)).unwrap().with_shape(shape);
        let (mut agents, mut solver) = (Agents::new(layout), Solver::new());
        let ends = [(2, 2), (17, 3)].map(|cell| layout.centre(cell));
        let ids = ends.map(|at| agents.add(at, AgentOptions::new(100.0).radius(4.0)).unwrap());
        (0..2).for_each(|one| agents.set_target(ids[one], ends[1 - one]).unwrap());
        for _ in 0..16 {
            agents.step(1.0, &grid, &mut solver).unwrap();
            let [one, other] = ids.map(|id| agents.get(id).unwrap());
            assert!(distance(one.position(), other.position()) > 7.2);
            assert!(distance(one.velocity(), Point::new(0.0, 0.0)) <= 125.0);
        }
        assert_eq!(ids.map(|id| agents.get(id).unwrap().position()), [ends[1], ends[0]]);
    }
}

#[test]
fn a_new_mover_keeps_the_id_and_the_order() {
    let mut scene = Scene::new(30, 20, Random::new(1));
    scene.build(|x, y| x == 15.5 && y != 3.5 && y < 16.0);
    let id = scene.add((3.0, 3.5), SOLDIER);
    scene.agents.set_target(id, Point::new(27.0, 3.5)).unwrap();
    scene.run(20);
    let wide = scene.grid.add_mover(Mover::new().size(2, 2)).unwrap();
    let options = scene.agents.get(id).unwrap().options();
    scene.agents.set_options(id, options.mover(wide).radius(0.9)).unwrap();
    assert!(scene.play(300) > 160, "it is too wide for the near door");
    assert_eq!(scene.position(id), Point::new(27.0, 3.5));

    let before = scene.agents.digest();
    assert_eq!(
        scene.agents.set_options(id, options.radius(17.0)),
        Err(Error::RadiusTooLarge(17.0))
    );
    assert!(scene.agents.set_options(id, options.radius(f64::NAN)).is_err());
    assert_eq!(scene.agents.digest(), before);
}

#[test]
fn those_near_a_point_are_those_that_a_scan_finds() {
    for random in seeds(5) {
        let mut scene = Scene::new(1, 1, random);
        let point = |random: &mut Random| {
            Point::new(random.fraction() * 300.0 - 150.0, random.fraction() * 40.0)
        };
        for _ in 0..200 {
            let (position, radius) =
                (point(&mut scene.random), scene.random.pick(&[0.0, 0.4, 3.0]));
            scene.add(position, Kind { radius, ..SOLDIER });
        }
        for reach in [0.0, 2.0, 15.0, 200.0, f64::INFINITY] {
            let centre = point(&mut scene.random);
            let gaps = scene
                .agents
                .iter()
                .map(|(id, one)| (distance(one.position(), centre) - one.radius(), id));
            let mut expected: Vec<_> = gaps.filter(|&(gap, _)| gap <= reach).collect();
            expected.sort_by(|one, other| one.0.total_cmp(&other.0));
            assert!(
                scene
                    .agents
                    .near(centre, reach)
                    .into_iter()
                    .eq(expected.into_iter().map(|(_, id)| id))
            );
        }
        assert_eq!(scene.agents.near((f64::NAN, 0.0), 5.0), []);
    }
}

#[test]
fn a_body_that_may_cut_corners_makes_every_trip_round_one() {
    let mut grid = Grid::new(8, 8).unwrap();
    grid.set_solid((3, 2), true).unwrap();
    let open: Vec<_> = Rect::new(0, 0, 7, 6).cells().filter(|&cell| !grid.is_solid(cell)).collect();
    for (&from, &to) in open.iter().flat_map(|from| open.iter().map(move |to| (from, to))) {
        let mut scene = Scene::on(grid.clone(), Random::new(1));
        scene.corners = Corners::Relaxed;
        let id = scene.add(scene.agents.layout().centre(from), SOLDIER);
        scene.agents.set_target(id, to).unwrap();
        scene.play(70);
        assert_eq!(scene.position(id), scene.agents.layout().centre(to), "from {from:?}");
    }
}

#[test]
fn a_heap_of_two_teams_comes_apart() {
    let mut scene = Scene::new(40, 40, Random::new(1));
    (0..200).for_each(|number| _ = scene.add((20.0, 20.0), Kind { team: number % 2, ..SOLDIER }));
    scene.come_to_rest();
    assert!(scene.positions().iter().all(|&place| scene.agents.near(place, 0.3).len() == 1));
}

#[test]
fn a_small_disc_in_a_nook_too_narrow_for_its_mover_is_not_pushed_into_the_wall() {
    for random in seeds(8) {
        let mut scene = Scene::new(12, 12, random);
        scene.build(|x, y| x < 6.0 && y != 5.5);
        let wide = scene.grid.add_mover(Mover::new().size(2, 2)).unwrap();
        let small = Kind { radius: 0.3, ..SOLDIER };
        let ids = [3.2, 3.5, 3.8, 4.4].map(|x| {
            let y = 5.35 + 0.3 * scene.random.fraction();
            scene.add((x, y), small)
        });
        scene.equip(&ids, |options| options.mover(wide));
        scene.run(80);
        assert!(ids.iter().all(|&id| scene.position(id).x > 6.29));
    }
}

#[test]
fn a_crowd_that_has_pressed_up_in_a_dead_end_comes_to_rest() {
    for random in seeds(6) {
        let mut scene = Scene::new(30, 20, random);
        scene.build(|x, y| x > 16.0 && (y - 10.0).abs() > 3.0);
        let guard = Kind { team: 1, hold: true, ..SOLDIER };
        (7..13).for_each(|y| _ = scene.add((20.5, f64::from(y) + 0.5), guard));
        scene.march(&[SOLDIER; 60], (9.0, 10.0), (28.0, 10.0));
        scene.play(900);
        scene.come_to_rest();
    }
}

#[test]
fn a_body_keeps_out_of_a_wall_that_its_team_has_not_seen() {
    let mut grids = [(); 2].map(|()| Grid::new(20, 12).unwrap());
    let (wall, goal) = (Rect::new(10, 0, 1, 9), Point::new(17.5, 3.5));
    grids[1].fill_solid(wall, true);
    let (mut agents, mut solver) = (Agents::default(), Solver::new());
    let id = agents.add((2.5, 3.5), AgentOptions::new(4.0).radius(0.4).collides_with(1)).unwrap();
    agents.set_target(id, goal).unwrap();
    for step in 0..200 {
        if step == 60 {
            assert!(agents.get(id).unwrap().position().x < 9.601);
            let [view, world] = &mut grids;
            view.copy_from(world, world.bounds()).unwrap();
        }
        agents.step(DT, Surroundings::new().grids(&grids), &mut solver).unwrap();
        assert!(depth_in_walls(&grids[1], agents.get(id).unwrap().position(), 0.4) < 1e-3);
    }
    assert_eq!(agents.get(id).unwrap().position(), goal);
}

#[test]
fn a_fast_body_far_away_changes_nothing_for_the_rest() {
    let ends = [false, true].map(|has_jet| {
        let mut scene = Scene::new(200, 30, Random::new(1));
        let squad = scene.march(&[SOLDIER; 20], (6.0, 10.0), (30.0, 10.0));
        let jet =
            scene.add((100.0, 10.0), Kind { speed: if has_jet { 200.0 } else { 4.0 }, ..SOLDIER });
        scene.agents.set_target(jet, Point::new(190.0, 20.0)).unwrap();
        scene.run(60);
        assert_eq!(scene.state(jet) == AgentState::Arrived, has_jet);
        squad.into_iter().map(|id| scene.position(id)).collect::<Vec<_>>()
    });
    assert_eq!(ends[0], ends[1]);
}

#[test]
fn the_nearest_enemy_is_the_one_that_a_scan_finds() {
    for random in seeds(3) {
        let mut scene = Scene::new(1, 1, random);
        let recruit = |_| {
            let position = Point::new(scene.random.fraction(), scene.random.fraction()) * 60.0;
            let (radius, team) =
                (scene.random.pick(&[0.0, 0.4, 2.0]), scene.random.below(4) as u32);
            scene.add(position, Kind { radius, team, ..SOLDIER })
        };
        let ids: Vec<_> = (0..150).map(recruit).collect();
        scene.agents.set_allied(2, 1, true);
        let team = |id| scene.agents.get(id).unwrap().team();
        for (&id, reach) in ids.iter().zip([1.0, 6.0, 100.0].into_iter().cycle()) {
            let is_enemy = |&other: &_| team(id) != team(other) && team(id) * team(other) != 2;
            let enemies =
                ids.iter().copied().filter(is_enemy).filter(|&other| scene.gap(id, other) <= reach);
            let nearest =
                enemies.min_by(|&one, &other| scene.gap(id, one).total_cmp(&scene.gap(id, other)));
            assert_eq!(scene.agents.nearest_enemy(id, reach), nearest);

            let (mut visited, mut listed) =
                (Vec::new(), scene.agents.near(scene.position(id), reach));
            scene
                .agents
                .for_each_near(scene.position(id), reach, Some(3), |id, _, _| visited.push(id));
            listed.retain(|&other| team(other) == 3);
            [&mut visited, &mut listed].into_iter().for_each(|ids| ids.sort_unstable());
            assert_eq!(visited, listed);
        }
    }
}

#[test]
fn free_places_are_clear_and_close_together() {
    let mut scene = Scene::new(20, 20, Random::new(1));
    scene.grid.fill_solid(Rect::new(8, 8, 4, 4), true);
    let (options, door) = (AgentOptions::new(4.0).radius(0.4), Point::new(10.0, 11.0));
    for _ in 0..30 {
        let place = scene.agents.free_place(door, options, &scene.grid).unwrap().unwrap();
        assert!(
            depth_in_walls(&scene.grid, place, 0.4) < 1e-3
                && scene.agents.near(place, 0.4).is_empty()
        );
        assert!(distance(place, door) < 4.6);
        scene.agents.add(place, options).unwrap();
    }
    scene.grid.fill_solid(scene.grid.bounds(), true);
    assert_eq!(scene.agents.free_place(door, options, &scene.grid), Ok(None));
}
