//! The commands on a student's page, which work in the folder that holds their bot.

use std::path::Path;

use cabinet_engine::options;
use cabinet_engine::wording::quoted;

use crate::field::Entrant;
use crate::handouts::handout;
use crate::manifest::Manifest;
use crate::outcome::Outcome;

/// The teacher's files that [`run`] needs. Where one has the name of the student's own, all go in a folder.
pub fn handouts(manifest: &Manifest, outcome: &Outcome) -> Vec<String> {
    let (files, folder) = handed_out(manifest, outcome);
    files.iter().map(|file| format!("{folder}{file}")).collect()
}

fn handed_out(manifest: &Manifest, outcome: &Outcome) -> (Vec<String>, &'static str) {
    let entrants =
        outcome.players.iter().map(|player| &manifest.entrants[manifest.competitors[player.id].bot]);
    let (opponents, own): (Vec<_>, Vec<_>) = entrants.partition(|it| it.pass_mark.is_some());
    let opponent = opponents.iter().find_map(|it| handout(&it.own_path));
    let files = Vec::from_iter(manifest.handouts.iter().cloned().chain(opponent));
    let is_taken = |file: &String| own.iter().any(|it| Path::new(&it.label).ends_with(file));
    let folder = if files.iter().any(is_taken) { "teacher/" } else { "" };
    (files, folder)
}

/// Plays a match again. The names are those that the bots saw.
pub fn run(manifest: &Manifest, outcome: &Outcome) -> String {
    let folder = handed_out(manifest, outcome).1;
    let teachers = |word: &String| handout(word).map_or(word.clone(), |file| format!("./{folder}{file}"));
    let mut words = Vec::from_iter(["run".to_owned()].into_iter().chain(manifest.setup.iter().map(teachers)));
    let has_teams = manifest.slots.iter().any(|slot| slot.seats > 1);
    for (index, (player, slot)) in outcome.players.iter().zip(&manifest.slots).enumerate() {
        let Entrant { own_path, set, pass_mark, .. } =
            &manifest.entrants[manifest.competitors[player.id].bot];
        let own_path = if pass_mark.is_some() { teachers(own_path) } else { own_path.clone() };
        let who = if set.is_empty() {
            own_path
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
