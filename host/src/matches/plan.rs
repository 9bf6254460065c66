use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Player, Seat};

use crate::content::{Document, Script};
use crate::plugin::Plugin;
use crate::script::{DEFAULT_BUDGET, Terms};

/// All that a match is made from, with every name looked up and every file read.
#[derive(Clone, Debug)]
pub struct Plan {
    pub plugin: Arc<Plugin>,
    pub entrants: Vec<Entrant>,
    pub arena: Document,
    /// In order; scoring is simply the first.
    pub mods: Vec<Script>,
    /// The user's rules, which no mod can override.
    pub rules: RuleValues,
    /// The user's values for each mod's options, by the mod's name.
    pub options: BTreeMap<String, RuleValues>,
    pub seed: u64,
    /// With none, scoring decides.
    pub rounds: Option<u32>,
    pub ticks: Option<u64>,
    pub budget: u64,
    /// Whether scripts' `print` reaches standard error.
    pub prints: bool,
}

#[derive(Clone, Debug)]
pub struct Entrant {
    pub player: Player,
    pub driver: Driver,
}

/// Where a seat's buttons come from.
#[derive(Clone, Debug)]
pub enum Driver {
    /// The front end supplies them. `keys` asks for one of the key sets, from 1.
    Human {
        keys: Option<usize>,
    },
    Bot(Script),
    /// A replay supplies them.
    Recorded,
}

impl Plan {
    /// No players, mods, arena or limits.
    pub fn bare(plugin: Arc<Plugin>, seed: u64) -> Self {
        let (entrants, arena, mods, rules, options) = Default::default();
        let (rounds, ticks, budget) = (None, None, DEFAULT_BUDGET);
        Self { plugin, entrants, arena, mods, rules, options, seed, rounds, ticks, budget, prints: true }
    }

    /// The same plan for another build of the game, with that build's own scripts and arena.
    pub fn on(&self, plugin: Arc<Plugin>) -> Result<Self> {
        if Arc::ptr_eq(&plugin, &self.plugin) {
            return Ok(self.clone());
        }
        let mut plan = Self { arena: plugin.content.counterpart(&self.arena), plugin, ..self.clone() };
        let bots = plan.entrants.iter_mut().filter_map(|entrant| match &mut entrant.driver {
            Driver::Bot(script) => Some(script),
            _ => None,
        });
        for script in bots.chain(&mut plan.mods).filter(|script| script.main.path.is_none()) {
            *script = script.reread_in(&plan.plugin.content)?;
        }
        Ok(plan)
    }

    pub fn bots(&self) -> impl Iterator<Item = (Seat, &Script)> {
        Seat::all().zip(&self.entrants).filter_map(|(seat, entrant)| match &entrant.driver {
            Driver::Bot(script) => Some((seat, script)),
            _ => None,
        })
    }

    /// Each human's seat, and the key set that they asked for.
    pub fn humans(&self) -> impl Iterator<Item = (Seat, Option<usize>)> {
        Seat::all().zip(&self.entrants).filter_map(|(seat, entrant)| match entrant.driver {
            Driver::Human { keys } => Some((seat, keys)),
            _ => None,
        })
    }

    /// The files on disk that the match is made from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let scripts = self.bots().map(|(_, script)| script).chain(&self.mods);
        let documents = scripts.flat_map(|script| script.modules.values().chain([&script.main]));
        documents.chain([&self.arena]).filter_map(|document| document.path.as_deref())
    }

    pub(super) fn terms(&self, speaker: &str, seed: u64, budget: u64) -> Terms {
        Terms { seed, budget, print_prefix: self.prints.then(|| format!("[{speaker}] ")) }
    }
}
