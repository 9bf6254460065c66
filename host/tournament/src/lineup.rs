//! Seating a tournament's bots for a match.

use std::sync::Arc;

use anyhow::Result;
use cabinet_engine::bot::{BotSource, with_options};
use cabinet_engine::matches::{Driver, Match, Plan, SeatPlan};
use cabinet_engine::wording::shortened;
use cabinet_sdk::Player;
use cabinet_sdk::description::RuleValues;

use crate::table::Slot;

/// Enough for a traceback.
const LONGEST_MESSAGE: usize = 2000;

/// A match with this name and bot at each slot. A slot with no bot holds no buttons.
pub fn plan<'a>(
    base: &Plan,
    slots: &[Slot],
    entrant_in: impl Fn(usize) -> (&'a str, Option<&'a Arc<dyn BotSource>>),
) -> Plan {
    let participants = slots.iter().enumerate().flat_map(|(index, slot)| {
        let (name, bot) = entrant_in(index);
        let mut player = Player::named(name);
        match &slot.side {
            Some(side) => player = player.on_side(side, 0),
            None => player.team = slots.iter().any(|slot| slot.seats > 1).then_some(index as u8),
        }
        let driver = bot.cloned().map_or(Driver::Human { keys: None }, Driver::Bot);
        std::iter::repeat_n(SeatPlan { player, driver }, slot.seats)
    });
    Plan { seats: participants.collect(), ..base.clone() }
}

/// Starts a match without bots, so that none is blamed for a broken mod or arena.
pub fn rehearse(base: &Plan, slots: &[Slot]) -> Result<()> {
    Match::new(plan(base, slots, |_| ("nobody", None)))?.start_round()
}

pub fn worded(error: &impl std::fmt::Display) -> String {
    shortened(&format!("{error:#}"), LONGEST_MESSAGE)
}

/// What went wrong and where, for all to read. The rest of a message may quote the source, as compilers do.
pub fn headline(message: &str) -> &str {
    let first = message.lines().next().unwrap_or_default();
    first.split_once(" near '").map_or(first, |(before, _)| before)
}

/// The indices of the seats that win or lose together: a side's, or else a team's.
pub fn parties(seats: &[SeatPlan]) -> Vec<Vec<usize>> {
    let mut parties = Vec::<Vec<usize>>::new();
    for (index, SeatPlan { player, .. }) in seats.iter().enumerate() {
        let is_ally = |other: &Player| {
            if player.side.is_some() { player.side == other.side } else { player.is_team_mate(other) }
        };
        match parties.iter_mut().find(|party| is_ally(&seats[party[0]].player)) {
            Some(party) => party.push(index),
            None => parties.push(vec![index]),
        }
    }
    parties
}

/// For the bots in the seats at these indices.
pub fn set_options(plan: &mut Plan, seats: &[usize], values: &RuleValues) {
    for &index in seats {
        if let Driver::Bot(bot) = &mut plan.seats[index].driver {
            *bot = with_options(bot.clone(), values);
        }
    }
}
