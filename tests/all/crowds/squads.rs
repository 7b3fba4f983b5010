//! Formations, and keeping together.

use gridswarm::{
    AgentId, AgentState, Destination, Error, Formation, Goal, Point, Rect, RequestQueue,
};

use super::scene::{GHOST, Kind, SOLDIER, Scene, distance};
use crate::reference::Random;

fn formed(kind: Kind, count: usize, formation: Formation, wall: Rect) -> Vec<(f64, f64)> {
    let mut scene = Scene::new(40, 30, Random::new(2));
    scene.grid.fill_solid(wall, true);
    let squad = scene.gather(&vec![kind; count], (6.0, 8.0));
    scene.agents.send_squad(&squad, Point::new(30.0, 15.0), formation).unwrap();
    scene.play(400);
    scene.come_to_rest();
    assert_eq!(scene.count(AgentState::Arrived), count);
    let rounded = |point: Point| ((point.x * 4.0).round() / 4.0, (point.y * 4.0).round() / 4.0);
    let mut places: Vec<_> = scene.positions().into_iter().map(rounded).collect();
    places.sort_by(|one, other| one.partial_cmp(other).unwrap());
    places
}

#[test]
fn a_line_and_a_box_give_each_member_a_place() {
    for kind in [SOLDIER, GHOST] {
        let line = formed(kind, 5, Formation::line((0.0, -3.0)).spacing(2.0), Rect::default());
        assert_eq!(line, [26.0, 28.0, 30.0, 32.0, 34.0].map(|x| (x, 15.0)));
        let rows = formed(kind, 9, Formation::boxed((1.0, 0.0)).spacing(1.5), Rect::default());
        assert_eq!(rows, [28.5, 30.0, 31.5].map(|x| [13.5, 15.0, 16.5].map(|y| (x, y))).concat());
    }
}

#[test]
fn places_that_a_wall_takes_are_made_up_at_the_back() {
    let line =
        formed(SOLDIER, 5, Formation::line((1.0, 0.0)).spacing(2.0), Rect::new(27, 18, 9, 1));
    assert_eq!(line, [(28.0, 11.0), (30.0, 11.0), (30.0, 13.0), (30.0, 15.0), (30.0, 17.0)]);
}

#[test]
fn a_squad_that_keeps_together_does_not_string_out() {
    let lengths = [false, true].map(|together| {
        let mut scene = Scene::new(70, 12, Random::new(3));
        let squad =
            scene.gather(&[[SOLDIER, Kind { speed: 8.0, ..SOLDIER }]; 5].concat(), (5.0, 6.0));
        let formation = Formation::blob().keep_together(together);
        scene.agents.send_squad(&squad, Point::new(65.0, 6.0), formation).unwrap();
        scene.run(130);
        let apart = |&one: &AgentId| distance(scene.position(one), scene.position(squad[0]));
        squad.iter().map(apart).fold(0.0, f64::max)
    });
    assert!(lengths[0] > 20.0 && lengths[1] < 4.0, "{lengths:?}");
}

#[test]
fn a_queued_squad_is_one_request_that_outlives_any_member() {
    let (mut scene, mut queue) = (Scene::new(30, 12, Random::new(4)), RequestQueue::new());
    let squad = scene.march(&[SOLDIER; 8], (4.0, 6.0), (25.0, 6.0));
    scene.tick(&mut queue, 0);
    scene.agents.remove(squad[0]).unwrap();
    scene.tick(&mut queue, 0);
    assert_eq!(queue.stats().pending, 1);
    (0..160).for_each(|_| drop(scene.tick(&mut queue, 10_000)));
    assert_eq!((scene.count(AgentState::Arrived), scene.agents.searches()), (7, 1));
}

#[test]
fn a_squad_that_can_only_come_near_settles_there() {
    for persists in [false, true] {
        let mut scene = Scene::new(30, 12, Random::new(5));
        scene.grid.fill_solid(Rect::new(20, 0, 1, 12), true);
        let squad = scene.gather(&[SOLDIER; 12], (4.0, 6.0));
        let order = Destination::point((25.0, 6.0)).partial(true).persist(persists);
        scene.agents.send_squad(&squad, order, Formation::blob()).unwrap();
        scene.run(150);
        assert!(scene.count(AgentState::Moving) == 0 && scene.spread(&squad, (19.5, 6.5)) < 3.0);
    }
}

#[test]
fn an_order_that_is_refused_changes_nothing() {
    let mut scene = Scene::new(20, 12, Random::new(6));
    let mut squad = scene.march(&[SOLDIER; 3], (4.0, 6.0), (15.0, 6.0));
    let gone = scene.add((1.0, 1.0), SOLDIER);
    scene.agents.remove(gone).unwrap();
    let (before, point, line) =
        (scene.agents.digest(), Point::new(9.0, 9.0), Formation::line((1.0, 0.0)));
    let area = Goal::rect(Rect::new(1, 1, 3, 3));
    assert_eq!(scene.agents.send_squad(&squad, area, line), Err(Error::FormationWithoutCentre));
    assert_eq!(
        scene.agents.send_squad(&squad, point, Formation::line((0.0, 0.0))),
        Err(Error::NoFacing)
    );
    assert!(scene.agents.send_squad(&squad, point, line.spacing(-1.0)).is_err());
    assert!(scene.agents.send_squad(&squad, Destination::point(point).claim(true), line).is_err());
    squad.push(gone);
    assert_eq!(scene.agents.send_squad(&squad, point, line), Err(Error::UnknownAgent(gone)));
    assert_eq!(scene.agents.digest(), before);
}

#[test]
fn a_squad_speeds_up_when_its_slowest_is_removed() {
    let mut scene = Scene::new(90, 12, Random::new(7));
    let squad = scene.gather(&[Kind { speed: 1.0, ..SOLDIER }, SOLDIER, SOLDIER], (5.0, 6.0));
    scene
        .agents
        .send_squad(&squad, Point::new(85.0, 6.0), Formation::blob().keep_together(true))
        .unwrap();
    let speed = |scene: &mut Scene| {
        scene.run(40);
        scene.agents.get(squad[1]).unwrap().velocity().length()
    };
    assert!(speed(&mut scene) < 1.3);
    scene.agents.remove(squad[0]).unwrap();
    assert!(speed(&mut scene) > 3.5);
}
