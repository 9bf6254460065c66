//! What makes two runs the same tournament.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cabinet_engine::bot::BotSource;
use cabinet_engine::content::{Document, Script};
use cabinet_engine::matches::Plan;
use cabinet_engine::plugin::Plugin;
use cabinet_engine::program::TimeLimits;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use xxhash_rust::xxh3::Xxh3;

use super::outcome::{Outcome, RankBy};
use super::roster::{Competitor, Disqualified, Entrant, Opponent, Roster};
use super::seats::{Seats, Slot};

/// Raise this when the folder's files change, and go on reading the old ones.
pub const VERSION: u32 = 2;
/// Raise this when the schedule or the judging changes. Old folders still give their reports, but
/// an update plays all their matches anew.
const METHOD: u32 = 2;

/// How a tournament is played, beyond what each of its matches is made from.
#[derive(Clone, Debug)]
pub struct Format {
    pub seats: Option<Seats>,
    /// For each pairing.
    pub matches: u32,
    pub rank_by: RankBy,
    pub until_sure: bool,
    /// With any, the entrants are students, who meet these and not each other.
    pub against: Vec<Opponent>,
    /// The game and the flags that set a match up, as `cabinet run` takes them.
    pub setup: Vec<String>,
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
    /// A digest of each competitor's code and data.
    pub scripts: Vec<String>,
    pub competitors: Vec<Competitor>,
    pub disqualified: Vec<Disqualified>,
    /// Version 1 lacks all that follows.
    #[serde(default)]
    pub entrants: Vec<Entrant>,
    /// Each group of entrants whose different files hold the same code.
    #[serde(default)]
    pub identical: Vec<Vec<String>>,
    #[serde(default)]
    pub slots: Vec<Slot>,
    #[serde(default)]
    pub by_speed: bool,
    #[serde(default)]
    pub setup: Vec<String>,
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
    pub(super) fn new(base: &Plan, roster: &Roster, format: &Format, matches: usize) -> Result<Self> {
        let info = &base.plugin.info;
        let time = base.plugin.content.program_terms().time;
        let by_speed = format.rank_by == RankBy::Speed;
        let settings = [
            ("method", json!(METHOD)),
            ("game", json!([info.name, info.revision])),
            ("seed", json!(base.seed)),
            ("against", json!(!format.against.is_empty())),
            ("seats", roster.slots.iter().map(ToString::to_string).collect()),
            ("matches", json!(format.matches)),
            ("rank_by", json!(if by_speed { RankBy::Places } else { format.rank_by })),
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
        let digests: Vec<_> = roster.bots.iter().map(|bot| whole_digest(&**bot)).collect::<Result<_>>()?;
        Ok(Self {
            version: VERSION,
            game: info.name.clone(),
            title: info.title.clone(),
            seed: base.seed,
            matches,
            until_sure: format.until_sure,
            inputs: settings.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(),
            scripts: roster.competitors.iter().map(|it| digests[it.bot].clone()).collect(),
            competitors: roster.competitors.clone(),
            disqualified: roster.disqualified.clone(),
            entrants: roster.entrants.clone(),
            identical: identical(roster),
            slots: roster.slots.clone(),
            by_speed,
            setup: [format.setup.clone(), time_flags(time)].concat(),
        })
    }

    /// Whether it is of `cabinet grade`.
    pub fn is_graded(&self) -> bool {
        self.entrants.iter().any(|entrant| entrant.pass_mark.is_some())
    }

    pub(super) fn is_of_earlier_method(&self) -> bool {
        self.inputs.get("method").and_then(Value::as_u64).is_some_and(|method| method < METHOD.into())
    }

    /// Fails with the first thing that would give a match between the same bots another result.
    pub(super) fn check_same_settings(&self, other: &Self) -> Result<()> {
        let keys = self.inputs.keys().chain(other.inputs.keys()).map(String::as_str);
        let mut keys = ["method", "against"].into_iter().chain(keys.filter(|key| *key != "matches"));
        match keys.find(|key| self.input(key) != other.input(key)) {
            Some(key) => bail!("{} has changed", worded(key)),
            None => Ok(()),
        }
    }

    /// Fails with the first thing that gives it other matches to play.
    pub(super) fn check_same_field(&self, other: &Self) -> Result<()> {
        ensure!(self.input("matches") == other.input("matches"), "--matches has changed");
        ensure!(self.competitors == other.competitors, "the entrants have changed");
        let mut scripts = self.competitors.iter().zip(self.scripts.iter().zip(&other.scripts));
        match scripts.find(|(_, (own, others))| own != others) {
            Some((competitor, _)) => bail!("the bot '{}' has changed", competitor.name),
            None => Ok(()),
        }
    }

    fn input(&self, key: &str) -> &Value {
        self.inputs.get(key).unwrap_or(&Value::Null)
    }
}

fn worded(input: &str) -> String {
    match input {
        "method" => "Cabinet's way of playing tournaments".to_owned(),
        "against" => "the command".to_owned(),
        "game" | "arena" => format!("the {input}"),
        "mods" => "a mod or the scoring".to_owned(),
        flag => format!("--{}", flag.replace('_', "-")),
    }
}

fn time_flags(time: Option<TimeLimits>) -> Vec<String> {
    match time {
        None => vec!["--no-time-limit".to_owned()],
        Some(time) if time == TimeLimits::USUAL => Vec::new(),
        Some(TimeLimits { allowance, bank }) => {
            vec![format!("--think-ms={}", allowance.as_millis()), format!("--bank-ms={}", bank.as_millis())]
        }
    }
}

fn identical(roster: &Roster) -> Vec<Vec<String>> {
    let mut by_code = BTreeMap::<_, Vec<&Entrant>>::new();
    for (bot, entrant) in roster.bots.iter().zip(&roster.entrants).filter(|(_, it)| it.pass_mark.is_none()) {
        by_code.entry(code_digest(&**bot)).or_default().push(entrant);
    }
    let groups = by_code.into_values().filter(|group| group.iter().any(|it| it.file != group[0].file));
    let mut names: Vec<Vec<_>> =
        groups.map(|group| group.iter().map(|it| it.name.clone()).collect()).collect();
    names.sort();
    names
}

fn code_digest(bot: &dyn BotSource) -> String {
    // A folder's main file is among its modules too, and a single file is not.
    let modules = bot.modules().into_iter().filter(|(_, module)| module.label != bot.main().label);
    digest(modules.chain([("", bot.main())]))
}

fn whole_digest(bot: &dyn BotSource) -> Result<String> {
    let mut hasher = Xxh3::new();
    hasher.update(code_digest(bot).as_bytes());
    for path in bot.data() {
        hasher.update(&std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?);
    }
    Ok(format!("{:016x}", hasher.digest()))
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
