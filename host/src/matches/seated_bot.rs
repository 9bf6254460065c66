use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Result, ensure};
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Buttons, Seat};

use super::{Chance, Fault, Plan, Table};
use crate::content::Script;
use crate::plugin::Round;
use crate::script::{Bot, Moment, RadioMessage};
use crate::wording::shortened;

/// A bot in its seat. After a fault it sits out the rest of the round.
pub struct SeatedBot {
    pub seat: Seat,
    pub bot: Bot,
    /// Its thinks in the whole match.
    pub decisions: u64,
    faulted: bool,
}

impl SeatedBot {
    pub(super) fn load(plan: &Plan, seat: Seat, script: &Script, rules: &RuleValues) -> Result<Self> {
        let speaker = format!("{seat} {}", shortened(&script.name, 32));
        let terms = plan.terms(&speaker, Chance::Bot(seat).seed(plan.seed), plan.budget);
        Ok(Self {
            seat,
            bot: Bot::load(&plan.plugin, script, seat, rules, &terms)?,
            decisions: 0,
            faulted: false,
        })
    }

    pub(super) fn load_all(plan: &Plan, rules: &RuleValues) -> Result<Vec<Self>> {
        plan.bots().map(|(seat, script)| Self::load(plan, seat, script, rules)).collect()
    }

    pub fn has_faulted(&self) -> bool {
        self.faulted
    }

    pub(super) fn enter(
        &mut self,
        round: &Rc<RefCell<Round>>,
        rules: &RuleValues,
        number: u32,
    ) -> Option<Fault> {
        self.faulted = false;
        let error = self.bot.enter(round, rules).err()?;
        Some(self.fault(Moment { round: number, ..Moment::default() }, &error))
    }

    /// The outer error is the game's, and the inner one the bot's.
    pub(super) fn think(
        &mut self,
        table: &Table,
        moment: Moment,
        radio: &[RadioMessage],
        sent: &mut Vec<RadioMessage>,
    ) -> Result<Result<Buttons, Fault>> {
        let round = table.round()?;
        if self.faulted || !round.is_alive(self.seat)? {
            return Ok(Ok(Buttons::NONE));
        }
        let me = &table.sitter(self.seat)?.player;
        let is_team_mate =
            |seat| seat != self.seat && table.sitter(seat).is_ok_and(|other| other.player.is_team_mate(me));
        let heard = radio.iter().filter(|message| is_team_mate(message.seat));
        let decision = self.bot.think(&round.view(Some(self.seat))?, moment, heard);
        self.decisions += 1;
        sent.extend(self.bot.sent());
        let cause = || decision.as_ref().err().map(|error| format!(": {error:#}")).unwrap_or_default();
        ensure!(!round.has_panicked(), "{} failed in a query{}", table.plugin().source, cause());
        Ok(decision.map_err(|error| self.fault(moment, &error)))
    }

    fn fault(&mut self, Moment { round, tick, .. }: Moment, error: &anyhow::Error) -> Fault {
        self.faulted = true;
        Fault { seat: self.seat, round, tick, message: format!("{error:#}") }
    }
}
