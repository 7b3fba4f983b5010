//! Commands, and the simulation that they drive.

use gridswarm::{
    AgentState, Command, Error, Grid, Link, Mover, Playback, Point, Rect, Request, ScriptLine,
    Simulation, Solver,
};

use crate::reference::Random;

/// One of every kind, with every key, as each displays.
const LINES: [&str; 21] = [
    r#"{"mark":[30,4,2,2],"layer":"trees"}"#,
    r#"{"stamp":[20,20],"radius":6.0,"cost_map":"threat","value":4.0}"#,
    r#"{"block":[18,0,2,12],"grid":1}"#,
    r#"{"copy":[0,0,40,8],"from":1,"grid":0}"#,
    r#"{"add":[2.5,2.5],"radius":0.4,"speed":4.0}"#,
    r#"{"add":[2.5,6.5],"radius":0.9,"speed":3.0,"team":1,"hold":true,"mass":2.0,"turn_rate":120.0,"acceleration":8.0,"heading":90.0,"collides_with":1,"slowed_by_weights":true,"tag":7,"max_climb":1.0}"#,
    r#"{"add":[6.5,6.5],"radius":0.6,"speed":9.0,"grid":1,"collision_group":1,"size":1,"flies":true}"#,
    r#"{"prepare":true,"grid":1}"#,
    r#"{"send":[0,1],"to":[30.0,20.0],"via":[[10.0,30.0]],"patrol":true,"formation":"box","facing":[1.0,0.0],"spacing":3.0,"keep_together":true,"pays":{"threat":2.0}}"#,
    r#"{"send":[0],"goal":{"layer":"trees","max":1.5,"sight":true},"after":true,"persist":true,"claim":true}"#,
    r#"{"send":[2],"chase":0,"range":3.0,"sight":true}"#,
    r#"{"send":[2],"flee":1,"distance":9.0,"after":true}"#,
    r#"{"send":[1],"to":[9.0,9.0],"engage":{"notice":8.0,"range":0.3},"partial":true}"#,
    r#"{"ally":[0,1]}"#,
    r#"{"unally":[0,1]}"#,
    r#"{"hold":[0]}"#,
    r#"{"release":[0,1]}"#,
    r#"{"restart":true}"#,
    r#"{"add":[9.5,2.5],"radius":0.0,"speed":4.0,"waypoint_distance":0.2}"#,
    r#"{"stop":[3]}"#,
    r#"{"remove":[3]}"#,
];

pub fn with_every_command() -> Simulation {
    let mut game = Simulation::new(Grid::new(40, 40).unwrap());
    game.add_grid(Grid::new(40, 40).unwrap());
    LINES.iter().for_each(|line| _ = game.apply(&line.parse().unwrap()).unwrap());
    game
}

#[test]
fn every_command_keeps_its_spelling_in_text_and_through_serde() {
    for line in LINES {
        let command: Command = line.parse().unwrap();
        assert_eq!(command.to_string(), line);
        assert_eq!(
            serde_json::from_str::<Command>(&serde_json::to_string(&command).unwrap()).unwrap(),
            command
        );
        assert_eq!(
            postcard::from_bytes::<Command>(&postcard::to_stdvec(&command).unwrap()).unwrap(),
            command
        );
    }
}

