//! What agents are set to play.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Player, Seat};
use serde::Deserialize;

use crate::matches::{Audience, Loader, Match, Plan, Playable, Request, SeatRequest};
use crate::observation::{MOST_REPEATS, Observer};
use crate::plugin::Round;
use crate::system::Output;
use crate::wording::unknown;

/// The `who` of a seat that is steered from outside.
const AGENT: &str = "agent";

/// A task as the user wrote it. The manual's page on training says what each field means.
#[derive(Clone, Debug, Deserialize)]
#[expect(missing_docs)]
pub struct Settings {
    pub game: PathBuf,
    pub players: Vec<String>,
    pub arena: Option<PathBuf>,
    pub mods: Vec<PathBuf>,
    pub scoring: Option<PathBuf>,
    pub rules: RuleValues,
    pub observation: String,
    pub repeat: u32,
    pub rounds: u32,
    pub keep_dead: Option<bool>,
}

/// Gives the replay of the match with a seed somewhere to go.
pub type Recorder = Box<dyn Fn(u64) -> Result<Output> + Send + Sync>;

/// The same with every name looked up and every file read.
pub struct Task {
    /// The agents are its humans.
    pub plan: Plan,
    /// The agents'.
    pub seats: Vec<Seat>,
    /// It has no arrays if the agents read their views.
    pub observer: Observer,
    /// The thinks in a step.
    pub repeat: u32,
    pub(super) rounds: u32,
    pub(super) record: Option<Recorder>,
    keep_dead: Option<bool>,
    is_modded: bool,
}

impl Task {
    /// `playable` is what the settings' game stands for. Refuses those that no match could be made from.
    pub fn new(
        settings: Settings,
        playable: Playable,
        record: Option<Recorder>,
        loader: &dyn Loader,
    ) -> Result<Self> {
        let Settings {
            game: _,
            players,
            arena,
            mods,
            scoring,
            rules,
            observation,
            repeat,
            rounds,
            keep_dead,
        } = settings;
        ensure!((1..=MOST_REPEATS).contains(&repeat), "repeat is from 1 to {MOST_REPEATS}, not {repeat}");
        ensure!(rounds > 0, "rounds is at least 1");
        let mut players: Vec<SeatRequest> = players
            .iter()
            .map(|text| text.parse().with_context(|| format!("the player '{text}'")))
            .collect::<Result<_>>()?;
        if players.is_empty() {
            players = playable.file.table(&playable.game);
            let has_humans = players.iter().any(SeatRequest::is_human);
            players
                .iter_mut()
                .enumerate()
                .filter(|(index, it)| (*index == 0 && !has_humans) || it.is_human())
                .for_each(|(_, it)| it.give_to(AGENT, None));
        }
        players.iter_mut().try_for_each(seat_agent)?;
        let is_modded = !mods.is_empty() || scoring.is_some() || playable.file.is_modded();
        let request = Request { players, arena, mods, scoring, rounds: Some(rounds), ..Request::default() };
        let mut plan = request.plan(playable, Audience::Window, loader)?;
        for (name, value) in &rules {
            plan.set(name, value).with_context(|| format!("rules[\"{name}\"]"))?;
        }
        plan.plugin = Match::game_with_buttons(&plan)?;
        let seats: Vec<_> = plan.humans().map(|(seat, _)| seat).collect();
        ensure!(!seats.is_empty(), "none of the players is `{AGENT}`, so there is no seat to steer");
        let observer = match observation.as_str() {
            "arrays" => Observer::of(&plan.plugin.info)?,
            "picture" => Observer::of_picture(),
            "view" => Observer::default(),
            other => return Err(unknown("observation", other, ["arrays", "picture", "view"])),
        };
        Ok(Self { plan, seats, observer, repeat, rounds, record, keep_dead, is_modded })
    }

    /// Who sits in a seat.
    pub fn player(&self, seat: Seat) -> &Player {
        &self.plan.seats[seat.index()].player
    }

    /// A mod may bring the dead back or give them points, and so may a game, and their side may still win.
    pub(super) fn ends_with_death(&self, round: &dyn Round, seat: Seat) -> Result<bool> {
        let me = self.player(seat);
        let is_ally = |other: &Player| other.is_team_mate(me) || (me.side.is_some() && other.side == me.side);
        let is_alone = || self.plan.seats.iter().filter(|other| is_ally(&other.player)).count() <= 1;
        match self.keep_dead {
            Some(keeps) => Ok(!keeps),
            None => Ok(!self.is_modded && is_alone() && round.status(seat)?.out),
        }
    }
}

/// To a match, an agent is a human: somebody whose buttons come from outside.
fn seat_agent(request: &mut SeatRequest) -> Result<()> {
    ensure!(!request.is_human(), "a human needs a window: write `{AGENT}` for a seat that Python steers");
    request.is_named = true;
    if request.who.as_os_str().eq_ignore_ascii_case(AGENT) {
        request.who = SeatRequest::HUMAN.into();
        request.name.get_or_insert_with(|| AGENT.to_owned());
    }
    Ok(())
}
