//! A match in the window: its keys, and what follows each round.

mod drawing;
mod menus;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use cabinet_engine::matches::{Match, Phase};
use cabinet_engine::pacing::{COUNTDOWN, Pace, Pacer};
use cabinet_engine::reload::HotReload;
use cabinet_engine::report::Report;
use cabinet_sdk::{Image, Seat};

use self::menus::Detour;
use super::board::Board;
use super::keyboard::Keyboard;
use super::menu::Menu;
use super::scoreboard::Scoreboard;
use super::{AppContext, Controls, Flow, Input, Key, Screen, overlays};
use crate::sound::Soundtrack;
use crate::stderr::warn;

pub struct MatchScreen {
    match_: Match,
    app: AppContext,
    soundtrack: Soundtrack,
    controls: Controls,
    /// Whether a new build has other buttons than the controls were made for.
    needs_new_keys: bool,
    /// Where this match is being kept.
    replay: Option<PathBuf>,
    pacer: Pacer,
    is_closed: bool,
    keyboard: Keyboard,
    reload: HotReload,
    menu: Option<Menu>,
    detour: Option<Detour>,
    /// The bot whose eyes the board is seen through, as an index into the match's bots.
    inspected: Option<usize>,
    board: Board,
    scoreboard: Scoreboard,
}

impl MatchScreen {
    pub fn new(match_: Match, controls: &Controls, app: AppContext) -> Result<Self> {
        let mut screen = Self {
            keyboard: Keyboard::new(controls, match_.plan())?,
            soundtrack: soundtrack(&match_),
            match_,
            app,
            controls: controls.clone(),
            needs_new_keys: false,
            replay: None,
            pacer: Pacer::default(),
            is_closed: false,
            reload: HotReload::default(),
            menu: None,
            detour: None,
            inspected: None,
            board: Board::default(),
            scoreboard: Scoreboard::default(),
        };
        if screen.match_.phase() == Phase::Playing {
            screen.open_round();
        } else {
            screen.begin_match()?;
        }
        Ok(screen)
    }

    pub fn match_(&self) -> &Match {
        &self.match_
    }

    /// The result of the last match that was played to its end, or else of the one cut short.
    pub fn finish(&mut self) -> Result<Report> {
        self.app.speaker.hush();
        self.match_.result()
    }

    /// What is wrong with the files that were saved during the match.
    pub fn errors(&self) -> impl Iterator<Item = &str> {
        self.reload.errors()
    }

    fn begin_match(&mut self) -> Result<()> {
        // A folder that can't be written to is no reason not to play.
        let kept = self.app.recent_replays().map(|recent| recent.record(&mut self.match_));
        self.replay = kept.and_then(|kept| kept.inspect_err(|error| warn(error)).ok());
        self.menu = None;
        self.next_round()
    }

    fn next_round(&mut self) -> Result<()> {
        self.restart(HotReload::start_round)
    }

    /// Has hot reload start a round, which may bring another build of the game.
    fn restart(&mut self, start: impl FnOnce(&mut HotReload, &mut Match) -> Result<()>) -> Result<()> {
        let before = self.match_.plan().plugin.clone();
        start(&mut self.reload, &mut self.match_)?;
        let plugin = self.match_.plan().plugin.clone();
        if !Arc::ptr_eq(&plugin, &before) {
            (self.soundtrack, self.scoreboard) = (soundtrack(&self.match_), Scoreboard::default());
        }
        self.needs_new_keys |= plugin.info.buttons != before.info.buttons;
        if self.needs_new_keys {
            let loaded = Controls::load(&plugin, None).and_then(|controls| {
                (self.keyboard, self.controls) = (Keyboard::new(&controls, self.match_.plan())?, controls);
                Ok(())
            });
            self.needs_new_keys = loaded.is_err();
            self.reload.note("the keys", loaded);
        }
        self.open_round();
        Ok(())
    }

    fn open_round(&mut self) {
        self.pacer.open_round(if self.keyboard.humans.is_empty() { Duration::ZERO } else { COUNTDOWN });
    }

    /// Whether the match is over, and its winner on show.
    fn shows_winner(&self) -> bool {
        self.pacer.pace() == Pace::Idle && self.match_.phase() == Phase::Over
    }

    /// Cuts short whatever is being waited for.
    fn skip(&mut self) -> Result<()> {
        if self.pacer.pace() != Pace::Play {
            self.keyboard.forget_taps();
        }
        self.pacer.skip();
        self.move_on()
    }

    /// Goes on from a round's result, once that has had its time.
    fn move_on(&mut self) -> Result<()> {
        match self.match_.phase() {
            _ if self.pacer.pace() != Pace::Idle => {}
            // A set number of rounds is a job, which ends by itself.
            Phase::Over if self.match_.plan().rounds.is_some() => self.is_closed = true,
            Phase::Over => _ = self.menu.get_or_insert_default(),
            _ => self.next_round()?,
        }
        Ok(())
    }

