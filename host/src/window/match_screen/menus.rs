//! The pause menu and the final standings, and the screens that they lead to.

use anyhow::Result;
use cabinet_engine::matches::Phase;
use cabinet_sdk::{Align, Canvas, Point, Rect};

use super::MatchScreen;
use super::detours::Detour;
use crate::window::keys_screen::KeysScreen;
use crate::window::menu::{Menu, ROW_HEIGHT, Row};
use crate::window::text::{Measure, Write};
use crate::window::theme::{self, ACCENT, BACKGROUND, BODY, GAP, HEADING, MUTED, PANEL, SMALL, TEXT};
use crate::window::{Input, ReplayScreen, invitation};
use cabinet_room::messages::HandOver;
use cabinet_room::{MatchSummary, MemberId, SeatingKind};

const MOST_STANDINGS: usize = 10;
const MOST_ABSENT_ROWS: usize = 4;
const STANDING_HEIGHT: f32 = 25.0;

#[derive(Clone, Copy)]
enum Item {
    Resume,
    Restart,
    Keys,
    Sound,
    Rematch,
    Replay,
    Why,
    HandOver(HandOver),
    SendOut(MemberId),
    Leave,
}

impl MatchScreen {
    pub(super) fn work_menu(&mut self, input: Input) -> Result<()> {
        let rows = self.rows();
        let Some((item, by)) = self.menu.as_mut().and_then(|menu| menu.input(input, &rows)) else {
            return Ok(());
        };
        let plugin = self.session.match_.plan().plugin.clone();
        match item {
            Item::Resume => self.resume(),
            Item::Restart => {
                self.session.pacer.stop();
                self.open_round()?;
                self.resume();
            }
            Item::Keys => {
                let screen = KeysScreen::new(plugin, self.controls.clone(), self.app.clone());
                self.detour = Some(Detour::Keys(Box::new(screen)));
            }
            Item::Sound => self.app.change_volume(by),
            Item::Rematch => self.session.rematch().and_then(|()| self.begin_match())?,
            Item::Replay => {
                self.session.match_.finish()?;
                let screen =
                    self.recording()?.map(|recording| ReplayScreen::new(recording, 0, 0)).transpose()?;
                self.detour = screen.map(|screen| Detour::Replay(Box::new(screen.with_retries())));
            }
            Item::Why => self.explain_loss()?,
            Item::HandOver(hand_over) => self.app.room().hand_over(hand_over),
            Item::SendOut(id) => self.app.room().send_out(id),
            Item::Leave => self.is_closed = true,
        }
        // Its row has gone, and the next Enter must not fall on another.
        if matches!(item, Item::HandOver(_) | Item::SendOut(_)) {
            self.menu = Some(Menu::default());
        }
        Ok(())
    }

    pub(super) fn draw_menu(&mut self, canvas: &mut Canvas<'_>, area: Rect) {
        let (rows, room, is_over) = (self.rows(), self.app.room(), self.session.is_over());
        let Some(menu) = &mut self.menu else { return };
        let standings = room.tally.last_match.as_ref().filter(|_| is_over);
        let missing = room
            .members
            .iter()
            .find(|it| it.is_pad() && it.is_away() && self.session.seating.seat_of(it.id).is_some());
        let (title, color) = match (standings, missing) {
            (Some(standings), _) => standings.title.clone(),
            (None, Some(member)) => (format!("{} is unplugged", member.player.name), TEXT),
            (None, None) => ("Paused".to_owned(), TEXT),
        };
        let title = theme::fitted(&title, HEADING, area.width - 80.0);
        let places = standings.map_or(0, |standings| standings.rows.len().min(MOST_STANDINGS));
        let table_height = if places == 0 { 0.0 } else { (places + 1) as f32 * STANDING_HEIGHT + GAP };
        let list_height = rows.len() as f32 * ROW_HEIGHT;
        let width = (HEADING.measure(&title) + 56.0).max(if is_over { 440.0 } else { 340.0 });
        let card = Rect::around(area.center(), width, table_height + list_height + 104.0);
        canvas.rect(area, BACKGROUND.faded(0.45));
        canvas.rounded_rect(card.inset(-2.0), 16.0, color);
        canvas.rounded_rect(card, 14.0, PANEL);
        canvas.write(&title, (card.center().x, card.y + 34.0), HEADING.centered(), color);
        let inside = Rect::new(card.x + 2.0 * GAP, card.y + 66.0, card.width - 4.0 * GAP, list_height);
        standings.into_iter().for_each(|standings| draw_standings(canvas, inside, standings));
        menu.draw(canvas, Rect { y: inside.y + table_height, ..inside }, &rows);
        let hint = if is_over { "Esc leaves" } else { "Esc plays on" };
        canvas.write(hint, (card.center().x, card.bottom() - 20.0), SMALL.centered(), MUTED);
    }

