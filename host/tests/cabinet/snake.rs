//! Snake's rules, and its bots.

use serde_json::{Value, json};

use crate::support::{IDLE, TestDir, wins};

/// The first round's report, and its crashes.
fn play(arena: &str, flags: &str) -> (Value, Vec<Value>) {
    let dir = TestDir::new();
    dir.write("a.txt", arena).write("idle.lua", IDLE).write("back.lua", "function think() return 'left' end");
    dir.write("long.lua", "function on.round_start() game.grow { seat = 2, cells = 1 } end");
    dir.write("turn.lua", "function think(view) return view.tick == 2 and { 'down', 'left' } end");
    let report = dir.json(&format!("run snake --arena a.txt --set food=0 --trace t.jsonl {flags}"));
    let events =
        dir.lines("t.jsonl").into_iter().flat_map(|line| line["events"].as_array().cloned()).flatten();
    (report["rounds"][0].clone(), events.collect())
}

#[test]
fn heads_that_meet_both_die_unless_one_snake_is_longer() {
    let lane = "#######\n#1...2#\n#######";
    assert_eq!(play(lane, "-p idle.lua,count=2").0["places"], json!([1, 1]));
    let (round, crashes) = play(lane, "-p idle.lua,count=2 --set length=1 --mod long.lua");
    assert_eq!((&round["places"], &crashes[0]["by"], crashes.len()), (&json!([2, 1]), &json!(2), 1));
}

#[test]
fn a_snake_never_turns_straight_back_but_two_presses_make_a_u_turn() {
    let field = "#######\n#1....#\n#.....#\n#######";
    let crash = |bot| play(field, bot).1.remove(0);
    assert_eq!(crash("-p back.lua"), json!({"name": "crash", "seat": 1, "x": 6, "y": 1}));
    assert_eq!(crash("-p turn.lua"), json!({"name": "crash", "seat": 1, "x": 0, "y": 2}));
}

#[test]
fn an_open_edge_leads_round_and_a_snake_may_follow_its_tail() {
    let places = |length| {
        play("####\n1...\n####", &format!("-p idle.lua --set seconds=3 --set length={length}")).0["places"]
            .clone()
    };
    assert_eq!((places(4), places(5)), (json!([1]), json!([2])));
}

#[test]
fn a_wrong_arena_is_refused_at_its_line() {
    let dir = TestDir::new();
    dir.write("a.txt", "; mine\r\n\r\n1..2\r\n3.é4\r\n....")
        .refuses("run snake --arena a.txt", &["a.txt:4", "'é'"]);
    dir.write("a.txt", "1..2\n....\n....").refuses("run snake --arena a.txt", &["only 2 of the 4"]);
}

#[test]
fn each_bot_beats_the_one_below() {
    for pair in ["-p veteran -p rookie", "-p rookie -p random"] {
        let report = TestDir::new().json(&format!("run snake {pair} --rounds 20 --seed 7"));
        assert!(wins(&report, 0, 1) >= 16 && report["faults"] == json!([]), "{report}");
    }
}
