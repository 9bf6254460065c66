//! What mods, sounds and replays hear of a round.

use cabinet_sdk::Seat;
use cabinet_sdk::grid::Cell;
use schemars::JsonSchema;
use serde::Serialize;

use crate::Bonus;
use crate::bomb::Bomb;
use crate::transport::Incident;

/// Something that happened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// A player dropped a bomb.
    Drop {
        /// Who dropped it.
        seat: Seat,
        /// The column.
        x: i32,
        /// The row.
        y: i32,
    },
    /// A bomb exploded.
    Explode {
        /// Who dropped it; nil for a bomb that a command added.
        owner: Option<Seat>,
        /// The column.
        x: i32,
        /// The row.
        y: i32,
    },
    /// A blast destroyed bricks.
    Brick {
        /// The column.
        x: i32,
        /// The row.
        y: i32,
        /// The bomb's owner, if it had one.
        by: Option<Seat>,
    },
    /// A player picked up a bonus.
    Pickup {
        /// Who took it.
        seat: Seat,
        /// Which bonus; for a disguised one, what it turned out to be.
        kind: Bonus,
    },
    /// A player kicked a bomb.
    Kick {
        /// Who kicked.
        seat: Seat,
    },
    /// A shield absorbed a blast.
    Shielded {
        /// Whose shield.
        seat: Seat,
    },
    /// A player died.
    Death {
        /// Who died.
        seat: Seat,
        /// The bomb's owner; nil for a hole, a wall, a command or a bomb without one.
        by: Option<Seat>,
    },
    /// A command or the bonus `resurrect` brought a player back.
    Respawn {
        /// Who is back.
        seat: Seat,
    },
    /// A player threw a bomb.
    Throw {
        /// Who threw.
        seat: Seat,
    },
    /// A player began to slide on ice.
    Skid {
        /// Who slides.
        seat: Seat,
    },
    /// A player fell down a hole; `death` follows.
    Fall {
        /// Who fell.
        seat: Seat,
    },
    /// An arrow sent a bomb on its way.
    Deflect {
        /// Who dropped it; nil for a bomb that a command added.
        owner: Option<Seat>,
        /// The column.
        x: i32,
        /// The row.
        y: i32,
    },
    /// A mortar took a bomb.
    Load {
        /// Who dropped it; nil for a bomb that a command added.
        owner: Option<Seat>,
        /// The column.
        x: i32,
        /// The row.
        y: i32,
    },
    /// A mortar fired.
    Launch {
        /// Who dropped it; nil for a bomb that a command added.
        owner: Option<Seat>,
        /// The column.
        x: i32,
        /// The row.
        y: i32,
    },
    /// A bomb came down from a throw or a mortar.
    Land {
        /// Who dropped it; nil for a bomb that a command added.
        owner: Option<Seat>,
        /// The column.
        x: i32,
        /// The row.
        y: i32,
    },
    /// A bomb fell down a hole or left the map, and its owner has it back.
    Sink {
        /// Who dropped it; nil for a bomb that a command added.
        owner: Option<Seat>,
        /// The column.
        x: i32,
        /// The row.
        y: i32,
    },
}

impl Event {
    pub(crate) fn of(incident: Incident, bomb: &Bomb) -> Self {
        let (owner, Cell { x, y }) = (bomb.owner, bomb.cell());
        match incident {
            Incident::Deflect => Self::Deflect { owner, x, y },
            Incident::Load => Self::Load { owner, x, y },
            Incident::Launch => Self::Launch { owner, x, y },
            Incident::Land => Self::Land { owner, x, y },
            Incident::Sink => Self::Sink { owner, x, y },
        }
    }
}
