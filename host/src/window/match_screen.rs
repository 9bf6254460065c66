//! A match in the window: its keys, and what follows each round.

mod detours;
mod drawing;
mod menus;
mod people;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use cabinet_engine::matches::{Match, Phase};
use cabinet_engine::pacing::{BANNER_TIME, Pace};
use cabinet_engine::plugin::Plugin;
use cabinet_engine::reload::HotReload;
use cabinet_engine::report::Report;
use cabinet_sdk::{Image, Seat};

use self::detours::Detour;
use super::board::Board;
use super::menu::Menu;
use super::scoreboard::ScorePanel;
use super::{AppContext, Controls, Flow, Input, Key, Screen};
use crate::installation::CATALOGUE;
use cabinet_engine::audio::Soundtrack;
use cabinet_room::Keyboard;
use cabinet_room::pad::PadButton;
use cabinet_room::pad::{PadEvent, PadInput};
use cabinet_room::{Activity, Link, LocalPlayers, Next, Seating, Session};
use cabinet_system::stderr::warn;

pub struct MatchScreen {
    session: Session,
    app: AppContext,
    /// The build of the game that the sounds and the keys were made for.
    plugin: Arc<Plugin>,
    soundtrack: Soundtrack,
    controls: Controls,
    /// Where this match is being kept.
    replay: Option<PathBuf>,
    is_closed: bool,
    keyboard: Keyboard,
    menu: Option<Menu>,
    detour: Option<Detour>,
    /// The bot whose eyes the board is seen through.
    inspected: Option<Seat>,
    board: Board,
    scoreboard: ScorePanel,
}

impl MatchScreen {
    /// For a match whose players were all given beforehand.
    pub fn new(match_: Match, controls: &Controls, app: AppContext) -> Result<Self> {
        Self::of(Session::new(match_, Seating::default(), Some(HotReload::new(&*CATALOGUE))), controls, app)
    }

    pub(super) fn of(session: Session, controls: &Controls, app: AppContext) -> Result<Self> {
        let mut screen = Self {
            keyboard: session.keyboard(controls)?,
            plugin: session.match_.plan().plugin.clone(),
            soundtrack: Soundtrack::default(),
            session,
            app,
            controls: controls.clone(),
            replay: None,
            is_closed: false,
            menu: None,
            detour: None,
            inspected: None,
            board: Board::default(),
            scoreboard: ScorePanel::default(),
        };
        screen.load_sounds();
        if screen.match_().phase() == Phase::Playing {
            screen.session.start_clock();
        } else {
            screen.begin_match()?;
        }
        Ok(screen)
    }

    pub fn match_(&self) -> &Match {
        &self.session.match_
    }

    /// The result of the last match that was played to its end, or else of the one cut short.
    pub fn finish(&mut self) -> Result<Report> {
        self.app.speaker.hush();
        if self.session.waits_for_fix() {
            bail!("{}", String::from_iter(self.errors()));
        }
        self.session.match_.result()
    }

    /// What is wrong with the files that were saved during the match.
    pub fn errors(&self) -> impl Iterator<Item = &str> {
        self.session.reload.iter().flat_map(HotReload::errors)
    }

    fn begin_match(&mut self) -> Result<()> {
        // A folder that can't be written to is no reason not to play.
        let kept = self.app.recent_replays().map(|recent| recent.record(&mut self.session.match_));
        self.replay = kept.and_then(|kept| kept.inspect_err(|error| warn(error)).ok());
        self.menu = None;
        self.open_round()
    }

    fn open_round(&mut self) -> Result<()> {
        self.session.open_round(&mut self.app.room())?;
        self.follow_build();
        Ok(())
    }

    /// A round may have brought another build of the game. Keys that don't fit it are tried again at the next.
    fn follow_build(&mut self) {
        let plugin = self.match_().plan().plugin.clone();
        if Arc::ptr_eq(&plugin, &self.plugin) {
            return;
        }
        self.scoreboard = ScorePanel::default();
        self.load_sounds();
        let followed = (|| {
            if plugin.info.buttons != self.plugin.info.buttons {
                let controls = self.app.controls(&plugin)?;
                (self.keyboard, self.controls) = (self.session.keyboard(&controls)?, controls);
            }
            self.plugin = plugin;
            Ok(())
        })();
        if let Some(reload) = &mut self.session.reload {
            reload.note("the keys", followed);
        }
    }

    /// Broken sounds are no reason not to play.
    fn load_sounds(&mut self) {
        let loaded = Soundtrack::load(&self.match_().plan().plugin).inspect_err(|error| warn(error));
        let loaded = loaded.map(|soundtrack| self.soundtrack = soundtrack);
        if let Some(reload) = &mut self.session.reload {
            reload.note("the sounds", loaded);
        }
    }

    /// Cuts short whatever is being waited for.
    fn skip(&mut self) -> Result<()> {
        if self.session.pacer.pace() != Pace::Play {
            self.forget_taps();
        }
        self.session.pacer.skip();
        self.play(Duration::ZERO).map(drop)
    }

    /// Start is the pad's Esc, and in a menu its other buttons are keys too.
    fn take_pad_input(&mut self, input: PadInput) -> Result<()> {
        let is_seated = self.app.room().pad_member(input.id).is_some_and(|member| {
            if let (Link::Pad { down, .. }, false) = (&member.link, member.is_away()) {
                member.input.hold(self.controls.pad.buttons(down));
            }
            self.session.seating.seat_of(member.id).is_some()
        });
        match (input.event, Input::Pad(input).for_menu()) {
            (PadEvent::Unplugged, _) if is_seated && !self.session.is_over() => self.pause(),
            (_, key @ Input::Pressed(_)) if self.menu.is_some() && self.detour.is_none() => {
                return self.input(key);
            }
            _ if let Some(detour) = &mut self.detour => return detour.screen().input(Input::Pad(input)),
            (PadEvent::Pressed(PadButton::Start), _) => self.pause(),
            _ => {}
        }
        Ok(())
    }

