//! Copying a rectangle from one grid to another.

use std::borrow::Cow;

use super::{Grid, Link, LinkKindId, Tile};
use crate::error::Error;
use crate::geometry::Rect;

impl Grid {
    /// Makes the cells of `rect` that both grids have as they are in `source`: solidity, weights,
    /// heights, the layers of `source` by name, and the links with an end there. This lifts fog from
    /// a team's view. Cost maps stay as they are, since they hold what a team makes of what it sees.
    /// What is equal already is no edit, so a game can copy all that is in sight on every tick.
    pub fn copy_from(&mut self, source: &Self, rect: Rect) -> Result<(), Error> {
        let rect = rect.intersection(source.bounds()).intersection(self.bounds());
        // A refusal part of the way through must leave nothing behind, so the first edit is to a clone.
        let mut copy = Cow::Borrowed(&*self);
        if rect.cells().any(|cell| self.tile(cell) != source.tile(cell)) {
            copy.to_mut().paste(rect, |cell| source.tile(cell).unwrap_or(Tile::SOLID))?;
        }
        let has_heights =
            self.cells.terrain.heights.is_some() || source.cells.terrain.heights.is_some();
        if has_heights && rect.cells().any(|cell| self.height(cell) != source.height(cell)) {
            let heights: Vec<_> = rect.cells().map(|cell| source.height(cell)).collect();
            copy.to_mut().paste_heights(rect, &heights)?;
        }
        for (theirs, name) in source.layers() {
            let own = self.layer(name);
            if rect.cells().any(|cell| {
                source.in_layer(theirs, cell) != own.is_some_and(|own| self.in_layer(own, cell))
            }) {
                let own = copy.to_mut().add_layer(name)?;
                copy.to_mut().paste_layer(own, rect, |cell| source.in_layer(theirs, cell))?;
            }
        }
        let links_in = |grid: &Self| -> Vec<(Link, String)> {
            let is_copied = |link: &Link| {
                let ends = [link.from, link.to];
                ends.iter().any(|&end| rect.contains(end))
                    && ends.iter().all(|&end| self.bounds().contains(end))
            };
            let name = |link: &Link| {
                grid.link_kinds()
                    .find(|kind| kind.0 == link.kind)
                    .map_or("", |kind| kind.1)
                    .to_owned()
            };
            grid.links()
                .filter(is_copied)
                .map(|link| (link.kind(LinkKindId::DEFAULT), name(&link)))
                .collect()
        };
        let (own, theirs) = (links_in(self), links_in(source));
        if own != theirs {
            let copy = copy.to_mut();
            own.iter().try_for_each(|(link, _)| copy.remove_links(link.from, link.to))?;
            for (link, name) in theirs {
                let kind = copy.add_link_kind(&name)?;
                copy.add_link(link.kind(kind))?;
            }
        }
        if let Cow::Owned(copy) = copy {
            *self = copy;
        }
        Ok(())
    }
}
