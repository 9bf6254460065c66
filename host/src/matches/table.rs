//! What a match's inputs act on: the round, the seats and the scores.

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::description::RoundSetup;
use cabinet_sdk::{Buttons, Places, Player, Seat, Stage};
use serde::{Deserialize, Serialize};

use super::journal::{Journal, Record};
use crate::plugin::{Events, Plugin, Round};
use crate::script::{Points, Referee, Ruling};

const NO_ROUND: &str = "there is no round yet";

/// An input to a match. Every one passes [`Table::apply`], which can record it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Round { number: u32, setup: RoundSetup, scores: Vec<Points> },
    Join(Seat, Player),
    Leave(Seat),
    Hold(Seat, Buttons),
    Ruling(Ruling),
}

/// Somebody in a seat.
#[derive(Clone, Debug)]
pub struct Sitter {
    pub player: Player,
    pub score: Points,
    /// The seat is then free to be given out again.
    pub has_left: bool,
}

impl Sitter {
    pub fn new(player: Player) -> Self {
        Self { player, score: Points::default(), has_left: false }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Banner {
    pub text: String,
    pub seat: Option<Seat>,
    /// Counts the match's banners, so that a repeated one shows again.
    pub serial: u64,
    /// The ticks that its round had played by then.
    pub tick: u64,
}

pub struct Table {
    plugin: Arc<Plugin>,
    sitters: Vec<Sitter>,
    held: Vec<Buttons>,
    /// Shared with the bots, whose queries read it.
    round: Option<(Rc<RefCell<Round>>, Stage)>,
    round_number: u32,
    tick: u64,
    warnings: Vec<cabinet_sdk::Error>,
    /// Those that the mods have yet to hear.
    events: Events,
    ruled_places: Option<Places>,
    ended: bool,
    banner: Option<Banner>,
    finished: bool,
    pub(super) journal: Option<Journal>,
}

impl Table {
    pub(super) fn new(plugin: Arc<Plugin>, players: impl Iterator<Item = Player>) -> Self {
        Self {
            plugin,
            sitters: players.map(Sitter::new).collect(),
            held: Vec::new(),
            round: None,
            round_number: 0,
            tick: 0,
            warnings: Vec::new(),
            events: Events::default(),
            ruled_places: None,
            ended: false,
            banner: None,
            finished: false,
            journal: None,
        }
    }

    pub fn plugin(&self) -> &Arc<Plugin> {
        &self.plugin
    }

    pub fn sitters(&self) -> impl Iterator<Item = (Seat, &Sitter)> {
        Seat::all().zip(&self.sitters).filter(|(_, sitter)| !sitter.has_left)
    }

    pub fn sitter(&self, seat: Seat) -> Result<&Sitter> {
        self.sitters
            .get(seat.index())
            .filter(|sitter| !sitter.has_left)
            .with_context(|| format!("there is no seat {seat}"))
    }

    pub fn players(&self) -> Vec<(Seat, Player)> {
        self.sitters().map(|(seat, sitter)| (seat, sitter.player.clone())).collect()
    }

    pub fn held(&self) -> &[Buttons] {
        &self.held
    }

    /// The round under way, or the one that has just ended.
    pub fn round(&self) -> Result<Ref<'_, Round>> {
        Ok(self.round.as_ref().context(NO_ROUND)?.0.borrow())
    }

    pub fn stage(&self) -> Result<Stage> {
        Ok(self.round.as_ref().context(NO_ROUND)?.1)
    }

    pub fn round_number(&self) -> u32 {
        self.round_number
    }

    /// The ticks played in this round.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The latest banner.
    pub fn banner(&self) -> Option<&Banner> {
        self.banner.as_ref()
    }

    /// An event may name a seat that was left, whose trail or bomb is still there.
    fn past_or_present(&self, seat: Seat) -> Result<&Sitter> {
        self.sitters.get(seat.index()).with_context(|| format!("there is no seat {seat}"))
    }

    /// Everyone by seat, with those who have left.
    pub(super) fn all_sitters(&self) -> &[Sitter] {
        &self.sitters
    }

    pub(super) fn scores(&self) -> Vec<Points> {
        self.sitters.iter().map(|sitter| sitter.score).collect()
    }

    /// Only for between rounds: the next round's entry is what records them.
    pub(super) fn set_scores(&mut self, scores: &[Points]) {
        self.sitters.iter_mut().zip(scores).for_each(|(sitter, score)| sitter.score = *score);
    }

    /// Puts the last round away, and makes the next with this build.
    pub(super) fn change_game(&mut self, plugin: Arc<Plugin>) {
        self.clear();
        self.plugin = plugin;
    }

    pub(super) fn free_seat(&self) -> Seat {
        Seat::from_index(self.sitters.iter().take_while(|sitter| !sitter.has_left).count())
    }

    /// Puts the last round away, and seats these for the next.
    pub(super) fn reseat(&mut self, sitters: Vec<Sitter>) {
        self.clear();
        self.sitters = sitters;
    }

    pub(super) fn shared_round(&self) -> Result<Rc<RefCell<Round>>> {
        Ok(self.round.as_ref().context(NO_ROUND)?.0.clone())
    }

    pub(super) fn warnings(&self) -> &[cabinet_sdk::Error] {
        &self.warnings
    }

    pub(super) fn is_finished(&self) -> bool {
        self.finished
    }

    /// The places, if the round is now over.
    pub(super) fn conclude(&mut self) -> Result<Option<Places>> {
        let outcome =
            self.ruled_places.clone().map_or_else(|| self.round()?.outcome(), |places| Ok(Some(places)))?;
        self.ended = outcome.is_some();
        Ok(outcome)
    }

    pub(super) fn take_events(&mut self) -> Result<Option<Events>> {
        if self.events.is_empty() {
            return Ok(None);
        }
        let events = std::mem::take(&mut self.events);
        self.note(|| Record::Events(events.clone())).map(|()| Some(events))
    }

    pub(super) fn note(&mut self, record: impl FnOnce() -> Record) -> Result<()> {
        self.journal.as_mut().map_or(Ok(()), |journal| journal.note(&record()))
    }

    /// The same table with a round of its own, and no journal.
    pub(super) fn copy(&self) -> Result<Self> {
        Ok(Self {
            plugin: self.plugin.clone(),
            sitters: self.sitters.clone(),
            held: self.held.clone(),
            round: Some((Rc::new(RefCell::new(self.round()?.copy()?)), self.stage()?)),
            warnings: Vec::new(),
            events: self.events.clone(),
            ruled_places: self.ruled_places.clone(),
            banner: self.banner.clone(),
            journal: None,
            ..*self
        })
    }

    /// Puts the last round away.
    pub(super) fn clear(&mut self) {
        (self.round, self.ruled_places, self.ended) = (None, None, false);
        self.events.clear();
    }

    pub(super) fn hold(&mut self, seat: Seat, buttons: Buttons) -> Result<()> {
        if self.held.get(seat.index()) == Some(&buttons) {
            Ok(())
        } else {
            self.apply(Entry::Hold(seat, buttons))
        }
    }

    pub(super) fn apply(&mut self, entry: Entry) -> Result<()> {
        self.change(&entry)?;
        self.note(|| Record::Entry(entry))
    }

    fn change(&mut self, entry: &Entry) -> Result<()> {
        match entry {
            Entry::Round { number, setup, scores } => {
                self.set_scores(scores);
                self.begin(*number, setup)
            }
            Entry::Join(seat, player) => self.join(*seat, player),
            Entry::Leave(seat) => {
                self.sitter(*seat)?;
                round_mut(&self.round)?.leave(*seat)?;
                (self.sitters[seat.index()].has_left, self.held[seat.index()]) = (true, Buttons::NONE);
                Ok(())
            }
            Entry::Hold(seat, buttons) => {
                *self.held.get_mut(seat.index()).with_context(|| format!("there is no seat {seat}"))? =
                    *buttons;
                Ok(())
            }
            Entry::Ruling(ruling) => self.carry_out(ruling),
        }
    }

    pub(super) fn advance(&mut self) -> Result<()> {
        self.journal.as_mut().map_or(Ok(()), Journal::tick)?;
        self.tick += 1;
        let ticked = round_mut(&self.round)?.tick(&self.held, &mut self.events);
        ticked.with_context(|| format!("{} failed in tick {}", self.plugin.source, self.tick))
    }

    pub(super) fn release_one_shots(&mut self) {
        let lasting = !self.plugin.info.one_shot;
        self.held.iter_mut().for_each(|held| *held = *held & lasting);
    }

    fn begin(&mut self, number: u32, setup: &RoundSetup) -> Result<()> {
        self.clear();
        let (round, warnings) = Round::new(&self.plugin, setup)?;
        let stage = round.stage()?;
        self.round = Some((Rc::new(RefCell::new(round)), stage));
        self.held = vec![Buttons::NONE; self.sitters.len()];
        (self.round_number, self.tick, self.warnings) = (number, 0, warnings);
        Ok(())
    }

    fn join(&mut self, seat: Seat, player: &Player) -> Result<()> {
        let most = self.plugin.info.max_seats;
        ensure!(seat == self.free_seat() && seat.number() <= most, "the table is full, with {most} players");
        round_mut(&self.round)?.join(seat, player)?;
        match self.sitters.get_mut(seat.index()) {
            Some(sitter) => *sitter = Sitter::new(player.clone()),
            None => self.sitters.push(Sitter::new(player.clone())),
        }
        self.held.resize(self.sitters.len(), Buttons::NONE);
        Ok(())
    }

    fn carry_out(&mut self, ruling: &Ruling) -> Result<()> {
        match ruling {
            Ruling::Command(_) if self.ended => bail!("the round is over, so it takes no more commands"),
            Ruling::Command(command) => round_mut(&self.round)?.command(command, &mut self.events)?,
            Ruling::Score(seat, points) => {
                let total = self.past_or_present(*seat)?.score.0 + points.0;
                ensure!(total.abs() <= Points::MOST, "a score must stay within {:e} of 0", Points::MOST);
                self.sitters[seat.index()].score = Points(total);
            }
            Ruling::Banner(text, seat) => {
                seat.map(|seat| self.past_or_present(seat)).transpose()?;
                let serial = self.banner.as_ref().map_or(0, |banner| banner.serial) + 1;
                self.banner = Some(Banner { text: text.clone(), seat: *seat, serial, tick: self.tick });
            }
            Ruling::EndRound(places) => {
                ensure!(self.round.is_some(), NO_ROUND);
                let given =
                    Seat::all().zip(&places.0).filter(|(_, place)| place.is_some()).map(|(seat, _)| seat);
                let seats = self.sitters().count();
                let is_whole = given.eq(self.sitters().map(|(seat, _)| seat));
                ensure!(is_whole, "end_round needs one place for each of the {seats} seats");
                let rank =
                    |place| 1 + places.0.iter().flatten().filter(|other| **other < place).count() as u32;
                let ranked =
                    (0..self.sitters.len()).map(|index| places.0.get(index).copied().flatten().map(rank));
                self.ruled_places.get_or_insert(Places(ranked.collect()));
            }
            Ruling::Finish => self.finished = true,
        }
        Ok(())
    }
}

fn round_mut(round: &Option<(Rc<RefCell<Round>>, Stage)>) -> Result<RefMut<'_, Round>> {
    Ok(round.as_ref().context(NO_ROUND)?.0.borrow_mut())
}

impl Referee for Table {
    fn round(&self) -> Option<(Rc<RefCell<Round>>, f64)> {
        self.round.as_ref().map(|(round, stage)| (round.clone(), stage.tick.as_secs_f64()))
    }

    fn score(&self, seat: Seat) -> Result<Points> {
        Ok(self.past_or_present(seat)?.score)
    }

    fn rule(&mut self, ruling: Ruling) -> Result<()> {
        self.apply(Entry::Ruling(ruling))
    }
}
