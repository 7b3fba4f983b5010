//! Asking who and what is near.

use super::Agents;
use super::ground::Ground;
use super::near::Whereabouts;
use super::options::AgentOptions;
use super::places::Rings;
use super::surroundings::Surroundings;
use super::unit::Agent;
use crate::crowd::{Vector, Walls};
use crate::error::Error;
use crate::geometry::Point;
use crate::ids::AgentId;

/// A free place is looked for up to this many cells away.
const FREE_WITHIN: f64 = 64.0;

/// Questions about where the agents are now.
impl Agents {
    /// The agents whose body, or whose position if they have none, is at most `distance` from
    /// `point`, nearest first. The first call after agents have moved sorts them into bins, and
    /// later calls take time only for those nearby.
    pub fn near(&self, point: impl Into<Point>, distance: f64) -> Vec<AgentId> {
        let mut found = Vec::new();
        self.whereabouts().visit_in_world(&self.roster, (point.into(), distance), |slot, gap| {
            found.push((gap, self.roster.ids[slot]));
        });
        found.sort_unstable_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
        found.into_iter().map(|(_, id)| id).collect()
    }

    /// Visits the same in no set order but the same on every peer, with the distance to each, and
    /// allocates nothing for that. With a `team`, it leaves out all others.
    pub fn for_each_near(
        &self,
        point: impl Into<Point>,
        distance: f64,
        team: Option<u32>,
        mut visit: impl FnMut(AgentId, &Agent, f64),
    ) {
        self.whereabouts().visit_in_world(&self.roster, (point.into(), distance), |slot, gap| {
            let agent = &self.roster.agents[slot];
            if team.is_none_or(|team| team == agent.team()) {
                visit(self.roster.ids[slot], agent, gap);
            }
        });
    }

    /// The enemy of an agent whose edge is nearest to its own, if that is within `distance`. Of
    /// those as near, it is the first that was added.
    pub fn nearest_enemy(&self, id: AgentId, distance: f64) -> Option<AgentId> {
        let (roster, slot) = (&self.roster, self.roster.slot(id).ok()?);
        let (agent, mut nearest) = (&roster.agents[slot], None);
        let reach = distance / roster.layout.narrowest_cell() * (1.0 + 1e-9) + 1e-6;
        self.whereabouts().visit_enemies((roster, slot), reach, |enemy, _| {
            let other = &roster.agents[enemy];
            let found = (
                agent.position.distance(other.position) - agent.radius() - other.radius(),
                roster.ids[enemy],
            );
            nearest = Some(found)
                .filter(|&found| found.0 <= distance && nearest.is_none_or(|best| found < best))
                .or(nearest);
        });
        nearest.map(|(_, id)| id)
    }

    /// The place nearest to `point`, or about so, where an agent with these options could be
    /// [added](Self::add) clear of walls and bodies. It looks up to 64 cells away.
    pub fn free_place<'a>(
        &self,
        point: impl Into<Point>,
        options: AgentOptions,
        surroundings: impl Into<Surroundings<'a>>,
    ) -> Result<Option<Point>, Error> {
        let (roster, layout, surroundings) = (&self.roster, self.layout(), surroundings.into());
        let (point, options) = (point.into().in_range()?, options.checked(layout)?);
        let (centre, cell, radius) = (
            layout.in_cells(point),
            layout.cell_at(point)?,
            options.radius / layout.narrowest_cell(),
        );
        let grounds = [options, options.on_true_grid().unwrap_or(options)]
            .map(|it| Ground::of(&it, cell, &surroundings));
        let known = self.scratch.earlier.as_ref().unwrap_or_else(|| self.whereabouts());
        let is_free = |&spot: &Vector| {
            let fits = |ground: &Ground| match options.has_body() {
                true => {
                    ground.fits(spot, radius.max(0.01)) && ground.is_back_from_cliffs(spot, radius)
                }
                false => ground.can_stand(spot.cell()),
            };
            let mut is_free = grounds.iter().all(fits);
            if is_free && options.has_body() {
                known.visit_in_world(roster, (layout.in_world(spot), options.radius), |slot, _| {
                    let other = &roster.agents[slot].options;
                    is_free &=
                        !other.has_body() || other.collision_group != options.collision_group;
                });
            }
            is_free
        };
        let spacing = radius.clamp(0.25, 1.0);
        let rings = (1..=(FREE_WITHIN / spacing) as u32)
            .flat_map(|ring| Rings::round(f64::from(ring) * spacing, 2.0 * spacing));
        let spot = [centre].into_iter().chain(rings.map(|offset| centre + offset)).find(is_free);
        Ok(spot.map(|spot| if spot == centre { point } else { layout.in_world(spot) }))
    }

    fn whereabouts(&self) -> &Whereabouts {
        self.scratch.whereabouts.get_or_init(|| Whereabouts::new(&self.roster))
    }
}
