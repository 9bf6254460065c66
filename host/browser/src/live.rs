//! A match that is being played: in real time, or with only bots, in a rush to be watched afterwards.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result};
use cabinet_engine::audio::{Mixer, Soundtrack};
use cabinet_engine::content::Script;
use cabinet_engine::matches::{Match, Phase, Plan};
use cabinet_engine::pacing::{COUNTDOWN, InputLatch, Pace, Pacer, Scheduler};
use cabinet_engine::plugin::Plugin;
use cabinet_engine::replay::{Recording, Viewer};
use cabinet_engine::state::scoreboard::Ink;
use cabinet_engine::state::standing;
use cabinet_engine::{Output, System};
use cabinet_room::Keyboard;
use cabinet_room::controls::{Controls, keys};
use cabinet_sdk::{Look, Seat};
use serde_json::{Value, json};

use crate::files::PAGE;
use crate::review::Review;
use crate::screen::{Action, Board, Frame, Input, Next, Screen};

/// How long a rush goes on between two frames.
const SLICE: Duration = Duration::from_millis(100);

/// A game's own, which a plan doesn't hold.
#[derive(Clone)]
pub struct Scripts {
    pub controls: Option<Script>,
    pub sounds: Option<Script>,
}

impl Scripts {
    pub fn of(game: &Plugin) -> Result<Self> {
        Ok(Self {
            controls: game.content.game_script("controls")?,
            sounds: game.content.game_script("sounds")?,
        })
    }
}

#[derive(Clone, Default)]
struct SharedFile(Rc<RefCell<Vec<u8>>>);

impl Write for SharedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Live {
    match_: Match,
    pacer: Pacer,
    is_rushed: bool,
    scripts: Scripts,
    controls: Controls,
    keyboard: Keyboard,
    /// Each pad by its number; with none, the fingers.
    devices: BTreeMap<Option<usize>, InputLatch>,
    soundtrack: Soundtrack,
    file: SharedFile,
    /// How many of the match's warnings have been printed.
    warned: usize,
}

impl Live {
    pub fn start(plan: Plan, scripts: Scripts, is_rushed: bool) -> Result<Self> {
        let mut live = Self { is_rushed, ..Self::new(Match::new(plan)?, scripts)? };
        live.begin().map(|()| live)
    }

    /// For a round that is under way.
    pub fn resume(match_: Match, scripts: Scripts) -> Result<Self> {
        let mut live = Self::new(match_, scripts)?;
        live.start_clock();
        Ok(live)
    }

    fn new(match_: Match, scripts: Scripts) -> Result<Self> {
        let (plan, game) = (match_.plan(), &match_.plan().plugin);
        let controls = Controls::read(game, scripts.controls.as_ref())?;
        let keyboard = Keyboard::new(&controls, &game.info, plan.humans().collect())?;
        // Broken sounds are no reason not to play.
        let sounds = scripts.sounds.as_ref().map(|script| Soundtrack::read(&game.info, script));
        let soundtrack =
            sounds.and_then(|it| it.inspect_err(|error| PAGE.warn(error)).ok()).unwrap_or_default();
        let (pacer, is_rushed, devices, file, warned) = Default::default();
        Ok(Self { match_, pacer, is_rushed, scripts, controls, keyboard, devices, soundtrack, file, warned })
    }

    fn begin(&mut self) -> Result<()> {
        (self.file, self.warned) = Default::default();
        self.match_.record_to(Output::new("the replay".as_ref(), self.file.clone()))?;
        self.open_round()
    }

    fn open_round(&mut self) -> Result<()> {
        self.match_.start_round().map(|()| self.start_clock())
    }

    fn start_clock(&mut self) {
        let has_people = !self.keyboard.humans.is_empty();
        self.match_.thinking().is_throttled = has_people;
        self.pacer.open_round(if has_people { COUNTDOWN } else { Duration::ZERO });
    }

