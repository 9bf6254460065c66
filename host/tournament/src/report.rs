//! `report.html`: a league's page.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use cabinet_engine::replay::{FilmFormat, Playback};
use cabinet_engine::wording::counted;
use serde_json::{Value, json};

use crate::clip::Clip;
use crate::field::Disqualified;
use crate::labels;
use crate::lineup::headline;
use crate::manifest::{Manifest, Results};
use crate::outcome::Outcome;
use crate::pages::{self, grouped};
use crate::series::Series;
use crate::standings::{Standing, Standings};

const FILM: FilmFormat =
    FilmFormat { longest_side: 960, frame_time: Duration::from_millis(50), most_bytes: 6 << 20 };
/// Of a round that is longer, the end is shown.
const LONGEST_FILM: Duration = Duration::from_secs(90);
/// A bot can word each fault differently. The page counts those beyond.
const MOST_FAULTS_EACH: usize = 20;

pub fn render(results: &Results, standings: &Standings, folder: &Path) -> Result<String> {
    let (manifest, sides) = (&results.manifest, standings.by_side());
    let entrants: BTreeSet<_> = manifest.competitors.iter().map(|competitor| competitor.bot).collect();
    let is_short = standings.verdict.is_none() && standings.matches < manifest.matches;
    let labels = labels::short(standings.standings.iter().map(|it| it.name.as_str()).collect());
    let maps: Vec<_> = sides.iter().map(|side| heat_map(side, standings, &labels)).collect();
    let out = |it: &Disqualified| json!({ "name": it.name, "file": it.file, "reason": headline(&it.reason) });
    let has_met_all =
        |one: &Standing| rivals(one, standings).all(|it| standings.duels[one.id][it.id].played() > 0);
    let context = json!({
        "title": format!("{} tournament", manifest.title),
        "seed": manifest.seed,
        "entrants": counted(entrants.len(), "entrant"),
        "played": counted(standings.matches, "match"),
        "unplayed": is_short.then(|| manifest.matches - standings.matches),
        "verdict": standings.verdict.as_ref().map(ToString::to_string),
        "by_speed": manifest.by_speed,
        "is_sampled": sides.len() == 1 && results.outcomes.values().any(|it| it.players.len() > 2),
        "skips_itself": sides.len() > 1 && !is_short && !standings.standings.iter().all(has_met_all),
        "charts": sides.iter().map(|side| chart(side)).collect::<Value>(),
        "maps": maps,
        "names": search_words(manifest),
        "best": best_match(results, standings).map(|outcome| feature(outcome, results, folder)),
        "faults": faults(results),
        "disqualified": standings.disqualified.iter().map(out).collect::<Value>(),
        "identical": standings.identical,
    });
    pages::render("report.html", &context)
}

