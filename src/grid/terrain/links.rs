//! Ways between positions that are not neighbours.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::Terrain;
use crate::cost::Cost;
use crate::error::{Error, Invalid};
use crate::geometry::Cell;
use crate::grid::fingerprint::Fingerprint;
use crate::grid::{Cells, Grid, Heading, Mover, Revision, Touched};
use crate::limits::{MAX_LINK_KINDS, MAX_LINKS};
use crate::raster::Pos;

/// Names one kind of link on a grid and its clones, which a mover can [skip](crate::Mover::skips).
///
/// An id is the kind's place and a hash of its name, so grids that add the same kinds in the same
/// order agree on ids, on any machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LinkKindId {
    index: u16,
    name: Fingerprint,
}

impl LinkKindId {
    /// The kind named `link`, which every grid has.
    pub const DEFAULT: Self = Self { index: 0, name: Fingerprint::NONE };
}

/// A way between two positions, any distance apart: a teleporter, a ferry, or stairs to a floor that
/// is laid out elsewhere on the grid. A unit can take it if it can stand at both ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Link {
    /// The position that it leaves.
    pub from: Cell,
    /// The position that it leads to.
    pub to: Cell,
    /// What taking it costs. No weight, cost map or height changes that.
    pub cost: f64,
    /// Whether it cannot be taken back.
    pub one_way: bool,
    /// What a mover can skip it by.
    pub kind: LinkKindId,
}

impl Link {
    /// A link both ways, of the default kind.
    pub fn new(from: impl Into<Cell>, to: impl Into<Cell>, cost: f64) -> Self {
        Self { from: from.into(), to: to.into(), cost, one_way: false, kind: LinkKindId::DEFAULT }
    }

    /// Whether it cannot be taken back.
    pub fn one_way(self, one_way: bool) -> Self {
        Self { one_way, ..self }
    }

    /// Its kind, from [`Grid::add_link_kind`].
    pub fn kind(self, kind: LinkKindId) -> Self {
        Self { kind, ..self }
    }
}

/// The cost of each way of each link, by one end, the other end and the kind.
type Ways = BTreeMap<(Pos, Pos, LinkKindId), f64>;

#[derive(Clone, Debug, Default)]
struct Tables {
    /// For each heading: by where they begin, and by where they end.
    ways: [Ways; 2],
    /// The same by the bits of their costs, which order as the costs do.
    by_cost: BTreeSet<(u64, Pos, Pos, LinkKindId)>,
    /// The sum of a hash of each way, which the order of adding has no say in.
    digest: u64,
}

impl Tables {
    /// Sets the cost of one way, or removes it.
    fn set(&mut self, from: Pos, to: Pos, kind: LinkKindId, cost: Option<f64>) {
        let [forwards, backwards] = &mut self.ways;
        let hash = |cost: f64| {
            let words = [from.0.into(), to.0.into(), kind.index.into(), cost.to_bits()];
            XxHash3_64::oneshot(words.map(u64::to_le_bytes).as_flattened())
        };
        if let Some(old) = forwards.remove(&(from, to, kind)) {
            backwards.remove(&(to, from, kind));
            self.by_cost.remove(&(old.to_bits(), from, to, kind));
            self.digest = self.digest.wrapping_sub(hash(old));
        }
        if let Some(cost) = cost {
            forwards.insert((from, to, kind), cost);
            backwards.insert((to, from, kind), cost);
            self.by_cost.insert((cost.to_bits(), from, to, kind));
            self.digest = self.digest.wrapping_add(hash(cost));
        }
    }
}

/// Every link of a grid.
#[derive(Clone, Debug, Default)]
pub(crate) struct Links(Option<Arc<Tables>>);

impl Links {
    fn ways(&self, heading: Heading) -> &Ways {
        static NONE: Ways = Ways::new();
        self.0.as_ref().map_or(&NONE, |tables| &tables.ways[heading as usize])
    }

    fn tables(&mut self) -> &mut Tables {
        Arc::make_mut(self.0.get_or_insert_default())
    }

    /// What the cheapest link of any kind costs, of those that are not free.
    pub fn least_positive_cost(&self) -> Option<f64> {
        let first = (1, Pos(0), Pos(0), LinkKindId::DEFAULT);
        self.0.as_ref()?.by_cost.range(first..).next().map(|way| f64::from_bits(way.0))
    }

