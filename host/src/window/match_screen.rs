//! A match in the window: its pace and its keys.

mod drawing;
mod menus;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::{Image, Seat};

use self::menus::Detour;
use super::board::Board;
use super::keyboard::Keyboard;
use super::menu::Menu;
use super::scoreboard::Scoreboard;
use super::watcher::Watcher;
use super::{Controls, Input, Key, Screen, Venue, Wish, overlays};
use crate::matches::{Match, Phase, Report, Scheduler};
use crate::sound::Soundtrack;
use crate::stderr::warn;

const COUNTDOWN: Duration = Duration::from_secs(3);
const RESULT_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Act {
    /// With the time that is left.
    Countdown(Duration),
    Play,
    /// With the time that is left.
    RoundResult(Duration),
    MatchResult,
    Closed,
}

pub struct MatchScreen {
    game: Match,
    venue: Venue,
    soundtrack: Soundtrack,
    controls: Controls,
    /// Whether a new build has other buttons than the controls were made for.
    needs_new_keys: bool,
    /// Where this match is being kept.
    replay: Option<PathBuf>,
    act: Act,
    scheduler: Scheduler,
    keyboard: Keyboard,
    watcher: Watcher,
    menu: Option<Menu>,
    detour: Option<Detour>,
    /// The bot whose eyes the board is seen through, as an index into the match's bots.
    inspected: Option<usize>,
    /// The serial of the latest banner, and the seconds since it was made.
    banner: (u64, f32),
    board: Board,
    scoreboard: Scoreboard,
}

impl MatchScreen {
    pub fn new(game: Match, controls: &Controls, venue: Venue) -> Result<Self> {
        let mut screen = Self {
            keyboard: Keyboard::new(controls, game.plan())?,
            soundtrack: soundtrack(&game),
            game,
            venue,
            controls: controls.clone(),
            needs_new_keys: false,
            replay: None,
            act: Act::Play,
            scheduler: Scheduler::default(),
            watcher: Watcher::default(),
            menu: None,
            detour: None,
            inspected: None,
            banner: (0, 0.0),
            board: Board::default(),
            scoreboard: Scoreboard::default(),
        };
        if screen.game.phase() == Phase::Playing {
            screen.open_round();
        } else {
            screen.begin_match()?;
        }
        Ok(screen)
    }

    pub fn game(&self) -> &Match {
        &self.game
    }

    /// The result of the last match that was played to its end, or else of the one cut short.
    pub fn finish(&mut self) -> Result<Report> {
        self.venue.speaker.hush();
        self.game.result()
    }

    /// What is wrong with the files that were saved during the match.
    pub fn errors(&self) -> impl Iterator<Item = &str> {
        self.watcher.errors()
    }

    fn begin_match(&mut self) -> Result<()> {
        // A folder that can't be written to is no reason not to play.
        let kept = self.venue.shelf().map(|shelf| shelf.record(&mut self.game));
        self.replay = kept.and_then(|kept| kept.inspect_err(|error| warn(error)).ok());
        (self.banner, self.menu) = ((0, 0.0), None);
        self.next_round()
    }

    fn next_round(&mut self) -> Result<()> {
        self.restart(Watcher::start_round)
    }

    /// Has the watcher start a round, which may bring another build of the game.
    fn restart(&mut self, start: impl FnOnce(&mut Watcher, &mut Match) -> Result<()>) -> Result<()> {
        let before = self.game.plan().plugin.clone();
        start(&mut self.watcher, &mut self.game)?;
        let plugin = self.game.plan().plugin.clone();
        if !Arc::ptr_eq(&plugin, &before) {
            (self.soundtrack, self.scoreboard) = (soundtrack(&self.game), Scoreboard::default());
        }
        self.needs_new_keys |= plugin.info.buttons != before.info.buttons;
        if self.needs_new_keys {
            let loaded = Controls::load(&plugin, None).and_then(|controls| {
                (self.keyboard, self.controls) = (Keyboard::new(&controls, self.game.plan())?, controls);
                Ok(())
            });
            self.needs_new_keys = loaded.is_err();
            self.watcher.note("the keys", loaded);
        }
        self.open_round();
        Ok(())
    }

    fn open_round(&mut self) {
        self.act = if self.keyboard.humans.is_empty() { Act::Play } else { Act::Countdown(COUNTDOWN) };
    }

    /// Moves on from whatever is being waited for.
    fn proceed(&mut self) -> Result<()> {
        match (self.act, self.game.phase()) {
            (Act::Countdown(_), _) => {
                self.keyboard.forget_taps();
                self.act = Act::Play;
            }
            // A set number of rounds is a job, which ends by itself.
            (Act::RoundResult(_), Phase::Over) if self.game.plan().rounds.is_some() => self.act = Act::Closed,
            (Act::RoundResult(_), Phase::Over) => {
                self.act = Act::MatchResult;
                self.open_menu();
            }
            (Act::RoundResult(_), _) => self.next_round()?,
            (Act::MatchResult, _) => {
                self.game.rematch()?;
                self.begin_match()?;
            }
            (Act::Play | Act::Closed, _) => {}
        }
        Ok(())
    }

