//! What makes two runs the same tournament.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use xxhash_rust::xxh3::Xxh3;

use super::Format;
use super::outcome::Outcome;
use super::roster::{Competitor, Disqualified, Roster};
use crate::content::{Document, Script};
use crate::matches::Plan;

/// Raise this when the folder's files, the schedule or the judging change.
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub version: u32,
    pub title: String,
    pub seed: u64,
    /// Over all shards; the most that may be played, if `until_sure`.
    pub matches: usize,
    pub until_sure: bool,
    /// All that results depend on, by what a message calls it. Files are digested.
    pub inputs: BTreeMap<String, Value>,
    pub competitors: Vec<Competitor>,
    pub disqualified: Vec<Disqualified>,
}

/// A tournament, as far as it has been played.
pub struct Results {
    pub manifest: Manifest,
    /// By the match's number.
    pub outcomes: BTreeMap<usize, Outcome>,
}

impl Results {
    pub(super) fn new(manifest: Manifest) -> Self {
        Self { manifest, outcomes: BTreeMap::new() }
    }
}

impl Manifest {
    pub(super) fn new(base: &Plan, roster: &Roster, format: &Format, matches: usize) -> Self {
        let info = &base.plugin.info;
        let settings = [
            ("the game", json!([info.name, info.revision])),
            ("--seed", json!(base.seed)),
            ("--seats", roster.posts.iter().map(ToString::to_string).collect()),
            ("--matches", json!(format.matches)),
            ("--rank-by", json!(format.rank_by)),
            ("--until-sure", json!(format.until_sure)),
            ("--rounds", json!(base.rounds)),
            ("--ticks", json!(base.ticks)),
            ("--budget", json!(base.budget)),
            ("--set", json!({ "rules": base.rules, "options": base.options })),
            ("the arena", json!(digest([("", &base.arena)]))),
            ("a mod or the scoring", base.mods.iter().map(script_digest).collect()),
        ];
        let bots = roster.competitors.iter().map(|Competitor { name, side, bot }| {
            let side = side.as_ref().map(|side| format!(" as {side}")).unwrap_or_default();
            (format!("the bot '{name}'{side}"), json!(script_digest(&roster.bots[*bot])))
        });
        Self {
            version: VERSION,
            title: info.title.clone(),
            seed: base.seed,
            matches,
            until_sure: format.until_sure,
            inputs: settings.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(bots).collect(),
            competitors: roster.competitors.clone(),
            disqualified: roster.disqualified.clone(),
        }
    }

    /// Fails with the first thing that differs.
    pub(super) fn check_same(&self, other: &Self) -> Result<()> {
        let mut names = self.inputs.keys().chain(other.inputs.keys());
        match names.find(|name| self.inputs.get(*name) != other.inputs.get(*name)) {
            Some(name) => bail!("{name} has changed"),
            None if self.competitors != other.competitors => bail!("the entrants have changed"),
            None => Ok(()),
        }
    }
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
