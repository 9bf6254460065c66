//! Which of a tournament's matches still stand, once its entrants or its length have changed.

use std::collections::{BTreeSet, HashMap};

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

/// The names that had results, and are no longer entered.
pub fn left_out<'a>(stored: &'a Manifest, manifest: &'a Manifest) -> Vec<&'a str> {
    let played = |of: &'a Manifest| BTreeSet::from_iter(of.competitors.iter().map(|it| it.name.as_str()));
    let is_refused = |name: &&str| manifest.disqualified.iter().any(|it| it.name == *name);
    played(stored).difference(&played(manifest)).copied().filter(|name| !is_refused(name)).collect()
}

/// The lap decides the seed. The names are in the replay.
fn key(manifest: &Manifest, lap: usize, lineup: impl Iterator<Item = usize>) -> (usize, Vec<[&str; 2]>) {
    (lap, lineup.map(|id| [manifest.competitors[id].name.as_str(), &manifest.scripts[id]]).collect())
}
