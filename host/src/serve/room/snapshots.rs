//! What each browser is shown.

use std::sync::Arc;

use anyhow::Result;
use cabinet_engine::matches::Phase;
use cabinet_engine::pacing::Pace;
use cabinet_engine::state::{MatchState, Occupant, standing};
use cabinet_sdk::{Color, Image, Look, Seat};
use serde_json::{Value, json};

use super::Room;
use crate::serve::messages::{Feed, Snapshot};

/// A larger stage is drawn smaller.
const LONGEST_SIDE: u32 = 1024;

impl Room {
    pub(super) fn show(&mut self) -> Result<()> {
        if !self.is_watched() {
            return Ok(());
        }
        let (state, (notice, countdown)) = (self.match_.state(), self.announcement()?);
        if let Some(paint) = &mut self.own_screen {
            paint(
                &self.match_,
                &self.pacer,
                notice.clone().or(countdown.map(|seconds| seconds.to_string())),
            )?;
        }
        let camera = Camera { state, progress: self.pacer.progress(state) };
        let news: Arc<str> = describe(state, notice, countdown)?.to_string().into();
        let send = |feed: &Feed, seat: Option<Seat>, picture| -> Result<()> {
            let own = json!({"type": "you", "seat": seat, "at": camera.place_of(seat)?}).to_string().into();
            feed.send_replace(Snapshot { picture, table: news.clone(), own, farewell: None });
            Ok(())
        };
        let whole = if self.spectators.is_empty() { None } else { camera.picture(&[])? };
        self.spectators.iter().try_for_each(|feed| send(feed, None, whole.clone()))?;
        let mut public = None;
        for (client, feed) in self.roster.clients.iter().filter_map(|client| Some((client, client.feed()?))) {
            let picture = match (client.seat, &public) {
                (Some(seat), _) => camera.picture(&[seat])?,
                (None, Some(taken)) => Option::clone(taken),
                (None, None) => public.insert(camera.public_picture()?).clone(),
            };
            send(feed, client.seat, picture)?;
        }
        Ok(())
    }

    fn announcement(&self) -> Result<(Option<String>, Option<u64>)> {
        let state = self.match_.state();
        Ok(match (self.pacer.pace(), self.match_.phase()) {
            (Pace::Idle, _) => (Some("Waiting for players".to_owned()), None),
            (Pace::Countdown(left), _) => (None, Some(left.as_secs_f32().ceil() as u64)),
            (Pace::Play, _) => (None, None),
            (Pace::Result(_), Phase::Over) => (Some(standing::match_title(state)?.0), None),
            (Pace::Result(_), _) => (Some(standing::round_title(state)?.0), None),
        })
    }
}

struct Camera<'a> {
    state: &'a MatchState,
    progress: f32,
}

impl Camera<'_> {
    fn picture(&self, eyes: &[Seat]) -> Result<Option<Arc<Image>>> {
        let Ok(round) = self.state.round() else { return Ok(None) };
        Ok(Some(Arc::new(round.picture_within(LONGEST_SIDE, Look::new(eyes, self.progress))?)))
    }

    /// For somebody with no seat: the whole picture, but only if no seat is shown less.
    fn public_picture(&self) -> Result<Option<Arc<Image>>> {
        let whole = self.picture(&[])?;
        for Occupant { seat, .. } in self.state.seats().iter() {
            if self.picture(&[*seat])? != whole {
                return Ok(None);
            }
        }
        Ok(whole)
    }

    /// Where a seat's piece is, as shares of the picture.
    fn place_of(&self, seat: Option<Seat>) -> Result<Option<[f64; 2]>> {
        let (Some(seat), Ok(round)) = (seat, self.state.round()) else { return Ok(None) };
        let area = self.state.stage()?.area;
        let shares = round
            .status(seat)?
            .position
            .map(|at| [(at.x - area.x) / area.width, (at.y - area.y) / area.height]);
        Ok(shares.map(|shares| shares.map(|share| (f64::from(share) * 1e3).round() / 1e3)))
    }
}

fn describe(state: &MatchState, notice: Option<String>, countdown: Option<u64>) -> Result<Value> {
    let css = |Color { r, g, b, .. }| format!("#{r:02x}{g:02x}{b:02x}");
    let mut players = Vec::new();
    for &Occupant { seat, ref player, score, .. } in state.seats().iter() {
        let status = state.round().ok().map(|round| round.status(seat)).transpose()?;
        let status = status.unwrap_or_else(|| cabinet_sdk::Status::new(true, seat.color()));
        players.push(json!({
            "seat": seat, "name": player.name, "side": player.side, "team": player.team,
            "score": score, "alive": status.alive, "color": css(status.color), "badges": status.badges,
        }));
    }
    let color = css(standing::banner_color(state).unwrap_or(Color::WHITE));
    let banner =
        state.banner().map(|banner| json!({"text": banner.text, "color": color, "serial": banner.serial}));
    Ok(json!({
        "type": "table", "round": state.round_number(), "notice": notice, "countdown": countdown,
        "banner": banner, "players": players,
    }))
}
