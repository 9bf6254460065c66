//! A match's state as a value: the round, the seats and the scores.
//!
//! It holds no script and no file, so a replay, a seek or a search can copy it and play on.

mod additions;
mod input;
mod known;
mod points;
mod saving;
pub mod scoreboard;
mod seats;
mod showing;
pub mod standing;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::description::RoundSetup;
use cabinet_sdk::{Buttons, Places, Player, Seat, Stage};
use serde::{Deserialize, Serialize};

pub use additions::{Additions, Shifts};
pub use input::{MatchInput, ModAction, RoundStart, alias};
pub use points::Points;
pub(crate) use seats::ranked;
pub use seats::{PlayerId, SeatState, Seats};

use crate::plots::Reading;
use crate::plugin::{Event, Events, Plugin, Round};

const NO_ROUND: &str = "there is no round yet";

/// A mod's announcement.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Banner {
    /// What it says.
    pub text: String,
    /// The seat whose colour it takes.
    pub seat: Option<Seat>,
    /// Counts the match's banners, so that a repeated one shows again.
    pub serial: u64,
    /// The ticks that its round had played by then.
    pub tick: u64,
}

/// What a match's inputs act on. [`apply`](Self::apply) and [`tick`](Self::tick) move it on, and
/// [`conclude`](Self::conclude) ends its rounds.
pub struct MatchState {
    plugin: Arc<Plugin>,
    seats: Seats,
    round: Option<(Box<dyn Round>, Stage)>,
    progress: Progress,
    announcements: Announcements,
    /// What a restarted round goes back to.
    opening_announcements: Announcements,
    counts: Counts,
}

/// How often mods have done things in the whole match, by which a new one is told from an old.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Counts {
    banners: u64,
    marks: u32,
    sounds: BTreeMap<String, u64>,
}

/// How far the latest round has come.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Progress {
    number: u32,
    tick: u64,
    held: Vec<Buttons>,
    /// What counts in the next tick, if a mod has had a say in it.
    filtered: Option<Vec<Buttons>>,
    warnings: Vec<cabinet_sdk::Error>,
    /// Those that nobody has taken yet.
    events: Events,
    /// What a mod has ended the round with.
    ruled_places: Option<Places>,
    places: Option<Places>,
    additions: Additions,
}

/// What mods have said that outlasts a round, beside the scores.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Announcements {
    banner: Option<Banner>,
    is_last_round: bool,
}

impl MatchState {
    /// A match with empty seats and no round.
    pub fn new(plugin: Arc<Plugin>) -> Self {
        let (seats, round, progress, announcements, opening_announcements, counts) = Default::default();
        Self { plugin, seats, round, progress, announcements, opening_announcements, counts }
    }

    /// An exact copy. It fails only if the game does.
    pub fn try_clone(&self) -> Result<Self> {
        self.with_round(|round| round.copy())
    }

    /// A copy with all that the seat can't see drawn afresh from the seed.
    pub fn imagine(&self, seat: Seat, seed: u64) -> Result<Self> {
        self.with_round(|round| round.imagine(seat, seed))
    }

    fn with_round(&self, copy: impl Fn(&dyn Round) -> Result<Box<dyn Round>>) -> Result<Self> {
        let round = self.round.as_ref().map(|(round, stage)| copy(&**round).map(|copy| (copy, *stage)));
        Ok(Self {
            plugin: self.plugin.clone(),
            seats: self.seats.clone(),
            round: round.transpose()?,
            progress: self.progress.clone(),
            announcements: self.announcements.clone(),
            opening_announcements: self.opening_announcements.clone(),
            counts: self.counts.clone(),
        })
    }

    /// The game that is played.
    pub fn plugin(&self) -> &Arc<Plugin> {
        &self.plugin
    }

    /// Who plays, and their scores.
    pub fn seats(&self) -> &Seats {
        &self.seats
    }

    /// The round under way, or the one that has just ended.
    pub fn round(&self) -> Result<&dyn Round> {
        Ok(&*self.round.as_ref().context(NO_ROUND)?.0)
    }