    /// How many there are, of any kind, counting each way.
    pub fn count(&self) -> usize {
        self.ways(Heading::Forwards).len()
    }

    pub fn digest(&self) -> u64 {
        self.0.as_ref().map_or(0, |tables| tables.digest)
    }

    pub fn memory(&self) -> usize {
        // Three B-trees, whose nodes are partly full.
        5 * self.ways(Heading::Forwards).len() * size_of::<(Pos, Pos, LinkKindId, f64)>()
    }

    /// The near and the far end, the kind and the cost of each way, in order from those with the
    /// `first` ends on. Backwards, the near end is the one that it leads to.
    pub fn onwards(
        &self,
        first: [Pos; 2],
        heading: Heading,
    ) -> impl Iterator<Item = ([Pos; 2], LinkKindId, f64)> {
        let ways = self.ways(heading).range((first[0], first[1], LinkKindId::DEFAULT)..);
        ways.map(|(&(near, far, kind), &cost)| ([near, far], kind, cost))
    }

    /// The kind and the cost of each way from one position to another.
    pub fn between(&self, from: Pos, to: Pos) -> impl Iterator<Item = (LinkKindId, f64)> {
        let ways = self.onwards([from, to], Heading::Forwards);
        ways.map_while(move |(ends, kind, cost)| (ends == [from, to]).then_some((kind, cost)))
    }

    /// Whether a link of a kind that `mover` takes leaves `pos` or, backwards, leads to it.
    pub fn touches(&self, mover: &Mover, pos: Pos, heading: Heading) -> bool {
        let mut ways = self.onwards([pos, Pos(0)], heading).take_while(|way| way.0[0] == pos);
        ways.any(|(_, kind, _)| !mover.skips.contains(&kind))
    }

    /// Both ends and the cost of each way that `mover` takes, wherever it can stand.
    pub fn all(&self, mover: &Mover) -> impl Iterator<Item = (Pos, Pos, Cost)> {
        let ways = self.ways(Heading::Forwards).iter();
        let taken = ways.filter(|(key, _)| !mover.skips.contains(&key.2));
        taken.map(|(&(from, to, _), &cost)| (from, to, Cost::round(cost)))
    }

    /// Says whether that changed anything.
    fn add(&mut self, from: Pos, to: Pos, kind: LinkKindId, cost: f64) -> bool {
        let known = self.ways(Heading::Forwards).get(&(from, to, kind));
        let cheaper = known.is_none_or(|&known| cost < known);
        if cheaper {
            self.tables().set(from, to, kind, Some(cost));
        }
        cheaper
    }

    /// Says whether there were any.
    fn remove(&mut self, from: Pos, to: Pos) -> bool {
        let kinds: Vec<_> = self.between(from, to).map(|(kind, _)| kind).collect();
        kinds.iter().for_each(|&kind| self.tables().set(from, to, kind, None));
        !kinds.is_empty()
    }
}

impl Terrain {
    pub fn link_kinds(&self) -> impl Iterator<Item = (LinkKindId, &str)> {
        let added = (1..).zip(&self.link_kinds);
        let added =
            added.map(|(index, name)| (LinkKindId { index, name: Fingerprint::of(name) }, &**name));
        [(LinkKindId::DEFAULT, "link")].into_iter().chain(added)
    }

    pub fn has_link_kind(&self, kind: LinkKindId) -> bool {
        let name = usize::from(kind.index).checked_sub(1).and_then(|at| self.link_kinds.get(at));
        kind == LinkKindId::DEFAULT || name.is_some_and(|name| Fingerprint::of(name) == kind.name)
    }

    pub fn add_link_kind(&mut self, name: &str) -> Result<LinkKindId, Error> {
        if let Some((id, _)) = self.link_kinds().find(|&(_, other)| other == name) {
            return Ok(id);
        }
        if self.link_kinds.len() + 1 == MAX_LINK_KINDS {
            return Err(Error::TooMany { what: "kinds of link", most: MAX_LINK_KINDS });
        }
        self.link_kinds.push(name.into());
        Ok(LinkKindId { index: self.link_kinds.len() as u16, name: Fingerprint::of(&name) })
    }
}

