//! Plays a recording through, and checks it by its events and places.
//!
//! The state's bytes are left alone, so that a replay outlives a rewrite of its game.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::Recording;
use super::recording::RecordedRound;
use crate::matches::{Match, Phase, Report};
use crate::plugin::Events;

/// The match's result, if every round plays as it was recorded.
pub fn verify(recording: &Recording) -> Result<Report> {
    let mut reports = Vec::new();
    for (index, recorded) in recording.rounds.iter().enumerate() {
        let played = recording.start(index, None).and_then(|game| play_round(recording, recorded, game));
        let report = played.with_context(|| {
            let (then, now) = (recording.header.revision, recording.plugin.info.revision);
            let cause = if then == now {
                String::new()
            } else {
                format!(", under revision {then} of rules that are now at {now}")
            };
            format!("round {} doesn't play as it was recorded{cause}", recorded.tape.number)
        })?;
        reports.push(report);
    }
    let players = reports.last().map(|last| last.players.clone()).unwrap_or_default();
    let mut whole = Report {
        game: recording.header.game.clone(),
        seed: recording.header.seed,
        players,
        rounds: Vec::new(),
        faults: Vec::new(),
    };
    for (report, recorded) in reports.into_iter().zip(&recording.rounds) {
        let faults = recording.faults.iter().filter(|fault| fault.round == recorded.tape.number);
        whole.take_in(Report { faults: faults.cloned().collect(), ..report });
    }
    Ok(whole)
}

fn play_round(recording: &Recording, recorded: &RecordedRound, mut game: Match) -> Result<Report> {
    let mut happened = vec![(0, game.events().clone())];
    while game.table().tick() < recorded.tape.ticks {
        ensure!(game.phase() == Phase::Playing, "it ends early, in tick {}", game.table().tick());
        game.forget_events();
        game.tick()?;
        if !game.events().is_empty() {
            happened.push((game.table().tick(), game.events().clone()));
        }
    }
    let (expected, mut found) = (flatten(&recorded.events)?, flatten(&happened)?);
    found.retain(|(_, event)| recording.header.events.iter().any(|name| event["name"] == **name));
    for index in 0..expected.len().max(found.len()) {
        match (expected.get(index), found.get(index)) {
            (Some((then, old)), Some((now, new))) if then == now && has_all_of(new, old) => {}
            (Some((tick, old)), _) => bail!("tick {tick} lacks the event {old}"),
            (None, Some((tick, new))) => bail!("tick {tick} gains the event {new}"),
            (None, None) => {}
        }
    }
    let report = game.finish()?;
    let places = recorded.result.as_ref().map(|result| &result.places);
    ensure!(places.is_none_or(|places| *places == report.rounds[0].places), "its places differ");
    Ok(report)
}

fn flatten(batches: &[(u64, Events)]) -> Result<Vec<(u64, Value)>> {
    batches
        .iter()
        .flat_map(|(tick, events)| events.iter().map(|event| Ok((*tick, event?.to_json()?))))
        .collect()
}

/// A game may add fields to an event.
fn has_all_of(new: &Value, old: &Value) -> bool {
    old.as_object().into_iter().flatten().all(|(key, value)| new[key] == *value)
}
