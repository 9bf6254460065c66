//! Who is ahead, and how to say so.

use std::collections::BTreeMap;

use anyhow::Result;
use cabinet_sdk::{Color, Places, Player, Seat};

use super::{Match, Sitter, Table};
use crate::script::Points;

/// The total score and the members of each team, by side and number.
pub fn teams(table: &Table) -> BTreeMap<(&str, u8), (Points, Vec<Seat>)> {
    let mut teams = BTreeMap::<_, (Points, Vec<Seat>)>::new();
    for (seat, Sitter { player, score, .. }) in table.sitters() {
        if let (Some(side), Some(team)) = (&player.side, player.team) {
            let (total, members) = teams.entry((side.as_str(), team)).or_default();
            total.0 += score.0;
            members.push(seat);
        }
    }
    teams
}

/// Names whoever took these seats, with their colour: one player, a team, a side, or nobody in particular.
pub fn title_for(table: &Table, winners: &[Seat], what: &str) -> Result<(String, Color)> {
    let Some(&first) = winners.first() else { return Ok((format!("Nobody wins the {what}"), Color::WHITE)) };
    let (player, color) = (&table.sitter(first)?.player, table.round()?.status(first)?.color);
    let is_one_team = players_in(table, winners).all(|other| other.team == player.team);
    // A side that has a losing team hasn't won as a whole.
    let is_split = teams(table).iter().any(|((side, _), (_, members))| {
        player.side.as_deref() == Some(side) && !members.iter().any(|seat| winners.contains(seat))
    });
    Ok(match &player.side {
        _ if is_draw(players_in(table, winners)) || (is_split && !is_one_team) => {
            (format!("The {what} is a draw"), Color::WHITE)
        }
        Some(side) if is_split => {
            (format!("{side} team {} wins the {what}", player.team.unwrap_or(0)), color)
        }
        Some(side) => (format!("The {side} side wins the {what}"), color),
        None if table.sitters().any(|(seat, other)| seat != first && other.player.name == player.name) => {
            (format!("{} in seat {first} wins the {what}", player.name), color)
        }
        None => (format!("{} wins the {what}", player.name), color),
    })
}

/// Whether these players, who share first place, are rivals.
pub fn is_draw<'a>(mut winners: impl Iterator<Item = &'a Player>) -> bool {
    winners.next().is_some_and(|first| winners.any(|other| first.side.is_none() || other.side != first.side))
}

pub fn players_in<'a>(table: &'a Table, seats: &'a [Seat]) -> impl Iterator<Item = &'a Player> {
    seats.iter().filter_map(|seat| Some(&table.sitter(*seat).ok()?.player))
}

/// The seats with the best score, or in the team with the best total.
pub fn leaders(table: &Table) -> Vec<Seat> {
    let mut rivals: Vec<_> = teams(table).into_values().collect();
    if rivals.is_empty() {
        rivals = table.sitters().map(|(seat, sitter)| (sitter.score, vec![seat])).collect();
    }
    let best = rivals.iter().map(|(score, _)| score.0).fold(f64::MIN, f64::max);
    rivals.into_iter().filter(|(score, _)| score.0 == best).flat_map(|(_, seats)| seats).collect()
}

/// Those still at the table who won the last round that was played to its end.
pub fn last_winners(game: &Match) -> Vec<Seat> {
    let places = game.rounds().iter().rev().find_map(|round| round.places.as_ref());
    let mut winners = places.map(Places::winners).unwrap_or_default();
    winners.retain(|seat| game.table().sitter(*seat).is_ok());
    winners
}

/// The colour of the latest banner's seat, if it has one.
pub fn banner_color(table: &Table) -> Option<Color> {
    Some(table.round().ok()?.status(table.banner()?.seat?).ok()?.color)
}
