//! Plays one fixture, whatever its bots get up to.

use std::path::Path;

use anyhow::Result;
use cabinet_sdk::Player;

use super::Tournament;
use super::outcome::Outcome;
use super::schedule::Fixture;
use super::seats::Post;
use crate::content::Script;
use crate::matches::{Driver, Entrant, Match, Plan};
use crate::wording::shortened;

const LONGEST_MESSAGE: usize = 500;

/// A match with this name and bot at each post. A post with no bot holds no buttons.
pub fn plan<'a>(
    base: &Plan,
    posts: &[Post],
    holder: impl Fn(usize) -> (&'a str, Option<&'a Script>),
) -> Plan {
    let entrants = posts.iter().enumerate().flat_map(|(index, post)| {
        let (name, script) = holder(index);
        let player = match &post.side {
            Some(side) => Player::named(name).on_side(side, 0),
            None => Player::named(name),
        };
        let driver = script.cloned().map_or(Driver::Human { keys: None }, Driver::Bot);
        std::iter::repeat_n(Entrant { player, driver }, post.seats)
    });
    Plan { entrants: entrants.collect(), ..base.clone() }
}

/// Starts a match without bots, so that none is blamed for a broken mod or arena.
pub fn rehearse(base: &Plan, posts: &[Post]) -> Result<()> {
    Match::new(plan(base, posts, |_| ("nobody", None)))?.start_round()
}

pub fn worded(error: &impl std::fmt::Display) -> String {
    shortened(&format!("{error:#}"), LONGEST_MESSAGE)
}

impl Tournament {
    /// Fails only if the replay can't be made. A match that breaks down is void.
    pub(super) fn play_fixture(&self, fixture: &Fixture, replay: Option<&Path>) -> Result<Outcome> {
        let mut outcome = Outcome::new(fixture, &self.roster.competitors);
        let mut game = self.seat(fixture, &mut outcome);
        if let (Ok(game), Some(path)) = (&mut game, replay) {
            game.record_to(path)?;
        }
        match game.and_then(|mut game| game.play_out(|_| {}).and_then(|()| game.finish())) {
            Ok(report) => outcome.judge(&report, &self.roster.posts, self.rank_by),
            Err(error) => outcome.void = Some(worded(&error)),
        }
        Ok(outcome)
    }

    /// A bot that loaded when it was tried out may still fail to now. That is a fault, and it sits idle.
    fn seat(&self, fixture: &Fixture, outcome: &mut Outcome) -> Result<Match> {
        let with = |plays: &dyn Fn(usize) -> bool| {
            let holder = |post: usize| {
                let competitor = &self.roster.competitors[fixture.lineup[post]];
                (competitor.name.as_str(), plays(post).then(|| &self.roster.bots[competitor.bot]))
            };
            Match::new(Plan { seed: fixture.seed, ..plan(&self.base, &self.roster.posts, holder) })
        };
        with(&|_| true).or_else(|_| {
            with(&|_| false)?;
            for (index, player) in outcome.players.iter_mut().enumerate() {
                player.fault = with(&|post| post == index).err().map(|error| worded(&error));
            }
            with(&|post| outcome.players[post].fault.is_none())
        })
    }
}
