//! A tournament on disk, which a kill at any moment leaves fit to go on with.

use std::collections::btree_map::Entry;
use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cabinet_engine::content::{CannotWrite, replace, replace_with, set_aside};
use cabinet_engine::wording::counted;
use serde_json::Value;

use super::manifest::{Manifest, Results, VERSION};
use super::outcome::{Outcome, REPLAYS, replay_name};
use super::schedule::Fixture;
use super::update;
use crate::stderr::{note, warn};

pub const REPORT: &str = "report.html";
pub const STANDINGS: &str = "standings.csv";
pub const GRADES: &str = "grades.csv";
pub const PAGES: &str = "students";
const MANIFEST: &str = "tournament.json";
const RESULTS: &str = "results.jsonl";
const LOCK: &str = ".lock";
/// Where an update is put together. Once it has its manifest, it takes the place of what was there.
const UPDATE: &str = ".update";
const EARLIER: &str = "earlier";

pub struct Folder {
    pub(super) path: PathBuf,
    log: File,
    /// So that two runs never write to one folder.
    _lock: File,
}

impl Folder {
    /// The seed of the tournament that was begun here, if one was.
    pub fn seed(path: &Path) -> Result<Option<u64>> {
        path.join(MANIFEST).exists().then(|| Ok(read_manifest(path)?.seed)).transpose()
    }

    /// Makes the folder, or adds what it already holds to `results`. With `update`, the tournament
    /// there may have had other matches than these.
    pub(super) fn open(path: &Path, results: &mut Results, update: Option<&[Fixture]>) -> Result<Self> {
        let _lock = lock(path)?;
        finish_update(path).with_context(|| CannotWrite(path.to_owned()))?;
        if path.join(MANIFEST).exists() {
            go_on_from(path, results, update)?;
        } else if let Some(name) =
            [RESULTS, STANDINGS, REPORT, GRADES, PAGES].iter().find(|it| path.join(it).exists())
        {
            let shown = path.display();
            bail!("{shown} has no {MANIFEST}, and its {name} would be overwritten; choose another --out");
        }
        write_manifest(path, &results.manifest)?;
        write_log(path, results)?;
        let log = fs::create_dir_all(path.join(REPLAYS))
            .and_then(|()| File::options().append(true).open(path.join(RESULTS)));
        Ok(Self { path: path.to_owned(), log: log.with_context(|| CannotWrite(path.join(RESULTS)))?, _lock })
    }

    pub(super) fn replay(&self, number: usize) -> PathBuf {
        self.path.join(replay_name(number))
    }

    pub(super) fn append(&self, outcome: &Outcome) -> Result<()> {
        (&self.log).write_all(line(outcome)?.as_bytes()).with_context(|| CannotWrite(self.path.join(RESULTS)))
    }

    /// Puts the results in order.
    pub(super) fn close(self, results: &Results) -> Result<()> {
        // Windows replaces no file that is open.
        drop(self.log);
        write_log(&self.path, results)
    }
}

/// The shards of one tournament as a whole.
pub fn read_all(shards: &[PathBuf]) -> Result<Results> {
    let first = shards.first().context("name at least one folder")?;
    let mut results = Results::new(read_manifest(first)?);
    for shard in shards {
        let is_half_updated = shard.join(UPDATE).join(MANIFEST).exists();
        ensure!(!is_half_updated, "{} was stopped in an update; run that again", shard.display());
        let (manifest, own) = (read_manifest(shard)?, &results.manifest);
        manifest.check_same_settings(own).and_then(|()| manifest.check_same_field(own)).with_context(
            || format!("{} and {} are different tournaments", first.display(), shard.display()),
        )?;
        take_in(shard, &mut results)?;
    }
    Ok(results)
}

/// Thousands of these are too many to wait for the disk after each.
pub fn copy_replay(source: &Path, copy: &Path) -> Result<()> {
    replace_with(copy, |draft| fs::copy(source, draft).map(drop))
}

fn lock(path: &Path) -> Result<File> {
    let shown = path.display();
    fs::create_dir_all(path).with_context(|| format!("cannot make the folder {shown}"))?;
    let lock = File::create(path.join(LOCK)).with_context(|| format!("cannot write in {shown}"))?;
    // A cluster's file system may have no locks at all, which is no reason to stop.
    ensure!(!matches!(lock.try_lock(), Err(TryLockError::WouldBlock)), "{shown} is in use by another run");
    Ok(lock)
}

