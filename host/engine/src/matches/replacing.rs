//! Other versions of a match's bots, mods, arena or game, taken up while it is played.

use std::sync::Arc;

use anyhow::Result;
use cabinet_sdk::Seat;

use super::{Bots, Driver, Match, Plan, SeatedBot};
use crate::bot::BotSource;

impl Match {
    /// Makes another bot for a seat, which may still be getting ready.
    pub(crate) fn start_bot(&self, seat: Seat, source: &dyn BotSource) -> Result<SeatedBot> {
        SeatedBot::start(&self.plan, seat, source, &self.rules)
    }

    /// Gives that bot its seat.
    pub(crate) fn replace_bot(&mut self, bot: SeatedBot, source: &Arc<dyn BotSource>) -> Result<()> {
        self.plan.seats[bot.seat.index()].driver = Driver::Bot(source.clone());
        self.live.nursery.options.remove(&bot.seat);
        self.seat_bot(bot)
    }

    /// Starts the round with new versions of the game, the mods or the arena. If they fail, the old
    /// ones stay, and no round is under way. A new build of the game has all scripts loaded afresh.
    pub fn start_round_with(&mut self, plan: Plan) -> Result<()> {
        let before = self.plan.plugin.clone();
        self.clear_round();
        self.live.state.change_game(plan.plugin.clone());
        let started = self.try_plan(plan);
        if started.is_err() {
            self.clear_round();
            self.live.state.change_game(self.plan.plugin.clone());
        } else if self.plan.plugin.info.buttons != before.info.buttons && self.live.stop_recording() {
            self.warnings.push("the replay ends here, because the new version has other buttons".to_owned());
        }
        started
    }

    fn try_plan(&mut self, mut plan: Plan) -> Result<()> {
        self.live.state.checkpoint();
        let revised = self.mods.revised(&self.plan, &plan, &mut self.live);
        // What a mod scores as it loads, it has scored once already.
        self.live.state.roll_back();
        let (mut mods, rules) = revised?;
        plan.plugin = plan.plugin.with_buttons(&mods.buttons())?;
        self.live.state.change_game(plan.plugin.clone());
        let is_rebuilt = !Arc::ptr_eq(&plan.plugin, &self.plan.plugin);
        let mut bots = is_rebuilt.then(|| Bots::load(&plan, &rules)).transpose()?;
        let mut exchange = |this: &mut Self| {
            std::mem::swap(&mut this.plan, &mut plan);
            std::mem::swap(&mut this.mods, &mut mods);
            bots.iter_mut().for_each(|bots| std::mem::swap(&mut this.bots, bots));
        };
        exchange(self);
        self.start_round().inspect_err(|_| exchange(self))
    }
}
