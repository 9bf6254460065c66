//! What is on show: a match or a replay, perhaps in front of the one that it came from.

use std::time::Duration;

use anyhow::{Context, Result};
use cabinet_engine::audio::Mixer;
use cabinet_engine::pacing::{BANNER_TIME, Scheduler};
use cabinet_engine::plots::Chart;
use cabinet_engine::state::MatchState;
use cabinet_room::pad::PadButton;
use cabinet_sdk::{Image, Look, Rect, Seat, Stage};
use serde::Deserialize;
use serde_json::{Value, json};

/// What has happened since the last one, and what the page wants.
#[derive(Deserialize)]
pub struct Frame {
    pub seconds: f64,
    pub inputs: Vec<Input>,
    /// The pixels that the picture may take.
    room: (f32, f32),
    /// See [`Board::strip`].
    strip: (f32, f32),
    /// How many, and how many in a second.
    samples: (usize, f32),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Key(String, bool),
    /// The pad's number from 0, and all that is down on it.
    Pad(usize, Vec<PadButton>),
    /// The game's buttons that are under a finger.
    Touch(Vec<String>),
    Release,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Pause(bool),
    /// By so many doublings.
    Speed(i32),
    Step(i64),
    Leap(i64),
    Seek(u64),
    /// By its index.
    Round(usize),
    Eyes(Option<Seat>),
    Why,
    /// From the last chance that is on show, or else from now, in the seat of the eyes.
    TakeOver,
    /// Cuts a wait short, or after the last round starts another match.
    GoOn,
    Restart,
    /// Watches what has been played, and with `true` explains the latest loss.
    Review(bool),
    Back,
}

/// Where a call leads.
pub enum Next {
    Stay,
    Open(Box<dyn Screen>),
    Become(Box<dyn Screen>),
}

pub trait Screen {
    fn scheduler(&mut self) -> &mut Scheduler;
    /// Says whether anything may have changed.
    fn update(&mut self, frame: &Frame, mixer: &mut Mixer) -> Result<(bool, Next)>;
    fn act(&mut self, action: Action) -> Result<Next>;
    /// Draws the board, and gives all that stands beside it.
    fn show(&self, board: &mut Board) -> Result<Value>;
    /// The replay's file so far.
    fn recorded(&self) -> Option<Vec<u8>>;
}

#[derive(Default)]
pub struct Board {
    pub picture: Image,
    pub room: (f32, f32),
    /// The plots, if there are any.
    chart: Option<Image>,
    /// The width that those may take, in the page's own pixels, and the screen's pixels to one of those.
    strip: (f32, f32),
}

impl Board {
    /// Has the picture fill the room as far as the stage's shape allows, and gives that.
    pub fn fit(&mut self, state: &MatchState) -> Result<Rect> {
        let area = state.stage()?.area;
        let zoom = (self.room.0 / area.width).min(self.room.1 / area.height);
        let [width, height] =
            [area.width, area.height].map(|side| ((side * zoom) as u32).clamp(1, Stage::MAX_SIDE));
        if self.picture.size() != (width, height) {
            self.picture = Image::new(width, height);
        }
        Ok(area)
    }

    pub fn draw_chart(&mut self, chart: Option<Chart<'_>>) {
        let (area, density) = (Rect::new(0.0, 0.0, self.strip.0.max(200.0), Chart::HEIGHT), self.strip.1);
        self.chart = chart.map(|chart| {
            let [width, height] =
                [area.width, area.height].map(|it| ((it * density) as u32).clamp(1, Stage::MAX_SIDE));
            let mut image = Image::new(width, height);
            chart.draw(&mut image.canvas(area), area);
            image
        });
    }

    /// Gives what any screen says of a match.
    pub fn draw(&mut self, state: &MatchState, look: Look<'_>, banner_age: Duration) -> Result<Value> {
        let area = self.fit(state)?;
        state.draw(look, &mut self.picture)?;
        let mut scoreboard = state.scoreboard();
        scoreboard.banner.take_if(|_| banner_age >= BANNER_TIME);
        Ok(json!({ "scoreboard": scoreboard, "tick": state.ticks(), "ratio": area.width / area.height }))
    }
}

#[derive(Default)]
pub struct Screens {
    stack: Vec<Box<dyn Screen>>,
    board: Board,
    is_drawn: bool,
    mixer: Mixer,
    samples: Vec<f32>,
}

impl Screens {
    pub fn show(&mut self, screen: impl Screen + 'static) {
        self.stack.clear();
        self.follow(Next::Open(Box::new(screen)));
    }

    pub fn recorded(&self) -> Option<Vec<u8>> {
        self.stack.iter().rev().find_map(|screen| screen.recorded())
    }

    pub fn act(&mut self, action: Action) -> Result<()> {
        let (can_go_back, screen) =
            (self.stack.len() > 1, self.stack.last_mut().context("nothing is on show")?);
        self.is_drawn = false;
        match action {
            Action::Pause(is_paused) => screen.scheduler().set_paused(is_paused),
            Action::Speed(doublings) => screen.scheduler().change_speed(doublings),
            Action::Back => _ = self.stack.pop_if(|_| can_go_back),
            other => {
                let next = screen.act(other)?;
                self.follow(next);
            }
        }
        self.mixer.hush();
        Ok(())
    }

    /// A picture is left out if it would be the same. A screen that fails is closed.
    pub fn frame(&mut self, frame: &Frame) -> Result<Value> {
        self.try_frame(frame).inspect_err(|_| (self.is_drawn, _) = (false, self.stack.pop()))
    }

    fn try_frame(&mut self, frame: &Frame) -> Result<Value> {
        let Some(screen) = self.stack.last_mut() else { return Ok(json!({})) };
        let (has_changed, next) = screen.update(frame, &mut self.mixer)?;
        self.follow(next);
        self.samples.resize(if self.mixer.is_silent() { 0 } else { frame.samples.0 }, 0.0);
        self.mixer.render(&mut self.samples, frame.samples.1);
        let mut answer = json!({ "samples": place_of(&self.samples) });
        self.board.strip = frame.strip;
        let is_resized = std::mem::replace(&mut self.board.room, frame.room) != frame.room;
        let (is_drawn, can_go_back) = (std::mem::replace(&mut self.is_drawn, true), self.stack.len() > 1);
        if let Some(screen) = self.stack.last_mut().filter(|_| has_changed || is_resized || !is_drawn) {
            let mut shown = screen.show(&mut self.board)?;
            let scheduler = screen.scheduler();
            (shown["isPaused"], shown["speed"]) = (scheduler.is_paused().into(), scheduler.speed().into());
            (shown["canGoBack"], shown["size"]) = (can_go_back.into(), json!(self.board.picture.size()));
            if let Some(chart) = &self.board.chart {
                (shown["chartSize"], answer["chart"]) = (json!(chart.size()), place_of(chart.pixels()));
            }
            (answer["shown"], answer["pixels"]) = (shown, place_of(self.board.picture.pixels()));
        }
        Ok(answer)
    }

    fn follow(&mut self, next: Next) {
        match next {
            Next::Stay => return,
            Next::Open(screen) => self.stack.push(screen),
            Next::Become(screen) => {
                self.stack.pop();
                self.stack.push(screen);
            }
        }
        self.mixer.end_tune();
        self.is_drawn = false;
    }
}

/// Where the Worker finds these bytes.
pub fn place_of<T>(items: &[T]) -> Value {
    json!([items.as_ptr().addr(), size_of_val(items)])
}
