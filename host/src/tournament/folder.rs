//! A tournament on disk, which a kill at any moment leaves fit to go on with.

use std::collections::btree_map::Entry;
use std::fs::{self, File, TryLockError};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cabinet_engine::content::{replace, replace_with};
use serde_json::Value;

use super::manifest::{Manifest, Results, VERSION};
use super::outcome::{Outcome, REPLAYS, replay_name};
use super::{Standings, page};

const MANIFEST: &str = "tournament.json";
const RESULTS: &str = "results.jsonl";
const STANDINGS: &str = "standings.csv";

pub struct Folder {
    path: PathBuf,
    /// Locked, so that two runs never write to one folder.
    log: File,
}

impl Folder {
    pub const PAGE: &str = "report.html";

    /// The seed of the tournament that was begun here, if one was.
    pub fn seed(path: &Path) -> Result<Option<u64>> {
        path.join(MANIFEST).exists().then(|| Ok(read_manifest(path)?.seed)).transpose()
    }

    /// Makes the folder, or adds what it already holds to `results`.
    pub(super) fn open(path: &Path, results: &mut Results) -> Result<Self> {
        let shown = path.display();
        if path.join(MANIFEST).exists() {
            let same = read_manifest(path)?.check_same(&results.manifest);
            same.with_context(|| format!("{shown} holds another tournament; choose another --out"))?;
        } else {
            if let Some(name) = [RESULTS, STANDINGS, Self::PAGE].iter().find(|name| path.join(name).exists())
            {
                bail!("{shown} has no {MANIFEST}, and its {name} would be overwritten; choose another --out");
            }
            fs::create_dir_all(path).with_context(|| format!("cannot make the folder {shown}"))?;
            replace(&path.join(MANIFEST), &serde_json::to_vec_pretty(&results.manifest)?)?;
        }
        fs::create_dir_all(path.join(REPLAYS)).with_context(|| format!("cannot write in {shown}"))?;
        let log =
            File::options().read(true).write(true).create(true).truncate(false).open(path.join(RESULTS));
        let mut log = log.with_context(|| format!("cannot write in {shown}"))?;
        // A cluster's file system may have no locks at all, which is no reason to stop.
        ensure!(!matches!(log.try_lock(), Err(TryLockError::WouldBlock)), "{shown} is in use by another run");
        let mut bytes = Vec::new();
        log.read_to_end(&mut bytes)?;
        let whole = whole_lines(&bytes);
        take_in(whole, &path.join(RESULTS), results)?;
        log.set_len(whole.len() as u64)?;
        log.seek(SeekFrom::End(0))?;
        Ok(Self { path: path.to_owned(), log })
    }

    pub(super) fn replay(&self, number: usize) -> PathBuf {
        self.path.join(replay_name(number))
    }

    pub(super) fn append(&self, outcome: &Outcome) -> Result<()> {
        let written = (&self.log).write_all(line(outcome)?.as_bytes());
        written.with_context(|| format!("cannot write {}", self.path.join(RESULTS).display()))
    }

    /// Writes the standings and the page, and puts the results in order.
    pub(super) fn publish(self, results: &Results) -> Result<()> {
        let standings = Standings::new(results);
        replace(&self.path.join(STANDINGS), &standings.csv()?)?;
        replace(&self.path.join(Self::PAGE), page::render(results, &standings, &self.path)?.as_bytes())?;
        let lines = results.outcomes.values().map(line).collect::<Result<String>>()?;
        replace(&self.path.join(RESULTS), lines.as_bytes())
    }
}

/// The shards of one tournament as a whole, which is also written to `out` as one run would have.
pub fn merge(shards: &[PathBuf], out: Option<&Path>) -> Result<Results> {
    let first = shards.first().context("name at least one folder")?;
    let mut results = Results::new(read_manifest(first)?);
    for shard in shards {
        let same = read_manifest(shard)?.check_same(&results.manifest);
        same.with_context(|| {
            format!("{} and {} are different tournaments", first.display(), shard.display())
        })?;
        let log = shard.join(RESULTS);
        let bytes = fs::read(&log).with_context(|| format!("cannot read {}", log.display()))?;
        take_in(whole_lines(&bytes), &log, &mut results)?;
    }
    let Some(out) = out else { return Ok(results) };
    let folder = Folder::open(out, &mut results)?;
    for &number in results.outcomes.keys() {
        let (mut sources, copy) =
            (shards.iter().map(|shard| shard.join(replay_name(number))), folder.replay(number));
        if let Some(source) = sources.find(|source| source.exists()) {
            // Thousands of these are too many to wait for the disk after each.
            replace_with(&copy, |draft| fs::copy(&source, draft).map(drop))?;
        }
    }
    folder.publish(&results)?;
    Ok(results)
}

fn read_manifest(folder: &Path) -> Result<Manifest> {
    let path = folder.join(MANIFEST);
    let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let damaged = || format!("{} is damaged", path.display());
    let manifest: Value = serde_json::from_slice(&bytes).with_context(damaged)?;
    let version = &manifest["version"];
    ensure!(
        *version == VERSION,
        "{} is of version {version}, and this Cabinet reads {VERSION}",
        path.display()
    );
    serde_json::from_value(manifest).with_context(damaged)
}

fn line(outcome: &Outcome) -> Result<String> {
    Ok(serde_json::to_string(outcome)? + "\n")
}

/// All but a last line that a kill has torn.
fn whole_lines(bytes: &[u8]) -> &[u8] {
    &bytes[..memchr::memrchr(b'\n', bytes).map_or(0, |end| end + 1)]
}

/// Adds the matches of a log. One that is there already counts once.
fn take_in(bytes: &[u8], log: &Path, Results { manifest, outcomes, .. }: &mut Results) -> Result<()> {
    let lines =
        (1..).zip(bytes.split(|&byte| byte == b'\n')).filter(|(_, line)| !line.trim_ascii().is_empty());
    for (number, line) in lines {
        let place = || format!("{}:{number}", log.display());
        let outcome: Outcome = serde_json::from_slice(line).with_context(|| place() + " is damaged")?;
        let belongs = (1..=manifest.matches).contains(&outcome.number)
            && (1..=outcome.number).contains(&outcome.lap)
            && outcome.players.iter().all(|player| player.id < manifest.competitors.len());
        ensure!(belongs, "{} is not a match of this tournament", place());
        match outcomes.entry(outcome.number) {
            Entry::Vacant(entry) => _ = entry.insert(outcome),
            Entry::Occupied(known) => ensure!(
                known.get().duels().eq(outcome.duels()),
                "{} gives match {} a second, different result",
                place(),
                outcome.number
            ),
        }
    }
    Ok(())
}
