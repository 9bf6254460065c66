//! `results.jsonl` and `practice.jsonl`: a line for each match, added as it ends.

use std::collections::btree_map::Entry;
use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use cabinet_engine::SystemFault;
use serde::Deserialize;

use crate::manifest::Results;
use crate::outcome::Outcome;
use crate::series::Series;
use cabinet_system::OwnFiles;
use cabinet_system::stderr::warn;

const LINE_START: &[u8] = br#"{"match":"#;

/// Up to version 2, a match in which the game or a mod had failed was logged with the cause.
#[derive(Deserialize)]
struct Line {
    void: Option<String>,
}

pub fn append(own: &OwnFiles, series: Series, outcome: &Outcome) -> Result<()> {
    let (path, line) = (own.path(series.log()), serde_json::to_string(outcome)? + "\n");
    let appended = File::options()
        .create(true)
        .append(true)
        .open(&path)
        .and_then(|mut log| log.write_all(line.as_bytes()));
    appended.with_context(|| SystemFault::writing(path))
}

/// Writes both anew and in order, into a folder within the tournament's.
pub fn write(own: &OwnFiles, within: &Path, results: &Results) -> Result<()> {
    claim(own)?;
    for series in Series::ALL {
        let (name, outcomes) = (within.join(series.log()), results.of(series));
        if series == Series::Counted || results.manifest.is_graded() {
            own.make_way(&name)?;
            own.write_with(name, |log| {
                outcomes.values().try_for_each(|it| writeln!(log, "{}", serde_json::to_string(it)?))
            })?;
        }
    }
    Ok(())
}

/// A log that has grown is still Cabinet's own, as long as each line is as it would write it.
pub fn claim(own: &OwnFiles) -> Result<()> {
    for name in Series::ALL.map(Series::log).into_iter().filter(|name| !own.is_free(name)) {
        let is_plain = |_: usize, line: &[u8]| {
            let again = serde_json::to_vec(&serde_json::from_slice::<Outcome>(line)?)?;
            (again == line.trim_ascii_end()).then_some(()).context("somebody has edited it")
        };
        let is_torn_line = |tail: Vec<u8>| tail.starts_with(LINE_START) || LINE_START.starts_with(&tail);
        if for_each_line(&own.path(name), is_plain).is_ok_and(is_torn_line) {
            own.adopt([name])?;
        }
    }
    Ok(())
}

/// Adds a folder's matches. One that is there already counts once.
pub fn take_in(folder: &Path, results: &mut Results) -> Result<()> {
    let (manifest, mut void) = (results.manifest.clone(), Vec::new());
    for series in Series::ALL.into_iter().filter(|it| *it == Series::Counted || manifest.is_graded()) {
        let (log, outcomes) = (folder.join(series.log()), results.of_mut(series));
        for_each_line(&log, |number, line| {
            let place = || format!("{}:{number}", log.display());
            let mut outcome: Outcome =
                serde_json::from_slice(line).with_context(|| place() + " is damaged")?;
            let belongs = (outcome.number <= manifest.matches || series == Series::Practice)
                && (1..=outcome.number).contains(&outcome.lap)
                && outcome.players.iter().all(|player| player.id < manifest.competitors.len());
            ensure!(belongs, "{} is not a match of this tournament", place());
            if let Some(cause) = serde_json::from_slice::<Line>(line)?.void {
                void.push(cause);
                return Ok(());
            }
            // A large class has too many matches for each to keep its own copies.
            outcome.players.shrink_to_fit();
            for player in &mut outcome.players {
                let competitor = &manifest.competitors[player.id];
                (player.name, player.side) = (competitor.name.clone(), competitor.side.clone());
            }
            match outcomes.entry(outcome.number) {
                Entry::Vacant(entry) => _ = entry.insert(outcome),
                Entry::Occupied(known) => ensure!(
                    known.get().duels().eq(outcome.duels()),
                    "{} gives match {} a second, different result",
                    place(),
                    outcome.number
                ),
            }
            Ok(())
        })?;
    }
    if let Some(cause) = void.first() {
        warn(format_args!(
            "{} has matches that broke down, {} in all, which count as not played: {cause}",
            folder.display(),
            void.len()
        ));
    }
    Ok(())
}

/// A kill may have come before the log was made, or have torn its last line, which this gives.
fn for_each_line(log: &Path, mut take: impl FnMut(usize, &[u8]) -> Result<()>) -> Result<Vec<u8>> {
    let (failure, mut line) = (|| format!("cannot read {}", log.display()), Vec::new());
    let mut file = match File::open(log) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(line),
        opened => BufReader::new(opened.with_context(failure)?),
    };
    for number in 1.. {
        line.clear();
        file.read_until(b'\n', &mut line).with_context(failure)?;
        match line.trim_ascii().is_empty() {
            _ if !line.ends_with(b"\n") => break,
            true => {}
            false => take(number, &line)?,
        }
    }
    Ok(line)
}
