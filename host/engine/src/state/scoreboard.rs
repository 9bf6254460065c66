//! What stands beside the board, in the window, in a browser and in a report alike.

use cabinet_sdk::{Badge, Color, Player, Seat, Status, Teams};
use serde::{Serialize, Serializer};

use super::standing::{self, Winner};
use super::{MatchState, Points};

/// As `web/public/protocol.js` has it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Scoreboard {
    /// The latest round's number, or 0 before the first.
    pub round: u32,
    /// The latest of the mods' announcements.
    pub banner: Option<BannerLine>,
    /// The mods' standing lines of text.
    pub hud: Vec<String>,
    /// In a match that has any.
    pub teams: Vec<TeamLine>,
    /// By seat.
    pub players: Vec<PlayerLine>,
}

/// An announcement.
#[derive(Clone, Debug, Serialize)]
#[expect(missing_docs)]
pub struct BannerLine {
    pub text: String,
    pub color: Ink,
    /// Another for each, so that a repeated one shows again.
    pub serial: u64,
}

/// A team's total.
#[derive(Clone, Debug, Serialize)]
#[expect(missing_docs)]
pub struct TeamLine {
    pub name: String,
    pub score: Points,
    pub color: Ink,
}

/// How a seated player is doing.
#[derive(Clone, Debug, Serialize)]
#[expect(missing_docs)]
pub struct PlayerLine {
    pub seat: Seat,
    #[serde(flatten)]
    pub player: Player,
    pub score: Points,
    pub alive: bool,
    pub color: Ink,
    /// The game's, and then the mods'.
    pub badges: Vec<Badge>,
    /// Whether they won the latest round that was played out.
    pub starred: bool,
    /// Whether their connection is lost, which only a room knows.
    pub away: bool,
}

/// A colour that is written as in CSS.
#[derive(Clone, Copy, Debug)]
pub struct Ink(pub Color);

impl Serialize for Ink {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Color { r, g, b, .. } = self.0;
        serializer.collect_str(&format_args!("#{r:02x}{g:02x}{b:02x}"))
    }
}

impl MatchState {
    /// With no round, a seat has its usual colour. A game that has failed says so in its next tick.
    pub fn shown_status(&self, seat: Seat) -> Status {
        let status = self.has_round().then(|| self.status(seat).ok()).flatten();
        status.unwrap_or_else(|| Status::new(true, self.usual_teams().color(seat)))
    }

    /// The same for the colours alone, by seat.
    pub(crate) fn colors(&self) -> Vec<Color> {
        let (seats, usual) = (self.seats().up_to_last_player().iter(), self.usual_teams());
        let own = |seat| self.has_round().then(|| self.round().ok()?.status(seat).ok()).flatten();
        seats.map(|it| own(it.seat).map_or_else(|| usual.color(it.seat), |status| status.color)).collect()
    }

    fn usual_teams(&self) -> Teams {
        Teams::new(&if self.plugin().info.teams { self.seats().lineup() } else { Vec::new() })
    }

    /// As things stand.
    pub fn scoreboard(&self) -> Scoreboard {
        let has_winner = Winner::of_round(self.seats()).is_somebody();
        let players = self.seats().iter().map(|it| {
            let Status { alive, color, badges, .. } = self.shown_status(it.seat);
            let (player, starred) = (it.player.clone(), has_winner && it.won_last_round);
            PlayerLine {
                seat: it.seat,
                player,
                score: it.score,
                alive,
                color: Ink(color),
                badges,
                starred,
                away: false,
            }
        });
        let teams = standing::teams(self.seats()).into_iter();
        let color = Ink(standing::banner_color(self).unwrap_or(Color::WHITE));
        Scoreboard {
            round: self.round_number(),
            banner: self.banner().map(|it| BannerLine { text: it.text.clone(), color, serial: it.serial }),
            hud: self.additions().hud().map(str::to_owned).collect(),
            teams: teams
                .map(|(team, (score, seats))| TeamLine {
                    name: team.to_string(),
                    score,
                    color: Ink(self.shown_status(seats[0]).color),
                })
                .collect(),
            players: players.collect(),
        }
    }
}
