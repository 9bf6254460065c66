//! What a server does to a match from outside: seating people, and passing on their commands.

use anyhow::{Result, ensure};
use cabinet_sdk::description::RoundSetup;
use cabinet_sdk::{Player, Seat};

use super::report::follow_players;
use super::{Entrant, Entry, Match, Phase, SeatedBot, Sitter};
use crate::plugin::{Packed, Round};
use crate::script::Ruling;

impl Match {
    /// Seats a player in the round under way. The inner error is a refusal, which changes nothing.
    pub fn join(&mut self, player: &Player) -> Result<Result<Seat>> {
        let seat = self.table().free_seat();
        if let Err(refusal) = self.admit(Entry::Join(seat, player.clone()))? {
            return Ok(Err(refusal));
        }
        self.referees.update_players()?;
        Ok(Ok(seat))
    }

    /// Empties the seat of somebody who is not a bot.
    pub fn leave(&mut self, seat: Seat) -> Result<()> {
        if self.phase == Phase::Playing {
            self.admit(Entry::Leave(seat))??;
            self.referees.update_players()?;
            self.settle()?;
        }
        Ok(())
    }

    /// Carries out a command between ticks. The inner error is a refusal, which changes nothing.
    pub fn command(&mut self, command: Packed) -> Result<Result<()>> {
        let admitted = self.admit(Entry::Ruling(Ruling::Command(command)))?;
        if admitted.is_ok() {
            self.forget_old_events();
            self.referees.catch_up(&mut self.events)?;
            self.settle()?;
        }
        Ok(admitted)
    }

    /// Has the game say whether it could start a round with these players.
    pub fn could_seat(&self, players: Vec<Player>) -> Result<()> {
        let (rules, arena) = (self.rules.clone(), self.plan.arena.text.to_string());
        Round::new(&self.plan.plugin, &RoundSetup { seed: self.plan.seed, rules, arena, players }).map(drop)
    }

    /// Replaces the table, dropping any round under way. Each entrant comes with the seat that it
    /// had, if any, and keeps that seat's score, past places and faults. A bot that doesn't move keeps its memory too.
    pub fn reseat(&mut self, lineup: Vec<(Entrant, Option<Seat>)>) -> Result<()> {
        let sitter = |(entrant, before): &(Entrant, Option<Seat>)| Sitter {
            score: before.and_then(|seat| Some(self.table().sitter(seat).ok()?.score)).unwrap_or_default(),
            ..Sitter::new(entrant.player.clone())
        };
        let sitters = lineup.iter().map(sitter).collect();
        self.table.borrow_mut().reseat(sitters);
        self.phase = Phase::Between;
        let seats_before: Vec<_> = lineup.iter().map(|(_, before)| *before).collect();
        follow_players(&seats_before, &mut self.rounds, &mut self.faults);
        self.bots.retain(|bot| seats_before.get(bot.seat.index()) == Some(&Some(bot.seat)));
        self.plan.entrants = lineup.into_iter().map(|(entrant, _)| entrant).collect();
        for (seat, script) in self.plan.bots() {
            if let Err(index) = self.bots.binary_search_by_key(&seat, |bot| bot.seat) {
                self.bots.insert(index, SeatedBot::load(&self.plan, seat, script, &self.rules)?);
            }
        }
        Ok(())
    }

    /// Tells a refusal, the inner error, from a game that has broken down.
    fn admit(&mut self, entry: Entry) -> Result<Result<()>> {
        if self.phase != Phase::Playing {
            return Ok(Err(anyhow::anyhow!("no round is under way")));
        }
        let applied = self.table.borrow_mut().apply(entry);
        if let Err(error) = &applied {
            ensure!(!self.table().round()?.has_panicked(), "{} failed: {error:#}", self.plan.plugin.source);
        }
        Ok(applied)
    }
}
