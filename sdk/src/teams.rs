use serde::{Deserialize, Serialize};

use crate::{Color, Places, Player, Seat};

/// Who plays together, in a game with [`Info::teams`](crate::Info). A player with no team is a team of one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Teams {
    /// By seat: the team's first seat, and its number.
    members: Vec<(Seat, Option<u8>)>,
    has_rivals: bool,
}

impl Teams {
    /// The teams of these players, by seat.
    pub fn new(players: &[Player]) -> Self {
        let member = |(seat, player): (Seat, &Player)| {
            let first = players.iter().position(|other| other.is_team_mate(player));
            (first.map_or(seat, Seat::from_index), player.team)
        };
        let members: Vec<_> = Seat::all().zip(players).map(member).collect();
        Self { has_rivals: members.iter().any(|(first, _)| *first != Seat::FIRST), members }
    }

    /// The number of a seat's team, if it is in one.
    pub fn number(&self, seat: Seat) -> Option<u8> {
        self.members.get(seat.index())?.1
    }

    /// Whether two seats are in one team, as a seat is with itself.
    #[inline]
    pub fn are_together(&self, one: Seat, other: Seat) -> bool {
        self.first_seat(one) == self.first_seat(other)
    }

    /// The colour of the team with this number, whoever is in it: that of the seat one higher.
    pub fn color_of_team(number: u8) -> Color {
        Seat::from_index(number.into()).color()
    }

    /// The colour of a seat's team. A player with none has the seat's own, unless a team has that.
    pub fn color(&self, seat: Seat) -> Color {
        if let Some(team) = self.number(seat) {
            return Self::color_of_team(team);
        }
        let is_teams =
            |seat: &Seat| self.members.iter().any(|(_, team)| team.map(usize::from) == Some(seat.index()));
        let is_alone = |seat: &Seat| seat.index() < self.members.len() && self.number(*seat).is_none();
        if !is_teams(&seat) {
            return seat.color();
        }
        let earlier = Seat::all().take(seat.index()).filter(|it| is_alone(it) && is_teams(it)).count();
        Seat::all().filter(|it| !is_teams(it) && !is_alone(it)).nth(earlier).unwrap_or(seat).color()
    }

    /// Whether these living seats have no rival left. A team that never had one plays on to the last.
    #[inline]
    pub fn is_decided(&self, mut living: impl Iterator<Item = Seat>) -> bool {
        living.next().is_none_or(|one| self.has_rivals && living.all(|other| self.are_together(one, other)))
    }

    /// Ranks each team by its best member's merit, highest first. A seat with none is empty.
    pub fn places<M: Ord>(&self, merits: impl IntoIterator<Item = Option<M>>) -> Places {
        let merits: Vec<_> = Seat::all().zip(merits).collect();
        let best = |seat: Seat| {
            let mates = merits.iter().filter(|(other, _)| self.are_together(seat, *other));
            mates.filter_map(|(_, merit)| merit.as_ref()).max()
        };
        let Places(places) = Places::by_merit(merits.iter().map(|(seat, own)| own.as_ref().and(best(*seat))));
        Places(places.into_iter().zip(&merits).map(|(place, (_, own))| own.as_ref().and(place)).collect())
    }

    #[inline]
    fn first_seat(&self, seat: Seat) -> Seat {
        self.members.get(seat.index()).map_or(seat, |(first, _)| *first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn teams(numbers: &[Option<u8>]) -> Teams {
        Teams::new(&numbers.iter().map(|&team| Player { team, ..Player::default() }).collect::<Vec<_>>())
    }

    #[test]
    fn a_team_stands_where_its_best_member_does() {
        let teams = teams(&[Some(0), None, Some(0), Some(1), None, Some(0)]);
        let places = teams.places([Some(1), Some(5), Some(9), Some(5), Some(2), None]);
        assert_eq!(places.0, [Some(1), Some(3), Some(1), Some(3), Some(5), None]);
    }

    #[test]
    fn a_teams_number_fixes_its_colour_and_no_loner_shares_it() {
        let teams = teams(&[None, Some(1), Some(0), None, Some(1)]);
        let colors = Vec::from_iter(Seat::all().take(5).map(|seat| teams.color(seat)));
        assert_eq!(colors, [2, 1, 0, 3, 1].map(|index| Seat::from_index(index).color()));
    }

    #[test]
    fn a_round_is_decided_when_one_team_is_left_unless_it_was_always_alone() {
        let is_decided = |numbers, living: &[usize]| {
            teams(numbers).is_decided(living.iter().copied().map(Seat::from_index))
        };
        assert!(is_decided(&[Some(0), Some(1), Some(0)], &[0, 2]));
        assert!(!is_decided(&[Some(0), Some(1), Some(0)], &[1, 2]));
        assert!(!is_decided(&[None, None, None], &[0, 2]));
        assert!(!is_decided(&[Some(0), Some(0)], &[1]));
        assert!(is_decided(&[Some(0), Some(0)], &[]));
    }
}
