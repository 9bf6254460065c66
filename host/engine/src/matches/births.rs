//! Bots for the pieces that mods have had be born.

use std::sync::Arc;

use anyhow::Result;
use cabinet_sdk::Seat;

use super::seeds::Stream;
use super::{Driver, Match, SeatPlan, SeatedBot};
use crate::bot::BotSource;
use crate::report::Fault;
use crate::system::SystemFault;

impl Match {
    pub(super) fn seat_newborns(&mut self) -> Result<()> {
        for (seat, options) in std::mem::take(&mut self.live.nursery.unseated) {
            let (source, state) = (self.source_for(seat), &self.live.state);
            // A plan has no gaps either, and somebody may yet join in a seat after this one.
            if seat.index() == self.plan.seats.len() {
                let player = state.seats().latest(seat)?.entered.clone();
                self.plan.seats.push(SeatPlan { player, driver: Driver::Nobody });
            }
            self.bots.remove(seat);
            self.births += 1;
            let Some(source) = source else { continue };
            let (chance, mut all) =
                (Stream::Birth { round: state.round_number(), count: self.births }, source.options());
            all.extend(options);
            match SystemFault::sift(SeatedBot::start_with(
                &self.plan,
                (seat, chance),
                (&*source, all),
                &self.rules,
            ))? {
                Ok(bot) => self.seat_bot(bot)?,
                Err(error) => self.history.faults.push(Fault::new(state, seat, &error)),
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
        if std::mem::take(&mut self.births) > 0 {
            self.plan.seats.truncate(self.live.state.seats().by_seat().len());
            self.bots.seated.retain(|bot| self.plan.bots().any(|(seat, _)| seat == bot.seat));
        }
        self.live.nursery.unseated.clear();
    }

    /// Its founder's, as that is now. A person's descendants take after the first bot on their side.
    fn source_for(&self, newborn: Seat) -> Option<Arc<dyn BotSource>> {
        let founder = self.state().seats().founder_of(newborn);
        let side = |seat: Seat| &self.plan.seats[seat.index()].player.side;
        let kin = self.plan.bots().filter(|(seat, _)| side(*seat) == side(founder));
        kin.min_by_key(|(seat, _)| *seat != founder).map(|(_, source)| source.clone())
    }
}
