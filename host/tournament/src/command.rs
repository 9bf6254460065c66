//! The commands on a student's page, which work in the folder that holds their bot.

use cabinet_engine::options;
use cabinet_engine::wording::quoted;

use crate::field::Entrant;
use crate::handouts::handout;
use crate::manifest::Manifest;
use crate::outcome::Outcome;

/// The teacher's files that [`run`] needs.
pub fn handouts(manifest: &Manifest, outcome: &Outcome) -> Vec<String> {
    let entrants =
        outcome.players.iter().map(|player| &manifest.entrants[manifest.competitors[player.id].bot]);
    let opponent = entrants.filter(|it| it.pass_mark.is_some()).find_map(|it| handout(&it.own_path));
    manifest.handouts.iter().cloned().chain(opponent).collect()
}

/// Plays a match again. The names are those that the bots saw.
pub fn run(manifest: &Manifest, outcome: &Outcome) -> String {
    let mut words = [vec!["run".to_owned()], manifest.setup.clone()].concat();
    let has_teams = manifest.slots.iter().any(|slot| slot.seats > 1);
    for (index, (player, slot)) in outcome.players.iter().zip(&manifest.slots).enumerate() {
        let Entrant { own_path, set, .. } = &manifest.entrants[manifest.competitors[player.id].bot];
        let who = if set.is_empty() {
            own_path.clone()
        } else {
            format!("{own_path},set.{}", options::in_words(set, ",set."))
        };
        let count = if slot.seats > 1 { format!(",count={}", slot.seats) } else { String::new() };
        words.push("-p".to_owned());
        words.push(match &slot.side {
            Some(side) => format!("{side}={who}{count},name={side}"),
            None if has_teams => format!("{who}{count},team={index}"),
            None => who,
        });
    }
    words.extend(["--seed", &outcome.seed.to_string(), "--record", "again.replay"].map(String::from));
    typed(&words)
}

/// Tries out a bot that was refused.
pub fn check(manifest: &Manifest, own_path: &str) -> String {
    typed(&["check", manifest.setup.first().unwrap_or(&manifest.game), own_path].map(String::from))
}

fn typed(words: &[String]) -> String {
    words.iter().fold("cabinet".to_owned(), |command, word| command + " " + &quoted(word))
}