    /// Whether there is one.
    pub fn has_round(&self) -> bool {
        self.round.is_some()
    }

    /// That round's size and pace.
    pub fn stage(&self) -> Result<Stage> {
        Ok(self.round.as_ref().context(NO_ROUND)?.1)
    }

    /// The latest round's number, from 1.
    pub fn round_number(&self) -> u32 {
        self.progress.number
    }

    /// The ticks played in that round.
    pub fn ticks(&self) -> u64 {
        self.progress.tick
    }

    /// What each seat holds.
    pub fn held(&self) -> &[Buttons] {
        &self.progress.held
    }

    /// What will count in the next tick: the same, unless a mod has changed it.
    pub fn counted_buttons(&self) -> &[Buttons] {
        self.progress.filtered.as_ref().unwrap_or(&self.progress.held)
    }

    /// How the round ended, once [`conclude`](Self::conclude) has found that it did.
    pub fn places(&self) -> Option<&Places> {
        self.progress.places.as_ref()
    }

    /// What the game had to say of the round's setup.
    pub fn warnings(&self) -> &[cabinet_sdk::Error] {
        &self.progress.warnings
    }

    /// The latest banner.
    pub fn banner(&self) -> Option<&Banner> {
        self.announcements.banner.as_ref()
    }

    /// What mods have added to the round.
    pub fn additions(&self) -> &Additions {
        &self.progress.additions
    }

    /// How often mods have played each effect in the match.
    pub fn sounds_played(&self) -> &BTreeMap<String, u64> {
        &self.counts.sounds
    }

    /// Whether a mod has called for the match to end with this round.
    pub fn is_last_round(&self) -> bool {
        self.announcements.is_last_round
    }

    /// Takes an input, or refuses it and changes nothing.
    #[inline]
    pub fn apply(&mut self, input: &MatchInput) -> Result<()> {
        match input {
            MatchInput::Round(start) => self.start_round(start),
            MatchInput::Join(seat, player) => self.join(*seat, player),
            MatchInput::Leave(seat) => self.leave(*seat),
            MatchInput::Hold(seat, buttons) => self.hold(*seat, *buttons),
            MatchInput::Mod(action) => self.carry_out(action),
        }
    }

    /// Plays a tick with the held buttons, and lets go of those that last only one.
    pub fn tick(&mut self) -> Result<()> {
        let ((round, _), Progress { tick, held, filtered, events, additions, .. }) =
            (self.round.as_mut().context(NO_ROUND)?, &mut self.progress);
        *tick += 1;
        let mut filtered = filtered.take();
        if !self.plugin.added_buttons.is_empty() {
            let own = self.plugin.own_buttons();
            filtered.get_or_insert_with(|| held.clone()).iter_mut().for_each(|held| *held = *held & own);
        }
        additions.begin_tick();
        round
            .tick(filtered.as_ref().unwrap_or(held), events)
            .with_context(|| format!("{} failed in tick {tick}", self.plugin.source))?;
        let lasting = !self.plugin.info.one_shot;
        held.iter_mut().for_each(|held| *held = *held & lasting);
        self.follow_sides()
    }

    pub(crate) fn take_readings(&mut self) -> Vec<Reading> {
        self.round.as_mut().map(|(round, _)| round.take_readings()).unwrap_or_default()
    }

    /// Whether there are any to [take](Self::take_events).
    pub(crate) fn has_events(&self) -> bool {
        !self.progress.events.is_empty()
    }

    /// What has happened since this was last asked.
    pub fn take_events(&mut self) -> Events {
        std::mem::take(&mut self.progress.events)
    }

    /// Ends the round if the game or a mod says that it is over, and gives its places.
    pub fn conclude(&mut self) -> Result<Option<&Places>> {
        let outcome = match &self.progress.ruled_places {
            Some(ruled) => Some(ruled.clone()),
            None => self.round()?.outcome()?,
        };
        if let Some(places) = outcome.map(|places| self.seats.without_the_absent(places)) {
            self.seats.note_winners(&places.winners());
            self.progress.places = Some(places);
        }
        Ok(self.places())
    }