    fn rows(&self) -> Vec<Row<Item>> {
        let can_restart = self.session.match_.phase() == Phase::Playing && !self.session.match_.is_resumed();
        let is_over = self.session.is_over();
        let rows = [
            (!is_over, Row::new(Item::Resume, "Resume")),
            (can_restart, Row::new(Item::Restart, "Restart the round")),
            (is_over, Row::new(Item::Rematch, "Rematch")),
            (is_over && self.replay.is_some(), Row::new(Item::Replay, "Watch the replay")),
            (self.lost_round().is_some(), Row::new(Item::Why, "Why did I lose?")),
            (true, Row::new(Item::Keys, "Keys")),
            (true, Row::new(Item::Sound, "Sound").with_value(self.app.volume_label())),
            (
                true,
                Row::new(
                    Item::Leave,
                    if self.session.seating.kind == SeatingKind::Fixed {
                        "Leave"
                    } else {
                        "Back to the lobby"
                    },
                ),
            ),
        ];
        let mut rows: Vec<_> =
            rows.into_iter().filter_map(|(is_offered, row)| is_offered.then_some(row)).collect();
        // The last row stays the last, one key up from the first.
        let last = rows.len() - 1;
        rows.splice(
            last..last,
            self.rows_for_the_absent().into_iter().filter(|_| !is_over).take(MOST_ABSENT_ROWS),
        );
        rows
    }

    fn rows_for_the_absent(&self) -> Vec<Row<Item>> {
        let room = self.app.room();
        let hand_over = |it| Row::new(Item::HandOver(it), invitation::hand_over_label(&room, it));
        let absent = room
            .members
            .iter()
            .filter(|it| it.is_browser() && it.is_away() && self.session.seating.seat_of(it.id).is_some());
        let send_out =
            absent.map(|it| Row::new(Item::SendOut(it.id), format!("Go on without {}", it.player.name)));
        room.possible_hand_overs()
            .into_iter()
            .filter(|it| self.session.seating.seat_of(it.from).is_some())
            .map(hand_over)
            .chain(send_out)
            .collect()
    }
}

fn draw_standings(canvas: &mut Canvas<'_>, area: Rect, standings: &MatchSummary) {
    let (scores, wins) = (area.right() - 110.0, area.right());
    for (heading, x) in [("Score", scores), ("Matches won", wins)] {
        canvas.write(heading, (x, area.y + 8.0), SMALL.aligned(Align::Right), MUTED);
    }
    for (row, line) in standings.rows.iter().take(MOST_STANDINGS).zip(1..) {
        let (y, ink) =
            (area.y + 8.0 + line as f32 * STANDING_HEIGHT, if row.has_won { ACCENT } else { TEXT });
        theme::seat_chip(canvas, Point::new(area.x + 10.0, y), 10.0, row.seat.number(), row.color);
        canvas.write(&theme::fitted(&row.name, BODY, scores - area.x - 80.0), (area.x + 28.0, y), BODY, ink);
        canvas.write(&row.score.to_string(), (scores, y), BODY.aligned(Align::Right), ink);
        canvas.write(&row.matches_won.to_string(), (wins, y), BODY.aligned(Align::Right), ink);
    }
}
