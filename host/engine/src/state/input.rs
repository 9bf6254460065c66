//! What moves a match on. Replays store these types, so their encoded names never change.

use std::borrow::Cow;

use cabinet_sdk::description::RoundSetup;
use cabinet_sdk::{Buttons, Places, Player, Seat};
use serde::{Deserialize, Serialize};

use super::points::Points;
use super::seats::Seats;
use crate::marks::{CellLayer, Mark};
use crate::plugin::Packed;
use crate::sprite::Sprite;

/// Anything that comes into a match from outside the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MatchInput {
    /// A round starts.
    Round(RoundStart),
    /// A player takes a free seat.
    Join(Seat, Player),
    /// A seat is given up.
    Leave(Seat),
    /// A seat holds these buttons from now on.
    Hold(Seat, Buttons),
    /// A mod, or a line protocol, acts.
    #[serde(rename = "ruling")]
    Mod(ModAction),
}

/// All that a round starts from, so that a replay can begin at any round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoundStart {
    /// From 1.
    pub number: u32,
    /// What the game is given, unless the names are hidden.
    pub setup: RoundSetup,
    /// Who plays and has played, with their scores. Replays have it from format 3 on.
    pub seats: Option<Seats>,
    /// By seat, in the formats before.
    #[serde(default, skip_serializing)]
    pub scores: Vec<Points>,
    /// A game's seats have no gaps, so these are made with a player and left at once.
    #[serde(default)]
    pub empty: Vec<Seat>,
    /// Whether the game, and so every bot, knows the players only by their [`alias`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hides_names: bool,
}

impl RoundStart {
    pub(super) fn setup_for_game(&self) -> Cow<'_, RoundSetup> {
        let mut setup = Cow::Borrowed(&self.setup);
        if self.hides_names {
            Seat::all().zip(&mut setup.to_mut().players).for_each(|(seat, it)| it.name = alias(seat, it));
        }
        setup
    }
}

/// A name that tells only where a player sits. Team-mates share it.
pub fn alias(seat: Seat, player: &Player) -> String {
    match (&player.side, player.team) {
        (Some(side), _) => side.clone(),
        (None, Some(team)) => format!("Team {team}"),
        (None, None) => seat.to_string(),
    }
}

/// Something that a mod does to a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModAction {
    /// Gives one of the game's commands.
    Command(Packed),
    /// Puts a piece in a free seat, on the side and in the team of its parent, which is in the second.
    Birth(Seat, Seat),
    /// Adds to a seat's score.
    Score(Seat, Points),
    /// Shows a text, perhaps in a seat's colour.
    Banner(String, Option<Seat>),
    /// Ends the round with the seats in this order.
    EndRound(Places),
    /// Makes this round the last.
    Finish,
    /// Ends the round with no winner.
    Lose,
    /// Puts, changes or removes the mark with this id.
    Mark(u32, Option<Box<Mark>>),
    /// Has this drawn in place of a seat's piece, or the piece again.
    Skin(Seat, Option<Box<Mark>>),
    /// Makes a sprite known for the rest of the round.
    Sprite(String, Box<Sprite>),
    /// Puts a layer of cells on the board, in place of any of that name.
    Layer(String, Box<CellLayer>),
    /// Sets the letter at an index of a layer.
    Cell(String, u32, u8),
    /// Sets or removes a value that bots can read.
    Publish(String, Option<Packed>),
    /// Sets the standing line of the mod at this index; an empty one is removed.
    Hud(u8, String),
    /// Sets the count of a seat's badge.
    Badge(Seat, String, u32),
    /// Has these buttons count in the next tick, in place of those that the seat holds.
    Buttons(Seat, Buttons),
    /// Plays an effect.
    Sound(String),
}
