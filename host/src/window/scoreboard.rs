//! The list of players and teams beside the board.

use std::collections::HashMap;

use anyhow::Result;
use cabinet_engine::marks;
use cabinet_engine::state::MatchState;
use cabinet_engine::state::scoreboard::{PlayerLine, Scoreboard, TeamLine};
use cabinet_sdk::{Align, Badge, Canvas, Color, Font, Image, Point, Rect, Seat};

use super::text::{Measure, Write};
use super::theme::{self, ACCENT, BODY, MUTED, RAISED, SMALL, TEXT};

const TEAM_ROW: f32 = 26.0;
const LOWEST_ROW: f32 = 26.0;
const TALLEST_ROW: f32 = 52.0;
/// A row must be this tall to have a line of badges.
const BADGE_ROW: f32 = 42.0;
const ICON: f32 = 16.0;

#[derive(Default)]
pub struct ScorePanel {
    /// The badges' icons, by name, size in pixels, and whether a mod gave it.
    icons: HashMap<(String, u32, bool), Image>,
}

impl ScorePanel {
    pub fn draw(
        &mut self,
        canvas: &mut Canvas<'_>,
        area: Rect,
        state: &MatchState,
        scoreboard: Scoreboard,
    ) -> Result<()> {
        let Scoreboard { hud, teams, mut players, .. } = scoreboard;
        let mut y = draw_hud(canvas, area, &hud);
        for TeamLine { name, score, color } in teams.into_iter().take((area.height / 2.0 / TEAM_ROW) as usize)
        {
            let middle = y + TEAM_ROW / 2.0 - 2.0;
            canvas.rounded_rect(Rect::new(area.x, middle - 8.0, 5.0, 16.0), 2.0, color.0);
            canvas.write(&name, (area.x + 14.0, middle), BODY, MUTED);
            canvas.write(&score.to_string(), (area.right() - 10.0, middle), BODY.aligned(Align::Right), TEXT);
            y += TEAM_ROW;
        }

        let (count, room) = (players.len(), area.bottom() - y);
        let height = (room / count.max(1) as f32).clamp(LOWEST_ROW, TALLEST_ROW);
        if height * count as f32 > room + 1.0 {
            players.sort_by(|a, b| b.score.0.total_cmp(&a.score.0));
            players.truncate(((room / height) as usize).saturating_sub(1));
            let more = format!("and {} more", count - players.len());
            canvas.write(&more, (area.center().x, area.bottom() - height / 2.0), SMALL.centered(), MUTED);
        }
        for line in players {
            let row = Rect::new(area.x, y, area.width, height - 4.0);
            let badges = if height >= BADGE_ROW { &line.badges[..] } else { &[] };
            draw_row(canvas, row, &line, !badges.is_empty());
            self.draw_badges(
                canvas,
                state,
                line.seat,
                badges,
                Rect::new(row.x + 40.0, row.bottom() - ICON - 4.0, row.width - 70.0, ICON),
            )?;
            y += height;
        }
        Ok(())
    }

    fn draw_badges(
        &mut self,
        canvas: &mut Canvas<'_>,
        state: &MatchState,
        seat: Seat,
        badges: &[Badge],
        strip: Rect,
    ) -> Result<()> {
        let (pixels, mut x) = (((ICON * canvas.scale()).round() as u32).max(1), strip.x);
        for Badge { name, count, .. } in badges {
            if x + ICON > strip.right() {
                break;
            }
            let is_a_mods = state.additions().badges(seat).any(|(given, _)| given == name);
            let key = (name.clone(), pixels, is_a_mods);
            if !self.icons.contains_key(&key) {
                let mut icon = Image::new(pixels, pixels);
                match is_a_mods {
                    true => marks::draw_badge(name, &mut icon.canvas(Rect::UNIT)),
                    false => state.plugin().game.draw_badge(name, &mut icon)?,
                }
                self.icons.insert(key.clone(), icon);
            }
            canvas.image(&self.icons[&key], Rect::new(x, strip.y, ICON, ICON));
            let (label, font) =
                (if *count > 1 { count.to_string() } else { String::new() }, Font::sized(11.0));
            canvas.write(&label, (x + ICON + 2.0, strip.center().y), font, MUTED);
            x += ICON + font.measure(&label) + 6.0;
        }
        Ok(())
    }
}

/// The mods' lines of text, in up to a third of the area. Gives the height at which the rest starts.
fn draw_hud(canvas: &mut Canvas<'_>, area: Rect, hud: &[String]) -> f32 {
    let (wrapped, line) = (|text| theme::wrapped(text, BODY, area.width - 20.0), BODY.size() * 1.35);
    let lines: Vec<_> =
        hud.iter().map(String::as_str).flat_map(wrapped).take((area.height / 3.0 / line) as usize).collect();
    if lines.is_empty() {
        return area.y;
    }
    let card = Rect { height: lines.len() as f32 * line + 12.0, ..area };
    canvas.rounded_rect(card, 8.0, ACCENT.faded(0.14));
    theme::paragraph(canvas, &lines, Point::new(card.x + 10.0, card.y + 6.0), BODY, ACCENT);
    card.bottom() + 6.0
}

fn draw_row(canvas: &mut Canvas<'_>, row: Rect, line: &PlayerLine, has_badges: bool) {
    let dimmed = |color: Color| if line.alive && !line.away { color } else { color.mix(theme::PANEL, 0.55) };
    let middle = row.center().y;
    canvas.rounded_rect(row, 8.0, dimmed(RAISED));
    let radius = (row.height / 2.0 - 2.0).min(12.0);
    theme::seat_chip(
        canvas,
        Point::new(row.x + 20.0, middle),
        radius,
        line.seat.number(),
        dimmed(line.color.0),
    );

    let (score, score_font) =
        (line.score.to_string(), Font::sized(row.height.min(32.0) * 0.68).aligned(Align::Right));
    canvas.write(&score, (row.right() - 10.0, middle), score_font, TEXT);
    let mut right = row.right() - 16.0 - score_font.measure(&score);
    let top = if has_badges { row.y + 13.0 } else { middle };
    if line.away {
        canvas.write("away", (right, top), SMALL.aligned(Align::Right), MUTED);
        right -= SMALL.measure("away") + 6.0;
    }
    if line.starred {
        canvas.write("★", (right, top), SMALL.aligned(Align::Right), ACCENT);
        right -= 18.0;
    }
    let left = row.x + 40.0;
    canvas.write(&theme::fitted(&line.player.name, BODY, right - left), (left, top), BODY, dimmed(TEXT));
}
