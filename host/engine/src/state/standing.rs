//! Who is ahead, and how to say so.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;
use cabinet_sdk::{Color, Places, Player, Seat};
use serde::Serialize;

use super::{MatchState, Points, SeatState, Seats};

/// Players who win and lose together.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Team {
    /// Its side, in a game that has sides.
    pub side: Option<String>,
    /// From 0.
    pub number: u8,
}

impl Team {
    /// The one that a player is in, if any.
    pub fn of(player: &Player) -> Option<Self> {
        Some(Self { side: player.side.clone(), number: player.team? })
    }
}

impl fmt::Display for Team {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.side {
            Some(side) => write!(f, "{side} team {}", self.number),
            None => write!(f, "Team {}", self.number),
        }
    }
}

/// Who has won a round or a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Winner {
    /// Everybody has lost.
    Nobody,
    /// Rivals share the first place.
    Draw,
    /// One who is in no team.
    Player(Seat),
    /// One team, and not the whole of its side.
    Team(Team),
    /// Every team of one side.
    Side(String),
}

impl Winner {
    /// Whoever won the latest round that was played to its end.
    pub fn of_round(seats: &Seats) -> Self {
        Self::of(seats, &last_winners(seats), |seated| &seated.player)
    }

    /// Whoever leads the match. A change of sides lasts for a round, so it doesn't count here.
    pub fn of_match(seats: &Seats) -> Self {
        Self::of(seats, &leaders(seats), |seated| &seated.entered)
    }

    fn of(seats: &Seats, winners: &[Seat], role: impl Fn(&SeatState) -> &Player) -> Self {
        let won: Vec<_> = seats.iter().filter(|seated| winners.contains(&seated.seat)).collect();
        let Some((seat, first)) = won.first().map(|first| (first.seat, role(first))) else {
            return Self::Nobody;
        };
        let is_one_team = won.iter().all(|other| role(other).is_team_mate(first));
        let is_one_side = first.side.is_some() && won.iter().all(|other| role(other).side == first.side);
        let has_lost = |player: &Player| !won.iter().any(|winner| role(winner).is_team_mate(player));
        let is_whole_side = !seats.iter().map(&role).any(|other| other.side == first.side && has_lost(other));
        match Team::of(first) {
            Some(Team { side: Some(side), .. }) if is_one_side && is_whole_side => Self::Side(side),
            Some(team) if is_one_team => Self::Team(team),
            _ if won.len() == 1 => Self::Player(seat),
            _ => Self::Draw,
        }
    }

    /// Whether somebody has won.
    pub fn is_somebody(&self) -> bool {
        !matches!(self, Self::Nobody | Self::Draw)
    }
}

/// How a round ended, as mods and bots are told.
#[derive(Clone, Debug, Serialize)]
pub struct RoundResult {
    /// Its number.
    pub round: u32,
    /// By seat.
    pub places: Places,
    /// Those in first place.
    pub winners: Vec<Seat>,
    /// Whether they are rivals, and not one team or side.
    pub draw: bool,
}

impl RoundResult {
    /// That of the state's round, once it has been concluded.
    pub fn of(state: &MatchState) -> Option<Self> {
        let (places, draw) = (state.places()?.clone(), Winner::of_round(state.seats()) == Winner::Draw);
        Some(Self { round: state.round_number(), winners: places.winners(), places, draw })
    }
}

/// The score and the members of each team as it is now.
pub fn teams(seats: &Seats) -> BTreeMap<Team, (Points, Vec<Seat>)> {
    teams_by(seats, |seated| &seated.player)
}

/// A side's team has its members' total. Any other has their mean, as it may face fewer players.
fn teams_by(seats: &Seats, role: impl Fn(&SeatState) -> &Player) -> BTreeMap<Team, (Points, Vec<Seat>)> {
    let mut teams = BTreeMap::<_, (Points, Vec<Seat>)>::new();
    for (team, seated) in seats.iter().filter_map(|seated| Some((Team::of(role(seated))?, seated))) {
        let (total, members) = teams.entry(team).or_default();
        total.0 += seated.score.0;
        members.push(seated.seat);
    }
    for (_, (total, members)) in teams.iter_mut().filter(|(team, _)| team.side.is_none()) {
        total.0 /= members.len() as f64;
    }
    teams
}

/// Names whoever won the latest round, with their colour.
pub fn round_title(state: &MatchState) -> Result<(String, Color)> {
    title(state, Winner::of_round(state.seats()), &last_winners(state.seats()), "round")
}

/// Names whoever leads the match, with their colour.
pub fn match_title(state: &MatchState) -> Result<(String, Color)> {
    title(state, Winner::of_match(state.seats()), &leaders(state.seats()), "match")
}

fn title(state: &MatchState, winner: Winner, winners: &[Seat], what: &str) -> Result<(String, Color)> {
    let seats = state.seats();
    let who = match winner {
        Winner::Draw => return Ok((format!("The {what} is a draw"), Color::WHITE)),
        Winner::Nobody if seats.iter().count() == 1 => {
            return Ok((format!("The {what} is lost"), Color::WHITE));
        }
        Winner::Nobody => return Ok((format!("Nobody wins the {what}"), Color::WHITE)),
        Winner::Team(team) => team.to_string(),
        Winner::Side(side) => format!("The {side} side"),
        Winner::Player(seat) => {
            let name = &seats.get(seat)?.player.name;
            let has_namesake = seats.iter().any(|other| other.seat != seat && other.player.name == *name);
            if has_namesake { format!("{name} in seat {seat}") } else { name.clone() }
        }
    };
    Ok((format!("{who} wins the {what}"), state.round()?.status(winners[0])?.color))
}

/// The seats with the best score, or in the team with the best. With no rival, the last round decides.
pub fn leaders(seats: &Seats) -> Vec<Seat> {
    let alone = seats.iter().filter(|it| it.entered.team.is_none()).map(|it| (it.score, vec![it.seat]));
    let rivals: Vec<_> = teams_by(seats, |seated| &seated.entered).into_values().chain(alone).collect();
    if rivals.len() == 1 && last_winners(seats).is_empty() {
        return Vec::new();
    }
    let best = rivals.iter().map(|(score, _)| score.0).fold(f64::MIN, f64::max);
    rivals.into_iter().filter(|(score, _)| score.0 == best).flat_map(|(_, seats)| seats).collect()
}

/// Those still seated who won the last round that was played to its end.
pub fn last_winners(seats: &Seats) -> Vec<Seat> {
    seats.iter().filter(|seated| seated.won_last_round).map(|seated| seated.seat).collect()
}

/// The colour of the latest banner's seat, if it has one.
pub fn banner_color(state: &MatchState) -> Option<Color> {
    let seat = state.banner()?.seat.filter(|seat| seat.index() < state.held().len())?;
    Some(state.round().ok()?.status(seat).ok()?.color)
}
