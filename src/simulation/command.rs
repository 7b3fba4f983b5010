//! All that a game can tell a simulation, as plain values.

use crate::agent::{AgentOptions, Engagement, Formation};
use crate::geometry::{Point, Rect};
use crate::ids::AgentId;
use crate::vocabulary::{Edit, Options, Target};

/// One change to a [`Simulation`](crate::Simulation). Commands are what lockstep peers send each
/// other, and what a replay stores. Each displays as, and parses from, a line of a script, which is
/// also its serde form. Layers, cost maps and movers go by name.
///
/// ```
/// use gridswarm::{AgentId, Command, Dispatch};
///
/// let attack = Dispatch::to([AgentId::from(4), AgentId::from(5)], (60.0, 20.0)).engage(8.0, 0.5);
/// let line = r#"{"send":[4,5],"to":[60.0,20.0],"engage":{"notice":8.0,"range":0.5}}"#;
/// assert_eq!(Command::from(attack.clone()).to_string(), line);
/// assert_eq!(line.parse::<Command>()?, attack.into());
/// # Ok::<(), gridswarm::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Changes the grid with this number.
    Edit(u32, Edit),
    /// Copies a rectangle from one grid to another, as [`Grid::copy_from`](crate::Grid::copy_from).
    Copy {
        /// The cells.
        rect: Rect,
        /// The number of the grid that has them, such as the true map.
        from: u32,
        /// That of the grid that gets them, such as a team's view.
        to: u32,
    },
    /// Builds the index of the grid with this number, by the options of the index's scope.
    Prepare(u32, Box<Options>),
    /// Adds a unit, with the next id.
    Add(Box<Recruit>),
    /// Gives units an order.
    Send(Box<Dispatch>),
    /// Makes units idle.
    Stop(Vec<AgentId>),
    /// Removes units.
    Remove(Vec<AgentId>),
    /// Has units hold position, or releases them.
    Hold(Vec<AgentId>, bool),
    /// Makes two teams allies, or enemies again.
    Ally([u32; 2], bool),
    /// Restarts the suspended searches, which a snapshot does not hold. Every peer applies this at
    /// the step at which one of them saves for a player who rejoins.
    Restart,
}

impl Command {
    /// Adds a unit whose mover is as wide as its body, and otherwise the default.
    pub fn add(position: impl Into<Point>, options: AgentOptions) -> Self {
        Recruit::new(position, options).into()
    }
}

/// A unit to add.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recruit {
    /// Where.
    pub position: Point,
    /// In degrees from +x towards +y.
    pub heading: f64,
    /// Its settings, but for its mover.
    pub options: AgentOptions,
    /// The options of a mover's scope.
    pub mover: Options,
    /// Whether a mover of one cell is widened to the body, as it is unless a line gives a `size`.
    pub widens: bool,
}

impl Recruit {
    /// One that faces +x.
    pub fn new(position: impl Into<Point>, options: AgentOptions) -> Self {
        Self {
            position: position.into(),
            heading: 0.0,
            options,
            mover: Options::new(),
            widens: true,
        }
    }
}

/// Where an order leads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Aim {
    /// To a point.
    To(Point),
    /// To a goal, whose band and sight are among the order's options.
    Goal(Target),
    /// Into this range of a unit. With the option `sight`, into sight of it too.
    Chase(AgentId, f64),
    /// To this distance from a unit.
    Flee(AgentId, f64),
}

/// An order for one unit, or for several as a squad. See [`Destination`](crate::Destination) for
/// what each part means.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Dispatch {
    /// Who is sent.
    pub units: Vec<AgentId>,
    /// Where.
    pub aim: Aim,
    /// The points that they go by.
    pub via: Vec<Point>,
    /// Whether they go round for ever.
    pub patrol: bool,
    /// Whether it waits for their earlier orders to end.
    pub after: bool,
    /// Whether they wait where the order would fail.
    pub persist: bool,
    /// Whether each takes a target cell for itself.
    pub claim: bool,
    /// How they take on enemies.
    pub engage: Option<Engagement>,
    /// How they stand at the end.
    pub formation: Formation,
    /// The options of the scopes of a request and of a goal.
    pub options: Options,
}

impl Dispatch {
    /// A plain order.
    pub fn new(units: impl IntoIterator<Item = AgentId>, aim: Aim) -> Self {
        Self {
            units: units.into_iter().collect(),
            aim,
            via: Vec::new(),
            patrol: false,
            after: false,
            persist: false,
            claim: false,
            engage: None,
            formation: Formation::blob(),
            options: Options::new(),
        }
    }

    /// One to a point.
    pub fn to(units: impl IntoIterator<Item = AgentId>, point: impl Into<Point>) -> Self {
        Self::new(units, Aim::To(point.into()))
    }

    /// Makes it an order to attack-move.
    pub fn engage(self, notice: f64, range: f64) -> Self {
        Self { engage: Some(Engagement { notice, range }), ..self }
    }
}

impl From<Edit> for Command {
    /// On grid 0.
    fn from(edit: Edit) -> Self {
        Self::Edit(0, edit)
    }
}

impl From<Recruit> for Command {
    fn from(recruit: Recruit) -> Self {
        Self::Add(recruit.into())
    }
}

impl From<Dispatch> for Command {
    fn from(dispatch: Dispatch) -> Self {
        Self::Send(dispatch.into())
    }
}