/// By name, all else that a student may look for their bot by: their id, or their file's name in full.
fn search_words(manifest: &Manifest) -> BTreeMap<&str, String> {
    let mut words: BTreeMap<_, _> =
        manifest.competitors.iter().map(|it| (&*it.name, String::new())).collect();
    let refused = manifest.disqualified.iter().map(|it| (&it.name, &it.id, &it.file));
    for (name, id, file) in manifest.entrants.iter().map(|it| (&it.name, &it.id, &it.file)).chain(refused) {
        let stem = || Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        *words.entry(name).or_default() += &format!(" {}", id.clone().unwrap_or_else(stem));
    }
    words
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

/// Those of the other sides, or in a game without sides, everyone.
fn rivals<'a>(one: &'a Standing, standings: &'a Standings) -> impl Iterator<Item = &'a Standing> {
    standings.standings.iter().filter(|other| one.side.is_none() || other.side != one.side)
}

/// A side's records, as it sees them.
fn heat_map(side: &[&Standing], standings: &Standings, labels: &BTreeMap<&str, String>) -> Value {
    let against: BTreeSet<_> = rivals(side[0], standings).filter_map(|it| it.side.as_ref()).collect();
    let column = |it: &Standing| {
        let side = it
            .side
            .as_ref()
            .filter(|_| against.len() > 1)
            .map(|side| format!(" ({side})"))
            .unwrap_or_default();
        json!({ "name": it.name.clone() + &side, "label": labels[&*it.name].clone() + &side })
    };
    let cell = |one: &Standing, other: &Standing| {
        let tally = standings.duels[one.id][other.id];
        // From 0 to 4, and 2 only when they are level.
        let shade = 2 + tally.wins.cmp(&tally.losses) as i32
            * if (tally.percent() - 50.0).abs() < 25.0 { 1 } else { 2 };
        json!((tally.played() > 0).then(|| format!("{shade}{}-{}-{}", tally.wins, tally.draws, tally.losses)))
    };
    let row = |one: &&Standing| json!({ "name": one.name, "label": labels[&*one.name], "cells": rivals(one, standings).map(|other| cell(one, other)).collect::<Value>() });
    json!({
        "side": side[0].side,
        "against": against,
        "columns": rivals(side[0], standings).map(column).collect::<Value>(),
        "rows": side.iter().map(row).collect::<Value>(),
    })
}

/// The longest match of the strongest table, if possible one with different code, no fault and a winner.
fn best_match<'a>(results: &'a Results, standings: &Standings) -> Option<&'a Outcome> {
    let ratings: BTreeMap<_, _> = standings.standings.iter().map(|one| (one.id, one.rating as i64)).collect();
    results.outcomes.values().max_by_key(|outcome| {
        let bots = outcome.players.iter().map(|player| &results.manifest.scripts[player.id]);
        (
            outcome.players.iter().all(|player| player.fault.is_none()),
            bots.collect::<BTreeSet<_>>().len(),
            outcome.results().any(|(_, result)| result.is_gt()),
            outcome.players.iter().map(|player| ratings[&player.id]).sum::<i64>(),
            outcome.ticks,
            Reverse(outcome.number),
        )
    })
}

/// A page is worth having without its film, so it says why there is none.
fn feature(outcome: &Outcome, results: &Results, folder: &Path) -> Value {
    let replay = folder.join(Series::Counted.replay(outcome.number));
    let shown = Clip::open(outcome, results, &replay).and_then(|clip| {
        let rounds = clip.recording.rounds.iter().enumerate();
        let (index, ticks) =
            rounds.map(|(index, it)| (index, it.ticks)).max_by_key(|it| it.1).unwrap_or_default();
        let mut start = Playback::new(&clip.recording, index)?;
        start.play_to(
            ticks.saturating_sub(LONGEST_FILM.div_duration_f64(start.state().stage()?.tick) as u64),
        )?;
        clip.show(start, ticks, FILM)
    });
    let clip = shown.unwrap_or_else(|error| json!({ "problem": format!("{error:#}") }));
    json!({ "number": outcome.number, "ticks": outcome.ticks, "command": format!("cabinet replay {}", Series::Counted.replay(outcome.number)), "clip": clip })
}

/// What went wrong, how often and where first, for each competitor.
fn faults(results: &Results) -> Vec<Value> {
    let mut seen = BTreeMap::<_, Vec<(&str, usize)>>::new();
    for outcome in results.outcomes.values() {
        for (id, message) in
            outcome.players.iter().filter_map(|player| Some((player.id, player.fault.as_ref()?)))
        {
            seen.entry(id).or_default().push((headline(message), outcome.number));
        }
    }
    let section = |(id, messages): (usize, Vec<_>)| {
        let (matches, troubles) = (counted(messages.len(), "match"), grouped(messages));
        json!({
            "who": results.manifest.competitors[id],
            "matches": matches,
            "kinds": troubles[..troubles.len().min(MOST_FAULTS_EACH)],
            "more": troubles.len().saturating_sub(MOST_FAULTS_EACH),
        })
    };
    seen.into_iter().map(section).collect()
}
