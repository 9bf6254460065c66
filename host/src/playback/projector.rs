use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::Seat;

use super::Recording;
use crate::matches::{Bookmark, Match, Phase};

/// The game time between bookmarks, which bounds the work of a seek.
const BOOKMARK_PERIOD: Duration = Duration::from_secs(10);
/// Playing this many ticks beats a jump, after which a game may have to paint its picture afresh.
const SHORT_WAY: u64 = 1000;

/// One round of a recording, at any moment that is asked for.
pub struct Projector {
    pub game: Match,
    /// The round's index in the recording.
    pub index: usize,
    /// The ticks that the round has.
    pub length: u64,
    /// Each with the tick in which it happened.
    pub deaths: Vec<(u64, Seat)>,
    bookmarks: Vec<(u64, Bookmark)>,
}

impl Projector {
    /// Plays the round through once, to know its deaths, and stands at its start.
    pub fn load(recording: &Recording, index: usize) -> Result<Self> {
        let mut game = recording.start(index, None)?;
        let period = (BOOKMARK_PERIOD.div_duration_f64(game.table().stage()?.tick) as u64).max(1);
        let (mut bookmarks, mut deaths, mut alive) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            let table = game.table();
            let (tick, round) = (table.tick(), table.round()?);
            alive.resize(table.held().len(), false);
            for (seat, was_alive) in Seat::all().zip(&mut alive) {
                let is_alive = round.is_alive(seat)?;
                deaths.extend((std::mem::replace(was_alive, is_alive) && !is_alive).then_some((tick, seat)));
            }
            drop(round);
            drop(table);
            if game.phase() != Phase::Playing || tick == recording.rounds[index].tape.ticks {
                let mut projector = Self { game, index, length: tick, deaths, bookmarks };
                return projector.seek(0).map(|()| projector);
            }
            if tick.is_multiple_of(period) {
                bookmarks.push((tick, game.bookmark()?));
            }
            game.tick()?;
        }
    }

    pub fn tick(&self) -> u64 {
        self.game.table().tick()
    }

    /// Goes to a tick, or to the end if that comes first.
    pub fn seek(&mut self, wanted: u64) -> Result<()> {
        let (wanted, now) = (wanted.min(self.length), self.tick());
        let nearest = self.bookmarks.iter().rfind(|(tick, _)| *tick <= wanted);
        if let Some((_, bookmark)) = nearest.filter(|(tick, _)| wanted < now || *tick > now + SHORT_WAY) {
            self.game.return_to(bookmark)?;
        }
        (self.tick()..wanted).try_for_each(|_| self.game.tick())
    }
}
