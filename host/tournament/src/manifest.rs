//! What makes two runs the same tournament.

use std::collections::{BTreeMap, HashMap};
use std::mem::discriminant;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use cabinet_engine::matches::Plan;
use cabinet_engine::plugin::Plugin;
use cabinet_system::TimeLimits;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::digest;
use crate::field::{Competitor, Disqualified, Entrant, Field, Opponent};
use crate::handouts::TypedSetup;
use crate::outcome::{Outcome, RankBy};
use crate::series::Series;
use crate::table::{Slot, TableSize};
use crate::varied::Experiment;

/// Raise this when the folder's files change, and go on reading the old ones.
pub const VERSION: u32 = 3;
/// Raise these when the schedule or the judging changes. Old folders still give their reports, but
/// an update plays all their matches anew.
const LEAGUE_METHOD: u64 = 2;
const GRADING_METHOD: u64 = 3;

/// How a tournament is played, beyond what each of its matches is made from.
#[derive(Clone, Debug)]
pub struct Format {
    pub seats: Option<TableSize>,
    /// For each pairing. With none, each student plays until their mark is sure.
    pub matches: Option<u32>,
    pub rank_by: RankBy,
    pub until_sure: bool,
    /// With any, the entrants are students, who meet these and not each other.
    pub against: Vec<Opponent>,
    pub setup: TypedSetup,
    /// What programs have to think in.
    pub time: Option<TimeLimits>,
    /// With none, it is a league or a class.
    pub experiment: Option<Experiment>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub version: u32,
    pub game: String,
    pub title: String,
    pub seed: u64,
    /// Over all shards; the most that may be played, if it goes on until it is sure.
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
    /// The teacher's files that the setup names. Version 2 lacks this and all that follows.
    #[serde(default)]
    pub handouts: Vec<String>,
    /// Whether an error ended the last run. Mending its cause may change anything.
    #[serde(default)]
    pub was_stopped: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub experiment: Option<Experiment>,
}

/// A tournament, as far as it has been played.
pub struct Results {
    pub manifest: Manifest,
    /// By the match's number.
    pub outcomes: BTreeMap<usize, Outcome>,
    pub(crate) practice: BTreeMap<usize, Outcome>,
    /// What was written under another name, since a file of the user's had its own.
    pub(crate) renamed: HashMap<String, String>,
    /// The game that was played, if it is at hand.
    pub(crate) plugin: Option<Arc<Plugin>>,
}

impl Results {
    pub(crate) fn new(manifest: Manifest) -> Self {
        let (outcomes, practice, renamed, plugin) = Default::default();
        Self { manifest, outcomes, practice, renamed, plugin }
    }

    /// The name that one of the folder's files was written under.
    pub fn name_of<'a>(&'a self, usual: &'a str) -> &'a str {
        self.renamed.get(usual).map_or(usual, String::as_str)
    }

    pub(crate) fn of(&self, series: Series) -> &BTreeMap<usize, Outcome> {
        if series == Series::Counted { &self.outcomes } else { &self.practice }
    }

    pub(crate) fn of_mut(&mut self, series: Series) -> &mut BTreeMap<usize, Outcome> {
        if series == Series::Counted { &mut self.outcomes } else { &mut self.practice }
    }
}

