//! What each browser is shown.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use cabinet_sdk::{Color, Image, Look, Seat};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::{Act, Hall};
use crate::matches::{Table, standing};
use crate::serve::guests::Guest;

/// A larger stage is drawn smaller.
const LONGEST_SIDE: u32 = 1024;

/// Holds only the newest sight, so a slow browser holds nothing up.
pub type Feed = watch::Sender<Sight>;

#[derive(Clone, Default)]
pub struct Sight {
    pub picture: Option<Arc<Image>>,
    /// The `table` message, which is the same for all.
    pub table: Arc<str>,
    /// The `you` message.
    pub own: Arc<str>,
    /// Why this browser has to go.
    pub farewell: Option<String>,
}

impl Guest {
    pub(super) fn bid_farewell(&self, cause: &str) {
        if let Some(feed) = self.feed() {
            feed.send_replace(Sight { farewell: Some(cause.to_owned()), ..Sight::default() });
        }
    }
}

impl Hall {
    pub(super) fn show(&mut self) -> Result<()> {
        if !self.is_watched() {
            return Ok(());
        }
        let (table, (notice, countdown)) = (self.game.table(), self.announcement());
        let is_playing = self.act == Act::Play;
        let progress = table
            .stage()
            .ok()
            .filter(|_| is_playing)
            .map_or(1.0, |stage| self.scheduler.progress(stage.tick));
        if let Some(paint) = &mut self.own_screen {
            paint(&self.game, progress, notice.clone().or(countdown.map(|seconds| seconds.to_string())))?;
        }
        let camera = Camera { table: &table, progress };
        let news: Arc<str> = describe(&table, notice, countdown)?.to_string().into();
        let send = |feed: &Feed, seat: Option<Seat>, picture| -> Result<()> {
            let own = json!({"type": "you", "seat": seat, "at": camera.place_of(seat)?}).to_string().into();
            feed.send_replace(Sight { picture, table: news.clone(), own, farewell: None });
            Ok(())
        };
        let whole = if self.watchers.is_empty() { None } else { camera.picture(&[])? };
        self.watchers.iter().try_for_each(|feed| send(feed, None, whole.clone()))?;
        let mut public = None;
        for (guest, feed) in self.roster.guests.iter().filter_map(|guest| Some((guest, guest.feed()?))) {
            let picture = match (guest.seat, &public) {
                (Some(seat), _) => camera.picture(&[seat])?,
                (None, Some(taken)) => Option::clone(taken),
                (None, None) => public.insert(camera.public_picture()?).clone(),
            };
            send(feed, guest.seat, picture)?;
        }
        Ok(())
    }

    fn announcement(&self) -> (Option<String>, Option<u64>) {
        match &self.act {
            Act::Waiting => (Some("Waiting for players".to_owned()), None),
            Act::Countdown { until } => {
                (None, Some(until.saturating_duration_since(Instant::now()).as_secs().min(2) + 1))
            }
            Act::Result { title, .. } => (Some(title.clone()), None),
            Act::Play | Act::Closed => (None, None),
        }
    }
}

struct Camera<'a> {
    table: &'a Table,
    progress: f32,
}

impl Camera<'_> {
    fn picture(&self, eyes: &[Seat]) -> Result<Option<Arc<Image>>> {
        let Ok(round) = self.table.round() else { return Ok(None) };
        Ok(Some(Arc::new(round.picture_within(LONGEST_SIDE, Look::new(eyes, self.progress))?)))
    }

    /// For somebody with no seat: the whole picture, but only if no seat is shown less.
    fn public_picture(&self) -> Result<Option<Arc<Image>>> {
        let whole = self.picture(&[])?;
        for (seat, _) in self.table.sitters() {
            if self.picture(&[seat])? != whole {
                return Ok(None);
            }
        }
        Ok(whole)
    }

    /// Where a seat's piece is, as shares of the picture.
    fn place_of(&self, seat: Option<Seat>) -> Result<Option<[f64; 2]>> {
        let (Some(seat), Ok(round)) = (seat, self.table.round()) else { return Ok(None) };
        let area = self.table.stage()?.area;
        let shares = round
            .status(seat)?
            .position
            .map(|at| [(at.x - area.x) / area.width, (at.y - area.y) / area.height]);
        Ok(shares.map(|shares| shares.map(|share| (f64::from(share) * 1e3).round() / 1e3)))
    }
}

fn describe(table: &Table, notice: Option<String>, countdown: Option<u64>) -> Result<Value> {
    let css = |Color { r, g, b, .. }| format!("#{r:02x}{g:02x}{b:02x}");
    let mut players = Vec::new();
    for (seat, sitter) in table.sitters() {
        let status = table.round().ok().map(|round| round.status(seat)).transpose()?;
        let status = status.unwrap_or_else(|| cabinet_sdk::Status::new(true, seat.color()));
        players.push(json!({
            "seat": seat, "name": sitter.player.name, "side": sitter.player.side, "team": sitter.player.team,
            "score": sitter.score, "alive": status.alive, "color": css(status.color), "badges": status.badges,
        }));
    }
    let color = css(standing::banner_color(table).unwrap_or(Color::WHITE));
    let banner =
        table.banner().map(|banner| json!({"text": banner.text, "color": color, "serial": banner.serial}));
    Ok(json!({
        "type": "table", "round": table.round_number(), "notice": notice, "countdown": countdown,
        "banner": banner, "players": players,
    }))
}
