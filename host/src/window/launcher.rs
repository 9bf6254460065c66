//! From a choice of games to a match and back. All of it comes from what the plugins declare.

mod cards;
mod choices;
mod lobby;

use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::Image;

use self::cards::Cards;
use self::lobby::{Lobby, Opened};
use super::{AppContext, Flow, Input, MatchScreen, Screen};
use crate::installation::CATALOGUE;

pub struct Launcher {
    app: AppContext,
    cards: Cards,
    lobby: Option<Lobby>,
    opened: Option<Opened>,
}

impl Launcher {
    pub fn new(app: AppContext) -> Self {
        let (games, errors) = CATALOGUE.all();
        Self { cards: Cards::new(games, &errors, app.clone()), app, lobby: None, opened: None }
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

    /// Opens whatever the screen on top has asked for.
    fn follow_up(&mut self) {
        if let Some(game) = self.cards.take_chosen() {
            // A build that is broken is told of once a match tries it.
            let game = game.rebuilt().ok().flatten().unwrap_or(game);
            self.lobby = Some(Lobby::new(game, self.app.clone()));
        }
        if let Some(opened) = self.lobby.as_mut().and_then(Lobby::take_opened) {
            self.opened = Some(opened);
        }
    }

    /// Closes the screen on top. A failure in a game spoils only that match, and the lobby tells of it.
    fn go_back(&mut self, mut outcome: Result<()>) -> Result<Flow> {
        let opened = self.opened.take();
        if opened.is_none() && outcome.is_ok() {
            return Ok(if self.lobby.take().is_some() { Flow::Animate } else { Flow::Close });
        }
        if let Some(Opened::Match(mut screen)) = opened {
            outcome = outcome.and(screen.finish().map(drop));
        }
        match &mut self.lobby {
            Some(lobby) => lobby.reopen(outcome),
            None => outcome?,
        }
        Ok(Flow::Redraw)
    }

    fn survive(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        step(self).or_else(|failure| self.go_back(Err(failure)).map(drop))
    }
}

impl Screen for Launcher {
    fn input(&mut self, input: Input) -> Result<()> {
        if self.playing().is_none() {
            self.app.input(input);
        }
        self.survive(|this| this.top().input(input).map(|()| this.follow_up()))?;
        // The next key may come before the next frame, and must find the screen that this one led to.
        self.update(Duration::ZERO).map(drop)
    }

    fn update(&mut self, elapsed: Duration) -> Result<Flow> {
        match self.top().update(elapsed) {
            Ok(Flow::Close) => self.go_back(Ok(())),
            Ok(flow) => Ok(flow),
            Err(failure) => self.go_back(Err(failure)),
        }
    }

    fn draw(&mut self, frame: &mut Image) -> Result<()> {
        self.survive(|this| this.top().draw(frame))
    }
}
