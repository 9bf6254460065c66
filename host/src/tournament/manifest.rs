//! What makes two runs the same tournament.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use cabinet_engine::bot::BotSource;
use cabinet_engine::content::{Document, Script};
use cabinet_engine::matches::{Plan, is_secret};
use cabinet_engine::plugin::Plugin;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use xxhash_rust::xxh3::Xxh3;

use super::outcome::{Outcome, RankBy};
use super::roster::{Competitor, Disqualified, Roster};
use super::seats::Seats;

/// Raise this when the folder's files change, and go on reading the old ones.
pub const VERSION: u32 = 1;
/// Raise this when the schedule or the judging changes. Old folders still give their reports, but
/// can't be added to.
const METHOD: u32 = 1;

/// How a tournament is played, beyond what each of its matches is made from.
#[derive(Clone, Debug)]
pub struct Format {
    pub seats: Option<Seats>,
    /// For each pairing.
    pub matches: u32,
    pub rank_by: RankBy,
    pub until_sure: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub version: u32,
    pub game: String,
    pub title: String,
    pub seed: u64,
    /// Over all shards; the most that may be played, if `until_sure`.
    pub matches: usize,
    pub until_sure: bool,
    /// All that results depend on but the bots, with files digested. The keys are part of the format,
    /// and one that is missing counts as null.
    pub inputs: BTreeMap<String, Value>,
    /// A digest of each competitor's script.
    pub scripts: Vec<String>,
    pub competitors: Vec<Competitor>,
    pub disqualified: Vec<Disqualified>,
}

/// A tournament, as far as it has been played.
pub struct Results {
    pub manifest: Manifest,
    /// By the match's number.
    pub outcomes: BTreeMap<usize, Outcome>,
    /// The game that was played, if it is at hand. Otherwise it is looked up by its name.
    pub(super) plugin: Option<Arc<Plugin>>,
}

impl Results {
    pub(super) fn new(manifest: Manifest) -> Self {
        Self { manifest, outcomes: BTreeMap::new(), plugin: None }
    }
}

impl Manifest {
    pub(super) fn new(base: &Plan, roster: &Roster, format: &Format, matches: usize) -> Self {
        let info = &base.plugin.info;
        let has_programs = roster.bots.iter().any(|bot| bot.is_program());
        let time = base.plugin.content.program_terms().time.filter(|_| has_programs);
        let settings = [
            ("method", json!(METHOD)),
            ("game", json!([info.name, info.revision])),
            ("seed", json!(base.seed)),
            // The first release didn't hash what comes of a large seed.
            ("seed_hashed", json!(is_secret(base.seed).then_some(true))),
            ("seats", roster.slots.iter().map(ToString::to_string).collect()),
            ("matches", json!(format.matches)),
            ("rank_by", json!(format.rank_by)),
            ("until_sure", json!(format.until_sure)),
            ("rounds", json!(base.rounds)),
            ("ticks", json!(base.ticks)),
            ("budget", json!(base.budget)),
            ("think_ms", json!(time.map(|time| time.allowance.as_millis()))),
            ("bank_ms", json!(time.map(|time| time.bank.as_millis()))),
            ("set", json!({ "rules": base.rules, "options": base.options })),
            ("arena", json!(digest([("", &base.arena)]))),
            ("mods", base.mods.iter().map(script_digest).collect()),
        ];
        Self {
            version: VERSION,
            game: info.name.clone(),
            title: info.title.clone(),
            seed: base.seed,
            matches,
            until_sure: format.until_sure,
            inputs: settings.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(),
            scripts: roster.competitors.iter().map(|it| bot_digest(&*roster.bots[it.bot])).collect(),
            competitors: roster.competitors.clone(),
            disqualified: roster.disqualified.clone(),
        }
    }

    /// Fails with the first thing that differs.
    pub(super) fn check_same(&self, other: &Self) -> Result<()> {
        let input = |manifest: &Self, key: &String| manifest.inputs.get(key).cloned().unwrap_or_default();
        let mut keys = self.inputs.keys().chain(other.inputs.keys());
        if let Some(key) = keys.find(|key| input(self, key) != input(other, key)) {
            bail!("{} has changed", worded(key));
        }
        ensure!(self.competitors == other.competitors, "the entrants have changed");
        let mut scripts = self.competitors.iter().zip(self.scripts.iter().zip(&other.scripts));
        match scripts.find(|(_, (own, others))| own != others) {
            Some((competitor, _)) => bail!("the bot '{}' has changed", competitor.name),
            None => Ok(()),
        }
    }
}

fn worded(input: &str) -> String {
    match input {
        "method" | "seed_hashed" => "Cabinet's way of playing tournaments".to_owned(),
        "game" | "arena" => format!("the {input}"),
        "mods" => "a mod or the scoring".to_owned(),
        flag => format!("--{}", flag.replace('_', "-")),
    }
}

fn bot_digest(bot: &dyn BotSource) -> String {
    digest(bot.modules().into_iter().chain([("", bot.main())]))
}

fn script_digest(script: &Script) -> String {
    let modules = script.modules.iter().map(|(name, module)| (name.as_str(), module));
    digest(modules.chain([("", &script.main)]))
}

/// Blind to paths and line endings, which differ between computers.
fn digest<'a>(documents: impl IntoIterator<Item = (&'a str, &'a Document)>) -> String {
    let mut hasher = Xxh3::new();
    for (name, document) in documents {
        for line in [name].into_iter().chain(document.text.lines()).chain(["\0"]) {
            hasher.update(line.as_bytes());
            hasher.update(b"\n");
        }
    }
    format!("{:016x}", hasher.digest())
}
