//! How the viewer is laid out.

use anyhow::Result;
use cabinet_engine::bot::draw_overlay;
use cabinet_engine::state::standing;
use cabinet_engine::wording::held_in_words;
use cabinet_sdk::{Align, Canvas, Look, Point, Rect};

use super::ReplayScreen;
use super::explanation;
use crate::window::board::Board;
use crate::window::text::Write;
use crate::window::theme::{self, ACCENT, GAP, MUTED, RAISED, SMALL, TEXT, TROUBLE};
use crate::window::{inspector, overlays};

const TIMELINE_HEIGHT: f32 = 44.0;

const HINTS: [(&str, &str); 11] = [
    ("Space", "pause"),
    ("Left", "back"),
    ("Right", "on"),
    (",", "step back"),
    (".", "step"),
    ("Down", "slower"),
    ("Up", "faster"),
    ("PgUp PgDn", "round"),
    ("Tab", "a seat's eyes"),
    ("W", "why it lost"),
    ("D", "first difference"),
];

impl ReplayScreen {
    pub(super) fn compose(&mut self, canvas: &mut Canvas<'_>) -> Result<()> {
        let (room, sidebar) = theme::board_and_sidebar(canvas, &self.viewer.recording().title());
        let strip = Rect { y: room.bottom() - TIMELINE_HEIGHT, height: TIMELINE_HEIGHT, ..room };
        self.draw_timeline(canvas, strip)?;
        let (state, eyes) = (self.viewer.timeline().state(), self.viewer.open_eyes());
        let look = Look::new(eyes.as_slice(), self.viewer.progress()?);
        let above = Rect { height: room.height - TIMELINE_HEIGHT - GAP, ..room };
        let above = match self.viewer.why() {
            Some(why) => Rect {
                height: above.height - explanation::draw_card(canvas, above, why, self.offers_retries) - GAP,
                ..above
            },
            None => Board::room_above(self.viewer.chart(), canvas, above),
        };
        let shapes = self.viewer.think().map(|think| think.inspection.overlay.clone()).unwrap_or_default();
        let color = eyes.map(|seat| state.status(seat)).transpose()?.map_or(TEXT, |status| status.color);
        self.board.draw(canvas, above, state, look, |game| {
            draw_overlay(game, &shapes, color);
            self.viewer.why().into_iter().for_each(|why| why.draw_ways(game));
        })?;

        let round = format!(
            "Replay, round {} of {}",
            self.viewer.timeline().index + 1,
            self.viewer.recording().rounds.len()
        );
        canvas.write(&round, (sidebar.x, sidebar.y + 42.0), SMALL, ACCENT);
        let has_difference = self.viewer.rerun.as_ref().is_some_and(|rerun| rerun.first_difference.is_some());
        let hints = &HINTS[..HINTS.len() - usize::from(!has_difference)];
        let above_hints = Rect { height: sidebar.height - theme::hints(canvas, sidebar, hints), ..sidebar };
        let (top, bottom) =
            (sidebar.y + 60.0, above_hints.bottom() - self.draw_bot_panel(canvas, above_hints));
        self.scoreboard.draw(
            canvas,
            Rect { y: top, height: bottom - top - 4.0, ..sidebar },
            state,
            state.scoreboard(),
        )?;

        let board = self.board.place();
        overlays::banner(canvas, board, state, self.viewer.banner_age()?);
        if state.places().is_some() && self.viewer.why().is_none() {
            overlays::card(canvas, board, standing::round_title(state)?, "← goes back");
        }
        let speed = Some(self.viewer.scheduler.speed())
            .filter(|&speed| speed != 1.0)
            .map(|speed| format!("Speed × {speed}"));
        let remarks = [
            self.viewer.scheduler.is_paused().then(|| "Paused".to_owned()),
            speed,
            eyes.map(|seat| format!("Seat {seat}'s eyes")),
            self.remark.map(str::to_owned),
        ];
        let remarks: Vec<_> = remarks.into_iter().flatten().collect();
        if !remarks.is_empty() {
            overlays::status(canvas, board, &remarks.join("  ·  "));
        }
        let faults = Vec::from_iter(self.viewer.faults().take(3).map(ToString::to_string));
        overlays::troubles(canvas, room, faults.iter().map(String::as_str));
        Ok(())
    }

    fn draw_timeline(&mut self, canvas: &mut Canvas<'_>, strip: Rect) -> Result<()> {
        let (state, length) = (self.viewer.timeline().state(), self.viewer.timeline().length.max(1));
        let bar = Rect::new(strip.x + GAP, strip.bottom() - 14.0, strip.width - 2.0 * GAP - 110.0, 8.0);
        let x_of = |tick: u64| bar.x + bar.width * tick as f32 / length as f32;
        canvas.rounded_rect(bar, 4.0, RAISED);
        canvas.rounded_rect(Rect { width: x_of(state.ticks()) - bar.x, ..bar }, 4.0, ACCENT);
        for &(tick, seat) in &self.viewer.timeline().deaths {
            let color = if state.seats().is_taken(seat) { state.round()?.status(seat)?.color } else { MUTED };
            canvas.line((x_of(tick), bar.y - 10.0), (x_of(tick), bar.bottom()), 1.5, color);
            theme::seat_chip(canvas, Point::new(x_of(tick), bar.y - 17.0), 9.0, seat.number(), color);
        }
        let difference = self.viewer.rerun.as_ref().and_then(|rerun| rerun.first_difference.as_ref());
        if let Some(think) = difference.filter(|think| think.round == state.round_number()) {
            canvas.line((x_of(think.tick), bar.y - 10.0), (x_of(think.tick), bar.bottom()), 3.0, TROUBLE);
            canvas.write("differs", (x_of(think.tick), bar.y - 18.0), SMALL.centered(), TROUBLE);
        }
        canvas.circle((x_of(state.ticks()), bar.center().y), 7.0, TEXT);
        // The same form as `--from` takes.
        let moment = format!("at {}:{}", state.round_number(), state.ticks());
        canvas.write(&moment, (strip.right(), bar.center().y), SMALL.aligned(Align::Right), MUTED);
        self.seek_bar = theme::in_pixels(canvas, Rect { y: strip.y, height: strip.height + GAP, ..bar });
        Ok(())
    }

    /// Gives the height that it took, up from the bottom of `area`.
    fn draw_bot_panel(&self, canvas: &mut Canvas<'_>, area: Rect) -> f32 {
        let (Some(rerun), Some(think)) = (&self.viewer.rerun, self.viewer.think()) else { return 0.0 };
        let [now, then] = [think.buttons, think.recorded]
            .map(|it| held_in_words(&self.viewer.recording().plugin.info.button_names(it)));
        let (title, ink) = match think.buttons == think.recorded {
            true => (format!("{}: {now}", rerun.name), ACCENT),
            false => (format!("{}: {now}, not {then}", rerun.name), TROUBLE),
        };
        let height = inspector::HEIGHT + 6.0;
        let panel = Rect { y: area.bottom() - height, height: inspector::HEIGHT, ..area };
        inspector::draw_panel(canvas, panel, (&title, ink), &think.inspection, rerun.budget);
        height
    }
}
