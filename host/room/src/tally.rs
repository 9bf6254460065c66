//! Who has won what this evening.

use std::collections::BTreeMap;

use anyhow::Result;
use cabinet_engine::state::standing::{self, Winner};
use cabinet_engine::state::{MatchState, Points, SeatState};
use cabinet_sdk::{Color, Seat};

use crate::messages::MemberId;

/// Somebody who is the same from match to match, whatever their seat.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Person {
    Member(MemberId),
    /// Whoever plays on this key set.
    Keyboard(usize),
    /// A bot, or a human who has nothing but a name; and how many rivals of that name sit before them.
    Named(String, usize),
}

#[derive(Default)]
pub struct Tally {
    /// The latest name of each winner, and the matches that they have won.
    pub wins: BTreeMap<Person, (String, u32)>,
    /// Until the next begins.
    pub last_match: Option<MatchSummary>,
    matches: u32,
}

/// How a match ended, for everybody to look at.
pub struct MatchSummary {
    /// The match's number in the evening.
    pub number: u32,
    pub title: (String, Color),
    /// The winners first, and then by score.
    pub rows: Vec<SummaryRow>,
}

pub struct SummaryRow {
    pub seat: Seat,
    pub name: String,
    pub color: Color,
    pub score: Points,
    pub has_won: bool,
    /// In the whole evening.
    pub matches_won: u32,
}

impl Tally {
    pub fn wins_of(&self, person: &Person) -> u32 {
        self.wins.get(person).map_or(0, |(_, wins)| *wins)
    }

    /// Counts a match that has ended. A draw counts for nobody.
    pub(crate) fn count(
        &mut self,
        state: &MatchState,
        person_in: impl Fn(&SeatState) -> Person,
    ) -> Result<()> {
        let seats = state.seats();
        let winners =
            if Winner::of_match(seats).is_somebody() { standing::leaders(seats) } else { Vec::new() };
        let won = seats.iter().filter(|it| winners.contains(&it.seat));
        for (person, name) in BTreeMap::from_iter(won.map(|it| (person_in(it), it.player.name.clone()))) {
            let wins = self.wins_of(&person) + 1;
            self.wins.insert(person, (name, wins));
        }
        let row = |seated: &SeatState| {
            Ok(SummaryRow {
                seat: seated.seat,
                name: seated.player.name.clone(),
                color: state.round()?.status(seated.seat)?.color,
                score: seated.score,
                has_won: winners.contains(&seated.seat),
                matches_won: self.wins_of(&person_in(seated)),
            })
        };
        let mut rows = seats.iter().map(row).collect::<Result<Vec<_>>>()?;
        rows.sort_by(|a, b| b.has_won.cmp(&a.has_won).then(b.score.0.total_cmp(&a.score.0)));
        self.matches += 1;
        self.last_match =
            Some(MatchSummary { number: self.matches, title: standing::match_title(state)?, rows });
        Ok(())
    }
}
