//! Bad input is a typed error, and changes nothing.

use gridswarm::{
    Cell, Error, Goal, Grid, Invalid, Link, MAX_COST_MAPS, MAX_LINK_KINDS, Method, Mover, Rect,
    Request,
};

#[test]
fn a_refused_edit_changes_nothing() {
    let mut other = Grid::new(1, 1).unwrap();
    let (fog, ferry) = (other.add_cost_map("fog").unwrap(), other.add_link_kind("ferry").unwrap());
    let mut grid = Grid::new(8, 8).unwrap();
    let (threat, pair) = (grid.add_cost_map("threat").unwrap(), Rect::new(7, 0, 2, 1));
    grid.add_link_kind("ladder").unwrap();
    let (saved, link) = (grid.save(), Link::new((0, 0), (5, 5), 1.0));
    let outside = Error::OutOfBounds(Cell::new(8, 0));
    let amount = |what, given| Error::Amount { what, given };
    let refusals = [
        (grid.fill_cost(threat, pair, -1.0), Error::Weight(-1.0)),
        (grid.paste_costs(threat, pair, &[1.0, 2e6]), Error::Weight(2e6)),
        (grid.paste_costs(threat, pair, &[1.0]), Error::ValueCount { given: 1, cells: 2 }),
        (grid.set_cost(threat, (8, 0), 1.0), outside.clone()),
        (grid.set_cost(fog, (0, 0), 1.0), Invalid::ForeignCostMap.into()),
        (grid.fill_height(pair, f32::INFINITY), Error::Height(f32::INFINITY)),
        (grid.paste_heights(pair, &[-1.0, -2e6]), Error::Height(-2e6)),
        (grid.set_height((8, 0), 1.0), outside.clone()),
        (grid.add_link(Link::new((0, 0), (8, 0), 1.0)), outside.clone()),
        (grid.add_link(Link::new((1, 1), (1, 1), 1.0)), Error::LinkGoesNowhere(Cell::new(1, 1))),
        (grid.add_link(Link::new((0, 0), (1, 1), -1.0)), amount("cost of a link", -1.0)),
        (grid.add_link(link.kind(ferry)), Invalid::ForeignLinkKind.into()),
        (grid.remove_links((8, 0), (0, 0)), outside),
        (grid.add_mover(Mover::new().skips(ferry)).map(drop), Invalid::ForeignLinkKind.into()),
        (grid.add_mover(Mover::new().max_drop(-1.0)).map(drop), amount("`max_drop`", -1.0)),
    ];
    for (refusal, right) in refusals {
        assert_eq!(refusal, Err(right));
    }
    assert!(grid.paste_costs(threat, pair, &[f32::NAN, 0.0]).is_err());
    assert!(grid.paste_heights(pair, &[f32::NAN, 0.0]).is_err());
    assert!(grid.add_link(Link::new((0, 0), (1, 1), f64::NAN)).is_err());
    assert!(grid.add_mover(Mover::new().climb_cost(f32::NAN)).is_err());
    assert_eq!(grid.save(), saved);
}

#[test]
fn a_request_that_makes_no_sense_is_invalid() {
    let fog = Grid::new(1, 1).unwrap().add_cost_map("fog").unwrap();
    let mut grid = Grid::new(8, 8).unwrap();
    let (threat, water) = (grid.add_cost_map("threat").unwrap(), grid.add_layer("water").unwrap());
    let (plain, target) = (Request::new((0, 0), (5, 5)), Goal::cell((5, 5)));
    let aimed = |goal| Request::new((0, 0), goal);
    for (request, why) in [
        (plain.clone().pays(fog, 1.0), Invalid::ForeignCostMap),
        (plain.clone().pays(threat, -1.0), Invalid::CostFactor),
        (plain.clone().pays(threat, f32::NAN), Invalid::CostFactor),
        (plain.clone().pays(threat, 1.0).method(Method::Jump), Invalid::CannotJump),
        (aimed(target.clone().sight(true)), Invalid::SightWithoutRange),
        (aimed(target.clone().within(1e9).sight(true)), Invalid::SightWithoutRange),
        (aimed(target.within(3.0).see_through(water)), Invalid::SeeThroughWithoutSight),
    ] {
        assert_eq!(grid.solve(&request).invalid(), Some(why));
    }
    let routes = grid.nearest_targets(&plain.partial(true), 2);
    assert_eq!((routes.len(), routes[0].invalid()), (1, Some(Invalid::NearestTargets)));
}

#[test]
fn the_stated_limits_hold() {
    let mut grid = Grid::new(32, 32).unwrap();
    let maps = (0..).take_while(|name| grid.add_cost_map(&name.to_string()).is_ok()).count();
    assert_eq!(
        (maps, grid.add_cost_map("more")),
        (MAX_COST_MAPS, Err(Error::TooMany { what: "cost maps", most: MAX_COST_MAPS }))
    );
    let kinds: Vec<_> =
        (0..).map_while(|name| grid.add_link_kind(&name.to_string()).ok()).collect();
    assert_eq!(kinds.len() + 1, MAX_LINK_KINDS);
}
