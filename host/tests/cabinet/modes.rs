//! Match files that go by their names.

use cabinet_room::controls::Key::*;
use serde_json::json;

use crate::launcher::Evening;
use crate::support::{TestDir, assert_mentions, named, zip};

const MODE: &str =
    "game: predator\ntitle: Duel\nmods: [duel]\nplayers: [predator=human, predator=seeker, prey=rookie]\n";

/// Its bot needs its mod, which needs its table.
fn with_pack() -> TestDir {
    let dir = TestDir::new();
    dir.write("pack/duel.yaml", MODE)
        .write(
            "pack/scripts/predator/mods/duel.lua",
            "function on.round_start() assert(#players == 3) publish('way', 'up') end",
        )
        .write(
            "pack/scripts/predator/bots/seeker.lua",
            "function think(view) return view.published.way:lower() end",
        );
    dir
}

#[test]
fn a_packs_mode_runs_by_its_name_with_bots_for_its_humans() {
    let dir = with_pack();
    assert_mentions(&dir.run("check pack").0, &["seeker.lua: a bot", "duel.yaml"]);
    assert_mentions(&dir.run("install pack").0, &["mode: predator:duel"]);
    for name in ["duel", "predator:duel"] {
        let report = dir.json(&format!("run {name}"));
        assert_eq!((&report["players"][0]["name"], &report["faults"]), (&json!("seeker"), &json!([])));
    }
    assert_mentions(&dir.run("list").0, &["Duel", "pack pack"]);
    dir.refuses("run dual", &["unknown game", "or a mode: cheese, duel"]);
}

#[test]
fn a_packs_mode_plays_from_its_folder_which_counts_before_an_installed_copy() {
    let dir = with_pack();
    assert_eq!(dir.json("run pack/duel.yaml --seed 1")["faults"], json!([]));
    dir.write("pack/scripts/predator/bots/mine.lua", "oops").write("mine/main.lua", "function think() end");
    dir.run("run pack/duel.yaml -p predator=mine -p prey=seeker,count=2");
    dir.write("over.yaml", "game: pack/duel.yaml").refuses("run over.yaml", &["not another match file"]);
    dir.write("pack.zip", zip([("duel.yaml", "game: cervi")])).refuses("run pack.zip", &["install it"]);
    dir.refuses("run ./pack", &["is no game", "write ./pack/duel.yaml"]);
    dir.refuses("export pack --out a.html", &["is no game", "write pack/duel.yaml"]);
    dir.run("install pack");
    dir.write("pack/scripts/predator/bots/seeker.lua", "function think() print((require 'word')) end");
    dir.write("pack/scripts/lib/word.lua", "return 'newer'");
    for game in
        ["pack/duel.yaml", "predator -p predator=pack/scripts/predator/bots/seeker.lua -p prey=rookie"]
    {
        assert_eq!(dir.prints(&format!("run {game} --ticks 1"))[0], "newer");
    }
}

#[test]
fn files_in_the_places_of_a_games_folder_are_named_in_a_pack() {
    let dir = TestDir::new();
    dir.write("pack/own.yaml", "game: cervi\nmods: [mods/used.lua]").write("pack/other.yaml", "rules: {}");
    dir.write("pack/mods/used.lua", "").write("pack/mods/lost.lua", "").write("pack/modes/a.yaml", "");
    let (_, told) = dir.run("install pack");
    assert_mentions(&told, &["lost.lua has no effect", "a.yaml has no effect", "other.yaml is no mode"]);
    assert!(!told.contains("used.lua"));
}

#[test]
fn a_name_that_two_things_have_is_explained() {
    let dir = TestDir::new();
    dir.write("scripts/cervi/modes/hill.yaml", "title: A hill")
        .write("scripts/cervi/modes/snake.yaml", "mods: [gaps]");
    dir.refuses("run hill", &["bomberman:hill or cervi:hill"]);
    assert_mentions(&dir.run("run snake --ticks 1").1, &["for the mode, write cervi:snake"]);
    assert_eq!(dir.json("run cervi:snake --ticks 1")["game"], "cervi");
}

#[test]
fn an_update_keeps_what_the_user_has_changed_or_added() {
    let dir = with_pack();
    dir.write("pack/old.txt", "").run("install pack");
    dir.write("home/packs/pack/duel.yaml", "mine").write("home/packs/pack/notes.txt", "mine");
    dir.write("home/packs/pack/later", "mine").write("pack/later/on.txt", "");
    std::fs::remove_file(dir.path("pack/old.txt")).unwrap();
    assert_mentions(&dir.run("install pack").0, &["Updated"]);
    let kept = ["duel.yaml", "duel.yaml.old1", "notes.txt", "later.old1"]
        .map(|it| dir.read(&format!("home/packs/pack/{it}")));
    assert_eq!(kept, [MODE, "mine", "mine", "mine"]);
    assert!(!dir.path("home/packs/pack/old.txt").exists());
}

#[test]
fn a_packs_mode_reaches_nothing_outside_it() {
    let dir = with_pack();
    dir.write("home/secret.txt", "CM")
        .write("pack/duel.yaml", "game: predator\narena: ../../secret.txt")
        .run("install pack");
    dir.refuses("run duel", &["outside its pack"]);
    dir.write("own/bot.lua", "function think() end")
        .write("pack/duel.yaml", MODE.replace("seeker", "own/bot.lua"));
    dir.run("install pack");
    dir.refuses("run duel", &["own/bot.lua is missing"]);
}

#[test]
fn a_pack_hides_no_mode_and_may_have_other_yaml() {
    let dir = with_pack();
    dir.write("pack/Reef.yaml", "game: cervi").write("pack/about.yaml", "author: me").run("install pack");
    let (listed, warnings) = dir.run("list");
    assert!(warnings.is_empty() && !listed.contains("about"), "{warnings}");
    assert_eq!(dir.json("run reef --ticks 1")["game"], "predator");
}

#[test]
fn one_key_starts_a_mode_and_its_button_has_a_key() {
    let mut evening = Evening::at(&TestDir::new());
    evening.keys(&[ArrowLeft, Enter]).wait(14);
    assert_eq!(
        (&*evening.match_().plan().title(), evening.match_().plan().humans().count()),
        ("Reef Chase", 1)
    );
    let view = evening.keys(&[Space]).wait(1).match_().state().view(None).unwrap().to_json().unwrap();
    assert!(view["published"]["reef"]["rest"][0].as_u64().unwrap() > 0, "{view}");
}

#[test]
fn the_bundled_modes_play_and_the_reefs_bot_beats_a_veteran_on_either_side() {
    let dir = TestDir::new();
    for mode in ["cheese", "hill", "infection", "reef"] {
        assert_eq!(dir.json(&format!("run {mode} --seed 1 --ticks 300"))["faults"], json!([]), "{mode}");
    }
    for (fish, jellyfish) in [("swimmer", "veteran"), ("veteran", "swimmer")] {
        let report = dir.json(&format!(
            "run reef -p prey={fish},count=2 -p predator={jellyfish},count=3 --seed 1 --rounds 4"
        ));
        let side = &named(&report["players"], "swimmer")["side"];
        assert!(
            report["rounds"].as_array().unwrap().iter().all(|round| round["winning_side"] == *side),
            "{report}"
        );
    }
}
