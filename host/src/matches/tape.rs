//! A recorded round's inputs, fed to the match in place of its bots and mods.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cabinet_sdk::description::RoundSetup;
use cabinet_sdk::{Buttons, Seat};

use super::{Driver, Entrant, Entry, Match, Phase, SeatedBot, Table};
use crate::script::{Points, Ruling};

/// One round's inputs.
#[derive(Clone, Debug)]
pub struct Tape {
    pub number: u32,
    pub setup: RoundSetup,
    pub scores: Vec<Points>,
    /// Each with the number of ticks that came before it.
    pub entries: Vec<(u64, Entry)>,
    pub ticks: u64,
}

/// A tape being played.
#[derive(Clone)]
pub(super) struct Reel {
    tape: Arc<Tape>,
    next: usize,
    /// Once there are any, the round may go its own way.
    taken_over: Vec<Seat>,
}

/// A moment of a replayed round, to come back to.
pub struct Bookmark {
    table: Table,
    reel: Option<Reel>,
}

impl Reel {
    /// Applies what was recorded between the latest tick and the next.
    pub(super) fn feed(&mut self, table: &mut Table) -> Result<()> {
        let (now, is_faithful) = (table.tick(), self.taken_over.is_empty());
        for (_, entry) in self.tape.entries[self.next..].iter().take_while(|(tick, _)| *tick <= now) {
            self.next += 1;
            match entry {
                _ if is_faithful => table.apply(entry.clone())?,
                Entry::Hold(seat, _) | Entry::Leave(seat) if self.taken_over.contains(seat) => {}
                // What fitted the old round may be refused in the new.
                Entry::Hold(..) | Entry::Join(..) | Entry::Leave(_) | Entry::Ruling(Ruling::Command(_)) => {
                    _ = table.apply(entry.clone())
                }
                Entry::Round { .. } | Entry::Ruling(_) => {}
            }
        }
        if !is_faithful && now >= self.tape.ticks {
            let mut others =
                Seat::all().take(table.held().len()).filter(|seat| !self.taken_over.contains(seat));
            others.try_for_each(|seat| table.hold(seat, Buttons::NONE))?;
        }
        Ok(())
    }
}

impl Match {
    /// Starts a recorded round, which [`tick`](Self::tick) then plays like any other.
    pub fn start_tape(&mut self, tape: Arc<Tape>) -> Result<()> {
        let recorded = |player| (Entrant { player, driver: Driver::Recorded }, None);
        self.reseat(tape.setup.players.iter().cloned().map(recorded).collect())?;
        let opening =
            Entry::Round { number: tape.number, setup: tape.setup.clone(), scores: tape.scores.clone() };
        self.table.borrow_mut().apply(opening)?;
        self.rules = self.plan.plugin.complete_rules(&tape.setup.rules)?;
        self.reel = Some(Reel { tape, next: 0, taken_over: Vec::new() });
        self.resume();
        self.feed_reel()?;
        self.settle()
    }

    /// Gives a seat of the recorded round to somebody else, from now on.
    pub fn take_over(&mut self, seat: Seat, driver: Driver) -> Result<()> {
        ensure!(self.phase == Phase::Playing, "the round is over by then");
        ensure!(self.table().sitter(seat).is_ok(), "nobody is in seat {seat} at that moment");
        let reel = self.reel.as_mut().context("only a replay can be taken over")?;
        ensure!(!reel.taken_over.contains(&seat), "seat {seat} is taken over twice");
        reel.taken_over.push(seat);
        let table = self.table.borrow();
        let latecomers = table.all_sitters().iter().skip(self.plan.entrants.len());
        self.plan.entrants.extend(
            latecomers.map(|sitter| Entrant { player: sitter.player.clone(), driver: Driver::Recorded }),
        );
        if let Driver::Bot(script) = &driver {
            let mut bot = SeatedBot::load(&self.plan, seat, script, &self.rules)?;
            self.faults.extend(bot.enter(&table.shared_round()?, &self.rules, table.round_number()));
            self.bots.insert(self.bots.partition_point(|other| other.seat < seat), bot);
        }
        self.plan.entrants[seat.index()].driver = driver;
        Ok(())
    }

    pub fn is_replayed(&self) -> bool {
        self.reel.is_some()
    }

    pub fn bookmark(&self) -> Result<Bookmark> {
        Ok(Bookmark { table: self.table().copy()?, reel: self.reel.clone() })
    }

    /// Goes back to a moment at which the round was still under way.
    pub fn return_to(&mut self, bookmark: &Bookmark) -> Result<()> {
        self.table.replace(bookmark.table.copy()?);
        self.reel.clone_from(&bookmark.reel);
        self.resume();
        Ok(())
    }

    pub(super) fn feed_reel(&mut self) -> Result<()> {
        let Some(reel) = &mut self.reel else { return Ok(()) };
        reel.feed(&mut self.table.borrow_mut())?;
        self.referees.catch_up(&mut self.events)
    }

    fn resume(&mut self) {
        (self.phase, self.events_are_old) = (Phase::Playing, false);
        self.rounds.clear();
        self.events.clear();
    }
}
