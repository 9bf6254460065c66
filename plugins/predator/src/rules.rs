//! The settings of a round.

use cabinet_sdk::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Side;

/// A team's number is one digit.
pub const MAX_TEAMS: u8 = 10;

/// The settings of a round.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// How many cells a piece sees each way; 0 turns the fog off.
    #[schemars(title = "Range of sight")]
    pub radius: u32,
    /// Whether a piece also sees every piece of its side.
    #[schemars(title = "See your side")]
    pub show_side: bool,
    /// Whether a piece also sees every piece of its side and team.
    #[schemars(title = "See your team")]
    pub show_team: bool,
    /// How many teams of prey there may be, numbered from 0.
    #[schemars(title = "Teams of mice", range(min = 1, max = MAX_TEAMS))]
    pub prey_teams: u8,
    /// How many teams of predators there may be, numbered from 0.
    #[schemars(title = "Teams of cats", range(min = 1, max = MAX_TEAMS))]
    pub predator_teams: u8,
    /// Whether leaving by one edge enters by the opposite.
    #[schemars(title = "Edges wrap round")]
    pub wrap: bool,
    /// The pace of the game.
    #[schemars(title = "Moves a second", range(min = 0.1, max = 1000))]
    pub moves_per_second: f64,
    /// The prey win if one lasts this long; 0 for no limit.
    #[schemars(title = "Moves in a round")]
    pub max_moves: u32,
    /// Whether only `max_moves` or a mod ends a round, even with every mouse caught.
    pub open_ended: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            radius: 2,
            show_side: false,
            show_team: false,
            prey_teams: MAX_TEAMS,
            predator_teams: MAX_TEAMS,
            wrap: true,
            moves_per_second: 6.0,
            max_moves: 200,
            open_ended: false,
        }
    }
}

impl Rules {
    /// Whether a piece sees the square around it, and nothing else.
    pub(crate) fn has_plain_fog(&self) -> bool {
        self.radius > 0 && !self.show_side && !self.show_team
    }

    pub(crate) fn teams_of(&self, side: Side) -> u8 {
        if side == Side::Prey { self.prey_teams } else { self.predator_teams }
    }

    pub(crate) fn check_team(&self, side: Side, team: u8) -> Result<()> {
        let (word, teams) = (side.name(), self.teams_of(side));
        ensure!(team < teams, "there is no {word} team {team}; {word}_teams is {teams}, numbered from 0");
        Ok(())
    }
}
