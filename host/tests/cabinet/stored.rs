//! Files as earlier builds wrote them, which every later one must open. Never regenerate them.

use cabinet_room::controls::Key;
use serde_json::json;

use crate::launcher::Evening;
use crate::support::{TestDir, repository, scores};

pub fn stored(name: &str) -> Vec<u8> {
    std::fs::read(repository().join("host/tests/stored").join(name)).unwrap()
}

#[test]
fn stored_replays_keep_playing() {
    for (game, places, points) in [
        ("cervi", json!([1, 3, 4, 2]), &[2.0, 2.0, 0.0, 0.0][..]),
        ("bomberman", json!([3, 1, 4, 2]), &[0.0, 1.0, 1.0, 0.0]),
        ("predator", json!([1, 1, 2, 2, 2]), &[5.0, 4.0, 2.0, 3.0, 2.0]),
    ] {
        let report =
            TestDir::new().write("a.replay", stored(&format!("{game}.replay"))).json("replay a.replay");
        assert_eq!((&report["rounds"][1]["places"], &scores(&report)[..]), (&places, points), "{game}");
    }
}

#[test]
fn stored_replays_with_a_late_end_round_or_with_seats_that_change_keep_playing() {
    for (file, places) in [
        ("late-end-round.replay", json!([1, 2])),
        ("seats-dealt-anew.replay", json!([2, 3, 1])),
        ("seats.replay", json!([2, 2, 2, 2, 1, 1])),
        ("empty-seat.replay", json!([1, 2, 3])),
    ] {
        let report = TestDir::new().write("a.replay", stored(file)).json("replay a.replay");
        assert_eq!(report["rounds"][0]["places"], places, "{file}");
    }
}

#[test]
fn stored_replays_of_games_in_lua_and_of_a_mode_keep_playing() {
    for file in ["menagerie.replay", "snake.replay", "reef.replay"] {
        let report = TestDir::new().write("a.replay", stored(file)).json("replay a.replay");
        assert!(report["rounds"][1]["places"].is_array(), "{file}");
    }
}

#[test]
fn stored_tournaments_keep_their_standings() {
    for (folder, wanted) in [
        ("void-2", json!([["rookie", 2, 0], ["random", 0, 0]])),
        ("league", json!([["rookie", 4, 0], ["random", 2, 0], ["shaky", 0, 4]])),
        (
            "league-2",
            json!([["rookie", 4, 0], ["random", 3, 0], ["rookie", 3, 0], ["random", 2, 0], ["shaky", 0, 4]]),
        ),
    ] {
        let dir = TestDir::new();
        for file in ["tournament.json", "results.jsonl"].map(|name| format!("{folder}/{name}")) {
            dir.write(&file, stored(&file));
        }
        let standings = dir.json(&format!("report {folder} --out again"))["standings"].take();
        let records =
            standings.as_array().unwrap().iter().map(|it| json!([it["name"], it["wins"], it["faults"]]));
        assert_eq!(records.collect::<serde_json::Value>(), wanted);
    }
}

#[test]
fn stored_settings_keep_their_table() {
    let dir = TestDir::new();
    let mut evening = Evening::at(dir.write("settings.yaml", stored("settings.yaml")));
    let plan = evening.keys(&[Key::Enter; 2]).match_().plan();
    assert_eq!((plan.seats.len(), plan.humans().count(), &*plan.mods[1].name), (3, 1, "nightfall"));
    assert!(plan.arena.label.ends_with("garden.txt") && plan.rules["radius"] == 3, "{plan:?}");
    assert!(dir.read("settings.yaml").contains("volume: 40"));
}

#[test]
fn stored_replays_with_what_mods_show_radio_and_hidden_names_keep_playing() {
    for (file, places) in [
        ("mods.replay", json!([1, 1, 1, 1, 1, 2])),
        ("hidden-names.replay", json!([1, 1, 2, 2, 2, 2])),
        ("lost.replay", json!([2, 2])),
    ] {
        let report = TestDir::new().write("a.replay", stored(file)).json("replay a.replay");
        assert_eq!(report["rounds"][0]["places"], places, "{file}");
    }
}

#[test]
fn stored_grades_keep_their_marks() {
    for (folder, wanted) in [
        ("grades-2", json!([["idle", 50.0, true], ["walker", 0.0, false]])),
        (
            "grades-3",
            json!([
                ["idle", 37.5, false],
                ["rookie", 62.5, true],
                ["twin", 37.5, false],
                ["walker", 0.0, false]
            ]),
        ),
    ] {
        let dir = TestDir::new();
        for file in ["tournament.json", "results.jsonl"].map(|name| format!("{folder}/{name}")) {
            dir.write(&file, stored(&file));
        }
        let students = dir.json(&format!("report {folder} --out again"))["students"].take();
        let marks = students
            .as_array()
            .unwrap()
            .iter()
            .map(|it| json!([it["name"], it["results"][0]["percent"], it["passed"]]));
        assert_eq!(marks.collect::<serde_json::Value>(), wanted);
    }
}

#[test]
fn a_stored_meadow_keeps_its_births_and_plots() {
    let dir = TestDir::new();
    dir.write("a.replay", stored("meadow.replay")).run("replay a.replay --verify --plots plots.csv");
    assert!(dir.read("plots.csv").replace('\r', "").ends_with("1,60,,mice,67\n1,60,,cats,59\n"));
}

#[test]
fn a_stored_sweep_keeps_its_means() {
    let dir = TestDir::new();
    for file in ["sweep-3/tournament.json", "sweep-3/results.jsonl"] {
        dir.write(file, stored(file));
    }
    let row = dir.json("report sweep-3 --out again")["rows"][1].take();
    assert_eq!((&row["values"]["radius"], &row["means"]["ticks"]["mean"]), (&json!(3), &json!(43.0)));
}