    /// The input that starts a round from this setup, for those who are seated now.
    pub(crate) fn next_round(&self, number: u32, setup: RoundSetup) -> RoundStart {
        let seats = self.seats.for_next_round();
        let empty = seats.by_seat().iter().filter(|it| it.has_left).map(|it| it.seat).collect();
        let setup = RoundSetup { players: seats.lineup(), ..setup };
        RoundStart { number, setup, seats: Some(seats), scores: Vec::new(), empty, hides_names: false }
    }

    /// One that no mark of this match has had.
    pub(crate) fn next_mark_id(&self) -> u32 {
        self.counts.marks.saturating_add(1)
    }

    pub(crate) fn put_round_away(&mut self) {
        self.seats.restore_sides();
        self.seats.drop_the_born();
        self.round = None;
        self.progress = Progress { number: self.progress.number, ..Progress::default() };
    }

    /// Makes the next round with another build of the game.
    pub(crate) fn change_game(&mut self, plugin: Arc<Plugin>) {
        self.put_round_away();
        self.plugin = plugin;
    }

    /// Remembers the scores and the mods' other announcements, for [`roll_back`](Self::roll_back).
    pub(crate) fn checkpoint(&mut self) {
        self.opening_announcements = self.announcements.clone();
        self.seats.checkpoint();
    }

    /// Drops the round with all that it brought. Whoever has come or gone stays so.
    pub(crate) fn roll_back(&mut self) {
        self.put_round_away();
        self.announcements = self.opening_announcements.clone();
        self.seats.roll_back();
    }

    fn start_round(&mut self, start: &RoundStart) -> Result<()> {
        let (mut round, warnings) = self.plugin.new_round(&start.setup_for_game())?;
        let seats = start.setup.players.len();
        for &seat in &start.empty {
            ensure!(seat.index() < seats, "there is no seat {seat}");
            round.leave(seat)?;
        }
        let stage = round.stage()?;
        match &start.seats {
            Some(given) => {
                ensure!(
                    given.by_seat().len() == seats && given.are_in_order(),
                    "its seats don't fit its players"
                );
                self.seats.clone_from(given);
            }
            None => self.seats.infer_from(&start.setup.players, &start.scores, &start.empty),
        }
        self.round = Some((round, stage));
        let held = vec![Buttons::NONE; seats];
        self.progress = Progress { number: start.number, held, warnings, ..Progress::default() };
        Ok(())
    }

    #[inline]
    pub(crate) fn hold(&mut self, seat: Seat, buttons: Buttons) -> Result<()> {
        let held = self.progress.held.get_mut(seat.index());
        *held.with_context(|| format!("there is no seat {seat}"))? = buttons;
        // In a round that was taken over, a recorded mod may have had its say already.
        self.progress.filtered.iter_mut().for_each(|counted| counted[seat.index()] = buttons);
        Ok(())
    }

    fn join(&mut self, seat: Seat, player: &Player) -> Result<()> {
        let most = self.plugin.info.max_seats;
        ensure!(self.seats.is_free(seat) && seat.number() <= most, "the table is full, with {most} players");
        if let Some((round, _)) = &mut self.round {
            round.join(seat, player)?;
            self.progress.held.resize(self.progress.held.len().max(seat.index() + 1), Buttons::NONE);
        }
        self.seats.join(seat, player);
        self.progress.additions.forget(seat);
        self.progress.filtered = None;
        Ok(())
    }

    fn leave(&mut self, seat: Seat) -> Result<()> {
        self.seats.get(seat)?;
        if let Some((round, _)) = &mut self.round {
            round.leave(seat)?;
            self.progress.held[seat.index()] = Buttons::NONE;
        }
        self.seats.leave(seat);
        Ok(())
    }