    fn press(&mut self, key: Key) -> Result<()> {
        let paused = self.pacer.scheduler.is_paused();
        match key {
            Key::Escape => {
                self.pacer.scheduler.set_paused(true);
                self.open_menu();
            }
            Key::Enter | Key::NumpadEnter | Key::Pause | Key::F5 if paused => self.resume(),
            Key::Enter | Key::NumpadEnter => self.skip()?,
            Key::Pause | Key::F5 => self.pacer.scheduler.set_paused(true),
            Key::F6 => {
                self.skip()?;
                if self.menu.is_none() {
                    self.pacer.scheduler.step();
                }
            }
            Key::F7 => self.pacer.scheduler.change_speed(-1),
            Key::F8 => self.pacer.scheduler.change_speed(1),
            Key::Tab => {
                let next = self.inspected.map_or(0, |index| index + 1);
                self.inspected = (next < self.match_.bots().len()).then_some(next);
            }
            _ => self.keyboard.press(key),
        }
        Ok(())
    }

    fn resume(&mut self) {
        self.pacer.scheduler.set_paused(false);
        self.keyboard.forget_taps();
        self.menu = None;
    }

    /// Lets time pass in the match, and says whether any tick was played.
    fn play(&mut self, elapsed: Duration) -> Result<bool> {
        self.match_.watch(self.inspected.map(|index| self.match_.bots()[index].seat));
        let follow = |match_: &Match| self.soundtrack.follow(match_, &self.app.speaker);
        let played = self.pacer.advance(elapsed, &mut self.match_, &mut self.keyboard.inputs(), follow);
        let has_ticked = played.or_else(|failure| self.recover(failure).map(|()| true))?;
        self.is_closed |= self.match_.is_out_of_ticks();
        self.move_on().map(|()| has_ticked)
    }

    fn recover(&mut self, failure: anyhow::Error) -> Result<()> {
        self.restart(|reload, match_| reload.recover(match_, failure))
    }

    /// The inspected bot, else the humans. Once none of them is left to play, all is shown.
    fn eyes(&self) -> Result<Vec<Seat>> {
        if let Some(index) = self.inspected {
            return Ok(vec![self.match_.bots()[index].seat]);
        }
        let mut eyes = Vec::new();
        for (seat, _) in self.keyboard.humans.iter().filter(|_| self.match_.phase() == Phase::Playing) {
            eyes.extend(self.match_.state().round()?.is_alive(*seat)?.then_some(*seat));
        }
        Ok(eyes)
    }
}

/// Broken sounds are no reason not to play.
fn soundtrack(match_: &Match) -> Soundtrack {
    Soundtrack::load(&match_.plan().plugin).inspect_err(|error| warn(error)).unwrap_or_default()
}

impl Screen for MatchScreen {
    fn input(&mut self, input: Input) -> Result<()> {
        self.app.input(input);
        if let Some(detour) = &mut self.detour {
            return detour.screen().input(input);
        }
        match input {
            Input::Pressed(Key::Escape) if self.shows_winner() => self.is_closed = true,
            // Two friends who both reach for Esc must not lose their match.
            Input::Pressed(Key::Escape) if self.menu.is_some() => self.resume(),
            Input::Pressed(key) if self.menu.is_none() => self.press(key)?,
            Input::Released(key) => self.keyboard.release(key),
            Input::FocusLost => {
                self.keyboard.release_all();
                // With only bots playing, the writer is probably off editing one of them.
                if !self.keyboard.humans.is_empty() && !self.shows_winner() {
                    self.pacer.scheduler.set_paused(true);
                }
            }
            _ => self.work_menu(input)?,
        }
        Ok(())
    }

    fn update(&mut self, elapsed: Duration) -> Result<Flow> {
        match self.detour.as_mut().map(|detour| detour.screen().update(elapsed)).transpose()? {
            Some(Flow::Close) => return self.end_detour().map(|()| Flow::Redraw),
            Some(flow) => return Ok(flow),
            None => {}
        }
        if self.pacer.pace() != Pace::Play || self.pacer.scheduler.is_paused() {
            self.app.speaker.hush();
        }
        let changed =
            self.reload.poll(elapsed, &mut self.match_) | (!self.is_closed && self.play(elapsed)?);
        let has_banner = self.pacer.banner_age().as_secs_f32() < overlays::BANNER_SECONDS;
        let is_still = self.pacer.scheduler.is_paused() || (self.shows_winner() && !has_banner);
        Ok(match is_still {
            _ if self.is_closed => Flow::Close,
            false => Flow::Animate,
            true if changed || self.shows_winner() => Flow::Redraw,
            true => Flow::Rest,
        })
    }

    fn draw(&mut self, frame: &mut Image) -> Result<()> {
        if let Some(detour) = &mut self.detour {
            return detour.screen().draw(frame);
        }
        match self.compose(&mut super::theme::canvas(frame)) {
            Err(failure) if self.match_.phase() == Phase::Playing => self.recover(failure),
            drawn => drawn,
        }
    }
}
