//! Bots for the pieces that mods have had be born.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use cabinet_sdk::Seat;

use super::seeds::Stream;
use super::{Driver, Match, SeatPlan, SeatedBot};
use crate::bot::BotSource;
use crate::report::Fault;
use crate::system::SystemFault;

/// The round's newborns.
#[derive(Default)]
pub(super) struct Brood {
    /// What steers each.
    sources: BTreeMap<Seat, Option<Arc<dyn BotSource>>>,
    births: u32,
}

impl Match {
    #[inline]
    pub(super) fn seat_newborns(&mut self) -> Result<()> {
        for (seat, parent, options) in std::mem::take(&mut self.live.nursery.unseated) {
            let (source, state) = (self.source_for_child_of(parent), &self.live.state);
            // A plan has no gaps either, and somebody may yet join in a seat after this one.
            let player = state.seats().latest(seat)?.entered.clone();
            self.plan.seats.extend(
                (seat.index() == self.plan.seats.len())
                    .then_some(SeatPlan { player, driver: Driver::Nobody }),
            );
            self.bots.remove(seat);
            self.brood.sources.insert(seat, source.clone());
            self.brood.births += 1;
            let (round, tick, Some(source)) = (state.round_number(), state.ticks(), source) else { continue };
            let (chance, mut all) = (Stream::Birth { round, count: self.brood.births }, source.options());
            all.extend(options);
            match SystemFault::sift(SeatedBot::start_with(
                &self.plan,
                (seat, chance),
                (&*source, all),
                &self.rules,
            ))? {
                Ok(bot) => self.seat_bot(bot)?,
                Err(error) => {
                    self.history.faults.push(Fault { seat, round, tick, message: format!("{error:#}") })
                }
            }
        }
        Ok(())
    }

    /// Lets the mods know the options of the bots that are seated.
    pub(super) fn tell_options(&mut self) {
        self.live.nursery.options = self.bots.seated.iter().map(|it| (it.seat, it.bot.options())).collect();
    }

    /// Once the state has put their round away.
    pub(super) fn drop_newborns(&mut self) {
        for seat in std::mem::take(&mut self.brood).sources.into_keys() {
            self.bots.remove(seat);
            self.plan.seats.truncate(self.live.state.seats().by_seat().len());
        }
        self.live.nursery.unseated.clear();
    }

    /// A player takes a seat that a newborn had.
    pub(super) fn forget_newborn(&mut self, seat: Seat) {
        self.brood.sources.remove(&seat);
        self.bots.remove(seat);
        self.live.nursery.options.remove(&seat);
    }

    /// A person's child takes after the first bot on their side.
    fn source_for_child_of(&self, parent: Seat) -> Option<Arc<dyn BotSource>> {
        let side = |seat: Seat| self.plan.seats.get(seat.index()).map(|it| &it.player.side);
        let find = |is_it: &dyn Fn(Seat) -> bool| {
            self.plan.bots().find(|(seat, _)| is_it(*seat)).map(|it| it.1.clone())
        };
        match self.brood.sources.get(&parent) {
            Some(source) => source.clone(),
            None => find(&|seat| seat == parent).or_else(|| find(&|seat| side(seat) == side(parent))),
        }
    }
}
