use serde_json::json;

use crate::support::{IDLE, TestDir, repository, scores, wins};

/// Two idle worms, of which the second is about to meet the edge.
pub const FIRST_WINS: &str = "cervi -p idle.lua -p idle.lua \
    --set starts=[{x:~100,y:~200,degrees:~0,speed:~100},{x:~590,y:~100,degrees:~0,speed:~100}]";

fn dir() -> TestDir {
    let dir = TestDir::new();
    dir.write("idle.lua", IDLE);
    dir
}

#[test]
fn streaks_earn_their_bonuses() {
    for (rounds, score) in [(2, 2.0), (3, 6.0), (10, 23.0), (11, 24.0)] {
        assert_eq!(scores(&dir().json(&format!("run {FIRST_WINS} --rounds {rounds}"))), [score, 0.0]);
    }
}

#[test]
fn a_draw_ends_a_streak_and_draws_make_none() {
    let dir = dir();
    let script = "local round = 0
        function on.round_start() round = round + 1; if DRAWS then end_round{1, 1} end end";
    for (draws, rounds, expected) in
        [("true", 3, [3.0, 3.0]), ("round == 3", 5, [5.0, 1.0]), ("round == 4", 7, [13.0, 1.0])]
    {
        dir.write("draws.lua", script.replace("DRAWS", draws));
        assert_eq!(
            scores(&dir.json(&format!("run {FIRST_WINS} --mod draws.lua --rounds {rounds}"))),
            expected
        );
    }
}

#[test]
fn edited_scoring_needs_no_rebuild_and_the_nearest_copy_wins() {
    let dir = dir();
    let scoring = std::fs::read_to_string(repository().join("scripts/cervi/scoring.lua")).unwrap();
    for (place, points) in [("home/scripts", 5), ("scripts", 7)] {
        dir.write(
            &format!("{place}/cervi/scoring.lua"),
            scoring.replace("(seat, 1)", &format!("(seat, {points})")),
        );
        assert_eq!(scores(&dir.json(&format!("run {FIRST_WINS}"))), [points.into(), 0.0]);
    }
}

#[test]
fn one_seed_gives_one_match_in_separate_processes() {
    let run = |seed| TestDir::new().json(&format!("run cervi --seed {seed} --rounds 2"));
    assert_eq!(run(7), run(7));
    assert_ne!(run(7)["rounds"][0]["hash"], run(8)["rounds"][0]["hash"]);
}

#[test]
fn a_random_seed_is_reported() {
    let report = TestDir::new().json("run cervi --ticks 50");
    assert_eq!(TestDir::new().json(&format!("run cervi --ticks 50 --seed {}", report["seed"])), report);
    assert_eq!((&report["rounds"][0]["ticks"], &report["rounds"][0]["places"]), (&json!(50), &json!(null)));
}

#[test]
fn the_trace_has_a_line_for_each_tick_and_the_screenshot_is_the_field() {
    let dir = dir();
    dir.write("idle.lua", "function think(view) if view.seat == 1 then return 'left' end end");
    let trace = dir.trace(&format!("run {FIRST_WINS} --screenshot last.png"));
    let last = trace.last().unwrap();
    assert_eq!((&trace[0]["tick"], &last["tick"]), (&json!(1), &json!(trace.len())));
    assert_eq!(last["buttons"], json!([["left"], []]));
    assert_eq!((&last["events"][0]["name"], &last["events"][0]["seat"]), (&json!("crash"), &json!(2)));
    assert_eq!(last["view"]["worms"][1]["alive"], false);
    let png = png::Decoder::new(std::io::Cursor::new(std::fs::read(dir.path("last.png")).unwrap()));
    assert_eq!(png.read_info().unwrap().info().size(), (600, 410));
}

#[test]
fn each_bot_beats_the_one_below() {
    for (better, worse) in [("veteran", "rookie"), ("rookie", "random")] {
        let report = TestDir::new().json(&format!("run cervi -p {better} -p {worse} --rounds 200 --seed 1"));
        assert!(wins(&report, 0, 1) >= 150, "{better}: {}", wins(&report, 0, 1));
        assert_eq!(report["faults"], json!([]));
    }
}

#[test]
fn a_draw_is_nobodys_win() {
    let dir = dir();
    dir.write("draw.lua", "function on.round_start() end_round{1, 1} end");
    let table = dir.run("run cervi -p idle.lua,count=2 --mod draw.lua").0;
    assert_eq!(table.lines().last().unwrap().split_whitespace().collect::<Vec<_>>(), ["2", "idle", "1", "0"]);
}
