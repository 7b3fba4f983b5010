//! What each command does. All that can refuse one comes before anything changes.

use super::Simulation;
use super::command::{Aim, Command, Dispatch, Recruit};
use crate::agent::{Agents, Destination, Formation, checked_heading};
use crate::error::Error;
use crate::geometry::Point;
use crate::grid::{Grid, Mover, MoverId};
use crate::ids::AgentId;
use crate::request::Goal;
use crate::vocabulary::{Options, Scope, Target};

impl Simulation {
    /// Carries out a command, and gives the id of the unit that it added, if any. A command that is
    /// refused changes nothing.
    pub fn apply(&mut self, command: &Command) -> Result<Option<AgentId>, Error> {
        match command {
            Command::Edit(grid, edit) => self.grid_mut(*grid)?.apply(edit)?,
            Command::Copy { rect, from, to } => {
                self.grid(*from).and(self.grid(*to))?;
                if let Ok([from, to]) = self.grids.get_disjoint_mut([*from as usize, *to as usize])
                {
                    to.copy_from(from, *rect)?;
                }
            }
            Command::Prepare(number, options) => {
                keep_to(options, &[Scope::Index])?;
                let grid = self.grid_mut(*number)?;
                grid.install_index(grid.build_index(&options.index(grid)?)?)?;
            }
            Command::Add(recruit) => return self.add(recruit).map(Some),
            Command::Send(dispatch) => self.send(dispatch)?,
            Command::Stop(units) => self.for_each(units, &|all, id| all.stop(id))?,
            Command::Remove(units) => self.for_each(units, &|all, id| all.remove(id))?,
            Command::Hold(units, hold) => {
                self.for_each(units, &|all, id| all.set_hold(id, *hold))?
            }
            Command::Ally([one, other], allied) => self.agents.set_allied(*one, *other, *allied),
            Command::Restart => self.queue.restart_searches(),
        }
        Ok(None)
    }

    fn for_each(
        &mut self,
        units: &[AgentId],
        change: &dyn Fn(&mut Agents, AgentId) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut units = units.to_vec();
        units.sort_unstable();
        units.dedup();
        units
            .iter()
            .try_for_each(|&id| self.agents.get(id).map(drop).ok_or(Error::UnknownAgent(id)))?;
        units.into_iter().try_for_each(|id| change(&mut self.agents, id))
    }

    fn add(
        &mut self,
        Recruit { position, heading, options, mover, widens }: &Recruit,
    ) -> Result<AgentId, Error> {
        let (grid, layout) = (self.grid(options.grid)?, *self.agents.layout());
        options.collides_with.map(|number| self.grid(number)).transpose()?;
        let (options, heading) = (options.checked(&layout)?, checked_heading(*heading)?);
        self.check_on_map("the unit", *position, grid)?;
        keep_to(mover, &[Scope::Mover])?;
        if options.mover != MoverId::DEFAULT {
            return Err(Error::Unusable(
                "a command describes a unit's mover by its options, and not by an id".into(),
            ));
        }
        let side = ((2.0 * options.radius / layout.narrowest_cell()).ceil() as u32).max(1);

        let mover = mover.mover(grid).map(|mover| {
            if *widens && mover.size == (1, 1) { mover.size(side, side) } else { mover }
        })?;
        let mover = self.add_mover(mover)?;
        let id = self.agents.add(*position, options.mover(mover))?;
        self.agents.set_heading(id, heading).map(|()| id)
    }

    /// Gives every grid a mover, under one id.
    pub fn add_mover(&mut self, mover: Mover) -> Result<MoverId, Error> {
        let known = self.grids[0].movers().find(|(_, known)| **known == mover).map(|(id, _)| id);
        if let Some(id) = known.filter(|&id| self.grids.iter().all(|grid| grid.mover(id).is_some()))
        {
            return Ok(id);
        }
        let mut grids = self.grids.clone();
        let ids = grids
            .iter_mut()
            .map(|grid| grid.add_mover(mover.clone()))
            .collect::<Result<Vec<_>, _>>()?;
        if ids.iter().any(|&id| id != ids[0]) {
            return Err(Error::Unusable(
                "the grids of a simulation must have the same movers, in the same order".into(),
            ));
        }
        self.grids = grids;
        Ok(ids[0])
    }

    fn send(&mut self, dispatch: &Dispatch) -> Result<(), Error> {
        let Dispatch { units, aim, via, options, formation, .. } = dispatch;
        let Some(&first) = units.first() else { return Ok(()) };
        let number = self.agents.get(first).ok_or(Error::UnknownAgent(first))?.grid();
        let grid = self.grid(number)?;
        via.iter().try_for_each(|&point| self.check_on_map("a waypoint", point, grid))?;
        let has_goal = matches!(aim, Aim::Goal(_) | Aim::Chase(..));
        keep_to(options, &[Scope::Request, Scope::Goal][..1 + usize::from(has_goal)])?;
        let destination = match *aim {
            Aim::To(point) => {
                self.check_on_map("the goal", point, grid).map(|()| Destination::point(point))?
            }
            Aim::Goal(ref target) => {
                let goal = options.goal(target, grid)?;
                goal.check(&grid.view(MoverId::DEFAULT)?).map(|()| Destination::goal(goal))?
            }
            Aim::Chase(quarry, range) => match options.goal(&Target::Cells(Vec::new()), grid)? {
                Goal { min: None, max: None, sight: true, see_through, .. } => {
                    Destination::chase_into_sight(quarry, range, &see_through)
                }
                Goal { min: None, max: None, see_through, .. } if see_through.is_empty() => {
                    Destination::chase(quarry, range)
                }
                _ => {
                    return Err(Error::Unusable(
                        "a chase takes a range, and see_through only with sight".into(),
                    ));
                }
            },
            Aim::Flee(threat, distance) => Destination::flee(threat, distance),
        };
        // No option of a mover is among them, so the grid gains none.
        let grid = self.grid_mut(number)?;
        let destination = destination.try_map_request(|request| options.request(request, grid))?;
        let destination =
            destination.via(via.iter().copied()).patrol(dispatch.patrol).after(dispatch.after);
        let destination = destination.persist(dispatch.persist).claim(dispatch.claim);
        let destination = dispatch
            .engage
            .into_iter()
            .fold(destination, |it, how| it.engage(how.notice, how.range));
        match units.len() == 1 && *formation == Formation::blob() {
            true => self.agents.set_target(first, destination),
            false => self.agents.send_squad(units, destination, *formation),
        }
    }

    fn check_on_map(&self, what: &str, point: Point, grid: &Grid) -> Result<(), Error> {
        let (bounds, Point { x, y }) = (grid.bounds(), point);
        if bounds.contains(self.agents.layout().cell_at(point)?) {
            return Ok(());
        }
        let (left, top, right, bottom) = (bounds.x, bounds.y, bounds.right(), bounds.bottom());
        Err(Error::Unusable(format!(
            "{what} is at {x}, {y}, outside the map, which runs from {left}, {top} to {right}, {bottom}"
        )))
    }
}

/// Refuses an option that would have no effect.
fn keep_to(options: &Options, scopes: &[Scope]) -> Result<(), Error> {
    let stray = options.changed().find(|key| !scopes.contains(&key.scope()));
    stray.map_or(Ok(()), |key| {
        Err(Error::Unusable(format!("this command takes no `{}`", key.name())))
    })
}