    fn take(&mut self, input: &Input) {
        let game = &self.match_.plan().plugin.info;
        match input {
            Input::Key(code, true) => code.parse().into_iter().for_each(|key| self.keyboard.press(key)),
            Input::Key(code, false) => code.parse().into_iter().for_each(|key| self.keyboard.release(key)),
            Input::Pad(number, down) => {
                self.devices.entry(Some(*number)).or_default().hold(self.controls.pad.buttons(down))
            }
            Input::Touch(names) => self
                .devices
                .entry(None)
                .or_default()
                .hold(names.iter().filter_map(|it| game.button(it)).collect()),
            Input::Release => {
                self.keyboard.release_all();
                self.devices.clear();
            }
        }
    }

    fn play(&mut self, elapsed: Duration, mixer: &mut Mixer) -> Result<()> {
        let people = Vec::from_iter(self.keyboard.humans.iter().map(|(seat, _)| *seat));
        let mut inputs = self.keyboard.inputs();
        let seat_of = |pad: &Option<usize>| people.iter().cycle().nth(pad.unwrap_or(0)).copied();
        inputs.extend(self.devices.iter_mut().filter_map(|(pad, latch)| Some((seat_of(pad)?, latch))));
        self.pacer.advance(elapsed, &mut self.match_, &mut inputs, |match_| {
            self.soundtrack.follow(match_, mixer)
        })?;
        if self.pacer.pace() == Pace::Idle && self.match_.phase() == Phase::Between {
            self.open_round()?;
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.match_.phase() == Phase::Over && self.pacer.pace() == Pace::Idle
    }

    /// The people who lost the latest round that was played out.
    fn losers(&self) -> Vec<Seat> {
        let places = self.match_.rounds().last().and_then(|round| round.places.as_ref());
        let has_lost = |seat: &Seat| places.is_some_and(|places| places.0.get(seat.index()) > Some(&Some(1)));
        self.keyboard.humans.iter().map(|(seat, _)| *seat).filter(has_lost).collect()
    }

    fn review(&mut self) -> Result<Review> {
        let report = (self.is_rushed || self.match_.phase() == Phase::Over)
            .then(|| self.match_.finish())
            .transpose()?;
        let (file, plan) =
            (self.recorded().context("a round that was taken over isn't recorded")?, self.match_.plan());
        let recording =
            Recording::read("the replay", Cursor::new(file.clone()), |_| Ok(plan.plugin.clone()))?;
        let mut viewer = Viewer::new(recording, Viewer::WHOLE)?;
        // Somebody who writes a bot asks about that, and not about the bundled ones that it meets.
        viewer.asked_about =
            plan.bots().filter(|(_, bot)| bot.main().path.is_some()).map(|it| it.0).collect();
        let review = Review::new(viewer, file, Some(plan.clone()), self.scripts.clone());
        review.report.set(report);
        Ok(review)
    }

    /// Where each person's piece is, as shares of the board, and their keys.
    fn tags(&self) -> Result<Value> {
        let (state, game) = (self.match_.state(), &self.match_.plan().plugin.info);
        let area = state.stage()?.area;
        let tag = |(seat, set): &(Seat, cabinet_room::controls::KeySet)| {
            let status = state.shown_status(*seat);
            let cap = |(key, button): &(_, _)| {
                json!([keys::name(*key).map(keys::symbol), game.button_names(*button).concat()])
            };
            Ok(json!({
                "name": state.seats().get(*seat)?.player.name, "color": Ink(status.color),
                "at": status.position.map(|at| [(at.x - area.x) / area.width, (at.y - area.y) / area.height]),
                "keys": set.iter().map(cap).collect::<Value>(),
            }))
        };
        self.keyboard.humans.iter().map(tag).collect()
    }
}

impl Screen for Live {
    fn scheduler(&mut self) -> &mut Scheduler {
        &mut self.pacer.scheduler
    }

