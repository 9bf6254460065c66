//! What each browser is shown. `host/web/public/protocol.js` describes the messages.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use cabinet_engine::pacing::Pace;
use cabinet_engine::prediction::Update;
use cabinet_engine::state::MatchState;
use cabinet_engine::state::scoreboard::Ink;
use cabinet_sdk::{Color, Image, Look, Seat};
use serde_json::{Value, json};

use crate::activity::Activity;
use crate::demo::Demo;
use crate::member::Member;
use crate::messages::{Feed, MemberId, Snapshot};
use crate::room::Room;
use crate::session::Session;
use crate::tally::{MatchSummary, Person};

/// A larger stage is drawn smaller.
const LONGEST_SIDE: u32 = 1024;
const LONGEST_PREVIEW_SIDE: u32 = 400;

impl Activity<'_> {
    fn seat_of(&self, member: &Member) -> Option<(Seat, Color)> {
        match self {
            Self::Choosing => None,
            Self::Lobby(lobby) => lobby.seat_of(member.id).map(|seat| (seat, lobby.color_of(seat))),
            Self::Match(session) => session
                .seating
                .seat_of(member.id)
                .map(|seat| (seat, session.match_.state().shown_status(seat).color)),
        }
    }
}

impl Room {
    pub(crate) fn send_snapshots(&mut self, activity: &Activity<'_>) -> Result<()> {
        let Some(game) = self.game() else { return Ok(()) };
        let session = activity.session();
        let updates = self.updates_for(session)?;
        let [room, table]: [Arc<str>; 2] =
            [self.describe(activity), self.describe_table(session)?].map(|news| news.to_string().into());
        let sounds: Arc<[_]> = self.sounds.iter().cloned().collect();
        let camera = Camera::on(session);
        let send = |feed: &Feed, member: Option<&Member>, seat: Option<Seat>, picture: Option<Arc<Image>>| {
            let update = member.and_then(|it| updates.get(&it.id)).map(|it| (it.clone(), seat));
            let at = camera.zip(seat).and_then(|(camera, seat)| camera.place_of(seat));
            let you = json!({"type": "you", "id": member.map(|it| it.id), "seat": seat, "at": at, "picture": picture.is_some() || update.is_some()});
            let texts = [game.json.clone(), room.clone(), table.clone(), you.to_string().into()];
            feed.send_replace(Snapshot { texts, picture, update, sounds: sounds.clone(), farewell: None });
        };
        let whole = camera.filter(|_| !self.spectators.is_empty()).map(|it| it.picture(&[])).transpose()?;
        self.spectators.iter().for_each(|feed| send(feed, None, None, whole.clone()));
        let demo =
            if let Activity::Lobby(lobby) = activity { lobby.demo.as_ref().map(Demo::scene) } else { None };
        let preview =
            demo.and_then(|(state, look)| state.picture(LONGEST_PREVIEW_SIDE, look).ok()).map(Arc::new);
        let mut public = None;
        for (member, feed) in self.members.iter().filter_map(|member| Some((member, member.feed()?))) {
            let seat = session.and_then(|session| session.seating.seat_of(member.id));
            let needs_picture = needs_board(member, session) && !updates.contains_key(&member.id);
            let picture = match (camera.filter(|_| needs_picture), seat, &public) {
                (None, ..) => preview.clone().filter(|_| needs_picture),
                (Some(camera), Some(seat), _) => Some(camera.picture(&[seat])?),
                (Some(_), None, Some(taken)) => Option::clone(taken),
                (Some(camera), None, None) => public.insert(camera.public_picture()?).clone(),
            };
            send(feed, Some(member), seat, picture);
        }
        Ok(())
    }

    /// For each who wants one, and can have it.
    fn updates_for(&mut self, session: Option<&Session>) -> Result<BTreeMap<MemberId, Arc<Update>>> {
        let runs = |it: &&Session| {
            it.match_.state().has_round()
                && self.settings.runs_in_pages.is_some_and(|runs| runs(&it.match_.plan().plugin))
        };
        let (Some(session), mut updates) = (session.filter(runs), BTreeMap::new()) else {
            return Ok(BTreeMap::new());
        };
        let state = session.match_.state();
        let (time, rate) = session.pacer.clock(state)?;
        self.updates.follow(state, (time, if session.is_running(self) { rate } else { 0.0 }), self.now());
        for member in self
            .members
            .iter_mut()
            .filter(|it| it.wants_updates && it.feed().is_some() && needs_board(it, Some(session)))
        {
            match self.updates.of(state, session.seating.seat_of(member.id)) {
                Ok(update) => updates.extend(update.map(|it| (member.id, it))),
                Err(error) => {
                    member.wants_updates = false;
                    self.system.warn(&error.context("a page gets pictures, since it can't predict"));
                }
            }
        }
        Ok(updates)
    }

