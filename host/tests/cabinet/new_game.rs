//! `cabinet new game`, from an empty folder to a game in every front end.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::served::Served;
use crate::support::{TestDir, assert_mentions, repository, scores};
use crate::xvfb::{Display, eventually};

/// Writes a game, builds it and installs it, and then deletes its source.
fn installed(folder: &str) -> TestDir {
    let dir = TestDir::new();
    let library = format!("{DLL_PREFIX}cabinet_{}{DLL_SUFFIX}", folder.replace('-', "_"));
    assert_mentions(&dir.run(&format!("new game {folder}")).0, &["cargo build", &library]);
    // The versions that the workspace has fetched need no network, and are built once for all runs.
    fs::copy(repository().join("Cargo.lock"), dir.path(folder).join("Cargo.lock")).unwrap();
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("new-game");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--offline", "--target-dir"]).arg(&target).current_dir(dir.path(folder));
    let built = cargo.output().unwrap();
    let log = String::from_utf8_lossy(&built.stderr);
    assert!(built.status.success() && !log.contains("warning"), "{log}");
    dir.write(&library, fs::read(target.join("debug").join(&library)).unwrap())
        .run(&format!("install {library}"));
    fs::remove_dir_all(dir.path(folder)).and_then(|()| fs::remove_file(dir.path(&library))).unwrap();
    dir
}

#[test]
fn a_new_game_conforms_and_is_run_replayed_rated_and_served() {
    let dir = installed("gold-rush");
    assert_mentions(&dir.run("list").0, &["gold_rush", "Gold Rush"]);
    dir.run("check gold_rush");

    let report = dir.json("run gold_rush -p greedy -p random --seed 1 --record one.replay");
    assert_eq!((&report["rounds"][0]["places"], &report["faults"]), (&json!([1, 2]), &json!([])));
    assert!(scores(&report)[0] > 10.0, "{report}");
    assert_eq!(dir.json("replay one.replay --verify"), report);

    dir.run("new bot gold_rush mine");
    dir.run("new mod gold_rush bonus");
    dir.run("new arena gold_rush room.txt");
    dir.run("check gold_rush mine.lua bonus.lua room.txt");
    let league = dir.json("tournament gold_rush greedy random mine.lua --matches 2 --seed 1 --out league");
    assert_eq!((&league["game"], &league["standings"][0]["name"]), (&json!("gold_rush"), &json!("greedy")));

    let served = Served::start(dir, "gold_rush");
    let mut browser = served.join("Guest", None).0;
    let names =
        browser.next("table")["players"].as_array().unwrap().iter().map(|it| it["name"].clone()).collect();
    assert_eq!(serde_json::Value::Array(names), json!(["Guest", "greedy"]));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_new_game_plays_in_the_launcher_and_in_its_own_window() {
    let (dir, display) = (installed("acorns"), Display::start());
    let read = |name: &str| fs::read_to_string(dir.path(name)).unwrap_or_default();
    let launcher = display.open(&dir, "", ("CABINET_RENDERER", "softbuffer"));
    display.run("xdotool key Return sleep 0.5 key Return");
    assert!(eventually(|| read("home/settings.yaml").contains("last_game: acorns")));
    drop(launcher);

    let _window = display.open(&dir, "play acorns --trace trace.jsonl", ("CABINET_RENDERER", "softbuffer"));
    display.run("xdotool key Return keydown Left");
    assert!(eventually(|| read("trace.jsonl").contains("\"buttons\":[[\"left\"]")));
}

#[test]
fn the_sdk_is_a_copy_a_path_or_a_repository() {
    let dir = TestDir::new();
    let sdk = repository().join("sdk").canonicalize().unwrap();
    for (folder, flag, source) in [
        ("copied", String::new(), "path = \"cabinet-sdk\"".to_owned()),
        ("beside", format!("--sdk {}", sdk.display()), format!("path = {}", json!(sdk))),
        ("within", format!("--sdk {}", repository().display()), format!("path = {}", json!(sdk))),
        ("cloned", "--sdk file:///srv/cabinet".to_owned(), "git = \"file:///srv/cabinet\"".to_owned()),
    ] {
        dir.run(&format!("new game {folder} {flag}"));
        assert_mentions(
            &dir.read(&format!("{folder}/Cargo.toml")),
            &[&format!("cabinet-sdk = {{ {source} }}")],
        );
        assert_eq!(dir.path(folder).join("cabinet-sdk").exists(), flag.is_empty());
    }
}

#[test]
fn a_folder_that_is_in_use_or_badly_named_is_refused_and_nothing_is_written() {
    let dir = TestDir::new();
    dir.write("mine/notes.txt", "mine").refuses("new game mine", &["already exists"]);
    assert_eq!(dir.path("mine").read_dir().unwrap().count(), 1);
    for (arguments, cause) in
        [("žížala", "a to z"), ("Cervi", "taken"), ("lib", "taken"), ("good --sdk nowhere", "nowhere")]
    {
        dir.refuses(&format!("new game {arguments}"), &[cause]);
    }
    assert_eq!(dir.path("").read_dir().unwrap().count(), 1);
}
