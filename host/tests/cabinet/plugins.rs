use std::env::consts::DLL_SUFFIX;

use serde_json::json;

use crate::support::{TestDir, assert_mentions};

#[test]
fn a_library_in_the_users_folder_comes_first_and_plays_like_the_linked_copy() {
    let dir = TestDir::new();
    let before = dir.json("run cervi --seed 1 --ticks 300");
    let path = dir.library("cabinet_cervi", "home/plugins/renamed");
    assert_mentions(&dir.run("list").0, &[&path]);
    assert_eq!(dir.json("run cervi --seed 1 --ticks 300"), before);
}

#[test]
fn a_library_in_the_current_folder_loads_only_by_its_path() {
    let dir = TestDir::new();
    let path = dir.library("fixture_games", "plugins/tally");
    dir.library("fixture_games", "tally");
    dir.refuses("run tally", &["unknown game 'tally'"]);
    assert_eq!(dir.json(&format!("run {path}"))["rounds"][0]["places"], json!([1, 1]));
}

#[test]
fn a_misbuilt_plugin_is_refused() {
    let dir = TestDir::new();
    for (name, cause) in
        [("wrong_abi", "ABI version 999"), ("short_table", "too short"), ("neither", "several games")]
    {
        let path = dir.library("fixture_games", name);
        dir.refuses(&format!("run {path}"), &[&path, cause]);
    }
}

#[test]
fn a_file_that_is_no_plugin_is_refused() {
    let (dir, path) = (TestDir::new(), format!("text{DLL_SUFFIX}"));
    dir.write(&path, "Dear Cabinet, this is only a letter.")
        .refuses(&format!("run {path}"), &[&path, "not a shared library"]);
    dir.refuses(&format!("run {}", env!("CARGO_BIN_EXE_cabinet")), &["not a Cabinet plugin"]);
}

#[test]
fn a_truncated_plugin_is_refused_wherever_it_was_cut() {
    let dir = TestDir::new();
    let path = dir.library("fixture_games", "tally");
    let whole = std::fs::read(dir.path(&path)).unwrap();
    // A DLL may end in symbols that are never loaded.
    let nearly_all = cfg!(unix).then_some(whole.len() - 100);
    for length in [300, 5000, whole.len() / 2].into_iter().chain(nearly_all) {
        dir.write(&path, &whole[..length]).refuses(&format!("run {path}"), &[&path, "truncated"]);
    }
}

#[test]
fn a_broken_installed_plugin_spoils_only_its_own_game() {
    let dir = TestDir::new();
    dir.library("fixture_games", "home/plugins/wrong_abi");
    let (games, warnings) = dir.run("list");
    assert_mentions(&games, &["cervi"]);
    assert_mentions(&warnings, &["ABI version 999"]);
    dir.write(&dir.library("fixture_games", "home/plugins/cabinet_super_cervi"), "spoilt");
    dir.run("run cervi --ticks 1");
}

#[test]
fn a_panic_and_an_oversized_frame_are_errors() {
    let dir = TestDir::new();
    let path = dir.library("fixture_games", "tally");
    dir.refuses(
        &format!("run {path} --set panic_at=7"),
        &["tick 7", "panicked: broken on purpose", "tally.rs"],
    );
    dir.write("den.txt", "").refuses(&format!("run {path} --arena den.txt"), &["tally has no arenas"]);
    dir.refuses(&format!("run {path} --set width=5000"), &["4096 x 4096"]);
}

#[test]
fn a_bots_one_shot_lasts_one_tick_for_each_think() {
    let dir = TestDir::new();
    let trace = dir.trace(&format!("run {} --ticks 7", dir.library("fixture_games", "tally")));
    let counts: Vec<_> = trace.iter().map(|line| line["buttons"][0].as_array().unwrap().len()).collect();
    assert_eq!(counts, [2, 1, 1, 1, 1, 2, 1]);
}

#[test]
fn a_game_with_no_default_table_seats_its_first_bot() {
    let dir = TestDir::new();
    let path = dir.library("fixture_games", "flawless");
    assert_eq!(dir.json(&format!("run {path}"))["players"][0]["name"], "sure");
    dir.write("bad.lua", "function think(").refuses(&format!("check {path} bad.lua"), &["bad.lua:1:"]);
}

#[test]
fn a_tournament_animates_a_game_that_was_given_by_its_path() {
    let dir = TestDir::new();
    dir.run(&format!("tournament {} sure,count=2 --out league", dir.library("fixture_games", "flawless")));
    assert_mentions(&dir.read("league/report.html"), &["data-frames=\""]);
}
