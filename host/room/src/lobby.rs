//! Between matches: what is to be played, and who would sit where.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use cabinet_engine::content::Kind;
use cabinet_engine::matches::{Audience, Driver, Match, Plan, Playable, Request};
use cabinet_engine::plugin::Plugin;
use cabinet_engine::reload::HotReload;
use cabinet_engine::state::scoreboard::Ink;
use cabinet_sdk::{Color, Seat};
use serde_json::{Value, json};

use crate::choices::{Choices, GameSetup};
use crate::demo::Demo;
use crate::game_page::{GamePage, PageControls};
use crate::messages::{Choice, MemberId};
use crate::room::{Room, RoomSettings};
use crate::seating::{SeatOwner, Seating};
use crate::session::Session;

/// Gives the keys of a game, with the buttons that its mods have added.
pub type ControlsOf = Box<dyn Fn(&Plugin) -> PageControls>;

pub struct Lobby {
    pub choices: Choices,
    controls: ControlsOf,
    /// The first round as it would be, or why there can't be one.
    pub preview: Result<Match>,
    /// By seat.
    pub owners: Vec<SeatOwner>,
    /// What went wrong in the last match, or with the keys.
    pub trouble: Option<String>,
    /// What a host in a browser can choose from.
    pub(crate) games: Vec<Playable>,
    /// Of the mode that they have chosen, for the browsers to watch.
    pub(crate) demo: Option<Demo>,
    /// The choices as a page shows them.
    pub(crate) page: Value,
    /// The room's changes, and who was gone, when the preview was made.
    seen: (u64, Vec<bool>),
}

impl Lobby {
    pub fn new(choices: Choices, controls: ControlsOf, room: &mut Room) -> Result<Self> {
        let mut lobby = Self {
            choices,
            controls,
            preview: Err(anyhow!("no preview yet")),
            owners: Vec::new(),
            trouble: None,
            games: Vec::new(),
            demo: None,
            page: Value::Null,
            seen: presence(room),
        };
        lobby.refresh(room).map(|()| lobby)
    }

    /// For a room with no keyboard, whose host chooses among these games.
    pub fn of_games(games: Vec<Playable>, controls: ControlsOf, room: &mut Room) -> Result<Self> {
        let first = games.first().context("there is no game")?;
        Self::new(without_keyboard(first, room), controls, room).map(|lobby| Self { games, ..lobby })
    }

    /// Gives the join form a game to show, while the host has yet to choose one.
    pub fn announce(game: &Playable, room: &mut Room) -> Result<()> {
        room.offer(GamePage::new(&room.id, game, None, &PageControls::default(), Some(0)))
    }

    /// Takes up a change of the choices.
    pub fn refresh(&mut self, room: &mut Room) -> Result<()> {
        // The members need sides and teams that suit the choices before they can be seated.
        self.offer(room)?;
        self.owners = (0..self.choices.setup.players.len()).map(SeatOwner::Chair).collect();
        let seated = self.plan(room).and_then(|(mut plan, seating, owners)| {
            self.owners = owners;
            // A program can take long to build and to start, and nobody moves in a preview.
            let programs = plan.seats.iter_mut().filter(|it| it.driver.is_program());
            programs.for_each(|it| it.driver = Driver::Human { keys: None });
            // A fixed seed keeps the picture still while other things change.
            Ok((Match::quiet(Plan { seed: 1, ..plan })?, seating))
        });
        self.preview = seated.and_then(|(mut preview, seating)| match seating.lack(&preview) {
            Some(lack) => Err(anyhow!(lack)),
            None => preview.start_round().map(|()| preview),
        });
        self.choices.in_force =
            self.preview.as_ref().map(|preview| preview.rules().clone()).unwrap_or_default();
        self.page = self.describe();
        self.seen = presence(room);
        self.offer(room)
    }

    /// Lets time pass, and takes up any change of the room.
    pub(crate) fn follow(&mut self, elapsed: Duration, room: &mut Room) -> Result<()> {
        // The preview tells of whatever is wrong with it.
        self.demo.take_if(|demo| room.is_watched() && demo.play(elapsed).is_err());
        if self.seen == presence(room) { Ok(()) } else { self.refresh(room) }
    }

    /// A name that isn't on offer is passed over, as the page can't have sent it.
    pub(crate) fn choose(&mut self, choice: Choice, room: &mut Room) -> Result<()> {
        let chosen = self.games.iter().find(|game| Some(game.name()) == choice.game);
        if let Some(game) = chosen {
            let with_bots = self.choices.with_bots;
            (self.choices, self.preview) = (without_keyboard(game, room), Err(anyhow!("no preview yet")));
            self.demo = game.is_mode().then(|| Demo::new(game, room.loader).ok()).flatten();
            self.choices.with_bots = with_bots;
        }
        self.choices.take(choice);
        self.trouble = None;
        self.refresh(room)
    }