impl Cells {
    fn link_ends(&self, ends: [Cell; 2]) -> Result<[Pos; 2], Error> {
        let [one, other] = ends.map(|end| self.frame.pos(end).ok_or(Error::OutOfBounds(end)));
        Ok([one?, other?])
    }

    /// See [`Grid::links`].
    pub fn links(&self) -> impl Iterator<Item = Link> {
        let (frame, ways) = (self.frame, self.terrain.links.ways(Heading::Forwards));
        ways.iter().filter_map(move |(&(from, to, kind), &cost)| {
            let one_way = ways.get(&(to, from, kind)) != Some(&cost);
            let link = Link { from: frame.cell(from), to: frame.cell(to), cost, one_way, kind };
            (one_way || from < to).then_some(link)
        })
    }

    /// Returns its ends, and whether that changed anything.
    pub fn add_link(&mut self, link: Link) -> Result<([Pos; 2], bool), Error> {
        let ([from, to], terrain) = (self.link_ends([link.from, link.to])?, &mut self.terrain);
        let ways = &[(from, to), (to, from)][..2 - usize::from(link.one_way)];
        let known = terrain.links.ways(Heading::Forwards);
        let new = ways.iter().filter(|&&(from, to)| !known.contains_key(&(from, to, link.kind)));
        if from == to {
            return Err(Error::LinkGoesNowhere(link.from));
        } else if !(link.cost >= 0.0 && link.cost.is_finite()) {
            return Err(Error::Amount { what: "cost of a link", given: link.cost });
        } else if !terrain.has_link_kind(link.kind) {
            return Err(Invalid::ForeignLinkKind.into());
        } else if known.len() + new.count() > MAX_LINKS {
            return Err(Error::TooMany {
                what: "links, and one both ways counts twice",
                most: MAX_LINKS,
            });
        }
        let mut changed = false;
        for &(from, to) in ways {
            changed |= terrain.links.add(from, to, link.kind, link.cost + 0.0);
        }
        Ok(([from, to], changed))
    }
}

/// Links. Every search, flow field and question about regions knows of them.
impl Grid {
    /// Adds a kind of link, or finds the one that has this name. A kind outlives its links.
    pub fn add_link_kind(&mut self, name: &str) -> Result<LinkKindId, Error> {
        self.cells.terrain.add_link_kind(name)
    }

    /// The kind of link that has this name.
    pub fn link_kind(&self, name: &str) -> Option<LinkKindId> {
        self.link_kinds().find_map(|(id, other)| (other == name).then_some(id))
    }

    /// Every kind of link and its name, oldest first.
    pub fn link_kinds(&self) -> impl Iterator<Item = (LinkKindId, &str)> {
        self.cells.terrain.link_kinds()
    }

    /// Adds a link between two different cells of the grid. Where several join the same ends, the
    /// cheapest counts.
    pub fn add_link(&mut self, link: Link) -> Result<(), Error> {
        let (ends, changed) = self.cells.add_link(link)?;
        self.commit_link(ends, |mover| changed && !mover.skips.contains(&link.kind));
        Ok(())
    }

    /// Removes every link between two cells of the grid, either way round, if there is any.
    pub fn remove_links(
        &mut self,
        one: impl Into<Cell>,
        other: impl Into<Cell>,
    ) -> Result<(), Error> {
        let [one, other] = self.cells.link_ends([one.into(), other.into()])?;
        let links = &mut self.cells.terrain.links;
        let changed = links.remove(one, other) | links.remove(other, one);
        self.commit_link([one, other], |_| changed);
        Ok(())
    }

    /// The links that count, row by row: of each kind, the cheapest from one cell to another. Two
    /// that mirror each other are given as one that leads both ways.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.cells.links()
    }

    fn commit_link(&mut self, ends: [Pos; 2], concerns: impl Fn(&Mover) -> bool) {
        let revision = Revision(self.revision().0 + 1);
        for end in ends {
            let touched = |mover: &Mover| Touched { links: concerns(mover), ..Touched::default() };
            self.commit_as(revision, end.into(), touched);
        }
    }
}
