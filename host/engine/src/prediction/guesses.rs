//! What the others hold. The server doesn't say, so it is worked out from how their pieces have moved.

use std::collections::BTreeMap;

use anyhow::Result;
use cabinet_sdk::{Buttons, Figure, Look, Seat};

use crate::plugin::Plugin;
use crate::state::{MatchInput, MatchState};

const MOST_CHOICES: usize = 9;
/// Updates that lie further apart tell little.
const MOST_TICKS: u64 = 50;
/// The seconds after its last button from which a seat's own piece may be found to move by itself, as a mod can have it do.
const OWN_REST: f64 = 0.6;

/// By seat, as a place among the choices.
#[derive(Clone, Default)]
pub struct Guesses(BTreeMap<Seat, (usize, Buttons)>);

impl Guesses {
    pub fn of(&self, seat: Seat) -> Buttons {
        self.0.get(&seat).map_or(Buttons::NONE, |(_, buttons)| *buttons)
    }

    pub fn try_another(&mut self, seat: Seat, game: &Plugin) {
        let (choices, next) = (choices(game), self.0.get(&seat).map_or(1, |(index, _)| index + 1));
        self.0.insert(seat, (next, choices[next % choices.len()]));
    }

    /// Plays from one update to the next with each choice, and gives each seat the one that brings it nearest.
    pub fn learn(
        &mut self,
        before: &MatchState,
        after: &MatchState,
        own: Option<Seat>,
        held: &BTreeMap<u64, Buttons>,
    ) -> Result<()> {
        if !(before.ticks() + 1..=before.ticks() + MOST_TICKS).contains(&after.ticks()) {
            return Ok(());
        }
        let look = Look::new(own.as_slice(), 1.0);
        let (known, real, mut best) = (figures(before, look)?, figures(after, look)?, BTreeMap::new());
        for (index, buttons) in choices(before.plugin()).into_iter().enumerate().filter(|_| !known.is_empty())
        {
            let mut trial = before.try_clone()?;
            known.iter().try_for_each(|it| trial.apply(&MatchInput::Hold(it.seat, buttons)))?;
            while trial.ticks() < after.ticks() && trial.round()?.outcome()?.is_none() {
                trial.tick()?;
            }
            for found in figures(&trial, Look::SPECTATOR)?
                .iter()
                .filter(|it| known.iter().any(|then| then.seat == it.seat))
            {
                let Some(real) = real.iter().find(|it| it.seat == found.seat) else { continue };
                let turn = ((found.angle - real.angle + 540.0) % 360.0 - 180.0).abs();
                let error = (found.position - real.position).length() + turn / 1000.0;
                if best.get(&found.seat).is_none_or(|(least, _)| error < *least) {
                    best.insert(found.seat, (error, (index, buttons)));
                }
            }
        }
        self.0 = best.into_iter().map(|(seat, (_, guess))| (seat, guess)).collect();
        let since = before.ticks().saturating_sub((OWN_REST / before.stage()?.tick.as_secs_f64()) as u64);
        if held_at(held, since) != Buttons::NONE || held.range(since..).next().is_some() {
            self.0.retain(|seat, _| Some(*seat) != own);
        }
        Ok(())
    }
}

/// What a seat holds in the tick after so many, by the changes that it has made.
pub fn held_at(changes: &BTreeMap<u64, Buttons>, ticks: u64) -> Buttons {
    changes.range(..=ticks).next_back().map_or(Buttons::NONE, |(_, buttons)| *buttons)
}

/// All that are in sight.
pub fn figures(state: &MatchState, look: Look<'_>) -> Result<Vec<Figure>> {
    state.round()?.figures_of(Seat::all().take(state.held().len()), look)
}

/// No button comes first, and so wins a tie.
fn choices(game: &Plugin) -> Vec<Buttons> {
    let lasting = (game.own_buttons() & !game.info.one_shot).indices().take(MOST_CHOICES - 1);
    [Buttons::NONE].into_iter().chain(lasting.map(Buttons::nth)).collect()
}
