//! New versions of a match's files, and of its game, taken up while it is played.

use std::sync::Arc;

use anyhow::Result;
use cabinet_sdk::Seat;

use super::{Driver, Match, Phase, Plan, SeatedBot};
use crate::content::Script;

impl Match {
    /// Swaps in a new version of a seat's bot, unless it fails to load.
    pub fn reload_bot(&mut self, seat: Seat, script: &Script) -> Result<()> {
        let mut fresh = SeatedBot::load(&self.plan, seat, script, &self.rules)?;
        if let Ok(round) = self.table.borrow().shared_round() {
            self.faults.extend(fresh.enter(&round, &self.rules, self.table.borrow().round_number()));
        }
        self.plan.entrants[seat.index()].driver = Driver::Bot(script.clone());
        if let Some(bot) = self.bots.iter_mut().find(|bot| bot.seat == seat) {
            *bot = fresh;
        }
        Ok(())
    }

    /// Starts the round with new versions of the game, the mods or the arena. If they fail, the old
    /// ones stay, and no round is under way. A new build of the game has all scripts loaded afresh.
    pub fn start_round_with(&mut self, mut plan: Plan) -> Result<()> {
        self.abandon_round();
        let scores = self.table().scores();
        let has_other_buttons = plan.plugin.info.buttons != self.plan.plugin.info.buttons;
        self.table.borrow_mut().change_game(plan.plugin.clone());
        let started = self.referees.revised(&self.plan, &plan).and_then(|(mut referees, rules)| {
            let is_rebuilt = !Arc::ptr_eq(&plan.plugin, &self.plan.plugin);
            let mut bots = is_rebuilt.then(|| SeatedBot::load_all(&plan, &rules)).transpose()?;
            let mut exchange = |this: &mut Self| {
                std::mem::swap(&mut this.plan, &mut plan);
                std::mem::swap(&mut this.referees, &mut referees);
                bots.iter_mut().for_each(|bots| std::mem::swap(&mut this.bots, bots));
            };
            // What a mod scores as it loads, it has scored once already.
            self.table.borrow_mut().set_scores(&scores);
            exchange(self);
            self.start_round().inspect_err(|_| exchange(self))
        });
        if started.is_err() {
            let mut table = self.table.borrow_mut();
            table.change_game(self.plan.plugin.clone());
            table.set_scores(&scores);
            self.phase = Phase::Between;
        } else if self.table.borrow_mut().journal.take_if(|_| has_other_buttons).is_some() {
            self.warnings.push("the replay ends here, because the new build has other buttons".to_owned());
        }
        started
    }
}