    fn press(&mut self, key: Key) -> Result<()> {
        let paused = self.scheduler.is_paused();
        match key {
            Key::Escape => {
                self.scheduler.set_paused(true);
                self.open_menu();
            }
            Key::Enter | Key::NumpadEnter | Key::Pause | Key::F5 if paused => self.resume(),
            Key::Enter | Key::NumpadEnter => self.proceed()?,
            Key::Pause | Key::F5 => self.scheduler.set_paused(true),
            Key::F6 => {
                self.proceed()?;
                if self.menu.is_none() {
                    self.scheduler.step();
                }
            }
            Key::F7 => self.scheduler.change_speed(-1),
            Key::F8 => self.scheduler.change_speed(1),
            Key::Tab => {
                let next = self.inspected.map_or(0, |index| index + 1);
                self.inspected = (next < self.game.bots().len()).then_some(next);
            }
            _ => self.keyboard.press(key),
        }
        Ok(())
    }

    fn resume(&mut self) {
        self.scheduler.set_paused(false);
        self.keyboard.forget_taps();
        self.menu = None;
    }

    /// Plays the ticks that are due, and says whether there were any.
    fn play(&mut self, elapsed: Duration) -> Result<bool> {
        for (index, seated) in self.game.bots().iter().enumerate() {
            seated.bot.watch(self.inspected == Some(index));
        }
        let due = self.scheduler.advance(elapsed, self.game.table().stage()?.tick);
        for _ in 0..due {
            if self.game.phase() != Phase::Playing {
                break;
            }
            for (seat, buttons) in self.keyboard.take_buttons() {
                self.game.hold(seat, buttons)?;
            }
            if let Err(failure) = self.game.tick() {
                self.restart(|watcher, game| watcher.recover(game, failure))?;
                break;
            }
            self.soundtrack.follow(&self.game, &self.venue.speaker);
        }
        if self.game.is_out_of_ticks() {
            self.act = Act::Closed;
        } else if self.game.phase() != Phase::Playing {
            self.act = Act::RoundResult(RESULT_TIME);
        }
        Ok(due > 0)
    }

    fn age_banner(&mut self, elapsed: Duration) {
        let (latest, (seen, age)) =
            (self.game.table().banner().map_or(0, |banner| banner.serial), self.banner);
        self.banner = (latest, if latest == seen { age + elapsed.as_secs_f32() } else { 0.0 });
    }

    /// The inspected bot, else the humans. Once none of them is left to play, all is shown.
    fn eyes(&self) -> Result<Vec<Seat>> {
        if let Some(index) = self.inspected {
            return Ok(vec![self.game.bots()[index].seat]);
        }
        let mut eyes = Vec::new();
        for (seat, _) in self.keyboard.humans.iter().filter(|_| self.game.phase() == Phase::Playing) {
            eyes.extend(self.game.table().round()?.is_alive(*seat)?.then_some(*seat));
        }
        Ok(eyes)
    }
}

/// Broken sounds are no reason not to play.
fn soundtrack(game: &Match) -> Soundtrack {
    Soundtrack::load(&game.plan().plugin).inspect_err(|error| warn(error)).unwrap_or_default()
}

impl Screen for MatchScreen {
    fn input(&mut self, input: Input) -> Result<()> {
        self.venue.input(input);
        if let Some(detour) = &mut self.detour {
            return detour.screen().input(input);
        }
        match input {
            Input::Pressed(Key::Escape) if self.act == Act::MatchResult => self.act = Act::Closed,
            // Two friends who both reach for Esc must not lose their match.
            Input::Pressed(Key::Escape) if self.menu.is_some() => self.resume(),
            Input::Pressed(key) if self.menu.is_none() => self.press(key)?,
            Input::Released(key) => self.keyboard.release(key),
            Input::FocusLost => {
                self.keyboard.release_all();
                // With only bots playing, the writer is probably off editing one of them.
                if !self.keyboard.humans.is_empty() && self.act != Act::MatchResult {
                    self.scheduler.set_paused(true);
                }
            }
            _ => self.work_menu(input)?,
        }
        Ok(())
    }

    fn update(&mut self, elapsed: Duration) -> Result<Wish> {
        match self.detour.as_mut().map(|detour| detour.screen().update(elapsed)).transpose()? {
            Some(Wish::Close) => return self.end_detour().map(|()| Wish::Redraw),
            Some(wish) => return Ok(wish),
            None => {}
        }
        if self.act != Act::Play || self.scheduler.is_paused() {
            self.venue.speaker.hush();
        }
        let mut changed = self.watcher.poll(elapsed, &mut self.game);
        let passed = if self.scheduler.is_paused() { Duration::ZERO } else { elapsed };
        let waited = passed.mul_f64(self.scheduler.speed().max(1.0));
        match &mut self.act {
            Act::Play => changed |= self.play(elapsed)?,
            Act::Countdown(left) | Act::RoundResult(left) if *left > waited => *left -= waited,
            Act::Countdown(_) | Act::RoundResult(_) => self.proceed()?,
            Act::MatchResult | Act::Closed => {}
        }
        let banner_was_showing = self.banner.1 < overlays::BANNER_SECONDS;
        self.age_banner(passed);
        let is_still = self.scheduler.is_paused() || (self.act == Act::MatchResult && !banner_was_showing);
        Ok(match self.act {
            Act::Closed => Wish::Close,
            _ if !is_still => Wish::Animate,
            _ if changed || self.act == Act::MatchResult => Wish::Redraw,
            _ => Wish::Rest,
        })
    }

    fn draw(&mut self, frame: &mut Image) -> Result<()> {
        if let Some(detour) = &mut self.detour {
            return detour.screen().draw(frame);
        }
        match self.compose(&mut super::theme::canvas(frame)) {
            Err(failure) if self.game.phase() == Phase::Playing => {
                self.restart(|watcher, game| watcher.recover(game, failure))
            }
            drawn => drawn,
        }
    }
}
