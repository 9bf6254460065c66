//! A replay that is being watched, with a look inside any bot whose code is at hand.

use std::cell::Cell;
use std::time::Duration;

use anyhow::{Context, Result};
use cabinet_engine::audio::Mixer;
use cabinet_engine::bot::{Moment, bot_view, draw_overlay};
use cabinet_engine::matches::{Driver, Plan};
use cabinet_engine::pacing::Scheduler;
use cabinet_engine::replay::{Rerun, Viewer, take_over};
use cabinet_engine::report::Report;
use cabinet_engine::state::scoreboard::Ink;
use cabinet_engine::state::standing;
use cabinet_engine::wording::held_in_words;
use cabinet_sdk::{Look, Seat};
use serde_json::{Value, json};

use crate::live::{Live, Scripts};
use crate::screen::{Action, Board, Frame, Next, Screen};

pub struct Review {
    pub viewer: Viewer,
    /// That of a match which has just been played, until it has been shown.
    pub report: Cell<Option<Report>>,
    file: Vec<u8>,
    /// What that was made from.
    plan: Option<Plan>,
    scripts: Scripts,
    /// Why the latest action did nothing.
    remark: Option<&'static str>,
}

impl Review {
    pub fn new(viewer: Viewer, file: Vec<u8>, plan: Option<Plan>, scripts: Scripts) -> Self {
        Self { viewer, report: Cell::default(), file, plan, scripts, remark: None }
    }

    fn look_through(&mut self, eyes: Option<Seat>) -> Result<()> {
        let rerun = |plan: &Plan| {
            let (seat, bot) = plan.bots().find(|(seat, _)| Some(*seat) == eyes)?;
            Some(Rerun::new(self.viewer.recording(), (seat, &**bot), plan.budget, true))
        };
        (self.viewer.rerun, self.viewer.eyes) = (self.plan.as_ref().and_then(rerun).transpose()?, eyes);
        Ok(())
    }

    fn take_over(&mut self) -> Result<Live> {
        let (viewer, human) = (&self.viewer, || Driver::Human { keys: None });
        let now = viewer.timeline().state().ticks();
        let is_at_last_chance = viewer.why().is_some_and(|why| why.last_chance == Some(now));
        let match_ = match viewer.retry(|_| human())?.filter(|_| is_at_last_chance) {
            Some(retry) => retry,
            None => {
                let seat = viewer.open_eyes().context("choose whose seat to take, under Eyes")?;
                take_over(viewer.recording(), viewer.timeline().moment(now)?, vec![(seat, human())], None)?
            }
        };
        self.viewer.scheduler.set_paused(true);
        Live::resume(match_, self.scripts.clone())
    }

    /// What the seat of the eyes is told at this tick, and what its bot makes of it.
    fn inside(&self, seat: Seat) -> Result<Value> {
        let (timeline, state) = (self.viewer.timeline(), self.viewer.timeline().state());
        let (game, player) = (&state.plugin().info, &state.seats().get(seat)?.player);
        let sent = state
            .ticks()
            .checked_sub(game.think_every.into())
            .and_then(|tick| timeline.recorded().radio.get(&tick));
        let is_mate = |other: Seat| {
            other != seat && state.seats().get(other).is_ok_and(|it| it.player.is_team_mate(player))
        };
        let heard = sent.into_iter().flatten().filter(|message| is_mate(message.seat));
        let think = self.viewer.think().zip(self.viewer.rerun.as_ref()).map(|(think, rerun)| {
            json!({
                "tick": think.tick, "buttons": held_in_words(&game.button_names(think.buttons)), "prints": think.inspection.prints,
                "spent": think.inspection.spent, "peak": think.inspection.peak, "budget": rerun.budget,
            })
        });
        Ok(
            json!({ "view": bot_view(state.view(Some(seat))?, seat, Moment::of(state), heard)?.to_json()?, "think": think }),
        )
    }
}

impl Screen for Review {
    fn scheduler(&mut self) -> &mut Scheduler {
        &mut self.viewer.scheduler
    }

    fn update(&mut self, frame: &Frame, _: &mut Mixer) -> Result<(bool, Next)> {
        Ok((self.viewer.advance(Duration::try_from_secs_f64(frame.seconds)?)?, Next::Stay))
    }

    fn act(&mut self, action: Action) -> Result<Next> {
        self.remark = None;
        match action {
            Action::Step(ticks) => {
                self.viewer.scheduler.set_paused(true);
                self.viewer.move_by(ticks)?;
            }
            Action::Leap(direction) => self.viewer.leap(direction)?,
            Action::Seek(tick) => self.viewer.seek(tick)?,
            Action::Round(index) => _ = self.viewer.go_to(index, 0)?,
            Action::Eyes(eyes) => self.look_through(eyes)?,
            Action::Why => {
                self.remark =
                    (!self.viewer.explain_next()?).then_some("No death or loss to look into in this round")
            }
            Action::TakeOver => return Ok(Next::Open(Box::new(self.take_over()?))),
            _ => {}
        }
        Ok(Next::Stay)
    }

    fn show(&self, board: &mut Board) -> Result<Value> {
        let (viewer, eyes, state) = (&self.viewer, self.viewer.open_eyes(), self.viewer.timeline().state());
        let mut shown =
            board.draw(state, Look::new(eyes.as_slice(), viewer.progress()?), viewer.banner_age()?)?;
        board.draw_chart(viewer.chart());
        let canvas = &mut board.picture.canvas(state.stage()?.area);
        if let Some((think, seat)) = viewer.think().zip(eyes) {
            draw_overlay(canvas, &think.inspection.overlay, state.shown_status(seat).color);
        }
        viewer.why().into_iter().for_each(|why| why.draw_ways(canvas));
        let title = state.places().map(|_| standing::round_title(state)).transpose()?.map(|it| it.0);
        shown["notice"] = json!(self.remark.map(str::to_owned).or(title));
        shown["faults"] = viewer.faults().take(3).map(ToString::to_string).collect();
        let round = |index: usize| {
            let outline = &viewer.recording().rounds[index];
            json!({ "index": index, "number": outline.number, "places": outline.result.as_ref().map(|it| &it.places) })
        };
        let death = |(tick, seat)| json!({ "tick": tick, "seat": seat, "color": Ink(state.shown_status(seat).color) });
        let why = viewer.why().map(|why| json!({ "text": format!("{} {}", why.headline, why.findings.join(" ")), "lastChance": why.last_chance }));
        shown["report"] = json!(self.report.take());
        shown["review"] = json!({
            "index": viewer.timeline().index, "rounds": viewer.rounds().into_iter().map(round).collect::<Value>(),
            "span": viewer.span(), "deaths": viewer.deaths().map(death).collect::<Value>(), "eyes": eyes, "why": why,
            "inside": eyes.map(|seat| self.inside(seat)).transpose()?,
        });
        Ok(shown)
    }

    fn recorded(&self) -> Option<Vec<u8>> {
        Some(self.file.clone())
    }
}
