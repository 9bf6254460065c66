//! Between matches: what is to be played, and who would sit where.

use anyhow::{Result, anyhow};
use cabinet_engine::content::Kind;
use cabinet_engine::matches::{Audience, Driver, Match, Plan, Request};
use cabinet_engine::reload::HotReload;
use cabinet_engine::state::scoreboard::Ink;
use cabinet_sdk::{Color, Seat};
use serde_json::{Value, json};

use super::choices::Choices;
use super::game_page::GamePage;
use super::member::MemberId;
use super::roster::{Holder, Roster};
use super::session::Session;
use super::state::Room;
use crate::controls::Controls;
use crate::installation::CATALOGUE;
use crate::sound::Effects;

pub struct Lobby {
    pub choices: Choices,
    pub controls: Controls,
    /// The first round as it would be, or why there can't be one.
    pub preview: Result<Match>,
    /// By seat.
    pub holders: Vec<Holder>,
    /// What went wrong in the last match, or with the keys.
    pub trouble: Option<String>,
    /// The choices as a page shows them.
    pub(super) page: Value,
    effects: Effects,
    /// The room's changes, and who was away, when the preview was made.
    seen: (u64, Vec<bool>),
}

impl Lobby {
    pub fn new(choices: Choices, controls: Controls, room: &mut Room) -> Result<Self> {
        // Broken sounds are no reason not to play, and a match's own soundtrack tells of them.
        let effects = Effects::load(&choices.game).unwrap_or_default();
        let (holders, trouble, page, seen) = Default::default();
        let preview = Err(anyhow!("no preview yet"));
        let mut lobby = Self { choices, controls, preview, holders, trouble, page, effects, seen };
        lobby.refresh(room).map(|()| lobby)
    }

    /// Takes up a change of the choices.
    pub fn refresh(&mut self, room: &mut Room) -> Result<()> {
        // The members need sides and teams that suit the choices before they can be seated.
        self.offer(room)?;
        self.holders = (0..self.choices.setup.players.len()).map(Holder::Chair).collect();
        let seated = self.plan(room).and_then(|(mut plan, roster, holders)| {
            self.holders = holders;
            // A program can take long to build and to start, and nobody moves in a preview.
            let is_program = |driver: &Driver| matches!(driver, Driver::Bot(bot) if bot.is_program());
            let programs = plan.participants.iter_mut().filter(|it| is_program(&it.driver));
            programs.for_each(|it| it.driver = Driver::Human { keys: None });
            // A fixed seed keeps the picture still while other things change.
            Ok((Match::quiet(Plan { seed: 1, ..plan })?, roster))
        });
        self.preview = seated.and_then(|(mut preview, roster)| match roster.lack(&preview) {
            Some(lack) => Err(anyhow!(lack)),
            None => preview.start_round().map(|()| preview),
        });
        self.choices.in_force =
            self.preview.as_ref().map(|preview| preview.rules().clone()).unwrap_or_default();
        self.page = self.describe();
        self.seen = presence(room);
        self.offer(room)
    }

    /// Takes up a change of the room, and says whether there was one.
    pub fn follow(&mut self, room: &mut Room) -> Result<bool> {
        let has_changed = self.seen != presence(room);
        if has_changed { self.refresh(room).map(|()| true) } else { Ok(false) }
    }

    /// The match, with no round yet.
    pub fn start(&self, room: &Room, reload: Option<HotReload>) -> Result<Session> {
        let (plan, roster, _) = self.plan(room)?;
        let match_ = Match::new(plan)?;
        roster.lack(&match_).map_or(Ok(()), |lack| Err(anyhow!(lack)))?;
        Ok(Session::new(match_, roster, reload))
    }

    /// Why no match can start, or else what went wrong before.
    pub fn complaint(&self) -> Option<String> {
        self.preview.as_ref().err().map(|error| format!("{error:#}")).or(self.trouble.clone())
    }

    pub fn seat_of(&self, member: MemberId) -> Option<Seat> {
        self.holders.iter().position(|holder| *holder == Holder::Member(member)).map(Seat::from_index)
    }

    pub fn color_of(&self, seat: Seat) -> Color {
        let status =
            self.preview.as_ref().ok().and_then(|preview| preview.state().round().ok()?.status(seat).ok());
        status.map_or(seat.color(), |status| status.color)
    }

    fn plan(&self, room: &Room) -> Result<(Plan, Roster, Vec<Holder>)> {
        let mut plan =
            self.choices.request().plan(self.choices.game.clone(), Audience::Window, &*CATALOGUE)?;
        let (roster, holders) = Roster::for_party(&mut plan, room, self.choices.with_bots);
        Ok((plan, roster, holders))
    }

    fn offer(&self, room: &mut Room) -> Result<()> {
        room.reserved_seats = self.choices.keyboard().len();
        // Who is there may rule a round out, but not change what the rules allow.
        let at_the_usual_table = || {
            let request = Request { players: Vec::new(), ..self.choices.request() };
            Match::quiet(request.plan(self.choices.game.clone(), Audience::Window, &*CATALOGUE).ok()?).ok()
        };
        let stand_in = self.preview.is_err().then(at_the_usual_table).flatten();
        room.offer(GamePage::new(
            &self.choices.game,
            self.preview.as_ref().ok().or(stand_in.as_ref()),
            &self.controls,
            self.effects.clone(),
            Some(&self.choices),
        ))
    }

    fn describe(&self) -> Value {
        let (choices, content) = (&self.choices, &self.choices.game.content);
        let chairs = Seat::all().zip(&self.holders).filter_map(|(seat, holder)| {
            let Holder::Chair(index) = holder else { return None };
            let chair = choices.setup.players.get(*index)?;
            let name = if chair.is_human() { format!("Player {}", index + 1) } else { chair.who.display().to_string() };
            Some(json!({"seat": seat, "name": name, "bot": !chair.is_human(), "side": chair.side, "team": chair.team, "color": Ink(self.color_of(seat))}))
        });
        let options = choices.scoring_options();
        json!({
            "chairs": chairs.collect::<Value>(), "bots": choices.with_bots,
            "teams": choices.teams(), "team_counts": choices.team_counts(),
            "arena": choices.arena(), "arenas": content.names(Kind::Arena),
            "mods": choices.setup.mods, "all_mods": content.names(Kind::Mod),
            "options": options.map(|it| json!({"name": it.name, "title": it.title, "value": choices.rule(it)})).collect::<Value>(),
        })
    }
}

fn presence(room: &Room) -> (u64, Vec<bool>) {
    (room.changes(), room.members.iter().map(|member| member.is_away()).collect())
}