#[test]
fn a_refused_command_names_its_cause_and_changes_nothing() {
    let mut game = with_every_command();
    let before = game.save();
    for (line, cause) in [
        (r#"{"remove":[0,3]}"#, "no agent 3"),
        (r#"{"hold":[0,9]}"#, "no agent 9"),
        (r#"{"send":[0,9],"to":[1,1]}"#, "no agent 9"),
        (r#"{"send":[0],"chase":3,"range":1}"#, "no agent 3"),
        (r#"{"send":[0],"to":[1,1],"via":[[50,1]]}"#, "a waypoint is at 50, 1"),
        (r#"{"send":[0],"goal":{"layer":"ore"}}"#, "ore"),
        (r#"{"send":[0],"goal":{"rect":[1,1,1,1],"min":3,"max":2}}"#, "above"),
        (r#"{"send":[0],"to":[1,1],"engage":{"notice":1,"range":2}}"#, "notice"),
        (r#"{"send":[0],"to":[1,1],"chase":1,"range":1}"#, "exactly one"),
        (r#"{"send":[0],"to":[1,1],"formation":"box"}"#, "facing"),
        (r#"{"send":[0],"to":[1,1],"corners":"never"}"#, "unknown key `corners`"),
        (r#"{"send":[0],"chase":1,"range":1,"patrol":true}"#, "patrol"),
        (r#"{"add":[1,1],"radius":3,"mass":-1}"#, "mass"),
        (r#"{"add":[1,41],"radius":3}"#, "outside the map"),
        (r#"{"add":[1,1],"radius":3,"collides_with":2}"#, "no grid 2"),
        (r#"{"add":[1,1],"crosses":["trees"]}"#, "layer"),
        (r#"{"stamp":[1,1],"radius":0,"cost_map":"new","value":1}"#, "radius"),
        (r#"{"block":[1,1,1,1],"grid":2}"#, "no grid 2"),
        (r#"{"stop":[0],"remove":[0]}"#, "one command"),
        (r#"{"march":[0]}"#, "unknown key `march`"),
    ] {
        let error = line.parse().and_then(|command| game.apply(&command)).unwrap_err().to_string();
        assert!(error.contains(cause) && game.save() == before, "{line}: {error}");
    }
}

/// Two armies that meet among rocks, with so little work a step that searches are suspended.
fn battle() -> Simulation {
    let (mut grid, mut random) = (Grid::new(96, 64).unwrap(), Random::new(4));
    for _ in 0..60 {
        grid.fill_weight(random.rect(grid.bounds(), 12), 1.5).unwrap();
        grid.fill_solid(random.rect(Rect::new(24, 0, 48, 64), 3), true);
    }
    let mut game = Simulation::new(grid);
    game.set_work_a_step(Some(400));
    for (number, cell) in
        (0..).zip([4, 76].into_iter().flat_map(|x| Rect::new(x, 20, 14, 10).cells()))
    {
        let (team, range) = (number / 140, [0.3, 4.0][number % 2]);
        let lines = [
            format!(r#"{{"add":[{}.5,{}.5],"team":{team},"speed":8}}"#, cell.x, cell.y),
            format!(
                r#"{{"send":[{number}],"to":[{},30],"engage":{{"notice":7,"range":{range}}}}}"#,
                [90, 6][team]
            ),
        ];
        lines.iter().for_each(|line| _ = game.apply(&line.parse().unwrap()).unwrap());
    }
    game
}

/// A step, in which some who are struck fall and a wall may go up.
fn play(game: &mut Simulation, solver: &mut Solver) -> u64 {
    let step = game.agents().steps();
    let engaged = game.agents().iter().filter(|(_, unit)| unit.state() == AgentState::Engaged);
    let fallen = engaged
        .filter_map(|(_, unit)| unit.enemy())
        .filter(|&id| (u64::from(id) + step).is_multiple_of(20));
    let fallen = fallen.filter(|&id| game.agents().get(id).is_some()).collect();
    game.apply(&Command::Remove(fallen)).unwrap();
    if step.is_multiple_of(25) {
        game.apply(
            &format!(r#"{{"block":[{},{},2,3]}}"#, 30 + step % 37, 20 + step % 13).parse().unwrap(),
        )
        .unwrap();
    }
    game.step(solver);
    game.digest()
}

#[test]
fn a_battle_is_the_same_on_any_threads_across_a_rejoin_and_with_rollbacks() {
    let mut solvers = [1, 2, 5].map(|threads| Solver::with_threads(threads).unwrap());
    let (mut host, mut guest, mut history) = (battle(), battle(), vec![battle()]);
    let (mut suspended, mut engaged) = (0, 0);
    for step in 0..260 {
        if step % 70 == 69 {
            let (before, saved) = (host.digest(), host.save());
            assert_eq!(host.digest(), before);
            guest = Simulation::restore(&saved).unwrap();
            history = vec![history.pop().unwrap()];
            [&mut host, &mut history[0]]
                .into_iter()
                .for_each(|game| _ = game.apply(&Command::Restart).unwrap());
        }
        let digest = play(&mut host, &mut solvers[0]);
        assert_eq!(play(&mut guest, &mut solvers[1]), digest, "step {step}");

        // Every fifth step it goes back by six, and plays them again.
        let again = if step % 5 == 0 { history.len().min(7) } else { 1 };
        history.truncate(history.len() + 1 - again);
        for _ in 0..again {
            let mut game = history[history.len() - 1].clone();
            play(&mut game, &mut solvers[2]);
            history.push(game);
        }
        assert_eq!(history[history.len() - 1].digest(), digest, "step {step}");
        suspended += host.queue().stats().suspended.min(1);
        engaged = engaged.max(
            host.agents().iter().filter(|(_, unit)| unit.state() == AgentState::Engaged).count(),
        );
    }
    assert!(
        suspended > 30 && engaged > 10 && host.agents().len() < 245,
        "{suspended}, {engaged}, {}",
        host.agents().len()
    );
    assert_eq!(host.save(), guest.save());
}

#[test]
fn a_script_shows_each_unit_from_where_it_is_added_until_it_is_removed() {
    let script = [
        r#"{"add":[1.5,1.5]}"#,
        r#"{"steps":3}"#,
        r#"{"add":[4.5,1.5],"heading":90}"#,
        r#"{"remove":[0]}"#,
        r#"{"stop":[0]}"#,
    ];
    let lines: Vec<ScriptLine> = script.map(|line| line.parse().unwrap()).into();
    let (mut game, mut solver) = (Simulation::new(Grid::new(8, 4).unwrap()), Solver::new());
    let mut playback = Playback::new(lines[..4].to_vec(), 1000);
    let mut changes = Vec::new();
    while playback.catch_up(&mut game).unwrap() {
        changes.extend(
            playback.changes().map(|unit| {
                (playback.steps(), u64::from(unit.id), unit.state, unit.heading.round())
            }),
        );
        game.step(&mut solver);
    }
    let idle = Some(AgentState::Idle);
    assert_eq!(
        (changes, playback.steps()),
        (vec![(0, 0, idle, 0.0), (3, 0, None, 0.0), (3, 1, idle, 90.0)], 43)
    );

    let (mut game, mut playback) =
        (Simulation::new(Grid::new(8, 4).unwrap()), Playback::new(lines, 1000));
    assert_eq!(
        (playback.finish(&mut game, &mut solver), playback.lines_played()),
        (Err(Error::UnknownAgent(0.into())), 4)
    );
}

#[test]
fn a_mover_that_flies_ignores_walls_and_weights_but_not_its_layers() {
    let mut grid = Grid::new(12, 5).unwrap();
    let flak = grid.add_layer("flak").unwrap();
    let flier = grid.add_mover(Mover::new().flies(true).blocked_by(flak)).unwrap();
    grid.fill_solid(Rect::new(3, 0, 1, 5), true);
    grid.fill_weight(Rect::new(5, 0, 2, 5), 9.0).unwrap();
    let cost = |grid: &Grid| grid.solve(&Request::new((0, 0), (11, 0)).mover(flier)).cost();
    assert_eq!(
        (cost(&grid), cost(&Grid::restore(&grid.save()).unwrap())),
        (Some(11.0), Some(11.0))
    );
    grid.fill_layer(flak, Rect::new(8, 0, 1, 5), true).unwrap();
    assert_eq!(cost(&grid), None);
    grid.validate();
}

#[test]
fn copying_lifts_fog_from_a_rectangle_and_is_no_edit_the_second_time() {
    let (mut world, mut random) = (Grid::new(20, 20).unwrap(), Random::new(2));
    let (mut view, seen) = (world.clone(), Rect::new(4, 4, 9, 30));
    let ore = world.add_layer("ore").unwrap();
    for _ in 0..20 {
        world.fill_solid(random.rect(world.bounds(), 4), true);
        world.fill_weight(random.rect(world.bounds(), 4), 3.0).unwrap();
        world.fill_height(random.rect(world.bounds(), 4), 2.0).unwrap();
        world.fill_layer(ore, random.rect(world.bounds(), 4), true).unwrap();
    }
    let links = [Link::new((5, 5), (18, 18), 2.0), Link::new((0, 0), (19, 0), 1.0)];
    links.iter().for_each(|&link| world.add_link(link).unwrap());
    view.add_link(Link::new((6, 6), (7, 9), 1.0)).unwrap();
    view.copy_from(&world, seen).unwrap();
    let blank = Grid::new(20, 20).unwrap();
    let at = |grid: &Grid, cell| (grid.tile(cell), grid.height(cell), grid.in_layer(ore, cell));
    assert!(
        view.bounds()
            .cells()
            .all(|cell| at(&view, cell)
                == at(if seen.contains(cell) { &world } else { &blank }, cell))
    );
    assert!(view.links().eq([links[0]]));
    let revision = view.revision();
    view.copy_from(&world, seen).unwrap();
    assert_eq!(view.revision(), revision);
}

#[test]
fn a_stamp_falls_off_adds_up_and_can_be_taken_away() {
    let mut grid = Grid::new(12, 12).unwrap();
    let threat = grid.add_cost_map("threat").unwrap();
    let at = |grid: &Grid| {
        [(1, 1), (3, 1), (4, 5), (9, 1)].map(|cell| grid.cost_at(threat, cell).unwrap())
    };
    (0..2).for_each(|_| grid.stamp_cost(threat, (1, 1), 8.0, 4.0).unwrap());
    assert_eq!(at(&grid), [8.0, 6.0, 3.0, 0.0]);
    grid.stamp_cost(threat, (1, 1), 8.0, -12.0).unwrap();
    assert_eq!(at(&grid), [0.0; 4]);
}

#[test]
fn points_add_scale_and_measure() {
    let mut point = (Point::new(1.0, 2.0) + Point::new(5.0, 6.0) - Point::new(3.0, 4.0)) * 2.0;
    point /= 4.0;
    assert_eq!((point, point.length(), point.dot(-point)), (Point::new(1.5, 2.0), 2.5, -6.25));
    assert_eq!((point.unit(), Point::ZERO.unit()), (Some(Point::new(0.6, 0.8)), None));
}
