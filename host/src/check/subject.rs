//! A game under test, and the ways of playing and looking at it that the checks share.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use cabinet_engine::bot::ADDED_KEYS;
use cabinet_engine::matches::SeatRequest;
use cabinet_engine::observation::{Observer, Scene, action_mask};
use cabinet_engine::plugin::{Packed, Plugin, RandomPlay, Round, refusable};
use cabinet_engine::state::Additions;
use cabinet_sdk::description::RoundSetup;
use cabinet_sdk::{Cost, Error, Image, Look, Player, Rng, Seat};
use serde::de::IgnoredAny;

use super::samples;

const PICTURE_SIDE: u32 = 200;
const SAMPLES_OF_A_QUERY: usize = 3;

pub struct Subject {
    pub plugin: Arc<Plugin>,
    /// The default table, arena and rules.
    pub usual: RoundSetup,
}

/// What a query gave, unless it was refused.
pub type Answer = Result<(Packed, Cost), Error>;

/// What an agent is given: the game's arrays, if it has any, and the mask.
#[derive(PartialEq)]
pub struct Observed {
    pub planes: Vec<u8>,
    pub floats: Vec<f32>,
    pub mask: Vec<bool>,
}

impl Subject {
    /// A round that lasts longer is left unfinished.
    pub const MOST_TICKS: u64 = 2000;

    pub fn new(plugin: Arc<Plugin>) -> Result<Self> {
        let arena = plugin.default_arena()?.text.to_string();
        let players = Self::players(&plugin, SeatRequest::default_table(&plugin).len())?;
        Ok(Self { usual: RoundSetup { arena, players, ..RoundSetup::default() }, plugin })
    }

    /// So many players, on the sides that they would take by default.
    pub fn players(plugin: &Plugin, count: usize) -> Result<Vec<Player>> {
        (0..count).map(|index| SeatRequest::default().player(plugin, &format!("p{index}"), index)).collect()
    }

    /// The usual setup under a few seeds.
    pub fn setups(&self) -> impl Iterator<Item = RoundSetup> {
        (1..=3).map(|seed| RoundSetup { seed, ..self.usual.clone() })
    }

    /// Plays a round under random buttons, and hands it to `visit` at the start and after each tick.
    pub fn play(
        &self,
        setup: &RoundSetup,
        mut visit: impl FnMut(&mut RandomPlay) -> Result<()>,
    ) -> Result<()> {
        let mut play = RandomPlay::new(&self.plugin, setup)?;
        let mut step = |play: &mut RandomPlay| {
            visit(play).and_then(|()| Ok(play.ticks < Self::MOST_TICKS && play.mash()?))
        };
        while step(&mut play).with_context(|| format!("seed {}, tick {}", setup.seed, play.ticks))? {}
        Ok(())
    }

    pub fn observed(&self, round: &dyn Round, seat: Seat) -> Result<Observed> {
        let info = &self.plugin.info;
        let observer = if info.observation.is_some() { Observer::of(info)? } else { Observer::default() };
        let scene = Scene { round, stage: round.stage()?, additions: &Additions::default() };
        let (planes, rays, vector) = observer.values(&scene, seat)?;
        Ok(Observed {
            planes,
            floats: [rays, vector].concat(),
            mask: action_mask(&self.plugin, round, seat, 1)?,
        })
    }

    /// The answers to a few queries of each kind, with their names. The seed picks the arguments.
    pub fn answers(&self, round: &dyn Round, seat: Seat, seed: u64) -> Result<Vec<(&str, Answer)>> {
        let (mut rng, mut answers) = (Rng::new(seed), Vec::new());
        for query in &self.plugin.info.queries {
            for _ in 0..SAMPLES_OF_A_QUERY {
                let asked = samples::message(query, &mut rng);
                let answer = refusable(round.query(seat, &Packed::of(&asked)?));
                answers.push((query.name.as_str(), answer.with_context(|| format!("the query {asked}"))?));
            }
        }
        Ok(answers)
    }
}

/// The first, the middle and the last of so many seats.
pub fn some_seats(count: usize) -> Vec<Seat> {
    let mut indices = vec![0, count / 2, count.saturating_sub(1)];
    indices.dedup();
    indices.into_iter().filter(|&index| index < count).map(Seat::from_index).collect()
}

/// Whether to take a slow look after this tick: often at first, and then now and again.
pub fn is_look_due(ticks: u64) -> bool {
    ticks < 4 || ticks.is_multiple_of(if ticks < 300 { 13 } else { 97 })
}

/// A spectator's view, and each seat's view and status.
pub fn views(round: &dyn Round, seats: &[Seat]) -> Result<Vec<Packed>> {
    let mut views = Vec::new();
    for viewer in seats.iter().copied().map(Some).chain([None]) {
        let view = round.view(viewer)?;
        let keys: BTreeMap<String, IgnoredAny> =
            view.decode().ok().context("a view must be a struct, or a map by name")?;
        if let Some(taken) = ADDED_KEYS.iter().find(|key| keys.contains_key(**key)) {
            bail!("a view has the key '{taken}', which bots would never see: the host sets it");
        }
        views.push(view);
    }
    for &seat in seats {
        views.push(Packed::of(&round.status(seat)?)?);
    }
    Ok(views)
}

/// Draws as a spectator, and through each seat's eyes.
pub fn draw(round: &dyn Round, seats: &[Seat]) -> Result<()> {
    seats.chunks(1).chain([&[][..]]).try_for_each(|eyes| picture(round, eyes).map(drop))
}

/// A small one, from the middle of a tick.
pub fn picture(round: &dyn Round, eyes: &[Seat]) -> Result<Image> {
    round.picture_within(PICTURE_SIDE, Look::new(eyes, 0.5))
}
