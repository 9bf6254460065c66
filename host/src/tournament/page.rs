//! `report.html`: one file that needs no network and runs no script.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cabinet_engine::replay::{Recording, write_gif};
use cabinet_engine::wording::counted;
use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};

use super::manifest::Results;
use super::outcome::{Outcome, replay_name};
use super::{Standing, Standings};
use crate::installation::CATALOGUE;

const ANIMATION_PIXELS: u32 = 480;
const ANIMATION_FRAMES: usize = 150;
/// A bot can word each fault differently, so only its commonest are listed.
const MOST_FAULTS_EACH: usize = 5;

pub fn render(results: &Results, standings: &Standings, folder: &Path) -> Result<String> {
    let (manifest, sides) = (&results.manifest, standings.by_side());
    let entrants: BTreeSet<_> = manifest.competitors.iter().map(|competitor| competitor.bot).collect();
    let context = json!({
        "style": include_str!("report.css"),
        "title": manifest.title,
        "seed": manifest.seed,
        "entrants": counted(entrants.len(), "entrant"),
        "played": standings.matches,
        "planned": (standings.verdict.is_none() && standings.matches < manifest.matches).then_some(manifest.matches),
        "verdict": standings.verdict.as_ref().map(ToString::to_string),
        "charts": sides.iter().map(|side| chart(side)).collect::<Value>(),
        "maps": heat_maps(&sides, standings),
        "best": best_match(results, standings).map(|outcome| feature(outcome, results, folder)),
        "faults": faults(results),
        "disqualified": standings.disqualified,
    });
    Ok(Environment::new().render_named_str("report.html", include_str!("report.html"), Serde(&context))?)
}

/// One side's ratings, with each error bar's position in percent of the axis.
fn chart(side: &[&Standing]) -> Value {
    let least = side.iter().map(|standing| standing.low).fold(f64::MAX, f64::min);
    let most = side.iter().map(|standing| standing.high).fold(f64::MIN, f64::max);
    let step =
        [10.0, 25.0, 50.0, 100.0, 200.0].into_iter().find(|step| most - least <= 6.0 * step).unwrap_or(500.0);
    let (first, last) = ((least / step).floor() as i64, (most / step).floor() as i64 + 1);
    let percent = |elo: f64| format!("{:.1}", 100.0 * (elo / step - first as f64) / (last - first) as f64);
    let row = |standing: &&Standing| {
        let elos = [standing.low, standing.rating, standing.high];
        json!({ "standing": standing, "elo": elos.map(|elo| elo.round() as i64), "at": elos.map(percent) })
    };
    let mark = |index: i64| json!({ "elo": index * step as i64, "at": percent(index as f64 * step) });
    json!({
        "side": side[0].side,
        "rows": side.iter().map(row).collect::<Value>(),
        "marks": (first..=last).map(mark).collect::<Value>(),
    })
}

/// Each side against each later one, or everyone against everyone.
fn heat_maps(sides: &[Vec<&Standing>], standings: &Standings) -> Vec<Value> {
    let map = |rows: &[&Standing], columns: &[&Standing]| {
        let cell = |one: &Standing, other: &Standing| {
            let record = standings.records[one.id][other.id];
            let share = (50 * record.half_points + record.met / 2).checked_div(record.met);
            json!({ "share": share, "met": record.met, "rival": other.name })
        };
        let row = |one: &&Standing| json!({ "name": one.name, "cells": columns.iter().map(|other| cell(one, other)).collect::<Value>() });
        json!({
            "side": rows[0].side,
            "against": columns[0].side,
            "columns": columns.iter().map(|column| column.name.as_str()).collect::<Value>(),
            "rows": rows.iter().map(row).collect::<Value>(),
        })
    };
    if let [everyone] = sides {
        return vec![map(everyone, everyone)];
    }
    let pairs = (0..sides.len()).flat_map(|one| (one + 1..sides.len()).map(move |other| (one, other)));
    pairs.map(|(one, other)| map(&sides[one], &sides[other])).collect()
}

/// The longest match of the strongest table, if possible one with rivals, no fault and a winner.
fn best_match<'a>(results: &'a Results, standings: &Standings) -> Option<&'a Outcome> {
    let ratings: BTreeMap<_, _> = standings.standings.iter().map(|one| (one.id, one.rating as i64)).collect();
    results.outcomes.values().filter(|outcome| outcome.void.is_none()).max_by_key(|outcome| {
        let bots = outcome.players.iter().map(|player| results.manifest.competitors[player.id].bot);
        (
            outcome.players.iter().all(|player| player.fault.is_none()),
            bots.collect::<BTreeSet<_>>().len(),
            outcome.winners().count() == 1,
            outcome.players.iter().map(|player| ratings[&player.id]).sum::<i64>(),
            outcome.ticks,
            Reverse(outcome.number),
        )
    })
}

/// A page is worth having without its animation, so it says why there is none.
fn feature(outcome: &Outcome, results: &Results, folder: &Path) -> Value {
    let (replay, mut gif) = (replay_name(outcome.number), Vec::new());
    let drawn = Recording::open(&folder.join(&replay), |name| {
        results.plugin.clone().map_or_else(|| CATALOGUE.find(name), Ok)
    })
    .and_then(|recording| write_gif(&recording, &mut gif, ANIMATION_PIXELS, ANIMATION_FRAMES));
    let problem = drawn.err().map(|error| format!("{error:#}"));
    json!({ "outcome": outcome, "replay": replay, "gif": STANDARD.encode(gif), "problem": problem })
}

/// What went wrong, how often and where first: for each competitor, and in matches that are void.
fn faults(results: &Results) -> Vec<Value> {
    let mut seen = BTreeMap::<_, BTreeMap<&str, (usize, usize)>>::new();
    for outcome in results.outcomes.values() {
        let own = outcome.players.iter().filter_map(|player| Some((Some(player.id), player.fault.as_ref()?)));
        for (id, message) in own.chain(outcome.void.iter().map(|message| (None, message))) {
            seen.entry(id).or_default().entry(message).or_insert((0, outcome.number)).0 += 1;
        }
    }
    let rows = seen.into_iter().flat_map(|(id, messages)| {
        let mut messages = Vec::from_iter(messages);
        messages.sort_by_key(|&(_, (count, first))| (Reverse(count), first));
        let who = id.map(|id| &results.manifest.competitors[id]);
        messages.into_iter().take(MOST_FAULTS_EACH).map(move |(message, (count, first))| {
            json!({ "who": who, "message": message, "count": count, "replay": replay_name(first) })
        })
    });
    rows.collect()
}
