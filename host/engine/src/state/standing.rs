//! Who is ahead, and how to say so.

use std::collections::BTreeMap;

use anyhow::Result;
use cabinet_sdk::{Color, Player, Seat};

use super::{MatchState, Occupant, Points, Seats};

/// The total score and the members of each team, by side and number.
pub fn teams(seats: &Seats) -> BTreeMap<(&str, u8), (Points, Vec<Seat>)> {
    let mut teams = BTreeMap::<_, (Points, Vec<Seat>)>::new();
    for Occupant { seat, player, score, .. } in seats.iter() {
        if let (Some(side), Some(team)) = (&player.side, player.team) {
            let (total, members) = teams.entry((side.as_str(), team)).or_default();
            total.0 += score.0;
            members.push(*seat);
        }
    }
    teams
}

/// Names whoever won the latest round, with their colour.
pub fn round_title(state: &MatchState) -> Result<(String, Color)> {
    title_for(state, &last_winners(state.seats()), "round")
}

/// Names whoever leads the match, with their colour.
pub fn match_title(state: &MatchState) -> Result<(String, Color)> {
    title_for(state, &leaders(state.seats()), "match")
}

/// Names whoever took these seats: one player, a team, a side, or nobody in particular.
pub fn title_for(state: &MatchState, winners: &[Seat], what: &str) -> Result<(String, Color)> {
    let Some(&first) = winners.first() else { return Ok((format!("Nobody wins the {what}"), Color::WHITE)) };
    let seats = state.seats();
    let (player, color) = (&seats.get(first)?.player, state.round()?.status(first)?.color);
    let is_one_team = players_in(seats, winners).all(|other| other.team == player.team);
    // A side that has a losing team hasn't won as a whole.
    let is_split = teams(seats).iter().any(|((side, _), (_, members))| {
        player.side.as_deref() == Some(side) && !members.iter().any(|seat| winners.contains(seat))
    });
    Ok(match &player.side {
        _ if is_draw(players_in(seats, winners)) || (is_split && !is_one_team) => {
            (format!("The {what} is a draw"), Color::WHITE)
        }
        Some(side) if is_split => {
            (format!("{side} team {} wins the {what}", player.team.unwrap_or(0)), color)
        }
        Some(side) => (format!("The {side} side wins the {what}"), color),
        None if seats.iter().any(|other| other.seat != first && other.player.name == player.name) => {
            (format!("{} in seat {first} wins the {what}", player.name), color)
        }
        None => (format!("{} wins the {what}", player.name), color),
    })
}

/// Whether these players, who share first place, are rivals.
pub fn is_draw<'a>(mut winners: impl Iterator<Item = &'a Player>) -> bool {
    winners.next().is_some_and(|first| winners.any(|other| first.side.is_none() || other.side != first.side))
}

/// The players in those of these seats that are taken.
pub fn players_in<'a>(seats: &'a Seats, some: &'a [Seat]) -> impl Iterator<Item = &'a Player> {
    some.iter().filter_map(|seat| Some(&seats.get(*seat).ok()?.player))
}

/// The seats with the best score, or in the team with the best total.
pub fn leaders(seats: &Seats) -> Vec<Seat> {
    let mut rivals: Vec<_> = teams(seats).into_values().collect();
    if rivals.is_empty() {
        rivals = seats.iter().map(|occupant| (occupant.score, vec![occupant.seat])).collect();
    }
    let best = rivals.iter().map(|(score, _)| score.0).fold(f64::MIN, f64::max);
    rivals.into_iter().filter(|(score, _)| score.0 == best).flat_map(|(_, seats)| seats).collect()
}

/// Those still seated who won the last round that was played to its end.
pub fn last_winners(seats: &Seats) -> Vec<Seat> {
    seats.iter().filter(|occupant| occupant.won_last_round).map(|occupant| occupant.seat).collect()
}

/// The colour of the latest banner's seat, if it has one.
pub fn banner_color(state: &MatchState) -> Option<Color> {
    let seat = state.banner()?.seat.filter(|seat| seat.index() < state.held().len())?;
    Some(state.round().ok()?.status(seat).ok()?.color)
}