    /// Whether all are ready, and there is a match to play.
    pub(crate) fn is_ready(&self, room: &Room) -> bool {
        let mut expected = room.members.iter().filter(|member| !member.is_gone());
        self.preview.is_ok() && room.members.iter().any(|it| !it.is_away()) && expected.all(|it| it.is_ready)
    }

    /// The match, with no round yet.
    pub fn start(&self, room: &Room, reload: Option<HotReload>) -> Result<Session> {
        let (plan, seating, _) = self.plan(room)?;
        let match_ = Match::new(plan)?;
        seating.lack(&match_).map_or(Ok(()), |lack| Err(anyhow!(lack)))?;
        Ok(Session::new(match_, seating, reload))
    }

    /// The game, with the buttons that the chosen mods add.
    pub fn game(&self) -> &Arc<Plugin> {
        self.preview.as_ref().map_or(&self.choices.game, |preview| &preview.plan().plugin)
    }

    /// Why no match can start, or else what went wrong before.
    pub fn complaint(&self) -> Option<String> {
        self.preview.as_ref().err().map(|error| format!("{error:#}")).or(self.trouble.clone())
    }

    pub fn seat_of(&self, member: MemberId) -> Option<Seat> {
        self.owners.iter().position(|owner| *owner == SeatOwner::Member(member)).map(Seat::from_index)
    }

    pub fn color_of(&self, seat: Seat) -> Color {
        let status =
            self.preview.as_ref().ok().and_then(|preview| preview.state().round().ok()?.status(seat).ok());
        status.map_or(seat.color(), |status| status.color)
    }

    fn plan(&self, room: &Room) -> Result<(Plan, Seating, Vec<SeatOwner>)> {
        let RoomSettings { seed, rounds, .. } = room.settings;
        let request = Request { seed, rounds, ..self.choices.request() };
        let mut plan = request.plan(self.choices.playable(), Audience::Window, room.loader)?;
        let (seating, owners) = Seating::for_lobby(&mut plan, room, self.choices.with_bots);
        Ok((plan, seating, owners))
    }

    fn offer(&self, room: &mut Room) -> Result<()> {
        room.reserved_seats = self.choices.keyboard().len();
        // Who is there may rule a round out, but not change what the rules allow.
        let at_the_usual_table = || {
            let request = Request { players: Vec::new(), ..self.choices.request() };
            Match::quiet(request.plan(self.choices.playable(), Audience::Window, room.loader).ok()?).ok()
        };
        let stand_in = self.preview.is_err().then(at_the_usual_table).flatten();
        let match_ = self.preview.as_ref().ok().or(stand_in.as_ref());
        let playable = match_.map_or(self.choices.playable(), |it| it.plan().playable());
        room.offer(GamePage::new(
            &room.id,
            &playable,
            match_,
            &(self.controls)(&playable.game),
            Some(self.choices.teams()),
        ))
    }

    fn describe(&self) -> Value {
        let (choices, content) = (&self.choices, &self.choices.game.content);
        let chairs = Seat::all().zip(&self.owners).filter_map(|(seat, owner)| {
            let SeatOwner::Chair(index) = owner else { return None };
            let chair = choices.setup.players.get(*index)?;
            let name = if chair.is_human() { format!("Player {}", index + 1) } else { chair.who.file_stem().unwrap_or_default().display().to_string() };
            Some(json!({"seat": seat, "name": name, "bot": !chair.is_human(), "side": chair.side, "team": chair.team, "color": Ink(self.color_of(seat))}))
        });
        let options = choices.scoring_options();
        json!({
            "chairs": chairs.collect::<Value>(), "bots": choices.with_bots,
            "teams": choices.teams(), "team_counts": choices.team_counts(),
            "arena": choices.arena(), "arenas": content.names(Kind::Arena),
            "mods": choices.setup.mods, "all_mods": choices.mods(),
            "options": options.map(|it| json!({"name": it.name, "title": it.title, "value": choices.rule(it)})).collect::<Value>(),
        })
    }
}

fn without_keyboard(game: &Playable, room: &Room) -> Choices {
    let mut choices = Choices::new(game.clone(), GameSetup::default(), 0, room.loader);
    choices.seat_keyboard(&[]);
    choices
}

fn presence(room: &Room) -> (u64, Vec<bool>) {
    (room.changes(), room.members.iter().map(|member| member.is_gone()).collect())
}
