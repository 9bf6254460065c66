//! Bots that play on and on, to show what a game or a mode is like.

use std::time::Duration;

use anyhow::Result;
use cabinet_engine::matches::{Audience, Driver, Loader, Match, Playable, Request};
use cabinet_engine::pacing::{Pace, Pacer};
use cabinet_engine::state::MatchState;
use cabinet_sdk::Look;

pub struct Demo {
    match_: Match,
    pacer: Pacer,
}

impl Demo {
    pub fn new(playable: &Playable, loader: &dyn Loader) -> Result<Self> {
        let mut plan = Request::default().plan(playable.clone(), Audience::Headless, loader)?;
        // Nobody has asked for a program to be started.
        let programs = plan.seats.iter_mut().filter(|it| it.driver.is_program());
        programs.for_each(|it| it.driver = Driver::Human { keys: None });
        let mut match_ = Match::quiet(plan)?;
        match_.start_round().map(|()| Self { match_, pacer: Pacer::default() })
    }

    pub fn play(&mut self, elapsed: Duration) -> Result<()> {
        if self.pacer.pace() == Pace::Idle {
            self.match_.rematch().and_then(|()| self.match_.start_round())?;
            self.pacer.open_round(Duration::ZERO);
        }
        self.pacer.advance(elapsed, &mut self.match_, &mut [], |_| {}).map(drop)
    }

    /// What there is to draw, and how.
    pub fn scene(&self) -> (&MatchState, Look<'static>) {
        (self.match_.state(), Look::new(&[], self.pacer.progress(self.match_.state())))
    }
}