    /// Asking costs a call for each seat, and a change comes with an event that has a side or a team.
    #[inline]
    fn follow_sides(&mut self) -> Result<()> {
        let info = &self.plugin.info;
        let tells_of_sides = |event: Event<'_>| {
            // A game in Lua need not declare its events' fields.
            info.events.iter().filter(|kind| kind.name == event.name).any(|kind| {
                kind.fields.is_empty() || kind.fields.iter().any(|it| it.name == "side" || it.name == "team")
            })
        };
        if !info.sides.is_empty() && self.progress.events.iter().flatten().any(tells_of_sides) {
            let (round, _) = self.round.as_ref().context(NO_ROUND)?;
            self.seats.follow_sides(|seat| round.status(seat))?;
        }
        Ok(())
    }

    fn carry_out(&mut self, action: &ModAction) -> Result<()> {
        match action {
            ModAction::Command(_) if self.places().is_some() => {
                bail!("the round is over, so it takes no more commands")
            }
            ModAction::Command(command) => {
                self.round.as_mut().context(NO_ROUND)?.0.command(command, &mut self.progress.events)?;
                self.follow_sides()?;
            }
            ModAction::Birth(seat, parent) => {
                self.round()?;
                // A name would only crowd the board.
                let mut player = self.seats.get(*parent)?.player.clone();
                player.name = seat.to_string();
                self.join(*seat, &player)?;
                self.seats.note_birth(*seat, *parent);
            }
            ModAction::Score(seat, points) => self.seats.add_points(*seat, *points)?,
            ModAction::Banner(text, seat) => {
                seat.map(|seat| self.seats.latest(seat)).transpose()?;
                self.counts.banners += 1;
                self.announcements.banner = Some(Banner {
                    text: text.clone(),
                    seat: *seat,
                    serial: self.counts.banners,
                    tick: self.ticks(),
                });
            }
            ModAction::EndRound(places) => {
                self.round()?;
                let ranked = self.seats.rank(places)?;
                self.progress.ruled_places.get_or_insert(ranked);
            }
            ModAction::Finish => self.announcements.is_last_round = true,
            ModAction::Lose => {
                self.round()?;
                self.progress.ruled_places.get_or_insert(Places::lost(self.progress.held.len()));
            }
            ModAction::Mark(id, mark) => {
                let mut named = mark.iter().flat_map(|mark| mark.seats_named());
                named.try_for_each(|&seat| self.seats.latest(seat).map(drop))?;
                let stage = self.stage()?;
                self.progress.additions.set_mark(*id, mark.as_deref(), &stage)?;
                self.counts.marks = self.counts.marks.max(*id);
            }
            ModAction::Skin(seat, skin) => {
                skin.iter()
                    .flat_map(|it| it.seats_named())
                    .chain([seat])
                    .try_for_each(|&it| self.seats.latest(it).map(drop))?;
                let stage = self.stage()?;
                self.progress.additions.set_skin(*seat, skin.as_deref(), &stage)?;
            }
            ModAction::Sprite(name, sprite) => self.progress.additions.add_sprite(name, sprite)?,
            ModAction::Layer(name, layer) => self.progress.additions.set_layer(name, layer)?,
            ModAction::Cell(layer, index, letter) => {
                self.progress.additions.set_cell(layer, *index, *letter)?
            }
            ModAction::Publish(key, value) => self.progress.additions.publish(key, value.clone())?,
            ModAction::Hud(line, text) => self.progress.additions.set_hud(*line, text),
            ModAction::Badge(seat, name, count) => {
                self.seats.latest(*seat)?;
                self.progress.additions.set_badge(*seat, name, *count)?;
            }
            ModAction::Buttons(seat, buttons) => {
                let Progress { held, filtered, .. } = &mut self.progress;
                let counted = filtered.get_or_insert_with(|| held.clone()).get_mut(seat.index());
                *counted.with_context(|| format!("there is no seat {seat}"))? = *buttons;
            }
            ModAction::Sound(name) => *self.counts.sounds.entry(name.clone()).or_default() += 1,
        }
        Ok(())
    }
}
