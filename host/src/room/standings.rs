//! How a match ended, for everybody to look at.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use cabinet_engine::state::standing::{self, Winner};
use cabinet_engine::state::{MatchState, Occupant, Points};
use cabinet_sdk::{Color, Seat};

pub struct Standings {
    /// The match's number in the evening.
    pub number: u32,
    pub title: (String, Color),
    /// The winners first, and then by score.
    pub rows: Vec<Standing>,
}

pub struct Standing {
    pub seat: Seat,
    pub name: String,
    pub color: Color,
    pub score: Points,
    pub has_won: bool,
    /// In the whole evening.
    pub matches_won: u32,
}

impl Standings {
    /// Adds the winners to the tally. A draw counts for nobody.
    pub(super) fn count(number: u32, state: &MatchState, tally: &mut BTreeMap<String, u32>) -> Result<Self> {
        let seats = state.seats();
        let winners =
            if Winner::of_match(seats).is_somebody() { standing::leaders(seats) } else { Vec::new() };
        let names = seats.iter().filter(|it| winners.contains(&it.seat)).map(|it| &it.player.name);
        for name in names.collect::<BTreeSet<_>>() {
            *tally.entry(name.clone()).or_default() += 1;
        }
        let row = |&Occupant { seat, ref player, score, .. }: &Occupant| {
            Ok(Standing {
                seat,
                name: player.name.clone(),
                color: state.round()?.status(seat)?.color,
                score,
                has_won: winners.contains(&seat),
                matches_won: tally.get(&player.name).copied().unwrap_or(0),
            })
        };
        let mut rows = seats.iter().map(row).collect::<Result<Vec<_>>>()?;
        rows.sort_by(|a, b| b.has_won.cmp(&a.has_won).then(b.score.0.total_cmp(&a.score.0)));
        Ok(Self { number, title: standing::match_title(state)?, rows })
    }
}
