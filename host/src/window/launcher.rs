//! From a choice of games to a match and back. All of it comes from what the plugins declare.

mod cards;
mod lobby_rows;
mod lobby_screen;

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use anyhow::Result;
use cabinet_engine::matches::Loader;
use cabinet_sdk::Image;

use self::cards::Cards;
use self::lobby_screen::{LobbyScreen, Opened};
use super::{AppContext, Flow, Input, Key, MatchScreen, Screen};
use crate::installation::CATALOGUE;
use crate::serve::Reach;
use crate::serve::WEB_PORT;
use cabinet_room::{Activity, Lobby, LocalPlayers};

pub struct Launcher {
    app: AppContext,
    cards: Cards,
    lobby: Option<LobbyScreen>,
    opened: Option<Opened>,
    /// The key sets of those at the keyboard, once they are to go from game to game.
    keyboard: Option<Vec<usize>>,
    with_bots: bool,
}

impl Launcher {
    pub fn new(app: AppContext) -> Self {
        let (games, errors) = CATALOGUE.playables();
        let cards = Cards::new(games, &errors, app.clone());
        Self { app, cards, lobby: None, opened: None, keyboard: None, with_bots: true }
    }

    /// Opens the room to browsers, on the first of these ports that is free.
    pub fn invite(&mut self, reach: impl Into<Reach>, ports: &[u16]) -> Result<()> {
        if self.app.room().game().is_none() {
            Lobby::announce(self.cards.selected(), &mut self.app.room())?;
        }
        self.app.invite(&reach.into(), ports)
    }

    /// The match that is being played, if one is.
    pub fn playing(&self) -> Option<&MatchScreen> {
        match &self.opened {
            Some(Opened::Match(screen)) => Some(screen),
            _ => None,
        }
    }

    /// Completes the replay of a match that the window was closed on.
    pub fn close(mut self) -> Result<()> {
        match &mut self.opened {
            Some(Opened::Match(screen)) => screen.finish().map(drop),
            _ => Ok(()),
        }
    }

    fn top(&mut self) -> &mut dyn Screen {
        match (&mut self.opened, &mut self.lobby) {
            (Some(Opened::Keys(screen)), _) => &mut **screen,
            (Some(Opened::Match(screen)), _) => &mut **screen,
            (None, Some(lobby)) => lobby,
            (None, None) => &mut self.cards,
        }
    }

    /// Does whatever the screen on top has asked for.
    fn follow_up(&mut self) -> Result<()> {
        if self.app.take_invite_request() {
            self.invite(IpAddr::from(Ipv4Addr::UNSPECIFIED), &[WEB_PORT, 0])?;
        }
        if let Some((mut game, starts)) = self.cards.take_chosen() {
            // A build that is broken is told of once a match tries it.
            game.game = CATALOGUE.rebuilt(&game.game).ok().flatten().unwrap_or(game.game);
            // At a party nobody sits at the keyboard who hasn't asked to.
            let keyboard = self.keyboard.clone().or(self.app.has_company().then(Vec::new));
            let screen = self.lobby.insert(LobbyScreen::new(
                game,
                keyboard.as_deref(),
                self.with_bots,
                self.app.clone(),
            )?);
            if starts && screen.lobby.complaint().is_none() {
                screen.start()?;
            }
        }
        if let Some(opened) = self.lobby.as_mut().and_then(LobbyScreen::take_opened) {
            self.opened = Some(opened);
        }
        Ok(())
    }

    /// Closes the screen on top. A failure in a game spoils only that match, and the lobby tells of it.
    fn go_back(&mut self, mut outcome: Result<()>) -> Result<Flow> {
        let opened = self.opened.take();
        if opened.is_none() && outcome.is_ok() {
            let Some(left) = self.lobby.take() else { return Ok(Flow::Close) };
            let choices = &left.lobby.choices;
            let is_party = self.app.has_company() || choices.keyboard().len() > 1;
            (self.keyboard, self.with_bots) = (is_party.then(|| choices.keyboard()), choices.with_bots);
            return Ok(Flow::Animate);
        }
        if let Some(Opened::Match(mut screen)) = opened {
            outcome = outcome.and(screen.finish().map(drop));
        }
        match &mut self.lobby {
            Some(lobby) => lobby.reopen(outcome)?,
            None => self.cards.complain(outcome),
        }
        Ok(Flow::Redraw)
    }

    fn survive(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        step(self).or_else(|failure| self.go_back(Err(failure)).map(drop))
    }

    /// A match steps the room itself.
    fn step_room(&mut self, elapsed: Duration) -> Result<()> {
        if self.playing().is_none() {
            let activity =
                self.lobby.as_mut().map_or(Activity::Choosing, |it| Activity::Lobby(&mut it.lobby));
            self.app.room().step(activity, elapsed, LocalPlayers::default())?;
        }
        Ok(())
    }
}

impl Screen for Launcher {
    fn input(&mut self, input: Input) -> Result<()> {
        if self.playing().is_some() || self.app.input(input)? {
            if input == Input::Pressed(Key::F2) {
                self.app.request_invite();
            }
            self.survive(|this| this.top().input(input).and_then(|()| this.follow_up()))?;
        }
        // The next key may come before the next frame, and must find the screen that this one led to.
        self.update(Duration::ZERO).map(drop)
    }

    fn update(&mut self, elapsed: Duration) -> Result<Flow> {
        if self.app.room().is_closed() {
            return Ok(Flow::Close);
        }
        match self.step_room(elapsed).and_then(|()| self.top().update(elapsed)) {
            Ok(Flow::Close) => self.go_back(Ok(())),
            Ok(flow) => Ok(flow),
            Err(failure) => self.go_back(Err(failure)),
        }
    }

    fn draw(&mut self, frame: &mut Image) -> Result<()> {
        self.survive(|this| this.top().draw(frame))
    }

    fn is_a_menu(&self) -> bool {
        self.playing().is_none()
    }
}
