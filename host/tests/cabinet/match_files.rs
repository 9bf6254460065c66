use serde_json::json;

use crate::support::{IDLE, TestDir};

const MATCH: &str = "\
game: cervi
players:
  - idle.lua,name=Still
  - {who: rookie, name: Zoë, count: 2}
arena: field.yaml
mods: [slow.lua]
rules:
  max_speed: 90
  scoring.target: 5
seed: 4
rounds: 2
";

fn dir() -> TestDir {
    let dir = TestDir::new();
    dir.write("club/match.yaml", MATCH)
        .write("club/idle.lua", IDLE)
        .write("club/field.yaml", "width: 500\nheight: 400");
    dir.write(
        "club/slow.lua",
        "rules.min_speed, rules.max_speed = 40, 50
        function on.round_start() print(rules.min_speed, rules.max_speed, game.view().width) end",
    );
    dir
}

#[test]
fn paths_are_relative_to_the_file() {
    let report = dir().json("run club/match.yaml");
    let names: Vec<_> =
        report["players"].as_array().unwrap().iter().map(|player| player["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["Still", "Zoë", "Zoë"]);
    assert_eq!((&report["seed"], report["rounds"].as_array().unwrap().len()), (&json!(4), 2));
}

#[test]
fn flags_beat_the_file_which_beats_mods() {
    assert_eq!(dir().prints("run club/match.yaml --rounds 1"), ["40.0\t90.0\t500"]);
    assert_eq!(
        dir().prints("run club/match.yaml --rounds 1 --set max_speed=99 --arena classic"),
        ["40.0\t99.0\t600"]
    );
}

#[test]
fn every_way_of_saving_it_gives_the_same_match() {
    let dir = dir();
    let clean = dir.json("run club/match.yaml");
    let utf16 = format!("\u{feff}{MATCH}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [format!("\u{feff}{MATCH}").into_bytes(), MATCH.replace('\n', "  \r\n").into_bytes(), utf16]
    {
        assert_eq!(dir.write("club/match.yaml", saved).json("run club/match.yaml"), clean);
    }
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let dir = dir();
    for (right, wrong, expected) in [
        ("seed", "sead", &["match.yaml:10", "sead", "rounds"][..]),
        ("rookie", "roookie", &["match.yaml:4", "unknown bot"]),
        ("max_speed", "top_speed", &["match.yaml:8", "unknown rule"]),
        ("scoring.target", "max_speed", &["match.yaml:8", "duplicate"]),
        ("slow.lua", "fast", &["match.yaml:6", "unknown mod"]),
        ("count", "amount", &["match.yaml:4", "amount"]),
        ("game: cervi", "game: worms", &["match.yaml:1", "unknown game"]),
        ("seed: 4", &"#".repeat(70_000), &["64 KiB"]),
    ] {
        dir.write("club/match.yaml", MATCH.replace(right, wrong)).refuses("run club/match.yaml", expected);
    }
}
