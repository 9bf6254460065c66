//! What the host relies on in any game.

use std::sync::Arc;

use anyhow::{Result, bail};
use cabinet_engine::matches::{Audience, Match, Request, SeatRequest};
use cabinet_engine::plugin::Plugin;

use super::subject::Subject;
use super::{Verdict, determinism, observations, robustness};
use crate::installation::CATALOGUE;
use cabinet_engine::audio::Soundtrack;
use cabinet_room::controls::Controls;

type Check = fn(&Subject, &mut Vec<String>) -> Result<()>;

/// Each check's name, and what it holds a game to. A check may add warnings to the list.
const CHECKS: [(&str, &str, Check); 11] = [
    ("determinism", "the same inputs give the same hashes", determinism::repeats),
    ("threads", "so they do on other threads", determinism::ignores_threads),
    ("saving", "a round that is restored or copied goes on the same", determinism::survives_saving),
    ("looking", "views, queries and drawing change nothing", determinism::ignores_onlookers),
    ("imagine", "a seat is told the same in its own imagined round", determinism::imagines_faithfully),
    (
        "observations",
        "an agent's arrays and mask keep to their bounds, and to the fog",
        observations::keep_to_fog,
    ),
    (
        "play",
        "random play survives on every arena, with the fewest seats and the most",
        robustness::survives_play,
    ),
    ("rules", "bad rules are refused", robustness::refuses_bad_rules),
    ("commands", "bad commands are refused, and change nothing", robustness::refuses_bad_commands),
    ("arenas", "a damaged arena is no crash, and line endings don't matter", robustness::reads_any_arena),
    ("scripts", "its controls, sounds, scoring and default bots work", scripts_work),
];

pub fn conformance(plugin: &Arc<Plugin>) -> Result<impl Iterator<Item = Verdict>> {
    let subject = Subject::new(plugin.clone())?;
    let judge = move |(name, claim, check): (&str, &str, Check)| {
        Verdict::on(name, claim, |verdict| check(&subject, &mut verdict.warnings))
    };
    Ok(CHECKS.into_iter().map(judge))
}

fn scripts_work(Subject { plugin, .. }: &Subject, warnings: &mut Vec<String>) -> Result<()> {
    let is_native = plugin.game.files().is_none();
    let left_behind = if is_native { plugin.content.only_in_current_folder() } else { Vec::new() };
    warnings.extend(
        left_behind.iter().map(|path| format!("{} is not in INFO.files, so it won't travel", path.display())),
    );
    Soundtrack::load(plugin)?;
    if Controls::load(plugin, None)?.sets.is_empty() {
        warnings.push(format!("with no scripts/{}/controls.lua, people can't play", plugin.info.name));
    }
    if SeatRequest::default_table(plugin).iter().any(SeatRequest::is_human) {
        warnings.push(format!("there is no bot in scripts/{}/bots", plugin.info.name));
        return Ok(());
    }
    let request = Request { seed: Some(1), ticks: Some(Subject::MOST_TICKS), ..Request::default() };
    let mut game = Match::quiet(request.plan(plugin.clone(), Audience::Headless, &*CATALOGUE)?)?;
    game.play_out(|_| {})?;
    warnings.extend_from_slice(game.warnings());
    match game.faults().first() {
        Some(fault) => bail!("{fault}"),
        None => Ok(()),
    }
}
