//! A match that a server plays, and this page predicts.

use anyhow::Result;
use cabinet_engine::pacing::InputLatch;
use cabinet_engine::prediction::{Clock, Prediction, UpdateDecoder};
use cabinet_sdk::{Buttons, Seat};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::games::GAMES;
use crate::screen::{Board, place_of};

/// All times are in seconds.
#[derive(Deserialize)]
pub struct Frame {
    now: f64,
    /// There and back, with some to spare.
    lead: f64,
    /// Each set of buttons that has been held since the last frame.
    holds: Vec<Vec<String>>,
    room: (f32, f32),
}

#[derive(Default)]
pub struct Remote {
    decoder: UpdateDecoder,
    clock: Clock,
    seat: Option<Seat>,
    /// Whether an update has come since the last frame, and whether any of them has started the clock afresh.
    news: Option<bool>,
    heard: f64,
    prediction: Option<Prediction>,
    latch: InputLatch,
    /// What the server was last told, and the ticks for which buttons have been taken.
    told: (Option<Buttons>, u64),
    drawn: f64,
    board: Board,
}

impl Remote {
    /// A tab in the background gets these and no frames, so little is done here.
    pub fn hear(&mut self, message: &[u8], now: f64) -> Result<()> {
        let (seat, clock) = self.decoder.decode(message)?;
        // A stopped clock leaves out its part of a tick.
        let is_other = std::mem::replace(&mut self.seat, seat) != seat
            || clock.0 + 1.0 < std::mem::replace(&mut self.heard, clock.0);
        self.news = Some(is_other || self.news == Some(true));
        self.clock.hear(now, clock);
        Ok(())
    }

    /// Gives the picture, and what the server is to be told.
    pub fn frame(&mut self, frame: &Frame) -> Result<Value> {
        let time = self.clock.time(frame.now, frame.lead);
        let update = self.news.take().map(|is_other| {
            anyhow::Ok((is_other, self.decoder.state(|name, files| GAMES.carried(name, files))?))
        });
        let mut correction = None;
        match (update.transpose()?, &self.prediction) {
            (Some((false, state)), Some(before))
                if state.round_number() == before.confirmed().round_number()
                    && state.ticks() >= before.confirmed().ticks() =>
            {
                correction = Some(state)
            }
            (Some((_, state)), _) => {
                (self.prediction, self.told) = (Some(Prediction::new(self.seat, state)?), (None, 0))
            }
            (None, _) => {}
        }
        let holds = self.take_buttons(frame, time);
        let Some(prediction) = &mut self.prediction else { return Ok(json!({ "holds": holds })) };
        match correction {
            Some(state) => prediction.correct(state, time)?,
            None => prediction.advance(time)?,
        }
        self.board.room = frame.room;
        let area = self.board.fit(prediction.predicted())?;
        let seconds = frame.now - std::mem::replace(&mut self.drawn, frame.now);
        prediction.draw(time, seconds as f32, &mut self.board.picture)?;
        let picture = &self.board.picture;
        Ok(
            json!({ "holds": holds, "size": picture.size(), "ratio": area.width / area.height, "pixels": place_of(picture.pixels()) }),
        )
    }

    /// New buttons count from the newest tick, for which the server will get them in time.
    fn take_buttons(&mut self, frame: &Frame, time: f64) -> Vec<Value> {
        let Some(prediction) = &mut self.prediction else {
            return frame.holds.iter().map(|it| json!({ "buttons": it })).collect();
        };
        let (game, ticks) = (prediction.confirmed().plugin().clone(), time as u64);
        frame
            .holds
            .iter()
            .for_each(|names| self.latch.hold(names.iter().filter_map(|it| game.info.button(it)).collect()));
        if !self.clock.is_running() || time < 0.0 {
            self.latch.forget_taps();
            self.told.0 = None;
            return frame.holds.iter().map(|it| json!({ "buttons": it })).collect();
        }
        let (mut holds, lasting) = (Vec::new(), self.told.0.map(|it| it & !game.info.one_shot));
        let mut tell = |tick: u64, buttons: Buttons| {
            if self.told.0.replace(buttons) != Some(buttons) || buttons & game.info.one_shot != Buttons::NONE
            {
                prediction.hold(tick, buttons);
                holds.push(json!({ "buttons": game.info.button_names(buttons), "tick": tick }));
            }
        };
        if let Some(lasting) = lasting.filter(|_| ticks > self.told.1 + 1) {
            tell(self.told.1, lasting);
        }
        if ticks > self.told.1 {
            tell(ticks - 1, self.latch.take(game.info.one_shot));
        }
        // After the clock has jumped back, buttons wait for no tick that it has been to before.
        self.told.1 = ticks;
        holds
    }
}
