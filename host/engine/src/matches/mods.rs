//! A match's mods, taken together and in order.

use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::Result;
use cabinet_sdk::Seat;
use cabinet_sdk::description::RuleValues;

use super::plan::{Plan, SCORING};
use super::seeds::Stream;
use crate::content::Document;
use crate::journal::JournalledState;
use crate::plugin::{AddedButton, Events};
use crate::script::{DEFAULT_BUDGET, Mod, ModSetup, SandboxConfig, lend_to_mods};
use crate::sound::Sound;
use crate::state::standing::RoundResult;
use crate::state::{MatchInput, ModAction};

/// A mod works for every seat, and may have an arena to generate.
const BUDGET: u64 = 20 * DEFAULT_BUDGET;

pub struct Mods {
    /// As in the plan.
    all: Vec<Rc<Mod>>,
    /// Whether the first is the scoring, and another has taken its place.
    skips_scoring: bool,
    /// The latest round's rules, unless an `on.setup` had a say in them.
    settled: Option<SettledRules>,
}

/// Working out the rules takes longer than a short round.
struct SettledRules {
    given: RuleValues,
    in_force: RuleValues,
}

impl Mods {
    /// Runs each mod's file, and gives the rules as they then stand.
    pub fn load(plan: &Plan, live: &mut JournalledState) -> Result<(Self, RuleValues)> {
        Self::load_unless_kept(plan, live, |_| None)
    }

    /// The mods of a revised plan. Those that haven't changed keep their memory.
    pub fn revised(&self, old: &Plan, plan: &Plan, live: &mut JournalledState) -> Result<(Self, RuleValues)> {
        let is_same =
            |index: usize| old.plugin.is_same_build(&plan.plugin) && old.mods[index] == plan.mods[index];
        Self::load_unless_kept(plan, live, |index| self.all.get(index).filter(|_| is_same(index)).cloned())
    }

    pub fn options(&self) -> impl Iterator<Item = RuleValues> {
        self.all.iter().map(|script| script.options())
    }

    /// The index of the mod that does the scoring.
    pub fn scoring(&self) -> Option<usize> {
        self.all.iter().rposition(|script| script.replaces_scoring()).or((!self.all.is_empty()).then_some(0))
    }

    pub fn sounds(&self) -> BTreeMap<String, Sound> {
        self.active().iter().flat_map(|script| script.sounds()).collect()
    }

    /// Mods that define the same one share it.
    pub fn buttons(&self) -> Vec<AddedButton> {
        let mut all = Vec::<AddedButton>::new();
        for button in self.active().iter().flat_map(|script| script.buttons()) {
            if all.iter().all(|earlier| earlier.name != button.name) {
                all.push(button);
            }
        }
        all
    }

    /// The last mod that says what wins has the say. It comes with its index.
    pub fn goal(&self) -> Option<(usize, &str)> {
        let mut active = self.all.iter().enumerate().skip(self.skips_scoring.into()).rev();
        active.find_map(|(index, script)| Some((index, script.goal.as_deref()?)))
    }

    pub fn take_warnings(&self) -> Vec<String> {
        self.active().iter().flat_map(|script| script.take_warnings()).collect()
    }

    /// The rules for a round, and its arena if a mod makes one; the last such mod wins.
    pub fn set_up(
        &mut self,
        plan: &Plan,
        round: u32,
        live: &mut JournalledState,
    ) -> Result<(RuleValues, Option<Document>)> {
        self.update_players(live)?;
        lend_to_mods(live, || {
            for (index, script) in self.all.iter().enumerate().skip(self.skips_scoring.into()) {
                script.start_afresh(Stream::Mod { index, round }.seed(plan.seed))?;
            }
            let rules = self.settle_rules(plan, round)?;
            let arena = self
                .active()
                .iter()
                .try_fold(None, |arena, script| anyhow::Ok(script.arena(round)?.or(arena)))?;
            Ok((rules, arena))
        })
    }

    pub fn round_start(&self, live: &mut JournalledState, heard: &mut Events) -> Result<()> {
        let round = live.state.round_number();
        self.take_turn(live, heard, |script| script.round_start(round))
    }

    /// `handler` is `join` or `leave`.
    pub fn seat_changed(
        &self,
        handler: &str,
        seat: Seat,
        live: &mut JournalledState,
        heard: &mut Events,
    ) -> Result<()> {
        self.update_players(live)?;
        let is_in_round = live.state.has_round();
        self.take_turn(live, heard, |script| script.seat_changed(handler, seat, is_in_round))
    }

    /// Tells the mods of a command that came from outside.
    pub fn catch_up(&self, live: &mut JournalledState, heard: &mut Events) -> Result<()> {
        self.take_turn(live, heard, |_| Ok(()))
    }