    fn update(&mut self, frame: &Frame, mixer: &mut Mixer) -> Result<(bool, Next)> {
        frame.inputs.iter().for_each(|input| self.take(input));
        let (was_still, before, until) = (
            self.is_over() || self.pacer.scheduler.is_paused(),
            self.match_.state().ticks(),
            PAGE.now() + SLICE,
        );
        if self.is_rushed {
            while self.match_.phase() != Phase::Over && PAGE.now() < until {
                self.match_.step()?;
            }
        } else {
            self.play(Duration::try_from_secs_f64(frame.seconds)?, mixer)?;
        }
        let warnings = &self.match_.warnings()[self.warned..];
        warnings.iter().for_each(|warning| PAGE.print(&format!("warning: {warning}")));
        self.warned += warnings.len();
        let is_done = self.is_rushed && self.match_.phase() == Phase::Over;
        let next = if is_done { Next::Become(Box::new(self.review()?)) } else { Next::Stay };
        Ok((!was_still || before != self.match_.state().ticks(), next))
    }

    fn act(&mut self, action: Action) -> Result<Next> {
        match action {
            Action::Review(_) if self.is_rushed => return Ok(Next::Become(Box::new(self.review()?))),
            Action::Review(explains) => {
                let (mut review, last) = (self.review()?, self.match_.rounds().len().saturating_sub(1));
                review.viewer.go_to(last, 0)?;
                if explains {
                    review.viewer.asked_about = self.losers();
                    review.act(Action::Why)?;
                }
                self.pacer.scheduler.set_paused(!self.is_over());
                return Ok(Next::Open(Box::new(review)));
            }
            Action::Step(1..) => {
                self.pacer.skip();
                self.pacer.scheduler.step();
            }
            Action::GoOn | Action::Restart if self.match_.is_resumed() => self.pacer.skip(),
            Action::GoOn | Action::Restart if self.match_.phase() == Phase::Over => {
                self.pacer = Pacer::default();
                self.match_.rematch().and_then(|()| self.begin())?;
            }
            Action::GoOn => self.pacer.skip(),
            Action::Restart => self.open_round()?,
            _ => {}
        }
        Ok(Next::Stay)
    }

    fn show(&self, board: &mut Board) -> Result<Value> {
        let (state, plan) = (self.match_.state(), self.match_.plan());
        let is_playing =
            |seat: &Seat| self.match_.phase() == Phase::Playing && state.shown_status(*seat).alive;
        let eyes = Vec::from_iter(self.keyboard.humans.iter().map(|(seat, _)| *seat).filter(is_playing));
        let mut shown =
            board.draw(state, Look::new(&eyes, self.pacer.progress(state)), self.pacer.banner_age())?;
        board.draw_chart(self.match_.chart(None));
        shown["notice"] = json!(match self.match_.phase() {
            _ if self.is_rushed => None,
            Phase::Over if !self.match_.is_resumed() => Some(standing::match_title(state)?.0),
            _ => state.places().map(|_| standing::round_title(state)).transpose()?.map(|it| it.0),
        });
        let faults = self.match_.faults().iter().filter(|fault| fault.round == state.round_number());
        shown["faults"] = faults.take(3).map(ToString::to_string).collect();
        let countdown = if let Pace::Countdown(left) = self.pacer.pace() {
            Some(left.as_secs_f32().ceil())
        } else {
            None
        };
        let is_recorded = !self.match_.is_resumed() && !self.match_.rounds().is_empty();
        shown["live"] = json!({
            "isRushed": self.is_rushed, "isOver": self.match_.phase() == Phase::Over, "isResumed": self.match_.is_resumed(),
            "canReview": is_recorded || self.is_rushed, "hasLost": is_recorded && !self.losers().is_empty(),
            "goal": if self.match_.is_resumed() { String::new() } else { self.match_.goal() },
            "countdown": countdown, "tags": self.tags()?,
            "buttons": if self.keyboard.humans.is_empty() { &[][..] } else { &plan.plugin.info.buttons },
            "codes": self.keyboard.keys().map(|key| key.to_string()).collect::<Value>(),
        });
        Ok(shown)
    }

    fn recorded(&self) -> Option<Vec<u8>> {
        (!self.match_.is_resumed()).then(|| self.file.0.borrow().clone())
    }
}
