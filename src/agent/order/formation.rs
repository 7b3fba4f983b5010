//! How a squad stands at its goal.

use crate::agent::options::checked_amount;
use crate::agent::places::Lattice;
use crate::error::Error;
use crate::geometry::Point;
use crate::layout::Layout;
use crate::limits::MAX_SIDE;

/// The room between the edges of neighbours in a formation, in cells, unless a spacing is given.
const ELBOW_ROOM: f64 = 0.4;

/// How a squad stands at its goal, and whether it keeps together on the way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Formation {
    pub(crate) shape: FormationShape,
    pub(crate) facing: Point,
    pub(crate) spacing: Option<f64>,
    pub(crate) together: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum FormationShape {
    #[default]
    Blob,
    Line,
    Box,
}

impl Formation {
    /// Bodies pack round the goal. This is the default.
    pub fn blob() -> Self {
        Self::default()
    }

    /// One row, centred on the goal and facing this direction in the world.
    pub fn line(facing: impl Into<Point>) -> Self {
        Self { shape: FormationShape::Line, facing: facing.into(), ..Self::default() }
    }

    /// Rows about as many as they are long, centred on the goal and facing this direction.
    pub fn boxed(facing: impl Into<Point>) -> Self {
        Self { shape: FormationShape::Box, ..Self::line(facing) }
    }

    /// The distance between neighbouring places of a line or box, in world units. It is never
    /// less than the widest body, and at first it is a little more.
    pub fn spacing(self, spacing: f64) -> Self {
        Self { spacing: Some(spacing), ..self }
    }

    /// Whether all go at the speed of the slowest, and bodies in front slow down for those behind.
    pub fn keep_together(self, together: bool) -> Self {
        Self { together, ..self }
    }

    /// The rows round `centre` for `members` whose widest has this radius, unless it is a blob.
    pub(super) fn lattice(
        self,
        layout: &Layout,
        centre: Option<Point>,
        (members, radius): (usize, f64),
    ) -> Result<Option<Lattice>, Error> {
        let spacing = self.spacing.map(|given| checked_amount("spacing", given)).transpose()?;
        let columns = match self.shape {
            FormationShape::Blob => return Ok(None),
            FormationShape::Line => members.max(1),
            FormationShape::Box => members.saturating_sub(1).isqrt() + 1,
        };
        let centre = layout.in_cells(centre.ok_or(Error::FormationWithoutCentre)?.in_range()?);
        let facing = self.facing.in_range()?;
        let longer = facing.x.abs().max(facing.y.abs());
        if longer == 0.0 {
            return Err(Error::NoFacing);
        }
        let widest = 2.0 * radius / layout.narrowest_cell();
        let spacing = spacing.map_or((widest + ELBOW_ROOM).max(1.0), |given| {
            (given / layout.narrowest_cell()).clamp(widest, MAX_SIDE.into())
        });
        let forward =
            layout.direction(Point::new(facing.x / longer, facing.y / longer)).unit() * spacing;
        Ok(Some(Lattice { centre, forward, columns: columns as u32, members: members as u32 }))
    }
}
