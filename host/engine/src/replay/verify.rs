//! Plays a recording through, and checks it by its events and places.
//!
//! The state's bytes are left alone, so that a replay outlives a rewrite of its game.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::playback::Playback;
use super::recording::{RecordedRound, Recording};
use crate::plugin::Events;
use crate::report::{History, Report};
use crate::state::MatchState;

/// The match's result, if every round plays as it was recorded.
pub fn verify(recording: &Recording) -> Result<Report> {
    let (mut state, mut history) = (MatchState::new(recording.plugin.clone()), History::default());
    for index in 0..recording.rounds.len() {
        let recorded = &recording.round(index)?;
        state = play_round(recording, recorded, state).with_context(|| {
            let cause = match (recorded.start.setup.revision, recorded.plugin.info.revision) {
                (then, now) if then == now => String::new(),
                _ if recording.header.files.is_some() => ", on another version of the game".to_owned(),
                (then, now) => format!(", under revision {then} of rules that are now at {now}"),
            };
            format!("round {} doesn't play as it was recorded{cause}", recorded.start.number)
        })?;
        let is_abandoned = recorded.result.is_none() && recording.last_seats.is_some();
        if !is_abandoned {
            history.faults.extend_from_slice(&recorded.faults);
            history.close_round(&state)?;
        }
    }
    let seats = recording.last_seats.as_ref().unwrap_or(state.seats());
    Ok(history.report(&recording.header.game, seats, recording.header.seed))
}

fn play_round(
    recording: &Recording,
    recorded: &Arc<RecordedRound>,
    before: MatchState,
) -> Result<MatchState> {
    let mut playback = Playback::after(before, recorded)?;
    let mut happened = vec![(0, playback.events().clone())];
    while !playback.is_over() {
        playback.tick()?;
        if !playback.events().is_empty() {
            happened.push((playback.state().ticks(), playback.events().clone()));
        }
    }
    let (state, _) = playback.into_parts();
    ensure!(state.ticks() == recorded.ticks, "it ends early, in tick {}", state.ticks());
    let (expected, mut found) = (flatten(&recorded.events)?, flatten(&happened)?);
    if Arc::ptr_eq(&recorded.plugin, &recording.plugin) {
        found.retain(|(_, event)| recording.header.events.iter().any(|name| event["name"] == **name));
    }
    for index in 0..expected.len().max(found.len()) {
        match (expected.get(index), found.get(index)) {
            (Some((then, old)), Some((now, new))) if then == now && has_all_of(new, old) => {}
            (Some((tick, old)), _) => bail!("tick {tick} lacks the event {old}"),
            (None, Some((tick, new))) => bail!("tick {tick} gains the event {new}"),
            (None, None) => {}
        }
    }
    if let Some(result) = &recorded.result {
        let places = result.places.clone().map(|places| state.seats().without_the_absent(places));
        ensure!(places.as_ref() == state.places(), "its places differ");
    }
    Ok(state)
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
