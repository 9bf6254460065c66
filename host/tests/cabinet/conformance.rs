//! `cabinet check GAME`: it passes the sound games, and each of its checks catches a broken one.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{IDLE, TestDir, assert_mentions};

/// A fixture's library, the check that must catch it, and words of that check's complaint.
const FLAWS: [(&str, &str, &str); 23] = [
    ("unseeded", "determinism", "when played again"),
    ("thread_bound", "threads", "new thread"),
    ("forgetful", "saving", "once restored"),
    ("view_counts", "looking", "after a view"),
    ("query_counts", "looking", "after a query"),
    ("drawing_counts", "looking", "after drawing"),
    ("imagines_too_much", "imagine", "the view of seat 1 differs"),
    ("tells_secret", "imagine", "the answer to hint"),
    ("shows_secret", "imagine", "the picture of seat 1"),
    ("denies_fog", "imagine", "has_fog is false"),
    ("observes_secret", "observations", "the observation of seat 1 differs"),
    ("observes_too_much", "observations", "has 2, which is not from -1 to 1"),
    ("masks_by_secret", "observations", "the action mask of seat 1 differs"),
    ("fears_crowds", "play", "5 seats"),
    ("fears_one_arena", "play", "short.txt"),
    ("drops_a_place", "play", "is not a place"),
    ("hides_tick", "play", "the key 'tick'"),
    ("takes_any_rule", "rules", "is not refused"),
    ("divides_by_rule", "rules", "{\"pace\":0}"),
    ("takes_any_command", "commands", "is not refused"),
    ("half_obeys", "commands", "refused, but changes the round"),
    ("trusts_arena", "arenas", "panicked"),
    ("broken_bot", "scripts", "unknown button 'no'"),
];

/// Whether the command succeeds, and its verdicts.
fn check(fixture: &str) -> (bool, Vec<Value>) {
    let dir = TestDir::new();
    let output =
        dir.command(&format!("check {} --json", dir.library("fixture_games", fixture))).output().unwrap();
    (output.status.success(), serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
fn the_bundled_games_conform() {
    for game in ["cervi", "bomberman", "predator"] {
        let dir = TestDir::new();
        let verdicts = dir.json(&format!("check {}", dir.library(&format!("cabinet_{game}"), game)));
        assert_eq!(verdicts.as_array().unwrap().iter().filter(|verdict| verdict["ok"] == true).count(), 11);
    }
}

#[test]
fn each_flaw_is_caught_by_its_check() {
    for (fixture, expected, words) in FLAWS {
        let (passed, verdicts) = check(fixture);
        let verdict = verdicts.iter().find(|verdict| verdict["subject"] == expected).unwrap();
        assert_eq!((passed, &verdict["ok"]), (false, &Value::Bool(false)), "{fixture}");
        assert_mentions(verdict["problems"][0].as_str().unwrap(), &[words]);
    }
}

#[test]
fn the_fixture_without_a_flaw_passes_and_no_check_lacks_a_flaw() {
    let (passed, verdicts) = check("flawless");
    assert!(passed, "{verdicts:?}");
    let checks: BTreeSet<_> = verdicts.iter().map(|verdict| verdict["subject"].as_str().unwrap()).collect();
    assert_eq!(checks, FLAWS.map(|(_, check, _)| check).into());
}

#[test]
fn an_exact_imagination_and_a_file_left_behind_are_warned_of() {
    let dir = TestDir::new();
    dir.write("scripts/guess/bots/new.lua", IDLE).write("arenas/guess/plain.txt", "40");
    let warnings = |fixture| {
        let said = dir.run(&format!("check {}", dir.library("fixture_games", fixture))).0;
        said.lines().filter(|line| line.contains("warning")).map(str::to_owned).collect::<Vec<_>>()
    };
    let (sound, exact) = (warnings("flawless"), warnings("imagines_nothing"));
    assert_eq!((sound.len(), exact.len()), (1, 2), "{sound:?} {exact:?}");
    assert_mentions(&exact.concat(), &["exact copy", "new.lua is not in INFO.files"]);
    assert_eq!(warnings("has_no_secrets"), sound);
}