    fn pause(&mut self) {
        self.session.pacer.scheduler.set_paused(true);
        self.menu.get_or_insert_default();
    }

    fn forget_taps(&mut self) {
        self.keyboard.forget_taps();
        self.app.room().members.iter_mut().for_each(|member| member.input.forget_taps());
    }

    fn press(&mut self, key: Key) -> Result<()> {
        let paused = self.session.pacer.scheduler.is_paused();
        match key {
            Key::Escape => self.pause(),
            Key::Enter | Key::NumpadEnter | Key::Pause | Key::F5 if paused => self.resume(),
            Key::Enter | Key::NumpadEnter => self.skip()?,
            Key::Pause | Key::F5 => self.session.pacer.scheduler.set_paused(true),
            Key::F1 => self.explain_loss()?,
            Key::F6 => {
                self.skip()?;
                if self.menu.is_none() {
                    self.session.pacer.scheduler.step();
                }
            }
            Key::F7 => self.session.pacer.scheduler.change_speed(-1),
            Key::F8 => self.session.pacer.scheduler.change_speed(1),
            Key::Tab => {
                let mut seats = self.match_().bots().iter().map(|bot| bot.seat);
                self.inspected = seats.find(|seat| Some(*seat) > self.inspected);
            }
            _ => self.keyboard.press(key),
        }
        Ok(())
    }

    fn resume(&mut self) {
        self.session.pacer.scheduler.set_paused(false);
        self.forget_taps();
        self.menu = None;
    }

    /// Steps the room, and says whether the match has changed.
    fn play(&mut self, elapsed: Duration) -> Result<bool> {
        self.inspected.take_if(|seat| self.session.match_.bots().iter().all(|bot| bot.seat != *seat));
        self.session.match_.thinking().is_watched = true;
        let round = self.match_().state().round_number();
        let mut follow = |match_: &Match| self.app.speaker.mix(|mixer| self.soundtrack.follow(match_, mixer));
        let local =
            LocalPlayers { keyboard: self.keyboard.inputs(), after_tick: Some(&mut follow), paint: None };
        let stepped = self.app.room().step(Activity::Match(&mut self.session), elapsed, local);
        let next = stepped.or_else(|failure| self.recover(failure).map(|()| Next::Redraw))?;
        if self.match_().state().round_number() != round {
            self.follow_build();
        }
        self.is_closed |= next == Next::End;
        if self.session.is_over() && !self.is_closed {
            self.menu.get_or_insert_default();
        }
        Ok(next != Next::Stay)
    }

    fn recover(&mut self, failure: anyhow::Error) -> Result<()> {
        self.session.recover(failure).map(|()| self.follow_build())
    }
}

impl Screen for MatchScreen {
    fn input(&mut self, input: Input) -> Result<()> {
        match input {
            _ if !self.app.input(input)? => return Ok(()),
            Input::Pad(input) => return self.take_pad_input(input),
            _ => {}
        }
        if let Some(detour) = &mut self.detour {
            return detour.screen().input(input);
        }
        match input {
            Input::Pressed(Key::Escape) if self.session.is_over() => self.is_closed = true,
            // Two friends who both reach for Esc must not lose their match.
            Input::Pressed(Key::Escape) if self.menu.is_some() => self.resume(),
            Input::Pressed(key) if self.menu.is_none() => self.press(key)?,
            Input::Released(key) => self.keyboard.release(key),
            Input::FocusLost => {
                self.keyboard.release_all();
                // With only bots playing, the writer is probably off editing one of them.
                if !self.keyboard.humans.is_empty() && !self.session.is_over() {
                    self.session.pacer.scheduler.set_paused(true);
                }
            }
            _ => self.work_menu(input)?,
        }
        Ok(())
    }

    fn update(&mut self, elapsed: Duration) -> Result<Flow> {
        // The match stands still behind a detour, but the room goes on. Another try steps it itself.
        if matches!(self.detour, Some(Detour::Keys(_) | Detour::Replay(_))) {
            self.play(elapsed)?;
        }
        match self.detour.as_mut().map(|detour| detour.screen().update(elapsed)).transpose()? {
            Some(Flow::Close) => return self.end_detour().map(|()| Flow::Redraw),
            Some(flow) => return Ok(flow),
            None => {}
        }
        if self.session.pacer.pace() != Pace::Play || self.session.pacer.scheduler.is_paused() {
            self.app.speaker.hush();
        }
        let changed = (!self.is_closed && self.play(elapsed)?) | self.app.has_company();
        let has_banner = self.session.pacer.banner_age() < BANNER_TIME;
        let is_still = self.session.pacer.scheduler.is_paused() || (self.session.is_over() && !has_banner);
        Ok(match is_still {
            _ if self.is_closed => Flow::Close,
            false => Flow::Animate,
            true if changed || self.session.is_over() => Flow::Redraw,
            true => Flow::Rest,
        })
    }

    fn draw(&mut self, frame: &mut Image) -> Result<()> {
        if let Some(detour) = &mut self.detour {
            return detour.screen().draw(frame);
        }
        match self.compose(&mut super::theme::canvas(frame)) {
            Err(failure) if self.match_().phase() == Phase::Playing => self.recover(failure),
            drawn => drawn,
        }
    }
}
