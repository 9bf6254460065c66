//! What a server does to a match from outside: seating people, and passing on their commands.

use anyhow::{Result, anyhow, ensure};
use cabinet_sdk::description::RoundSetup;
use cabinet_sdk::{Player, Seat};

use super::{Driver, Match, Phase, SeatPlan, SeatedBot};
use crate::plugin::Packed;
use crate::state::{MatchInput, ModAction};

impl Match {
    /// Gives somebody a free seat, in the round under way if there is one. Otherwise the round that
    /// has ended is put away. The inner error is a refusal, which changes nothing.
    pub fn join(&mut self, planned: SeatPlan) -> Result<Result<Seat>> {
        let seat = self.state().seats().free_seat_for(&planned.player);
        let bot = match &planned.driver {
            Driver::Bot(source) => Some(SeatedBot::load(&self.plan, seat, &**source, &self.rules)?),
            _ => None,
        };
        if let Err(refusal) = self.admit(MatchInput::Join(seat, planned.player.clone()))? {
            return Ok(Err(refusal));
        }
        // A newborn may have had the seat.
        self.bots.remove(seat);
        self.live.nursery.options.remove(&seat);
        match self.plan.seats.get_mut(seat.index()) {
            Some(place) => *place = planned,
            None => self.plan.seats.push(planned),
        }
        bot.into_iter().try_for_each(|bot| self.seat_bot(bot))?;
        self.mods.seat_changed("join", seat, &mut self.live, &mut self.events)?;
        self.settle_if_playing().map(|()| Ok(seat))
    }

    /// Empties a seat. Between rounds, the one that has ended is put away.
    pub fn leave(&mut self, seat: Seat) -> Result<()> {
        self.admit(MatchInput::Leave(seat))??;
        self.plan.seats[seat.index()].driver = Driver::Nobody;
        self.bots.remove(seat);
        self.mods.seat_changed("leave", seat, &mut self.live, &mut self.events)?;
        self.settle_if_playing()
    }

    /// Carries out a command between ticks. The inner error is a refusal, which changes nothing.
    pub fn command(&mut self, command: Packed) -> Result<Result<()>> {
        if self.phase != Phase::Playing {
            return Ok(Err(anyhow!("no round is under way")));
        }
        let admitted = self.admit(MatchInput::Mod(ModAction::Command(command)))?;
        if admitted.is_ok() {
            self.mods.catch_up(&mut self.live, &mut self.events)?;
            self.settle()?;
        }
        Ok(admitted)
    }

    /// Has the game say whether it could start a round with these players.
    pub fn could_seat(&self, players: Vec<Player>) -> Result<()> {
        let (rules, arena) = (self.rules.clone(), self.plan.arena.text.to_string());
        let setup = RoundSetup { seed: self.plan.seed, rules, arena, players, ..RoundSetup::default() };
        self.plan.plugin.new_round(&setup).map(drop)
    }

    pub(super) fn seat_bot(&mut self, mut bot: SeatedBot) -> Result<()> {
        if self.phase == Phase::Playing {
            self.history.faults.extend(bot.start_round(&self.live.state, &self.rules)?);
        }
        self.live.nursery.options.entry(bot.seat).or_insert_with(|| bot.bot.options());
        self.bots.insert(bot);
        Ok(())
    }

    /// Tells a refusal, the inner error, from a game that has broken down.
    fn admit(&mut self, input: MatchInput) -> Result<Result<()>> {
        if self.phase != Phase::Playing {
            self.clear_round();
        }
        self.forget_old_events();
        let applied = self.live.apply(input);
        if let (Err(error), Ok(round)) = (&applied, self.state().round()) {
            ensure!(!round.has_panicked(), "{} failed: {error:#}", self.plan.plugin.source);
        }
        Ok(applied)
    }

    fn settle_if_playing(&mut self) -> Result<()> {
        if self.phase == Phase::Playing { self.settle() } else { Ok(()) }
    }
}
