//! What agents are set to play.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Player, Seat};
use serde::{Deserialize, Serialize};

use crate::matches::{Audience, Loader, Match, Plan, Playable, Request, SeatRequest};
use crate::observation::{MOST_REPEATS, Observer};
use crate::plugin::Round;
use crate::system::Output;
use crate::wording::unknown;

/// The `who` of a seat that is steered from outside.
const AGENT: &str = "agent";

/// A task as the user wrote it. The manual's page on training says what each field means.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
    pub events: Option<bool>,
}

/// Those that a reset may change.
#[derive(Debug, Deserialize)]
#[expect(missing_docs)]
pub struct Changes {
    pub players: Option<Vec<String>>,
    pub arena: Option<PathBuf>,
    pub rules: Option<RuleValues>,
}

/// Gives the replay of the match with a seed somewhere to go.
pub type Recorder = Arc<dyn Fn(u64) -> Result<Output> + Send + Sync>;

/// The same with every name looked up and every file read.
pub struct Task {
    /// The agents are its humans.
    pub plan: Plan,
    /// The agents'.
    pub seats: Vec<Seat>,
    /// It has no arrays if the agents read their views.
    pub observer: Observer,
    /// What it was first made from. The plan has what resets have changed since.
    pub settings: Settings,
    /// Who was asked for in each seat.
    pub(super) players: Vec<SeatRequest>,
    pub(super) record: Option<Recorder>,
    pub(super) is_modded: bool,
}

impl Task {
    /// `playable` is what the settings' game stands for. Refuses those that no match could be made from.
    pub fn new(
        settings: Settings,
        playable: Playable,
        record: Option<Recorder>,
        loader: &dyn Loader,
    ) -> Result<Self> {
        let Settings { arena, mods, scoring, repeat, rounds, .. } = settings.clone();
        ensure!((1..=MOST_REPEATS).contains(&repeat), "repeat is from 1 to {MOST_REPEATS}, not {repeat}");
        ensure!(rounds > 0, "rounds is at least 1");
        let players = match &settings.players[..] {
            [] => usual_players(&playable)?,
            written => read_players(written)?,
        };
        let is_modded = !mods.is_empty() || scoring.is_some() || playable.file.is_modded();
        let request = Request {
            players: players.clone(),
            arena,
            mods,
            scoring,
            rounds: Some(rounds),
            ..Request::default()
        };
        let mut plan = request.plan(playable, Audience::Window, loader)?;
        set_rules(&mut plan, &settings.rules)?;
        Self::of_plan(plan, settings, players, record, is_modded)
    }

    pub(super) fn of_plan(
        mut plan: Plan,
        settings: Settings,
        players: Vec<SeatRequest>,
        record: Option<Recorder>,
        is_modded: bool,
    ) -> Result<Self> {
        plan.plugin = Match::game_with_buttons(&plan)?;
        let seats: Vec<_> = plan.humans().map(|(seat, _)| seat).collect();
        ensure!(!seats.is_empty(), "none of the players is `{AGENT}`, so there is no seat to steer");
        let observer = match settings.observation.as_str() {
            "arrays" | "flat" => Observer::of(&plan.plugin.info)?,
            "picture" => Observer::of_picture(),
            "view" => Observer::default(),
            other => return Err(unknown("observation", other, ["arrays", "flat", "picture", "view"])),
        };
        Ok(Self { plan, seats, observer, settings, players, record, is_modded })
    }

    /// The same with other players, another arena or more rules, and at most so many seats. Nothing else is read again.
    pub fn changed(&self, changes: Changes, most_seats: Option<usize>, loader: &dyn Loader) -> Result<Self> {
        let (mut plan, mut players) = (self.plan.clone(), self.players.clone());
        if let Some(written) = changes.players {
            players = read_players(&written)?;
            let request = Request { players: players.clone(), ..Request::default() };
            plan.seats = request.plan(plan.plugin.clone(), Audience::Remote, loader)?.seats;
        }
        if let Some(arena) = changes.arena {
            plan.arena = plan.plugin.content.arena(&arena, Path::new(""))?;
        }
        set_rules(&mut plan, &changes.rules.unwrap_or_default())?;
        let changed =
            Self::of_plan(plan, self.settings.clone(), players, self.record.clone(), self.is_modded)?;
        let sides =
            |task: &Self| Vec::from_iter(task.seats.iter().map(|&seat| task.player(seat).side.clone()));
        ensure!(
            sides(&changed) == sides(self),
            "that would change the spaces: keep the agents, their sides and their order"
        );
        ensure!(
            changed.plan.plugin.info.actions == self.plan.plugin.info.actions,
            "that would change the action space"
        );
        let (seats, most) = (changed.plan.seats.len(), most_seats.unwrap_or(usize::MAX));
        ensure!(
            seats <= most,
            "that would change the space of state(), which has {most} seats: begin with the largest table"
        );
        Ok(changed)
    }

    /// Who sits in a seat.
    pub fn player(&self, seat: Seat) -> &Player {
        &self.plan.seats[seat.index()].player
    }

    /// A mod may bring the dead back or give them points, and so may a game, and their side may still win.
    pub(super) fn ends_with_death(&self, round: &dyn Round, seat: Seat) -> Result<bool> {
        let me = self.player(seat);
        let is_ally = |other: &Player| other.is_team_mate(me) || (me.side.is_some() && other.side == me.side);
        let is_alone = || self.plan.seats.iter().filter(|other| is_ally(&other.player)).nth(1).is_none();
        match self.settings.keep_dead {
            Some(keeps) => Ok(!keeps),
            None => Ok(!self.is_modded && is_alone() && round.status(seat)?.out),
        }
    }
}

fn set_rules(plan: &mut Plan, rules: &RuleValues) -> Result<()> {
    rules
        .iter()
        .try_for_each(|(name, value)| plan.set(name, value).with_context(|| format!("rules[\"{name}\"]")))
}

fn read_players(written: &[String]) -> Result<Vec<SeatRequest>> {
    let named = |request| seat_agent(SeatRequest { is_named: true, ..request });
    let read = |text: &String| text.parse().and_then(named).with_context(|| format!("the player '{text}'"));
    written.iter().map(read).collect()
}

/// The table, with agents for its humans, or else in its first chair.
fn usual_players(Playable { game, file }: &Playable) -> Result<Vec<SeatRequest>> {
    let mut players = file.table(game);
    let has_humans = players.iter().any(SeatRequest::is_human);
    for (index, chair) in players.iter_mut().enumerate() {
        if chair.is_human() || (index == 0 && !has_humans) {
            chair.give_to(AGENT, None);
        }
    }
    players.into_iter().map(seat_agent).collect()
}

/// To a match, an agent is a human: somebody whose buttons come from outside.
fn seat_agent(mut request: SeatRequest) -> Result<SeatRequest> {
    ensure!(!request.is_human(), "a human needs a window: write `{AGENT}` for a seat that Python steers");
    if request.who.as_os_str().eq_ignore_ascii_case(AGENT) {
        request.who = SeatRequest::HUMAN.into();
        request.name.get_or_insert_with(|| AGENT.to_owned());
    }
    Ok(request)
}
