//! From a choice of games to a match and back. All of it comes from what the plugins declare.

mod cards;
mod choices;
mod lobby;

use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::Image;

use self::cards::Cards;
use self::lobby::{Lobby, Room};
use super::{Input, MatchScreen, Screen, Venue, Wish};
use crate::plugin;

pub struct Launcher {
    venue: Venue,
    cards: Cards,
    lobby: Option<Lobby>,
    room: Option<Room>,
}

impl Launcher {
    pub fn new(venue: Venue) -> Self {
        let (games, errors) = plugin::all();
        Self { cards: Cards::new(games, &errors, venue.clone()), venue, lobby: None, room: None }
    }

    /// The match that is being played, if one is.
    pub fn playing(&self) -> Option<&MatchScreen> {
        match &self.room {
            Some(Room::Match(screen)) => Some(screen),
            _ => None,
        }
    }

    /// Completes the replay of a match that the window was closed on.
    pub fn close(mut self) -> Result<()> {
        match &mut self.room {
            Some(Room::Match(screen)) => screen.finish().map(drop),
            _ => Ok(()),
        }
    }

    fn top(&mut self) -> &mut dyn Screen {
        match (&mut self.room, &mut self.lobby) {
            (Some(Room::Keys(screen)), _) => &mut **screen,
            (Some(Room::Match(screen)), _) => &mut **screen,
            (None, Some(lobby)) => lobby,
            (None, None) => &mut self.cards,
        }
    }

    /// Opens whatever the screen on top has asked for.
    fn follow_up(&mut self) {
        if let Some(game) = self.cards.take_chosen() {
            // A build that is broken is told of once a match tries it.
            let game = game.rebuilt().ok().flatten().unwrap_or(game);
            self.lobby = Some(Lobby::new(game, self.venue.clone()));
        }
        if let Some(room) = self.lobby.as_mut().and_then(Lobby::take_opened) {
            self.room = Some(room);
        }
    }

    /// Closes the screen on top. A failure in a game spoils only that match, and the lobby tells of it.
    fn go_back(&mut self, mut outcome: Result<()>) -> Result<Wish> {
        let room = self.room.take();
        if room.is_none() && outcome.is_ok() {
            return Ok(if self.lobby.take().is_some() { Wish::Animate } else { Wish::Close });
        }
        if let Some(Room::Match(mut screen)) = room {
            outcome = outcome.and(screen.finish().map(drop));
        }
        match &mut self.lobby {
            Some(lobby) => lobby.reopen(outcome),
            None => outcome?,
        }
        Ok(Wish::Redraw)
    }

    fn survive(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        step(self).or_else(|failure| self.go_back(Err(failure)).map(drop))
    }
}

impl Screen for Launcher {
    fn input(&mut self, input: Input) -> Result<()> {
        if self.playing().is_none() {
            self.venue.input(input);
        }
        self.survive(|this| this.top().input(input).map(|()| this.follow_up()))?;
        // The next key may come before the next frame, and must find the screen that this one led to.
        self.update(Duration::ZERO).map(drop)
    }

    fn update(&mut self, elapsed: Duration) -> Result<Wish> {
        match self.top().update(elapsed) {
            Ok(Wish::Close) => self.go_back(Ok(())),
            Ok(wish) => Ok(wish),
            Err(failure) => self.go_back(Err(failure)),
        }
    }

    fn draw(&mut self, frame: &mut Image) -> Result<()> {
        self.survive(|this| this.top().draw(frame))
    }
}
