//! The screens that stand in front of a match for a while.

use anyhow::Result;
use cabinet_engine::matches::Driver;
use cabinet_engine::replay::Recording;
use cabinet_sdk::Seat;
use cabinet_system::files::open_replay;

use super::MatchScreen;
use crate::window::keys_screen::KeysScreen;
use crate::window::{ReplayScreen, Screen};

pub(super) enum Detour {
    Keys(Box<KeysScreen>),
    Replay(Box<ReplayScreen>),
    /// Another try at a recorded moment, and the viewer to go back to.
    Retry(Box<MatchScreen>, Box<ReplayScreen>),
}

impl Detour {
    pub(super) fn screen(&mut self) -> &mut dyn Screen {
        match self {
            Self::Keys(screen) => &mut **screen,
            Self::Replay(screen) => &mut **screen,
            Self::Retry(screen, _) => &mut **screen,
        }
    }
}

impl MatchScreen {
    pub(super) fn recording(&self) -> Result<Option<Recording>> {
        self.replay.as_ref().map(|path| open_replay(path, |_| Ok(self.plugin.clone()))).transpose()
    }

    /// The index of the last round that ended, and the people who lost it, if any did and it was recorded.
    pub(super) fn lost_round(&self) -> Option<(usize, Vec<Seat>)> {
        let rounds = self.match_().rounds();
        let places = rounds.last().filter(|_| self.replay.is_some())?.places.as_ref()?;
        let people = self.match_().plan().humans().map(|(seat, _)| seat);
        let losers: Vec<_> = people.filter(|seat| places.0.get(seat.index()) > Some(&Some(1))).collect();
        (!losers.is_empty()).then(|| (rounds.len() - 1, losers))
    }

    pub(super) fn explain_loss(&mut self) -> Result<()> {
        let Some((index, losers)) = self.lost_round() else { return Ok(()) };
        if let Some(recording) = self.recording()?.filter(|recording| index < recording.rounds.len()) {
            let mut screen = ReplayScreen::new(recording, index, 0)?.with_retries();
            screen.explain_for(losers)?;
            self.detour = Some(Detour::Replay(Box::new(screen)));
            self.app.speaker.hush();
            if !self.session.is_over() {
                self.session.pacer.scheduler.set_paused(true);
            }
        }
        Ok(())
    }

    pub(super) fn end_detour(&mut self) -> Result<()> {
        match self.detour.take() {
            Some(Detour::Keys(screen)) => self.controls = screen.controls,
            Some(Detour::Retry(_, viewer)) => self.detour = Some(Detour::Replay(viewer)),
            Some(Detour::Replay(mut viewer)) => {
                let keys_of = |seat| self.match_().plan().humans().find(|human| human.0 == seat)?.1;
                if let Some(retry) = viewer.take_retry(|seat| Driver::Human { keys: keys_of(seat) })? {
                    let screen = Self::new(retry, &self.controls, self.app.clone())?;
                    self.detour = Some(Detour::Retry(Box::new(screen), viewer));
                }
            }
            None => {}
        }
        self.keyboard = self.session.keyboard(&self.controls)?;
        Ok(())
    }
}
