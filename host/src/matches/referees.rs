//! A match's mods, taken together and in order.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use cabinet_sdk::Places;
use cabinet_sdk::description::RuleValues;

use super::{Chance, Plan, Table};
use crate::content::Document;
use crate::plugin::Events;
use crate::script::{DEFAULT_BUDGET, Mod, ModSetup};

/// A mod works for the whole table, and may have an arena to generate.
const BUDGET: u64 = 20 * DEFAULT_BUDGET;

pub struct Referees {
    table: Rc<RefCell<Table>>,
    mods: Vec<Rc<Mod>>,
}

impl Referees {
    /// Runs each mod's file, and gives the rules as they then stand.
    pub fn load(plan: &Plan, table: &Rc<RefCell<Table>>) -> Result<(Self, RuleValues)> {
        let mut referees = Self { table: table.clone(), mods: Vec::new() };
        let mut rules = plan.plugin.complete_rules(&plan.rules)?;
        for index in 0..plan.mods.len() {
            referees.mods.push(referees.load_one(plan, index, &mut rules)?);
        }
        Ok((referees, rules))
    }

    /// The mods of a revised plan. Those that haven't changed keep their memory.
    pub fn revised(&self, old: &Plan, plan: &Plan) -> Result<(Self, RuleValues)> {
        let mut rules = plan.plugin.complete_rules(&plan.rules)?;
        let is_same =
            |index: usize| Arc::ptr_eq(&old.plugin, &plan.plugin) && old.mods[index] == plan.mods[index];
        let revise = |(index, current): (usize, &Rc<Mod>)| match is_same(index) {
            true => Ok(current.clone()),
            false => self.load_one(plan, index, &mut rules),
        };
        let mods = self.mods.iter().enumerate().map(revise).collect::<Result<_>>()?;
        Ok((Self { table: self.table.clone(), mods }, rules))
    }

    pub fn options(&self) -> impl Iterator<Item = RuleValues> {
        self.mods.iter().map(|script| script.options())
    }

    /// The rules for a round, and its arena if a mod makes one; the last such mod wins.
    pub fn set_up(&self, plan: &Plan, round: u32) -> Result<(RuleValues, Option<Document>)> {
        let mut rules = plan.plugin.complete_rules(&plan.rules)?;
        self.update_players()?;
        for (index, script) in self.mods.iter().enumerate() {
            script.set_up(&mut rules, Chance::Mod { index, round }.seed(plan.seed))?;
            rules.extend(plan.rules.clone());
        }
        let rules = plan.plugin.complete_rules(&rules)?;
        let mut arena = None;
        for script in &self.mods {
            script.lock_rules(&rules)?;
            arena = script.arena(round)?.or(arena);
        }
        Ok((rules, arena))
    }

    pub fn round_start(&self, heard: &mut Events) -> Result<()> {
        self.take_turn(Mod::round_start, heard)
    }

    /// Tells the mods of a command that came from outside.
    pub fn catch_up(&self, heard: &mut Events) -> Result<()> {
        self.take_turn(|_| Ok(()), heard)
    }

    pub fn update_players(&self) -> Result<()> {
        let players = self.table.borrow().players();
        self.mods.iter().try_for_each(|script| script.set_players(&players))
    }

    pub fn tick(&self, heard: &mut Events) -> Result<()> {
        self.take_turn(Mod::tick, heard)
    }

    pub fn round_end(&self, places: &Places) -> Result<()> {
        self.take_turn(|script| script.round_end(places), &mut Events::default())
    }

    /// Each mod hears what has happened, acts, and hears what came of it, all on one budget, so
    /// that handlers which set each other off can't go on for ever.
    fn take_turn(&self, act: impl Fn(&Mod) -> Result<()>, heard: &mut Events) -> Result<()> {
        self.mods.iter().for_each(|script| script.begin_turn());
        self.tell_events(heard)?;
        self.mods.iter().try_for_each(|script| act(script))?;
        self.tell_events(heard)
    }

    fn tell_events(&self, heard: &mut Events) -> Result<()> {
        for events in std::iter::from_fn(|| self.table.borrow_mut().take_events().transpose()) {
            let events = events?;
            for event in events.iter().filter(|_| !self.mods.is_empty()) {
                let event = event?;
                self.mods.iter().try_for_each(|script| script.event(event))?;
            }
            heard.extend(&events);
        }
        Ok(())
    }

    fn load_one(&self, plan: &Plan, index: usize, rules: &mut RuleValues) -> Result<Rc<Mod>> {
        let (script, players) = (&plan.mods[index], self.table.borrow().players());
        let setup = ModSetup {
            plugin: &plan.plugin,
            referee: self.table.clone(),
            players: &players,
            rules,
            options: plan.options.get(&script.name).cloned().unwrap_or_default(),
            terms: plan.terms(&script.name, Chance::Mod { index, round: 0 }.seed(plan.seed), BUDGET),
        };
        let loaded = Mod::load(script, setup)?;
        rules.extend(plan.rules.clone());
        Ok(Rc::new(loaded))
    }
}
