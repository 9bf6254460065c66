//! The states that are sent to pages which predict, in place of pictures.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use cabinet_engine::plugin::refusable;
use cabinet_engine::prediction::Update;
use cabinet_engine::state::MatchState;
use cabinet_sdk::Seat;

/// A page plays its own buttons, so only the others' wait this long.
const SHORTEST_GAP: Duration = Duration::from_millis(60);
/// It keeps a page's clock right, and covers what changes between ticks.
const LONGEST_GAP: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct Updates {
    /// For each seat under fog, or else one for all. With none, it takes pictures.
    latest: BTreeMap<Option<Seat>, Option<Arc<Update>>>,
    /// When those were begun; and the round's number, its ticks and whether its clock ran then.
    made: (Duration, (u32, u64, bool)),
    clock: (f64, f64),
}

impl Updates {
    /// Drops them if it is time for new ones.
    pub fn follow(&mut self, state: &MatchState, clock: (f64, f64), now: Duration) {
        self.clock = clock;
        let moment = (state.round_number(), state.ticks(), self.clock.1 > 0.0);
        if now - self.made.0 >= if moment == self.made.1 { LONGEST_GAP } else { SHORTEST_GAP } {
            (self.latest, self.made) = (BTreeMap::new(), (now, moment));
        }
    }

    /// For somebody in this seat, unless the game can't leave out what they may not know.
    pub fn of(&mut self, state: &MatchState, seat: Option<Seat>) -> Result<Option<Arc<Update>>> {
        let has_fog = state.has_fog()? || state.round()?.hides_places();
        let hides_only_in_pictures =
            state.round()?.has_fog()? == Some(true) && state.plugin().info.has_secrets == Some(false);
        if has_fog && seat.is_none() || hides_only_in_pictures {
            return Ok(None);
        }
        let whose = seat.filter(|_| has_fog);
        if let Some(latest) = self.latest.get(&whose) {
            return Ok(latest.clone());
        }
        let seats = whose.map_or_else(|| Seat::all().take(state.held().len()).collect(), |seat| vec![seat]);
        let update = refusable(state.known_to(&seats))?.ok().map(|known| Update::of(&known, self.clock));
        Ok(self.latest.entry(whose).or_insert(update.transpose()?.flatten().map(Arc::new)).clone())
    }
}