    /// Lets the mods decide what counts of each seat's buttons, and says whether any of them does that.
    pub fn filter_buttons(&self, live: &mut JournalledState, heard: &mut Events) -> Result<bool> {
        if !self.active().iter().any(|script| script.filters_buttons()) {
            return Ok(false);
        }
        // With no bots too, this tells a replay's trace which tick the filters' commands belong to.
        live.note_think(&[])?;
        let pressed = live.state.held().to_vec();
        self.active().iter().for_each(|script| script.begin_turn());
        for (seat, &held) in Seat::all().zip(&pressed) {
            if live.state.seats().is_taken(seat) && live.state.round()?.is_alive(seat)? {
                let filter = |held, script: &Rc<Mod>| script.filter_buttons(seat, held);
                let filtered = lend_to_mods(live, || self.active().iter().try_fold(held, filter))?;
                if filtered != held {
                    live.apply(MatchInput::Mod(ModAction::Buttons(seat, filtered)))?;
                }
            }
        }
        self.tell_events(live, heard).map(|()| true)
    }

    pub fn tick(&self, live: &mut JournalledState, heard: &mut Events) -> Result<()> {
        let is_quiet = !live.state.has_events() && self.active().iter().all(|script| script.ignores_time());
        if is_quiet { Ok(()) } else { self.take_turn(live, heard, Mod::tick) }
    }

    pub fn round_end(&self, result: &RoundResult, live: &mut JournalledState) -> Result<()> {
        self.take_turn(live, &mut Events::default(), |script| script.round_end(result))
    }

    fn settle_rules(&mut self, plan: &Plan, round: u32) -> Result<RuleValues> {
        let may_vary = self.active().iter().any(|script| script.has_handler("setup"));
        self.settled.take_if(|settled| may_vary || settled.given != plan.rules);
        if let Some(settled) = &self.settled {
            return Ok(settled.in_force.clone());
        }
        let mut rules = plan.plugin.game.complete_rules(&plan.rules)?;
        for script in self.active() {
            script.set_up(round, &mut rules)?;
            rules.extend(plan.rules.clone());
        }
        let rules = plan.plugin.game.complete_rules(&rules)?;
        self.active().iter().try_for_each(|script| script.lock_rules(&rules))?;
        self.settled =
            (!may_vary).then(|| SettledRules { given: plan.rules.clone(), in_force: rules.clone() });
        Ok(rules)
    }

    fn active(&self) -> &[Rc<Mod>] {
        &self.all[self.skips_scoring.into()..]
    }

    /// Each mod hears what has happened, acts, and hears what came of it, all on one budget, so
    /// that handlers which set each other off can't go on for ever.
    fn take_turn(
        &self,
        live: &mut JournalledState,
        heard: &mut Events,
        act: impl Fn(&Mod) -> Result<()>,
    ) -> Result<()> {
        self.active().iter().for_each(|script| script.begin_turn());
        self.tell_events(live, heard)?;
        self.each(live, act)?;
        self.tell_events(live, heard)
    }

    fn tell_events(&self, live: &mut JournalledState, heard: &mut Events) -> Result<()> {
        while let Some(events) = live.take_events()? {
            for event in events.iter().filter(|_| !self.active().is_empty()) {
                let event = event?;
                self.each(live, |script| script.event(event))?;
            }
            heard.extend(&events);
        }
        Ok(())
    }

    fn each(&self, live: &mut JournalledState, act: impl Fn(&Mod) -> Result<()>) -> Result<()> {
        lend_to_mods(live, || self.active().iter().try_for_each(|script| act(script)))
    }

    fn update_players(&self, live: &JournalledState) -> Result<()> {
        self.active().iter().try_for_each(|script| script.set_players(&live.state))
    }

    fn load_unless_kept(
        plan: &Plan,
        live: &mut JournalledState,
        kept: impl Fn(usize) -> Option<Rc<Mod>>,
    ) -> Result<(Self, RuleValues)> {
        let (mut mods, mut rules) = (Vec::new(), plan.plugin.game.complete_rules(&plan.rules)?);
        let options_of = |name: &str| plan.options.get(name).cloned().unwrap_or_default();
        for (index, script) in plan.mods.iter().enumerate() {
            let setup = ModSetup {
                plugin: &plan.plugin,
                rules: &mut rules,
                index,
                options: options_of(&script.name),
                scoring_options: options_of(SCORING),
                config: SandboxConfig {
                    seed: Stream::Mod { index, round: 0 }.seed(plan.seed),
                    budget: BUDGET,
                    print_prefix: plan.print_prefix(&script.name),
                    hides_paths: false,
                },
            };
            mods.push(
                kept(index)
                    .map_or_else(|| lend_to_mods(live, || Mod::load(script, setup).map(Rc::new)), Ok)?,
            );
            rules.extend(plan.rules.clone());
        }
        let is_replaced = mods.iter().skip(1).any(|script| script.replaces_scoring());
        let loaded =
            Self { skips_scoring: is_replaced && plan.mods[0].name == SCORING, all: mods, settled: None };
        loaded.active().iter().try_for_each(|script| script.check_options())?;
        for later in loaded.all.iter().filter(|script| script.replaces_scoring()).skip(1) {
            later.warn("an earlier mod replaces the scoring too, so both give points");
        }
        Ok((loaded, rules))
    }
}
