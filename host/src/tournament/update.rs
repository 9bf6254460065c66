//! Which of a tournament's matches still stand, once its entrants or its length have changed.

use std::collections::HashMap;

use super::manifest::{Manifest, Results};
use super::outcome::Outcome;
use super::schedule::Fixture;

/// Each fixture that has been played between the same bots, with the number that it had then.
pub fn still_valid(stored: &Results, manifest: &Manifest, fixtures: &[Fixture]) -> Vec<(usize, Outcome)> {
    let key_of =
        |outcome: &Outcome| key(&stored.manifest, outcome.lap, outcome.players.iter().map(|it| it.id));
    let played: HashMap<_, _> = stored.outcomes.values().map(|outcome| (key_of(outcome), outcome)).collect();
    let renumbered = |fixture: &Fixture| {
        let old = *played.get(&key(manifest, fixture.lap, fixture.lineup.iter().copied()))?;
        let mut outcome = Outcome { number: fixture.number, ..old.clone() };
        outcome.players.iter_mut().zip(&fixture.lineup).for_each(|(player, &id)| player.id = id);
        Some((old.number, outcome))
    };
    fixtures.iter().filter_map(renumbered).collect()
}

/// The lap decides the seed. The names are in the replay.
fn key(manifest: &Manifest, lap: usize, lineup: impl Iterator<Item = usize>) -> (usize, Vec<[&str; 2]>) {
    (lap, lineup.map(|id| [manifest.competitors[id].name.as_str(), &manifest.scripts[id]]).collect())
}
