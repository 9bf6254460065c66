use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use cabinet_sdk::Seat;
use cabinet_sdk::description::RuleValues;
use serde_json::Value;

use super::driver::{Driver, SeatPlan};
use super::match_file::MatchFile;
use super::playable::Playable;
use crate::bot::BotSource;
use crate::content::{Document, Script};
use crate::plugin::Plugin;
use crate::script::DEFAULT_BUDGET;
use crate::wording::unknown;

/// The name of the mod that does the scoring, whatever its file is called.
pub(super) const SCORING: &str = "scoring";

/// All that a match is made from, with every name looked up and every file read.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The game.
    pub plugin: Arc<Plugin>,
    /// What it was planned from, for its title and its table. It is empty for a game as it is.
    pub file: Arc<MatchFile>,
    /// By seat.
    pub seats: Vec<SeatPlan>,
    /// The arena, unless a mod makes one.
    pub arena: Document,
    /// In order; scoring is simply the first.
    pub mods: Vec<Script>,
    /// The user's rules, which no mod can override.
    pub rules: RuleValues,
    /// The user's values for each mod's options, by the mod's name.
    pub options: BTreeMap<String, RuleValues>,
    /// The source of all chance.
    pub seed: u64,
    /// How many rounds to play. With none, scoring decides.
    pub rounds: Option<u32>,
    /// The most ticks to play, over all rounds.
    pub ticks: Option<u64>,
    /// The instructions that a bot may spend on one think.
    pub budget: u64,
    /// Whether scripts' `print` reaches standard error.
    pub prints: bool,
    /// Whether the players' names are kept from the game, so that no bot can favour one.
    pub hides_names: bool,
}

impl Plan {
    /// No players, mods, arena or limits.
    pub fn bare(plugin: Arc<Plugin>, seed: u64) -> Self {
        let (seats, arena, mods, rules, options) = Default::default();
        let (rounds, ticks, budget, prints, hides_names) = (None, None, DEFAULT_BUDGET, true, false);
        Self {
            plugin,
            file: Arc::default(),
            seats,
            arena,
            mods,
            rules,
            options,
            seed,
            rounds,
            ticks,
            budget,
            prints,
            hides_names,
        }
    }

    /// The same plan for another build of the game, with that build's own scripts and arena.
    pub fn on(&self, plugin: Arc<Plugin>) -> Result<Self> {
        if plugin.is_same_build(&self.plugin) {
            return Ok(self.clone());
        }
        let plugin = self.file.with_pack(plugin);
        let mut plan = Self { arena: plugin.content.counterpart(&self.arena), plugin, ..self.clone() };
        for planned in &mut plan.seats {
            match &mut planned.driver {
                Driver::Bot(bot) if bot.main().path.is_none() => *bot = bot.reread(&plan.plugin.content)?,
                _ => {}
            }
        }
        for script in plan.mods.iter_mut().filter(|script| script.main.path.is_none()) {
            *script = plan.plugin.content.reread(script)?;
        }
        Ok(plan)
    }

    /// What it is a match of.
    pub fn playable(&self) -> Playable {
        Playable { game: self.plugin.clone(), file: self.file.clone() }
    }

    /// What players see it as.
    pub fn title(&self) -> String {
        self.file.title(&self.plugin)
    }

    /// Each bot, with its seat.
    pub fn bots(&self) -> impl Iterator<Item = (Seat, &Arc<dyn BotSource>)> {
        Seat::all().zip(&self.seats).filter_map(|(seat, planned)| match &planned.driver {
            Driver::Bot(source) => Some((seat, source)),
            _ => None,
        })
    }

    /// Each human's seat, and the key set that they asked for.
    pub fn humans(&self) -> impl Iterator<Item = (Seat, Option<usize>)> {
        Seat::all().zip(&self.seats).filter_map(|(seat, planned)| match planned.driver {
            Driver::Human { keys } => Some((seat, keys)),
            _ => None,
        })
    }

    /// The files on disk that the match is made from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let bots =
            self.bots().flat_map(|(_, bot)| bot.modules().into_iter().map(|(_, it)| it).chain([bot.main()]));
        let mods = self.mods.iter().flat_map(|script| script.files().chain(script.pictures.values()));
        bots.chain(mods).chain([&self.arena]).filter_map(|document| document.path.as_deref())
    }

    /// Sets a rule, a mod's option as `MOD.OPTION`, or several of a mod's options as a map.
    pub fn set(&mut self, name: &str, value: &Value) -> Result<()> {
        let is_mod = |name: &str| self.mods.iter().any(|script| script.name == name);
        match (name.rsplit_once('.'), value) {
            (Some((owner, _)), _) if !is_mod(owner) => {
                return Err(unknown("mod in this match", owner, self.mods.iter().map(|script| &script.name)));
            }
            (Some((owner, option)), _) => {
                _ = self.options.entry(owner.to_owned()).or_default().insert(option.to_owned(), value.clone())
            }
            (None, Value::Object(options)) if is_mod(name) => {
                self.options.entry(name.to_owned()).or_default().extend(options.clone())
            }
            (None, _) => {
                let rule = RuleValues::from_iter([(name.to_owned(), value.clone())]);
                let mut as_read = self.plugin.game.complete_rules(&rule)?;
                as_read.retain(|rule, _| rule == name);
                self.rules.extend(as_read);
            }
        }
        Ok(())
    }

    pub(super) fn print_prefix(&self, speaker: &str) -> Option<String> {
        self.prints.then(|| format!("[{speaker}] "))
    }
}