impl Manifest {
    pub(crate) fn new(base: &Plan, field: &Field, format: &Format, matches: usize) -> Self {
        let info = &base.plugin.info;
        let time = format.time;
        let by_speed = format.rank_by == RankBy::Speed;
        let settings = [
            ("method", json!(method(!format.against.is_empty()))),
            ("game", json!([info.name, info.revision])),
            ("seed", json!(base.seed)),
            ("against", json!(!format.against.is_empty())),
            ("seats", field.slots.iter().map(ToString::to_string).collect()),
            ("matches", json!(format.matches)),
            ("rank_by", json!(if by_speed { RankBy::Places } else { format.rank_by })),
            ("until_sure", json!(format.until_sure)),
            ("rounds", json!(base.rounds)),
            ("ticks", json!(base.ticks)),
            ("budget", json!(base.budget)),
            ("think_ms", json!(time.map(|time| time.allowance.as_millis()))),
            ("bank_ms", json!(time.map(|time| time.bank.as_millis()))),
            ("set", json!({ "rules": base.rules, "options": base.options })),
            ("arena", json!(digest::of_documents([("", &base.arena)]))),
            ("mods", base.mods.iter().map(digest::of_script).collect()),
        ];
        Self {
            version: VERSION,
            game: info.name.clone(),
            title: info.title.clone(),
            seed: base.seed,
            matches,
            until_sure: format.until_sure,
            inputs: settings.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(),
            scripts: field.competitors.iter().map(|it| field.digests[it.bot].clone()).collect(),
            competitors: field.competitors.clone(),
            disqualified: field.disqualified.clone(),
            entrants: field.entrants.clone(),
            identical: identical(field),
            slots: field.slots.clone(),
            by_speed,
            setup: [format.setup.words.clone(), time_flags(time)].concat(),
            handouts: format.setup.handouts.clone(),
            was_stopped: false,
            experiment: format.experiment.clone(),
        }
    }

    /// Whether it is of `cabinet grade`.
    pub fn is_graded(&self) -> bool {
        !self.opponents().is_empty()
    }

    /// Those whose bots play.
    pub(crate) fn students(&self) -> &[Entrant] {
        &self.entrants[..self.entrants.partition_point(|it| it.pass_mark.is_none() && !it.is_idle)]
    }

    pub(crate) fn opponents(&self) -> &[Entrant] {
        &self.entrants[self.first_opponent()..]
    }

    pub(crate) fn first_opponent(&self) -> usize {
        self.entrants.partition_point(|it| it.pass_mark.is_none())
    }

    /// `--matches`, unless it was left open.
    pub(crate) fn matches_each(&self) -> Option<u32> {
        self.input("matches").as_u64().map(|matches| matches as u32)
    }

    pub(crate) fn is_of_earlier_method(&self) -> bool {
        self.input("method").as_u64().is_some_and(|own| own < method(self.is_graded()))
    }

    /// Fails with the first thing that would give a match between the same bots another result.
    pub(crate) fn check_same_settings(&self, other: &Self) -> Result<()> {
        let command = |of: &Self| of.experiment.as_ref().map(discriminant);
        ensure!(command(self) == command(other), "the command has changed");
        let keys = self.inputs.keys().chain(other.inputs.keys()).map(String::as_str);
        let mut keys = ["against", "method"].into_iter().chain(keys.filter(|key| *key != "matches"));
        match keys.find(|key| self.input(key) != other.input(key)) {
            Some(key) => bail!("{} has changed", worded(key)),
            None => Ok(()),
        }
    }

    /// Fails with the first thing that gives it other matches to play.
    pub(crate) fn check_same_field(&self, other: &Self) -> Result<()> {
        ensure!(self.input("matches") == other.input("matches"), "--matches has changed");
        ensure!(self.experiment == other.experiment, "--vary has changed");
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

fn method(is_graded: bool) -> u64 {
    if is_graded { GRADING_METHOD } else { LEAGUE_METHOD }
}

fn worded(input: &str) -> String {
    match input {
        "method" => "Cabinet's way of playing tournaments".to_owned(),
        "against" => "the command".to_owned(),
        "tuned" => "the first entrant".to_owned(),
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

fn identical(field: &Field) -> Vec<Vec<String>> {
    let mut by_code = BTreeMap::<_, Vec<&Entrant>>::new();
    for (bot, entrant) in field.bots.iter().zip(&field.entrants).filter(|(_, it)| it.pass_mark.is_none()) {
        bot.iter().for_each(|bot| by_code.entry(digest::of_code(&**bot)).or_default().push(entrant));
    }
    let groups = by_code.into_values().filter(|group| group.iter().any(|it| it.file != group[0].file));
    let mut names: Vec<Vec<_>> =
        groups.map(|group| group.iter().map(|it| it.name.clone()).collect()).collect();
    names.sort();
    names
}
