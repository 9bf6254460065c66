//! Which of a tournament's matches still stand, once its entrants or its length have changed.

use std::collections::{BTreeSet, HashMap, HashSet};

use cabinet_engine::options::in_words;
use cabinet_engine::wording::shortened;

use crate::manifest::{Manifest, Results};
use crate::outcome::Outcome;
use crate::schedule::Schedule;
use crate::series::Series;

/// Takes out each match that is still on the schedule, and gives it with the number that it had.
pub fn still_valid(
    stored: &mut Results,
    series: Series,
    manifest: &Manifest,
    schedule: &Schedule,
) -> Vec<(usize, Outcome)> {
    let (outcomes, before) = (std::mem::take(stored.of_mut(series)), &stored.manifest);
    let (mut laps, mut kept) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    outcomes.into_values().for_each(|outcome| laps.entry(outcome.lap).or_default().push(outcome));
    for lap in 1..=schedule.laps(series) {
        let keyed = |it: Outcome| {
            ((key(before, series, it.seed, it.players.iter().map(|it| it.id)), it.values.clone()), it)
        };
        let mut played: HashMap<_, _> = laps.remove(&lap).into_iter().flatten().map(keyed).collect();
        for fixture in schedule.lap(series, lap) {
            let key = key(manifest, series, fixture.seed, fixture.lineup.iter().copied());
            let Some(mut outcome) = played.remove(&(key, fixture.values)) else { continue };
            for (player, &id) in outcome.players.iter_mut().zip(&fixture.lineup) {
                let (now, then) = (&manifest.competitors[id], &before.competitors[player.id]);
                if let Some(fault) = player.fault.as_mut().filter(|_| now.name != then.name) {
                    *fault = manifest.entrants[now.bot].reworded(&before.entrants[then.bot], fault);
                }
                (player.id, player.name) = (id, now.name.clone());
            }
            kept.push((std::mem::replace(&mut outcome.number, fixture.number), outcome));
        }
    }
    kept
}

/// Why results would go that nothing is played in place of, if any would. A tuning has no schedule.
pub fn loss(stored: &Results, manifest: &Manifest, schedule: Option<&Schedule>) -> Option<String> {
    let Some(schedule) = schedule else { return Some("the tuning starts afresh".to_owned()) };
    let played = |of: &Manifest| BTreeSet::from_iter(of.competitors.iter().map(|it| it.name.to_string()));
    let (mut before, mut present) = (played(&stored.manifest), played(manifest));
    present.extend(manifest.disqualified.iter().map(|it| it.name.clone()));
    let combinations: HashSet<_> = schedule.combinations.iter().collect();
    let values = stored.outcomes.values().map(|it| &it.values);
    before
        .extend(values.filter(|it| !it.is_empty() && !combinations.contains(it)).map(|it| in_words(it, " ")));
    let gone = Vec::from_iter(before.difference(&present).cloned());
    if gone.is_empty() {
        let is_shorter = stored.outcomes.values().any(|it| it.lap > schedule.laps(Series::Counted));
        return is_shorter.then(|| "fewer matches are asked for than before".to_owned());
    }
    Some(format!("{} took part before, and not now", shortened(&gone.join(", "), 500)))
}

/// The names are in the replay, but a student's mark stays with their code if a twin comes to stand for it.
fn key(
    manifest: &Manifest,
    series: Series,
    seed: u64,
    lineup: impl Iterator<Item = usize>,
) -> (u64, Vec<[&str; 2]>) {
    let nameless =
        if manifest.is_graded() && series == Series::Counted { manifest.students().len() } else { 0 };
    let name =
        |id: usize| Some(&manifest.competitors[id]).filter(|it| it.bot >= nameless).map_or("", |it| &it.name);
    (seed, lineup.map(|id| [name(id), &manifest.scripts[id]]).collect())
}