fn go_on_from(path: &Path, results: &mut Results, update: Option<&[Fixture]>) -> Result<()> {
    let (mut stored, shown) = (Results::new(read_manifest(path)?), path.display());
    let is_outdated = stored.manifest.is_of_earlier_method() && !results.manifest.is_of_earlier_method();
    if is_outdated && stored.manifest.game == results.manifest.game {
        let what = "an earlier Cabinet's tournament, whose matches were drawn another way";
        ensure!(
            update.is_some(),
            "{shown} holds {what}; `cabinet report` reads it, and --update plays it anew"
        );
        note(format_args!("{shown} held {what}; that is now in {}", put_away(path)?.display()));
        return Ok(());
    }
    let same = stored.manifest.check_same_settings(&results.manifest);
    same.with_context(|| format!("{shown} holds another tournament; choose another --out"))?;
    match (stored.manifest.check_same_field(&results.manifest), update) {
        (Ok(()), _) => take_in(path, results),
        (Err(change), None) => {
            Err(change
                .context(format!("{shown} holds another tournament; add --update to bring it up to date")))
        }
        (Err(_), Some(fixtures)) => {
            take_in(path, &mut stored)?;
            let draft = path.join(UPDATE);
            fs::create_dir_all(draft.join(REPLAYS)).with_context(|| CannotWrite(draft.clone()))?;
            let kept = update::still_valid(&stored, &results.manifest, fixtures);
            note(format_args!("{shown}: kept {} of {}", kept.len(), counted(stored.outcomes.len(), "match")));
            for (old_number, outcome) in kept {
                let replay = path.join(replay_name(old_number));
                if replay.exists() {
                    copy_replay(&replay, &draft.join(replay_name(outcome.number)))?;
                }
                results.outcomes.entry(outcome.number).or_insert(outcome);
            }
            write_log(&draft, results)?;
            write_manifest(&draft, &results.manifest)?;
            // Naming only the latecomer must not cost the rest their results.
            let gone = update::left_out(&stored.manifest, &results.manifest).join(", ");
            if !gone.is_empty() {
                let earlier = put_away(path)?;
                warn(format_args!(
                    "{gone} took part before, and not now; the earlier results are in {}",
                    earlier.display()
                ));
            }
            finish_update(path).with_context(|| CannotWrite(path.to_owned()))
        }
    }
}

/// Each step can be done again, and the manifest goes last.
fn finish_update(path: &Path) -> std::io::Result<()> {
    let draft = path.join(UPDATE);
    let is_whole = draft.join(MANIFEST).exists();
    for name in [REPLAYS, RESULTS, MANIFEST].into_iter().filter(|name| is_whole && draft.join(name).exists())
    {
        if path.join(name).is_dir() {
            fs::remove_dir_all(path.join(name))?;
        }
        fs::rename(draft.join(name), path.join(name))?;
    }
    if draft.exists() { fs::remove_dir_all(draft) } else { Ok(()) }
}

/// Moves a whole tournament into a folder within its own.
fn put_away(path: &Path) -> Result<PathBuf> {
    let earlier = path.join(EARLIER);
    if earlier.join(MANIFEST).exists() {
        set_aside(&earlier)?;
    }
    fs::create_dir_all(&earlier).with_context(|| CannotWrite(earlier.clone()))?;
    for name in [REPLAYS, RESULTS, STANDINGS, REPORT, GRADES, PAGES, MANIFEST]
        .into_iter()
        .filter(|it| path.join(it).exists())
    {
        fs::rename(path.join(name), earlier.join(name)).with_context(|| CannotWrite(earlier.join(name)))?;
    }
    Ok(earlier)
}

fn write_manifest(folder: &Path, manifest: &Manifest) -> Result<()> {
    replace(&folder.join(MANIFEST), serde_json::to_vec_pretty(manifest)?)
}

fn write_log(folder: &Path, results: &Results) -> Result<()> {
    replace(&folder.join(RESULTS), results.outcomes.values().map(line).collect::<Result<String>>()?)
}

fn read_manifest(folder: &Path) -> Result<Manifest> {
    let path = folder.join(MANIFEST);
    let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let damaged = || format!("{} is damaged", path.display());
    let manifest: Value = serde_json::from_slice(&bytes).with_context(damaged)?;
    let version = &manifest["version"];
    ensure!(
        (1..=VERSION).any(|known| *version == known),
        "{} is of version {version}, and this Cabinet reads up to {VERSION}",
        path.display()
    );
    serde_json::from_value(manifest).with_context(damaged)
}

fn line(outcome: &Outcome) -> Result<String> {
    Ok(serde_json::to_string(outcome)? + "\n")
}

/// Adds a folder's matches. One that is there already counts once.
fn take_in(folder: &Path, Results { manifest, outcomes, .. }: &mut Results) -> Result<()> {
    let log = folder.join(RESULTS);
    let mut bytes = match fs::read(&log) {
        // A kill may have come between the manifest and the log.
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.with_context(|| format!("cannot read {}", log.display()))?,
    };
    // It may also have torn the last line.
    bytes.truncate(memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1));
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
