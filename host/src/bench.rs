//! Measures a game on one core, through the same calls as any match.

use std::time::{Duration, Instant};

use anyhow::Result;
use cabinet_engine::matches::{Match, Phase, Plan};
use cabinet_engine::plugin::{Plugin, RandomPlay, Round, refusable};
use cabinet_engine::report::Fault;
use cabinet_sdk::description::RoundSetup;
use cabinet_sdk::{Look, Seat};
use serde::Serialize;

/// Reading the clock costs as much as a quick game's tick.
const TICKS_BETWEEN_LOOKS: u64 = 64;

#[derive(Debug, Serialize)]
pub struct Speed {
    pub game: String,
    pub seed: u64,
    pub seats: usize,
    /// With random buttons and no bots or mods, the setting up of rounds included.
    pub ticks_per_second: f64,
    /// The thinks of the seated bots, with all else that a match does in between.
    pub decisions_per_second: f64,
    /// How many thinks that rests on.
    pub decisions: u64,
    /// A spectator's picture at the natural size.
    pub draw_ms: f64,
    /// Making and dropping a copy, by `imagine` if the game allows it.
    pub copy_us: f64,
    /// A bot that has faulted stops deciding, so these make the figure doubtful.
    pub faults: Vec<Fault>,
}

/// Gives each of the four measurements about this long.
pub fn measure(plan: Plan, time: Duration) -> Result<Speed> {
    let plugin = plan.plugin.clone();
    let setup = Match::new(plan.clone())?.next_setup()?;
    let mut match_ = Match::new(plan.clone())?;
    let (decisions, decisions_per_second) = decision_rate(&mut match_, time)?;
    let mut picture = RandomPlay::new(&plugin, &setup)?.round.picture(Look::SPECTATOR)?;
    Ok(Speed {
        game: plugin.info.name.clone(),
        seed: plan.seed,
        seats: setup.players.len(),
        ticks_per_second: tick_rate(&plugin, &setup, time)?,
        decisions_per_second,
        decisions,
        draw_ms: 1e3 * after_each_tick(&plugin, &setup, time, |it| it.draw(Look::SPECTATOR, &mut picture))?,
        copy_us: 1e6
            * after_each_tick(&plugin, &setup, time, |it| {
                refusable(it.imagine(Seat::FIRST, 0))?.or_else(|_| it.copy()).map(drop)
            })?,
        faults: match_.faults().to_vec(),
    })
}

fn tick_rate(plugin: &Plugin, setup: &RoundSetup, time: Duration) -> Result<f64> {
    let (started, mut ticks) = (Instant::now(), 0);
    for play in rounds(plugin, setup) {
        let mut play = play?;
        while play.tick()? && (!play.ticks.is_multiple_of(TICKS_BETWEEN_LOOKS) || started.elapsed() < time) {}
        ticks += play.ticks;
        if started.elapsed() >= time {
            break;
        }
    }
    Ok(ticks as f64 / started.elapsed().as_secs_f64())
}

/// Plays until the time is up, or the plan's rounds or ticks are. Gives the thinks, and their rate.
fn decision_rate(match_: &mut Match, time: Duration) -> Result<(u64, f64)> {
    let started = Instant::now();
    while match_.phase() != Phase::Over && started.elapsed() < time {
        match_.step()?;
    }
    let decisions: u64 = match_.bots().iter().map(|seated| seated.decisions).sum();
    Ok((decisions, decisions as f64 / started.elapsed().as_secs_f64()))
}

/// The mean seconds that `work` takes, done at the start and after each tick of random play.
fn after_each_tick(
    plugin: &Plugin,
    setup: &RoundSetup,
    time: Duration,
    mut work: impl FnMut(&dyn Round) -> Result<()>,
) -> Result<f64> {
    let (started, mut spent, mut count) = (Instant::now(), Duration::ZERO, 0);
    'measuring: for play in rounds(plugin, setup) {
        let mut play = play?;
        loop {
            let before = Instant::now();
            work(&*play.round)?;
            (spent, count) = (spent + before.elapsed(), count + 1);
            if started.elapsed() >= time {
                break 'measuring;
            }
            if !play.tick()? {
                break;
            }
        }
    }
    Ok(spent.as_secs_f64() / f64::from(count))
}

/// The same setup under one seed after another.
fn rounds<'a>(plugin: &'a Plugin, setup: &RoundSetup) -> impl Iterator<Item = Result<RandomPlay<'a>>> {
    let mut setup = setup.clone();
    std::iter::repeat_with(move || {
        setup.seed = setup.seed.wrapping_add(1);
        RandomPlay::new(plugin, &setup)
    })
}
