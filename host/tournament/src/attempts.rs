//! A graded tournament's matches, as each student sees them.

use std::cmp::Ordering;
use std::collections::HashMap;

use crate::manifest::Results;
use crate::series::Series;

/// One of a student's matches.
#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    pub number: usize,
    pub lap: usize,
    /// Where their bot sat.
    pub slot: usize,
    /// Which of the opponents it counts against.
    pub against: usize,
    pub result: Ordering,
    pub ticks: u64,
    pub has_fault: bool,
    /// In a game that is played alone, the opponent's on the same seed.
    pub score_to_beat: Option<f64>,
}

/// Those of each student and of the idle bot, in the order of the schedule.
pub fn by_bot(results: &Results, series: Series) -> Vec<Vec<Attempt>> {
    let (manifest, outcomes) = (&results.manifest, results.of(series));
    let first_opponent = manifest.first_opponent();
    let bot = |id: usize| manifest.competitors[id].bot;
    let opponent = |id: usize| bot(id).checked_sub(first_opponent);
    let mut scores_alone = HashMap::<_, Vec<_>>::new();
    for outcome in outcomes.values().filter(|outcome| outcome.players.len() == 1) {
        let scores = outcome.players.iter().filter_map(|it| Some((opponent(it.id)?, it.score.0)));
        scores_alone.entry(outcome.lap).or_default().extend(scores);
    }
    let mut attempts = vec![Vec::new(); first_opponent];
    for outcome in outcomes.values() {
        for (slot, (player, result)) in outcome.results().enumerate() {
            let Some(own) = attempts.get_mut(bot(player.id)) else { continue };
            let (number, lap, has_fault) = (outcome.number, outcome.lap, player.fault.is_some());
            let attempt = |against| Attempt {
                number,
                lap,
                slot,
                against,
                result,
                ticks: outcome.ticks,
                has_fault,
                score_to_beat: None,
            };
            own.extend(outcome.players.iter().find_map(|other| opponent(other.id)).map(attempt));
            for &(against, score) in scores_alone.get(&lap).into_iter().flatten() {
                let result =
                    player.score.0.partial_cmp(&score).filter(|_| !has_fault).unwrap_or(Ordering::Less);
                own.push(Attempt { result, score_to_beat: Some(score), ..attempt(against) });
            }
        }
    }
    attempts
}