    fn describe(&self, activity: &Activity<'_>) -> Value {
        let person = |member: &Member| {
            let (player, (seat, color)) = (&member.player, activity.seat_of(member).unzip());
            json!({
                "id": member.id, "name": player.name, "side": player.side, "team": player.team,
                "pad": member.is_pad(), "seat": seat, "color": color.map(Ink), "ready": member.is_ready,
                "away": member.is_away(), "wins": self.tally.wins_of(&Person::Member(member.id)),
            })
        };
        let (stage, setup, games, trouble) = match activity {
            Activity::Choosing => ("choosing", None, &[][..], None),
            Activity::Lobby(lobby) => ("lobby", Some(&lobby.page), &lobby.games[..], lobby.complaint()),
            Activity::Match(session) if session.is_over() => ("lobby", None, &[][..], None),
            Activity::Match(session) => {
                ("match", None, &[][..], session.seating.lack(&session.match_).filter(|_| session.is_idle()))
            }
        };
        json!({
            "type": "room", "stage": stage, "screen": self.settings.has_screen, "host": self.host(),
            "people": self.members.iter().filter(|member| !member.is_socket()).map(person).collect::<Value>(),
            "games": games.iter().map(|game| json!({"name": game.name(), "title": game.title()})).collect::<Value>(),
            "setup": setup, "trouble": trouble, "standings": self.tally.last_match.as_ref().map(describe_summary),
            "hand_overs": self.possible_hand_overs(), "key": self.key(), "engine": self.settings.runs_in_pages.is_some(),
        })
    }

    fn describe_table(&self, session: Option<&Session>) -> Result<Value> {
        let scoreboard = session.map(|session| session.scoreboard(self)).unwrap_or_default();
        let notice =
            session.map_or(Ok(Some("Waiting for players".to_owned())), |session| session.notice(self))?;
        let countdown = match session.map(|session| session.pacer.pace()) {
            Some(Pace::Countdown(left)) => Some(left.as_secs_f32().ceil() as u64),
            _ => None,
        };
        let mut table = json!(scoreboard);
        (table["type"], table["notice"], table["countdown"]) =
            (json!("table"), json!(notice), json!(countdown));
        Ok(table)
    }
}

fn needs_board(member: &Member, session: Option<&Session>) -> bool {
    member.wants_pictures || session.is_some_and(Session::has_fog)
}

fn describe_summary(MatchSummary { number, title: (title, color), rows }: &MatchSummary) -> Value {
    let rows = rows.iter().map(|row| {
        json!({"seat": row.seat, "name": row.name, "color": Ink(row.color), "score": row.score, "won": row.has_won, "wins": row.matches_won})
    });
    json!({"number": number, "title": title, "color": Ink(*color), "rows": rows.collect::<Value>()})
}

#[derive(Clone, Copy)]
struct Camera<'a> {
    state: &'a MatchState,
    progress: f32,
}

impl<'a> Camera<'a> {
    fn on(session: Option<&'a Session>) -> Option<Self> {
        let Session { match_, pacer, .. } = session.filter(|it| it.match_.state().has_round())?;
        Some(Self { state: match_.state(), progress: pacer.progress(match_.state()) })
    }

    fn picture(self, eyes: &[Seat]) -> Result<Arc<Image>> {
        Ok(Arc::new(self.state.picture(LONGEST_SIDE, Look::new(eyes, self.progress))?))
    }

    /// For somebody with no seat: the whole picture, but only if no seat is shown less.
    fn public_picture(self) -> Result<Option<Arc<Image>>> {
        (!self.state.has_fog()?).then(|| self.picture(&[])).transpose()
    }

    /// Where a seat's piece is, as shares of the picture.
    fn place_of(self, seat: Seat) -> Option<[f64; 2]> {
        let (area, at) = (self.state.stage().ok()?.area, self.state.shown_status(seat).position?);
        let shares = [(at.x - area.x) / area.width, (at.y - area.y) / area.height];
        Some(shares.map(|share| (f64::from(share) * 1e3).round() / 1e3))
    }
}
