//! `cabinet new game`, from an empty folder to a game in every front end.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::served::Served;
use crate::support::{Desk, assert_mentions, repository, scores};
use crate::xvfb::{Display, eventually};

/// Writes a game, builds it and installs it, and then deletes its source.
fn installed(folder: &str) -> Desk {
    let desk = Desk::new();
    let library = format!("{DLL_PREFIX}cabinet_{}{DLL_SUFFIX}", folder.replace('-', "_"));
    assert_mentions(&desk.run(&format!("new game {folder}")).0, &["cargo build", &library]);
    // The versions that the workspace has fetched need no network, and are built once for all runs.
    fs::copy(repository().join("Cargo.lock"), desk.path(folder).join("Cargo.lock")).unwrap();
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("new-game");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--offline", "--target-dir"]).arg(&target).current_dir(desk.path(folder));
    let built = cargo.output().unwrap();
    let log = String::from_utf8_lossy(&built.stderr);
    assert!(built.status.success() && !log.contains("warning"), "{log}");
    desk.write(&library, fs::read(target.join("debug").join(&library)).unwrap())
        .run(&format!("install {library}"));
    fs::remove_dir_all(desk.path(folder)).and_then(|()| fs::remove_file(desk.path(&library))).unwrap();
    desk
}

#[test]
fn a_new_game_conforms_and_is_run_replayed_rated_and_served() {
    let desk = installed("gold-rush");
    assert_mentions(&desk.run("list").0, &["gold_rush", "Gold Rush"]);
    desk.run("check gold_rush");

    let report = desk.json("run gold_rush -p greedy -p random --seed 1 --record one.replay");
    assert_eq!((&report["rounds"][0]["places"], &report["faults"]), (&json!([1, 2]), &json!([])));
    assert!(scores(&report)[0] > 10.0, "{report}");
    assert_eq!(desk.json("replay one.replay --verify"), report);

    desk.run("new bot gold_rush mine");
    desk.run("new mod gold_rush bonus");
    desk.run("new arena gold_rush room.txt");
    desk.run("check gold_rush mine.lua bonus.lua room.txt");
    let league = desk.json("tournament gold_rush greedy random mine.lua --matches 2 --seed 1 --out league");
    assert_eq!((&league["game"], &league["standings"][0]["name"]), (&json!("gold_rush"), &json!("greedy")));

    let served = Served::start(desk, "gold_rush");
    let mut browser = served.join("Guest", None).0;
    let names =
        browser.next("table")["players"].as_array().unwrap().iter().map(|it| it["name"].clone()).collect();
    assert_eq!(serde_json::Value::Array(names), json!(["Guest", "greedy"]));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_new_game_plays_in_the_launcher_and_in_its_own_window() {
    let (desk, display) = (installed("acorns"), Display::start());
    let read = |name: &str| fs::read_to_string(desk.path(name)).unwrap_or_default();
    let launcher = display.open(&desk, "", ("CABINET_RENDERER", "softbuffer"));
    display.run("xdotool key Return sleep 0.5 key Return");
    assert!(eventually(|| read("home/settings.yaml").contains("last_game: acorns")));
    drop(launcher);

    let _window = display.open(&desk, "play acorns --trace trace.jsonl", ("CABINET_RENDERER", "softbuffer"));
    display.run("xdotool key Return keydown Left");
    assert!(eventually(|| read("trace.jsonl").contains("\"buttons\":[[\"left\"]")));
}

#[test]
fn the_sdk_is_a_copy_a_path_or_a_repository() {
    let desk = Desk::new();
    let sdk = repository().join("sdk").canonicalize().unwrap();
    for (folder, flag, source) in [
        ("copied", String::new(), "path = \"cabinet-sdk\"".to_owned()),
        ("beside", format!("--sdk {}", sdk.display()), format!("path = {}", json!(sdk))),
        ("within", format!("--sdk {}", repository().display()), format!("path = {}", json!(sdk))),
        ("cloned", "--sdk file:///srv/cabinet".to_owned(), "git = \"file:///srv/cabinet\"".to_owned()),
    ] {
        desk.run(&format!("new game {folder} {flag}"));
        assert_mentions(
            &desk.read(&format!("{folder}/Cargo.toml")),
            &[&format!("cabinet-sdk = {{ {source} }}")],
        );
        assert_eq!(desk.path(folder).join("cabinet-sdk").exists(), flag.is_empty());
    }
}

#[test]
fn a_folder_that_is_in_use_or_badly_named_is_refused_and_nothing_is_written() {
    let desk = Desk::new();
    desk.write("mine/notes.txt", "mine").refuses("new game mine", &["already exists"]);
    assert_eq!(desk.path("mine").read_dir().unwrap().count(), 1);
    for (arguments, cause) in
        [("žížala", "a to z"), ("Cervi", "taken"), ("lib", "taken"), ("good --sdk nowhere", "nowhere")]
    {
        desk.refuses(&format!("new game {arguments}"), &[cause]);
    }
    assert_eq!(desk.path("").read_dir().unwrap().count(), 1);
}
